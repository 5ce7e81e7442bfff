"""From a spoken place, such as "behind the desk", to a position with room for the figure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...bishop.arrays import Floats
from ...bishop.dialogue.outcome import Step
from ...bishop.scene.names import name_words
from ...bishop.scene.snapshot import Scene
from ..actions.registry import Refusal
from . import beside, resting
from .measures import distance, seen_direction, world_direction
from .meshes import DOWN, LEVEL, UP, Body, rotation_about, unit
from .pieces import Piece, pieces
from .surroundings import Figure, Ground, Surroundings, Task

MOST_PLACED = 100  # things that one command finds room for
_SIDES = {"left": "left", "right": "right", "front": "forward", "behind": "back"}
_HEADINGS = np.array([rotation_about(UP, turn)[0] for turn in np.radians(np.arange(180))])
_FLOOR_WORDS = {"floor", "ground", "terrain"}
_WORDING = {
    "top": "on top of", "beside": "next to", "left": "to the left of", "right": "to the right of",
    "front": "in front of", "hung": "on", "ceiling": "on", "aimed": "above",
    "across": "on the other side of",
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Place:
    """Where a figure goes."""

    base: Floats  # the middle of the bottom of its box
    centre: Floats  # of its box
    words: str  # "on Table"
    turn: Floats | None = None  # about its middle first, as a picture must to lie flat on a wall


def ground_of(things: Sequence[Piece], without: Sequence[Any] = ()) -> Ground:
    """Return some things as one ground, less any of their parts that are being moved."""
    leaving = set(without)
    for thing in things:
        if thing.objects[0] in leaving:
            raise Refusal(f"{thing.name} is attached to what would move, so it would move too.")
    things = [thing.without(leaving) for thing in things]
    name = things[0].name if len(things) == 1 else f"{len(things)} things"
    ids = {obj.session_uid for thing in things for obj in thing.objects}
    axes = things[0].level_axes if len(things) == 1 else np.eye(3)[:2]
    kind = things[0].scene.names.kinds[things[0].row]
    nouns = frozenset((kind, *name_words(name)[-1:]))
    return Ground(name, Body.joined([thing.own_body for thing in things]), ids, axes, nouns)


def floor_under(task: Task, point: Floats) -> Ground:
    """Return the floor at a point: by its name or shape, or else the lowest surface there."""
    scene = task.scene
    known = np.zeros(len(scene), bool)
    for index in (scene.names.by_kind, scene.names.by_name):
        for words, rows in index.items():
            known[rows] |= words[-1] in _FLOOR_WORDS
    known &= ~scene.hidden & ~np.isin(scene.ids, [obj.session_uid for obj in task.moving])
    low = np.array([*point[:2], scene.low[:, 2].min() - 1])
    around = Surroundings(scene, low - 1e-3, point + 1e-3, task.moving)
    hits = [(around.owner(hit), hit.point[2]) for hit in around.body.crossings(point, DOWN)]
    floors = set(scene.ids[known].tolist())
    if named := [uid for uid, _ in hits if uid in floors]:
        uid = named[0]
    elif floors:
        gaps = np.maximum(0, np.maximum(scene.low - point, point - scene.high))
        uid = int(scene.ids[known][np.linalg.norm(gaps[known], axis=1).argmin()])
    elif hits:
        uid = hits[-1][0]
    else:
        raise Refusal("I can't find a floor there. Name what it should rest on.")
    return ground_of(pieces(scene, [uid]), task.moving)


def _sense(where: str, task: Task, ground: Ground) -> str:
    """Return what a loose word means for this figure and this ground."""
    figure, body, half = task.figure, ground.body, float(ground.halves.min())
    overhead = body.low[2] >= figure.start[2] + 0.9 * figure.height and body.size[2] < half
    is_wall = ground.is_upright_sheet or bool(ground.nouns & {"wall", "walls"})
    if where in ("on", "hung", "to") and (
        "ceiling" in ground.nouns or (where == "hung" and overhead)
    ):
        return "ceiling"
    if where == "on" and is_wall and body.size[2] > 1.2 * figure.height:
        is_flat = _depths(figure).min() < 0.25 * min(figure.width, figure.height)
        is_high = bool(ground.nouns & {"wall", "walls", "door"}) and body.size[2] > 5 * half
        return "hung" if is_flat or (is_high and ground.is_upright_sheet) else "on"
    if where == "to":
        small = figure.width < 1.6 * half and figure.height < max(body.size[2], half)
        stands_by = abs(figure.start[2] - body.low[2]) < 0.2 * figure.height
        small &= not (stands_by and figure.height > 0.35 * body.size[2])  # a stool, to the counter
        return "on" if small else _sense("beside", task, ground)
    if where == "beside" and is_wall and 0 < 3 * figure.width < ground.halves.max():
        return "against"
    return where


def _side_sense(end: str, figure: Figure, ground: Ground) -> str:
    """Return "on" for a mug at the left side of a table, and "left" for a chair."""
    height, half = ground.body.size[2], float(ground.halves.max())
    is_small = figure.width < 0.8 * half and figure.height < 0.7 * max(height, ground.halves.min())
    if is_small and height < 2 * half and not ground.is_upright_sheet:
        return "on"
    return {"forward": "front", "back": "behind"}.get(end, end)


def _depths(figure: Figure) -> Floats:
    """Return the figure's extent along each of `_HEADINGS`."""
    return np.ptp(figure.shape.points @ _HEADINGS.T, axis=0)


def _corner(task: Task, floor: Ground, toward: Floats) -> Floats:
    """Return the corner of the room that is nearest, or that lies a given way."""
    figure, scene = task.figure, task.scene
    start = floor.nearest(figure.start) * LEVEL + UP * (figure.start[2] + 0.6 * figure.height)
    large = (scene.size.max(1) > floor.halves.min()) & (
        scene.high[:, 2] > start[2] + 0.4 * figure.height
    )
    small = set(scene.ids[~large].tolist())
    around = task.around(floor.body.low, np.maximum(floor.body.high, start))
    corner = start
    for axis in floor.axes:
        reaches = []
        for way in (axis, -axis):
            wall = around.first(start, way, small)
            edge = floor.body.extent(way)[1] - start @ way
            reaches.append((min(edge, (wall.point - start) @ way) if wall else edge, way))
        said = abs(toward @ axis) > 0.6
        reach, way = min(reaches, key=lambda pair: -pair[1] @ toward if said else pair[0])
        corner = corner + way * (reach - 1.15 * figure.shape.extent(way)[1])
    return corner


def _hang(task: Task, ground: Ground) -> tuple[Floats | None, Floats | None]:
    """Fix the figure to a wall, and turn it flat against the wall if it is flat."""
    figure, turn = task.figure, None
    body = figure.shape.moved(figure.start)
    way = beside.approach(body, ground)
    if way is None:
        return None, None
    depths = _depths(figure)
    thin = _HEADINGS[depths.argmin()]
    if figure.height < 0.02 * figure.width:  # a sheet that lies flat is stood up
        turn = rotation_about(np.cross(way, UP), np.pi / 2)
    elif depths.min() < 0.25 * min(depths.max(), figure.height) and abs(thin @ way) < 0.999:
        back = thin * np.sign(thin @ (figure.start - task.scene.view.eye) or 1)  # the unseen side
        turn = rotation_about(UP, float(np.arctan2(np.cross(back, way)[2], back @ way)))
    if turn is not None:
        figure = Figure(body.turned(turn))
        task = replace(task, figure=figure)
    low, high = ground.body.low[2], ground.body.high[2]
    height = figure.start[2] + figure.height / 2
    if beside.is_standing(task) or not low + figure.height / 2 < height < high - figure.height / 2:
        height = low + 0.6 * (high - low)
    base = beside.against(task, ground, way, height)
    return None if base is None else base - way * 0.002 * figure.span, turn


def _wish(task: Task, ground: Ground, values: Mapping[str, Any]) -> Floats | None:
    """Return the part of a ground that the words ask for, if any."""
    view = task.scene.view
    ways = [world_direction(values[key], view) for key in ("end", "end2") if key in values]
    toward = sum(ways, np.zeros(3))
    if values.get("corner"):
        return _corner(task, ground, toward)
    if ways:
        return ground.middle + (0.7 * np.round(ground.axes @ toward) * ground.halves) @ ground.axes
    if values["where"] == "side":  # the nearer end
        along = ground.axes[ground.halves.argmax()]
        return ground.middle + along * np.copysign(
            0.8 * ground.halves.max(), (task.figure.start - ground.middle) @ along
        )
    if values.get("middle"):
        return ground.middle
    stays = values["where"] == "floor" or ("fall" in values and ground.covers(task.figure.start))
    return task.figure.start if stays else None


def _along_its_wall(task: Task, ground: Ground, base: Floats | None) -> Floats | None:
    """Keep a picture that hangs close behind a ground in the plane that it hangs in."""
    figure, depths = task.figure, _depths(task.figure)
    if base is None or depths.min() > 0.15 * min(depths.max(), figure.height):
        return base
    thin = _HEADINGS[depths.argmin()]
    off = float((base - figure.start) @ thin)
    is_close = abs(off) < np.ptp(ground.body.extent(thin)) + figure.height
    return base - thin * off if is_close and not beside.is_standing(task) else base


def _position(where: str, task: Task, ground: Ground, values: Mapping[str, Any]) -> Floats | None:
    view, figure = task.scene.view, task.figure
    gap = None if "gap" not in values else abs(distance(values["gap"], 0.3 * figure.span))
    if where in ("on", "top", "in"):
        return resting.on(task, ground, where, _wish(task, ground, values))
    if where in ("above", "aimed"):
        return _along_its_wall(task, ground, resting.above(task, ground, gap))
    if where == "under":
        return resting.under(task, ground)
    if where == "ceiling":
        return resting.hanging(task, ground)
    if where == "against":
        way = beside.approach(figure.shape.moved(figure.start), ground)
        return None if way is None else beside.against(task, ground, way)
    side = seen_direction(_SIDES[where], view) if where in _SIDES else None
    if where == "across":
        side = unit((ground.middle - figure.start) * LEVEL)
    return beside.beside(task, ground, side, gap)


class Destination:
    """The place that a command names, ready to take one figure after another."""

    def __init__(self, step: Step, scene: Scene, moving: Sequence[Any] = ()) -> None:
        self._values, self._scene, self._moving = step.values, scene, moving
        self._things = pieces(scene, step.grounds)
        self._placed: list[Body] = []
        self.where: str = step.values["where"]
        self.ground = ground_of(self._things, moving) if self._things else None
        if self.where == "between" and len(self._things) != 2:
            raise Refusal(f"'Between' takes two things, and that names {len(self._things)}.")

    def clear(self) -> None:
        """Forget the places that have been taken."""
        self._placed.clear()

    def take(self, name: str, body: Body) -> Place:
        """Return a place for a figure and keep it free, or refuse where there is no room."""
        if len(self._placed) >= MOST_PLACED:
            raise Refusal(f"I can place at most {MOST_PLACED} things at once. Name fewer.")
        task = Task(self._scene, Figure(body), self._moving, tuple(self._placed))
        if self.where == "between":
            first, second = (ground_of([thing], self._moving) for thing in self._things)
            base, turn = beside.between(task, first, second), None
            words = f"between {first.name} and {second.name}"
        else:
            where, ground, wish = self._settled(task, body)
            words, turn = f"{_WORDING.get(where, where)} {ground.name}", None
            if where == "hung":
                base, turn = _hang(task, ground)
            elif wish is not None:
                base = resting.on(task, ground, wish=wish)
            else:
                base = _position(where, task, ground, self._values)
        if base is None:
            raise Refusal(f"There is no room for {name} {words}. Move something first.")
        body = body if turn is None else body.turned(turn)
        self._placed.append(body.moved(base - body.base))
        return Place(base, self._placed[-1].centre, words, turn)

    def _settled(self, task: Task, body: Body) -> tuple[str, Ground, Floats | None]:
        """Return the preposition's sense, the ground, and any point on it to be close to."""
        ground, values = self.ground, self._values
        if ground is None:
            return "on", floor_under(task, body.centre), None
        if "neighbour" in values:  # "on the table next to the laptop"
            other = ground_of(pieces(self._scene, values["neighbour"]), self._moving)
            return "on", ground, self._close_to(other, body)
        if values.get("floor"):  # "on the floor next to the table"
            return "on", floor_under(task, ground.body.centre), self._close_to(ground, body)
        if self.where == "side":
            return _side_sense(values.get("end", "beside"), task.figure, ground), ground, None
        return _sense(self.where, task, ground), ground, None

    def _close_to(self, other: Ground, body: Body) -> Floats:
        """Return a point just off one side of a ground."""
        view = self._scene.view
        way = seen_direction(_SIDES.get(self.where, "right"), view)
        if self.where not in _SIDES and self.ground and "neighbour" in self._values:
            way = way * np.sign(way @ (self.ground.middle - other.middle) or 1)
        reach = other.body.extent(way)[1] - other.middle @ way + 0.65 * np.ptp(body.extent(way))
        return (other.middle + way * reach) * LEVEL
