"""Joins the conversation to Blender: snapshot, interpret, carry out, remember.

Enabling the add-on imports this module, so the heavy parts are imported when first needed.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import bpy

from . import reader, settings

if TYPE_CHECKING:
    from ..bishop.dialogue.conversation import Conversation
    from ..bishop.dialogue.outcome import Outcome
    from ..bishop.scene.snapshot import Scene
    from .performing import Effect

# Blender's own drags and strokes. Other add-ons' modal operators may run all day.
_DRAGS = ("TRANSFORM_OT", "GIZMOGROUP_OT", "MESH_OT", "SCULPT_OT", "PAINT_OT", "VIEW3D_OT_select")

_WELL_NAMED = 0.6  # a fit above that of a word in a material's name

history: deque[Outcome] = deque(maxlen=50)
observers: list[Callable[[Outcome], None]] = []
_hooks: dict[str, Any] = {}


@dataclass
class _Memory:
    """What is known of the open file, beyond the dialogue itself."""

    command: Effect | None = None  # what a correction would revert
    utterance: Effect | None = None  # what a stitched continuation would revert
    earlier: Effect | None = None  # `command` as it was before the last utterance
    scene: Scene | None = None  # what the last utterance was interpreted in
    looked_at: Scene | None = None  # the same, for an utterance not yet carried out
    selection: frozenset[int] = frozenset()  # as Bishop last left it
    operator: int = 0  # the last that the user ran, likewise
    changed: bool = True  # something other than Bishop has changed the scene since
    travelled: bool = False  # and that was an undo or a redo
    unrecorded: bool = True  # the undo stack may lack the present state


_memory = _Memory()
_conversation: Conversation | None = None
_working = False


def configure(**hooks: Any) -> None:
    """Set `prepositions` (or a function that makes them), `looks` or `home`."""
    global _conversation
    _hooks.update(hooks)
    if hooks.keys() - {"looks"}:
        _conversation = None


def conversation() -> Conversation:
    """Return the conversation, which is begun on first use."""
    global _conversation
    if _conversation is None:
        from ..bishop.dialogue.conversation import Conversation
        from ..bishop.grounding.resolver import Resolver

        hook = _hooks.get("prepositions")
        learned: Any = hook() if callable(hook) else hook
        home = _hooks.get("home") or settings.home()
        _conversation = Conversation(Resolver(learned, home))
    return _conversation


def last_scene() -> Scene | None:
    """Return the snapshot that the last utterance was interpreted in."""
    return _memory.scene


def busy() -> str:
    """Return why commands must wait, or "" if they need not."""
    if bpy.app.is_job_running("RENDER"):
        return "Blender is rendering."
    for window in bpy.context.window_manager.windows:
        if any(op and op.bl_idname.startswith(_DRAGS) for op in window.modal_operators):
            return "A drag is in progress."
    return ""


def _selection() -> frozenset[int]:
    return frozenset(obj.session_uid for obj in bpy.context.view_layer.objects.selected)


def _last_operator() -> int:
    operators = bpy.context.window_manager.operators
    return operators[-1].as_pointer() if len(operators) else 0


def acted_by_hand() -> bool:
    """Tell whether the user has selected, edited or undone anything since the last utterance."""
    bpy.context.view_layer.update()  # a script's changes are announced only now
    return _memory.changed or _memory.operator != _last_operator()


def _catch_up() -> None:
    """Tell the conversation what the user has done by hand."""
    if acted_by_hand():
        from .performing import forget_titles

        forget_titles()
        _memory.command = _memory.utterance = _memory.earlier = None
        conversation().interrupt(reselected=_selection() != _memory.selection)


def interpret(
    text: str, *, scene: Scene | None = None, open_mic: bool = False, revising: bool = False
) -> Outcome:
    """Return what an utterance comes to, and change nothing in Blender."""
    _catch_up()
    if revising and _memory.scene is not None:
        scene = _memory.scene
    return _read(text, reader.snapshot() if scene is None else scene, open_mic, revising, False)


def _read(text: str, scene: Scene, open_mic: bool, revising: bool, studied: bool) -> Outcome:
    _memory.looked_at = scene
    glance = _hooks["looks"].glance(final=studied) if _hooks.get("looks") else None
    outcome = conversation().interpret(
        text, scene, open_mic=open_mic, revising=revising, looks=glance, mode=bpy.context.mode
    )
    if studied:
        plan = tuple(replace(s, values={**s.values, "studied": True}) for s in outcome.plan)
        return replace(outcome, plan=plan)
    # A reading that was dropped may have asked for pictures that the chosen one does not need.
    is_named = outcome.kind == "command" and not outcome.by_looks and outcome.fit > _WELL_NAMED
    return replace(outcome, unseen=tuple(glance.unseen)) if glance and not is_named else outcome


def say(text: str, *, open_mic: bool = False) -> Outcome:
    """Interpret an utterance and carry it out."""
    outcome = interpret(text, open_mic=open_mic)
    return _finish(outcome, _memory.looked_at)


def carry_out(outcome: Outcome, *, revising: bool = False) -> Outcome:
    """Do what an outcome says, and return it as it turned out.

    With `revising`, what the last utterance did is taken back first.
    """
    _catch_up()
    return _finish(replace(outcome, revises=revising), None)


@contextmanager
def _at_work() -> Iterator[None]:
    """Mark changes as Bishop's own, and give operators the window that a timer lacks."""
    global _working
    windows = bpy.context.window_manager.windows
    context = {"window": windows[0]} if bpy.context.window is None and len(windows) else {}
    _working = True
    try:
        with bpy.context.temp_override(**context):
            yield
            bpy.context.view_layer.update()
    finally:
        _working = False


def _after_looking(outcome: Outcome) -> Outcome:
    """Have the pictures taken that an utterance needs, and then read it again."""
    looks, scene = _hooks["looks"], reader.snapshot()

    def resume(note: str, error: str) -> Outcome:
        _catch_up()
        if error:
            return _finish(replace(conversation().refused(outcome, error), unseen=()), None)
        again = _read(outcome.heard, reader.snapshot(), False, outcome.revises, True)
        return _finish(again, None, note)

    if bpy.app.background:
        try:
            note = looks.study(scene, outcome.unseen)
        except OSError as error:
            return resume("", str(error))
        return resume(note, "")
    looks.study_later(scene, outcome.unseen, resume)
    message = f"Looking at {len(outcome.unseen)} things…"
    return _announce(
        replace(outcome, kind="command", message=message, plan=(), candidates=(), targets=())
    )


def _announce(outcome: Outcome) -> Outcome:
    if history and (outcome.revises or history[-1].unseen):
        history.pop()
    history.append(replace(outcome, state=None))
    for observer in observers:
        observer(outcome)
    return outcome


def _finish(outcome: Outcome, scene: Scene | None, note: str = "") -> Outcome:
    made = None
    if outcome.kind == "ignored":
        outcome = replace(outcome, unseen=())
    elif looks := _hooks.get("looks"):
        looks.cancel()  # a command that still waits for pictures is now stale
    if outcome.unseen:
        return _after_looking(outcome)
    if (outcome.plan or outcome.revises) and (reason := busy()):
        outcome = conversation().refused(outcome, f"{reason} Say it again afterwards.")
        outcome = replace(outcome, revises=False, state=None)
    elif outcome.kind != "ignored" or outcome.revises:
        memory = _memory
        with _at_work():
            outcome, made = _apply(outcome, scene)
        if memory is not _memory:  # the command loaded a file, which has reset the conversation
            return _announce(outcome)
        if outcome.unseen:
            return _after_looking(outcome)
        _memory.scene = _memory.looked_at
        _memory.selection, _memory.operator = _selection(), _last_operator()
        _memory.changed = False
    conversation().commit(outcome, made)
    return _announce(replace(outcome, message=f"{outcome.message} {note}".strip()))


def _apply(outcome: Outcome, scene: Scene | None) -> tuple[Outcome, tuple[int, ...] | None]:
    """Revert what an outcome supersedes, and perform its plan."""
    from ..bishop.looks.errors import Unseen
    from .actions.registry import Confirm
    from .performing import Stopped, perform, push, reinstate, revert, travel

    memory = _memory
    if outcome.revises and (first := memory.utterance):
        revert(first)
        memory.command = reinstate(first.displaced) if first.displaced else memory.earlier
    memory.earlier, memory.utterance = memory.command, None
    if not outcome.plan:
        return outcome, None
    displaced = memory.command if outcome.replaces else None
    if outcome.replaces and not displaced:
        return conversation().refused(
            outcome, "The scene has changed since. Say the whole command."
        ), None
    if displaced:
        revert(displaced)
    elif (
        bpy.app.background and memory.unrecorded and not memory.travelled and _is_undoable(outcome)
    ):
        push("Before Bishop")  # scripts record no steps, and undo must not lose their work
    try:
        effect = perform(outcome) if displaced else perform(outcome, scene, memory.command)
    except Stopped as stop:
        if displaced and stop.index:
            memory.command = reinstate(displaced)
        elif displaced:
            travel(displaced.steps)
        if isinstance(stop.cause, Unseen):
            return replace(outcome, unseen=stop.cause.ids), None
        if isinstance(stop.cause, Confirm):
            return conversation().confirming(outcome, stop.index, str(stop.cause)), None
        return conversation().refused(outcome, str(stop.cause)), None
    memory.command = memory.utterance = replace(effect, displaced=displaced)
    if effect.steps:
        memory.unrecorded = memory.travelled = False
    targets = effect.made or outcome.targets
    message = effect.message + (", by its looks." if outcome.by_looks else "")
    return replace(outcome, message=message, targets=targets), effect.made


def _is_undoable(outcome: Outcome) -> bool:
    from ..lexicon.verbs import load_grammar

    return any(load_grammar().verbs[step.verb].undoable for step in outcome.plan)


def reset() -> None:
    """Forget the conversation, as when another file is loaded."""
    global _memory
    _memory = _Memory()
    history.clear()
    if _conversation is not None:
        _conversation.reset()


@bpy.app.handlers.persistent
def _on_load(*_: object) -> None:
    reset()


@bpy.app.handlers.persistent
def _on_change(_scene: object, depsgraph: bpy.types.Depsgraph) -> None:
    if not _working and not _memory.changed and len(depsgraph.updates):
        _memory.changed = _memory.unrecorded = True


@bpy.app.handlers.persistent
def _on_travel(*_: object) -> None:
    if not _working:
        _memory.changed = _memory.travelled = True


def _handlers() -> list[tuple[list[Any], Callable[..., None]]]:
    handlers = bpy.app.handlers
    return [
        (handlers.load_post, _on_load),
        (handlers.depsgraph_update_post, _on_change),
        (handlers.undo_post, _on_travel),
        (handlers.redo_post, _on_travel),
    ]


def register() -> None:
    """Start watching for file loads, and for what the user does by hand."""
    for handlers, handler in _handlers():
        if handler not in handlers:
            handlers.append(handler)


def unregister() -> None:
    """Stop watching, and forget everything."""
    global _conversation
    for handlers, handler in _handlers():
        if handler in handlers:
            handlers.remove(handler)
    _conversation = None
    reset()
