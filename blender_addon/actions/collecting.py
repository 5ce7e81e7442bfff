"""Collections: finding them by a spoken name, filling them, and showing them."""

from collections.abc import Iterator

import bpy

from ...bishop.commands.words import read_words
from ...bishop.dialogue.outcome import Step
from ...bishop.language.numbers import VALUES
from ...bishop.scene.names import name_numbers, name_words
from ...bishop.scene.snapshot import Scene
from .organising import checked_name
from .registry import (
    Confirm,
    Done,
    Refusal,
    action,
    label,
    members,
    require_editable,
)


def _layers(
    layer: bpy.types.LayerCollection | None = None,
) -> Iterator[tuple[bpy.types.LayerCollection, ...]]:
    """Yield the path to each collection of the view layer, from the top."""
    for child in (layer or bpy.context.view_layer.layer_collection).children:
        yield (child,)
        yield from ((child, *path) for path in _layers(child))


def _is_shut(layer: bpy.types.LayerCollection) -> bool:
    return layer.exclude or layer.hide_viewport or layer.collection.hide_viewport


def open_layer(layer: bpy.types.LayerCollection) -> None:
    """Show a collection, however it was hidden."""
    layer.exclude = layer.hide_viewport = False
    if not layer.collection.library:
        layer.collection.hide_viewport = False


def shut_around(objects: list[bpy.types.Object]) -> list[bpy.types.LayerCollection]:
    """Return the hidden collections that keep some objects out of sight."""
    ways = [(path[-1].collection, [each for each in path if _is_shut(each)]) for path in _layers()]
    unseen = set(objects) if any(shut for _, shut in ways) else set()
    for collection, shut in ((bpy.context.scene.collection, []), *ways):
        if unseen and not shut:
            unseen.difference_update(collection.objects)
    return [layer for held, shut in ways if unseen.intersection(held.objects) for layer in shut]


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
    collection = bpy.data.collections.new(checked_name(name))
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
    moving = set(objects)
    holders = {held: own for held in here if (own := moving.intersection(held.objects))}
    for held in (*holders, *([layer.collection] if layer else [])):
        if held.library or held.override_library:
            raise Refusal(f"The collection {held.name} is linked from another file.")
    target = layer.collection if layer else _new_collection(name)
    for obj in objects:
        if obj not in holders.get(target, ()):
            target.objects.link(obj)
    for held, own in holders.items():
        for obj in own if held != target else ():
            held.objects.unlink(obj)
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
        open_layer(layer)
    else:
        layer.hide_viewport = True
    return Done(f"{'Showed' if step.values['show'] else 'Hid'} the collection {layer.name}")
