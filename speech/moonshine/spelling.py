"""How Moonshine's tokens spell the words that the prior knows."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..prior import Prior
from .network import END

BARRED, STARTS, GOES_ON, MARK, ENDS = range(5)  # what a token does to the word being spelt
_LETTERS = re.compile(r" ?[A-Za-z0-9']+")
_MARKS = frozenset([" ", ".", ",", "?", "!", "-", " -", "%", "..."])


def _role(text: str) -> int:
    if _LETTERS.fullmatch(text):
        return STARTS if text[0] == " " else GOES_ON
    return MARK if text in _MARKS else BARRED


class Tokens:
    """Each token's text, role and letters. Case and apostrophes make no difference to a word."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self.roles = np.array([_role(text) for text in texts])
        self.roles[END] = ENDS
        self.letters = [text.strip().lower().replace("'", "") for text in texts]
        self.spelling: defaultdict[str, list[int]] = defaultdict(list)
        for token in np.flatnonzero((self.roles == STARTS) | (self.roles == GOES_ON)).tolist():
            self.spelling[self.letters[token]].append(token)


class Spelling:
    """For part of a word and a token, the range of the prior's words that are still possible."""

    def __init__(self, tokens: Tokens, prior: Prior) -> None:
        self._tokens, self._prior = tokens, prior
        self.after = lru_cache(4096)(self._after)
        self.first = np.zeros((len(tokens.texts), 2), np.int64)  # where a token begins the word
        for token, span in self._after("").items():
            self.first[token] = span

    def _after(self, part: str) -> dict[int, tuple[int, int]]:
        low, high = self._prior.span(part)
        rests = (word[len(part) :] for word in self._prior.words[low:high])
        pieces = {rest[:end] for rest in rests for end in range(len(rest) + 1)}
        return {
            token: self._prior.span(part + piece)
            for piece in pieces & self._tokens.spelling.keys()
            for token in self._tokens.spelling[piece]
        }
