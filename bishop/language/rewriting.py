"""Wordings that are easier to say again another way than to parse."""

from collections.abc import Callable, Sequence

from .numbers import integers
from .tokens import COMMA

MOST_LISTED = 20  # numbers in a range
_RANGES = (["to"], ["through"], ["thru"])
_WHOLLY = (["everything"], ["whatever"])


def _but_one_joined(words: list[str]) -> list[str]:
    """Make "the last screen but one" into "the last but one screen"."""
    after = words.index("last") + 1 if "last" in words else len(words)
    for at in range(after + 1, after + 4):
        if words[at : at + 2] == ["but", "one"]:
            return [*words[:after], "but", "one", *words[after:at], *words[at + 2 :]]
    return words


def _listed(words: list[str], start: int) -> tuple[list[int], int]:
    """Read "one, two and five" or "one to four". Return the numbers, if any, and their end."""
    numbers, end, joint = list[int](), start, list[str]()
    while end < len(words) and (read := list(integers(words, end))):
        end, value = read[-1]
        if joint == ["and"]:
            return [*numbers, value], end
        if joint in _RANGES:
            is_short = 0 < value - numbers[-1] < MOST_LISTED
            return [*numbers[:-1], *range(numbers[-1], value + 1)] if is_short else [], end
        numbers.append(value)
        end += words[end : end + 1] == [COMMA]
        joint = words[end : end + 1]
        end += joint == ["and"] or joint in _RANGES
    return [], start


def rewritten(
    said: Sequence[str], named: Callable[[str], str | None], is_noun: Callable[[str], bool]
) -> list[str]:
    """Return plainer words. `named` gives the singular of a word in the scene's names."""
    words = _but_one_joined(list(said))
    for at, word in enumerate(words):
        if word == "with" and words[at + 1 : at + 2] in _WHOLLY:
            words[at] = "and"  # "the table with everything on it"
    for at, word in enumerate(words[:-3]):
        numbers, end = _listed(words, at + 1)
        counts = end < len(words) and is_noun(words[end])  # "cube one and two cones"
        noun = named(word) if numbers else None
        counts |= words[end : end + 1] == ["oh"]  # "one oh four" is one number
        if noun and not counts and (noun != word or "to" not in words[at:end]):
            # "Cubes one and five" is "cube one and cube five".
            each = [part for number in numbers for part in ("and", noun, str(number))]
            return [*words[:at], *each[1:], *words[end:]]
    return words
