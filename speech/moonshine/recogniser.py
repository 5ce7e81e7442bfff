"""Moonshine behind the common interface."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..audio import RATE, Samples
from ..prior import Counts, Prior
from ..recogniser import Classes, Hypothesis, Language
from .network import Network, Tree
from .search import Search, Tuning
from .spelling import Tokens

LOUDNESS = 0.1  # root mean square; Moonshine's first layer is not indifferent to level
SHORTEST = 1.0  # seconds; it was trained on nothing shorter
TAIL = 0.1  # seconds of silence added, without which the last word is clipped
TOKENS_A_SECOND = 7


def prepared(samples: Samples) -> Samples:
    """Return the sound at the level and length that Moonshine hears best."""
    samples = samples - samples.mean()
    samples = samples * (LOUDNESS / max(float(samples.std()), 1e-6))
    missing = max(0, round((SHORTEST - TAIL) * RATE) - len(samples))
    return np.pad(samples, (missing // 2, missing // 2 + round(TAIL * RATE))).astype(np.float32)


class Moonshine:
    """Decodes each piece whole, so a later look can correct an earlier one."""

    def __init__(self, folder: Path, tuning: Tuning | None = None) -> None:
        self._network = Network(folder)
        self._tokens = Tokens(self._network.tokens)
        self._tuning = tuning or Tuning()
        self._counts = Counts(Language())
        self._after: list[str] = []
        self.expect(Language(), ())

    def expect(self, language: Language, names: Classes) -> None:
        if language != self._counts.language:
            self._counts = Counts(language)
        self._prior = Prior(self._counts, names)
        self._search = Search(self._tokens, self._prior)

    def begin(self, after: str) -> None:
        self._after = re.findall(r"\w+", after.lower().replace("'", ""))

    def _run(self, samples: Samples, tuning: Tuning) -> list[Hypothesis]:
        most = 3 + len(samples) * TOKENS_A_SECOND // RATE
        tree = Tree(self._network, prepared(samples))
        return self._search.run(tree, self._prior.start(self._after), most, tuning)

    def glimpse(self, samples: Samples) -> str:
        found = self._run(samples, replace(self._tuning, width=1))
        return found[0].text if found else ""

    def recognise(self, samples: Samples) -> list[Hypothesis]:
        return self._run(samples, self._tuning)
