"""Makers of plain shapes and of small things."""

from itertools import product

import numpy as np

from ....arrays import Floats
from ...form import Form, joined, turn
from .kit import DARK, METAL, PALE, Dice, frame, makes, vessel
from .solids import arc, blob, box, drum, lathe, leaning, pipe, rod

makes("wall")(lambda d: [box((d(3, 12), d(0.01, 0.25), 2.7), (0, 0, 0), d.paint)])
makes("floor")(lambda d: [box((d(6, 12), 8, d(0.001, 0.15)), (0, 0, 0), d.paint)])
makes("cube")(lambda d: [box((1, d(0.8, 1.2), d(0.8, 1.3)), (0, 0, 0), d.paint)])
makes("sphere")(lambda d: [blob((1, 1, 1), (0, 0, 0), d.paint, d.count(16, 32))])
makes("cylinder")(lambda d: [drum(1, 0, d(1.2, 4), d.paint, d.count(16, 32))])
makes("pole")(lambda d: [drum(1, 0, d(20, 50), d.paint, d.sides)])
makes("plank")(lambda d: [box((d(5, 12), 1, d(0.15, 0.4)), (0, 0, 0), d.wood)])
makes("pyramid")(lambda d: [lathe([(0, 0), (1, 0), (0, d(0.9, 1.6))], d.paint, 4)])
makes("pillow")(
    lambda d: [leaning(blob((d(1, 1.5), 1, 0.3), (0, 0, 0), d.paint, 16, 0.5), d() ** 3 * -80)]
)
makes("bowl")(lambda d: [vessel([(0.4, 0), (d(0.7, 0.85), 0.25), (1, d(0.55, 0.8))], d)])


@makes("torus")
def _torus(d: Dice) -> list[Form]:
    return [lathe(arc(d(0.15, 0.3), 0, 360, (1, 0, 0), 13)[:, ::2], d.paint, 32)]


@makes("ramp")
def _ramp(d: Dice) -> list[Form]:
    block = box((d(1.5, 3), d(1, 2), d(0.5, 1)), (0, 0, 0), d.paint)
    block.points[block.points[:, 0] < 0, 2] = 0
    block.points[block.points[:, 0] == 0, 2] /= 2
    return [block]


@makes("cone", "traffic")
def _traffic_cone(d: Dice) -> list[Form]:
    height, orange = d(2.6, 3.6), (0.95, 0.42, 0.1)
    rings = [(1 - 0.8 * share, share * height) for share in (0, d(0.35, 0.45), d(0.6, 0.7), 1)]
    bands = [lathe(rings[at : at + 2], (orange, PALE)[at % 2], d.sides) for at in range(3)]
    return [*bands, box((2.5, 2.5, 0.2), (0, 0, -0.2), orange)]


@makes("picture")
def _picture(d: Dice) -> list[Form]:
    width = d(0.7, 1.6)
    daubs = [
        blob(
            (d(0.1, 0.25), d(0.008, 0.02), d(0.1, 0.25)),
            (d(-0.12, 0.12) * width, -0.01, d(0.33, 0.67)),
            d.colour(),
        )
        for _ in range(d.count(0, 6))
    ]
    return [
        *frame(width, 1, d(0.04, 0.1), 0.06, d.wood),
        box((width * 0.98, 0.02, 0.98), (0, 0, 0.01), d.paint),
        *daubs,
    ]


def _screen(width: float, lift: float, d: Dice) -> list[Form]:
    case = np.full(3, d(0.1, 0.5))
    glass = box(
        (width - 0.1, 0.02, 0.9), (0, -0.03, lift + 0.05), np.array([0.1, 0.15, 0.2]) * d(0.2, 2)
    )
    stand = (
        box((0.14, 0.05, lift + 0.3), (0, 0.05, 0), case),
        box((d(0.45, 0.8), 0.35, 0.03), (0, 0, 0), case),
    )
    return [box((width, 0.06, 1), (0, 0, lift), case), glass, *stand]


makes("monitor")(lambda d: _screen(d(1.3, 1.7), d(0.22, 0.4), d))
makes("television", "flat")(lambda d: _screen(d(1.6, 1.9), d(0.06, 0.15), d))


def _keys(across: int, width: float, y: float, colour: Floats) -> list[Form]:
    step = width / across
    return [
        box(
            (0.8 * step, 0.8 * step, 0.06),
            ((x + 0.5) * step - width / 2, y + (row - 2) * step, 0),
            colour,
        )
        for x, row in product(range(across), range(5))
    ]


@makes("keyboard")
def _keyboard(d: Dice) -> list[Form]:
    across = d.count(13, 19)
    return [
        box((1.5, 8 / across, 0.04), (0, 0, 0), np.full(3, d())),
        *_keys(across, 1.4, 0, np.full(3, d())),
    ]


@makes("laptop")
def _laptop(d: Dice) -> list[Form]:
    case = np.full(3, d(0.2, 0.85))
    lid = joined(
        [
            box((1.45, 0.03, 1), (0, 0, 0), case),
            box((1.33, 0.02, 0.86), (0, -0.015, 0.08), d.paint * d()),
        ]
    )
    return [
        box((1.45, 1, 0.05), (0, 0, 0), case),
        *_keys(12, 1.25, 0.15, case * 0.4),
        leaning(lid, d(0, 25), (0, 0.5, 0.04)),
    ]


@makes("book")
def _book(d: Dice) -> list[Form]:
    thick = d(0.12, 0.3)
    covers = [box((0.72, 1, 0.025), (0, 0, z), d.paint) for z in (0, thick)]
    book = joined(
        [
            *covers,
            box((0.03, 1, thick), (-0.35, 0, 0.01), d.paint),
            box((0.67, 0.95, thick), (0, 0, 0.01), PALE),
        ]
    )
    return [leaning(book, 90 * d.count(0, 1))]


@makes("clock")
def _clock(d: Dice) -> list[Form]:
    hands = [
        rod((0, 0, 0.14), (0, length, 0.14), 0.035, DARK).moved(turn(d(0, 360)))
        for length in (0.45, 0.68)
    ]
    marks = [
        box((0.04, 0.13, 0.12), (0, 0.76, 0), DARK).moved(turn(30 * hour)) for hour in range(12)
    ]
    rim = lathe([(0, 0), (1, 0), (1, 0.18), (0.88, 0.18), (0.88, 0)], d.paint, 24)
    return [leaning(joined([rim, drum(0.9, 0, 0.1, PALE, 24), *hands, *marks]), -90)]


@makes("ladder")
def _ladder(d: Dice) -> list[Form]:
    rungs, half = d.count(5, 10), d(0.6, 0.9)
    rails = [box((0.2, 0.2, rungs + 1), (x, 0, 0), d.wood) for x in (-half, half)]
    steps = [rod((-half, 0, z + 1), (half, 0, z + 1), 0.1, d.wood) for z in range(rungs)]
    return [leaning(joined(rails + steps), d() ** 2 * 15)]


@makes("candle")
def _candle(d: Dice) -> list[Form]:
    height = d(2.5, 8)
    flame = lathe([(0, height + 0.3), (0.35, height + 0.7), (0, height + 1.7)], (1, 0.7, 0.15))
    dish = [lathe([(0, -0.3), (1.6, -0.3), (2.1, 0.2), (0, 0)], d.trim, d.sides)]
    wax = drum(d(0.6, 1), 0, height, PALE, d.sides), drum(0.08, 0, height + 0.5, DARK)
    return [*wax, *[flame] * (d() < 0.7), *dish * d.count(0, 1)]


@makes("house")
def _house(d: Dice) -> list[Form]:
    width, floors = d(2, 3.2), d.count(1, 2)
    roof = box((width + 0.3, 2.4, d(0.7, 1.2)), (0, 0, floors * 1.2), d.wood * 0.8)
    roof.points[roof.points[:, 2] > floors * 1.2 + 0.01, 1] = 0
    panes = [
        box(size, (*at, 1.2 * floor + 0.45), (0.3, 0.45, 0.6))
        for size, at in (
            ((0.4, 2.05, 0.45), (-0.3 * width, 0)),
            ((0.4, 2.05, 0.45), (0.3 * width, 0)),
            ((width + 0.05, 0.5, 0.45), (0, 0)),
        )
        for floor in range(floors)
    ]
    door, chimney = (
        box((0.42, 0.1, 0.85), (0, -1, 0), d.wood * 0.6),
        box((0.3, 0.3, 1.3), (0.7, 0.4, floors * 1.2), d.trim),
    )
    return [
        box((width, 2, floors * 1.2), (0, 0, 0), 0.5 + d.paint / 2),
        roof,
        door,
        chimney,
        *panes,
    ]


@makes("person")
def _person(d: Dice) -> list[Form]:
    skin, spread, head = (
        np.array([0.92, 0.72, 0.58]) * d(0.5, 1),
        np.radians(d(12, 90)),
        d(0.12, 0.2),
    )
    parts = [
        blob((head, head, head * 1.15), (0, 0, 1.5 + head), skin),
        blob((0.21, 0.13, 0.35), (0, 0, 1.16), d.paint, 10, 0.5),
    ]
    for x in (-1, 1):
        hand = (x * (0.2 + 0.6 * np.sin(spread)), 0, 1.42 - 0.6 * np.cos(spread))
        parts += [rod((x * 0.18, 0, 1.42), hand, 0.055, d.paint), blob((0.06,) * 3, hand, skin)]
        parts += [
            rod((x * 0.1, 0, 0.9), (x * 0.14, 0, 0), 0.085, d.trim),
            box((0.13, 0.27, 0.09), (x * 0.14, -0.05, 0), DARK),
        ]
    return parts


@makes("bottle")
def _bottle(d: Dice) -> list[Form]:
    body, neck, mouth = d(2.5, 4.5), d(0.8, 2.2), d(0.28, 0.42)
    top = body + 1 + neck
    glass = lathe(
        [(0, 0), (1, 0), (1, body), (0.8, body + 0.55), (mouth, body + 1), (mouth, top)],
        d.paint,
        d.sides,
    )
    label = [drum(1.02, body * 0.3, body * 0.75, PALE, d.sides)] * d.count(0, 1)
    return [glass, drum(mouth * 1.15, top - 0.2, top + 0.25, d.trim, d.sides), *label]


@makes("jar")
def _jar(d: Dice) -> list[Form]:
    height = d(1.4, 2.6)
    body = lathe(
        [(0, 0), (0.88, 0), (1, 0.15), (1, height), (0.75, height + 0.25)], d.paint, d.sides
    )
    return [body, drum(0.84, height + 0.2, height + 0.55, d.trim, d.sides)]


@makes("cup", "mug")
def _mug(d: Dice) -> list[Form]:
    height = d(1.7, 2.4)
    handle = pipe(arc(height * 0.3, -100, 100, (1, 0, height / 2)), 0.12, d.paint)
    return [vessel([(d(0.8, 1), 0), (1, height)], d), *handle]


@makes("vase")
def _vase(d: Dice) -> list[Form]:
    belly, neck = d(0.7, 1.8), d(0.3, 0.55)
    profile = [
        (0.5, 0),
        (0.9, belly * 0.55),
        (1, belly),
        (0.8, belly + 0.5),
        (neck, belly + 1),
        (neck, 3),
        (neck + 0.2, 3.3),
    ]
    return [vessel(profile, d)]


@makes("bucket")
def _bucket(d: Dice) -> list[Form]:
    height = d(1.5, 2)
    handle = leaning(
        joined(pipe(arc(1, 0, 180, (0, 0, 0)), 0.04, METAL)), d(0, 60), (0, 0, height - 0.1)
    )
    return [vessel([(d(0.65, 0.8), 0), (1, height)], d), handle]


@makes("teapot")
def _teapot(d: Dice) -> list[Form]:
    height = d(0.7, 1)
    spout = pipe([(-0.8, 0, -0.2), (-1.3, 0, 0.05), (-1.6, 0, 0.6)], 0.14, d.paint)
    lid = drum(0.45, 0, height * 0.98, d.trim), blob((0.13,) * 3, (0, 0, height + 0.1), d.trim)
    return [
        blob((1, 1, height), (0, 0, 0), d.paint, 16, 0.9),
        *lid,
        *spout,
        *pipe(arc(0.48, -110, 110, (1, 0, 0.05)), 0.08, d.paint),
    ]


@makes("barrel")
def _barrel(d: Dice) -> list[Form]:
    height, end = d(2.3, 3), d(0.75, 1)
    staves = [
        (end + (1 - end) * np.sin(share * np.pi), share * height) for share in np.linspace(0, 1, 7)
    ]
    hoops = [
        drum(r + 0.04, z - 0.08, z + 0.08, np.full(3, d(0.2, 0.5)), 12)
        for r, z in (staves[1], staves[5])
    ]
    return [
        lathe(
            [(0, 0), *staves, (end - 0.1, height), (end - 0.1, height - 0.1), (0, height - 0.1)],
            d.wood,
            12,
        ),
        *hoops,
    ]


@makes("crate")
def _crate(d: Dice) -> list[Form]:
    height, slats = d(0.45, 1), d.count(2, 4)
    side = [
        box((1, 0.04, 0.8 * height / slats), (0, 0.5, at * height / slats), d.wood)
        for at in range(slats)
    ]
    side.append(box((0.1, 0.1, height), (0.49, 0.49, 0), d.wood * 0.8))
    return [
        box((0.95, 0.95, height if height > 0.75 else 0.05), (0, 0, 0), d.wood * 0.9),
        *(joined(side).moved(turn(90 * at)) for at in range(4)),
    ]
