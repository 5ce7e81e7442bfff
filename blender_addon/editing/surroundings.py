"""What else is in a part of the scene: the surfaces to rest on, and the obstacles to clear."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeVar

import numpy as np
from bpy.types import Object

from ...bishop.arrays import Floats, Ints
from ...bishop.scene.snapshot import Scene
from .. import reader
from .meshes import DOWN, UP, Body, Hit, box_body
from .pieces import body_of

MOST_OBJECTS = 300  # read for one region, nearest its middle first
MOST_FACES = 12_000  # kept of each object in a region
FIGURE_FACES = 1000
MOST_MESH_TESTS = 60  # in one region; after those, a place must be clear for the whole box
BLOCKED = np.inf
_SKIN = 0.004  # of the figure's size: so little overlap is only contact
_PROBES = np.array([[0.0, 0.0, 1.0], [0.8, 0.6, 0.0], [-0.6, -0.8, 0.0]])

Candidate = TypeVar("Candidate")


class Figure:
    """The shape being placed, measured from the middle of its base."""

    def __init__(self, body: Body) -> None:
        self.start = body.base
        self.shape = body.simplified(FIGURE_FACES).moved(-body.base)
        self.size, self.width, self.height = body.size, body.width, float(body.size[2])
        self.span = body.span
        self.middle = UP * self.height / 2
        underside = self.shape.leading(DOWN, 5)
        self.feet = underside[underside[:, 2] <= 0.3 * self.height + 1e-9]
        self.soles = self.feet[:, 2] <= self.feet[:, 2].min() + 0.03 * self.height
        # A flat thing still needs some thickness, to find what would lie across it.
        self.lift = max(0.06 * self.height, 0.004 * self.span)


class Surroundings:
    """The visible, rendered faces within a box, less those of what is being moved."""

    def __init__(
        self,
        scene: Scene,
        low: Floats,
        high: Floats,
        moving: Iterable[Object],
        placed: Sequence[Body] = (),  # things that the same command has already found room for
    ) -> None:
        self.scene, self._mesh_tests = scene, 0
        left_out = [obj.session_uid for obj in moving]
        inside = ((scene.low <= high) & (scene.high >= low)).all(1) & ~np.isin(scene.ids, left_out)
        rows = np.flatnonzero(inside & ~scene.hidden)
        # Hidden things will come back, so their boxes are kept free where that is easy.
        absent = inside & scene.hidden & ~scene.helper
        self._absent = scene.low[absent], scene.high[absent]
        middle = (low + high) / 2
        gaps = np.maximum(0, np.maximum(scene.low[rows] - middle, middle - scene.high[rows]))
        gaps = gaps[:, :2].max(1)
        order = np.argsort(gaps, kind="stable")
        self.low, self.high = low, high  # nothing is known, so nothing is put, outside these
        if len(rows) > MOST_OBJECTS:
            known = np.array([*[gaps[order[MOST_OBJECTS]]] * 2, np.inf])
            self.low, self.high = np.maximum(low, middle - known), np.minimum(high, middle + known)
        rows = rows[order[:MOST_OBJECTS]]
        self.owners: list[int] = []  # the id of the object behind each of `wholes`
        self.wholes: list[Body] = []
        for uid in scene.ids[rows].tolist():
            obj = reader.objects(uid)[0]
            if not obj.hide_render and (body := body_of(obj)):
                self.owners.append(uid)
                self.wholes.append(body)
        self.owners += [-1] * len(placed)
        self.wholes += placed
        self._coarse = cache(lambda index: self.wholes[index].simplified(MOST_FACES))
        self.parts = parts = [
            body
            if len(body.faces) < 200
            else body.part(body.faces_in(low, high)).simplified(MOST_FACES)
            for body in self.wholes
        ]
        self.body = Body.joined(parts or [Body.point(middle)])
        self._whole_of: Ints = np.repeat(np.arange(len(parts)), [len(part.faces) for part in parts])
        self._boxes = np.array([[body.low, body.high] for body in self.wholes]).reshape(-1, 2, 3)

    def owner(self, hit: Hit) -> int:
        """Return the id of the object that a ray met."""
        return self.owners[self._whole_of[hit.face]]

    def whole(self, hit: Hit) -> Body:
        """Return all of the object that a ray met."""
        return self.wholes[self._whole_of[hit.face]]

    def first(
        self, origin: Floats, direction: Floats, but: set[int], reach: float = np.inf
    ) -> Hit | None:
        """Return the first face along a ray that belongs to none of the objects in `but`."""
        for hit in self.body.crossings(origin, direction):
            if np.linalg.norm(hit.point - origin) > reach:
                break
            if self.owner(hit) not in but:
                return hit
        return None

    def is_cut_off(self, start: Floats, end: Floats, but: set[int]) -> bool:
        """Tell whether anything but the objects in `but` stands between two points."""
        length = float(np.linalg.norm(end - start))
        return length > 0 and self.first(start, (end - start) / length, but, length) is not None

    def is_unseen(self, point: Floats) -> bool:
        """Tell whether something here hides a point from the user."""
        view = self.scene.view
        eye = view.eye if view.ortho_height is None else point - view.forward * 1e4
        return self.is_cut_off(point, eye, set())

    def settle(self, figure: Figure, spot: Floats) -> tuple[Floats, float]:
        """Rest the figure on the surface at a spot. Return its base, and how badly it sits.

        That is 0 where every foot is on level ground, and grows with overhang and slope.
        """
        step = 0.2 * figure.height + 0.02 * figure.width
        gone = self.body.distances(spot + figure.feet + UP * step, DOWN)
        rises = step - gone  # how far the surface under each foot would lift the figure
        rise = max(float(rises.max()), 0.0)
        tolerance = 0.06 * figure.height + 0.01 * figure.width + 1e-6
        hanging = float(np.mean(rises[figure.soles] < -2 * tolerance))
        # On a slope it sinks its high side a little, rather than stand on one corner.
        # A sheet lies just over the surface, or the two would flicker through each other.
        rise_allowed = max(min(rise, 0.09 * figure.height), 0.001 * figure.span - figure.height)
        return spot + UP * rise_allowed, 4 * hanging + min(rise / tolerance, 3.0)

    def crowding(self, figure: Figure, base: Floats, ground: set[int]) -> float:
        """Return 0 where even the figure's box is clear, more where it is tight, else BLOCKED."""
        if figure.span == 0:
            return 0.0
        inset = _SKIN * figure.size
        low = base + figure.shape.low + inset + UP * figure.lift
        high = np.maximum(base + figure.shape.high - inset, low + UP * figure.lift)
        if (low < self.low)[:2].any() or (high > self.high)[:2].any():
            return BLOCKED
        if self._is_buried(figure, base + figure.middle + UP * figure.lift, ground):
            return BLOCKED
        taken = ((self._absent[0] < high) & (self._absent[1] > low)).all(1).any()
        return 0.5 * taken + self._tightness(figure, low, high)

    def _tightness(self, figure: Figure, low: Floats, high: Floats) -> float:
        """Return 0 where a box is empty, 1 where the figure's mesh fits in it, else BLOCKED."""
        near = self.body.faces_in(low, high)
        corners = self.body.points[self.body.faces[near, 0]]
        within = corners[((corners > low) & (corners < high)).all(1)][:50]
        if not len(near) or not (len(within) or box_body(low, high).tree.overlap(self.body.tree)):
            return 0.0
        self._mesh_tests += 1
        if self._mesh_tests > MOST_MESH_TESTS:
            return BLOCKED
        shape = figure.shape
        mesh = Body(
            low + (shape.points - shape.low) / np.maximum(shape.size, 1e-12) * (high - low),
            shape.faces,
        )
        if mesh.tree.overlap(self.body.tree):
            return BLOCKED
        # Its skin is clear, but it may have closed over something, or stand close astride it.
        swallows = np.isfinite(mesh.distances(within, UP) + mesh.distances(within, DOWN)).any()
        crown = np.array([*mesh.centre[:2], high[2]])
        core = Body(crown + 0.75 * (mesh.points - crown), shape.faces)
        return BLOCKED if swallows or core.tree.overlap(self.body.tree) else 1.0

    def hidden_roof(self, point: Floats) -> float:
        """Return the height of the lowest hidden thing over a point, or infinity."""
        lows, highs = self._absent
        over = ((lows <= point) & (point <= highs))[:, :2].all(1) & (lows[:, 2] > point[2])
        return float(lows[over, 2].min(initial=np.inf))

    def _is_buried(self, figure: Figure, point: Floats, ground: set[int]) -> bool:
        """Tell whether a point lies inside something solid, by the faces that rays cross."""
        lows, highs = self._boxes[:, 0], self._boxes[:, 1]
        for index in np.flatnonzero(((lows < point) & (point < highs)).all(1)).tolist():
            if self.owners[index] in ground:
                continue
            # A room's shell looks solid too, but it holds the ground or the figure already.
            body = self.wholes[index]
            held = [box for uid, box in zip(self.owners, self._boxes, strict=True) if uid in ground]
            if body.span > 4 * figure.span:
                held.append(figure.start + figure.middle)
            if any((np.abs(box - body.centre) <= 0.6 * body.size).all() for box in held):
                continue
            if all(len(list(self._coarse(index).crossings(point, way))) % 2 for way in _PROBES):
                return True
        return False


def cheapest(
    candidates: Iterable[tuple[float, Candidate]],
    judge: Callable[[Candidate], tuple[Floats, float] | None],
    patience: int = 500,
) -> tuple[Floats, float] | None:
    """Return the position and cost of the best candidate, judging as few as can be.

    Each comes with a first cost, to which `judge` can only add.
    """
    best: tuple[Floats, float] | None = None
    for tried, (cost, candidate) in enumerate(sorted(candidates, key=lambda pair: pair[0])):
        if cost >= (best[1] if best else BLOCKED) or (best and tried > patience):
            break
        verdict = judge(candidate)
        if verdict and cost + verdict[1] < (best[1] if best else BLOCKED):
            best = verdict[0], cost + verdict[1]
    return best


def grid(centre: Floats, axes: Floats, halves: Floats, across: int) -> Iterator[Floats]:
    """Yield points over a level rectangle: its middle first, and none on its edge."""
    shares = (np.mgrid[:across, :across].reshape(2, -1).T + 0.5) / across * 2 - 1
    yield from centre + (shares[np.argsort(np.abs(shares).sum(1))] * halves) @ axes


@dataclass(frozen=True, eq=False)
class Ground:
    """What a figure is placed by reference to."""

    name: str
    body: Body
    ids: set[int]  # of its objects
    axes: Floats  # two level directions along which its sides run
    nouns: frozenset[str] = frozenset()  # what its name and its shape say that it is

    @cached_property
    def coarse(self) -> Body:
        """Its shape, light enough for many rays."""
        return self.body.simplified(MOST_FACES)

    @cached_property
    def _spans(self) -> Floats:
        return np.array([self.body.extent(axis) for axis in self.axes])

    @cached_property
    def middle(self) -> Floats:
        """The middle of its footprint, at the height of its base."""
        return self._spans.mean(1) @ self.axes + UP * self.body.low[2]

    @cached_property
    def halves(self) -> Floats:
        """Half its footprint, along `axes`."""
        return np.ptp(self._spans, axis=1) / 2

    @property
    def is_upright_sheet(self) -> bool:
        """Whether it is like a wall or a door, with no top to speak of."""
        return 8 * 2 * self.halves.min() < min(self.body.size[2], 2 * self.halves.max())

    def covers(self, point: Floats) -> bool:
        """Tell whether a point lies over or under its footprint."""
        return bool((np.abs(self.axes @ (point - self.middle)) <= self.halves).all())

    def nearest(self, point: Floats) -> Floats:
        """Return the place in its footprint that is nearest a point."""
        along = np.clip(self.axes @ (point - self.middle), -self.halves, self.halves)
        return self.middle + along @ self.axes


@dataclass(frozen=True, eq=False)
class Task:
    """One figure to be placed in a scene."""

    scene: Scene
    figure: Figure
    moving: Sequence[Object]  # these are no obstacles
    placed: Sequence[Body] = ()

    def around(self, low: Floats, high: Floats) -> Surroundings:
        """Return what is wherever the figure might be, with its base anywhere in a box."""
        margin = (
            np.array([1.0, 1.0, 0.0]) * self.figure.width * 0.51 + 0.3 * self.figure.span + 1e-4
        )
        top = high + margin + UP * self.figure.height
        return Surroundings(self.scene, low - margin, top, self.moving, self.placed)
