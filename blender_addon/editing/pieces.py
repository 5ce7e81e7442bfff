"""Things as edits see them: the objects that move together, and their real shape."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import bpy
import numpy as np
from bpy.types import Object

from ...bishop.arrays import Floats
from ...bishop.scene.snapshot import Scene
from .. import reader
from ..reader.meshes import (
    column,
    local_triangles,
    may_scatter,
    mesh_of,
    positions,
    shown_collection,
)
from .meshes import UP, Body, box_body, unit

MOST_READ = 200  # in a command on more things than this, boxes stand in for meshes
_MOST_INSTANCED = 500_000  # faces


def body_of(obj: Object) -> Body | None:
    """Return the faces that one object shows, its instances' too, in world space."""
    depsgraph = bpy.context.view_layer.depsgraph
    evaluated = obj.evaluated_get(depsgraph)
    if shown_collection(obj) or may_scatter(obj):
        local = Body.of_triangles(local_triangles(obj, depsgraph, _MOST_INSTANCED))
    else:
        with mesh_of(evaluated) as mesh:
            if mesh is None:
                return None
            local = Body(positions(mesh), column(mesh.loop_triangles, "vertices", np.int32, 3))
    matrix = np.array(evaluated.matrix_world)
    points = local.points @ matrix[:3, :3].T + matrix[:3, 3]
    return Body(points, local.faces) if len(local.faces) and np.isfinite(points).all() else None


class Hierarchy:
    """Who is whose child. Blender answers that only by searching every object, each time."""

    @cached_property
    def _children(self) -> dict[Object, list[Object]]:
        children: defaultdict[Object, list[Object]] = defaultdict(list)
        for obj in bpy.context.scene.objects:
            if parent := obj.parent:
                children[parent].append(obj)
        return dict(children)

    def children(self, obj: Object) -> list[Object]:
        """Return an object's own children."""
        return self._children.get(obj, [])

    def below(self, roots: Iterable[Object]) -> list[Object]:
        """Return the objects and all their descendants, parents first."""
        found = list(roots)
        for obj in found:
            found += self.children(obj)
        return found


def outermost(objects: Sequence[Object], among: set[Object]) -> list[Object]:
    """Return the objects that have no ancestor in `among`, which would carry them along."""

    def is_carried(obj: Object) -> bool:
        parent = obj.parent
        while parent and parent not in among:
            parent = parent.parent
        return parent is not None

    return [obj for obj in objects if not is_carried(obj)]


@dataclass(frozen=True, eq=False)
class Piece:
    """One thing, for the length of one action."""

    scene: Scene
    row: int
    objects: list[Object]  # its own, root first
    hierarchy: Hierarchy
    rough: bool = False  # its box stands in for its mesh

    @property
    def name(self) -> str:
        """Its name as Blender shows it."""
        return self.objects[0].name

    @property
    def aims(self) -> bool:
        """Whether it points along its own -Z, as lights and cameras do."""
        return self.objects[0].type in ("LIGHT", "CAMERA")

    @cached_property
    def roots(self) -> list[Object]:
        """The objects to transform; parenting brings the rest."""
        return outermost(self.objects, set(self.objects))

    @cached_property
    def family(self) -> list[Object]:
        """Everything that moves when it does, things parented to it included."""
        return self.hierarchy.below(self.roots)

    @cached_property
    def body(self) -> Body:
        """The shape of all that moves with it."""
        return self._shape(() if self.rough else self.family)

    @property
    def base(self) -> Floats:
        """The middle of the bottom of all that moves with it."""
        if self.rough:
            return self.scene.centre[self.row] - UP * self.scene.reach[self.row, 2]
        return self.body.base

    @cached_property
    def own_body(self) -> Body:
        """Its shape without the things that are parented to it."""
        alone = self.rough or len(self.family) == len(self.objects)
        return self.body if alone else self._shape(self.objects)

    @cached_property
    def level_axes(self) -> Floats:
        """Two level directions at right angles, along which its sides run."""
        axes = self.scene.axes[self.row]
        first = unit(axes[np.flatnonzero(np.abs(axes[:, 2]) < 0.6)[0]] * [1, 1, 0])
        return np.array([first, np.cross(UP, first)])

    def without(self, leaving: set[Object]) -> "Piece":
        """Return it less some of its parts."""
        staying = [obj for obj in self.objects if obj not in leaving]
        return self if len(staying) == len(self.objects) else replace(self, objects=staying)

    def _shape(self, objects: Sequence[Object]) -> Body:
        rendered = [obj for obj in objects if not obj.hide_render]
        for chosen in (rendered, objects):
            if bodies := [body for obj in chosen if (body := body_of(obj))]:
                return Body.joined(bodies)
        if self.aims or not self.scene.size[self.row].any():
            return Body.point(np.array(self.objects[0].matrix_world.translation))
        return box_body(self.scene.low[self.row], self.scene.high[self.row])


def pieces(scene: Scene, ids: Iterable[int]) -> list[Piece]:
    """Return the things with these ids."""
    rows, hierarchy = scene.rows(ids).tolist(), Hierarchy()
    rough = len(rows) > MOST_READ
    found = ((row, reader.objects(int(scene.ids[row]))) for row in rows)
    return [Piece(scene, row, objects, hierarchy, rough) for row, objects in found if objects]


def movers(scene: Scene, ids: Iterable[int]) -> list[Piece]:
    """Return the things with these ids, less those that another of them carries along."""
    found = pieces(scene, ids)
    roots = [root for piece in found for root in piece.roots]
    free, kept = set(outermost(roots, set(roots))), []
    for piece in found:
        if free.issuperset(piece.roots):
            free.difference_update(piece.roots)
            kept.append(piece)
    return kept
