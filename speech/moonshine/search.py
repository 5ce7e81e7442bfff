"""Beam search with shallow fusion: Moonshine's chances, tilted by the prior's.

    score = log P(tokens | sound) + sum over words of log (P(word | history) * credit + unknown)
    credit = P(word's tokens | habit) ** -habit * e ** (reward * letters)

The credit takes back part of Moonshine's own idea of English, in which "queue" is likelier than
"cube". A word that the prior does not know is left to that idea, at a flat cost. Half-spelt words
are scored by all the words that they could become. The unbiased greedy reading is carried along
in the same steps, as the yardstick of how far the others have been bent.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..prior import History, Prior
from ..recogniser import Decoding, Hypothesis
from .network import END, ROOT, START, Tree
from .spelling import BARRED, ENDS, GOES_ON, MARK, Spelling

LETTERS_A_SECOND = 12  # in slow speech
TOKENS_A_SECOND = 7  # at most; a reading with more is looping
_STOPS = (".", "?", "!")
SLACK = 4  # letters by which two spellings of the same sound may differ
SILENCE = 0.45  # seconds of a sound that come before and after its words


@dataclass(frozen=True)
class Tuning:
    """The search's constants. Scores are natural logarithms."""

    width: int = 6  # readings carried from step to step
    margin: float = 7.0  # a reading this far behind the best is dropped
    closing: float = 2.0  # and one that is long enough yet goes on, this far behind an ended one
    reach: float = 16.0  # a token this far behind the likeliest is not tried
    weight: float = 1.0  # of the prior
    unknown: float = -7.0
    reward: float = 0.3  # for each letter, up to the fewest that the sound's length implies
    surplus: float = -0.1  # and for each after that
    habit: float = 0.45
    rarest: float = -13.0  # no word counts as rarer by habit than this
    skip: float = 0.5  # the cost of each letter fewer than the unbiased reading has
    mark: float = (
        1.0  # the cost of punctuation, with which a reading could put off paying for words
    )


class Reading(NamedTuple):
    """Some tokens, and what they spell."""

    score: float
    sound: float  # log P(tokens | sound)
    settled: float  # all of the score but `sound` and the prior's part for `part`
    credit: float  # the logarithm of `part`'s
    words: tuple[str, ...]
    part: str  # the word being spelt
    history: History
    text: str
    token: int
    parent: int
    free: bool = False  # on the unbiased greedy path


class Search:
    """Finds the best readings of a sound."""

    def __init__(self, spelling: Spelling, prior: Prior, tuning: Tuning, seconds: float) -> None:
        self._letters = LETTERS_A_SECOND * (seconds - SILENCE)
        self._steps = 3 + int(TOKENS_A_SECOND * seconds)
        self._spelling, self._tokens = spelling, spelling.tokens
        self._prior, self._tuning = prior, tuning

    def _worth(self, chance: Any, credit: Any) -> Any:
        known = self._tuning.weight * np.log(chance + 1e-30) + credit
        return np.logaddexp(known, self._tuning.unknown)

    def _due(self, reading: Reading) -> float:
        """Return how many more letters the length of the sound calls for."""
        return max(0.0, self._letters - len(reading.part) - sum(map(len, reading.words)))

    def _extend(
        self, reading: Reading, node: int, both: NDArray[np.float32], floor: float
    ) -> list[Reading]:
        """Return the best readings that are one token longer, and the free one if it is here."""
        prior, tuning, tokens, part = self._prior, self._tuning, self._tokens, reading.part
        chances, habits = both
        tried = np.flatnonzero(chances > chances.max() - tuning.reach)
        roles = tokens.roles[tried]
        allowed = roles != BARRED
        if not (reading.words or part):  # there was speech, so saying nothing is no answer
            allowed &= roles != ENDS
        if not part:
            allowed &= tried != tokens.apostrophe
        if tokens.roles[reading.token] == MARK and tokens.texts[reading.token] != " ":
            allowed &= (roles != MARK) | (tried == tokens.space)
        tried, roles = tried[allowed], roles[allowed]
        if not len(tried):
            return []

        words, history, closing = reading.words, reading.history, 0.0
        if part:  # as it would be if the word ended here
            chance, history = prior.follow(history, part)
            words, closing = (*words, part), self._worth(chance, reading.credit)
        inside = (roles == GOES_ON) & bool(part)
        total, spans = prior.running(history), self._spelling.first[tried]
        possible = total[spans[:, 1]] - total[spans[:, 0]]
        if part:
            total, spans = prior.running(reading.history), self._spelling.after(part, tried[inside])
            possible[inside] = total[spans[:, 1]] - total[spans[:, 0]]
        lengths = tokens.lengths[tried]
        rarity = -habits[tried] * (lengths > 0)
        due = np.minimum(lengths, self._due(reading))
        credit = reading.credit * inside + tuning.habit * rarity
        credit += tuning.reward * due + tuning.surplus * (lengths - due)
        so_far = lengths + len(part) * inside
        credit = np.minimum(credit, tuning.reward * so_far - tuning.habit * tuning.rarest)
        ahead = self._worth(possible, credit)
        ahead[roles == MARK] = 0
        ahead[roles == ENDS] = tuning.weight * math.log(prior.ending(history))
        settled = (
            reading.settled + closing * ~inside - tuning.mark * ((lengths == 0) & (roles != ENDS))
        )
        sounds = reading.sound + chances[tried].astype(float)
        scores = sounds + settled + ahead

        best = np.argsort(-scores)[: tuning.width + 2]
        kept = set(best[scores[best] > floor].tolist())
        free = int(sounds.argmax()) if reading.free else -1
        longer = []
        for at in sorted(kept | {free} - {-1}):
            token = int(tried[at])
            letters = tokens.letters[token]
            if inside[at]:
                spelt = (reading.words, part + letters, reading.history)
            else:
                spelt = (words, letters, history)
            text = reading.text + ("" if token == END else tokens.texts[token])
            numbers = (scores[at], sounds[at], settled[at], credit[at])
            longer.append(Reading(*numbers, *spelt, text, token, node, at == free))
        return longer

    def _answers(
        self, tree: Tree, root: Reading, both: NDArray[np.float32], words: Sequence[str]
    ) -> list[Reading]:
        """Return a whole reading for each word that is one token, all in one step."""
        tokens, tuning, (chances, habits) = self._tokens, self._tuning, both
        spellings = {word: tokens.spelling[word] for word in words if word in tokens.spelling}
        firsts = [max(some, key=lambda token: chances[token]) for some in spellings.values()]
        after = tree.grow([0] * len(firsts), firsts)[:, 0, tokens.stops]
        readings = []
        for word, token, stops in zip(spellings, firsts, after, strict=True):
            sound = float(
                np.logaddexp.reduce(chances[spellings[word]]) + np.logaddexp.reduce(stops)
            )
            chance, history = self._prior.follow(root.history, word)
            credit = tuning.reward * min(len(word), self._due(root))
            credit -= tuning.habit * max(habits[token], tuning.rarest)
            ending = tuning.weight * math.log(self._prior.ending(history)) - tuning.mark
            score = sound + self._worth(chance, credit) + ending
            readings.append(root._replace(score=score, sound=sound, words=(word,), text=word))
        return readings

    def run(self, tree: Tree, history: History, answers: Sequence[str] = ()) -> Decoding:
        """Return the hypotheses, best first. `answers` are among them, however badly they do."""
        tuning = self._tuning
        beam = [Reading(0.0, 0.0, 0.0, 0.0, (), "", history, "", START, ROOT, free=True)]
        forced: list[Reading] = []
        ended: dict[object, Reading] = {}
        for step in range(self._steps + 1):
            yield
            first = len(tree)
            chances = tree.grow([r.parent for r in beam], [r.token for r in beam])
            if answers and not step:
                forced = self._answers(tree, beam[0], chances[0], answers)
            if step == self._steps:
                chances[:, 0, :END] = chances[:, 0, END + 1 :] = -np.inf
            going: dict[object, Reading] = {}
            best = max((r.score for r in ended.values()), default=-math.inf)
            for row, reading in enumerate(beam):
                for new in self._extend(reading, first + row, chances[row], best - tuning.margin):
                    _merge(ended if new.token == END else going, new)
                    best = max(best, new.score)
            ranked = sorted(going.values(), key=lambda r: -r.score)
            bar = max((r.score - tuning.closing for r in ended.values()), default=-math.inf)
            beam = [r for r in ranked[: tuning.width] if r.score > best - tuning.margin]
            beam = [r for r in beam if r.score > bar or self._due(r) or r.text.endswith(_STOPS)]
            best_sound = max((r.sound for r in ended.values()), default=-math.inf)
            beam += [r for r in ranked if r.free and r.sound > best_sound and r not in beam]
            if not beam:
                break
        ended = {(reading.words, ""): reading for reading in forced} | ended
        return self._hypotheses(list(ended.values()), answers)

    def _hypotheses(self, readings: list[Reading], answers: Sequence[str]) -> list[Hypothesis]:
        """Rank whole readings. The decoder skips words cheaply, so a short one is marked down."""
        if not readings:
            return []
        unbiased = max(readings, key=lambda reading: reading.sound)
        enough = min(sum(map(len, unbiased.words)), 1.5 * self._letters) - SLACK
        skips = [self._tuning.skip * max(0, enough - sum(map(len, r.words))) for r in readings]
        best = max(r.score - skip for r, skip in zip(readings, skips, strict=True))
        found = [
            Hypothesis(
                re.sub(r"\bi\b", "I", r.text.strip().capitalize()),
                float(r.score - skip - best),
                float(unbiased.sound - r.sound + skip),
                sum(not self._prior.knows(word) for word in r.words),
            )
            for r, skip in zip(readings, skips, strict=True)
            if r.score - skip > best - self._tuning.margin
            or r is unbiased
            or " ".join(r.words) in answers
        ]
        return sorted(found, key=lambda hypothesis: -hypothesis.score)


def _merge(readings: dict[object, Reading], new: Reading) -> None:
    """Pool the chances of readings that differ only in case, punctuation or choice of tokens.

    The one that fits the sound stands for both, or an odd spelling would win by its credit alone.
    """
    key = (new.words, new.part)
    if old := readings.get(key):
        better, worse = (new, old) if new.sound > old.sound else (old, new)
        gain = math.log1p(math.exp(worse.sound - better.sound))
        free = old.free or new.free
        new = better._replace(score=better.score + gain, sound=better.sound + gain, free=free)
    readings[key] = new
