"""Slips of the fingers: a word that is one keystroke away from a known one."""

from collections.abc import Callable, Iterator
from string import ascii_lowercase

SHORTEST, LONGEST = 3, 20
SURELY_A_SLIP = 6  # from this length on, few words but nouns lie one keystroke from another


def _variants(word: str) -> Iterator[tuple[str, bool]]:
    """Yield each neighbour, likeliest first, and whether it has the very same letters."""
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    yield from ((a + b[1] + b[0] + b[2:], True) for a, b in cuts if len(b) > 1)
    yield from ((a + b[1:], True) for a, b in cuts if b and a.endswith(b[0]))
    yield from ((a + a[-1] + b, True) for a, b in cuts if a)
    if len(word) > SHORTEST:
        yield from ((a + c + b, False) for a, b in cuts[1:] for c in ascii_lowercase)
        yield from ((a + b[1:], False) for a, b in cuts[1:] if b)
        yield from ((a + c + b[1:], False) for a, b in cuts[1:] if b for c in ascii_lowercase)


def correct(
    word: str, known: Callable[[str], bool], is_noun: Callable[[str], bool]
) -> tuple[str, bool] | None:
    """Return the known word that was probably meant, and whether that is beyond doubt.

    A doubtful word may be one that we lack: "tablet" is no slip for "table".
    """
    if not (SHORTEST <= len(word) <= LONGEST and word.isascii() and word.isalpha()):
        return None
    for variant, sure in _variants(word):
        if known(variant):
            return variant, sure or (len(word) >= SURELY_A_SLIP and not is_noun(variant))
    return None
