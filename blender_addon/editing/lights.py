"""Lights, and the things that hold them."""

from collections.abc import Iterable, Sequence

import numpy as np
from bpy.types import Object

from .materials import Rgb
from .pieces import Piece

_WARMER = np.array([1.0, 0.88, 0.72])  # one step, about 900 K down from daylight


def warmed(rgb: Sequence[float], steps: float) -> Rgb:
    """Return a linear colour shifted towards orange, or towards blue for negative steps."""
    shifted = np.array(rgb[:3]) * _WARMER**steps
    red, green, blue = (shifted * max(rgb[:3]) / max(shifted.max(), 1e-9)).tolist()
    return red, green, blue


def lights_of(things: Iterable[Piece]) -> list[Object]:
    """Return the things that are lights, and the lights inside those that are fittings."""
    return list(
        dict.fromkeys(obj for thing in things for obj in thing.family if obj.type == "LIGHT")
    )
