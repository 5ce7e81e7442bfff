"""One-off timers that survive loading a file and are never registered twice."""

from collections.abc import Callable

import bpy

Timer = Callable[[], float | None]


def later(function: Timer, seconds: float = 0.0) -> None:
    """Call `function` after `seconds`, instead of whenever it was due."""
    forget(function)
    bpy.app.timers.register(function, first_interval=seconds, persistent=True)


def forget(function: Timer) -> None:
    """Make sure that `function` is not called."""
    if bpy.app.timers.is_registered(function):
        bpy.app.timers.unregister(function)
