"""How Moonshine's tokens spell the words that the prior knows."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..prior import Prior
from .network import END

Ints = NDArray[np.int64]

BARRED, STARTS, GOES_ON, MARK, ENDS = range(5)  # what a token does to the word being spelt
_LETTERS = re.compile(r" ?[A-Za-z0-9]+|'")
_MARKS = frozenset([" ", ".", ",", "?", "!", "-", "%", "..."])


def _role(text: str) -> int:
    if _LETTERS.fullmatch(text):
        return STARTS if text[0] == " " else GOES_ON
    return MARK if text in _MARKS else BARRED


class Tokens:
    """Each token's text, role and letters. Case and apostrophes make no difference to a word."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self.space, self.apostrophe = texts.index(" "), texts.index("'")
        self.stops = [END, *map(texts.index, ".,?!")]
        roles = [ENDS if token == END else _role(text) for token, text in enumerate(texts)]
        self.roles = np.array(roles)
        self.letters = [
            text.strip(" '").lower() if role in (STARTS, GOES_ON) else ""
            for text, role in zip(texts, roles, strict=True)
        ]
        self.lengths = np.array([len(letters) for letters in self.letters])
        self.spelling: defaultdict[str, list[int]] = defaultdict(list)
        for token in np.flatnonzero((self.roles == STARTS) | (self.roles == GOES_ON)).tolist():
            self.spelling[self.letters[token]].append(token)


class Spelling:
    """For part of a word and a token, the range of the prior's words that are still possible."""

    def __init__(self, tokens: Tokens, prior: Prior) -> None:
        self.tokens, self._prior = tokens, prior
        self._table = lru_cache(4096)(self._build_table)
        self.first = self.after("", np.arange(len(tokens.texts)))  # where a token begins a word

    def _build_table(self, part: str) -> tuple[Ints, Ints]:
        """Return the tokens that can follow, in order, and their ranges; the last is a sentinel."""
        low, high = self._prior.span(part)
        rests = (word[len(part) :] for word in self._prior.words[low:high])
        pieces = {rest[:end] for rest in rests for end in range(len(rest) + 1)}
        spans = {p: self._prior.span(part + p) for p in pieces if p in self.tokens.spelling}
        rows = [(token, *span) for p, span in spans.items() for token in self.tokens.spelling[p]]
        table = np.array([*sorted(rows), (len(self.tokens.texts), 0, 0)], np.int64)
        return table[:, 0].copy(), table[:, 1:]

    def after(self, part: str, tokens: Ints) -> Ints:
        """Return a row (low, high) for each token; the range is empty where no word goes so."""
        known, spans = self._table(part)
        at = np.searchsorted(known, tokens)
        return spans[np.where(known[at] == tokens, at, -1)]
