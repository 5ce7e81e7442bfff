"""Where marks stand in the world, and where their labels go on the screen."""

from dataclasses import dataclass
from itertools import product
from math import hypot
from typing import TYPE_CHECKING

import numpy as np

from ....bishop.arrays import Floats
from ....bishop.scene.snapshot import Scene

if TYPE_CHECKING:
    from .content import Wanted

_SIGNS = np.array(list(product((-0.5, 0.5), repeat=3)))
_MOST_NAMED = 4
_CORNERS = np.array(list(product((-1, 1), repeat=2)))
# Where a crowded label may go, in half labels: nearest first, and upward before downward.
_STEPS = np.array(sorted(product(range(-9, 10), repeat=2), key=lambda s: (hypot(*s), -s[1]))) / 2

Rectangle = tuple[float, float, float, float]  # left, bottom, right, top


@dataclass(frozen=True, eq=False)
class Mark:
    """One marked thing."""

    role: str  # "number", "target", "landmark" or "highlight"
    label: str
    corners: Floats  # (8, 3)


def place(wanted: "Wanted", scene: Scene) -> tuple[Mark, ...]:
    """Return the marks of those things that still exist. One that has gone keeps its number."""
    numbers = {thing: number for number, thing in enumerate(wanted.numbers, 1)}
    marks = []
    for role, ids in (
        ("number", wanted.numbers),
        ("highlight", wanted.highlight),
        ("target", wanted.targets),
        ("landmark", wanted.landmarks),
    ):
        for row in scene.rows(ids).tolist():
            number = numbers.get(int(scene.ids[row]))
            if role == "number":
                label = str(number)
            else:
                named = role != "landmark" and number is None and len(ids) <= _MOST_NAMED
                label = scene.name(row) if named else ""
            corners = scene.centre[row] + (_SIGNS * scene.size[row]) @ scene.axes[row]
            marks.append(Mark(role, label, corners))
    return tuple(marks)


def to_screen(points: Floats, matrix: Floats, size: tuple[int, int]) -> Floats:
    """Return x and y in pixels, and a third value that is positive in front of the eye."""
    clip = points @ matrix[:, :3].T + matrix[:, 3]
    depth = clip[..., 3:]
    flat = clip[..., :2] / np.maximum(np.abs(depth), 1e-6)
    return np.concatenate([(flat + 1) / 2 * size, depth], axis=-1)


def frames(flat: Floats, least: float) -> Floats:
    """Return the low and high corner, (n, 2, 2), of a frame around each (8, 2) set of corners."""
    low, high = flat.min(axis=1), flat.max(axis=1)
    half = np.maximum(high - low, least) / 2
    return np.stack([(low + high) / 2 - half, (low + high) / 2 + half], axis=1)


def merged(boxes: Floats, gap: float) -> Floats:
    """Return frames with those that nearly touch made one, as for a pair or a row."""
    kept: list[Floats] = []
    for box in boxes:
        while near := [
            i
            for i, other in enumerate(kept)
            if (np.maximum(box, other)[0] - gap < np.minimum(box, other)[1]).all()
        ]:
            other = kept.pop(near[0])
            box = np.array([np.minimum(box, other)[0], np.maximum(box, other)[1]])
        kept.append(box)
    return np.reshape(kept, (-1, 2, 2))


def brackets(boxes: Floats, longest: float) -> Floats:
    """Return the ends of the lines at each frame's corners, as in a viewfinder."""
    half = (boxes[:, 1:] - boxes[:, :1]) / 2
    corners = (boxes[:, :1] + half + _CORNERS * half).round()
    arms = _CORNERS * np.minimum(half.min(axis=2, keepdims=True) / 2, longest)
    return np.stack([corners, corners - arms * (1, 0), corners, corners - arms * (0, 1)], axis=2)


def spread(anchors: Floats, sizes: Floats, room: Rectangle, gap: float) -> Floats:
    """Return a centre for each label: inside `room`, and as near its anchor as is free.

    Earlier labels choose first, and none that must move takes the place of one that need not.
    """
    low, high = np.array(room[:2]) + sizes / 2, np.array(room[2:]) - sizes / 2
    high = np.maximum(low, high)
    centres = np.clip(anchors, low, high)
    reach = (sizes[:, None] + sizes) / 2 + gap
    clash = (np.abs(centres[:, None] - centres) < reach).all(axis=2)
    placed = np.zeros(len(centres), bool)
    for i in range(len(centres)):
        placed[i] = not (clash[i] & placed).any()
    for i in np.flatnonzero(~placed):
        tries = np.clip(centres[i] + _STEPS * (sizes[i] + gap * 1.01), low[i], high[i])
        across, up = (
            np.abs(tries[:, k, None] - centres[placed, k]) < reach[i, placed, k] for k in (0, 1)
        )
        centres[i] = tries[(across & up).any(axis=1).argmin()]  # the first step is no step
        placed[i] = True
    return centres
