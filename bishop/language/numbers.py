"""Numbers as people say or type them."""

import re
from collections.abc import Iterator, Sequence

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
VALUES = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
SCALES = {"hundred": 100, "thousand": 1000}
_FIGURES = re.compile(r"[0-9]{1,9}")


def _digit(word: str) -> int | None:
    value = 0 if word == "oh" else VALUES.get(word, 10)
    return value if value < 10 else None


def integers(words: Sequence[str], start: int) -> Iterator[tuple[int, int]]:
    """Yield (end, value) for each whole number that can be read from `start`, shortest first."""
    if start < len(words) and _FIGURES.fullmatch(words[start]):
        yield start + 1, int(words[start])
        return
    total, part, room = 0, 0, 100  # `room` is the least value that may not come next
    for end in range(start, len(words)):
        word = words[end]
        if (value := VALUES.get(word, room)) < room and (value or end == start):
            part, room = part + value, 10 if value >= 20 else 0
        elif word == "hundred" and part < 100 and (part or end == start):
            part, room = (part or 1) * 100, 100
        elif word == "thousand" and not total and (part or end == start):
            total, part, room = (part or 1) * 1000, 0, 100
        elif word == "and" and end > start and words[end - 1] in SCALES:
            continue
        else:
            return
        yield end + 1, total + part


def digit_runs(words: Sequence[str], start: int) -> Iterator[tuple[int, str]]:
    """Yield (end, digits) for digits said one at a time from `start`: "one oh four" is 104."""
    digits = ""
    for end in range(start, min(len(words), start + 9)):
        if (digit := _digit(words[end])) is None:
            return
        digits += str(digit)
        yield end + 1, digits
