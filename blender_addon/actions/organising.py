"""Deleting, hiding, naming, parenting, collections and locks."""

from collections.abc import Iterator
from itertools import count

import bpy

from ...bishop.commands.words import read_words
from ...bishop.dialogue.outcome import Step
from ...bishop.language.numbers import VALUES
from ...bishop.scene.names import name_numbers, name_words
from ...bishop.scene.snapshot import Scene
from .registry import (
    Confirm,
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
    viewport,
)

Object = bpy.types.Object
LONGEST_NAME = 59  # bytes; Blender 4 holds 63, and a number may be added
# Parts that were hidden already when their whole was, and so stay hidden when it comes back.
_hidden_before: set[int] = set()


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
    with bpy.context.temp_override(selected_objects=doomed):
        bpy.ops.object.delete(use_global=False, confirm=False)
    return Done(f"Deleted {label(scene, step.targets)}")


@action("hide")
def hide(step: Step, scene: Scene) -> Done:
    """Hide things in the viewport."""
    layer = bpy.context.view_layer
    objects = members(step.targets)
    showing = [obj for obj in objects if obj.visible_get(view_layer=layer)]
    if not showing:
        raise Refusal(f"Nothing to do: {label(scene, step.targets)} was hidden already.")
    _hidden_before.update(obj.session_uid for obj in objects)
    _hidden_before.difference_update(obj.session_uid for obj in showing)
    for obj in showing:
        obj.select_set(False)
    for obj in showing:
        obj.hide_set(True)
    return Done(f"Hid {label(scene, step.targets)}")


def _layers(
    layer: bpy.types.LayerCollection | None = None,
) -> Iterator[tuple[bpy.types.LayerCollection, ...]]:
    """Yield the path to each collection of the view layer, from the top."""
    for child in (layer or bpy.context.view_layer.layer_collection).children:
        yield (child,)
        yield from ((child, *path) for path in _layers(child))


def _is_shut(layer: bpy.types.LayerCollection) -> bool:
    return layer.exclude or layer.hide_viewport or layer.collection.hide_viewport


def _open(layer: bpy.types.LayerCollection) -> None:
    layer.exclude = layer.hide_viewport = False
    if not layer.collection.library:
        layer.collection.hide_viewport = False


def _shut_around(obj: Object) -> list[bpy.types.LayerCollection]:
    """Return the fewest hidden collections that keep an object out of sight."""
    if bpy.context.scene.collection in obj.users_collection:
        return []
    paths = (path for path in _layers() if path[-1].collection in obj.users_collection)
    return min(
        ([layer for layer in path if _is_shut(layer)] for path in paths), key=len, default=[]
    )


@action("unhide")
def unhide(step: Step, scene: Scene) -> Done:
    """Bring things back, however they were hidden."""
    what = label(scene, step.targets)
    hidden = [obj for obj in members(step.targets) if not obj.visible_get()]
    own = set(roots(step.targets))
    wanted = [obj for obj in hidden if obj.session_uid not in _hidden_before]
    if not (wanted := wanted or [obj for obj in hidden if obj in own]):
        raise Refusal(f"Nothing to do: {what} was not hidden.")
    shut = [layer for obj in wanted for layer in _shut_around(obj)]
    if shut and not step.values.get("confirmed"):
        raise Confirm(f"{what} is in the hidden collection {shut[0].name}. Show all of it?")
    for layer in shut:
        _open(layer)
    bpy.context.view_layer.update()
    for obj in wanted:
        if obj.hide_viewport and not obj.library:
            obj.hide_viewport = False
        obj.hide_set(False)
    return Done(f"Brought back {what}")


def _local_view() -> bool:
    context = viewport()
    return bool(context and context["area"].spaces.active.local_view)


def _toggle_local_view() -> None:
    with bpy.context.temp_override(**viewport() or {}):
        bpy.ops.view3d.localview(frame_selected=True)


@action("unhide_all")
def unhide_all(step: Step, scene: Scene) -> Done:
    """Reveal what Alt+H would, and leave local view."""
    hidden = [obj for obj in bpy.context.view_layer.objects if obj.hide_get()]
    isolated = _local_view()
    if not hidden and not isolated:
        raise Refusal("Nothing is hidden, but for what is disabled or in a hidden collection.")
    for obj in hidden:
        obj.hide_set(False)
    if isolated:
        _toggle_local_view()
    return Done(f"Brought back {len(hidden)} hidden" if hidden else "Left isolation")


@action("isolate")
def isolate(step: Step, scene: Scene) -> Done:
    """Enter local view with just the targets, and keep the selection."""
    if viewport() is None:
        raise Refusal("There is no 3D viewport to isolate it in.")
    layer = bpy.context.view_layer
    objects = [obj for obj in members(step.targets) if obj.visible_get(view_layer=layer)]
    if all(obj.hide_select for obj in objects):
        raise Refusal(f"{label(scene, step.targets)} is hidden or locked.")
    if _local_view():
        _toggle_local_view()
    selected = list(layer.objects.selected)
    for obj in (*selected, *objects):
        obj.select_set(obj in objects)
    _toggle_local_view()
    for obj in (*objects, *selected):
        obj.select_set(obj in selected and obj in objects)
    return Done(f"Isolated {label(scene, step.targets)}. Say 'leave isolation' to see the rest")


@action("leave_isolation")
def leave_isolation(step: Step, scene: Scene) -> Done:
    """Leave local view."""
    if not _local_view():
        raise Refusal("Nothing is isolated.")
    _toggle_local_view()
    return Done("Left isolation")


def _checked(name: str) -> str:
    if len(name.encode()) > LONGEST_NAME:
        raise Refusal("That name is too long for Blender. Say a shorter one.")
    return name


@action("rename")
def rename(step: Step, scene: Scene) -> Done:
    """Rename things. Where the name is taken it is numbered, and its holder keeps it."""
    name, objects = _checked(step.values["name"]), roots(step.targets)
    require_local(objects)
    if overridden := next((obj for obj in objects if obj.override_library), None):
        raise Refusal(f"{overridden.name} overrides linked data, so it keeps its name.")
    options = (f"{name}.{number:03}" if number else name for number in count())
    for obj in objects:
        obj.name = next(free for free in options if bpy.data.objects.get(free, obj) == obj)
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


def _spoken(name: str) -> tuple[str, tuple[int, ...]]:
    """Return what is the same in "Props_2" and "props two"."""
    words = name_words(name)
    numbers = (*name_numbers(name), *(VALUES[word] for word in words if word in VALUES))
    letters = "".join(read_words(" ".join(word for word in words if word not in VALUES)))
    return letters.removesuffix("s"), numbers


def _named(name: str) -> bpy.types.LayerCollection | None:
    layers = [path[-1] for path in _layers()]
    found = [layer for layer in layers if layer.name == name]
    found = found or [layer for layer in layers if _spoken(layer.name) == _spoken(name)]
    if len({layer.name for layer in found}) > 1:
        raise Refusal(
            f"That could be {' or '.join(layer.name for layer in found)}. Type its exact name."
        )
    return found[0] if found else None


def find_collection(name: str) -> bpy.types.LayerCollection:
    """Return the collection with a spoken name, or refuse."""
    if layer := _named(name):
        return layer
    known = ", ".join(path[-1].name for path, _ in zip(_layers(), range(8), strict=False))
    raise Refusal(f"No collection is called '{name}'." + (f" There is {known}." if known else ""))


def _new_collection(name: str) -> bpy.types.Collection:
    collection = bpy.data.collections.new(_checked(name))
    bpy.context.scene.collection.children.link(collection)
    return collection


@action("collect")
def collect(step: Step, scene: Scene) -> Done:
    """Move things to a collection, out of the others in this scene."""
    name, objects = step.values["name"], members(step.targets)
    require_editable(objects)
    layer = _named(name)
    if not layer and not (step.values.get("new") or step.values.get("confirmed")):
        raise Confirm(f"No collection is called '{name}'. Create it?")
    here = {bpy.context.scene.collection, *bpy.context.scene.collection.children_recursive}
    holders = {obj: here.intersection(obj.users_collection) for obj in objects}
    for held in set().union(*holders.values(), [layer.collection] if layer else []):
        if held.library or held.override_library:
            raise Refusal(f"The collection {held.name} is linked from another file.")
    target = layer.collection if layer else _new_collection(name)
    for obj, held in holders.items():
        if target not in held:
            target.objects.link(obj)
        for collection in held - {target}:
            collection.objects.unlink(obj)
    return Done(f"Moved {label(scene, step.targets)} to the collection {target.name}")


@action("new_collection")
def new_collection(step: Step, scene: Scene) -> Done:
    """Make an empty collection."""
    if layer := _named(step.values["name"]):
        raise Refusal(f"There is a collection called {layer.name} already.")
    return Done(f"Made the collection {_new_collection(step.values['name']).name}")


@action("show_collection")
def show_collection(step: Step, scene: Scene) -> Done:
    """Hide or show a collection."""
    layer = find_collection(step.values["name"])
    if step.values["show"]:
        _open(layer)
    else:
        layer.hide_viewport = True
    return Done(f"{'Showed' if step.values['show'] else 'Hid'} the collection {layer.name}")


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
