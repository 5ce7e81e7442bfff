"""Notes what Blender says has changed, at next to no cost, for the next snapshot to act on."""

from dataclasses import dataclass, field
from typing import Any

import bpy
from bpy.types import Object

# Past this many, listing them on every step of a drag costs more than reading them all once.
MOST_LISTED = 100
MOST_SIFTED = 3  # long reports that are searched for what matters, between two snapshots

GEOMETRY = frozenset({"MESH", "CURVE", "KEY", "META", "LATTICE", "ARMATURE", "LIGHT"})
SHADING = frozenset({"MATERIAL", "NODETREE", "IMAGE"})
TYPES = (*GEOMETRY, *SHADING, "OBJECT", "COLLECTION")


@dataclass
class Changes:
    """What happened since the last snapshot."""

    ids: set[int] = field(default_factory=set)  # `session_uid`s
    altered: set[int] = field(default_factory=set)  # those of them that did more than move
    types: set[str] = field(default_factory=set)  # kinds of data, whether in `ids` or not
    unlisted: bool = False  # `ids` is incomplete: anything of those types may have changed
    sifted: int = 0
    dragging: bool = False  # the last report was a step of a drag
    undone: bool = False  # there was an undo or a redo
    restart: bool = False  # nothing known before still holds


_pending = Changes(restart=True)


def dragging() -> bool:
    """Tell whether the user is in the middle of moving, turning or scaling something by hand."""
    windows = () if bpy.app.background else bpy.context.window_manager.windows
    return any(op.bl_idname.startswith("TRANSFORM_OT") for w in windows for op in w.modal_operators)


def _is_playing() -> bool:
    return any(w.screen.is_animation_playing for w in bpy.context.window_manager.windows)


@bpy.app.handlers.persistent
def _note(_scene: Any, depsgraph: Any) -> None:
    changes = _pending
    if changes.restart or depsgraph.mode != "VIEWPORT":
        return
    # Listing takes Blender a pass over all its data, and each step of a drag lists the same.
    was, changes.dragging = changes.dragging, dragging()
    if was and changes.dragging and not _is_playing():
        return
    changes.types.update(filter(depsgraph.id_type_updated, TYPES))
    if not changes.unlisted:
        _list(changes, depsgraph.updates)


def _list(changes: Changes, updates: Any) -> None:
    # Adding one object reports new shading on all. So does editing a material, on all its users.
    listed, shaded, sifting = 0, 0, changes.sifted < MOST_SIFTED
    for update in updates:
        moved, reshaped, item = update.is_updated_transform, update.is_updated_geometry, update.id
        if (
            sifting
            and not (moved or reshaped)
            and update.is_updated_shading
            and type(item) is Object
        ):
            shaded += 1
            continue
        if (listed := listed + 1) > MOST_LISTED:
            changes.unlisted = True
            return
        changes.ids.add(uid := item.original.session_uid)
        if reshaped or update.is_updated_shading or not moved:
            changes.altered.add(uid)
    changes.sifted += shaded > MOST_LISTED


@bpy.app.handlers.persistent
def _restart(*_: Any) -> None:
    _pending.restart = True


@bpy.app.handlers.persistent
def _undone(*_: Any) -> None:
    _pending.undone = True


# A change of frame also evaluates any edit that was waiting, and then only it reports that edit.
_HANDLERS = (
    ("depsgraph_update_post", _note),
    ("frame_change_post", _note),
    ("undo_post", _undone),
    ("redo_post", _undone),
    ("load_post", _restart),
)


def take() -> Changes:
    """Return the changes since the last call. If we have not been listening, anything may have."""
    global _pending
    taken, _pending = _pending, Changes()
    taken.restart |= any(call not in getattr(bpy.app.handlers, at) for at, call in _HANDLERS)
    return taken


def restarted() -> bool:
    """Tell whether all that was read is void, as after loading a file."""
    return _pending.restart


def register() -> None:
    """Start listening."""
    _restart()
    for at, call in _HANDLERS:
        getattr(bpy.app.handlers, at).append(call)


def unregister() -> None:
    """Stop listening."""
    for at, call in _HANDLERS:
        if call in (handlers := getattr(bpy.app.handlers, at)):
            handlers.remove(call)
