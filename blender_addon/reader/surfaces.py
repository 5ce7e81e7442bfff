"""Real geometry behind a snapshot's boxes: what covers what, and what lies under the pointer."""

from collections.abc import Callable
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from ...bishop.arrays import Floats, Ints
from ...bishop.scene.view import View
from .bodies import Body
from .forms import Form, sane, spots
from .meshes import local_triangles
from .shapes import area_vectors, cross, length, unit
from .things import Things

RAYS = 24  # for each thing
MOST_MEMBERS = 12  # rays are aimed at an assembly's largest parts
MOST_FACES = 2_000_000
MOST_KEPT = 1_000_000  # triangles
CLEARANCE = 0.002  # what is nearer to a point than this share of the ray's length does not cover it
POINTING_DEG = 1.0  # how near the pointer must be to a light or a camera

_TURNS = np.radians([0, 120, 240])
_casters: WeakKeyDictionary[Form, dict[Any, "_Caster"]] = WeakKeyDictionary()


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


class _Caster:
    """Casts rays at one body, in its own space."""

    def __init__(self, body: Body, opaque: bool) -> None:
        form = body.form
        kept = ~np.isin(form.slots, body.clear) if opaque and body.clear else slice(None)
        points = _closed(form)[kept].reshape(-1, 3)
        faces = np.arange(len(points)).reshape(-1, 3)
        self.tree = BVHTree.FromPolygons(points.tolist(), faces.tolist(), all_triangles=True)
        self.one_sided = np.isin(form.slots[kept], body.one_sided) if body.one_sided else None

    @staticmethod
    def of(body: Body, opaque: bool) -> "_Caster":
        known, key = _casters.setdefault(body.form, {}), (opaque and body.clear, body.one_sided)
        if key not in known:
            known[key] = _Caster(body, opaque)
        return known[key]

    def cast(self, start: list[float], way: list[float]) -> float:
        """Return the distance to the first face that is drawn from this side, or infinity."""
        gone = 0.0
        for _ in range(8):
            point, normal, face, distance = self.tree.ray_cast(start, way)
            if point is None:
                break
            if self.one_sided is None or not self.one_sided[face] or normal.dot(way) < 0:
                return gone + distance
            step = 1e-4 * (1 + distance)
            start, gone = (
                [p + step * w for p, w in zip(point, way, strict=True)],
                gone + distance + step,
            )
        return np.inf


class Surfaces:
    """Answers from the moment when it was made, except that `triangles` reads the live meshes."""

    def __init__(self, things: Things, find: Callable[[int], Any]) -> None:
        table = things.table
        self._find, self._tree, self._uids = find, things.tree, table.uids
        self._bodies, self._whole = list(table.bodies), things.whole
        self._stored, self._span, self._area = table.stored, table.span.copy(), table.area.copy()
        self._solid, self._hidden = table.solid.copy(), table.hidden
        self._asleep = table.asleep
        self._triangles: dict[int, Floats] = {}
        self._seen: tuple[bytes, dict[int, float]] = (b"", {})

    def _matrix(self, row: int) -> Floats:
        return sane(self._stored[row].T.astype(float))

    def _showing(self, row: int) -> tuple[list[int], list[int]]:
        """Return all of a thing's members, and those that make up its look."""
        members = self._tree.family(row)
        solids = [member for member in members if self._solid[member]]
        return members, [m for m in solids if not self._hidden[m]] or solids or [row]

    def triangles(self, row: int) -> Floats:
        """Return the thing's faces in world space, parts included, shaped (faces, 3, 3)."""
        if row not in self._triangles:
            if sum(map(len, self._triangles.values())) > MOST_KEPT:
                self._triangles.clear()
            faces = np.vstack([self._own_triangles(m) for m in self._showing(int(row))[1]])
            faces.flags.writeable = False
            self._triangles[row] = faces
        return self._triangles[row]

    def _own_triangles(self, row: int) -> Floats:
        form, matrix = self._bodies[row].form, self._matrix(row)
        local = form.triangles
        if form.stands_for is not None and (obj := self._find(int(self._uids[row]))):
            awake = obj.visible_get() or not self._asleep[row] and not obj.hide_viewport
            depsgraph = bpy.context.evaluated_depsgraph_get() if awake else None
            local = sane(local_triangles(obj, depsgraph, MOST_FACES))
        return (local.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]).reshape(-1, 3, 3)

    @cached_property
    def _covers(self) -> tuple[Ints, Floats, Floats]:
        """The rows that can hide others, with the middle and radius of a ball around each."""
        rows = np.flatnonzero(self._solid & ~self._hidden)
        low, high = self._span[rows, :3], self._span[rows, 3:]
        return rows, (low + high) / 2, length(high - low) / 2

    def _distances(self, row: int, starts: Floats, ways: Floats, opaque: bool) -> Floats:
        """Return how far each ray goes before it meets an object."""
        matrix = self._matrix(row)
        # A plane may be scaled to nothing along its normal, which leaves its matrix no inverse.
        for axis in np.flatnonzero(~matrix[:3, :3].any(0)).tolist():
            matrix[:3, axis] = unit(cross(matrix[:3, axis - 2], matrix[:3, axis - 1])) * 1e-3
        try:
            inverse = np.linalg.inv(matrix[:3, :3]).T
        except np.linalg.LinAlgError:
            return np.full(len(starts), np.inf)
        local = ways @ inverse
        stretch = length(local)
        cast = _Caster.of(self._bodies[row], opaque).cast
        origins = ((starts - matrix[:3, 3]) @ inverse).tolist()
        return np.array(list(map(cast, origins, (local / stretch[:, None]).tolist()))) / stretch

    def _crossings(self, rows: Ints, starts: Floats, ways: Floats, ends: Floats) -> Floats:
        """Return (rows, rays): where each ray enters each object's box, or infinity."""
        span = self._span[rows, None]
        rate = 1 / np.where(np.abs(ways) < 1e-12, 1e-12, ways)
        a, b = (span[..., :3] - starts) * rate, (span[..., 3:] - starts) * rate
        enter, leave = np.minimum(a, b).max(2), np.maximum(a, b).min(2)
        return np.where(
            (enter <= leave + 1e-6 * ends) & (leave > 0) & (enter < ends), enter, np.inf
        )

    def _near(self, start: Floats, way: Floats, end: float, radius: float) -> Ints:
        """Return the rows that may come within `radius` of a ray."""
        rows, middles, radii = self._covers
        offsets = middles - start
        along = offsets @ way
        aside = np.einsum("ij,ij->i", offsets, offsets) - along * along
        return rows[
            (aside <= (radii + radius) ** 2) & (along + radii + radius > 0) & (along - radii < end)
        ]

    def _aims(self, members: list[int]) -> tuple[Floats, Floats, list[tuple[int, slice]]]:
        """Return points spread over a thing, the normals there, and which are on which member."""
        members = sorted(members, key=lambda member: -self._area[member])[:MOST_MEMBERS]
        total = sum(self._area[member] for member in members)
        points, normals, owned = [], [], []
        for member in members:
            form, matrix = self._bodies[member].form, self._matrix(member)
            if count := round(RAYS * self._area[member] / (total or 1)):
                faces = form.triangles @ matrix[:3, :3].T + matrix[:3, 3]
                chosen, weights = spots(faces, form.stands_for, count)
                first = sum(map(len, points))
                points.append((weights[:, None] @ faces[chosen])[:, 0])
                normals.append(unit(area_vectors(faces[chosen])))
                owned.append((member, slice(first, first + count)))
        if not points:
            return self._span[members[0]].reshape(2, 3).mean(0)[None], np.zeros((1, 3)), []
        return np.vstack(points), np.vstack(normals), owned

    def _share(self, row: int, view: View) -> float:
        members, showing = self._showing(row)
        spans = self._span[showing]
        low, high = spans[:, :3].min(0), spans[:, 3:].max(0)
        middle, radius = (low + high) / 2, float(length(high - low)) / 2

        def eyes(points: Floats) -> Floats:
            if view.ortho_height is None:
                return np.broadcast_to(view.eye, points.shape)
            return points - ((points - view.eye) @ view.forward)[..., None] * view.forward

        eye = eyes(middle)
        near = self._near(eye, unit(middle - eye), float(length(middle - eye)) + radius, radius)
        own = set(members)
        near = np.array([other for other in near.tolist() if other not in own], int)
        if not len(near):
            return 1.0
        points, normals, owned = self._aims(showing)
        starts = eyes(points)
        ways, ends = unit(points - starts), length(points - starts)
        entries = self._crossings(near, starts, ways, ends * (1 - CLEARANCE))
        if np.isinf(entries).all() or not ends.all():
            return 1.0
        # A point on the far side stands for the near side: only what is in front of that covers.
        for member, rays in owned:
            ends[rays] = np.minimum(
                ends[rays], self._distances(member, starts[rays], ways[rays], False)
            )
        ends *= 1 - CLEARANCE
        clear = np.ones(len(points), bool)
        crossed = (entries < ends).sum(1)
        for other in np.argsort(-crossed, kind="stable")[: np.count_nonzero(crossed)].tolist():
            if (rays := clear & (entries[other] < ends)).any():
                clear[rays] = (
                    self._distances(near[other], starts[rays], ways[rays], True) >= ends[rays]
                )
            elif not clear.any():
                break
        weights = np.abs(np.einsum("ij,ij->i", normals, ways)) + 0.02
        return float(weights[clear].sum() / weights.sum())

    def visible(self, rows: Ints, view: View) -> Floats:
        """Return the share of each thing, from 0 to 1, that nothing else covers."""
        key = np.hstack([view.eye, view.forward, view.ortho_height is None]).tobytes()
        if key != self._seen[0]:
            self._seen = (key, {})
        known, asked = self._seen[1], np.asarray(rows).tolist()
        known.update({row: self._share(row, view) for row in asked if row not in known})
        return np.array([known[row] for row in asked], float)

    def first_hit(self, start: Floats, way: Floats) -> int:
        """Return the thing that a ray meets first, or -1. A light or a camera need only be near."""
        near = self._near(start, way, np.inf, 0.0)
        entries = self._crossings(near, start[None], way[None], np.array([1e12]))[:, 0]
        best, nearest = -1, np.inf
        for other in np.argsort(entries).tolist():
            if entries[other] >= nearest:
                break
            distance = self._distances(near[other], start[None], way[None], False)[0]
            if distance < nearest:
                best, nearest = int(near[other]), distance
        marks = np.flatnonzero(~self._hidden & (self._area == 0))
        offsets = (self._span[marks, :3] + self._span[marks, 3:]) / 2 - start
        along = offsets @ way
        aside = length(offsets - along[:, None] * way) / np.maximum(along, 1e-9)
        close = (aside < np.radians(POINTING_DEG)) & (along > 0) & (along < nearest)
        for mark in marks[close][np.argsort(aside[close])].tolist():
            if self._bodies[mark].kind not in {"", "empty"}:
                best = mark
                break
        while best >= 0 and self._whole[best] >= 0:
            best = int(self._whole[best])
        return best
