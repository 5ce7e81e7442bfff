"""One-off timers that survive loading a file and are never registered twice."""

from collections.abc import Callable

import bpy

Timer = Callable[[], float | None]

_OVERDUE = -60.0  # with zero, a timer that is set by another would wait out a whole redraw


def later(function: Timer, seconds: float = _OVERDUE) -> None:
    """Call `function` after `seconds`, or before the next redraw, instead of when it was due."""
    forget(function)
    bpy.app.timers.register(function, first_interval=seconds, persistent=True)


def forget(function: Timer) -> None:
    """Make sure that `function` is not called."""
    if bpy.app.timers.is_registered(function):
        bpy.app.timers.unregister(function)
