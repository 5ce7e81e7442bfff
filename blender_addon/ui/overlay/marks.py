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
_MOST_NAMED = 4
_CORNERS = np.array(list(product((-1, 1), repeat=2)))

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


def brackets(flat: Floats, least: float, longest: float) -> Floats:
    """Return the ends of the lines that frame each (8, 2) set of corners, as a viewfinder does."""
    low, high = flat.min(axis=1, keepdims=True), flat.max(axis=1, keepdims=True)
    half = np.maximum(high - low, least) / 2
    corners = ((low + high) / 2 + _CORNERS * half).round()
    arms = _CORNERS * np.minimum(half.min(axis=2, keepdims=True) / 2, longest)
    return np.stack([corners, corners - arms * (1, 0), corners, corners - arms * (0, 1)], axis=2)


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
