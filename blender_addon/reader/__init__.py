"""Reads the live scene into frozen snapshots.

NumPy is imported on the first read, so that enabling the add-on stays quick.
"""

from typing import TYPE_CHECKING, Any

import bpy

from . import changes, viewports
from .viewports import Viewport, viewport

if TYPE_CHECKING:
    from ...bishop.scene.snapshot import Scene
    from .live import Reader
    from .paints import Paints
    from .views import Gaze

__all__ = [
    "Viewport",
    "fresh_snapshot",
    "gaze",
    "known_paints",
    "objects",
    "register",
    "snapshot",
    "unregister",
    "viewport",
]

_reader: "Reader | None" = None
_layer: tuple[int, str] | None = None  # the scene and view layer that `_reader` knows


def gaze() -> "Gaze":
    """Return the user's view and pointer now, to give to `snapshot` when they finish speaking."""
    from . import views

    return views.gaze()


def snapshot(seen: "Gaze | None" = None) -> "Scene":
    """Return the scene as it is now, from the user's view, or from an earlier one."""
    global _reader, _layer
    from .live import Reader

    bpy.context.evaluated_depsgraph_get()  # has Blender report edits that it has yet to evaluate
    taken = changes.take()
    layer = (bpy.context.scene.session_uid, bpy.context.view_layer.name)
    # Should the reading fail half-way, the next one starts afresh.
    reader, _reader = _reader, None
    if reader is None or taken.restart or layer != _layer:
        reader = Reader()
    scene = reader.snapshot(taken, seen or gaze())
    _reader, _layer = reader, layer
    return scene


def fresh_snapshot() -> "Scene":
    """Read the whole scene, using nothing that is already known. `snapshot` always equals this."""
    from .live import Reader

    return Reader().snapshot(changes.Changes(), gaze())


def objects(id: int) -> list[Any]:
    """Return a thing's objects as of the last snapshot, root first; none if it is gone."""
    found = _reader.objects(id) if _reader and not changes.restarted() else None
    if found is None:
        snapshot()
        found = _reader and _reader.objects(id)
    return found or []


def known_paints() -> "Paints":
    """Return the materials and images as read for the last snapshot."""
    if _reader is None or changes.restarted():
        snapshot()
    assert _reader is not None
    return _reader.table.store.paints


def register() -> None:
    """Start following the scene."""
    bpy.utils.register_class(viewports.BISHOP_OT_locate_pointer)
    changes.register()


def unregister() -> None:
    """Stop following the scene, and let go of all that was read."""
    global _reader
    _reader = None
    changes.unregister()
    viewports.forget()
    bpy.utils.unregister_class(viewports.BISHOP_OT_locate_pointer)
