"""The meshes that are open in Edit Mode."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import bmesh
import bpy
import numpy as np
from bpy.types import Object

from ...bishop.arrays import Floats
from ..actions.registry import Refusal
from .transforms import Change


class Open(NamedTuple):
    """One object and its editable mesh."""

    obj: Object
    mesh: bmesh.types.BMesh

    def selected(self, kind: str) -> list[Any]:
        """Return the selected "verts", "edges" or "faces"."""
        return [item for item in getattr(self.mesh, kind) if item.select]

    def select_only(self, items: Iterable[Any]) -> None:
        """Replace the selection."""
        items = list(items)
        for sequence in (self.mesh.faces, self.mesh.edges, self.mesh.verts):
            for item in sequence:
                item.select = False
        for item in items:
            item.select_set(True)
        self.mesh.select_history.clear()

    @property
    def scale(self) -> float:
        """How many scene units one of the mesh's own is, on the whole."""
        return abs(self.obj.matrix_world.to_3x3().determinant()) ** (1 / 3) or 1.0


def is_editing() -> bool:
    """Tell whether meshes are open, and refuse in any mode but that and Object Mode."""
    if bpy.context.mode not in ("OBJECT", "EDIT_MESH"):
        raise Refusal(
            "That works in object mode, or on a mesh in edit mode. Say 'object mode' first."
        )
    return bpy.context.mode == "EDIT_MESH"


@contextmanager
def opened(needs: str = "") -> Iterator[list[Open]]:
    """Give the open meshes, or only those with some of `needs` selected, and redraw them after."""
    found = [
        Open(obj, bmesh.from_edit_mesh(obj.data)) for obj in bpy.context.objects_in_mode_unique_data
    ]
    if needs:
        found = [one for one in found if any(item.select for item in getattr(one.mesh, needs))]
        if not found:
            what = {"verts": "Nothing is", "edges": "No edges are", "faces": "No faces are"}[needs]
            raise Refusal(f"{what} selected. Say 'select the top face' or 'select all' first.")
    yield found
    for one in found:
        one.mesh.normal_update()
        bmesh.update_edit_mesh(one.obj.data)


def counted(number: int, noun: str) -> str:
    """Return "1 face", "2 faces" or "8 vertices"."""
    return f"{number} {noun if number == 1 else 'vertices' if noun == 'vertex' else noun + 's'}"


def transform(change_about: Callable[[Floats], Change]) -> str:
    """Change the selected vertices about their middle. Return how many, in words."""
    with opened("verts") as meshes:
        chosen = [(one, one.selected("verts")) for one in meshes]
        points = np.array(
            [one.obj.matrix_world @ v.co for one, vertices in chosen for v in vertices]
        )
        matrix = change_about((points.min(0) + points.max(0)) / 2).matrix()
        for one, vertices in chosen:
            world = one.obj.matrix_world
            bmesh.ops.transform(
                one.mesh, matrix=world.inverted_safe() @ matrix @ world, verts=vertices
            )
    return counted(len(points), "vertex")
