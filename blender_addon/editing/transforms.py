"""Moves, turns and resizes objects in world space, whatever they are parented to.

Only the channels that must change are written. Assigning a whole matrix would rewrite them all,
losing mirrored scales and whole turns.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix, Quaternion, Vector

from ...bishop.arrays import Floats
from ..actions.registry import Refusal, require_editable
from .pieces import Piece

FURTHEST = 1e6  # scene units from the origin; beyond it, single precision shreds a mesh
_TRACKING = {"TRACK_TO", "DAMPED_TRACK", "LOCKED_TRACK"}
_HELD_BY = {
    "location": {"COPY_LOCATION", "COPY_TRANSFORMS", "CLAMP_TO", "FOLLOW_PATH"},
    "rotation": {"COPY_ROTATION", "COPY_TRANSFORMS", *_TRACKING},
    "scale": {"COPY_SCALE", "COPY_TRANSFORMS"},
}


@dataclass(frozen=True, eq=False)
class Change:
    """A resizing and a turn about a pivot, and then a shift, all in world space."""

    offset: Floats = field(default_factory=lambda: np.zeros(3))
    rotation: Floats | None = None
    stretch: Floats | None = None  # symmetric; a multiple of the identity resizes evenly
    pivot: Floats = field(default_factory=lambda: np.zeros(3))

    def matrix(self) -> Matrix:
        """Return it as one matrix."""
        whole = np.eye(4)
        for linear in (self.stretch, self.rotation):
            if linear is not None:
                whole[:3, :3] = linear @ whole[:3, :3]
        whole[:3, 3] = self.pivot - whole[:3, :3] @ self.pivot + self.offset
        return Matrix(whole.tolist())


def _frame(obj: Object) -> Matrix:
    """Return the matrix from an object's own channels to the world."""
    if obj.constraints or (obj.parent and obj.parent_type != "OBJECT"):
        if obj.parent or any(constraint.type == "CHILD_OF" for constraint in obj.constraints):
            return obj.matrix_world @ obj.matrix_basis.inverted_safe()
    elif obj.parent:
        return obj.parent.matrix_world @ obj.matrix_parent_inverse
    return Matrix.Identity(4)


def rotation_channel(obj: Object) -> str:
    """Return the name of the property that holds an object's rotation."""
    modes = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}
    return modes.get(obj.rotation_mode, "rotation_euler")


def _turned(obj: Object, turn: Quaternion) -> Any:
    """Return the rotation channel's value after a turn in the parent's space."""
    mode = obj.rotation_mode
    if mode == "AXIS_ANGLE":
        angle, *axis = obj.rotation_axis_angle
        axis, angle = (turn @ Quaternion(axis, angle)).to_axis_angle()
        return (angle, *axis)
    if mode == "QUATERNION":
        delta = obj.delta_rotation_quaternion.normalized()
        return delta.inverted() @ turn @ delta @ obj.rotation_quaternion.normalized()
    delta, now = obj.delta_rotation_euler.to_quaternion(), obj.rotation_euler
    return (delta.inverted() @ turn @ delta @ now.to_quaternion()).to_euler(mode, now)


def _channels(obj: Object, change: Change, matrix: Matrix) -> dict[str, Any]:
    """Return the new value of each property that the change touches."""
    frame = _frame(obj)
    origin = obj.matrix_world.translation
    if (matrix @ origin).length > FURTHEST:
        raise Refusal(f"That would send {obj.name} over a million units away. Try less.")
    inverse = frame.to_3x3().inverted_safe()
    new: dict[str, Any] = {"location": obj.location + inverse @ (matrix @ origin - origin)}
    if change.rotation is not None:
        turn = inverse @ Matrix(change.rotation.tolist()) @ frame.to_3x3()
        if obj.parent and not np.allclose(turn @ turn.transposed(), np.eye(3), atol=1e-3):
            # Under an unevenly scaled parent, turning the channel would skew the object.
            require_free(obj, "rotation", np.ones(3, bool))
            shifted = frame.inverted_safe() @ matrix @ frame
            return {"matrix_parent_inverse": obj.matrix_parent_inverse @ shifted}
        new[rotation_channel(obj)] = _turned(obj, turn.to_quaternion())
    if change.stretch is not None:
        stretch = Matrix(change.stretch.tolist())
        axes = obj.matrix_world.to_3x3().col
        factors = [(stretch @ axis.normalized()).length or 1.0 for axis in axes]
        new["scale"] = obj.scale * Vector(factors)
    return new


def require_free(obj: Object, channel: str, changed: Iterable[bool]) -> None:
    """Refuse where a lock, a constraint or a driver holds the axes of a channel that change."""
    changed = list(changed)[-3:]
    if not any(changed):
        return
    locks = getattr(obj, f"lock_{channel}")
    if any(lock and moves for lock, moves in zip(locks, changed, strict=True)):
        raise Refusal(f"{obj.name}'s {channel} is locked. Say 'unlock {obj.name}' first.")
    for constraint in obj.constraints:
        holds = constraint.enabled and constraint.is_valid and constraint.influence > 0.99
        if holds and constraint.type in _HELD_BY[channel]:
            raise Refusal(f"The constraint {constraint.name} sets {obj.name}'s {channel}.")
    if obj.animation_data and any(
        d.data_path.startswith(channel) for d in obj.animation_data.drivers
    ):
        raise Refusal(f"A driver sets {obj.name}'s {channel}, so it would not stay changed.")


def write(edits: list[tuple[Object, dict[str, Any]]]) -> str:
    """Set transform properties, on every object or none. Return a warning, or nothing."""
    require_editable([obj for obj, _ in edits])
    for obj, new in edits:
        for name, value in new.items():
            if name != "matrix_parent_inverse":
                pairs = zip(getattr(obj, name), value, strict=True)
                changed = (abs(a - b) > 1e-5 * max(1.0, abs(a)) for a, b in pairs)
                require_free(obj, name.split("_")[0], changed)
    for obj, new in edits:
        for name, value in new.items():
            setattr(obj, name, value)
    bpy.context.view_layer.update()
    keyed = (obj.name for obj, _ in edits if obj.animation_data and obj.animation_data.action)
    name = next(keyed, None)
    return f". {name} is animated, so its keyframes may move it back" if name else ""


def transform(changes: Iterable[tuple[Piece, Change]]) -> str:
    """Change every thing, or refuse and change none. Return a warning, or nothing."""
    edits, last, matrix = [], None, Matrix()
    for piece, change in changes:
        if change is not last:
            last, matrix = change, change.matrix()
        edits += [(root, _channels(root, change, matrix)) for root in piece.roots]
    return write(edits)


def aim(piece: Piece, start: Floats, target: Floats) -> Change:
    """Return the change that takes a light or camera to `start`, upright and facing `target`."""
    world = piece.objects[0].matrix_world
    wanted = Vector((target - start).tolist()).to_track_quat("-Z", "Y")
    turn = np.array((wanted @ world.to_quaternion().inverted()).to_matrix())
    origin = np.array(world.translation)
    return Change(start - origin, turn, pivot=origin)


def shift_unchecked(copy: Object, original: Object, offset: Floats) -> None:
    """Move a new copy away from its original, whatever locks it has inherited."""
    copy.location += _frame(original).to_3x3().inverted_safe() @ Vector(offset)
