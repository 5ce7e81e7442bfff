"""Keeps the panel's pair current, and notices when the user corrects a result by hand.

The panel only reads what is measured here, since drawing is no time to evaluate a scene.
"""

from __future__ import annotations

import time
from dataclasses import replace
from typing import TYPE_CHECKING

import bpy

from .. import reader, session
from ..ui import timers
from .state import Pair, announce, memory, redraw, shown

if TYPE_CHECKING:
    from ...bishop.dialogue.outcome import Outcome
    from ...bishop.scene.snapshot import Scene

CORRECTION_SECONDS = 4.0
_POLL_SECONDS = 0.1
_SETTLE_SECONDS = 0.15  # so that a drag or an orbit is measured once, when it rests


class _Watch:
    until = 0.0  # by time.monotonic: a click before then is a correction
    left: tuple[int, ...] = ()  # the selection as the command left it
    seen: object = None  # what the selected pair looked like when the panel was last drawn


def _selection() -> list[bpy.types.Object]:
    """Return up to three of the selected objects, which is enough to tell one, two and more."""
    return bpy.context.view_layer.objects.selected[:3]


def _selected_ids() -> tuple[int, ...]:
    return tuple(obj.session_uid for obj in _selection())


def _thing(scene: Scene, row: int) -> int:
    while scene.whole[row] >= 0:
        row = int(scene.whole[row])
    return row


def selected_pair() -> Pair | None:
    """Return the two selected objects. As in parenting, the one selected last is the ground."""
    chosen, active = _selection(), bpy.context.view_layer.objects.active
    if len(chosen) != 2:
        return None
    scene = reader.snapshot()
    rows = scene.rows(o.session_uid for o in sorted(chosen, key=lambda o: o == active)).tolist()
    if len(rows) != 2:
        return None
    things = [_thing(scene, row) for row in rows]
    figure, ground = things if things[0] != things[1] else rows
    return Pair(shown.word, scene, figure, ground)


def on_outcome(outcome: Outcome) -> None:
    """Light the path that a command's description took, and watch for a correction."""
    if outcome.kind != "command":
        return
    shown.offer, _Watch.until = None, 0.0
    scene = session.last_scene()
    if scene is None or not outcome.targets or outcome.verb == "learn":
        return
    pairs = [(word, scene.rows(ids).tolist()) for word, *ids in outcome.relations[:8]]
    shown.spoken = [Pair(word, scene, *rows) for word, rows in pairs if len(rows) == 2]
    shown.spoken.sort(key=lambda pair: scene.ids[pair.figure] not in outcome.targets)
    if shown.spoken:
        first = shown.spoken[0]
        if first.word in memory().phrases():
            shown.show(first.word)
        if outcome.targets == (scene.ids[first.figure],):
            _Watch.until, _Watch.left = time.monotonic() + CORRECTION_SECONDS, _selected_ids()
            timers.later(look_for_correction, _POLL_SECONDS)


def look_for_correction() -> float | None:
    """Offer the object that the user has just clicked as an example of the word they used."""
    if time.monotonic() > _Watch.until or not shown.spoken:
        return None
    chosen = _selected_ids()
    if len(chosen) == 1 and chosen != _Watch.left:
        _Watch.left, said = chosen, shown.spoken[0]
        rows = [_thing(said.scene, row) for row in said.scene.rows(chosen).tolist()]
        other = rows and rows[0] not in (_thing(said.scene, said.figure), said.ground)
        offered = other and said.word in session.conversation().resolver.prepositions()
        shown.offer = replace(said, figure=rows[0], facts={}) if offered else None
        if shown.offer:
            announce("question", f"Clicked {shown.offer.names[0]}", shown.offer.question)
        redraw()
    return _POLL_SECONDS


def notice(context: bpy.types.Context) -> None:
    """While the panel is drawn: have the pair measured soon, if it may have changed."""
    chosen = _selection()
    seen = [
        (obj.session_uid, obj == context.active_object, obj.matrix_world.copy(), *obj.dimensions)
        for obj in (chosen if len(chosen) == 2 else ())
    ]
    view = context.space_data.region_3d.view_matrix.copy() if seen else None
    pair = shown.pair
    if (seen, view) != _Watch.seen or (pair and shown.word not in pair.facts):
        _Watch.seen = seen, view
        timers.later(measure, _SETTLE_SECONDS)


def measure() -> float | None:
    """Measure the pair whose path is to be lit."""
    if session.busy():
        return _SETTLE_SECONDS
    shown.selected = selected_pair()
    if (pair := shown.pair) and shown.word not in pair.facts:
        pair.facts[shown.word] = memory().measure(shown.word, pair.scene, pair.figure, pair.ground)
    redraw()
    return None


@bpy.app.handlers.persistent
def _on_load(*_: object) -> None:
    shown.leave_file()
    _Watch.seen = None


def register() -> None:
    """Start watching."""
    session.observers.append(on_outcome)
    bpy.app.handlers.load_pre.append(_on_load)


def unregister() -> None:
    """Stop watching."""
    bpy.app.handlers.load_pre.remove(_on_load)
    if on_outcome in session.observers:
        session.observers.remove(on_outcome)
    timers.forget(look_for_correction)
    timers.forget(measure)
    _on_load()
