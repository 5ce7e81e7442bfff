"""The quantities that things are ordered by. For each word, less means more so."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .colour import oklab
from .concept import TINY, Referents, Rivals, length
from .pairs import nearest
from .situation import Situation
from .stage import Frame

# A direction's axis (right, away, up), and whether it is that axis's far end.
AXES = {
    "left": (0, False), "right": (0, True), "front": (1, False), "back": (1, True),
    "bottom": (2, False), "top": (2, True),
}  # fmt: skip
PLACES = frozenset([*AXES, "middle", "corner", "edge", "side"])
_OPPOSITES = {"small": "big", "short": "tall", "thin": "thick", "light": "dark", "far": "near"}
SIZE_TIE, SIZE_RANGE = 0.02, 0.5  # in log units: what looks equal, and the least that is a contrast


class Measure(NamedTuple):
    """A quantity for each frame and referent."""

    values: Floats
    tie: float  # the difference under which two look the same
    contrast: float  # the least range over which they have a "more" and a "less" end


def typical(values: Floats, rivals: Rivals) -> float:
    """Return the mean of a value over the rivals."""
    return float((rivals.kind[0] @ values) / (rivals.kind.sum() + TINY))


def is_level(rivals: Rivals, s: Situation) -> bool:
    """Tell whether the rivals all stand at one height, so that "top" is up the screen."""
    referents = rivals.referents
    bases = referents.low[rivals.kind[0] > 0.5, 2]
    level = len(bases) > 1 and np.ptp(bases) < 0.1 * typical(referents.girth, rivals)
    return bool(level) or (s.stage.flat and len(bases) < 2)


def places(referents: Referents, frames: Sequence[Frame]) -> Floats:
    """Return right, away and up for each frame and referent."""
    return np.array([frame.place(referents.centre) for frame in frames])


def remoteness(words: Sequence[str], unit: Floats, level: bool) -> Floats:
    """Return how far places, scaled from 0 to 1, are from the region that the words name."""
    axes = [AXES[word] for word in words if word in AXES]
    axes = [(1 if level and axis == 2 else axis, end) for axis, end in axes]
    parts = [1 - unit[..., axis] if end else unit[..., axis] for axis, end in axes]
    free = [axis for axis in (0, 1) if all(axis != used for used, _ in axes)]
    inward = [1 - np.abs(2 * unit[..., axis] - 1) for axis in free]
    if "middle" in words and len(axes) < 2:
        parts += [1 - inward[0]] if axes else [np.hypot(1 - inward[0], 1 - inward[1])]
    elif "corner" in words and len(axes) < 2:
        parts += inward[: 2 - len(axes)]
    elif not parts:
        parts = [inward[0] if "side" in words else np.minimum(*inward)]
    return sum(parts[1:], parts[0]) / len(parts)


def position(
    words: Sequence[str], rivals: Rivals, where: Floats, bounds: Floats, s: Situation
) -> Measure:
    """Measure places from a side or corner of `bounds`, which is (frames, low and high, 3)."""
    girth = typical(rivals.referents.girth, rivals) + TINY
    extent = np.maximum(bounds[:, 1] - bounds[:, 0], max(girth, 0.2 * s.stage.spacing))[:, None]
    unit = (where - bounds.mean(axis=1)[:, None]) / extent + 0.5
    level = ("top" in words or "bottom" in words) and is_level(rivals, s)
    axis = AXES.get(words[0], (0,))[0]
    step = girth / float(extent[0, 0, 1 if level and axis == 2 else axis])
    return Measure(remoteness(words, unit, level), s.p["order.tie"] * step, min(step, 1.0))


def _log_size(word: str, rivals: Rivals) -> Floats:
    referents = rivals.referents
    least, middle, most = np.sort(referents.size, axis=1).T
    height = referents.high[:, 2] - referents.low[:, 2]
    if word == "tall" and typical(height, rivals) < 0.15 * typical(most, rivals):
        word = "long"  # a short plank is not a low one
    across = np.where(np.isclose(most, height), middle, most)
    sizes = {"tall": height, "long": most, "wide": across}
    sizes["thick"] = np.where(height > 0.99 * most, (least + middle) / 2, least)
    sizes["big"] = np.cbrt(most * np.maximum(middle, 0.1 * most) * np.maximum(least, 0.25 * middle))
    return np.log(sizes[word] + TINY)


def neighbour_gap(referents: Referents, s: Situation) -> Floats:
    """Return the distance from each to the nearest other thing, in its own sizes."""
    cast = s.stage.cast
    distances, _ = nearest(referents.centre, s.stage.scene.centre[cast], referents.counts.max() + 1)
    beyond = distances[np.arange(len(referents)), np.minimum(referents.counts, len(cast) - 1)]
    return beyond / referents.girth


def quantity(word: str, rivals: Rivals, frames: Sequence[Frame], s: Situation) -> Measure:
    """Measure something other than a side: size, lightness, nearness, height or isolation."""
    referents = rivals.referents
    sign, word = (-1, _OPPOSITES[word]) if word in _OPPOSITES else (1, word)
    girth = typical(referents.girth, rivals) + TINY
    if word == "near":
        offsets = np.array([(referents.centre - f.view.eye) @ f.axes.T for f in frames])
        distance = length(offsets * [s.p["order.sideways"], 1, 1])
        if frames[0].view.ortho_height is not None:
            distance = (referents.centre @ frames[0].view.forward)[None]
        return Measure(sign * distance, s.p["order.tie"] * girth, girth)
    if word in ("high", "low"):
        values = -referents.high[:, 2] if word == "high" else referents.high[:, 2]
        return Measure(values[None], 0.03 * girth, girth / 2)
    if word == "dark":
        rgb = referents.mean(np.nan_to_num(referents.scene.rgb[referents.rows], nan=0.5))
        return Measure(sign * oklab(rgb)[None, :, 0], 0.01, 0.2)
    if word == "alone":
        return Measure(-np.log(neighbour_gap(referents, s) + TINY)[None], 0.06, 0.6)
    values = _log_size("big" if word == "medium" else word, rivals)
    if word == "medium":
        own = values[rivals.kind[0] > 0.5]
        return Measure(np.abs(values - (np.median(own) + own.mean()) / 2)[None], SIZE_TIE, 0.2)
    return Measure(-sign * values[None], SIZE_TIE, SIZE_RANGE)
