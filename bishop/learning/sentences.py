"""Finding the word that is being taught, which may be new, in "the handle is aan the door"."""

from collections.abc import Collection, Iterator, Sequence

from .lessons import MAX_WORDS

_OPENERS = frozenset(
    {"the", "a", "an", "my", "our", "this", "that", "these", "those", "it", "them", "its"}
)
_JOINTS = frozenset({"of", "to", "from"})
_BEFORE_A_SIDE = frozenset({"to", "on", "at", "in", "by"})
_NEVER_FIRST = frozenset({"not", "never", "called", "named", "also", "really", "still", "now"})


def relation_ends(words: Sequence[str], start: int, known: Collection[str]) -> Iterator[int]:
    """Yield each place where a preposition that begins at `start` may end, likeliest first.

    It never takes in the article of the ground, so "blick the blue sofa" cannot teach the word
    "blick the blue" where only a red sofa stands.
    """
    rest = list(words[start : start + MAX_WORDS + 1])
    if len(rest) < 2 or rest[0] in _NEVER_FIRST:
        return
    if rest[0] in _OPENERS and rest[1] not in _OPENERS:  # "is an the wall", but not "is an apple"
        return
    if rest[0] in _BEFORE_A_SIDE and rest[1] == "the" and "of" in rest[3:5]:  # "to the left of"
        yield start + rest.index("of") + 1
    stop = next((at for at in range(1, len(rest)) if rest[at] in _OPENERS), len(rest) - 1)
    longest = max(
        (n for n in range(1, stop + 1) if " ".join(rest[:n]) in known or rest[n - 1] in _JOINTS),
        default=1,
    )
    yield from range(start + longest, start + stop + 1)
