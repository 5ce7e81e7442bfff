"""Makers of lamps, furniture, fences and plants."""

from collections.abc import Iterator

import numpy as np

from ....arrays import Floats
from ...form import Form, joined, turn
from .kit import DARK, METAL, PALE, Dice, frame, legs, makes, shade
from .solids import arc, blob, box, drum, lathe, leaning, pipe, rod


@makes("lamp", "table")
def _table_lamp(d: Dice) -> list[Form]:
    stem = lathe(
        [
            (0, 0),
            (0.5, 0),
            (0.5, 0.1),
            (d(0.08, 0.4), 0.2),
            (d(0.08, 0.5), 0.7),
            (0.07, 1.2),
            (0.07, 1.8),
        ],
        d.paint,
    )
    return [stem, shade(d(0.7, 1), d(1.2, 1.6), d)]


@makes("lamp", "desk")
def _desk_lamp(d: Dice) -> list[Form]:
    head = (0, -d(0.5, 1), d(1.6, 2.1))
    cowl = leaning(
        lathe([(0.45, -0.5), (0.3, -0.15), (0.12, 0.1), (0, 0.1)], d.paint), d(10, 50), head
    )
    return [
        drum(0.45, 0, 0.1, d.paint),
        *pipe([(0, 0, 0), (0, d(0.1, 0.5), 1.2), head], 0.05, METAL),
        cowl,
    ]


@makes("lamp", "ceiling")
def _ceiling_lamp(d: Dice) -> list[Form]:
    drop = d(1.2, 3)
    dome = lathe([(1, 0), (d(0.6, 0.9), 0.4), (0.15, d(0.6, 0.9))], d.paint, d.sides)
    return [
        dome,
        blob((0.25,) * 3, (0, 0, 0.05), PALE),
        drum(0.03, 0.5, drop, DARK),
        drum(0.25, drop, drop + 0.1, d.paint),
    ]


@makes("streetlight")
def _streetlight(d: Dice) -> list[Form]:
    reach, grey = d(0.5, 1.2), np.full(3, d(0.15, 0.6))
    pole = pipe([(0, 0, 0), *arc(reach, 180, 90, (reach, 0, 5), 4)], 0.07, grey)
    return [
        *pole,
        drum(0.16, 0, d(0.3, 1), grey),
        blob((0.4, 0.18, 0.1), (reach + 0.3, 0, 5 + reach), PALE, 8, 0.6),
    ]


@makes("chair", "office")
def _office_chair(d: Dice) -> list[Form]:
    foot = joined(
        [
            rod((0, 0, 0.12), (0.32, 0, 0.07), 0.025, DARK),
            blob((0.04,) * 3, (0.32, 0, 0.03), DARK),
        ]
    )
    back = d(0.18, 0.33)
    pads = (
        blob((0.26, 0.26, 0.05), (0, 0, 0.48), d.paint, 12, 0.4),
        blob((0.23, 0.04, back), (0, 0.27, 0.58 + back), d.paint, 12, 0.4),
    )
    arms = [
        part
        for x in (-0.28, 0.28)
        for part in pipe([(x, -0.1, 0.47), (x, -0.1, 0.68), (x, 0.26, 0.68)], 0.02, DARK)
    ]
    posts = drum(0.03, 0.1, 0.45, METAL), rod((0, 0.26, 0.45), (0, 0.3, 0.7), 0.03, DARK)
    return [*(foot.moved(turn(72 * at)) for at in range(5)), *pads, *posts, *arms * d.count(0, 1)]


@makes("armchair")
def _armchair(d: Dice) -> list[Form]:
    soft, arm = d(0.1, 0.45), d(0.07, 0.13)
    pads = [((0.36, 0.4, 0.17), (0, 0, 0.28)), ((0.4, 0.11, d(0.36, 0.48)), (0, 0.36, 0.55))]
    pads += [((arm, 0.42, 0.27), (x * (0.33 + arm), 0, 0.37)) for x in (-1, 1)]
    return [*(blob(radii, at, d.paint, 16, soft) for radii, at in pads), *legs(0.7, 0.65, 0.15, d)]


@makes("stool")
def _stool(d: Dice) -> list[Form]:
    height = d(0.4, 0.8)
    return [
        drum(0.21, height, height + d(0.04, 0.08), d.paint, d.sides),
        *legs(0.22, 0.22, height, d, d(1.1, 1.6)),
    ]


@makes("bench")
def _bench(d: Dice) -> list[Form]:
    length = d(1.3, 2)
    slats = [box((length, 0.12, 0.04), (0, y, 0.42), d.wood) for y in (-0.15, 0, 0.15)]
    back = [box((length, 0.04, 0.12), (0, 0.24, z), d.wood) for z in (0.55, 0.72)]
    back += [box((0.06, 0.05, 0.45), (x * length, 0.28, 0.4), DARK) for x in (-0.42, 0.42)]
    return [*slats, *legs(length * 0.84, 0.38, 0.42, d), *back * (d() < 0.7)]


@makes("desk")
def _desk(d: Dice) -> list[Form]:
    width = d(1.2, 1.7)
    parts = [
        box((width, 0.7, 0.04), (0, 0, 0.72), d.wood),
        box((0.04, 0.64, 0.72), (0.04 - width / 2, 0, 0), d.wood),
    ]
    for x in (1, -1)[: d.count(1, 2)]:
        at = x * (width / 2 - 0.22)
        parts.append(box((0.4, 0.62, 0.72), (at, 0, 0), d.wood))
        for z in (0.04, 0.27, 0.5):
            parts += [
                box((0.35, 0.03, 0.19), (at, -0.32, z), d.wood * 0.85),
                box((0.12, 0.03, 0.025), (at, -0.35, z + 0.1), METAL),
            ]
    return parts


def _cupboard(width: float, height: float, doors: int, d: Dice) -> list[Form]:
    parts = [
        box((width, 0.5, height), (0, 0, 0), d.wood),
        box((width + 0.04, 0.55, 0.03), (0, 0, height), d.trim),
    ]
    for at in range(doors):
        x = (at + 0.5) * width / doors - width / 2
        knob = (x + (0.35 if at % 2 == 0 else -0.35) * width / doors, -0.29, height / 2)
        parts += [
            box((width / doors - 0.03, 0.03, height - 0.12), (x, -0.26, 0.08), d.wood * 0.88),
            box((0.025, 0.03, 0.14), knob, METAL),
        ]
    return parts


makes("cabinet")(lambda d: _cupboard(d(0.6, 1.4), d(0.7, 1), d.count(1, 3), d))
makes("wardrobe")(lambda d: _cupboard(d(0.9, 1.3), d(1.8, 2.1), 2, d))


@makes("bookcase")
def _bookcase(d: Dice) -> list[Form]:
    width, shelves = d(0.7, 1.5), d.count(3, 6)
    boards = [box((width, 0.3, 0.025), (0, 0, 0.35 * at), d.wood) for at in range(shelves)]
    back = [box((width, 0.01, 0.35 * shelves), (0, 0.145, 0), d.wood)] * (d() < 0.7)
    return [*frame(width, 0.35 * shelves, 0.03, 0.3, d.wood), *boards, *back]


@makes("stairs")
def _stairs(d: Dice) -> list[Form]:
    width, rise = d(3, 7), d(0.6, 1)
    return [box((width, 1, rise * (at + 1)), (0, at, 0), d.paint) for at in range(d.count(4, 10))]


@makes("fence")
def _fence(d: Dice) -> list[Form]:
    count = d.count(4, 10)
    pickets = [box((d(0.55, 0.7), 0.15, 4), (at, 0, 0), d.wood) for at in range(count)]
    return pickets + [
        box((count, 0.15, 0.4), (count / 2 - 0.5, 0.15, z), d.wood) for z in (0.8, 2.8)
    ]


@makes("bush")
def _bush(d: Dice) -> list[Form]:
    spots = [
        ((d(0.4, 0.7),) * 3, (d(-0.7, 0.7), d(-0.5, 0.5), d(0, 0.6))) for _ in range(d.count(3, 9))
    ]
    return [blob(*spot, d.green * d(0.85, 1.1), d.count(5, 8)) for spot in spots]


@makes("tree", "dead")
def _dead_tree(d: Dice) -> list[Form]:
    def limb(start: Floats, along: Floats, radius: float) -> Iterator[Form]:
        yield rod(start, start + along, radius, d.wood * 0.7, 5)
        for _ in range(d.count(2, 3) * (radius > 0.03)):
            yield from limb(
                start + along * d(0.6, 1), 0.55 * along + d.rng.normal(0, 0.3, 3), radius * 0.55
            )

    return list(limb(np.zeros(3), np.array([0, 0, 1.6]), 0.13))


@makes("tree", "pine")
def _pine(d: Dice) -> list[Form]:
    tiers = d.count(2, 5)
    cones = [
        lathe([(0, 0), (1 - 0.6 * at / tiers, 0), (0, 1.3)], d.green * 0.8, d.sides).moved(
            np.eye(3), np.array([0, 0, 0.6 * (at + 1)])
        )
        for at in range(tiers)
    ]
    return [drum(0.17, 0, 1, d.wood * 0.7), *cones]
