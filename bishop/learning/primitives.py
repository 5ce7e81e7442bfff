"""The questions that a tree can ask about a figure and its ground.

Fox's twelve primitives come first; the eye's sweep and the distance to the eye have three values,
so each takes two questions. Every answer is graded, from 0 for no to 1 for yes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..scene.snapshot import Scene
from .boxes import TINY, Boxes, along, greatest, ramp
from .contacts import REACH, Contacts, footings
from .parts import taken_apart


class Pairs(Boxes):
    """Figures and their grounds, which answer each question when it is first asked."""

    def __init__(self, scene: Scene, figures: Ints, grounds: Ints) -> None:
        super().__init__(*taken_apart(scene, figures, grounds))
        self._answers: dict[str, Floats] = {}

    def __getitem__(self, name: str) -> Floats:
        if name not in self._answers:
            self._answers[name] = PRIMITIVES[name].measure(self)
        return self._answers[name]

    def facts(self) -> Floats:
        """Return every answer, with a row for each pair and a column for each primitive."""
        return np.column_stack([self[name] for name in PRIMITIVES])

    @cached_property
    def _close(self) -> tuple[Ints, Contacts | None]:
        figure, ground = self.figure, self.ground
        apart = greatest(np.abs(self.shift) - figure.reach - ground.reach)
        close = np.flatnonzero((apart < REACH * self.unit) & (figure.rows != ground.rows))
        if not len(close):
            return close, None
        return close, Contacts(self.scene, figure.rows[close], ground.rows[close])

    def when_close(self, measure: Callable[[Contacts], Floats]) -> Floats:
        """Return a measure for the few pairs that are close, and 0 for the others."""
        close, contacts = self._close
        answers = np.zeros(len(self))
        if contacts is not None:
            answers[close] = measure(contacts)
        return answers


@dataclass(frozen=True)
class Primitive:
    """One question."""

    question: str  # in an artist's words: "it" is the figure, and "the other" is the ground
    cost: float  # bits that it must gain to earn a place; least for those that generalise best
    measure: Callable[[Pairs], Floats]


def _share_inside(b: Boxes, reach: Floats) -> Floats:
    return np.prod(b.shared / (2 * reach), axis=1)


def _within(c: Contacts) -> Floats:
    return ramp(_share_inside(c.boxes, c.boxes.figure_reach), 0.75, 0.95)


def _partly_within(c: Contacts) -> Floats:
    return ramp(_share_inside(c.boxes, c.boxes.figure_reach), 0.03, 0.15)


def _clear(p: Pairs, gap: Floats) -> Floats:
    return ramp(gap / p.common_height, -0.6, -0.2) * ramp(np.abs(p.shift[:, 2]) / p.unit, 0, 0.01)


def _over(p: Pairs) -> Floats:
    inner = p.when_close(lambda c: np.maximum(c.overlying, c.reverse.sheltered))
    return np.maximum(inner, _clear(p, p.rise) * ramp(p.aligned, 0.05, 0.35))


def _under(p: Pairs) -> Floats:
    inner = p.when_close(lambda c: np.maximum(c.sheltered, c.reverse.overlying))
    return np.maximum(inner, _clear(p, p.drop) * ramp(p.aligned, 0.05, 0.35))


def _stacked(p: Pairs) -> Floats:
    """The figure stands on a pile whose foot is on the ground."""
    stacked = p.when_close(lambda c: c.piled_within)
    pairs = np.flatnonzero((p.rise > 0.07 * p.unit) & (p.rise < 6 * p.unit))
    if len(pairs):
        pairs = pairs[p.aligned[pairs] > 0.3]
    rows = p.figure.rows[pairs]
    for _ in range(_TALLEST_PILE):
        if not len(pairs):
            break
        pair, rows = footings(Boxes(p.scene, rows, p.ground.rows[pairs]), np.ones(len(pairs), bool))
        pair, first = np.unique(pair, return_index=True)
        pairs, rows = pairs[pair], rows[first]
        height = (p.scene.low[rows, 2] - p.ground.top[pairs]) / p.unit[pairs]
        stacked[pairs[np.abs(height) <= REACH]] = 1
        pairs, rows = pairs[height > REACH], rows[height > REACH]
    return stacked


def _sideways(p: Pairs) -> Floats:
    place = np.abs(along(p.sight, p.shift))
    turn = np.degrees(np.arctan2(place[:, 0], place[:, 1]))
    return ramp(turn, 35, 55) * ramp(np.abs(p.seen[:, 0]), 0.3, 0.9)


def _toward(frame: str, axis: int, sign: int) -> Callable[[Pairs], Floats]:
    """The figure is clear of the ground that way, and not far more so another way."""

    def measure(p: Pairs) -> Floats:
        bearing = getattr(p, frame)
        ahead = sign * bearing[:, axis]
        lean = ahead / (np.abs(bearing[:, 1 - axis]) + TINY)
        return ramp(ahead, 0.4, 0.9) * ramp(lean, 0.35, 0.75)

    return measure


def _tilted(p: Pairs) -> Floats:
    return ramp(greatest(np.abs(p.figure.axes[:, :, 2])), 0.995, 0.97)


_TALLEST_PILE = 6

FOX = {
    "left": Primitive("Is it to the left, from here?", 0.8, _toward("seen", 0, -1)),
    "right": Primitive("Is it to the right, from here?", 0.8, _toward("seen", 0, 1)),
    "nearer": Primitive("Is it nearer to you?", 0.8, _toward("seen", 1, -1)),
    "farther": Primitive("Is it farther from you?", 0.8, _toward("seen", 1, 1)),
    "close across": Primitive(
        "Are they close, seen from above?", 0.8, lambda p: ramp(p.level_gap / p.unit, 0.45, 0.15)
    ),
    "close in height": Primitive(
        "Are they close in height?", 1.0, lambda p: ramp(p.gaps[:, 2] / p.unit, 0.6, 0.2)
    ),
    "within": Primitive(
        "Is it all within the other's bounds?", 0.6, lambda p: p.when_close(_within)
    ),
    "contains": Primitive(
        "Is the other all within its bounds?",
        0.6,
        lambda p: p.when_close(lambda c: _within(c.reverse)),
    ),
    "partly within": Primitive(
        "Is it partly within the other's bounds?", 0.8, lambda p: p.when_close(_partly_within)
    ),
    "partly contains": Primitive(
        "Is the other partly within its bounds?",
        1.0,
        lambda p: p.when_close(lambda c: _partly_within(c.reverse)),
    ),
    "contact": Primitive("Do they touch?", 0.4, lambda p: p.when_close(lambda c: c.touching)),
    "attachment": Primitive(
        "Does a third thing join them?", 1.0, lambda p: p.when_close(lambda c: c.joined)
    ),
    "higher": Primitive(
        "Is its middle higher?", 0.9, lambda p: ramp(p.shift[:, 2] / p.common_height, 0.1, 0.5)
    ),
    "lower": Primitive(
        "Is its middle lower?", 0.9, lambda p: ramp(p.shift[:, 2] / p.common_height, -0.1, -0.5)
    ),
}

PRIMITIVES = FOX | {
    "on top": Primitive("Does it sit on top?", 0.1, lambda p: p.when_close(lambda c: c.on_top)),
    "enclosed": Primitive(
        "Does the other enclose it?", 0.1, lambda p: p.when_close(lambda c: c.enclosed)
    ),
    "supported": Primitive(
        "Does the other bear its weight?", 0.6, lambda p: p.when_close(lambda c: c.supported)
    ),
    "surrounded": Primitive(
        "Is the other on all sides of it?", 0.5, lambda p: p.when_close(lambda c: c.surrounded)
    ),
    "hanging": Primitive(
        "Does it hang on the other?", 0.3, lambda p: p.when_close(lambda c: c.hanging)
    ),
    "abutting": Primitive(
        "Do they touch side to side?", 0.35, lambda p: p.when_close(lambda c: c.abutting)
    ),
    "supports": Primitive(
        "Does it bear the other's weight?",
        0.6,
        lambda p: p.when_close(lambda c: c.reverse.supported),
    ),
    "encloses": Primitive(
        "Does it enclose the other?", 0.3, lambda p: p.when_close(lambda c: c.reverse.enclosed)
    ),
    "stacked": Primitive("Is it on a pile on the other?", 0.9, _stacked),
    "over": Primitive("Is it straight over the other?", 0.4, _over),
    "under": Primitive("Is the other straight over it?", 0.2, _under),
    "all higher": Primitive("Is all of it higher?", 0.6, lambda p: _clear(p, p.rise)),
    "all lower": Primitive("Is all of it lower?", 0.6, lambda p: _clear(p, p.drop)),
    "steep": Primitive("Is it more up or down than aside?", 1.2, lambda p: ramp(p.slant, 72, 42)),
    "level": Primitive(
        "Do they stand at the same level?", 1.2, lambda p: ramp(np.abs(p.lift) / p.unit, 0.4, 0.1)
    ),
    "near": Primitive("Are they near each other?", 0.6, lambda p: ramp(p.distance, 1.8, 0.8)),
    "far": Primitive("Are they far apart?", 0.8, lambda p: ramp(p.distance, 2.5, 4.5)),
    "sideways": Primitive("Is it off to one side, from here?", 1.1, _sideways),
    "smaller": Primitive(
        "Is the other much wider?",
        1.6,
        lambda p: ramp(p.ground.width / (p.figure.width + TINY), 1.8, 3.0),
    ),
    "larger": Primitive(
        "Is it much wider than the other?",
        1.6,
        lambda p: ramp(p.figure.width / (p.ground.width + TINY), 1.8, 3.0),
    ),
    "tilted": Primitive("Is it tilted?", 1.4, _tilted),
    "own front": Primitive("Is it at the other's own front?", 1.2, _toward("intrinsic", 1, -1)),
    "own back": Primitive("Is it at the other's own back?", 1.2, _toward("intrinsic", 1, 1)),
    "own left": Primitive("Is it at the other's own left?", 1.3, _toward("intrinsic", 0, 1)),
    "own right": Primitive("Is it at the other's own right?", 1.3, _toward("intrinsic", 0, -1)),
    "north": Primitive("Is it to the north, along +Y?", 1.5, _toward("absolute", 1, 1)),
    "south": Primitive("Is it to the south, along -Y?", 1.5, _toward("absolute", 1, -1)),
    "east": Primitive("Is it to the east, along +X?", 1.5, _toward("absolute", 0, 1)),
    "west": Primitive("Is it to the west, along -X?", 1.5, _toward("absolute", 0, -1)),
}

NAMES = tuple(PRIMITIVES)
COSTS = np.array([primitive.cost for primitive in PRIMITIVES.values()])

# "On" and its kin mean the same from every side, and of a thing that is upright or not.
_SIDES = ("left", "right", "nearer", "farther", "sideways", "north", "south", "east", "west", "own")
UNFIT_FOR_BUILT_IN = np.array([name.startswith((*_SIDES, "tilted")) for name in NAMES])


def answers_in(facts: Floats) -> Callable[[str], Floats]:
    """Return a look-up, by a primitive's name, of the columns of measured facts."""
    return dict(zip(NAMES, facts.T, strict=False)).__getitem__
