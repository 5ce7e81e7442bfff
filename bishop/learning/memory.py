"""The prepositions that Bishop has learned."""

from pathlib import Path

import numpy as np

from ..arrays import Floats, Ints
from ..scene.snapshot import Scene
from .primitives import Pairs
from .shipping import shipped


class Memory:
    """The shipped trees."""

    def __init__(self, home: Path | None = None) -> None:
        self._phrases = frozenset(shipped())

    def phrases(self) -> frozenset[str]:
        """Return every preposition that `score` knows."""
        return self._phrases

    def score(self, phrase: str, scene: Scene, figures: Ints, grounds: Ints) -> Floats:
        """Return, from 0 to 1, how well it holds of each (figures[i], grounds[i])."""
        figures, grounds = np.asarray(figures, np.intp), np.asarray(grounds, np.intp)
        pairs = Pairs(scene, figures, grounds)
        return shipped()[phrase].score(pairs.__getitem__, len(pairs)) * (figures != grounds)
