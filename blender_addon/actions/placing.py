"""Putting things somewhere by reference to other things."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Object

from ...bishop.arrays import Floats
from ...bishop.dialogue.outcome import Step
from ...bishop.scene.snapshot import Scene
from .. import session
from ..editing import resting, taught
from ..editing.measures import AXES, distance, length_text, nearest_axis, world_direction
from ..editing.meshes import DOWN, LEVEL, Body
from ..editing.pieces import Piece, movers, pieces
from ..editing.places import MOST_PLACED, Destination, floor_under, ground_of
from ..editing.surroundings import Figure, Task
from ..editing.transforms import Change, aim, transform
from .registry import Done, Refusal, action, label, require_editable


def _moving(things: Sequence[Piece]) -> list[Object]:
    """Return every object that goes along, having checked first that the things may be moved."""
    if len(things) > MOST_PLACED:
        raise Refusal(f"I can place at most {MOST_PLACED} things at once. Name fewer.")
    require_editable(root for piece in things for root in piece.roots)
    return [obj for piece in things for obj in piece.family]


def _shift(things: Sequence[Piece], offsets: Sequence[Floats]) -> str:
    return transform(zip(things, map(Change, offsets), strict=True))


@action("put")
@action("put_near")
def put(step: Step, scene: Scene) -> Done:
    """Find room for each thing at a place, the largest first."""
    things = movers(scene, step.targets)
    destination = Destination(step, scene, _moving(things))
    changes, words = [], ""
    for piece in sorted(things, key=lambda piece: -piece.body.width):
        body = piece.body
        place = destination.take(piece.name, body)
        words = place.words
        if destination.ground and piece.objects[0].type == "CAMERA":
            changes.append((piece, aim(piece, place.base, destination.ground.body.centre)))
        else:
            turned = body if place.turn is None else body.turned(place.turn)
            changes.append((piece, Change(place.base - turned.base, place.turn, pivot=body.centre)))
    return Done(f"Put {label(scene, step.targets)} {words}{transform(changes)}")


@action("put_taught")
def put_taught(step: Step, scene: Scene) -> Done:
    """Put each thing where a learned preposition holds best."""
    things, word = movers(scene, step.targets), step.values["word"]
    moving, (landmark,) = _moving(things), pieces(scene, step.grounds)
    ground, learned = ground_of([landmark], moving), session.conversation().resolver.learned
    offsets, placed = [], list[Body]()
    for piece in things:
        task = Task(scene, Figure(piece.body), moving, tuple(placed))
        offset = taught.best_offset(task, ground, word, (piece.row, landmark.row), learned)
        if offset is None:
            raise Refusal(
                f"I found nowhere that is '{word}' {ground.name}. Teach me another example."
            )
        offsets.append(offset)
        placed.append(piece.body.moved(offset))
    return Done(f"Put {label(scene, step.targets)} {word} {ground.name}{_shift(things, offsets)}")


@action("drop")
def drop(step: Step, scene: Scene) -> Done:
    """Let things fall, the lowest first. Told to reach the floor, one that is stuck steps off."""
    things = movers(scene, step.targets)
    moving = _moving(things)
    things.sort(key=lambda piece: piece.body.low[2])
    offsets, placed, landing = [], list[Body](), ""
    for piece in things:
        body = piece.body
        task = Task(scene, Figure(body), moving, tuple(placed))
        fall = resting.fall(task)
        if fall is None:  # with nothing below, Blender's grid is the floor
            offset, landing = DOWN * body.low[2], "the grid"
        else:
            offset, landing = DOWN * fall[0], label(scene, [fall[1]] if fall[1] >= 0 else [])
            if step.values.get("floor") and abs(fall[0]) < 0.02 * body.span:
                floor = floor_under(task, body.centre)
                if (
                    fall[1] not in floor.ids
                    and body.low[2] - floor.body.high[2] > 0.2 * body.size[2]
                ):
                    base = resting.on(task, floor, wish=body.base)
                    if base is None:
                        raise Refusal(f"There is no room for {piece.name} on {floor.name}.")
                    offset, landing = base - body.base, floor.name
        offsets.append(offset)
        placed.append(body.moved(offset))
    onto = f" onto {landing}" if len(things) == 1 else ""
    return Done(f"Dropped {label(scene, step.targets)}{onto}{_shift(things, offsets)}")


@action("centre")
def centre(step: Step, scene: Scene) -> Done:
    """Centre things, as they are arranged, on a ground or midway between two."""
    things, landmarks = movers(scene, step.targets), pieces(scene, step.grounds)
    moving = _moving(things)
    goal = np.mean([ground_of([piece], moving).middle for piece in landmarks], axis=0)
    offset = (goal - Body.joined([piece.body for piece in things]).centre) * LEVEL
    note = _shift(things, [offset] * len(things))
    return Done(f"Centred {label(scene, step.targets)} on {label(scene, step.grounds)}{note}")


def _axis_name(way: Floats) -> str:
    return "XYZ"[int(np.abs(way).argmax())]


@action("align")
def align(step: Step, scene: Scene) -> Done:
    """Give things the same middle or edge along one world axis."""
    values = step.values
    things = movers(scene, [thing for thing in step.targets if thing not in step.grounds])
    if not things or (not step.grounds and len(things) < 2):
        raise Refusal("Lining up takes two things or more. Say 'line it up with' and another.")
    bodies = [piece.body for piece in things]
    anchors = bodies[1:] if len(bodies) == 2 else bodies  # of two, the first goes to the second
    if step.grounds:
        anchors = [
            ground_of(pieces(scene, step.grounds), [o for p in things for o in p.family]).body
        ]
    centres = np.array([body.centre for body in (*bodies, *anchors)])
    edge = values.get("edge", "down" if values.get("axis") == "z" else None)
    if edge:
        way = world_direction(edge, scene.view)
        marks, goals = ([body.extent(way)[1] for body in group] for group in (bodies, anchors))
        goal = max(goals)
    else:
        if values.get("axis") == "row":  # a row across the view shares its depth
            way = world_direction("back", scene.view)
        else:
            way = AXES[values.get("axis") or "xy"[int(np.ptp(centres[:, :2], axis=0).argmin())]]
        marks = [float(body.centre @ way) for body in bodies]
        goal = float(np.median([body.centre @ way for body in anchors]))
    note = _shift(things, [way * (goal - mark) for mark in marks])
    with_what = f" with {label(scene, step.grounds)}" if step.grounds else ""
    return Done(f"Aligned {label(scene, step.targets)}{with_what} on {_axis_name(way)}{note}")


@action("distribute")
def distribute(step: Step, scene: Scene) -> Done:
    """Even out the gaps along the axis on which things are most spread."""
    things, values = movers(scene, step.targets), step.values
    if len(things) < (2 if "gap" in values else 3):
        raise Refusal("Spacing evenly takes three things or more. Select them first.")
    centres = np.array([piece.body.centre for piece in things])
    way = AXES[values["axis"]] if "axis" in values else nearest_axis(np.ptp(centres, axis=0) + 1e-9)
    things = [things[index] for index in np.argsort(centres @ way, kind="stable")]
    starts, ends = np.array([piece.body.extent(way) for piece in things]).T
    sizes = ends - starts
    gap = (ends[-1] - starts[0] - sizes.sum()) / (len(things) - 1)
    if "gap" in values:
        gap = distance(values["gap"], max(gap, 0) + 0.3 * float(sizes.mean()))
    goals = starts[0] + np.concatenate([[0], np.cumsum(sizes[:-1] + gap)])
    note = _shift(things, list((goals - starts)[:, None] * way))
    apart = f", {length_text(gap)} apart" if gap > 0 else ""
    return Done(f"Spaced {label(scene, step.targets)} along {_axis_name(way)}{apart}{note}")


@action("swap")
def swap(step: Step, scene: Scene) -> Done:
    """Stand each of two things where the other stood."""
    both = tuple(dict.fromkeys((*step.targets, *step.grounds)))
    if len(both) != 2:
        raise Refusal(f"Swapping takes two things, and that names {len(both)}.")
    things = movers(scene, both)
    if len(things) != 2:
        raise Refusal("One of those is attached to the other, so they can't change places.")
    offset = things[1].body.base - things[0].body.base
    return Done(f"Swapped {label(scene, both)}{_shift(things, [offset, -offset])}", both)
