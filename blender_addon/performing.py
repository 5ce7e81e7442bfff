"""Carries out a plan whole or not at all, as one step on Blender's own undo stack."""

import logging
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import bpy

from ..bishop.dialogue.outcome import MADE, Outcome, Step
from ..bishop.dialogue.planning import wrong_mode
from ..bishop.looks.errors import Unseen
from ..bishop.scene.snapshot import Scene
from ..lexicon.verbs import load_grammar
from . import reader
from .actions.registry import Confirm, Refusal, actions, viewport

_VIEW_FIELDS = ("view_perspective", "view_rotation", "view_location", "view_distance")
_ABANDONED = "Half a command"  # the step that is made only to be undone
_LONGEST_TITLE = 60  # bytes of an undo step's name
log = logging.getLogger(__name__)
# Blender does not tell the names of its undo steps, so these are the known ones around the present.
_behind: deque[str] = deque(maxlen=256)
_ahead: deque[str] = deque(maxlen=256)


class Stopped(Exception):
    """A plan did not go through, and the scene is as it was."""

    def __init__(self, index: int, cause: Refusal | Confirm | Unseen) -> None:
        self.index, self.cause = index, cause


@dataclass(frozen=True)
class Effect:
    """What a command did, and so how to take it back."""

    outcome: Outcome
    message: str = ""
    made: tuple[int, ...] | None = None  # what "it" means now, if not the targets
    steps: int = 0  # how far it went along the undo stack; negative for an undo
    view: dict[str, Any] | None = None  # the viewport before it
    reverts: tuple[Callable[[], None], ...] = ()  # for what undo does not reach, latest first
    displaced: "Effect | None" = None  # the command that it reverted first


def travel(steps: int) -> int:
    """Redo that many steps, or undo if it is negative. Return how many there were."""
    operator = bpy.ops.ed.redo if steps > 0 else bpy.ops.ed.undo
    done = 0
    while done < abs(steps) and operator.poll() and "FINISHED" in operator():
        done += 1
        source, target = (_ahead, _behind) if steps > 0 else (_behind, _ahead)
        target.append(source.pop() if source else "")
    return done


def forget_titles() -> None:
    """Note that the user has changed the undo stack, so its steps are no longer known."""
    _behind.clear()
    _ahead.clear()


def push(title: str) -> None:
    """Make the scene as it is now an undo step."""
    bpy.ops.ed.undo_push(message=title.encode()[:_LONGEST_TITLE].decode(errors="ignore"))
    _behind.append(title.removeprefix("Bishop: "))
    _ahead.clear()


def _region() -> Any:
    context = viewport()
    return context["area"].spaces.active.region_3d if context else None


def _view_now() -> dict[str, Any] | None:
    if region := _region():
        values = {name: getattr(region, name) for name in _VIEW_FIELDS}
        return {name: v.copy() if hasattr(v, "copy") else v for name, v in values.items()}
    return None


def revert(effect: Effect) -> None:
    """Take back a command, which must be the last thing done."""
    travel(-effect.steps)
    for take_back in effect.reverts:
        take_back()
    if effect.view and (region := _region()):
        for name, value in effect.view.items():
            setattr(region, name, value)


def _travelled(outcome: Outcome, last: Effect | None) -> Effect:
    undoing = outcome.plan[0].verb == "undo"
    if undoing and last and last.reverts:
        revert(last)
        return Effect(outcome, f"Undid '{last.outcome.message}'", steps=-last.steps)
    sign = -1 if undoing else 1
    if not undoing and _ahead and _ahead[-1] == _ABANDONED:
        raise Stopped(0, Refusal("There is nothing to redo."))
    done = travel(sign * sum(step.values.get("times", 1) for step in outcome.plan))
    if not done:
        raise Stopped(0, Refusal(f"There is nothing to {outcome.plan[0].verb}."))
    title = (_ahead if undoing else _behind)[-1]
    what = f"'{title}'" if title and done == 1 else f"{done} step{'s' * (done > 1)}"
    message = f"{'Undid' if undoing else 'Redid'} {what}"
    return Effect(outcome, message, steps=sign * done)


def reinstate(effect: Effect) -> Effect | None:
    """Do again a command that was reverted for the sake of one that fell through."""
    try:
        return perform(effect.outcome)
    except Stopped:
        return None


def _bound(step: Step, made: tuple[int, ...], scene: Scene) -> Step:
    """Return a step with what was just made in place of `MADE`, if all its things still exist."""

    def bind(ids: tuple[int, ...]) -> tuple[int, ...]:
        ids = made if ids == (MADE,) else ids
        if len(scene.rows(ids)) < len(ids):
            raise Refusal("A thing that you named is gone. Say the command again.")
        return ids

    return replace(step, targets=bind(step.targets), grounds=bind(step.grounds))


def perform(outcome: Outcome, scene: Scene | None = None, last: Effect | None = None) -> Effect:
    """Carry out a plan, or raise `Stopped`.

    `scene`, if given, is a current snapshot, and `last` is the command just before.
    """
    verbs = [load_grammar().verbs[step.verb] for step in outcome.plan]
    if verbs[0].changes == "history":
        return _travelled(outcome, last)
    effect = Effect(outcome, view=_view_now() if any(v.changes == "view" for v in verbs) else None)
    messages: list[str] = []
    made: tuple[int, ...] = ()
    pushes = False
    for index, (step, verb) in enumerate(zip(outcome.plan, verbs, strict=True)):
        try:
            if not verb.works_in(bpy.context.mode):
                raise Refusal(wrong_mode(verb.title, verb.mode))
            scene = scene if scene is not None and not index else reader.snapshot()
            done = actions()[step.verb](_bound(step, made, scene), scene)
        except Exception as error:
            expected = isinstance(error, Refusal | Confirm | Unseen)
            if pushes or (verb.undoable and not expected):
                push(f"Bishop: {_ABANDONED}")
                effect = replace(effect, steps=1)
            revert(effect)
            if not expected:
                log.exception("%r failed", outcome.heard)
                error = Refusal(f"'{verb.title}' failed, and nothing was changed: {error}")
            raise Stopped(index, error) from None
        pushes |= verb.undoable
        if done.revert:
            effect = replace(effect, reverts=(done.revert, *effect.reverts))
        messages.append(done.message.rstrip("."))
        if done.things is not None:
            first = outcome.plan[0]  # "two more" and "one on each" make several, step by step
            repeats = verb.creates and (step.verb, step.values) == (first.verb, first.values)
            made = tuple(done.things)
            effect = replace(effect, made=(*(effect.made or ()) * repeats, *made))
        elif step.targets not in ((), (MADE,)):
            effect = replace(effect, made=None)
    pushes = pushes and bpy.ops.ed.undo_push.poll()  # not once another file has been loaded
    if pushes:
        bpy.context.view_layer.update()
        push(f"Bishop: {outcome.message}")
    times = len(messages) // len(set(messages))
    message = ". ".join(dict.fromkeys(messages)) + (f", {times} times" if times > 1 else "")
    return replace(effect, message=message, steps=int(pushes))
