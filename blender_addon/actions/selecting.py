"""Changing the selection."""

from collections.abc import Callable, Hashable, Iterable

import bpy

from ...bishop.dialogue.outcome import Step
from ...bishop.scene.snapshot import Scene
from .collecting import find_collection
from .registry import Done, Refusal, action, label, members, roots, tops

Object = bpy.types.Object


def _is_selectable(obj: Object) -> bool:
    return not obj.hide_select and obj.visible_get()


def _handles(scene: Scene, ids: Iterable[int]) -> list[Object]:
    """Return the fewest objects that carry the things whole: each root, and any loose parts."""
    found: list[Object] = []
    reason = ""
    for thing in ids:
        objects = members([thing])
        if objects[0].hide_select:
            reason = f"{objects[0].name} is locked. Say 'unlock {objects[0].name}' first."
        elif usable := [obj for obj in objects if obj.visible_get() and not obj.hide_select]:
            found += tops(usable) if len(usable) > 1 else usable
        else:
            reason = f"{label(scene, [thing])} is hidden. Say 'bring it back' first."
    if not found:
        raise Refusal(reason)
    return found


def _select(objects: list[Object], extend: bool = False) -> None:
    layer = bpy.context.view_layer
    before = list(layer.objects.selected)
    for obj in objects:
        obj.select_set(True)
    if not any(obj.select_get() for obj in objects):
        raise Refusal(f"{objects[0].name} is in a collection that is locked against selection.")
    for obj in () if extend else set(before) - set(objects):
        obj.select_set(False)
    layer.objects.active = objects[0]


def _select_objects(objects: Iterable[Object], otherwise: str) -> Done:
    usable = [obj for obj in dict.fromkeys(objects) if _is_selectable(obj)]
    if not usable:
        raise Refusal(otherwise)
    _select(usable)
    return Done(f"Selected {usable[0].name if len(usable) == 1 else f'{len(usable)} objects'}", ())


@action("select")
def select(step: Step, scene: Scene) -> Done:
    """Make the targets the selection."""
    _select(_handles(scene, step.targets))
    return Done(f"Selected {label(scene, step.targets)}")


@action("select_also")
def select_also(step: Step, scene: Scene) -> Done:
    """Add the targets to the selection, all of which "them" then means."""
    _select(_handles(scene, step.targets), extend=True)
    return Done(f"Also selected {label(scene, step.targets)}", ())


@action("deselect")
def deselect(step: Step, scene: Scene) -> Done:
    """Take the targets out of the selection, the rest of which "them" then means."""
    chosen = [obj for obj in members(step.targets) if obj.select_get()]
    if not chosen:
        raise Refusal(f"Nothing to do: {label(scene, step.targets)} was not selected.")
    for obj in chosen:
        obj.select_set(False)
    objects = bpy.context.view_layer.objects
    if objects.active in chosen and len(objects.selected):
        objects.active = objects.selected[0]
    return Done(f"Deselected {label(scene, step.targets)}", ())


def _select_all(how: str, message: str) -> Done:
    operator = (
        bpy.ops.mesh.select_all if bpy.context.mode == "EDIT_MESH" else bpy.ops.object.select_all
    )
    if not operator.poll():
        raise Refusal("That works in object mode and edit mode. Say 'object mode' first.")
    operator(action=how)
    return Done(message, ())


@action("select_all")
def select_all(step: Step, scene: Scene) -> Done:
    """Select all that can be selected."""
    return _select_all("SELECT", "Selected everything")


@action("deselect_all")
def deselect_all(step: Step, scene: Scene) -> Done:
    """Leave nothing selected."""
    return _select_all("DESELECT", "Deselected everything")


@action("invert")
def invert(step: Step, scene: Scene) -> Done:
    """Invert the selection. The parts of a selected thing count as selected."""
    if bpy.context.mode != "OBJECT":
        return _select_all("INVERT", "Inverted the selection")
    before = members(scene.ids[scene.selected].tolist())
    done = _select_all("INVERT", "Inverted the selection")
    for obj in before:
        obj.select_set(False)
    return done


_TRAITS: dict[str, Callable[[Object], Iterable[Hashable]]] = {
    "material": lambda obj: (slot.material for slot in obj.material_slots),
    "mesh": lambda obj: (_shape(obj),),
    "type": lambda obj: (obj.type,),
    "parent": lambda obj: (obj.parent,),
}


def _shape(obj: Object) -> Hashable:
    """Return what copies of an object share, whether or not their data is linked."""
    data = obj.data
    if isinstance(data, bpy.types.Mesh):
        return len(data.vertices), len(data.edges), len(data.polygons)
    return data or obj.instance_collection


@action("select_similar")
def select_similar(step: Step, scene: Scene) -> Done:
    """Select every object that shares a trait with the targets."""
    by, own = step.values["by"], members(step.targets)
    if by == "collection":
        alike = [obj for held in roots(step.targets)[0].users_collection for obj in held.objects]
    else:
        traits = _TRAITS[by]
        wanted = {
            trait for obj in (own[:1] if by in ("type", "parent") else own) for trait in traits(obj)
        }
        wanted.discard(None)
        pool = (*own, *bpy.context.view_layer.objects)
        alike = [obj for obj in pool if not wanted.isdisjoint(traits(obj))]
    return _select_objects(alike, f"{label(scene, step.targets)} has no {by} to match.")


@action("select_parent")
def select_parent(step: Step, scene: Scene) -> Done:
    """Select the targets' parents."""
    parents = (obj.parent for obj in roots(step.targets) if obj.parent)
    return _select_objects(parents, f"{label(scene, step.targets)} has no parent to select.")


@action("select_children")
def select_children(step: Step, scene: Scene) -> Done:
    """Select the targets' children."""
    parents = set(roots(step.targets))
    children = (obj for obj in bpy.context.view_layer.objects if obj.parent in parents)
    return _select_objects(children, f"{label(scene, step.targets)} has no children to select.")


@action("select_collection")
def select_collection(step: Step, scene: Scene) -> Done:
    """Select all that a collection holds."""
    collection = find_collection(step.values["name"]).collection
    return _select_objects(collection.all_objects, f"{collection.name} holds nothing to select.")
