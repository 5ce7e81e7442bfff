"""How the boxes of figures lie against the boxes of their grounds.

Each measure has a value for each pair, is worked out on first use, and is compared only with the
things' own sizes, so that nothing depends on the scene's scale.
"""

from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..scene.snapshot import Scene

TINY = 1e-12
_THIRDS = np.full(3, 1 / 3)
_POINT_SHARE = 0.05  # a light or an empty counts as this share of the other thing's size


def ramp(value: Floats, zero: float, one: float) -> Floats:
    """Return 0 at `zero` and 1 at `one`, straight between them and level beyond."""
    return np.minimum(np.maximum((value - zero) * (1 / (one - zero)), 0.0), 1.0)


def greatest(columns: Floats) -> Floats:
    """Return the greatest of each row's three values; NumPy's reduction is slow on short rows."""
    return np.maximum(np.maximum(columns[:, 0], columns[:, 1]), columns[:, 2])


def level_frames(axes: Floats) -> Floats:
    """Return upright frames (rows X, Y, Z), each turned to follow the most level of its axes."""
    level = axes[np.arange(len(axes)), np.abs(axes[:, :, 2]).argmin(axis=1)]
    turn = np.arctan2(level[:, 1], level[:, 0])
    frames = np.zeros((len(axes), 3, 3))
    frames[:, 0, 0] = frames[:, 1, 1] = np.cos(turn)
    frames[:, 0, 1] = np.sin(turn)
    frames[:, 1, 0] = -frames[:, 0, 1]
    frames[:, 2, 2] = 1
    return frames


def along(frames: Floats, vectors: Floats) -> Floats:
    """Return each vector's coordinates along the rows of its frame."""
    return np.einsum("nij,nj->ni", frames, vectors)


class Side:
    """The figures, or the grounds, of some pairs."""

    def __init__(self, scene: Scene, rows: Ints) -> None:
        self.scene, self.rows = scene, rows
        self.centre: Floats = scene.centre.take(rows, axis=0)
        self.size: Floats = scene.size.take(rows, axis=0)
        self.reach: Floats = scene.reach.take(rows, axis=0)
        self.span: Floats = self.size @ _THIRDS  # one number for how big it is
        self.bottom: Floats = self.centre[:, 2] - self.reach[:, 2]
        self.top: Floats = self.centre[:, 2] + self.reach[:, 2]
        self.width: Floats = self.reach[:, 0] + self.reach[:, 1]

    @cached_property
    def axes(self) -> Floats:
        """(n, 3, 3): its own X, Y and Z."""
        return self.scene.axes.take(self.rows, axis=0)

    def reach_along(self, frames: Floats) -> Floats:
        """Return half its extent along each row of each frame."""
        return along(np.abs(frames @ self.axes.transpose(0, 2, 1)), self.size) / 2


class Boxes:
    """Pairs of oriented boxes."""

    def __init__(self, scene: Scene, figures: Ints, grounds: Ints) -> None:
        self.scene = scene
        self.figure, self.ground = Side(scene, figures), Side(scene, grounds)
        self.shift: Floats = self.figure.centre - self.ground.centre
        smaller = np.minimum(self.figure.span, self.ground.span)
        larger = np.maximum(self.figure.span, self.ground.span)
        # What gaps are measured in: a gap that is nothing to a sofa is wide for a mug.
        self.unit: Floats = np.where(smaller > 1e-6 * larger, smaller, _POINT_SHARE * larger + TINY)

    def __len__(self) -> int:
        return len(self.unit)

    @cached_property
    def frame(self) -> Floats:
        """(n, 3, 3): an upright frame that follows the wider of the two."""
        wider = np.where(self.figure.width > self.ground.width, self.figure.rows, self.ground.rows)
        return level_frames(self.scene.axes.take(wider, axis=0))

    @cached_property
    def offset(self) -> Floats:
        """(n, 3): from the ground's centre to the figure's, in `frame`."""
        return along(self.frame, self.shift)

    @cached_property
    def figure_reach(self) -> Floats:
        """(n, 3): half the figure's extent in `frame`; never quite nothing."""
        return np.maximum(self.figure.reach_along(self.frame), 1e-3 * self.unit[:, None])

    @cached_property
    def ground_reach(self) -> Floats:
        """(n, 3): half the ground's extent in `frame`; never quite nothing."""
        return np.maximum(self.ground.reach_along(self.frame), 1e-3 * self.unit[:, None])

    @cached_property
    def gaps(self) -> Floats:
        """(n, 3): the space between them along `frame`; negative where they overlap."""
        return np.abs(self.offset) - self.figure_reach - self.ground_reach

    @cached_property
    def shared(self) -> Floats:
        """(n, 3): the length that they share along `frame`."""
        shorter = 2 * np.minimum(self.figure_reach, self.ground_reach)
        return np.maximum(np.minimum(-self.gaps, shorter), 0.0)

    @cached_property
    def figure_share(self) -> Floats:
        """The share of the figure's footprint that lies in the ground's."""
        share = self.shared / (2 * self.figure_reach)
        return share[:, 0] * share[:, 1]

    @cached_property
    def ground_share(self) -> Floats:
        """The share of the ground's footprint that lies in the figure's."""
        share = self.shared / (2 * self.ground_reach)
        return share[:, 0] * share[:, 1]

    @cached_property
    def aligned(self) -> Floats:
        """How much their footprints overlap, from 0 to 1. Crossed planks overlap fully."""
        share = self.shared / (2 * np.minimum(self.figure_reach, self.ground_reach))
        return share[:, 0] * share[:, 1]

    @cached_property
    def off_centre(self) -> Floats:
        """How far the figure's middle is toward the edge of the ground's footprint, which is 1."""
        reach = np.abs(self.offset) / self.ground_reach
        return np.maximum(reach[:, 0], reach[:, 1])

    @cached_property
    def level_gap(self) -> Floats:
        """The distance between their footprints."""
        apart = np.maximum(self.gaps, 0.0)
        return np.hypot(apart[:, 0], apart[:, 1])

    @cached_property
    def distance(self) -> Floats:
        """The distance between them, in their sizes; a floor or a wall counts for only so much."""
        size = np.minimum((self.figure.span + self.ground.span) / 2, 2 * self.unit) + TINY
        return np.hypot(self.level_gap, np.maximum(self.gaps[:, 2], 0.0)) / size

    @cached_property
    def separation(self) -> Floats:
        """The widest gap across any face of either box, so that tilted things measure true."""
        figure, ground = self.figure, self.ground
        across = [
            np.abs(along(one.axes, self.shift)) - one.size / 2 - other.reach_along(one.axes)
            for one, other in ((figure, ground), (ground, figure))
        ]
        return greatest(np.maximum(np.maximum(*across), self.gaps))

    @cached_property
    def rise(self) -> Floats:
        """From the ground's top up to the figure's bottom."""
        return self.figure.bottom - self.ground.top

    @cached_property
    def drop(self) -> Floats:
        """From the ground's bottom down to the figure's top."""
        return self.ground.bottom - self.figure.top

    @cached_property
    def lift(self) -> Floats:
        """From the ground's bottom up to the figure's bottom."""
        return self.figure.bottom - self.ground.bottom

    @cached_property
    def common_height(self) -> Floats:
        """The height of the shorter one, though not much less than `unit`."""
        shorter = 2 * np.minimum(self.figure.reach[:, 2], self.ground.reach[:, 2])
        return np.maximum(shorter, 0.3 * self.unit)

    @cached_property
    def slant(self) -> Floats:
        """Degrees from straight up or down, from the larger one's edge to the other's middle."""
        slack = np.abs(self.figure_reach - self.ground_reach)
        aside = np.maximum(np.abs(self.offset) - slack, 0.0)
        height = np.maximum(self.gaps[:, 2] + self.unit, TINY)
        return np.degrees(np.arctan2(np.hypot(aside[:, 0], aside[:, 1]), height))

    def bearing(self, frames: Floats) -> Floats:
        """Return the figure's place along each frame's rows, where 1 is clear of the ground."""
        clear = self.ground.reach_along(frames) + self.figure.reach_along(frames) / 2
        return along(frames, self.shift) / (clear + TINY)

    @cached_property
    def sight(self) -> Floats:
        """(n, 3, 3): right, away and up, for an eye that turns to look at the ground."""
        view = self.scene.view
        frames = np.tile(view.level_axes, (len(self), 1, 1))
        if view.ortho_height is None:
            ray = self.ground.centre - view.eye
            level = np.hypot(ray[:, 0], ray[:, 1])
            # Seen from overhead, or from on top of it, the line of sight has no steady heading.
            steady = level > np.maximum(0.5 * np.abs(ray[:, 2]), self.ground.width)
            away = ray[steady, :2] / level[steady, None]
            frames[steady, 1, :2] = away
            frames[steady, 0, :2] = away[:, ::-1] * [1, -1]
        return frames

    @cached_property
    def seen(self) -> Floats:
        """(n, 3): the bearing from the viewer: the eye's sweep, and the distance to the eye."""
        return self.bearing(self.sight)

    @cached_property
    def intrinsic(self) -> Floats:
        """(n, 3): the bearing along the ground's own axes."""
        return self.bearing(self.ground.axes)

    @cached_property
    def absolute(self) -> Floats:
        """(n, 3): the bearing along the world's axes."""
        return self.shift / (self.ground.reach + self.figure.reach / 2 + TINY)
