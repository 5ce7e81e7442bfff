"""Moving and turning things by an amount."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import bpy
import numpy as np

from ...bishop.arrays import Floats
from ...bishop.dialogue.outcome import Step
from ...bishop.scene.snapshot import Scene
from ..editing import edit_mesh
from ..editing.measures import (
    AXES,
    degrees,
    distance,
    heading,
    length_text,
    nearest_axis,
    offset_text,
    world_direction,
)
from ..editing.meshes import LEVEL, UP, rotation_about, unit
from ..editing.pieces import Piece, movers, pieces
from ..editing.places import ground_of
from ..editing.transforms import Change, aim, transform
from .registry import Done, Refusal, action, label

TURN_STEP = 15.0  # degrees in "a bit"

# The way that the last move went, which "back a touch" reverses.
_last_heading = np.zeros(3)


def _stride(scene: Scene, ids: Sequence[int]) -> float:
    """Return how far "a bit" is: a fifth of the things' size, or for a light, of the view's."""
    rows = scene.rows(ids)
    size = float(np.median(scene.size[rows].max(1)))
    away = float(np.linalg.norm(scene.centre[rows[0]] - scene.view.eye))
    return min(0.2 * size, 0.1 * away + 0.02 * size) if size else 0.03 * away or 0.1


def _shift(step: Step, scene: Scene, offset: Floats) -> Done:
    change = Change(offset)
    if edit_mesh.is_editing():
        return Done(f"Moved {edit_mesh.transform(lambda _: change)} {offset_text(offset)}")
    note = transform((piece, change) for piece in movers(scene, step.targets))
    return Done(f"Moved {label(scene, step.targets)} {offset_text(offset)}{note}")


@action("move")
def move(step: Step, scene: Scene) -> Done:
    """Move things along one or two world axes."""
    global _last_heading
    stride, offset = _stride(scene, step.targets), np.zeros(3)
    for leg in ("", "2"):
        if (way := heading(step.values, scene.view, leg)) is not None:
            offset += way * distance(step.values.get("distance" + leg), stride)
    done = _shift(step, scene, offset * step.values.get("strength", 1))
    _last_heading = unit(offset)
    return done


@action("move_back")
def move_back(step: Step, scene: Scene) -> Done:
    """Take back some of the last move."""
    length = distance(step.values.get("distance"), _stride(scene, step.targets))
    return _shift(step, scene, -_last_heading * length * step.values.get("strength", 1))


@action("move_to")
def move_to(step: Step, scene: Scene) -> Done:
    """Bring things' origins to a point or a coordinate. Several keep their arrangement."""
    things, values = movers(scene, step.targets), step.values
    origins = np.array([piece.objects[0].matrix_world.translation for piece in things])
    if "axis" in values:
        axis, goal = AXES[values["axis"]], distance(values["coordinate"], 1.0)
        offsets = (goal - origins @ axis)[:, None] * axis
        where = f"{values['axis'].upper()} {'-' * (goal < 0)}{length_text(goal)}"
    else:
        to_cursor = values["spot"] == "cursor"
        point = np.array(bpy.context.scene.cursor.location) * to_cursor
        offsets = np.tile(point - origins.mean(0), (len(things), 1))
        where = "the 3D cursor" if to_cursor else "the origin"
    note = transform(zip(things, map(Change, offsets), strict=True))
    return Done(f"Moved {label(scene, step.targets)} to {where}{note}")


@action("approach")
def approach(step: Step, scene: Scene) -> Done:
    """Move things level towards or away from a ground, but never into it."""
    things, values = movers(scene, step.targets), step.values
    ground = ground_of(
        pieces(scene, step.grounds), [obj for piece in things for obj in piece.family]
    )
    sign, changes = values.get("sign", 1), []
    for piece in things:
        body = piece.body
        to_side = ground.is_upright_sheet and not ground.covers(body.centre)
        way = unit(
            ((ground.nearest(body.centre) if to_side else ground.middle) - body.centre) * LEVEL
        )
        if not way.any():
            raise Refusal(f"{piece.name} is right over or under {ground.name}. Say a direction.")
        gap = max(ground.body.extent(way)[0] - body.extent(way)[1], 0.0)
        stride = max(_stride(scene, [scene.ids[piece.row]]), 0.25 * gap * (sign > 0))
        length = sign * distance(values.get("distance"), stride) * values.get("strength", 1)
        if length > gap and len(body.faces):
            length = min(length, body.simplified(2000).travel(way, ground.coarse))
        changes.append((piece, Change(way * length)))
    note = transform(changes)
    sense = "towards" if sign > 0 else "away from"
    gone = length_text(max(float(np.linalg.norm(change.offset)) for _, change in changes))
    return Done(f"Moved {label(scene, step.targets)} {gone} {sense} {ground.name}{note}")


def _spin_axis(values: Mapping[str, Any], scene: Scene, row: int) -> Floats:
    if "lean" in values:  # the top goes that way; up and down tip the near side
        way = {"up": "back", "down": "forward"}.get(values["lean"]) or values["lean"]
        return np.cross(UP, world_direction(way, scene.view))
    axis = values.get("axis", "z")
    return scene.axes[row]["xyz".index(axis)] if values.get("own") else AXES[axis]


@action("rotate")
def rotate(step: Step, scene: Scene) -> Done:
    """Turn each thing about its own middle."""
    values = step.values
    usual = TURN_STEP if "angle" in values or "lean" in values else 90.0
    angle = values.get("degrees") or degrees(values.get("angle"), usual)
    angle *= values.get("sign", 1) * values.get("strength", 1)

    def turn(row: int) -> Floats:
        return rotation_about(_spin_axis(values, scene, row), math.radians(angle))

    first = int(scene.rows(step.targets)[0])
    about = nearest_axis(_spin_axis(values, scene, first))
    told = f"{angle * about.sum():g}° about {'XYZ'[int(np.abs(about).argmax())]}"
    told += f", around {label(scene, values['pivot'])}" if "pivot" in values else ""
    if edit_mesh.is_editing():
        what = edit_mesh.transform(lambda middle: Change(rotation=turn(first), pivot=middle))
        return Done(f"Rotated {what} {told}")
    changes = []
    for piece in movers(scene, step.targets):
        rotation, pivot, offset = turn(piece.row), _pivot(piece), np.zeros(3)
        if "pivot" in values:
            pivot = scene.centre[scene.rows(values["pivot"])].mean(axis=0)
        if values.get("rest"):  # turned over, it still stands where it stood
            offset = UP * (
                piece.body.low[2] - (((piece.body.points - pivot) @ rotation[2]).min() + pivot[2])
            )
        changes.append((piece, Change(offset, rotation, pivot=pivot)))
    return Done(f"Rotated {label(scene, step.targets)} {told}{transform(changes)}")


def _pivot(piece: Piece) -> Floats:
    """Return a point that turning leaves where it is, so that turning back undoes a turn."""
    return (
        np.array(piece.objects[0].matrix_world.translation)
        if piece.aims
        else piece.scene.centre[piece.row]
    )


def _front(piece: Piece) -> Floats:
    """Return the level direction that a thing faces.

    A seat faces away from its back, which its top leans towards. Otherwise it is the thing's -Y.
    """
    body, axes = piece.body, piece.level_axes
    top = body.points[body.points[:, 2] > body.high[2] - 0.15 * body.size[2]] @ axes.T
    whole = body.points @ axes.T
    if len(top):
        sizes = np.maximum(np.ptp(whole, axis=0), 1e-9)
        lean = ((top.min(0) + top.max(0)) - (whole.min(0) + whole.max(0))) / 2 / sizes
        index = int(np.abs(lean).argmax())
        if abs(lean[index]) > 0.2 and np.ptp(top[:, 1 - index]) > 0.5 * sizes[1 - index]:
            return -np.sign(lean[index]) * axes[index]
    own = piece.scene.axes[piece.row]
    # Imports that were made Y-up lie on their backs, and face along their own Z.
    return unit((-own[1] if abs(own[1][2]) < 0.7 else own[2]) * LEVEL)


@action("face")
def face(step: Step, scene: Scene) -> Done:
    """Turn things about Z towards a ground or the viewer. Lights and cameras are aimed fully."""
    things = movers(scene, step.targets)
    ground = (
        ground_of(pieces(scene, step.grounds), [o for p in things for o in p.family])
        if step.grounds
        else None
    )
    to_camera = step.values.get("viewer") == "camera" and scene.camera
    goal, changes = ground.body.centre if ground else (to_camera or scene.view).eye, []
    for piece in things:
        pivot = _pivot(piece)
        toward = (goal - pivot) * (-1 if step.values.get("away") else 1)
        if "way" in step.values:
            toward = world_direction(step.values["way"], scene.view)
        if step.values.get("alike"):
            toward = _front(pieces(scene, step.grounds)[0])
        if np.linalg.norm(toward if piece.aims else toward * LEVEL) < 1e-6:
            raise Refusal(f"{piece.name} is right at that spot, so no way faces it.")
        if piece.aims:
            changes.append((piece, aim(piece, pivot, pivot + toward)))
        else:
            front = _front(piece)
            angle = math.atan2(np.cross(front, toward)[2], front @ toward)
            changes.append((piece, Change(rotation=rotation_about(UP, angle), pivot=pivot)))
    whom = ground.name if ground else "the camera" if to_camera else "you"
    whom = step.values.get("way", whom)
    way = "away from" if step.values.get("away") else "to face"
    way = "the same way as" if step.values.get("alike") else way
    return Done(f"Turned {label(scene, step.targets)} {way} {whom}{transform(changes)}")
