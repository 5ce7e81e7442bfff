"""Triangles in world space, and rays and overlaps against them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from mathutils.bvhtree import BVHTree

from ...bishop.arrays import Floats, Ints

UP = np.array([0.0, 0.0, 1.0])
DOWN = -UP
LEVEL = np.array([1.0, 1.0, 0.0])  # multiplying by it drops the height
FAR = 1e12
_MOST_CROSSINGS = 48


class Hit(NamedTuple):
    """Where a ray meets a face."""

    point: Floats
    normal: Floats
    face: int
    distance: float


@dataclass(frozen=True, eq=False)
class Body:
    """Some geometry, as one piece. A light or an empty is a point with no faces."""

    points: Floats  # (n, 3), never empty
    faces: Ints  # (m, 3)

    @classmethod
    def point(cls, position: Floats) -> "Body":
        """Return the body of something that has only a position."""
        return cls(np.reshape(position, (1, 3)), np.empty((0, 3), int))

    @classmethod
    def of_triangles(cls, triangles: Floats) -> "Body":
        """Return the body of loose triangles, shaped (m, 3, 3)."""
        return cls(triangles.reshape(-1, 3), np.arange(3 * len(triangles)).reshape(-1, 3))

    @classmethod
    def joined(cls, bodies: Sequence["Body"]) -> "Body":
        """Return several bodies as one, with their faces in order."""
        if len(bodies) == 1:
            return bodies[0]
        starts = np.cumsum([0, *(len(body.points) for body in bodies)])
        faces = [body.faces + start for body, start in zip(bodies, starts, strict=False)]
        return cls(np.vstack([body.points for body in bodies]), np.vstack(faces))

    @cached_property
    def low(self) -> Floats:
        """The least corner of its world-aligned box."""
        return self.points.min(0)

    @cached_property
    def high(self) -> Floats:
        """The greatest corner of its world-aligned box."""
        return self.points.max(0)

    @cached_property
    def size(self) -> Floats:
        """Its extent along the world's axes."""
        return self.high - self.low

    @cached_property
    def centre(self) -> Floats:
        """The middle of its box."""
        return (self.low + self.high) / 2

    @cached_property
    def base(self) -> Floats:
        """The middle of the bottom of its box."""
        return np.array([*self.centre[:2], self.low[2]])

    @cached_property
    def width(self) -> float:
        """Its greater level extent."""
        return float(self.size[:2].max())

    @cached_property
    def span(self) -> float:
        """Its greatest extent."""
        return float(self.size.max())

    @cached_property
    def face_boxes(self) -> tuple[Floats, Floats]:
        """The least and the greatest corner of each face, with a row for each axis."""
        a, b, c = (np.take(self.points.T, self.faces[:, corner], axis=1) for corner in range(3))
        return np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)

    @cached_property
    def tree(self) -> BVHTree:
        """Its faces, indexed for rays and overlaps."""
        return BVHTree.FromPolygons(self.points.tolist(), self.faces.tolist(), all_triangles=True)

    @cached_property
    def _nudge(self) -> float:
        """A step just big enough to pass a face, given the tree's single precision."""
        return max(
            1e-5 * min(self.span, 10.0), 2e-6 * float(np.abs([self.low, self.high]).max()), 1e-9
        )

    def moved(self, offset: Floats) -> "Body":
        """Return it somewhere else."""
        return Body(self.points + offset, self.faces)

    def turned(self, rotation: Floats) -> "Body":
        """Return it turned about its middle."""
        return Body((self.points - self.centre) @ rotation.T + self.centre, self.faces)

    def extent(self, direction: Floats) -> tuple[float, float]:
        """Return where it begins and ends along a direction."""
        along = self.points @ direction
        return float(along.min()), float(along.max())

    def faces_in(self, low: Floats, high: Floats) -> Ints:
        """Return the faces whose boxes reach into a box."""
        least, greatest = self.face_boxes
        return np.flatnonzero(((least <= high[:, None]) & (greatest >= low[:, None])).all(0))

    def part(self, faces: Ints) -> "Body":
        """Return some of its faces, with only their points."""
        if len(faces) == 0:
            return Body.point(self.centre)
        used = np.zeros(len(self.points), bool)
        used[self.faces[faces]] = True
        return Body(self.points[used], (np.cumsum(used) - 1)[self.faces[faces]])

    def simplified(self, most: int) -> "Body":
        """Return it with roughly `most` faces or fewer, by merging the points in each grid cell.

        The points that remain are its own, the outermost among them, so its box is unchanged.
        Broad faces, which are what things rest on, stay exactly as they are.
        """
        if len(self.faces) <= most:
            return self
        across = int(np.sqrt(most / 5)) + 2
        cells = ((self.points - self.low) / (self.size + 1e-12) * (across - 1e-6)).astype(int)
        cell = cells @ [across * across, across, 1]
        kept = np.zeros(across**3, int)
        kept[cell] = np.arange(len(cell))
        outermost = np.concatenate([self.points.argmin(0), self.points.argmax(0)])
        merged = kept[cell]
        merged[outermost] = outermost
        faces = merged[self.faces]
        whole = (faces != np.roll(faces, 1, axis=1)).all(1)
        least, greatest = self.face_boxes
        broad = np.flatnonzero((greatest - least > self.size[:, None] / across).sum(0) >= 2)[:most]
        faces[broad], whole[broad] = self.faces[broad], True
        coarse = Body(self.points, faces).part(np.flatnonzero(whole))
        return Body(np.vstack([coarse.points, self.points[outermost]]), coarse.faces)

    def cast(self, origin: Floats, direction: Floats, reach: float = FAR) -> Hit | None:
        """Return the first face along a ray."""
        if len(self.faces) == 0:
            return None
        point, normal, face, distance = self.tree.ray_cast(origin, direction, reach)
        return None if point is None else Hit(np.array(point), np.array(normal), face, distance)

    def crossings(self, origin: Floats, direction: Floats) -> Iterator[Hit]:
        """Yield each face along a ray, nearest first."""
        for _ in range(_MOST_CROSSINGS):
            hit = self.cast(origin, direction)
            if hit is None:
                return
            yield hit
            origin = hit.point + direction * self._nudge

    def distances(self, origins: Floats, direction: Floats) -> Floats:
        """Return how far each of many parallel rays goes, or infinity."""
        if len(self.faces) == 0:
            return np.full(len(origins), np.inf)
        cast, way = self.tree.ray_cast, direction.tolist()
        found = [cast(origin, way)[3] for origin in origins.tolist()]
        return np.array([np.inf if distance is None else distance for distance in found])

    def leading(self, direction: Floats, across: int = 7) -> Floats:
        """Return points spread over the side of it that faces a direction.

        They are its foremost corner in each cell of a grid, and for broad faces that have no
        corner there, where a ray through the cell's middle meets it.
        """
        first = np.cross(direction, UP if abs(direction[2]) < 0.9 else [0.0, 1.0, 0.0])
        first /= np.linalg.norm(first)
        frame = np.array([first, np.cross(direction, first), direction])
        local = self.points @ frame.T
        low, size = local.min(0), np.ptp(local, axis=0)
        cell = ((local - low) / (size + 1e-12) * (across - 1e-6)).astype(int) @ [across, 1, 0]
        order = np.argsort(local[:, 2])
        foremost = np.full(across * across, -1)
        foremost[cell[order]] = order
        shares = (np.mgrid[:across, :across].reshape(2, -1).T + 0.5) / across
        origins = (low + np.column_stack([shares, np.ones(len(shares))]) * size) @ frame
        origins += direction * self._nudge * 10
        gone = self.distances(origins, -direction)
        met = origins[np.isfinite(gone)] - gone[np.isfinite(gone), None] * direction
        return np.vstack([self.points[foremost[foremost >= 0]], met])

    def travel(self, direction: Floats, other: "Body", overlap: float = 0.0) -> float:
        """Return how far it can slide before it touches `other`, or infinity.

        Where the two already overlap by less than `overlap`, the answer is negative.
        """
        start = self.moved(-direction * overlap)
        gone = other.distances(start.leading(direction, 11), direction).min()
        # A post or a spike can slip between those rays, so its corners cast their own.
        sideways = (other.points - start.centre) @ (np.eye(3) - np.outer(direction, direction))
        close = (np.abs(sideways) <= np.linalg.norm(start.size) / 2).all(1)
        ahead = other.points[close & (other.points @ direction > start.centre @ direction)]
        ahead = ahead[np.argsort(ahead @ direction)[:2000]]
        # Corners that only graze its side, as the floor's do, are no obstacle.
        slim = Body(
            start.centre + (start.points - start.centre) * (0.98 + 0.02 * direction**2), start.faces
        )
        return float(min(gone, slim.distances(ahead, -direction).min(initial=np.inf))) - overlap


def box_body(low: Floats, high: Floats) -> Body:
    """Return a world-aligned box."""
    corners = np.where(np.mgrid[:2, :2, :2].reshape(3, -1).T, high, low)
    quads = np.array(
        [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
    )
    return Body(corners, np.vstack([quads[:, :3], quads[:, [0, 2, 3]]]))


def rotation_about(axis: Floats, radians: float) -> Floats:
    """Return the matrix that turns anticlockwise about a unit axis."""
    cross = np.cross(np.eye(3), axis)
    return np.eye(3) + np.sin(radians) * cross + (1 - np.cos(radians)) * cross @ cross


def unit(vector: Floats) -> Floats:
    """Return a vector's direction, or zeros where it has none."""
    return vector / max(float(np.linalg.norm(vector)), 1e-12)
