"""Looks as the session sees them. NumPy and the model load only when a word needs them."""

from __future__ import annotations

import logging
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any

import bpy

from .. import session
from ..reader.changes import dragging
from ..teaching.state import memory, redraw
from ..ui.timers import forget, later

if TYPE_CHECKING:
    from ...bishop.arrays import Floats, Ints
    from ...bishop.looks.recognition import Recogniser
    from ...bishop.scene.snapshot import Scene
    from .gallery import Gallery
    from .looking import Looking
    from .studio import Studio

UNDECIDED = 0.5  # for a thing with no picture yet, so that the words still read as a command
IDLE = 90.0  # seconds after which the child gives its memory back
SLICE, _POLL = 0.008, 0.01  # seconds of work in one tick, and between looks at the child
_MOST_LISTED = 100  # with more changes at once, everything counts as changed
_SHARED = ("MATERIAL", "NODETREE", "IMAGE", "COLLECTION")  # changes that name no object


@dataclass
class State:
    """All that is kept between commands. None of it is saved."""

    recogniser: Recogniser | None = None
    gallery: Gallery | None = None
    studio: Studio | None = None
    looking: Looking | None = None  # while pictures are being taken in a window
    then: Callable[[str, str], object] | None = None
    proposals: list[tuple[int, str, str]] = field(default_factory=list)  # id, name, new name
    proposed: str = ""  # the question that asks about them


state = State()


def recogniser() -> Recogniser:
    """Return the shipped model with the user's present lessons."""
    from ...bishop.looks.model import shipped_model
    from ...bishop.looks.recognition import Recogniser

    file, nouns = memory().file, session.conversation().resolver.lexicon.nouns
    lessons, known = file.read().looks if file else (), state.recogniser
    if known is None or known.lessons is not lessons or known.nouns is not nouns:
        known = state.recogniser = Recogniser(shipped_model(), nouns, lessons)
    return known


def gallery() -> Gallery:
    """Return what has been looked at."""
    from .gallery import Gallery

    state.gallery = state.gallery or Gallery()
    return state.gallery


class Glance:
    """Looks for one interpretation. It answers from the pictures that exist, and never waits."""

    def __init__(self, final: bool) -> None:
        self._final = final
        self._scores: dict[tuple[str, bytes], Floats | None] = {}
        self.unseen: dict[int, None] = {}  # ids of things that need a picture, in the order asked

    def score(self, phrase: str, scene: Scene, rows: Ints) -> Floats | None:
        """Return the chance that each row is a `phrase`, or None for an unknown word."""
        if (asked := (phrase, rows.tobytes())) not in self._scores:
            self._scores[asked] = self._score(phrase, scene, rows)
        return self._scores[asked]

    def _score(self, phrase: str, scene: Scene, rows: Ints) -> Floats | None:
        import numpy as np

        try:
            judge = recogniser()
        except OSError as error:  # names must go on working without the model
            logging.getLogger(__name__).warning("%s", error)
            return None
        if (idea := judge.idea(phrase)) is None:
            return None
        if not len(rows):  # only asked whether the word is known
            return np.zeros(0)
        vectors, which, unseen = gallery().viewing(scene, rows)
        chances = judge.chances(idea, judge.model.sight(vectors)) if len(vectors) else []
        scores = np.append(chances, 0)[which]
        if not self._final:
            scores[unseen & (which < 0)] = UNDECIDED
            self.unseen.update(dict.fromkeys(scene.ids[rows[unseen]].tolist()))
        return scores


def glance(final: bool = False) -> Glance:
    """Return looks for one interpretation. If `final`, things with no picture match nothing."""
    return Glance(final)


def studio() -> Studio:
    """Return the child process, starting one if need be."""
    from .studio import Studio

    if state.studio and not state.studio.waiting and not state.studio.alive():
        _close_studio()
    state.studio = state.studio or Studio()
    later(_rest, IDLE)
    return state.studio


def _close_studio() -> None:
    if state.studio:
        state.studio.close()
    state.studio = None


def _rest() -> float | None:
    return IDLE if state.looking else _close_studio()


def _begin(scene: Scene, ids: Sequence[int]) -> Looking:
    from .looking import Looking

    cancel()
    return Looking(scene, ids, gallery(), studio)


def progress(looking: Looking) -> tuple[float, str]:
    """Return how far the pictures have got, as a share and in words."""
    if state.studio and (share := state.studio.fetched) is not None:
        return share, f"Downloading the encoder: {share:.0%}"
    return looking.done / max(looking.total, 1), f"Looked at {looking.done:,} of {looking.total:,}"


def study(scene: Scene, ids: Sequence[int]) -> str:
    """Take the pictures that some things lack. Return a note for the user, or raise `OSError`."""
    looking, told = _begin(scene, ids), time.monotonic()
    try:
        while not looking.finished:
            if looking.advance(0.1):
                time.sleep(0.002)
            if time.monotonic() > told + 2:  # a progress bar would start a thread in Blender
                told = time.monotonic()
                print(f"Bishop: {progress(looking)[1]}", file=sys.stderr)
    except BaseException:
        _close_studio()
        raise
    return looking.note


def study_later(scene: Scene, ids: Sequence[int], then: Callable[[str, str], object]) -> None:
    """Take the pictures between redraws, and then call `then` with a note and an error."""
    state.looking, state.then = _begin(scene, ids), then
    later(_tick)


def _tick() -> float | None:
    looking, then, error = state.looking, state.then, ""
    if looking is None or then is None:
        return None
    if session.busy():
        return 0.1
    before = looking.done
    try:
        waiting = looking.advance(SLICE)
        if not looking.finished:
            if looking.done != before or (state.studio and state.studio.fetched is not None):
                redraw_sidebars()
            return _POLL if waiting else 0.001
    except OSError as fault:
        _close_studio()
        error = str(fault)
    except BaseException:
        cancel()
        raise
    state.looking = state.then = None
    redraw()
    then(looking.note, error)
    return _POLL if state.looking else None


def redraw_sidebars() -> None:
    """Redraw the panels alone, since a heavy viewport is slow to draw."""
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions if area.type == "VIEW_3D" else ():
                if region.type == "UI":
                    region.tag_redraw()


def cancel() -> None:
    """Drop the command that is waiting for pictures. Those already taken are kept."""
    state.looking = state.then = None


@bpy.app.handlers.persistent
def _on_change(_scene: Any, depsgraph: bpy.types.Depsgraph) -> None:
    if state.gallery is None or depsgraph.mode != "VIEWPORT" or dragging():
        return
    if any(map(depsgraph.id_type_updated, _SHARED)):
        state.gallery.touch()
    elif depsgraph.id_type_updated("OBJECT"):
        uids = [u.id.original.session_uid for u in islice(depsgraph.updates, _MOST_LISTED)]
        state.gallery.touch(uids if len(uids) < _MOST_LISTED else None)


@bpy.app.handlers.persistent
def _on_travel(*_: object) -> None:
    if state.gallery:
        state.gallery.touch()


@bpy.app.handlers.persistent
def _on_load(*_: object) -> None:
    cancel()
    if state.gallery:
        state.gallery.leave_file()


_HANDLERS = {
    "depsgraph_update_post": _on_change,
    "frame_change_post": _on_travel,
    "undo_post": _on_travel,
    "redo_post": _on_travel,
    "load_post": _on_load,
}


def register() -> None:
    """Start watching for changes that would make a picture stale."""
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).append(handler)


def unregister() -> None:
    """Stop watching, end the child, and forget everything."""
    for event, handler in _HANDLERS.items():
        if handler in (handlers := getattr(bpy.app.handlers, event)):
            handlers.remove(handler)
    forget(_tick)
    forget(_rest)
    _close_studio()
    vars(state).update(vars(State()))
