"""Real geometry behind a snapshot's boxes: what covers what, and what lies under the pointer."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ...bishop.arrays import Floats, Ints
from ...bishop.scene.view import View
from .casting import RAYS, Caster, aims, cofactors, entries, local_rays
from .forms import sane
from .meshes import local_triangles
from .shapes import length, unit
from .things import Things

MOST_FACES = 2_000_000
MOST_KEPT = 1_000_000  # triangles
MOST_COMPARED = 1_000_000  # pairs of a thing and what might cover it, at once
CLEARANCE = 0.002  # what is nearer to a point than this share of the ray's length does not cover it
POINTING_DEG = 1.0  # how near the pointer must be to a light or a camera


def _eyes(view: View, points: Floats) -> Floats:
    """Return where the ray to each point starts."""
    if view.ortho_height is None:
        return np.broadcast_to(view.eye, points.shape)
    return points - ((points - view.eye) @ view.forward)[..., None] * view.forward


class Surfaces:
    """Answers as of when it was made, except that heavy meshes are read when asked for."""

    def __init__(self, things: Things, find: Callable[[int], Any]) -> None:
        table = things.table
        self._find, self._tree, self._uids = find, things.tree, table.uids
        self._bodies, self._whole = list(table.bodies), things.whole
        self._stored, self._span, self._area = table.stored, table.span.copy(), table.area.copy()
        self._solid, self._hidden, self._asleep = table.solid.copy(), table.hidden, table.asleep
        self._triangles: dict[int, Floats] = {}
        self._seen: tuple[bytes, dict[int, float]] = (b"", {})

    def _matrices(self, rows: Any) -> Floats:
        return sane(self._stored[rows].swapaxes(-1, -2).astype(float))

    def _showing(self, row: int) -> list[int]:
        """Return the members that make up a thing's look."""
        solids = [member for member in self._tree.family(row) if self._solid[member]]
        return [member for member in solids if not self._hidden[member]] or solids or [row]

    def triangles(self, row: int) -> Floats:
        """Return the thing's faces in world space, parts included, shaped (faces, 3, 3)."""
        if row not in self._triangles:
            if sum(map(len, self._triangles.values())) > MOST_KEPT:
                self._triangles.clear()
            faces = np.vstack([self._own_triangles(member) for member in self._showing(int(row))])
            faces.flags.writeable = False
            self._triangles[row] = faces
        return self._triangles[row]

    def _own_triangles(self, row: int) -> Floats:
        form, matrix = self._bodies[row].form, self._matrices(row)
        local = form.triangles
        if form.stands_for is not None and (obj := self._find(int(self._uids[row]))):
            awake = obj.visible_get() or not (self._asleep[row] or obj.hide_viewport)
            depsgraph = bpy.context.evaluated_depsgraph_get() if awake else None
            local = sane(local_triangles(obj, depsgraph, MOST_FACES))
        return (local.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]).reshape(-1, 3, 3)

    @cached_property
    def _covers(self) -> tuple[Ints, Floats, Floats]:
        """The rows that can hide others, with the middle and radius of a ball around each."""
        rows = np.flatnonzero(self._solid & ~self._hidden)
        spans = self._span[rows]
        return rows, (spans[:, :3] + spans[:, 3:]) / 2, length(spans[:, 3:] - spans[:, :3]) / 2

    def _near(self, starts: Floats, ways: Floats, ends: Floats, radii: Floats) -> tuple[Ints, Ints]:
        """Return pairs of a ray and a row that may come within the ray's radius of it."""
        rows, middles, sizes = self._covers
        origin = starts[0]
        middles, starts = middles - origin, starts - origin
        within = np.flatnonzero(length(middles) - sizes < (length(starts) + ends + radii).max())
        middles, sizes = middles[within], sizes[within]
        along = ways @ middles.T - np.einsum("ki,ki->k", ways, starts)[:, None]
        aside = length(middles) ** 2 - along * along
        if starts.any():
            aside += length(starts)[:, None] ** 2 - 2 * starts @ middles.T
        ray, other = np.nonzero(aside <= (sizes + radii[:, None]) ** 2)
        along, reach = along[ray, other], sizes[other]
        kept = (along + reach + radii[ray] > 0) & (along - reach < ends[ray] + radii[ray])
        return ray[kept], rows[within[other[kept]]]

    def _targets(self, rows: list[int]) -> tuple[Ints, Floats, Floats]:
        """Return (things, RAYS): the member that each ray is aimed at, the point and its normal."""
        members = np.repeat(rows, RAYS).reshape(-1, RAYS)
        local = np.array([aims(self._bodies[row].form) for row in rows])
        for number in np.flatnonzero(self._tree.counts[rows]).tolist():
            showing = np.array(self._showing(rows[number]))
            running = np.cumsum(self._area[showing])
            members[number] = showing[
                np.searchsorted(running, (np.arange(RAYS) + 0.5) / RAYS * running[-1])
            ]
            local[number] = [
                aims(self._bodies[m].form)[n] for n, m in enumerate(members[number].tolist())
            ]
        matrices = self._matrices(members)
        points = (matrices[..., :3, :3] @ local[..., 0, :, None])[..., 0] + matrices[..., :3, 3]
        normals = (local[..., 1, None, :] @ cofactors(matrices))[..., 0, :]
        return members, points, normals / np.maximum(length(normals).mean(1), 1e-30)[:, None, None]

    def _belongs(self, members: Ints, rows: Ints) -> Any:
        """Tell which of `members` are, or are under, the row beside them."""
        found = members == rows
        while (members >= 0).any():
            members = np.where(members >= 0, self._tree.above[members], -1)
            found |= members == rows
        return found

    def _shares(self, rows: list[int], view: View) -> Floats:
        members, points, normals = self._targets(rows)
        starts = _eyes(view, points)
        ways, ends = unit(points - starts), length(points - starts) * (1 - CLEARANCE)
        middles = points.mean(1)
        eyes, radii = _eyes(view, middles), length(points - middles[:, None]).max(1)
        thing, other = self._near(eyes, unit(middles - eyes), length(middles - eyes), radii)
        foreign = ~self._belongs(other, np.array(rows)[thing])
        thing, other = thing[foreign], other[foreign]
        enter = entries(self._span[other, None], starts[thing], ways[thing], ends[thing])
        pair, ray = np.nonzero(enter < np.inf)
        rays, other = thing[pair] * RAYS + ray, other[pair]
        starts, ways, members = starts.reshape(-1, 3), ways.reshape(-1, 3), members.ravel()

        # A point on the far side stands for the near side: only what is in front of that covers.
        limits, crossed = ends.ravel(), np.unique(rays)
        own = self._distances(members[crossed], starts[crossed], ways[crossed], False)
        limits[crossed] = np.minimum(limits[crossed], own * (1 - CLEARANCE))
        clear, enter = np.ones(len(limits), bool), enter[pair, ray]
        # Each round tries one object for each ray, so a ray that is stopped costs no more.
        while len(waiting := np.flatnonzero(clear[rays] & (enter < limits[rays]))):
            tried, first = np.unique(rays[waiting], return_index=True)
            hit = self._distances(other[waiting[first]], starts[tried], ways[tried], True)
            clear[tried], enter[waiting[first]] = hit >= limits[tried], np.inf
        weights = (
            np.abs(np.einsum("ki,ki->k", normals.reshape(-1, 3), ways)).reshape(-1, RAYS) + 0.02
        )
        return (weights * clear.reshape(-1, RAYS)).sum(1) / weights.sum(1)

    def _distances(self, rows: Ints, starts: Floats, ways: Floats, through_glass: bool) -> Floats:
        """Return how far each ray goes before it meets the object beside it."""
        listed = rows.tolist()
        casts = {row: Caster.of(self._bodies[row], through_glass).cast for row in set(listed)}
        rays = zip(listed, local_rays(self._matrices(rows), starts, ways), strict=True)
        return np.array([casts[row](start, way) / scale for row, (start, way, scale) in rays])

    def visible(self, rows: Ints, view: View) -> Floats:
        """Return the share of each thing, from 0 to 1, that nothing else covers."""
        key = np.hstack([view.eye, view.forward, view.ortho_height is None]).tobytes()
        if key != self._seen[0]:
            self._seen = (key, {})
        known, asked = self._seen[1], np.asarray(rows).tolist()
        new = [row for row in dict.fromkeys(asked) if row not in known]
        step = min(max(MOST_COMPARED // (len(self._uids) + 1), 1), 256)
        for some in (new[start : start + step] for start in range(0, len(new), step)):
            known.update(zip(some, self._shares(some, view).tolist(), strict=True))
        return np.array([known[row] for row in asked], float)

    def first_hit(self, start: Floats, way: Floats) -> int:
        """Return the thing that a ray meets first, or -1. A light or a camera need only be near."""
        _, near = self._near(start[None], way[None], np.array([np.inf]), np.zeros(1))
        enter = entries(self._span[near], start, way, np.inf)
        best, nearest = -1, np.inf
        for other in np.argsort(enter).tolist():
            if enter[other] >= nearest:
                break
            distance = self._distances(near[[other]], start[None], way[None], False)[0]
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
