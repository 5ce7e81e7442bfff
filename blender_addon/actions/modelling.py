"""Modifiers, joining and origins."""

from collections.abc import Mapping, Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector

from ...bishop.dialogue.outcome import Step
from ...bishop.scene.snapshot import Scene
from ..editing.edit_mesh import counted
from ..editing.materials import own_data, surfaces
from ..editing.measures import distance
from ..editing.meshes import UP
from ..editing.pieces import Piece, pieces
from .mesh import MOST_CUTS, MOST_FACES
from .registry import Done, Refusal, action, label, require_editable

MOST_LEVELS = 6


def _meshes(things: Sequence[Piece]) -> list[Object]:
    for thing in things:
        if not any(obj.type == "MESH" for obj in surfaces(thing)):
            raise Refusal(f"{thing.name} has no mesh.")
    require_editable(obj for thing in things for obj in thing.objects)
    return list(
        dict.fromkeys(obj for thing in things for obj in surfaces(thing) if obj.type == "MESH")
    )


def _title(kind: str) -> str:
    return bpy.types.Modifier.bl_rna.properties["type"].enum_items[kind].name


def _set_up(modifier: Any, obj: Object, root: Object, values: Mapping[str, Any], new: bool) -> None:
    """Give a modifier the settings that were said, and a new one sizes that suit its object."""
    kind, axis = modifier.type, values.get("axis")
    on_axis = [name == axis for name in "xyz"]
    scale = max(map(abs, obj.matrix_world.to_scale())) or 1.0
    small = 0.04 * min((size for size in obj.dimensions if size > 1e-6), default=1.0)
    width = distance(values.get("distance"), small) / scale
    if kind == "SUBSURF" and "levels" in values:
        modifier.levels = values["levels"]
        modifier.render_levels = max(values["levels"], modifier.render_levels)
    elif kind == "MIRROR":
        if axis:
            modifier.use_axis = (
                on_axis
                if new
                else [a or b for a, b in zip(on_axis, modifier.use_axis, strict=True)]
            )
        if new and obj != root:
            modifier.mirror_object = root  # so that an assembly is mirrored as one
    elif kind == "BEVEL":
        modifier.segments = values.get("count", modifier.segments)
        modifier.width = width if new or "distance" in values else modifier.width
    elif kind == "ARRAY":
        modifier.count = values.get("count", modifier.count)
        if axis:
            modifier.relative_offset_displace = on_axis
    elif kind in ("SOLIDIFY", "WIREFRAME") and new:
        modifier.thickness = width
    elif kind == "DECIMATE" and new:
        modifier.ratio = 0.5
    elif kind == "REMESH" and new:
        modifier.voxel_size = max(obj.dimensions) / scale / 50


@action("modifier")
@action("modify")
def modifier(step: Step, scene: Scene) -> Done:
    """Add a modifier to each mesh of some things, or adjust the one that it has."""
    values, things = step.values, pieces(scene, step.targets)
    kind, meshes = values["kind"], _meshes(things)
    if values.get("levels", 0) > MOST_LEVELS or values.get("count", 0) > MOST_CUTS:
        raise Refusal(f"I stop at level {MOST_LEVELS}, and at {MOST_CUTS} segments or copies.")
    if (
        kind == "SUBSURF"
        and sum(len(o.data.loops) for o in meshes) * 4 ** (values.get("levels", 1) - 1) > MOST_FACES
    ):
        raise Refusal("That would make over five million faces. Say a lower level.")
    roots, added = {obj: thing.objects[0] for thing in things for obj in thing.objects}, False
    for obj in meshes:
        had = next((each for each in obj.modifiers if each.type == kind), None)
        _set_up(had or obj.modifiers.new(_title(kind), kind), obj, roots[obj], values, not had)
        added |= not had
    name, level = (
        label(scene, step.targets),
        f" at level {values['levels']}" if "levels" in values else "",
    )
    return Done(
        f"Added {_title(kind)}{level} to {name}"
        if added
        else f"Kept one {_title(kind)}{level} on {name}"
    )


def _modifiers(step: Step, scene: Scene) -> list[tuple[Object, str]]:
    kind = step.values.get("kind")
    meshes = _meshes(pieces(scene, step.targets))
    found = [
        (obj, each.name) for obj in meshes for each in obj.modifiers if kind in (None, each.type)
    ]
    if not found:
        raise Refusal(
            f"{label(scene, step.targets)} has no {_title(kind) + ' ' if kind else ''}modifier."
        )
    if fixed := next((obj for obj, _ in found if obj.override_library), None):
        raise Refusal(f"{fixed.name} overrides linked data, so it keeps its modifiers.")
    return found


@action("remove_modifier")
def remove_modifier(step: Step, scene: Scene) -> Done:
    """Remove modifiers."""
    found = _modifiers(step, scene)
    for obj, name in found:
        obj.modifiers.remove(obj.modifiers[name])
    return Done(f"Removed {counted(len(found), 'modifier')} from {label(scene, step.targets)}")


@action("apply_modifier")
def apply_modifier(step: Step, scene: Scene) -> Done:
    """Bake modifiers into a mesh of the object's own."""
    found = _modifiers(step, scene)
    if keyed := next((obj for obj, _ in found if obj.data.shape_keys), None):
        raise Refusal(f"{keyed.name} has shape keys, so Blender can't apply its modifiers.")
    for obj, name in found:
        own_data([obj])
        with bpy.context.temp_override(object=obj, active_object=obj):
            bpy.ops.object.modifier_apply(modifier=name)
    return Done(f"Applied {counted(len(found), 'modifier')} to {label(scene, step.targets)}")


@action("join")
def join(step: Step, scene: Scene) -> Done:
    """Join meshes into the one that they are joined to, or else the first."""
    things = pieces(scene, dict.fromkeys((*step.grounds, *step.targets)))
    meshes = _meshes(things)
    if len(meshes) < 2:
        raise Refusal("Joining takes two meshes or more. Select them first.")
    if fixed := next((obj for obj in meshes if obj.override_library), None):
        raise Refusal(f"{fixed.name} overrides linked data, so it can't be joined.")
    first = meshes[0]
    kinds = {tuple(each.type for each in obj.modifiers) for obj in meshes}
    if len(kinds) > 1:
        raise Refusal(
            "Their modifiers differ, so their shapes would change. Say 'apply the modifiers' first."
        )
    own_data([first])
    with bpy.context.temp_override(
        active_object=first, object=first, selected_objects=meshes, selected_editable_objects=meshes
    ):
        bpy.ops.object.join()
    return Done(f"Joined {len(meshes)} meshes into {first.name}", [first.session_uid])


@action("origin")
def origin(step: Step, scene: Scene) -> Done:
    """Move each thing's origin. Its data and its children move the other way, so they stay."""
    things, spot = pieces(scene, step.targets), step.values["spot"]
    require_editable(obj for thing in things for obj in thing.objects)
    for thing in things:
        root = thing.objects[0]
        if (
            root.instance_type == "COLLECTION"
            or not (root.data is None or hasattr(root.data, "transform"))
            or root.type == "FONT"
        ):
            raise Refusal(f"{thing.name} has no origin apart from its position.")
    goals = [
        np.array(bpy.context.scene.cursor.location)
        if spot == "cursor"
        else thing.own_body.base
        + UP * thing.own_body.size[2] * {"bottom": 0, "centre": 0.5, "top": 1}[spot]
        for thing in things
    ]
    for thing, goal in zip(things, goals, strict=True):
        root = thing.objects[0]
        local = root.matrix_world.inverted_safe() @ Vector(goal)
        back = Matrix.Translation(-local)
        if root.data:
            own_data([root])[0].transform(
                back, **({"shape_keys": True} if root.type in ("MESH", "CURVE", "LATTICE") else {})
            )
            root.data.update_tag()
        root.location += root.matrix_basis.to_3x3() @ local
        for child in thing.hierarchy.children(root):
            child.matrix_parent_inverse = back @ child.matrix_parent_inverse
    where = "3D cursor" if spot == "cursor" else spot
    return Done(f"Moved the origin of {label(scene, step.targets)} to the {where}")
