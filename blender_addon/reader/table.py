"""A row for each object in the view layer, kept current.

Whatever Blender can hand over for all objects at once is simply read and compared each time: that
takes a few milliseconds for ten thousand. The rest is read again only where a change was reported.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from typing import Any

import bpy
import numpy as np

from ...bishop.arrays import Bools, Floats, Ints
from . import boxes
from .bodies import ANY_OBJECT, Bodies, Body
from .changes import GEOMETRY, SHADING, Changes
from .colours import Palette
from .forms import FACING, FRAME, LEAN, LIMIT, MASS, POINT, stretch
from .labels import Label, label, telling_words
from .meshes import column, resting_matrix
from .shapes import unit
from .viewports import viewport

MOST_WATCHED = 40  # more disabled objects than this are read again only on waking or after an undo
NO_BODY = Body(POINT)


@dataclass
class Difference:
    """What one reading found changed."""

    rows: Bools  # whose place, body, name, parent or visibility changed, or that are new
    named: bool = False  # some row came, went, or was renamed
    former: Ints | None = None  # each row's number in the last reading, or -1; None if the same


@dataclass
class Columns:
    """Lists and arrays with an item for each row, which follow it as objects come and go."""

    _blanks: dict[str, Any] = field(default_factory=dict)

    def _list(self, name: str, blank: Any) -> Any:
        self._blanks[name] = blank
        return []

    def _array(self, name: str, blank: Any, *shape: int) -> Any:
        self._blanks[name] = np.full((1, *shape), blank)
        return self._blanks[name][:0]

    def follow(self, former: Ints) -> None:
        """Put each row where it now is. New rows, whose former number is -1, are blank."""
        order = former.tolist()
        for name, blank in self._blanks.items():
            old = getattr(self, name)
            if isinstance(old, list):
                setattr(self, name, list(map([*old, blank].__getitem__, order)))
            else:
                setattr(self, name, np.concatenate([old, blank])[former])


@cache
def _wire() -> int:
    return bpy.types.Object.bl_rna.properties["display_type"].enum_items["WIRE"].value


def _visible_objects(layer: Any, objects: list[Any]) -> list[Any]:
    port = None if bpy.app.background else viewport()
    if port and port.window and port.window.view_layer == layer:
        with bpy.context.temp_override(**port.override):  # so that local view counts
            return bpy.context.visible_objects
    listed = getattr(bpy.context, "visible_objects", None)
    return [o for o in objects if o.visible_get(view_layer=layer)] if listed is None else listed


def _enabled_collections(layer_collection: Any) -> Iterator[Any]:
    if not (layer_collection.exclude or layer_collection.collection.hide_viewport):
        yield layer_collection.collection
        for child in layer_collection.children:
            yield from _enabled_collections(child)


def _differs(a: Any, b: Any) -> Bools:
    """Compare rows bit for bit, so that a value that is not a number equals itself."""
    return (a.view(np.int32) != b.view(np.int32)).reshape(len(a), -1 if len(a) else 0).any(1)


class Table(Columns):
    """Objects, each on its own. `Things` works out how they belong together."""

    def __init__(self) -> None:
        super().__init__()
        self.store = Bodies()
        self.objects: list[Any] = []  # as last listed: after an undo, some may be dead
        self.uids: Ints = np.zeros(0, np.int32)
        self.row_of: dict[int, int] = {}
        self.parent: Ints = np.zeros(0, int)
        self.names: list[str] = self._list("names", None)
        self.labels: list[Label] = self._list("labels", None)
        self.bodies: list[Body] = self._list("bodies", NO_BODY)
        self.palettes: list[Palette] = self._list("palettes", ())
        self.collections: list[str] = self._list("collections", "")
        self.parent_uid: Ints = self._array("parent_uid", 0)
        self.hidden: Bools = self._array("hidden", False)
        self.asleep: Bools = self._array("asleep", False)  # disabled: Blender reports nothing
        self.unrendered: Bools = self._array("unrendered", False)
        self.stored: Floats = self._array("stored", np.float32(0), 4, 4)  # as Blender keeps them
        self._tints: Floats = self._array("_tints", np.float32(0), 4)
        self._basis: Floats = self._array("_basis", np.float32(0), 4, 4)
        self.centre: Floats = self._array("centre", 0.0, 3)
        self.edges: Floats = self._array("edges", 0.0, 3, 3)  # from the centre to three sides
        self.axes: Floats = self._array("axes", 0.0, 3, 3)
        self.back: Floats = self._array("back", 0.0, 3)
        self.span: Floats = self._array("span", 0.0, 6)  # world-aligned: low, then high
        self.area: Floats = self._array("area", 0.0)
        self.lie: Floats = self._array("lie", 0.0, 3)  # level share, upright share, mean height
        self.round: Bools = self._array("round", False)
        self.solid: Bools = self._array("solid", False)  # has faces that are meant to be seen
        self.helper: Bools = self._array("helper", False)
        self._visible: list[Any] | None = None

    def read(self, layer: Any, depsgraph: Any, changes: Changes) -> Difference:
        """Bring every column up to date."""
        listed = layer.objects
        self.objects = listed.values()
        count = len(self.uids)
        difference = self._follow_members(column(listed, "session_uid", np.int32))
        if difference.former is not None and (difference.former >= 0).sum() < count:
            changes.ids.add(ANY_OBJECT)
        dirty, new = difference.rows, difference.rows.copy()
        self._read_names(listed.keys(), difference)
        flipped = self._read_visibility(layer)
        unrendered = column(listed, "hide_render", bool)
        unrendered |= column(listed, "display_type", np.int32) == _wire()
        dirty |= flipped | (unrendered != self.unrendered)
        self.unrendered = unrendered

        unsure = new | flipped | self._read_sleepers(layer)
        tints = column(listed, "color", np.float32, 4)
        unsure, self._tints = unsure | _differs(tints, self._tints), tints
        if changes.undone or self.asleep.sum() <= MOST_WATCHED:
            unsure |= self.asleep
        touched = (
            unsure | self._reported(changes.ids) | (changes.unlisted and "OBJECT" in changes.types)
        )
        reparented = self._read_parents(touched, difference.former is not None)
        dirty |= reparented | self._read_matrices(listed, unsure | reparented)
        dirty |= self._read_bodies(touched, unsure, changes, depsgraph)
        if difference.former is not None or "COLLECTION" in changes.types:
            dirty |= self._read_collections(depsgraph.scene)
        if dirty.any():
            self._place(np.flatnonzero(dirty))
        return difference

    def rows(self, objects: Any) -> list[int]:
        """Return the rows of those objects that have one."""
        rows = map(self.row_of.get, [obj.session_uid for obj in objects])
        return [row for row in rows if row is not None]

    def _reported(self, uids: set[int]) -> Bools:
        found = np.zeros(len(self.uids), bool)
        found[[self.row_of[uid] for uid in uids if uid in self.row_of]] = True
        return found

    def _follow_members(self, uids: Ints) -> Difference:
        if np.array_equal(uids, self.uids):
            return Difference(np.zeros(len(uids), bool))
        listed = uids.tolist()
        former = np.array([self.row_of.get(uid, -1) for uid in listed], int)
        self.follow(former)
        self.uids, self.row_of = uids, dict(zip(listed, range(len(listed)), strict=True))
        self._visible = None
        return Difference(former < 0, True, former)

    def _read_names(self, names: list[str], difference: Difference) -> None:
        if names != self.names:
            rows = [row for row, old in enumerate(self.names) if old != names[row]]
            for row in rows:
                self.labels[row] = label(names[row])
            difference.rows[rows], difference.named, self.names = True, True, names

    def _read_visibility(self, layer: Any) -> Bools:
        visible, was = _visible_objects(layer, self.objects), self.hidden
        if visible != self._visible:
            self._visible, self.hidden = visible, np.full(len(was), len(visible) < len(was))
            if len(visible) < len(was):
                self.hidden[self.rows(visible)] = False
        return self.hidden != was

    def _read_sleepers(self, layer: Any) -> Bools:
        was, self.asleep = self.asleep, self.hidden.copy()
        if self.hidden.any():
            collections = _enabled_collections(layer.layer_collection)
            uids = np.concatenate([column(c.objects, "session_uid", np.int32) for c in collections])
            self.asleep &= column(layer.objects, "hide_viewport", bool) | ~np.isin(self.uids, uids)
        return was != self.asleep

    def _read_parents(self, touched: Bools, renumbered: bool) -> Bools:
        rows, was = np.flatnonzero(touched).tolist(), self.parent_uid.copy()
        parents = [self.objects[row].parent for row in rows]
        self.parent_uid[rows] = [parent.session_uid if parent else 0 for parent in parents]
        changed = self.parent_uid != was
        if renumbered or changed.any():
            children = np.flatnonzero(self.parent_uid)
            self.parent = np.full(len(was), -1)
            self.parent[children] = [
                self.row_of.get(u, -1) for u in self.parent_uid[children].tolist()
            ]
        return changed

    def _read_matrices(self, listed: Any, unsure: Bools) -> Bools:
        stored = column(listed, "matrix_world", np.float32, 4, 4)
        if self.asleep.any():
            stored[self.asleep] = self.stored[self.asleep]
            basis = column(listed, "matrix_basis", np.float32, 4, 4)
            moved, self._basis = unsure | _differs(basis, self._basis), basis
            while (below := ~moved & (self.parent >= 0) & moved[self.parent]).any():
                moved |= below
            for row in np.flatnonzero(self.asleep & moved).tolist():
                stored[row] = resting_matrix(self.objects[row]).transposed()
        changed = _differs(stored, self.stored)
        self.stored = stored
        return changed

    def _read_bodies(
        self, touched: Bools, unsure: Bools, changes: Changes, depsgraph: Any
    ) -> Bools:
        # Moving a mesh leaves its body as it was.
        stale = touched.copy()
        for uid in () if changes.unlisted else changes.ids - changes.altered:
            row = self.row_of.get(uid)
            if row is not None and self.objects[row].type == "MESH":
                stale[row] = unsure[row]
        silent = set(
            chain.from_iterable(self.bodies[r].sources for r in np.flatnonzero(self.asleep & stale))
        )
        gone = self.store.forget(changes, silent)
        if changes.unlisted and not changes.types.isdisjoint(GEOMETRY | SHADING | {"COLLECTION"}):
            stale[:] = True
        elif suspects := (changes.ids | gone) & self.store.used:
            apart = suspects.isdisjoint
            stale[[r for r, body in enumerate(self.bodies) if not apart(body.sources)]] = True
        rows, changed = np.flatnonzero(stale).tolist(), []
        for row, body in zip(
            rows,
            self.store.read([self.objects[r] for r in rows], self.asleep[rows].tolist(), depsgraph),
            strict=True,
        ):
            if body != self.bodies[row]:
                self.bodies[row] = body
                changed.append(row)
        self.store.tidy(self.bodies)
        stale[:] = False
        stale[changed] = True
        return stale

    def _read_collections(self, scene: Any) -> Bools:
        words = [""] * len(self.uids)
        for collection in sorted(
            scene.original.collection.children_recursive, key=lambda c: c.name
        ):
            if said := telling_words(collection.name):
                for uid in column(collection.objects, "session_uid", np.int32).tolist():
                    if (row := self.row_of.get(uid)) is not None:
                        words[row] = f"{words[row]} {said}" if words[row] else said
        was, self.collections = self.collections, words
        return np.fromiter(map(str.__ne__, was, words), bool, len(words))

    def _place(self, rows: Ints) -> None:
        bodies = [self.bodies[row] for row in rows.tolist()]
        distinct: dict[Any, int] = {}
        index = [distinct.setdefault((body.form, body.kind), len(distinct)) for body in bodies]
        numbers: Any = np.array([form.numbers for form, _ in distinct])[index]
        area, ball, aimed, empty = np.array(
            [
                (
                    f.area,
                    f.shape == "sphere",
                    k == "camera" or k.endswith(" light"),
                    f.area > 0 or k in {"", "empty", "lattice"},
                )
                for f, k in distinct
            ]
        )[index].T
        matrix: Any = self.stored[rows].swapaxes(1, 2).astype(float)
        lost = ~(np.abs(matrix) < LIMIT).all((1, 2))
        matrix[lost] = 0
        centre, edges, frames = boxes.place(numbers, matrix)
        back = boxes.backs(matrix, aimed > 0)
        frames[(ball > 0) & (np.abs(frames[:, :, 2]).max(1) < 0.999)] = np.eye(3)
        half = boxes.reach(edges, np.eye(3)[None], ball > 0)
        rise = np.abs(unit(numbers[:, FRAME] @ matrix[:, :3, :3].swapaxes(1, 2))[:, :, 2])
        enlarged = stretch(matrix)
        growth = (enlarged * numbers[:, LEAN]).sum(1)
        facing = numbers[:, FACING] * (numbers[:, FRAME] ** 2 @ enlarged[..., None])[..., 0]
        facing /= np.maximum(growth, 1e-30)[:, None]
        level, upright = ((facing * side).sum(1) for side in (rise > 0.94, rise < 0.2))
        uneven = np.ptp(enlarged, axis=1) > 0.1 * enlarged.max(1)
        for n, (row, body, odd) in enumerate(
            zip(rows.tolist(), bodies, uneven.tolist(), strict=True)
        ):
            self.palettes[row] = (
                body.stretched(*enlarged[n].tolist()) if odd and body.coats else body.palette
            )
        height = (numbers[:, MASS] * matrix[:, 2, :3]).sum(1) + matrix[:, 2, 3]
        area = area * growth
        collision = np.array([self.labels[row].collision for row in rows.tolist()], bool)
        unseen = (self.unrendered[rows] | collision) & (aimed == 0)
        faced = (area > 0) & (half.max(1) > 1e-6)

        self.centre[rows], self.edges[rows] = centre, edges
        self.axes[rows], self.back[rows] = boxes.upright(frames, back), back
        self.span[rows] = np.hstack([centre - half, centre + half])
        self.area[rows], self.round[rows] = area, ball > 0
        self.lie[rows] = np.column_stack([level, upright, height])
        self.solid[rows] = faced & ~unseen
        self.helper[rows] = unseen | lost | (~faced & (empty > 0))
