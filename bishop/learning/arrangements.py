"""Everyday arrangements of two things, made up at random, with the words that fit each.

They are model-labelled. The shipped trees grow from them and from people's judgements, and they
show a taught word what else there is in the world for it not to mean.
"""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..scene.names import Names
from ..scene.snapshot import Scene
from ..scene.view import View

WORDS = (
    "on",
    "on top of",
    "in",
    "inside",
    "against",
    "touching",
    "above",
    "over",
    "below",
    "under",
)

Triple = tuple[float, float, float]
Draw = Callable[[float, float], float]


@dataclass(frozen=True)
class Box:
    """A thing, placed by the middle of its base."""

    size: Triple
    base: Triple = (0.0, 0.0, 0.0)
    name: str = "thing"
    tilt: float = 0.0  # radians, about its own Y


@dataclass(frozen=True)
class Arrangement:
    """A figure and a ground, with how well each word fits; words left out do not fit at all."""

    figure: Box
    ground: Box
    fits: dict[str, float]
    converse: dict[str, float] | None  # with the two exchanged; None where nobody would ask
    others: tuple[Box, ...] = ()


def _fits(text: str) -> dict[str, float]:
    """Read "on, above 0.4" as on: 1, above: 0.4."""
    parts = (part.strip().rpartition(" ") for part in text.split(",") if part)
    return {
        (word if last[0].isdigit() else f"{word} {last}".strip()): (
            float(last) if last[0].isdigit() else 1.0
        )
        for word, _, last in parts
    }


def _block(u: Draw, size: float = 1.0) -> Triple:
    return size * u(0.8, 1.2), size * u(0.8, 1.2), size * u(0.7, 1.3)


def _tilt(u: Draw) -> float:
    return u(0.3, 0.8) if u(0, 1) < 0.3 else 0.0


def _bridging(u: Draw) -> Arrangement:
    ground = Box(_block(u))
    figure = Box((u(2, 5), u(0.8, 3), u(0.1, 1)), (u(-0.8, 0.8), 0.0, ground.size[2]))
    fits = _fits("on, on top of, touching, above 0.85, over 0.6")
    return Arrangement(figure, ground, fits, _fits("under, below 0.9, touching"))


def _over_slope(u: Draw) -> Arrangement:
    tilt = u(0.4, 0.7)
    ground = Box((10.0, 4.0, 0.1), tilt=tilt)
    figure = Box(
        _block(u, 0.6), (3.0, u(-1, 1), (5 - 3 / math.cos(tilt)) * math.sin(tilt) + u(1, 3))
    )
    return Arrangement(figure, ground, _fits("above, over"), _fits("below 0.9, under 0.9"))


def _inset(u: Draw) -> Arrangement:
    figure = Box((u(0.6, 1.5), u(0.3, 0.4), u(0.6, 1.5)), (u(-1, 1), 0.0, u(0.5, 2)))
    fits = _fits("in 0.9, on 0.8, inside 0.3, touching, against 0.2")
    return Arrangement(figure, Box((6.0, 0.25, 4.0)), fits, None)


def _stacked(u: Draw) -> Arrangement:
    ground = Box(_block(u))
    figure = Box(_block(u, u(0.6, 1.2)), (u(-0.4, 0.4), u(-0.2, 0.2), ground.size[2]))
    fits = _fits("on, on top of, touching, above 0.9, over 0.45, against 0.15")
    return Arrangement(figure, ground, fits, _fits("under, below 0.95, touching, against 0.1"))


def _on_surface(u: Draw) -> Arrangement:
    ground = Box((u(4, 12), u(4, 12), u(0.01, 3)))
    figure = Box(
        _block(u), (u(-1.5, 1.5), u(-1.5, 1.5), ground.size[2] + u(-0.25, 0.08)), tilt=_tilt(u)
    )
    fits = _fits("on, on top of, touching, above 0.4, over 0.25, in 0.1, against 0.1")
    return Arrangement(figure, ground, fits, _fits("under 0.95, below 0.85, touching"))


def _piled(u: Draw) -> Arrangement:
    wide = u(0, 1) < 0.5
    ground = Box((u(4, 9), u(4, 9), 1.0) if wide else _block(u))
    between = Box((1.0, 1.0, u(0.3, 2)), (0.0, 0.0, ground.size[2]))
    figure = Box(_block(u), (u(-0.2, 0.2), u(-0.2, 0.2), ground.size[2] + between.size[2]))
    fits = "on 0.65, on top of 0.5, above 0.75, over 0.4"
    fits = fits if wide else "on 0.25, on top of 0.3, above, over 0.7"
    return Arrangement(figure, ground, _fits(fits), _fits("below, under 0.85"), (between,))


def _hovering(u: Draw) -> Arrangement:
    ground = Box(_block(u, u(0.7, 4)))
    height = ground.size[2] + u(0.35, 2.2) ** 2 + 0.2
    figure = Box(_block(u), (u(-0.4, 0.4), u(-0.4, 0.4), height), tilt=_tilt(u))
    return Arrangement(figure, ground, _fits("above, over"), _fits("below, under 0.95"))


def _around(u: Draw, distance: float, height: float) -> Triple:
    turn = u(0, math.tau)
    x, y = math.cos(turn), math.sin(turn)
    distance /= max(abs(x), abs(y))
    return distance * x, distance * y, height


def _higher_aside(u: Draw) -> Arrangement:
    ground = Box((1.0, 1.0, 1.0))
    height = max(u(0.7, 1.9), 1) ** 2
    figure = Box((1.0, 1.0, 1.0), _around(u, 1.15 + u(0, 1.75) ** 3, height), tilt=_tilt(u))
    slant = math.degrees(math.atan2(math.hypot(*figure.base[:2]), height))
    fit = min(max((80 - slant) / 45, 0.12), 0.85)
    fits, converse = {"above": fit, "over": fit / 4}, {"below": fit, "under": fit / 3}
    return Arrangement(figure, ground, fits, converse)


def _apart(u: Draw) -> Arrangement:
    width = u(0.6, 3)
    ground = Box((width, width, u(0.5, 3)))
    figure = Box(_block(u), _around(u, width / 2 + 1.1 + u(0, 3) ** 2, 0.0), tilt=_tilt(u))
    return Arrangement(figure, ground, {}, {})


def _side_by_side(u: Draw) -> Arrangement:
    ground, size = Box(_block(u, u(0.8, 2.5))), _block(u)
    figure = Box(size, ((ground.size[0] + size[0]) / 2 + u(-0.04, 0.03), u(-0.4, 0.4), 0.0))
    fits = _fits("against 0.95, touching, on 0.08")
    return Arrangement(figure, ground, fits, _fits("against 0.8, touching"))


def _by_wall(u: Draw) -> Arrangement:
    size, gap = _block(u), u(-0.1, 0.2)
    figure = Box(size, (u(-2, 2), 0.05 + size[1] / 2 + max(gap, 0), 0.0))
    fits = _fits("against, touching, on 0.25" if gap < 0.07 else "against 0.75, touching 0.2")
    wall = Box((8.0, 0.1, u(2, 4)))
    return Arrangement(figure, wall, fits, {"against": 0.4, "touching": fits["touching"]})


def _hung(u: Draw) -> Arrangement:
    size = (u(0.3, 1.2), u(0.02, 0.5), u(0.3, 1.0))
    figure = Box(size, (u(-0.8, 0.8), 0.05 + size[1] / 2, u(0.5, 2.8)))
    fits = _fits("on, against 0.7, touching")
    return Arrangement(figure, Box((u(3, 8), 0.1, 4.0)), fits, _fits("touching, against 0.3"))


def _on_ceiling(u: Draw) -> Arrangement:
    size = _block(u, 0.6)
    figure = Box(size, (u(-2, 2), u(-2, 2), 3 - size[2]))
    fits = _fits("on 0.95, touching, under 0.8, below 0.8, against 0.4")
    return Arrangement(figure, Box((8.0, 8.0, 0.1), (0.0, 0.0, 3.0)), fits, None)


def _contained(u: Draw) -> Arrangement:
    ground = Box((u(1.5, 4), u(1.5, 4), u(0.6, 3)), name="bowl")
    figure = Box(_block(u), (u(-0.2, 0.2), u(-0.2, 0.2), u(0.02, 0.2)), tilt=_tilt(u))
    inside = 1.0 if figure.size[2] < ground.size[2] else 0.85
    fits = _fits(f"in, inside {inside}, touching 0.9, on 0.2, on top of 0.08")
    return Arrangement(figure, ground, fits, _fits("touching 0.9, under 0.25, below 0.2"))


def _embedded(u: Draw) -> Arrangement:
    figure = Box(_block(u), (u(-0.5, 0.5), u(-0.5, 0.5), u(0.3, 1.2)))
    fits = _fits("in, inside, touching 0.7")
    return Arrangement(figure, Box(_block(u, 4)), fits, _fits("touching 0.7"))


def _shelved(u: Draw) -> Arrangement:
    figure = Box(_block(u, 0.6), (u(-1, 1), 0.0, u(0.2, 4)))
    fits = _fits("on 0.95, in 0.95, inside 0.8, touching, on top of 0.15")
    return Arrangement(figure, Box((3.0, 1.0, 5.0), name="bookcase"), fits, _fits("touching"))


def _seated(u: Draw) -> Arrangement:
    figure = Box(_block(u, 0.8), (u(-0.3, 0.3), u(-0.3, 0.3), u(1.5, 2)))
    fits = _fits("on, on top of 0.9, in 0.35, touching, above 0.3, over 0.2")
    converse = _fits("under 0.9, below 0.75, touching")
    return Arrangement(figure, Box((2.0, 2.0, 4.0), name="chair"), fits, converse)


def _sheltered(u: Draw) -> Arrangement:
    ground = Box((u(3, 6), 3.0, u(1.8, 3)), name="table")
    figure = Box(_block(u), (u(-1, 1), u(-1.4, 1.4), max(u(-0.5, 0.5), 0)))
    return Arrangement(figure, ground, _fits("under, below 0.85"), _fits("over 0.9, above 0.85"))


_FLOOR = Box((20.0, 20.0, 0.1), (0.0, 0.0, -0.1))
_KINDS = (
    *(_stacked, _on_surface, _piled, _hovering, _higher_aside, _higher_aside, _side_by_side),
    *(_by_wall, _hung, _on_ceiling, _contained, _embedded, _shelved, _seated, _sheltered),
    *(
        _stacked,
        _bridging,
        _inset,
        _hovering,
        _over_slope,
        _piled,
        _higher_aside,
        _higher_aside,
        *(_apart,) * 5,
    ),
)


@dataclass(frozen=True, eq=False)
class Gallery:
    """Arrangements set out in one scene, each taken both ways round."""

    scene: Scene
    figures: Ints
    grounds: Ints
    fits: Floats  # (pairs, WORDS)


def gallery(rounds: int, seed: int = 0) -> Gallery:
    """Return `rounds` of each kind of arrangement, each turned its own way."""
    draw = random.Random(seed).uniform
    made = [kind(draw) for _ in range(rounds) for kind in _KINDS]
    groups = [(one.figure, one.ground, *one.others, _FLOOR) for one in made]
    boxes = [box for group in groups for box in group]
    group = np.repeat(np.arange(len(made)), [len(group) for group in groups])
    first = np.searchsorted(group, np.arange(len(made)))
    turn = np.array([draw(0, math.tau) for _ in made])[group]
    axes = np.tile(np.eye(3), (len(boxes), 1, 1))
    axes[:, 0, 0] = axes[:, 1, 1] = np.cos(turn)
    axes[:, 0, 1], axes[:, 1, 0] = np.sin(turn), -np.sin(turn)
    size = np.array([box.size for box in boxes])
    centre = np.einsum("ni,nij->nj", [box.base for box in boxes], axes)
    tilt = np.array([[box.tilt] for box in boxes])
    x, z = axes[:, 0].copy(), axes[:, 2].copy()
    axes[:, 0], axes[:, 2] = (
        x * np.cos(tilt) - z * np.sin(tilt),
        x * np.sin(tilt) + z * np.cos(tilt),
    )
    centre[:, 2] += (size * np.abs(axes[:, :, 2])).sum(axis=1) / 2
    side = math.ceil(math.sqrt(len(made)))
    centre[:, :2] += 30.0 * (np.column_stack(np.divmod(group, side)) - side / 2)
    # Things face every way: a quarter turn of a box changes its front and nothing else.
    for quarter in (1, 2, 3):
        turned = group // len(_KINDS) % 4 >= quarter
        axes[turned, :2] = axes[turned][:, [1, 0]] * [[1], [-1]]
        size[turned, :2] = size[turned][:, [1, 0]]
    blank, nothing = [""] * len(boxes), np.zeros(len(boxes), bool)
    far = View.looking((0, -60.0 * side, 20.0 * side), (0, 0, 0))
    scene = Scene(
        ids=np.arange(len(boxes)),
        names=Names([box.name for box in boxes], blank, blank),
        centre=centre,
        size=size,
        axes=axes,
        rgb=np.full((len(boxes), 3), np.nan),
        whole=np.full(len(boxes), -1),
        hidden=nothing,
        helper=nothing,
        selected=nothing,
        view=far,
    )
    labels = [one.fits for one in made] + [one.converse for one in made]
    asked = [label is not None for label in labels]
    fits = [[label.get(word, 0.0) for word in WORDS] for label in labels if label is not None]
    figures, grounds = np.r_[first, first + 1], np.r_[first + 1, first]
    return Gallery(scene, figures[asked], grounds[asked], np.array(fits))
