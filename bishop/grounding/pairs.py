"""Figures beside their possible grounds, and the geometry between them."""

from functools import cached_property
from itertools import product

import numpy as np

from ..arrays import Bools, Floats, Ints
from .concept import TINY, Referents, length

ALL_PAIRS = 6000  # up to this many pairs are cheaper to measure than to index
NEAREST, LARGEST = 4, 2
_POINTS = np.array([(0, 0, 0), *product((-0.4, 0.4), repeat=3)])


def nearest(points: Floats, among: Floats, count: int) -> tuple[Floats, Ints]:
    """Return the distances to, and the indices of, each point's `count` nearest, nearest first."""
    count = min(count, len(among))
    if len(points) * len(among) > ALL_PAIRS * 10:
        from scipy.spatial import KDTree  # slow to import, and only large scenes need it

        tree = KDTree(among, balanced_tree=False, compact_nodes=False)
        distances, indices = tree.query(points, count)
        return np.reshape(distances, (-1, count)), np.reshape(indices, (-1, count))
    distances = length(points[:, None] - among)
    indices = np.argsort(distances, axis=1, kind="stable")[:, :count]
    return np.take_along_axis(distances, indices, 1), indices


class Pairs:
    """Each figure with each ground worth trying. Arrays are (figures, grounds tried)."""

    def __init__(self, figures: Referents, grounds: Referents, index: Ints) -> None:
        self.figures, self.grounds, self.index = figures, grounds, index

    @classmethod
    def matched(cls, figures: Referents, grounds: Referents) -> "Pairs":
        """Return each figure beside the ground in the same place."""
        return cls(figures, grounds, np.arange(len(figures))[:, None])

    @classmethod
    def likely(cls, figures: Referents, grounds: Referents, weight: Floats) -> "Pairs":
        """Return each figure beside every ground or, of many, the nearest likely ones."""
        few = len(figures) * len(grounds) <= ALL_PAIRS
        tried = np.flatnonzero(weight >= (0 if few else 0.09 * weight.max()))
        if len(figures) * len(tried) <= ALL_PAIRS or len(tried) <= NEAREST + LARGEST:
            return cls(figures, grounds, np.broadcast_to(tried, (len(figures), len(tried))))
        _, close = nearest(figures.centre, grounds.centre[tried], NEAREST)
        # A wall or a floor can be close while its centre is far.
        girth = grounds.girth[tried]
        large = np.argpartition(-girth, LARGEST)[:LARGEST]
        large = large[girth[large] > 3 * girth.mean()]
        large = np.broadcast_to(large, (len(figures), len(large)))
        return cls(figures, grounds, tried[np.hstack([close, large])])

    @cached_property
    def distinct(self) -> Bools:
        """Where the figure is not the ground, nor one of its members, nor the other way round."""
        figures, grounds = self.figures, self.grounds
        if figures.starts is None and grounds.starts is None:
            own, other = figures.rows[:, None], grounds.rows[self.index]
            whole = figures.scene.whole
            return (own != other) & (whole[own] != other) & (whole[other] != own)
        if figures.starts is None:
            return ~self.member
        mine = figures.owner * len(figures.scene) + figures.rows
        first = grounds.rows[self.index if grounds.starts is None else grounds.starts[self.index]]
        return ~np.isin(np.arange(len(figures))[:, None] * len(figures.scene) + first, mine)

    @cached_property
    def member(self) -> Bools:
        """Where the figure, or its first member, is one of the ground's."""
        figures, grounds, count = self.figures, self.grounds, len(self.figures.scene)
        own = figures.rows if figures.starts is None else figures.rows[figures.starts]
        keys, asked = (
            np.sort(grounds.owner * count + grounds.rows),
            self.index * count + own[:, None],
        )
        return keys[np.minimum(keys.searchsorted(asked), len(keys) - 1)] == asked

    @cached_property
    def offset(self) -> Floats:
        """From the ground's centre to the figure's."""
        return self.figures.centre[:, None] - self.grounds.centre[self.index]

    @cached_property
    def apart(self) -> Floats:
        """The gap between their world-aligned boxes on each axis; negative for an overlap."""
        figures, grounds = self.figures, self.grounds
        reach = (figures.high - figures.centre)[:, None] + (grounds.high - grounds.centre)[
            self.index
        ]
        return np.abs(self.offset) - reach

    @cached_property
    def least_reach(self) -> Floats:
        """Half the extent of whichever is the smaller along each of the world's axes."""
        own, other = (side.high - side.centre for side in (self.figures, self.grounds))
        return np.minimum(own[:, None], other[self.index])

    @cached_property
    def gap(self) -> Floats:
        """The distance between their boxes: the better of two lower bounds."""
        figures, grounds = self.figures, self.grounds
        distance = length(self.offset)
        own = np.abs(self.offset @ figures.axes.transpose(0, 2, 1)) * figures.size[:, None]
        other = np.abs(self.local) * grounds.size[self.index]
        along = distance - np.einsum("fgi->fg", own + other) / (2 * distance + TINY)
        return np.maximum(length(np.maximum(self.apart, 0)), along)

    @cached_property
    def local(self) -> Floats:
        """The figure's centre along the ground's own axes."""
        if self.grounds.starts is not None:
            return self.offset
        return np.einsum("fgij,fgj->fgi", self.grounds.axes[self.index], self.offset)

    @cached_property
    def unit(self) -> Floats:
        """The size by which distances between them are felt."""
        own, other = self.figures.girth[:, None], self.grounds.girth[self.index]
        return np.sqrt(np.minimum(own, 4 * other) * np.minimum(other, 4 * own))

    def _to_world(self, local: Floats) -> Floats:
        if self.grounds.starts is not None:
            return local
        return np.einsum("fgi,fgij->fgj", local, self.grounds.axes[self.index])

    @cached_property
    def focus(self) -> Floats:
        """The point of the ground that is nearest the figure, along the ground's axes."""
        half = self.grounds.size[self.index] / 2
        return np.minimum(np.maximum(self.local, -half), half)

    @cached_property
    def bearing(self) -> Floats:
        """To the figure from the ground's centre or, of a large one, its nearest point."""
        larger = 1 - self.figures.size.max(1)[:, None, None] / (
            self.grounds.size[self.index] + TINY
        )
        share = 0.0 if self.grounds.starts is not None else np.maximum(larger, 0)
        return self._to_world(self.local - self.focus * share)

    def vector_sum(self, attention: float) -> Floats:
        """Return Regier and Carlson's attentional vector sum, in world space.

        Vectors run to the figure from points of the ground. Each is weighted by
        exp(-d / (attention * s)), with d the point's distance from the focus, and s the figure's.
        """
        size = self.grounds.size[self.index]
        spread = attention * length(self.local - self.focus)[..., None] + TINY
        # |point - focus|², with the points as shares of the ground's size.
        squared = size**2 @ (_POINTS**2).T - 2 * (size * self.focus) @ _POINTS.T
        squared += np.einsum("fgi,fgi->fg", self.focus, self.focus)[..., None]
        weights = np.exp(np.maximum(-np.sqrt(np.maximum(squared, 0)) / spread, -30))
        source = (weights @ _POINTS * size + self.focus) / (weights @ np.ones((9, 1)) + 1)
        return self._to_world(self.local - source)
