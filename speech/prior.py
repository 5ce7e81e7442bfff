"""A class-based trigram model of what will be said, which can also score half a word."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .recogniser import Classes, Language

EDGE = "."  # stands before a sentence's first word, and after its last
UNKNOWN = "?"
SHARES = (0.7, 0.8)  # of what is left, the share of the trigram, then of the bigram
SPARE = 0.25  # the share of single-word chances that is spread evenly over every known word
NAME_GOES_ON = 0.5  # the chance of "lamp" after "floor", where the scene has a floor lamp
BREAKS_OFF = 0.04  # the least chance of stopping after any word, to think

Chances = NDArray[np.float64]


class History(NamedTuple):
    """What the next word depends on."""

    before: str = EDGE  # the last two words, or the stand-ins for their classes
    last: str = EDGE
    name: str = ""  # the last word itself, where it was part of a name
    resumes: "History | None" = None  # at the start of a piece, the end of the piece before


class Counts:
    """The part that does not depend on the scene."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.after: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        trigrams: Counter[tuple[str, ...]] = Counter()
        for sentence in language.sentences:
            words = [EDGE, EDGE, *sentence.split(), EDGE]
            trigrams.update(zip(words, words[1:], words[2:], strict=False))
        for (before, last, word), count in trigrams.items():
            self.after[before, last][word] = count
            self.after[last,][word] += count
            self.after[()][word] += 1  # by contexts, not by uses, as in Kneser-Ney smoothing


class Prior:
    """Chances of the next word. Words are sorted, so those that share a start are neighbours."""

    def __init__(self, counts: Counts, names: Classes) -> None:
        self._after = counts.after
        members: dict[str, list[str]] = {}
        self._name_goes_on: defaultdict[str, list[str]] = defaultdict(list)
        for stand_in, *phrases in (*counts.language.classes, *names):
            members[stand_in] = " ".join(phrases).split()
            for words in map(str.split, dict.fromkeys(phrases)):
                for word, following in pairwise(words):
                    self._name_goes_on[word].append(following)
        known = {*self._after[()], *counts.language.words}.union(*members.values())
        self.words = sorted(known - {EDGE, *members})
        self._classes = list(members)
        symbols = [*self.words, *self._classes, EDGE]
        self._index = {symbol: index for index, symbol in enumerate(symbols)}
        self._members = np.zeros((len(members), len(self.words)))
        for row, words in zip(self._members, members.values(), strict=True):
            np.add.at(row, np.array([self._index[w] for w in words], int), 1 / max(len(words), 1))
        self._single = np.full(len(symbols), SPARE / len(symbols))
        self._add(self._single, self._after[()], 1 - SPARE)
        self._symbols = lru_cache(256)(self._symbols_after)
        self.running = lru_cache(256)(self._running)

    def _add(self, chances: Chances, counts: Counter[str], share: float) -> None:
        values = np.fromiter(counts.values(), float)
        chances[[self._index[symbol] for symbol in counts]] += share * values / values.sum()

    def _symbols_after(self, history: History) -> Chances:
        if history.resumes:
            return (self._symbols(History()) + self._symbols(history.resumes)) / 2
        chances, left = np.zeros_like(self._single), 1.0
        for context, most in zip((history[:2], history[1:2]), SHARES, strict=True):
            if counts := self._after.get(context):
                seen = counts.total()
                share = left * most * seen / (seen + len(counts))  # Witten-Bell
                self._add(chances, counts, share)
                left -= share
        return chances + left * self._single

    def _running(self, history: History) -> Chances:
        """Return running totals: words `i` to `j - 1` have the chance `total[j] - total[i]`."""
        symbols, count = self._symbols(history), len(self.words)
        chances = symbols[:count] + symbols[count:-1] @ self._members
        if following := self._name_goes_on.get(history.name):
            indices = [self._index[word] for word in following]
            np.add.at(chances, indices, NAME_GOES_ON / len(following))
        return np.concatenate(([0.0], np.cumsum(chances)))

    def knows(self, word: str) -> bool:
        """Tell whether a word is in the language."""
        return word in self._index

    def span(self, start: str) -> tuple[int, int]:
        """Return the range of the words that begin with `start`."""
        return bisect_left(self.words, start), bisect_left(self.words, start + "\U0010ffff")

    def ending(self, history: History) -> float:
        """Return the chance that nothing more is said."""
        return max(self._symbols(history)[-1], BREAKS_OFF)

    def follow(self, history: History, word: str) -> tuple[float, History]:
        """Return the chance of `word`, which is 0 for an unknown one, and the history after it."""
        index = self._index.get(word, len(self.words))
        if index >= len(self.words):
            return 0.0, History(history.last, UNKNOWN)
        if history.resumes:
            (fresh, anew), (going, on) = (
                self.follow(h, word) for h in (History(), history.resumes)
            )
            return (fresh + going) / 2, anew if fresh >= going else on
        total = self.running(history)
        chance = total[index + 1] - total[index]
        if word in self._name_goes_on.get(history.name, ()):
            return chance, history._replace(name=word)
        symbols = self._symbols(history)
        by_class = symbols[len(self.words) : -1] * self._members[:, index]
        if by_class.max(initial=0) <= symbols[index]:
            return chance, History(history.last, word)
        return chance, History(
            history.last, self._classes[by_class.argmax()], word * (word in self._name_goes_on)
        )

    def start(self, after: Sequence[str]) -> History:
        """Return the history for a piece that may be a new sentence, or continue `after`."""
        history = History()
        for word in after:
            history = self.follow(history, word)[1]
        return History(resumes=history) if after else history
