"""Reads the live scene into frozen snapshots.

NumPy is imported on the first read, so that enabling the add-on stays quick.
"""

from typing import TYPE_CHECKING

import bpy

from . import viewports
from .viewports import Viewport, viewport

if TYPE_CHECKING:
    from ...bishop.scene.snapshot import Scene
    from .views import Gaze

__all__ = ["Viewport", "gaze", "objects", "register", "snapshot", "unregister", "viewport"]


def gaze() -> "Gaze":
    """Return the user's view and pointer now, to give to `snapshot` when they finish speaking."""
    from . import views

    return views.gaze()


def snapshot(seen: "Gaze | None" = None) -> "Scene":
    """Return the scene as it is now, from the user's view, or from an earlier one."""
    from . import first

    return first.snapshot(seen or gaze())


def objects(id: int) -> list[bpy.types.Object]:
    """Return the objects that make up a thing, root first; none if it is gone."""
    from . import first

    return first.objects(id)


def register() -> None:
    """Start following the scene."""
    bpy.utils.register_class(viewports.BISHOP_OT_locate_pointer)


def unregister() -> None:
    """Stop following the scene."""
    bpy.utils.unregister_class(viewports.BISHOP_OT_locate_pointer)
