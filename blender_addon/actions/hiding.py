"""Hiding things, bringing them back, and isolating them."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from ...bishop.dialogue.outcome import Step
from ...bishop.scene.snapshot import Scene
from .collecting import open_layer, shut_around
from .registry import (
    Confirm,
    Done,
    Refusal,
    action,
    label,
    members,
    roots,
    viewport,
)

Object = bpy.types.Object
# `hide_set` goes over the whole view layer each time, so for more than this the operators are used.
FEW = 20
# Parts that were hidden already when their whole was, and so stay hidden when it comes back.
_hidden_before: set[int] = set()


@contextmanager
def _selecting(objects: list[Object]) -> Iterator[None]:
    """Select just these objects for a while, for an operator to work on."""
    before, wanted = set(bpy.context.view_layer.objects.selected), set(objects)
    for obj in before ^ wanted:
        obj.select_set(obj in wanted)
    try:
        yield
    finally:
        for obj in before ^ wanted:
            obj.select_set(obj in before)


def _conceal(objects: list[Object]) -> None:
    if len(objects) > FEW and (context := viewport()):
        with _selecting(objects), bpy.context.temp_override(**context):
            bpy.ops.object.hide_view_set(unselected=False)
    rest = [obj for obj in objects if not obj.hide_get()]
    for obj in rest:
        obj.select_set(False)
    for obj in rest:
        obj.hide_set(True)


def _reveal(objects: list[Object]) -> None:
    if len(objects) > FEW and (context := viewport()):
        hidden = {obj for obj in bpy.context.view_layer.objects if obj.hide_get()}
        with bpy.context.temp_override(**context):
            bpy.ops.object.hide_view_clear(select=False)
        _conceal(list(hidden.difference(objects)))
    for obj in [obj for obj in objects if obj.hide_get()]:
        obj.hide_set(False)


@action("hide")
def hide(step: Step, scene: Scene) -> Done:
    """Hide things in the viewport."""
    objects = members(step.targets)
    showing = [obj for obj in objects if obj.visible_get()]
    if not showing:
        raise Refusal(f"Nothing to do: {label(scene, step.targets)} was hidden already.")
    _hidden_before.update(obj.session_uid for obj in objects)
    _hidden_before.difference_update(obj.session_uid for obj in showing)
    _conceal(showing)
    return Done(f"Hid {label(scene, step.targets)}")


@action("unhide")
def unhide(step: Step, scene: Scene) -> Done:
    """Bring things back, however they were hidden."""
    what = label(scene, step.targets)
    hidden = [obj for obj in members(step.targets) if not obj.visible_get()]
    own = set(roots(step.targets))
    wanted = [obj for obj in hidden if obj.session_uid not in _hidden_before]
    if not (wanted := wanted or [obj for obj in hidden if obj in own]):
        raise Refusal(f"Nothing to do: {what} was not hidden.")
    shut = shut_around(wanted)
    if shut and not step.values.get("confirmed"):
        raise Confirm(f"{what} is in the hidden collection {shut[0].name}. Show all of it?")
    for layer in shut:
        open_layer(layer)
    for obj in wanted:
        if obj.hide_viewport and not obj.library:
            obj.hide_viewport = False
    _reveal(wanted)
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
    _reveal(hidden)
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
    with _selecting(objects):
        _toggle_local_view()
    return Done(f"Isolated {label(scene, step.targets)}. Say 'leave isolation' to see the rest")


@action("leave_isolation")
def leave_isolation(step: Step, scene: Scene) -> Done:
    """Leave local view."""
    if not _local_view():
        raise Refusal("Nothing is isolated.")
    _toggle_local_view()
    return Done("Left isolation")
