"""What Bishop shows in the 3D view, and when the view must be drawn again.

A timer works out what to show; drawing only paints it. A heavy scene is slow to draw, so the
view is redrawn only when that changes, and never for the input level.
"""

import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import bpy

from ... import listening, session
from .. import account
from ..preferences import preferences
from ..timers import forget, later
from .content import Banner, Wanted, banner_for, next_change, wanted_marks

if TYPE_CHECKING:
    from .marks import Mark

FOLLOW_SECONDS = 0.1  # how often marks catch up with things that are being moved
LAPSE_SECONDS = 1.0  # how often to see whether an open question has lapsed
LEVEL_STEP = 0.08  # a smaller change is a fan's flutter, and not worth drawing the sidebar for


@dataclass
class Display:
    """What is on show."""

    banner: Banner | None = None
    wanted: Wanted = field(default_factory=Wanted)
    marks: "tuple[Mark, ...]" = ()
    moved: bool = False  # the scene has changed since the marks were placed
    told: tuple[object, ...] = ()  # the microphone's status when last acted on, its level aside
    level: float = 0.0


display = Display()
_handlers: list[object] = []
_MOVES = (bpy.app.handlers.depsgraph_update_post, bpy.app.handlers.frame_change_post)


def _refresh() -> float | None:
    now = time.monotonic()
    last = account.last()
    question = account.open_question()
    banner = banner_for(last, question, now)
    wanted = wanted_marks(last, account.numbered(), listening.status.highlight, now)
    outdated = wanted != display.wanted or display.moved
    # Reading the scene would slow a drag, and is not safe during a render.
    replace = outdated and not (wanted and session.busy())
    if replace:
        display.wanted, display.moved, display.marks = wanted, False, ()
        if wanted:
            from ... import reader
            from .marks import place

            display.marks = place(wanted, reader.snapshot())
    if replace or banner != display.banner:
        display.banner = banner
        _redraw("WINDOW", "HEADER", "UI")
    if outdated and not replace:
        return FOLLOW_SECONDS
    return next_change(last, now) or (LAPSE_SECONDS if question else None)


def _redraw(*kinds: str) -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                for region in area.regions:
                    if region.type in kinds and _shows_bishop(region):
                        region.tag_redraw()
            elif area.type == "PREFERENCES":
                area.tag_redraw()


def _shows_bishop(region: bpy.types.Region) -> bool:
    open_ = region.width > 1  # a hidden region is one pixel wide
    return open_ and (region.type != "UI" or region.active_panel_category == "Bishop")


def _on_outcome(_: object) -> None:
    display.moved = bool(display.wanted)
    _redraw("UI")
    later(_refresh)


def _on_status() -> None:
    status = listening.status
    told = (
        status.state,
        status.message,
        status.words,
        status.highlight,
        status.testing,
        status.progress,
    )
    if told != display.told:
        later(_refresh)
    elif abs(status.level - display.level) < LEVEL_STEP:
        return
    display.told, display.level = told, status.level
    _redraw("UI")


@bpy.app.handlers.persistent
def _on_move(*_: object) -> None:
    # A render calls this from its own thread, where timers must not be touched.
    if display.wanted and not display.moved and not bpy.app.is_job_running("RENDER"):
        display.moved = True
        later(_refresh, FOLLOW_SECONDS)


@bpy.app.handlers.persistent
def _on_load(*_: object) -> None:
    display.marks, display.moved = (), True
    later(_refresh)


def _draw() -> None:
    if display.wanted.numbers != account.numbered():  # dropped without an utterance
        later(_refresh)
    if display.banner or display.marks:
        from .painting import paint

        chosen = preferences()
        paint(bpy.context, display.banner, display.marks, chosen.text_size if chosen else 1.0)


def register() -> None:
    """Start showing. Without a window there is nothing to show, and commands pay nothing."""
    if bpy.app.background:
        return
    session.observers.append(_on_outcome)
    listening.observers.append(_on_status)
    for handlers in _MOVES:
        handlers.append(_on_move)
    bpy.app.handlers.load_post.append(_on_load)
    _handlers.append(bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_PIXEL"))


def unregister() -> None:
    """Stop, and wipe the view."""
    global display
    if not _handlers:
        return
    bpy.types.SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")
    bpy.app.handlers.load_post.remove(_on_load)
    for handlers in _MOVES:
        handlers.remove(_on_move)
    listening.observers.remove(_on_status)
    session.observers.remove(_on_outcome)
    forget(_refresh)
    display = Display()
    _redraw("WINDOW", "HEADER", "UI")
