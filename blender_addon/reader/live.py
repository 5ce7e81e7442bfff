"""Keeps one view layer's snapshot current."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...bishop.scene.names import Names
from ...bishop.scene.snapshot import Scene
from ...bishop.scene.view import View
from .changes import Changes
from .surfaces import Surfaces
from .table import Table
from .things import Things
from .views import Gaze, camera_view


def _frozen(array: Any) -> Any:
    copy = array.copy()
    copy.flags.writeable = False
    return copy


def _same_view(a: View | None, b: View | None) -> bool:
    if a is None or b is None:
        return a is b
    lenses = [(view.fov_deg, view.aspect, view.ortho_height) for view in (a, b)]
    return lenses[0] == lenses[1] and np.array_equal(
        [a.eye, a.forward, a.up], [b.eye, b.forward, b.up]
    )


class Reader:
    """What is known of one view layer. A new one reads everything afresh."""

    def __init__(self) -> None:
        self.table = Table()
        self.things = Things(self.table)
        self._scene: Scene | None = None
        self._surfaces: Surfaces | None = None
        self._named: tuple[Any, ...] = ()

    def snapshot(self, changes: Changes, gaze: Gaze) -> Scene:
        """Return the scene as it now is. With nothing changed, that is the very same snapshot."""
        layer, depsgraph = bpy.context.view_layer, bpy.context.evaluated_depsgraph_get()
        difference = self.table.read(layer, depsgraph, changes)
        if (
            self._scene is None
            or self._surfaces is None
            or difference.named
            or difference.rows.any()
        ):
            self.things.update(difference)
            self._surfaces = Surfaces(self.things, self.find)
            self._scene = self._assemble(gaze.view)
        scene = self._scene
        view = self._clear_of_things(gaze.view, scene) if gaze.sees_behind else gaze.view
        camera = camera_view(depsgraph.scene.camera, depsgraph)
        selected = self._selected(layer)
        active = next(iter(self.table.rows(filter(None, [layer.objects.active]))), -1)
        pointed = -1 if gaze.pointer is None else self._surfaces.first_hit(*gaze.pointer)
        if not (
            (active, pointed) == (scene.active, scene.pointed)
            and np.array_equal(selected, scene.selected)
            and _same_view(view, scene.view)
            and _same_view(camera, scene.camera)
        ):
            self._scene = replace(
                scene, view=view, camera=camera, selected=selected, active=active, pointed=pointed
            )
        return self._scene

    def _names(self) -> Names:
        things = self.things
        named = (self.table.names, things.kinds, things.hints, things.rooms)
        if self._scene is not None and named == self._named:
            return self._scene.names
        self._named = (*map(list, named[:3]), things.rooms)
        kinds = list(things.kinds)
        for row, word in things.rooms.items():
            kinds[row] = f"{kinds[row]} {word}".strip()
        return Names(self._named[0], kinds, self._named[2])

    def _assemble(self, view: View) -> Scene:
        things = self.things
        return Scene(
            ids=_frozen(self.table.uids.astype(np.int64)),
            names=self._names(),
            centre=_frozen(things.centre),
            size=_frozen(things.size),
            axes=_frozen(things.axes),
            rgb=_frozen(things.rgb),
            whole=_frozen(things.whole),
            hidden=_frozen(things.hidden),
            helper=_frozen(things.helper),
            selected=_frozen(np.zeros(len(things.whole), bool)),
            view=view,
            surfaces=self._surfaces,
        )

    @staticmethod
    def _clear_of_things(view: View, scene: Scene) -> View:
        """Draw the eye back until all is before it, which changes no orthographic picture."""
        depths = (scene.centre - view.eye) @ view.forward - scene.size @ np.ones(3) / 2
        return replace(view, eye=view.eye + view.forward * depths.min(initial=0.0))

    def _selected(self, layer: Any) -> Any:
        """Mark the selected objects, and each assembly all of whose solid parts are selected."""
        table, things = self.table, self.things
        selected = np.zeros(len(table.uids), bool)
        selected[table.rows(layer.objects.selected)] = True
        rootless = things.tree.with_ancestors(selected) & ~selected & ~table.solid & ~things.holder
        if len(rows := np.flatnonzero(rootless)):
            starts, members = things.showing(rows)
            selected[rows] = np.minimum.reduceat(selected[members], starts)
        selected.flags.writeable = False
        return selected

    def find(self, uid: int) -> Any:
        """Return the object with that id, if it is still as it was last listed."""
        row = self.table.row_of.get(uid)
        try:
            if row is not None and (obj := self.table.objects[row]).session_uid == uid:
                return obj
        except ReferenceError:
            pass
        return None

    def objects(self, uid: int) -> list[Any] | None:
        """Return a thing's objects, root first, or None if a new snapshot is needed to tell."""
        if (row := self.table.row_of.get(uid)) is None:
            return None
        rows = self.things.tree.family(row)
        if self.things.holder[row]:
            rows = list(dict.fromkeys(rows + self.things.parents.family(row)))
        found = [self.find(member) for member in self.table.uids[rows].tolist()]
        return None if any(obj is None for obj in found) else found
