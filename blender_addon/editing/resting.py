"""Where a figure can rest on, in, under or above a ground, and where it falls to.

Each function returns the position for the middle of the figure's base, or None where there is no
room. Candidates carry a cost, in which 1 is roughly one thing that an artist would frown at.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...bishop.arrays import Floats
from .meshes import DOWN, LEVEL, UP, Body, rotation_about
from .surroundings import Ground, Surroundings, Task, cheapest, grid

_COLUMNS = 23  # rays across a ground; odd, so that one goes through its middle
_SIDEWAYS = np.array([rotation_about(UP, turn)[0] for turn in np.arange(8) * np.pi / 4])
_STEEPEST = 0.6  # the least upward share of the normal of a surface that things rest on


class Spot(NamedTuple):
    """A point on a surface that faces up."""

    point: Floats
    covered: bool  # more of the ground lies above it


def _spots(shape: Body, columns: Iterator[Floats], top: float) -> list[Spot]:
    """Return the upward surfaces that vertical rays meet."""
    spots = []
    for column in columns:
        facing, last = 0.0, top
        for hit in shape.crossings(column * LEVEL + UP * top, DOWN):
            # Normals may be flipped, but the topmost face's is the way that tops face.
            is_top = not facing or hit.normal[2] * facing > 0
            if is_top and abs(hit.normal[2]) > _STEEPEST and hit.point[2] < last:
                spots.append(Spot(hit.point, bool(facing)))
            facing, last = facing or float(np.sign(hit.normal[2])), hit.point[2]
    return spots


def _enclosure(shape: Body, point: Floats) -> float:
    """Return the share of level directions in which the shape surrounds a point."""
    return float(np.mean([shape.cast(point, way) is not None for way in _SIDEWAYS]))


def _level_shares(heights: Floats, tolerance: float) -> Floats:
    """Return the size of each spot's level, as a share of the largest level's."""
    ordered = np.sort(heights)
    counts = np.searchsorted(ordered, heights + tolerance, "right") - np.searchsorted(
        ordered, heights - tolerance
    )
    return counts / counts.max()


def _rest(
    task: Task, around: Surroundings, ground: Ground, spot: Floats
) -> tuple[Floats, float] | None:
    """Judge resting at a spot on the ground."""
    figure = task.figure
    base, unsteady = around.settle(figure, spot)
    below = around.body.cast(base + figure.middle + UP * figure.lift, DOWN)
    if (
        below is None
        or abs(below.point[2] - spot[2]) > 0.09 * figure.height + 2 * figure.lift + 1e-6
    ):
        return None
    cost = unsteady + 2 * around.crowding(figure, base, ground.ids)
    if not np.isfinite(cost):
        return None
    cost += 3 * (around.owner(below) not in ground.ids)  # as on a rug, when the floor was asked for
    crown = base + UP * (figure.height + figure.lift)
    roof = around.first(crown, UP, ground.ids)
    cost += 0.8 * (roof is not None) + 0.5 * around.is_unseen(crown)
    return base, cost


def on(
    task: Task, ground: Ground, how: str = "on", toward: Floats | None = None, stay: bool = False
) -> Floats | None:
    """Rest the figure on a free part of the ground.

    `how` is "top" for its topmost surface, "in" for an enclosed one, "middle" to keep to its
    middle, or "on" for its main one. `toward` names an end. With `stay`, or on a ground as broad
    as a floor, the figure moves sideways as little as it can.
    """
    figure = task.figure
    broad = (
        ground.halves.min() > 4 * figure.span and ground.body.size[2] < 0.3 * ground.halves.min()
    )
    is_room = (
        ground.covers(figure.start)
        and ground.body.high[2] > figure.start[2] + figure.height
        and ground.halves.min() > 3 * figure.span
    )
    wish = task.neighbour
    if toward is not None:
        wish = ground.nearest(
            ground.middle + toward * 0.7 * (np.abs(ground.axes @ toward) @ ground.halves)
        )
    elif (
        wish is None
        and how != "middle"
        and (stay or broad or is_room)
        and ground.covers(figure.start)
    ):
        wish = figure.start
    near = ground.middle if wish is None else ground.nearest(wish)
    whole = float(np.linalg.norm(ground.halves))
    # A small thing on a large ground is first fitted in close to where it is wanted.
    reach = 4 * figure.width + 1e-3 * whole
    for radius in [
        reach * 4**n for n in range(3) if reach * 4**n < whole / 3 and (wish is not None or broad)
    ] + [np.inf]:
        halves = np.minimum(ground.halves, radius)
        centre = (
            ground.middle
            + np.clip(
                ground.axes @ (near - ground.middle), halves - ground.halves, ground.halves - halves
            )
            @ ground.axes
        )
        extent = np.abs(ground.axes.T) @ halves
        low, high = centre - extent, centre + extent + UP * ground.body.size[2]
        shape = ground.body.part(ground.body.faces_in(low - 1e-4, high + 1e-4)).simplified(20_000)
        columns = [near, *grid(centre, ground.axes, halves, _COLUMNS)]
        spots = _spots(shape, iter(columns), high[2] + 0.01 * ground.body.span)
        if not spots:
            continue
        around = task.around(low, high + UP * (broad or is_room) * 6 * figure.span)
        found = _best_spot(
            task,
            around,
            ground,
            shape,
            spots,
            how,
            None if wish is None else near,
            float(np.linalg.norm(halves)),
            is_room,
        )
        if found and (found[1] < 3 or radius == np.inf):
            return found[0]
    return None


def _best_spot(
    task: Task,
    around: Surroundings,
    ground: Ground,
    shape: Body,
    spots: list[Spot],
    how: str,
    wish: Floats | None,
    radius: float,
    is_room: bool,
) -> tuple[Floats, float] | None:
    figure, points = task.figure, np.array([spot.point for spot in spots])
    covered, height = np.array([spot.covered for spot in spots]), ground.body.size[2] + 1e-9
    shares = _level_shares(points[:, 2], 0.03 * height + 0.002 * radius)
    depth = (ground.body.high[2] - points[:, 2]) / height
    # With two or more full shelves under its top, "on" a thing means on one of those.
    shelves = np.unique(np.round(depth[covered & (shares > 0.6)] * 10))
    shelved = len(shelves[shelves > 0]) >= 3 and height > 3 * ground.halves.min()
    if how == "top":
        costs = 3 * depth + (1 - shares) + 3 * covered
    elif is_room:
        costs = (1 - shares) + 4 * (points[:, 2] > figure.start[2] + figure.height)
    elif how == "in":
        costs = 0.5 * (1 - shares) + 0.3 * np.abs(depth - (0.4 if shelved else 1))
    elif shelved:
        costs = 1.5 * (1 - shares) + np.abs(depth - 0.4) + 0.6 * ~covered
    else:
        costs = (1.5 if wish is None else 0.3) * (1 - shares) + 2 * covered + 0.2 * depth
    if wish is None:
        wish = ground.middle if how == "middle" else points[costs <= costs.min() + 0.2].mean(0)
        pull = 3.0 if how == "middle" else 1.0
    else:
        pull = 2.5
    costs += pull * np.linalg.norm((points - wish)[:, :2], axis=1) / (radius + 1e-9)
    hollow = (
        how == "in"
        and not is_room
        and _enclosure(shape, points[np.argmin(costs)] + UP * 0.02 * height) > 0.85
    )

    def judge(spot: Spot) -> tuple[Floats, float] | None:
        cost = 0.0
        if (spot.covered or how == "in") and not is_room:
            enclosed = _enclosure(
                shape, spot.point + UP * min(0.02 * height, figure.height / 2 + 1e-6)
            )
            if how == "in":
                if hollow and enclosed < 0.5:
                    return None
                cost = 2 * max(0.0, 0.6 - enclosed) / 0.6
            elif enclosed == 1:
                cost = 4.0
        verdict = _rest(task, around, ground, spot.point)
        return verdict and (verdict[0], verdict[1] + cost)

    return cheapest(zip(costs.tolist(), spots, strict=True), judge)


def under(task: Task, ground: Ground) -> Floats | None:
    """Stand the figure on whatever is below the ground, or hang it there if nothing is."""
    figure, body = task.figure, ground.body
    around = task.around(body.low - UP * (10 * body.span + 10 * figure.span), body.high)

    def judge(column: Floats) -> tuple[Floats, float] | None:
        roof = ground.coarse.cast(column + DOWN * (0.01 * body.span + 1e-6), UP)
        if roof is None and len(body.faces):
            return None
        ceiling = body.low if roof is None else roof.point
        floor = around.first(ceiling + DOWN * 1e-4 * body.span, DOWN, ground.ids)
        if floor is None:
            level = min(body.low[2], ceiling[2] - 1.1 * figure.height)
            base, cost = column * LEVEL + UP * level, 4.0
        else:
            base, cost = around.settle(figure, floor.point)
            cost += 3 * (floor.point[2] > body.low[2] + 0.05 * body.size[2])
        if base[2] + 0.98 * figure.height > ceiling[2]:
            return None
        return base, cost + around.crowding(figure, base, set())

    columns = list(grid(ground.middle, ground.axes, ground.halves, 13))
    costs = np.linalg.norm(np.array(columns) - ground.middle, axis=1) / (
        np.linalg.norm(ground.halves) + 1e-9
    )
    found = cheapest(zip(costs.tolist(), columns, strict=True), judge)
    return found and found[0]


def above(task: Task, ground: Ground, gap: float | None = None) -> Floats | None:
    """Hold the figure over the ground: clear of what stands on it, and short of the ceiling."""
    figure, body = task.figure, ground.body
    wanted = (
        max(0.5 * figure.span, 0.4 * min(body.span, 4 * figure.span))
        if figure.span
        else max(body.span, 1e-3) * 0.9
    )
    around = task.around(body.low, body.high + UP * (max(gap or 0, 3 * wanted) + 2 * body.span))
    top = float(body.high[2])

    def judge(column: Floats) -> tuple[Floats, float] | None:
        start = column * LEVEL + UP * (top + 1e-4 * body.span)
        if gap is not None:
            return column * LEVEL + UP * (top + gap), 0.0
        floor, roof = top, np.inf
        for hit in around.body.crossings(start, UP):
            whole = around.whole(hit)
            if whole.low[2] <= floor + 0.03 * body.span and whole.width < 1.5 * body.width:
                floor = max(floor, float(whole.high[2]))  # it stands on the ground
            else:
                roof = float(hit.point[2] if whole.low[2] <= floor else whole.low[2])
                break
        room = roof - floor - figure.height
        if room <= 0:
            return None
        rise = min(max(wanted - (floor - top), 0.4 * wanted), 0.75 * room)
        base = column * LEVEL + UP * (floor + rise)
        return base, around.crowding(figure, base, set()) + (base[2] - top < 0.2 * wanted)

    columns = list(grid(ground.middle, ground.axes, ground.halves, 5))
    found = cheapest(((0.1 * index, column) for index, column in enumerate(columns)), judge)
    return found and found[0]


def hanging(task: Task, ground: Ground) -> Floats | None:
    """Fix the figure to the ground's underside, as to a ceiling."""
    figure = task.figure
    around, wish = (
        task.around(ground.body.low - UP * figure.height, ground.body.high),
        ground.nearest(figure.start),
    )

    def judge(column: Floats) -> tuple[Floats, float] | None:
        start = max(
            ground.body.low[2] - 1e-3,
            min(figure.start[2] + figure.height / 2, ground.body.high[2] - 1e-3),
        )
        roof = ground.coarse.cast(column * LEVEL + UP * start, UP)
        if roof is None:
            return None
        base = roof.point + DOWN * (figure.height or 0.01 * ground.body.span)
        return base, around.crowding(figure, base, ground.ids)

    columns = [wish, *grid(ground.middle, ground.axes, ground.halves, 15)]
    costs = np.linalg.norm(np.array(columns) - wish, axis=1) / np.linalg.norm(ground.halves)
    found = cheapest(zip(costs.tolist(), columns, strict=True), judge)
    return found and found[0]


def fall(task: Task) -> tuple[float, int] | None:
    """Return how far the figure falls, or rises where it has sunk in, and the id of what it meets."""
    figure, scene = task.figure, task.scene
    body = figure.shape.moved(figure.start)
    low = np.array([*body.low[:2], min(scene.low[:, 2].min(), body.low[2]) - 1])
    around = Surroundings(scene, low, body.high + 1e-6, task.moving, task.placed)
    reach = 0.55 * figure.height + 1e-5
    # What merely stands beside it, overlapping a little, is not what it has sunk into.
    falls = [
        (
            body.travel(
                DOWN, part, reach if (part.size[:2] >= 0.9 * body.size[:2]).all() else 0.02 * reach
            ),
            uid,
        )
        for uid, part in zip(around.owners, around.parts, strict=True)
        if len(part.faces)
    ]
    drop, uid = min(falls, default=(np.inf, -1))
    return (drop, uid) if np.isfinite(drop) else None
