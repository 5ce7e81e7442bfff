"""What holds what, for pairs that are close enough to touch. Each answer runs from 0 to 1."""

from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..scene.snapshot import Scene
from .boxes import Boxes, ramp
from .hollows import HOLLOW, MOST_MESHES, Hollows
from .meshes import gap, mesh_of
from .overlaps import overlaps

REACH = 0.22  # in units: the widest gap at which any answer here is above 0
_PURCHASE = (0.12, 0.35)  # the overlap of footprints at which one can rest on the other
_TOUCH = (0.12, 0.03)  # the gaps at which contact is none, and full
_HOVER = (REACH, 0.07)  # artists leave things a little above what they stand on


def third_things(boxes: Boxes, pairs: Ints, low: Floats, high: Floats) -> tuple[Ints, Ints]:
    """Return (pair, row) for each other thing that reaches into a pair's given box."""
    scene = boxes.scene
    index, rows = overlaps(low, high, scene.low, scene.high)
    pair = pairs[index]
    other = ~(scene.hidden[rows] | scene.helper[rows])
    for own in (boxes.figure.rows[pair], boxes.ground.rows[pair]):
        other &= (rows != own) & (scene.whole[rows] != own) & (scene.whole[own] != rows)
    return pair[other], rows[other]


def footings(boxes: Boxes, wanted: Bools) -> tuple[Ints, Ints]:
    """Return (pair, row) for each third thing that a wanted pair's figure stands on."""
    scene, figure = boxes.scene, boxes.figure
    pairs = np.flatnonzero(wanted)
    if not len(pairs):
        return pairs, pairs
    sole, reach = figure.centre[pairs], 0.8 * figure.reach[pairs]
    sole[:, 2], reach[:, 2] = figure.bottom[pairs], 0.1 * boxes.unit[pairs]
    pair, rows = third_things(boxes, pairs, sole - reach, sole + reach)
    beneath = scene.high[rows, 2] <= figure.centre[pair, 2] + 0.1 * boxes.unit[pair]
    return pair[beneath], rows[beneath]


def aloft(boxes: Boxes, wanted: Bools) -> Bools:
    """Tell which wanted figures stand on no third thing, nor at the bottom of the scene."""
    found = wanted & (boxes.figure.bottom > boxes.scene.low[:, 2].min() + 0.1 * boxes.unit)
    found[footings(boxes, found)[0]] = False
    return found


class Contacts:
    """Pairs whose boxes meet, or nearly."""

    def __init__(self, scene: Scene, figures: Ints, grounds: Ints, wider: bool = False) -> None:
        """With `wider`, look into a ground only where it is about as wide as its figure."""
        self.boxes = b = Boxes(scene, figures, grounds)
        self.hollows = Hollows(b, b.ground.width > 0.7 * b.figure.width if wider else None)
        self._gaps = np.full(len(b), np.nan)

    @cached_property
    def reverse(self) -> "Contacts":
        """The same pairs, with figure and ground exchanged."""
        b = self.boxes
        reverse = Contacts(b.scene, b.ground.rows, b.figure.rows, wider=True)
        reverse._gaps = self._gaps
        return reverse

    def _gap(self, wanted: Bools) -> Floats:
        """Return the gaps in units: between faces for the wanted pairs, else between boxes."""
        b, scene = self.boxes, self.boxes.scene
        gaps = b.separation / b.unit
        if scene.surfaces is None:
            return gaps
        due = np.flatnonzero(wanted & (gaps < REACH) & np.isnan(self._gaps))
        for pair in due[np.argsort(gaps[due], kind="stable")[:MOST_MESHES]].tolist():
            rows = [int(b.figure.rows[pair]), int(b.ground.rows[pair])]
            one, other = (mesh_of(scene, row) for row in rows)
            if len(one.triangles) and len(other.triangles) and not (one.is_box and other.is_box):
                limit = REACH * float(b.unit[pair])
                low, high = scene.low[rows].max(axis=0), scene.high[rows].min(axis=0)
                self._gaps[pair] = gap(one, other, low - limit, high + limit, limit) / b.unit[pair]
        return np.fmax(gaps, self._gaps)

    @cached_property
    def _resting(self) -> Floats:
        """The ground has a surface right under the figure."""
        b, clearance = self.boxes, self.hollows.clearance
        # Only what is balanced over the ground can have sunk in: a table is not on its bin.
        balanced = ramp(b.off_centre, 0.95, 0.75) * ramp(b.lift / b.ground_reach[:, 2], 0.4, 0.8)
        balanced *= b.figure.centre[:, 2] > b.ground.top
        mostly_over = np.maximum(ramp(b.figure_share, 0.5, 0.8), balanced)
        unsunk = ramp(clearance / b.unit, -0.2, -0.06) * ramp(b.lift / b.common_height, -0.3, -0.1)
        unsunk *= ramp(b.aligned, *_PURCHASE) * (b.rise > -0.3 * b.unit)
        return ramp(clearance / b.unit, *_HOVER) * np.maximum(mostly_over, unsunk)

    @cached_property
    def supported(self) -> Floats:
        """The figure rests on the ground: on its top, its seat, its shelf or its bottom."""
        b = self.boxes
        # Lines miss a rim or a tip, so what is level with the top is asked whether it touches.
        perched = ramp(b.rise / b.unit, *_HOVER) * ramp(b.rise / b.unit, -0.2, -0.06)
        perched *= ramp(b.aligned, *_PURCHASE)
        perched *= (b.shift[:, 2] > 0) & (self._resting < perched)
        if perched.any():
            perched *= ramp(self._gap(perched > 0), *_HOVER)
        supported = np.maximum(self._resting, perched)
        # A lamp does not hold up its ceiling: what bears a larger thing must stand on something.
        slight = (supported > 0) & (b.ground.span < 0.4 * b.figure.span)
        if slight.any():
            under = Boxes(b.scene, b.ground.rows, b.figure.rows)
            supported *= ~aloft(under, slight)
        return supported

    @cached_property
    def piled_within(self) -> Floats:
        """The figure lies on something that lies on a shelf or a seat of the ground."""
        b, clearance = self.boxes, self.hollows.clearance
        piled = np.zeros(len(b))
        pair, rows = footings(b, np.isfinite(clearance) & (clearance > _HOVER[1] * b.unit))
        if len(pair):
            sunk = b.figure.bottom[pair] - clearance[pair] - b.scene.low[rows, 2]
            piled[pair[sunk < REACH * b.unit[pair]]] = 1
            piled *= 1 - self.surrounded
        return piled

    @cached_property
    def surrounded(self) -> Floats:
        """The ground is on every side of the figure, as a bowl or a room is."""
        return self.hollows.immersed * (self.hollows.walls == 4)

    @cached_property
    def enclosed(self) -> Floats:
        """The figure is surrounded, or in a recess with a floor and a roof, as in a bookcase."""
        h = self.hollows
        recessed = np.maximum(
            (h.walls >= 2) * self._resting, (h.walls == 3) * h.floored * h.measured
        )
        return np.maximum(self.surrounded, h.immersed * h.roofed * recessed)

    @cached_property
    def on_top(self) -> Floats:
        """The figure rests on the ground, in the open."""
        b = self.boxes
        # Within a low rim, as on a tray or a race track, it is both in and on.
        deep = ramp(-b.rise / (2 * b.ground_reach[:, :2].min(axis=1)), 0.08, 0.15)
        return self.supported * (1 - np.maximum(self.enclosed * deep, self.hollows.roofed))

    @cached_property
    def sheltered(self) -> Floats:
        """The ground is over the figure, and neither under nor around it."""
        b, h = self.boxes, self.hollows
        # The foot of a lamp or a desk lies under part of the figure without bearing it.
        free = 1 - np.maximum(self.enclosed, self.supported)
        covered = ramp(np.maximum(b.figure_share, b.ground_share), 0.1, 0.55)
        return h.roofed * free * covered * (1 - h.floored * ~h.measured)

    @cached_property
    def overlying(self) -> Floats:
        """The figure is over a surface of the ground, in the open."""
        b, h = self.boxes, self.hollows
        clear = np.maximum(ramp(h.clearance / b.unit, -0.3, -0.1), self.supported)
        return h.floored * clear * (1 - h.roofed) * (1 - self.enclosed) * ramp(b.aligned, 0.1, 0.4)

    @cached_property
    def touching(self) -> Floats:
        """Their surfaces meet."""
        b, h = self.boxes, self.hollows
        stands = self.supported * ramp(np.minimum(h.clearance, np.abs(b.rise)) / b.unit, *_TOUCH)
        touching = ramp(self._gap(stands < 1), *_TOUCH)
        # With boxes alone, what stands between a table's legs is taken to be clear of them.
        for side in (self, self.reverse):
            legged = (side.hollows.build > HOLLOW) & np.isnan(self._gaps)
            touching = touching * (1 - legged * side.sheltered) if legged.any() else touching
        return np.maximum(stands, touching)

    @cached_property
    def _unborne(self) -> Floats:
        """They touch, but the ground neither bears nor surrounds the figure."""
        return self.touching * (1 - np.maximum(self.supported, self.enclosed))

    @cached_property
    def abutting(self) -> Floats:
        """They touch side to side."""
        b = self.boxes
        abutting = self._unborne * ramp(b.shared[:, 2] / b.common_height, 0.08, 0.25)
        if abutting.any():
            abutting *= 1 - np.maximum(self.reverse.supported, self.reverse.enclosed)
        return abutting

    @cached_property
    def hanging(self) -> Floats:
        """The figure is fixed to the ground's side or underside, and stands on nothing."""
        b = self.boxes
        smaller = ramp(b.figure.span / (b.ground.span + b.unit * 1e-6), 0.9, 0.6)
        raised = np.maximum(ramp(b.lift / b.unit, 0.1, 0.3), ramp(b.drop / b.unit, -0.5, -0.2))
        hanging = smaller * raised
        if hanging.any():
            hanging *= aloft(b, hanging > 0)
        if hanging.any():
            hanging *= self._unborne
        return hanging

    @cached_property
    def joined(self) -> Floats:
        """A third, smaller thing is partly inside both, as a screw is."""
        b, scene = self.boxes, self.boxes.scene
        figure = b.figure
        pair, rows = third_things(
            b, np.arange(len(b)), figure.centre - figure.reach, figure.centre + figure.reach
        )
        through = np.ones(len(pair))
        for own in (figure.rows, b.ground.rows):
            third = Boxes(scene, rows, own[pair])
            through *= ramp(third.separation / third.unit, -0.02, -0.08)
            through *= third.figure.span < third.ground.span
        joined = np.zeros(len(b))
        np.maximum.at(joined, pair, through)
        return joined
