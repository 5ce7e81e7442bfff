"""What a ground has under, over and around a figure that reaches into its box.

An apple in a bowl, a box under a table and a cushion on a chair all lie inside the ground's box.
Lines drawn through the figure, to see where they cross the ground's faces, tell them apart.
"""

import tomllib
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..scene.names import name_words
from .boxes import TINY, Boxes, along, greatest, ramp
from .meshes import Mesh, mesh_of, slopes

MOST_MESHES = 48  # read for one question; past that, the shallowest overlaps are left to boxes
SOLID, HOLLOW, LEGGED, SEAT, SHELVED = range(5)

_SUNK = 0.6  # a surface that crosses the figure below this share of its height is under it
_GRID = np.array([(x, y, 0.0) for x in (0, -0.33, 0.33) for y in (0, -0.33, 0.33)])
# Level lines at several heights, so that a window or a handle's hole hides no wall.
_SPREAD = np.outer([0, 1, -1, 0.5, -0.5], [0.3, 0.3, 0]) + np.outer([0, 1, 3, -2, 4], [0, 0, 0.1])


@cache
def _builds() -> dict[str, int]:
    text = (Path(__file__).parent / "data" / "builds.toml").read_text("utf-8")
    codes = {"hollow": HOLLOW, "legged": LEGGED, "seat": SEAT, "shelved": SHELVED}
    builds = tomllib.loads(text)["builds"]
    return {word: codes[build] for build, words in builds.items() for word in words.split()}


@lru_cache(maxsize=4096)
def _build(name: str) -> int:
    return next((_builds()[w] for w in reversed(name_words(name)) if w in _builds()), SOLID)


class Hollows:
    """The grounds' surfaces about the figures, for pairs whose boxes meet."""

    def __init__(self, boxes: Boxes, wanted: Bools | None = None) -> None:
        self.boxes = boxes
        self._wanted = boxes.aligned > 0.02 if wanted is None else wanted & (boxes.aligned > 0.02)
        self._height = 2 * boxes.figure_reach[:, 2]
        self._limit = boxes.figure.bottom + np.maximum(_SUNK * self._height, 0.1 * boxes.unit)

    @cached_property
    def _middle(self) -> Floats:
        """(n, 3): the middle of the space that the two boxes share."""
        b = self.boxes
        low = np.maximum(b.offset - b.figure_reach, -b.ground_reach)
        high = np.minimum(b.offset + b.figure_reach, b.ground_reach)
        return b.ground.centre + along(b.frame.transpose(0, 2, 1), (low + high) / 2)

    def _points(self, pairs: Ints, pattern: Floats) -> Floats:
        b = self.boxes
        spread = (pattern * b.shared[pairs, None]) @ b.frame[pairs]
        return (self._middle[pairs, None] + spread).reshape(-1, 3)

    def _meshes(self, wanted: Bools) -> Iterator[tuple[Mesh, Ints]]:
        """Yield each ground whose box may lie, with its pairs."""
        b = self.boxes
        if b.scene.surfaces is None:
            return
        pairs = np.flatnonzero(wanted)
        rows = b.ground.rows[pairs]
        deepest = rows[np.argsort(b.gaps[pairs, 2] / b.unit[pairs], kind="stable")]
        for row in list(dict.fromkeys(deepest.tolist()))[:MOST_MESHES]:
            mesh = mesh_of(b.scene, row)
            if not mesh.is_box:
                yield mesh, pairs[rows == row]

    @cached_property
    def build(self) -> Ints:
        """How each ground is usually built, going by its name."""
        b = self.boxes
        builds = np.full(len(b), SOLID)
        reaching = np.flatnonzero(self._wanted & (b.gaps[:, 2] < -0.05 * b.unit))
        names = b.scene.names
        builds[reaching] = [
            _build(names.names[row]) or _build(names.kinds[row])
            for row in b.ground.rows[reaching].tolist()
        ]
        return builds

    def _from_boxes(self) -> tuple[Floats, Floats]:
        b, ground = self.boxes, self.boxes.ground
        # Where an upright line crosses the box, which may be tilted.
        start = along(ground.axes, self._middle - ground.centre)
        up = ground.axes[:, :, 2]
        steep = np.abs(up) > 0.05
        rate, start = np.where(steep, np.abs(up), 1.0), start * np.sign(up)
        top, bottom = (
            self._middle[:, 2]
            - way * greatest(np.where(steep, (way * start - ground.size / 2) / rate, -np.inf))
            for way in (1, -1)
        )
        reaches = top <= self._limit
        inner = np.where(bottom < b.figure.bottom + 0.1 * b.unit, bottom, -np.inf)
        floor = np.where(reaches, top, inner)
        roof = 1.0 * ~reaches
        if self.build.any():
            build, rests = self.build, b.figure.bottom
            lifted = b.lift / (2 * b.ground_reach[:, 2])
            seated = (build == SEAT) & (lifted > 0.25)
            shelved = (build == SHELVED) & (lifted > 0.01)
            floor = np.where((build > HOLLOW) & ~reaches, -np.inf, floor)
            floor = np.where(seated | shelved | ((build == HOLLOW) & (lifted > -0.1)), rests, floor)
            roof = np.where(seated | (build == HOLLOW), 0.0, roof)
        return floor, roof

    @cached_property
    def _upright(self) -> tuple[Floats, Floats, Bools]:
        floor, roof = self._from_boxes()
        measured = np.zeros(len(floor), bool)
        for mesh, pairs in self._meshes(self._wanted):
            points = self._points(pairs, _GRID)
            line, distance, _ = mesh.crossings(points, 2)
            height = points[line, 2] + distance
            under = height <= self._limit[pairs][line // len(_GRID)]
            floors, roofs = np.full(len(points), -np.inf), np.zeros(len(points))
            np.maximum.at(floors, line[under], height[under])
            roofs[line[~under]] = 1
            # The third highest, so that a table's foot or a chair's rail is no floor.
            floor[pairs] = np.sort(floors.reshape(len(pairs), -1), axis=1)[:, -3]
            roof[pairs] = ramp(roofs.reshape(len(pairs), -1).sum(axis=1), 1, 4)
            measured[pairs] = True
        return np.where(self._wanted, floor, -np.inf), roof * self._wanted, measured

    @cached_property
    def clearance(self) -> Floats:
        """From the ground's highest surface under the figure up to it; infinite with none."""
        return self.boxes.figure.bottom - self._upright[0]

    @cached_property
    def floored(self) -> Floats:
        """Whether the ground has a surface under the figure, however far down."""
        return 1.0 * np.isfinite(self.clearance)

    @property
    def roofed(self) -> Floats:
        """Whether the ground has a surface over the figure."""
        return self._upright[1]

    @property
    def measured(self) -> Bools:
        """Whether the ground's faces were read, rather than its box."""
        return self._upright[2]

    @cached_property
    def immersed(self) -> Floats:
        """Whether the figure reaches well down into the ground's box, and not just its edge."""
        b = self.boxes
        depth = b.shared[:, 2] / (np.minimum(self._height, 2 * b.figure.width) + TINY)
        # A plant is wider than its pot, but unlike a table over a bin it starts higher up.
        planted = ramp(b.lift / b.ground_reach[:, 2], 0.04, 0.1) * ramp(b.off_centre, 0.8, 0.5)
        planted *= ramp(depth, 0.0, 0.05) * ramp(b.shared[:, 2] / b.ground_reach[:, 2], 0.3, 0.6)
        planted *= (self.build == HOLLOW) | self.measured
        fits = ramp(b.figure_share, 0.45, 0.7) * ramp(depth, 0.12, 0.28)
        fits *= ramp(b.lift / self._height, -0.4, -0.2)
        return np.maximum(fits, planted) * ramp(b.shared[:, 2] / b.unit, 0.06, 0.15) * self._wanted

    @cached_property
    def walls(self) -> Floats:
        """On how many of its four sides the figure has the ground."""
        b = self.boxes
        if not self.immersed.any():
            return np.zeros(len(b))
        margin = (b.ground_reach - b.figure_reach + 0.05 * b.unit[:, None])[:, :2]
        beyond = (margin > b.offset[:, :2]).sum(axis=1) + (margin > -b.offset[:, :2]).sum(axis=1)
        walls = np.choose(self.build, [beyond * self.roofed, 4, 0, 0, 3]) * self.floored
        for mesh, pairs in self._meshes(self.measured & (self.immersed > 0)):
            points = self._points(pairs, _SPREAD)
            sides = np.zeros((len(pairs), 4))
            for axis in (0, 1):
                line, distance, faces = mesh.crossings(points, axis)
                pair, slope = line // len(_SPREAD), slopes(faces)
                # A bowl's side is a wall to an apple, but a far hillside is none to a rock.
                wall = slope > np.where(np.abs(distance) < 6 * b.unit[pairs][pair], 20, 60)
                sides[pair[wall], 2 * axis + (distance[wall] > 0)] = 1
            walls[pairs] = sides.sum(axis=1)
        # A thing that has sunk into a solid top, as into a floor, has no walls about it.
        sunk = (self.clearance < -0.1 * self._height) & (self.roofed == 0) & (self.build != HOLLOW)
        sunk &= self.clearance < b.rise + 0.5 * b.shared[:, 2]
        return np.where(sunk, 0.0, walls)
