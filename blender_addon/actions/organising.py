"""Deleting, naming, parenting and locking."""

from itertools import count

import bpy

from ...bishop.dialogue.outcome import Step
from ...bishop.scene.snapshot import Scene
from .registry import (
    Done,
    Refusal,
    action,
    ancestors,
    label,
    members,
    require_editable,
    require_local,
    roots,
    tops,
)

Object = bpy.types.Object
LONGEST_NAME = 59  # bytes; Blender 4 holds 63, and a number may be added


def _set_parent(obj: Object, parent: Object | None) -> None:
    """Change an object's parent, and leave it where it is."""
    world = obj.matrix_world.copy()
    obj.parent = parent
    obj.parent_type = "OBJECT"
    if parent:
        obj.matrix_parent_inverse = parent.matrix_world.inverted_safe()
    obj.matrix_basis = world


@action("delete")
def delete(step: Step, scene: Scene) -> Done:
    """Delete things. Anything else that hung from them stays where it is."""
    doomed = members(step.targets)
    require_editable(doomed)
    if overridden := next((obj for obj in doomed if obj.override_library), None):
        raise Refusal(f"{overridden.name} overrides linked data. Say 'hide it' instead.")
    among = set(doomed)
    for obj in bpy.context.scene.objects:
        if obj.parent in among and obj not in among and not obj.library:
            _set_parent(obj, None)
    # The operator spares what another scene uses, but takes time for each object in the file.
    shared = [obj for obj in doomed if obj.users > 1]
    bpy.data.batch_remove([obj for obj in doomed if obj.users <= 1])
    if shared:
        with bpy.context.temp_override(selected_objects=shared):
            bpy.ops.object.delete(use_global=False, confirm=False)
    return Done(f"Deleted {label(scene, step.targets)}")


def checked_name(name: str) -> str:
    """Return a name, or refuse one that Blender would cut short."""
    if len(name.encode()) > LONGEST_NAME:
        raise Refusal("That name is too long for Blender. Say a shorter one.")
    return name


@action("rename")
def rename(step: Step, scene: Scene) -> Done:
    """Rename things. Where the name is taken it is numbered, and its holder keeps it."""
    name, objects = checked_name(step.values["name"]), roots(step.targets)
    require_local(objects)
    if overridden := next((obj for obj in objects if obj.override_library), None):
        raise Refusal(f"{overridden.name} overrides linked data, so it keeps its name.")
    options = (f"{name}.{number:03}" if number else name for number in count())
    taken = set(bpy.data.objects.keys())
    for obj in objects:
        obj.name = next(free for free in options if free not in taken or free == obj.name)
    return Done(f"Renamed {label(scene, step.targets)} to {objects[0].name}")


@action("parent")
def parent(step: Step, scene: Scene) -> Done:
    """Parent things to another."""
    elder, children = roots(step.grounds)[0], tops(members(step.targets))
    require_editable(children)
    if looped := {elder, *ancestors(elder)}.intersection(children):
        raise Refusal(
            f"{elder.name} is part of {looped.pop().name}. Say 'unparent {elder.name}' first."
        )
    for obj in children:
        _set_parent(obj, elder)
    return Done(f"Parented {label(scene, step.targets)} to {elder.name}")


@action("unparent")
def unparent(step: Step, scene: Scene) -> Done:
    """Free things from their parents."""
    children = [obj for obj in roots(step.targets) if obj.parent]
    if not children:
        raise Refusal(f"{label(scene, step.targets)} has no parent.")
    require_editable(children)
    for obj in children:
        _set_parent(obj, None)
    return Done(f"Unparented {label(scene, step.targets)}")


@action("lock")
def lock(step: Step, scene: Scene) -> Done:
    """Make things unselectable."""
    objects = members(step.targets)
    require_local(objects)
    for obj in objects:
        obj.select_set(False)
        obj.hide_select = True
    return Done(f"Locked {label(scene, step.targets)}")


@action("unlock")
def unlock(step: Step, scene: Scene) -> Done:
    """Make things selectable, and free their transforms."""
    objects = members(step.targets)
    require_local(objects)
    for obj in objects:
        obj.hide_select = False
    for obj in tops(objects):
        obj.lock_location = obj.lock_rotation = obj.lock_scale = (False, False, False)
    return Done(f"Unlocked {label(scene, step.targets)}")
