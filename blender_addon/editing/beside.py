"""Where a figure can stand beside, between or against grounds. Costs are as in `resting`."""

import numpy as np

from ...bishop.arrays import Floats
from .measures import nearest_axis
from .meshes import DOWN, LEVEL, UP, Body, rotation_about, unit
from .surroundings import Ground, Surroundings, Task, cheapest, grid

_RING = np.array([rotation_about(UP, turn)[0] for turn in np.radians(np.arange(0, 360, 5))])
_WIDEST = np.cos(np.radians(41))  # how far from a named side a place still counts as on it


class Footing:
    """The level that a ground stands at, which is where its neighbours should."""

    def __init__(self, task: Task, around: Surroundings, ground: Ground) -> None:
        self._task, self._around, self._ground = task, around, ground
        body, figure = ground.body, task.figure
        start = UP * (0.5 * body.size[2] + 0.01 * body.span + 1e-6)
        hits = [
            hit
            for column in grid(ground.middle, ground.axes, ground.halves, 3)
            for hit in around.body.crossings(column + start, DOWN)
            if around.owner(hit) not in ground.ids
        ]
        self.level = float(body.low[2])
        nearest = min(
            (hit.point[2] for hit in hits), key=lambda z: abs(z - self.level), default=None
        )
        # A ground may have sunk into its floor, even right through: the floor's top still counts.
        floors = [hit.point[2] for hit in hits if around.whole(hit).width > 2 * body.width]
        sunk = [z for z in floors if z > self.level]
        if len(sunk) > 4:
            self.level = nearest = float(np.percentile(sunk, 75, method="higher"))
        self.tolerance = 0.2 * figure.height + 0.01 * body.span + 1e-6
        stands = nearest is not None and self.level - nearest < self.tolerance + 0.1 * body.size[2]
        # Beside a window or a picture, what stands on the floor still does; a light never does.
        fixed = (
            nearest is not None and not stands and _is_fixed(around, ground) and is_standing(task)
        )
        self.floats = not (stands or fixed) or figure.span == 0
        if fixed and nearest is not None:
            self.level = float(nearest)
        if figure.span == 0 or body.span == 0:
            self.level = float(body.centre[2]) - figure.height / 2

    def stand(self, column: Floats) -> tuple[Floats, float]:
        """Return where the figure's base is at a column, and what it costs to stand there."""
        around, figure = self._around, self._task.figure
        base, cost = column * LEVEL + UP * self.level, 0.0
        if not self.floats:
            start = base + UP * (0.5 * self._ground.body.size[2] + figure.height)
            hits = [hit for hit in around.body.crossings(start, DOWN) if abs(hit.normal[2]) > 0.5]
            if hits:
                # Of a floor and a rug on it, the rug.
                nearest = min(abs(hit.point[2] - self.level) for hit in hits)
                slack = nearest + 0.1 * figure.height
                spot = next(hit.point for hit in hits if abs(hit.point[2] - self.level) <= slack)
                base, cost = around.settle(figure, spot)
                step = abs(base[2] - self.level) / self.tolerance
                cost = 0.5 * cost + (0.3 * step if step < 1 else 3 + min(0.1 * step, 1.0))
            else:
                cost = 7.0  # over the edge of the world
        return base, cost + 0.7 * around.crowding(figure, base, self._ground.ids)


def _is_fixed(around: Surroundings, ground: Ground) -> bool:
    """Tell whether a ground that stands on nothing is fixed to a wall or a ceiling."""
    body = ground.body
    ways = [
        (way * sign, half)
        for way, half in zip(ground.axes, ground.halves, strict=True)
        for sign in (1, -1)
    ]
    return any(
        around.first(body.centre, way, ground.ids, half + 0.15 * body.span)
        for way, half in (*ways, (UP, body.size[2] / 2))
    )


def is_standing(task: Task) -> bool:
    """Tell whether the figure now rests on something."""
    figure = task.figure
    around = task.around(figure.start, figure.start)
    feet = figure.start + figure.feet + figure.middle
    return bool(
        (around.body.distances(feet, DOWN) < 0.65 * figure.height + 0.02 * figure.span).any()
    )


def _reach(task: Task, ground: Ground, ways: Floats, gap: float) -> Floats:
    """Return how far along each way the figure must be from the ground's middle to leave a gap."""
    normals = np.vstack([ground.axes, -ground.axes, _RING[::6]])
    outline = ((ground.coarse.points - ground.middle) @ normals.T).max(0)
    needed = outline - (task.figure.shape.points @ normals.T).min(0) + gap
    return (needed / np.maximum(ways @ normals.T, 1e-6)).min(1)


def _region(task: Task, ground: Ground, reach: float) -> Surroundings:
    body = ground.body
    depth = max(body.low[2] - task.scene.low[:, 2].min(), 0) + 0.1 * body.span
    return task.around(
        body.low - LEVEL * reach - UP * depth, body.high + LEVEL * reach + UP * 0.2 * body.span
    )


def beside(
    task: Task, ground: Ground, side: Floats | None = None, gap: float | None = None
) -> Floats | None:
    """Stand the figure next to the ground, on a given side or on the one that suits."""
    figure, view = task.figure, task.scene.view
    width = figure.width or 2 * ground.body.width or 1.0
    first = min(0.15 * width, 0.15 * ground.body.width or np.inf) if figure.span else 0.3 * width
    gaps = (
        [first, *(width * share for share in (0.04, 0.35, 0.6, 0.85, 1.5, 2.5, 4))]
        if gap is None
        else [gap]
    )
    prices = [0.0, 0.5, 0.45, 0.8, 1.2, 4.0, 5.0, 6.0]
    ways = np.vstack([ground.axes, -ground.axes, _RING])
    square = np.abs(ways @ ground.axes.T).max(1)  # 1 at the middle of one of its sides
    if side is None:
        toward = unit((figure.start - ground.middle) * LEVEL)
        across = np.abs(ways @ view.level_axes[0])
        costs = 1.5 * (1 - square) + 0.5 * (1 - across) + 0.2 * (1 - ways @ toward)
        costs += 0.15 * np.maximum(ways @ view.level_axes[1], 0)
    else:
        axis = nearest_axis(side)
        costs = (
            1.0 * (1 - square) + 3 * (1 - ways @ unit(side + axis)) + 2 * (ways @ axis < _WIDEST)
        )
        costs[ways @ side < _WIDEST] = np.inf
    around = _region(task, ground, max(gaps) + width)
    footing = Footing(task, around, ground)
    candidates = []
    for price, each in zip(prices, gaps, strict=False):
        columns = ground.middle + ways * _reach(task, ground, ways, each)[:, None]
        candidates += zip(
            (costs + price)[costs < np.inf].tolist(), columns[costs < np.inf], strict=True
        )

    def judge(column: Floats) -> tuple[Floats, float] | None:
        base, cost = footing.stand(column)
        if not np.isfinite(cost):
            return None
        middle = base + figure.middle
        cost += 3.5 * around.is_cut_off(middle, ground.body.centre, ground.ids)
        crown = middle + figure.middle + UP * figure.lift
        return base, cost + 0.4 * (side is None and around.is_unseen(crown))

    found = cheapest(candidates, judge, patience=250)
    return found and found[0]


def near_point(task: Task, ground: Ground, wish: Floats, halves: Floats) -> Floats | None:
    """Stand the figure at the ground's level, as near a point as it can be within a rectangle."""
    reach = float(np.abs(wish - ground.middle)[:2].max() + np.linalg.norm(halves))
    footing = Footing(task, _region(task, ground, reach), ground)
    columns = list(grid(wish, ground.axes, halves, 11))
    costs = 3 * np.linalg.norm(np.array(columns) - wish, axis=1) / (np.linalg.norm(halves) + 1e-9)
    found = cheapest(zip(costs.tolist(), columns, strict=True), footing.stand)
    return found and found[0]


def between(task: Task, first: Ground, second: Ground) -> Floats | None:
    """Stand the figure in the gap between two grounds."""
    way = unit((second.middle - first.middle) * LEVEL)
    start, end = first.body.extent(way)[1], second.body.extent(-way)[1] * -1
    middle = (first.middle + second.middle) / 2
    wish = middle + way * ((start + end) / 2 - middle @ way)
    lower = min(first, second, key=lambda ground: ground.body.low[2])
    return near_point(
        task, lower, wish, np.full(2, max(0.4 * (end - start), 0.3 * task.figure.width))
    )


def approach(body: Body, ground: Ground) -> Floats | None:
    """Return the level direction in which a body meets the side of a ground that is nearest."""
    shape = ground.coarse
    if len(shape.faces) == 0:
        return None
    a, b, c = (shape.points[shape.faces[:, corner]] for corner in range(3))
    normals = np.cross(b - a, c - a)
    upright = np.abs(normals[:, 2]) < 0.5 * np.linalg.norm(normals, axis=1)
    sides = shape.part(np.flatnonzero(upright)) if upright.any() else shape
    ways = np.vstack([ground.axes, -ground.axes])
    if ground.covers(body.centre) and not ground.is_upright_sheet:  # inside a room
        gone = np.array([sides.distances(body.centre[None], way)[0] for way in ways])
        if np.isfinite(gone).any():
            return ways[np.argmin(gone - [body.extent(way)[1] - body.centre @ way for way in ways])]
    if ground.is_upright_sheet:
        normal = ground.axes[np.argmin(ground.halves)]
        return normal * (1 if normal @ (ground.middle - body.centre) > 0 else -1)
    outside = ways @ (ground.middle - body.centre) - np.tile(ground.halves, 2)
    return ways[np.argmax(outside)]


def against(task: Task, ground: Ground, way: Floats, height: float | None = None) -> Floats | None:
    """Slide the figure along `way` until it touches the ground, stepping aside if it must.

    It keeps its height, unless it is to hang with its middle at `height`.
    """
    figure, along = task.figure, np.cross(UP, way)
    least, most = ground.body.extent(along)
    half = min(np.ptp(figure.shape.extent(along)), most - least) / 2
    now = float(figure.start @ along)
    start = figure.start + along * (np.clip(now, least + half, most - half) - now)
    if height is not None:
        start[2] = height - figure.height / 2
    # Lifted a little, it passes over a floor that is one mesh with its walls.
    slider = figure.shape.moved(UP * figure.lift)
    corners = np.array([start, ground.nearest(start + way * 1e6)])
    room = LEVEL * min(most - least, 8 * figure.span)
    around = task.around(corners.min(0) - room, corners.max(0) + room)
    standing = height is None and is_standing(task)

    def judge(offset: Floats) -> tuple[Floats, float] | None:
        place = start + offset
        if not least <= place @ along <= most:
            return None
        gone = slider.moved(place).travel(
            way, ground.coarse, 0.5 * float(np.ptp(slider.extent(way)))
        )
        if not np.isfinite(gone):  # it would pass over or under: meet the ground's outline
            gone = ground.body.extent(way)[0] - slider.moved(place).extent(way)[1]
        base, cost = place + way * gone, 0.0
        if standing:
            below = around.first(base + figure.middle, DOWN, set())
            if below is not None:
                base, cost = around.settle(figure, below.point)
        return base, 0.3 * cost + 0.2 * around.crowding(
            figure, base - way * 0.01 * figure.span, ground.ids
        )

    stride = max(half / 2, 0.02 * (most - least))
    rises = [0.0] if height is None else [0.0, 0.6, -0.6, 1.2]
    offsets = [
        (0.1 * abs(n) + abs(rise), along * stride * n + UP * rise * figure.height)
        for n in range(-20, 21)
        for rise in rises
    ]
    found = cheapest(offsets, judge, patience=40)
    return found and found[0]
