"""Slips of the fingers: a word that is one keystroke away from a known one."""

from collections.abc import Callable, Iterator
from string import ascii_lowercase

SHORTEST, LONGEST = 3, 20
SURELY_A_SLIP = 6  # from this length on, few real words lie one keystroke apart


def _variants(word: str) -> Iterator[tuple[str, bool]]:
    """Yield each neighbour, likeliest first, and whether the change is one that no word makes."""
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    long = len(word) >= SURELY_A_SLIP
    yield from ((a + b[1] + b[0] + b[2:], True) for a, b in cuts if len(b) > 1)
    yield from ((a + b[1:], True) for a, b in cuts if b and a.endswith(b[0]))
    yield from ((a + a[-1] + b, True) for a, b in cuts if a)
    if len(word) > SHORTEST:
        yield from ((a + c + b, long) for a, b in cuts[1:] for c in ascii_lowercase)
        yield from ((a + b[1:], long) for a, b in cuts[1:] if b)
        yield from ((a + c + b[1:], long) for a, b in cuts[1:] if b for c in ascii_lowercase)


def correct(word: str, known: Callable[[str], bool]) -> tuple[str, bool] | None:
    """Return the known word that was probably meant, and whether that is beyond doubt."""
    if not (SHORTEST <= len(word) <= LONGEST and word.isascii() and word.isalpha()):
        return None
    return next(((variant, sure) for variant, sure in _variants(word) if known(variant)), None)
