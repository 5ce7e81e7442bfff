"""Where marks stand in the world, and where their labels go on the screen."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from ....bishop.arrays import Floats
from ....bishop.scene.snapshot import Scene

if TYPE_CHECKING:
    from .content import Wanted

_SIGNS = np.array(list(product((-0.5, 0.5), repeat=3)))
# For each corner, the three corners that it shares an edge with.
_NEIGHBOURS = np.arange(8)[:, None] ^ np.array([1, 2, 4])
_BRACKET = 0.22  # of each edge

Rectangle = tuple[float, float, float, float]  # left, bottom, right, top


@dataclass(frozen=True, eq=False)
class Mark:
    """One marked thing."""

    role: str  # "number", "target", "landmark" or "highlight"
    label: str
    corners: Floats  # (8, 3)

    def brackets(self) -> Floats:
        """Return (48, 3): the ends of three short lines at each corner of the box."""
        start = np.repeat(self.corners[:, None], 3, axis=1)
        end = start + (self.corners[_NEIGHBOURS] - start) * _BRACKET
        return np.stack([start, end], axis=2).reshape(-1, 3)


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
                label = scene.name(row) if number is None and len(ids) <= 4 else ""
            corners = scene.centre[row] + (_SIGNS * scene.size[row]) @ scene.axes[row]
            marks.append(Mark(role, label, corners))
    return tuple(marks)


def to_screen(points: Floats, matrix: Floats, size: tuple[int, int]) -> Floats:
    """Return x and y in pixels, and a third value that is positive in front of the eye."""
    clip = points @ matrix[:, :3].T + matrix[:, 3]
    depth = clip[..., 3:]
    flat = clip[..., :2] / np.maximum(np.abs(depth), 1e-6)
    return np.concatenate([(flat + 1) / 2 * size, depth], axis=-1)


def spread(anchors: Floats, sizes: Floats, room: Rectangle, gap: float) -> Floats:
    """Return a centre for each label: inside `room`, and as near its anchor as is free.

    Earlier labels choose first, so the best candidates sit squarely on their things.
    """
    low, high = np.array(room[:2]) + sizes / 2, np.array(room[2:]) - sizes / 2
    centres = np.clip(anchors, low, np.maximum(low, high))
    for i in range(1, len(centres)):
        reach = (sizes[:i] + sizes[i]) / 2 + gap
        if not (np.abs(centres[:i] - centres[i]) < reach).all(axis=1).any():
            continue
        tries = np.clip(centres[i] + _STEPS * (sizes[i] + gap * 1.01), low[i], high[i])
        free = ~(np.abs(tries[:, None] - centres[:i]) < reach).all(axis=2).any(axis=1)
        if free.any():
            centres[i] = tries[free.argmax()]
    return centres


def _nearest_first(steps: Sequence[tuple[float, float]]) -> Floats:
    return np.array(sorted(steps, key=lambda step: (np.hypot(*step), -step[1])))


_STEPS = _nearest_first([(x / 2, y / 2) for x, y in product(range(-6, 7), repeat=2)])
