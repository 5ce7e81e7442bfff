"""Real geometry: where lines cross a thing's faces, and how near two things' faces come."""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Floats, Ints
from ..scene.snapshot import Scene
from .boxes import TINY, level_frames
from .overlaps import overlaps

_MOST_FACES = 600  # of each mesh, and pairs of them, that one gap is measured between


def _bounds(triangles: Floats) -> tuple[Floats, Floats]:
    a, b, c = triangles[:, 0], triangles[:, 1], triangles[:, 2]
    return np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)


class Mesh:
    """One thing's faces."""

    def __init__(self, triangles: Floats, centre: Floats, size: Floats, axes: Floats) -> None:
        self.triangles = triangles
        self._centre, self._axes = centre, axes
        self.is_box = not len(triangles) or self._fills(size)  # so its box tells no lie

    def _fills(self, size: Floats) -> bool:
        flat = size.min() <= 1e-6 * size.max()
        if len(self.triangles) != (2 if flat else 12):
            return False
        corners = np.abs((self.triangles - self._centre) @ self._axes.T)
        return bool(np.abs(corners - size / 2).max() <= 1e-3 * size.max())

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        """The least and greatest corner of each face."""
        return _bounds(self.triangles)

    @cached_property
    def _level(self) -> tuple[Floats, Floats, Floats, Floats]:
        frame = level_frames(self._axes[None])[0]
        triangles = (self.triangles.reshape(-1, 3) @ frame.T).reshape(-1, 3, 3)
        return frame, triangles, *_bounds(triangles)

    def crossings(self, points: Floats, axis: int) -> tuple[Ints, Floats, Floats]:
        """Draw a line through each point, along an axis of the thing's upright frame.

        Return, for each face that a line crosses, the point's index, the signed distance, and
        the face's corners.
        """
        frame, triangles, low, high = self._level
        plane = [other for other in range(3) if other != axis]
        points = points @ frame.T
        flat = points[:, plane]
        line, face = overlaps(flat, flat, low[:, plane], high[:, plane])
        corners = triangles[face] - points[line, None]
        u, v = corners[:, :, plane[0]], corners[:, :, plane[1]]
        weights = u[:, [1, 2, 0]] * v[:, [2, 0, 1]] - u[:, [2, 0, 1]] * v[:, [1, 2, 0]]
        area = weights.sum(axis=1)
        facing = np.abs(area) > 1e-9 * np.abs(weights).sum(axis=1)
        weights = weights / np.where(facing, area, 1.0)[:, None]
        hit = facing & (weights.min(axis=1) >= -1e-6)
        return line[hit], np.einsum("nk,nk->n", weights[hit], corners[hit, :, axis]), corners[hit]

    def near(self, low: Floats, high: Floats) -> Ints:
        """Return the faces that reach into a box."""
        return overlaps(low[None], high[None], *self.bounds)[1]


def slopes(triangles: Floats) -> Floats:
    """Return each face's angle from level, in degrees."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return np.degrees(np.arctan2(np.hypot(normals[:, 0], normals[:, 1]), np.abs(normals[:, 2])))


def _nearest(one: Mesh, faces: Ints, other: Mesh, others: Ints) -> Ints:
    """Thin out a dense mesh: keep the faces that lie nearest a spread of the other's."""
    if len(faces) <= _MOST_FACES:
        return faces
    low, high = (side[others[:: len(others) // 32 + 1]] for side in other.bounds)
    middles = one.triangles[faces, 0]
    best = np.full(len(faces), np.inf)
    for least, most in zip(low, high, strict=True):
        outside = middles - np.clip(middles, least, most)
        best = np.minimum(best, np.einsum("ni,ni->n", outside, outside))
    return faces[np.argpartition(best, _MOST_FACES)[:_MOST_FACES]]


def gap(one: Mesh, other: Mesh, low: Floats, high: Floats, limit: float) -> float:
    """Return the gap between two meshes within a box, or infinity where it is over `limit`.

    Two triangles are as far apart as the widest gap along any of their separating axes.
    """
    ours, theirs = one.near(low, high), other.near(low, high)
    if not len(ours) or not len(theirs):
        return np.inf
    ours = _nearest(one, ours, other, theirs)
    theirs = _nearest(other, theirs, one, ours)
    least, most = (side[ours] for side in one.bounds)
    other_least, other_most = (side[theirs] for side in other.bounds)
    i, j = overlaps(least - limit, most + limit, other_least, other_most)
    if not len(i):
        return np.inf
    apart = np.maximum(least[i] - other_most[j], other_least[j] - most[i]).max(axis=1)
    keep = np.argsort(apart)[:_MOST_FACES]
    a, b = one.triangles[ours[i[keep]]], other.triangles[theirs[j[keep]]]
    edges_a, edges_b = a[:, [1, 2, 0]] - a, b[:, [1, 2, 0]] - b
    normal_a = np.cross(edges_a[:, :1], edges_a[:, 1:2])
    normal_b = np.cross(edges_b[:, :1], edges_b[:, 1:2])
    crossed = np.cross(edges_a[:, :, None], edges_b[:, None]).reshape(-1, 9, 3)
    between = (a - b).sum(axis=1, keepdims=True)
    axes = np.concatenate([normal_a, normal_b, crossed, between], axis=1)
    axes /= np.sqrt(np.einsum("nki,nki->nk", axes, axes))[:, :, None] + TINY**2
    (low_a, high_a), (low_b, high_b) = (_bounds(t @ axes.transpose(0, 2, 1)) for t in (a, b))
    widest = np.maximum(low_a - high_b, low_b - high_a).max(axis=1)
    return float(np.maximum(widest, apart[keep]).min())


_meshes: WeakKeyDictionary[Scene, dict[int, Mesh]] = WeakKeyDictionary()


def mesh_of(scene: Scene, row: int) -> Mesh:
    """Return a thing's faces, which are read once for each snapshot."""
    known = _meshes.setdefault(scene, {})
    if row not in known:
        faces = scene.surfaces.triangles(row) if scene.surfaces else np.zeros((0, 3, 3))
        faces = np.asarray(faces, float)
        if not np.isfinite(faces.sum()):
            faces = faces[np.isfinite(faces).all(axis=(1, 2))]
        known[row] = Mesh(faces, scene.centre[row], scene.size[row], scene.axes[row])
    return known[row]
