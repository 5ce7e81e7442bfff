"""How well two sets of yes-or-no verdicts agree."""

import numpy as np
from numpy.typing import ArrayLike


def kappa(ours: ArrayLike, theirs: ArrayLike) -> float:
    """Return Cohen's kappa: 1 for full agreement, and 0 for as much as chance would give."""
    a, b = np.asarray(ours, bool), np.asarray(theirs, bool)
    chance = a.mean() * b.mean() + (1 - a.mean()) * (1 - b.mean())
    return float(((a == b).mean() - chance) / (1 - chance)) if chance < 1 else 1.0
