"""Moonshine behind the common interface."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..audio import RATE, Samples
from ..prior import Counts, Prior
from ..recogniser import Classes, Decoding, Language
from .cleaning import prepared
from .network import Network, Tree
from .search import Search, Tuning
from .spelling import Spelling, Tokens

ONE_WORD = 1.1  # seconds, with the silence before it


class Moonshine:
    """Decodes each piece whole, so a later look can correct an earlier one."""

    def __init__(self, folder: Path, tuning: Tuning | None = None) -> None:
        self._network = Network(folder)
        self._tokens = Tokens(self._network.tokens)
        self._tuning = tuning or Tuning()
        self._counts = Counts(Language())
        self._names: Classes | None = None
        self._after: list[str] = []
        self.expect(Language(), ())

    def expect(self, language: Language, names: Classes) -> None:
        if language != self._counts.language:
            self._counts = Counts(language)
        elif names == self._names:
            return
        self._names = names
        self._prior = Prior(self._counts, names)
        self._spelling = Spelling(self._tokens, self._prior)

    def begin(self, after: str) -> None:
        self._after = re.findall(r"\w+", after.lower().replace("'", ""))

    def _run(self, samples: Samples, tuning: Tuning, answers: Sequence[str]) -> Decoding:
        search = Search(self._spelling, self._prior, tuning, len(samples) / RATE)
        tree = Tree(self._network, prepared(samples))
        return (yield from search.run(tree, self._prior.start(self._after), answers))

    def glimpse(self, samples: Samples) -> Decoding:
        return self._run(samples, replace(self._tuning, width=1), ())

    def recognise(self, samples: Samples) -> Decoding:
        is_short = len(samples) < ONE_WORD * RATE
        return self._run(samples, self._tuning, self._counts.language.answers if is_short else ())
