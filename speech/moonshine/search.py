"""Beam search with shallow fusion: Moonshine's chances, tilted by the prior's.

    score = log P(tokens | sound) + weight * sum of log (P(word | history) + unknown) + reward * words

Half-spelt words are scored by all the words that they could become. The unbiased greedy reading
is carried along in the same steps, as the yardstick of how far the prior has bent the others.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..prior import History, Prior
from ..recogniser import Hypothesis
from .network import END, ROOT, START, Tree
from .spelling import BARRED, ENDS, GOES_ON, MARK, STARTS, Spelling, Tokens


@dataclass(frozen=True)
class Tuning:
    """The search's constants. Scores are natural logarithms."""

    width: int = 6  # readings carried from step to step
    margin: float = 7.0  # a reading this far behind the best is dropped
    reach: float = 16.0  # a token this far behind the likeliest is not tried
    weight: float = 1.0
    unknown: float = 1e-5  # the chance of any word that the prior does not know
    reward: float = 2.0  # offsets the prior's cost, so that leaving a word out gains nothing
    rarity: float = 0.0  # takes back some of Moonshine's own leaning toward common tokens


class Reading(NamedTuple):
    """Some tokens, and what they spell."""

    score: float
    sound: float  # log P(tokens | sound)
    settled: float  # the part of the score that the prior gave to `words`
    words: tuple[str, ...]
    part: str  # the word being spelt
    history: History
    text: str
    token: int
    parent: int
    free: bool = False  # on the unbiased greedy path


class Search:
    """Finds the best readings of a sound."""

    def __init__(self, tokens: Tokens, prior: Prior) -> None:
        self._tokens, self._prior, self.tuning = tokens, prior, Tuning()
        self._spelling = Spelling(tokens, prior)
        self._rarity = np.log(np.maximum(np.arange(len(tokens.texts)) - 250, 20) / 20)
        self._rarity[[len(letters) < 2 for letters in tokens.letters]] = 0

    def _worth(self, chance: NDArray[np.float64] | float) -> NDArray[np.float64]:
        return self.tuning.weight * np.log(chance + self.tuning.unknown) + self.tuning.reward

    def _extend(
        self, reading: Reading, node: int, chances: NDArray[np.float32], floor: float
    ) -> list[Reading]:
        """Return the best readings that are one token longer, and the free one if it is here."""
        prior, tuning, part = self._prior, self.tuning, reading.part
        if not (reading.words or part):
            chances[END] = -np.inf  # there was speech, so saying nothing is no answer
        tried = np.flatnonzero(chances > chances.max() - tuning.reach)
        tried = tried[self._tokens.roles[tried] != BARRED]
        if not len(tried):
            return []
        roles = self._tokens.roles[tried]

        words, settled, history = reading.words, reading.settled, reading.history
        if part:  # as it would be if the word ended here
            chance, history = prior.follow(history, part)
            words, settled = (*words, part), settled + float(self._worth(chance))
        total, spans = prior.running(history), self._spelling.first[tried]
        tilt = settled + self._worth(total[spans[:, 1]] - total[spans[:, 0]])
        tilt[roles == MARK] = settled
        tilt[roles == ENDS] = settled + tuning.weight * math.log(prior.ending(history))
        if part:
            inside = np.flatnonzero(roles == GOES_ON)
            tilt[inside] = reading.settled + self._worth(0.0)
            total, spans_after = prior.running(reading.history), self._spelling.after(part)
            for at, token in zip(inside.tolist(), tried[inside].tolist(), strict=True):
                if span := spans_after.get(token):
                    tilt[at] = reading.settled + self._worth(total[span[1]] - total[span[0]])
        sounds = reading.sound + chances[tried].astype(float)
        rare = tuning.rarity * self._rarity[tried] * (roles == STARTS)
        scores = sounds + tilt + rare

        best = np.argsort(-scores)[: tuning.width + 2]
        kept = set(best[scores[best] > floor].tolist())
        free = int(sounds.argmax()) if reading.free else -1
        longer = []
        for at in sorted(kept | {free} - {-1}):
            token, role = int(tried[at]), roles[at]
            letters = self._tokens.letters[token] if role in (STARTS, GOES_ON) else ""
            if part and role == GOES_ON:
                spelt = (reading.settled, reading.words, part + letters, reading.history)
            else:
                spelt = (settled + rare[at], words, letters, history)
            text = reading.text + ("" if role == ENDS else self._tokens.texts[token])
            longer.append(Reading(scores[at], sounds[at], *spelt, text, token, node, at == free))
        return longer

    def run(
        self, tree: Tree, history: History, most_tokens: int, tuning: Tuning
    ) -> list[Hypothesis]:
        """Return the hypotheses, best first."""
        self.tuning = tuning
        beam = [Reading(0.0, 0.0, 0.0, (), "", history, "", START, ROOT, free=True)]
        ended: dict[object, Reading] = {}
        for step in range(most_tokens + 1):
            first = len(tree)
            chances = tree.grow([r.parent for r in beam], [r.token for r in beam])
            going: dict[object, Reading] = {}
            best = max((r.score for r in ended.values()), default=-math.inf)
            for row, reading in enumerate(beam):
                if step == most_tokens:  # more tokens than could be said in the time: it is looping
                    chances[row, :END] = chances[row, END + 1 :] = -np.inf
                for new in self._extend(reading, first + row, chances[row], best - tuning.margin):
                    _merge(ended if new.token == END else going, new)
                    best = max(best, new.score)
            ranked = sorted(going.values(), key=lambda r: -r.score)
            beam = [r for r in ranked[: tuning.width] if r.score > best - tuning.margin]
            best_sound = max((r.sound for r in ended.values()), default=-math.inf)
            beam += [r for r in ranked[len(beam) :] if r.free and r.sound > best_sound]
            if not beam:
                break
        ranked = sorted(ended.values(), key=lambda r: -r.score)
        best_sound = max((r.sound for r in ranked), default=0.0)
        return [
            Hypothesis(
                r.text.strip(),
                float(r.score - ranked[0].score),
                float(best_sound - r.sound),
                sum(not self._prior.knows(word) for word in r.words),
            )
            for r in ranked
            if r.score > ranked[0].score - tuning.margin or r.sound == best_sound
        ]


def _merge(readings: dict[object, Reading], new: Reading) -> None:
    """Pool the chances of readings that differ only in case, punctuation or choice of tokens."""
    key = (new.words, new.part)
    if old := readings.get(key):
        better, worse = (new, old) if new.score > old.score else (old, new)
        gain = math.log1p(math.exp(worse.score - better.score))
        free = old.free or new.free
        new = better._replace(score=better.score + gain, sound=better.sound + gain, free=free)
    readings[key] = new
