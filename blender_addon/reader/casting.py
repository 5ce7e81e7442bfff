"""Rays against the geometry of many objects, with all but the last step done in bulk."""

from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from mathutils.bvhtree import BVHTree

from ...bishop.arrays import Floats
from .bodies import Body
from .forms import Form, spots
from .shapes import area_vectors, cross, length, unit

RAYS = 24  # for each thing
MOST_LAYERS = 8  # of back faces that a ray passes through

_TURNS = np.radians([0, 120, 240])
_SHUFFLE = np.arange(RAYS) * 7 % RAYS  # so that any run of points is spread over the whole
_casters: WeakKeyDictionary[Form, dict[Any, "Caster"]] = WeakKeyDictionary()
_aims: WeakKeyDictionary[Form, Floats] = WeakKeyDictionary()


def aims(form: Form) -> Floats:
    """Return (RAYS, 2, 3): points spread over a form, and the normal at each."""
    if form not in _aims:
        found = np.zeros((RAYS, 2, 3))
        found[:, 0] = form.corners.mean(0)
        if form.area:
            triangles = form.triangles
            chosen, weights = spots(triangles, form.stands_for, RAYS)
            found[_SHUFFLE, 0] = (weights[:, None] @ triangles[chosen])[:, 0]
            found[_SHUFFLE, 1] = unit(area_vectors(triangles[chosen]))
        _aims[form] = found
    return _aims[form]


def _closed(form: Form) -> Floats:
    """Return a form's triangles, with those of a sample grown to fill the gaps between them."""
    triangles = form.triangles.astype(float)
    if form.stands_for is None:
        return triangles
    few = form.stands_for > 1.5
    vectors = area_vectors(triangles[few])
    radius = np.sqrt(3.0 * length(vectors) * form.stands_for[few])[:, None, None]
    u = unit(triangles[few, 1] - triangles[few, 0])
    v = cross(unit(vectors), u)
    spokes = np.cos(_TURNS)[:, None] * u[:, None] + np.sin(_TURNS)[:, None] * v[:, None]
    triangles[few] = triangles[few].mean(1, keepdims=True) + radius * spokes
    return triangles


class Caster:
    """Casts rays at one body, in its own space."""

    def __init__(self, body: Body, through_glass: bool) -> None:
        form = body.form
        kept = ~np.isin(form.slots, body.clear) if through_glass and body.clear else slice(None)
        points = _closed(form)[kept].reshape(-1, 3)
        faces = np.arange(len(points)).reshape(-1, 3)
        self._tree = BVHTree.FromPolygons(points.tolist(), faces.tolist(), all_triangles=True)
        self._one_sided = np.isin(form.slots[kept], body.one_sided) if body.one_sided else None

    @staticmethod
    def of(body: Body, through_glass: bool) -> "Caster":
        """Return the caster that all bodies like this one share."""
        known = _casters.setdefault(body.form, {})
        key = (body.clear if through_glass else (), body.one_sided)
        if key not in known:
            known[key] = Caster(body, through_glass)
        return known[key]

    def cast(self, start: list[float], way: list[float]) -> float:
        """Return the distance to the first face that is drawn from this side, or infinity."""
        gone = 0.0
        for _ in range(MOST_LAYERS):
            point, normal, face, distance = self._tree.ray_cast(start, way)
            if point is None:
                break
            if self._one_sided is None or not self._one_sided[face] or normal.dot(way) < 0:
                return gone + distance
            step = 1e-4 * (1 + distance)
            start = [p + step * w for p, w in zip(point, way, strict=True)]
            gone += distance + step
        return np.inf


def cofactors(matrices: Floats) -> Floats:
    """Return (..., 3, 3) that carry normals as the matrices carry points, from the left."""
    columns = matrices[..., :3, :3].swapaxes(-1, -2)
    return cross(columns[..., [1, 2, 0], :], columns[..., [2, 0, 1], :])


def local_rays(matrices: Floats, starts: Floats, ways: Floats) -> Iterator[tuple[Any, Any, float]]:
    """Yield each ray in its own matrix's space, and the length there of one unit of the world."""
    matrices = matrices.copy()
    # A plane may be scaled to nothing along its normal, which leaves its matrix no inverse.
    normals = unit(cofactors(matrices)).swapaxes(1, 2)
    matrices[:, :3, :3] += 1e-3 * normals * ~matrices[:, :3, :3].any(1, keepdims=True)
    rows = cofactors(matrices)
    volume = np.einsum("ki,ki->k", rows[:, 0], matrices[:, :3, 0])
    inverse = rows / np.where(np.abs(volume) < 1e-30, np.inf, volume)[:, None, None]
    origins = (inverse @ (starts - matrices[:, :3, 3])[..., None])[..., 0]
    local = (inverse @ ways[..., None])[..., 0]
    return zip(
        origins.tolist(), unit(local).tolist(), (length(local) + 1e-30).tolist(), strict=True
    )


def entries(spans: Floats, starts: Floats, ways: Floats, ends: Any) -> Floats:
    """Return how far each ray goes before it enters its world-aligned box, or infinity."""
    rate = 1 / np.where(np.abs(ways) < 1e-12, 1e-12, ways)
    a, b = (spans[..., :3] - starts) * rate, (spans[..., 3:] - starts) * rate
    near, far = np.minimum(a, b), np.maximum(a, b)
    enter = np.maximum(np.maximum(near[..., 0], near[..., 1]), near[..., 2])
    leave = np.minimum(np.minimum(far[..., 0], far[..., 1]), far[..., 2])
    return np.where((enter <= leave * (1 + 1e-6)) & (leave > 0) & (enter < ends), enter, np.inf)
