"""Where a figure can rest on, in, under or above a ground, and where it falls to.

Each function returns the position for the middle of the figure's base, or None where there is no
room. Candidates carry a cost, in which 1 is roughly one thing that an artist would frown at.
"""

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


def _spots(shape: Body, columns: list[Floats], top: float) -> list[Spot]:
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


class _Search:
    """The search for a spot on one ground. `how` is as for `on`."""

    def __init__(self, task: Task, ground: Ground, how: str) -> None:
        self.task, self.ground, self.how = task, ground, how
        figure, body, narrowest = task.figure, ground.body, float(ground.halves.min())
        self.is_broad = narrowest > 4 * figure.span and body.size[2] < 0.3 * narrowest
        # A whole room may be one mesh, and then "on" it means on its floor, not its roof.
        self.is_room = (
            narrowest > 3 * figure.span
            and body.high[2] > figure.start[2] + figure.height
            and ground.coarse.cast(figure.start + figure.middle, DOWN) is not None
        )

    def within(self, radius: float, wish: Floats | None) -> tuple[Floats, float] | None:
        """Return the best base and its cost, looking no further than `radius` from the wish."""
        ground, figure = self.ground, self.task.figure
        near = ground.middle if wish is None else wish
        halves = np.minimum(ground.halves, radius)
        slack = ground.halves - halves
        centre = (
            ground.middle
            + np.clip(ground.axes @ (near - ground.middle), -slack, slack) @ ground.axes
        )
        extent = np.abs(ground.axes.T) @ halves
        low, high = centre - extent, centre + extent + UP * ground.body.size[2]
        shape = ground.body.part(ground.body.faces_in(low - 1e-4, high + 1e-4)).simplified(20_000)
        columns = [near, *grid(centre, ground.axes, halves, _COLUMNS)]
        spots = _spots(shape, columns, high[2] + 0.01 * ground.body.span)
        if not spots:
            return None
        headroom = 6 * figure.span * (self.is_broad or self.is_room)
        around = self.task.around(low, high + UP * headroom)
        costs = self._costs(spots, wish, float(np.linalg.norm(halves)) + 1e-9)
        lift = UP * min(0.02 * ground.body.size[2], figure.height / 2 + 1e-6)
        inside = self.how == "in" and not self.is_room
        hollow = inside and _enclosure(shape, spots[int(costs.argmin())].point + lift) > 0.85

        def judge(spot: Spot) -> tuple[Floats, float] | None:
            cost = 0.0
            if inside:
                enclosed = _enclosure(shape, spot.point + lift)
                if hollow and enclosed < 0.5:  # the rim is not "in"
                    return None
                cost = 3.3 * max(0.0, 0.6 - enclosed)
            elif spot.covered and not self.is_room:
                cost = 4.0 * (_enclosure(shape, spot.point + lift) == 1)
            verdict = self._rest(around, spot.point)
            return verdict and (verdict[0], verdict[1] + cost)

        found = cheapest(zip(costs.tolist(), spots, strict=True), judge)
        if not inside and (found is None or found[1] > 2):
            return self._bridging(around) or found
        return found

    def _costs(self, spots: list[Spot], wish: Floats | None, radius: float) -> Floats:
        """Return what each spot costs by its place alone."""
        ground, figure, how = self.ground, self.task.figure, self.how
        points = np.array([spot.point for spot in spots])
        covered = np.array([spot.covered for spot in spots])
        height = max(ground.body.size[2], 0.02 * ground.body.span)
        minor = 1 - _level_shares(points[:, 2], 0.03 * height + 0.002 * radius)
        depth = (ground.body.high[2] - points[:, 2]) / height
        # Where several full shelves lie under its top, "on" a thing means on one of those.
        shelves = np.unique(np.round(depth[covered & (minor < 0.4)] * 10))
        shelved = np.count_nonzero(shelves) >= 3 and height > 3 * ground.halves.min()
        if how == "top":
            costs = minor + 3 * depth + 3 * covered
        elif self.is_room:
            costs = minor + 4 * (points[:, 2] > figure.start[2] + figure.height)
        elif how == "in" and shelved:
            costs = np.where(depth < 0.15, np.inf, 0.5 * minor + np.abs(depth - 0.4))
        elif how == "in":
            costs = 0.5 * minor + 0.3 * (1 - depth)
        elif shelved:
            costs = 1.5 * minor + np.abs(depth - 0.4) + 0.6 * ~covered
        else:
            costs = (1.5 if wish is None else 0.3) * minor + 2 * covered + 0.2 * depth
        pull = 1.0 if wish is None else 2.5
        goal = points[costs <= costs.min() + 0.2].mean(0) if wish is None else wish
        return costs + pull * np.linalg.norm((points - goal)[:, :2], axis=1) / radius

    def _rest(self, around: Surroundings, spot: Floats) -> tuple[Floats, float] | None:
        """Judge resting at a spot on the ground."""
        figure, ids = self.task.figure, self.ground.ids
        base, unsteady = around.settle(figure, spot)
        below = around.body.cast(base + figure.middle + UP * figure.lift, DOWN)
        if below is None or abs(below.point[2] - spot[2]) > 3.5 * figure.lift + 1e-6:
            return None
        cost = unsteady + 2 * around.crowding(figure, base, ids)
        if not np.isfinite(cost):
            return None
        cost += 3 * (around.owner(below) not in ids)  # as on a rug, when the floor was asked for
        crown = base + UP * (figure.height + figure.lift)
        roofed = around.first(crown, UP, ids) is not None
        return base, cost + 0.8 * roofed + 0.5 * around.is_unseen(crown)

    def _bridging(self, around: Surroundings) -> tuple[Floats, float] | None:
        """Lay the figure across a hole in the ground's middle, as one tyre lies on another."""
        ground, figure = self.ground, self.task.figure
        start = ground.middle + UP * 1.01 * ground.body.size[2]
        if figure.size[:2].min() < 1.2 * ground.halves.min() or ground.coarse.cast(start, DOWN):
            return None
        gone = figure.shape.moved(start).travel(DOWN, ground.coarse)
        if not gone < 0.5 * ground.body.size[2]:
            return None
        base = start + DOWN * gone
        return (base, 0.0) if np.isfinite(around.crowding(figure, base, ground.ids)) else None


def on(task: Task, ground: Ground, how: str = "on", wish: Floats | None = None) -> Floats | None:
    """Rest the figure on a free part of the ground, as near to `wish` as can be.

    `how` is "top" for its topmost surface, "in" for an enclosed one, or "on" for its main one.
    Over a ground as broad as a floor, the figure wishes to stay where it is.
    """
    figure, search = task.figure, _Search(task, ground, how)
    if wish is None and (search.is_broad or search.is_room) and ground.covers(figure.start):
        wish = figure.start
    wish = None if wish is None else ground.nearest(wish)
    # A small thing on a large ground is first fitted in close to where it is wanted.
    whole = float(np.linalg.norm(ground.halves))
    radius = 4 * figure.width + 1e-3 * whole
    while radius < whole / 3 and (wish is not None or search.is_broad):
        if (found := search.within(radius, wish)) and found[1] < 3:
            return found[0]
        radius *= 4
    found = search.within(np.inf, wish)
    return found and found[0]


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
    wanted = 0.9 * max(body.span, 1e-3)  # for a light
    if figure.span:
        wanted = max(0.5 * figure.span, 0.4 * min(body.span, 4 * figure.span))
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
        room = min(roof, around.hidden_roof(column * LEVEL + UP * floor)) - floor - figure.height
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
    around = task.around(ground.body.low - UP * figure.height, ground.body.high)
    wish = ground.nearest(figure.start)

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
    """Return how far the figure falls, or rises if it has sunk, and the id of what it meets."""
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
