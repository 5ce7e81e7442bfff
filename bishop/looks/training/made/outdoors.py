"""Makers of craft, buildings' parts and what games leave lying about."""

import numpy as np

from ...form import Form, joined, turn
from .kit import DARK, METAL, PALE, Dice, makes
from .solids import arc, blob, box, drum, lathe, leaning, pipe, rod


@makes("aeroplane")
def _aeroplane(d: Dice) -> list[Form]:
    girth, span = d(0.3, 0.45), d(2.2, 3)
    wing = box((span, d(0.7, 1), 0.07), (span / 2, -0.4, -0.1), d.trim)
    wing.points[:, 1] += d(0, 0.45) * wing.points[:, 0]
    half = joined([wing, box((0.9, 0.4, 0.05), (0.45, 2.2, 0.05), d.trim)])
    hull = blob((girth, 2.6, girth), (0, 0, 0), d.paint, 14)
    cabin = blob((girth * 0.6, 0.5, 0.22), (0, -1.1, girth * 0.7), DARK)
    fin = box((0.06, 0.55, 0.9), (0, 2.1, 0), d.trim)
    fin.points[:, 1] += 0.35 * fin.points[:, 2]
    return [hull, cabin, fin, half, half.moved(np.diag([-1.0, 1, 1]))]


@makes("boat")
def _boat(d: Dice) -> list[Form]:
    hull = lathe([(0, 0), (0.7, 0.05), (1, 0.7), (0.9, 0.7), (0.65, 0.3), (0, 0.3)], d.wood, 16)
    hull.points[:, 1] *= 1 - 0.55 * hull.points[:, 0].clip(0) ** 2
    parts = [hull.moved(np.diag([d(2, 2.8), 1, 1]))]
    if d() < 0.5:
        return parts + [box((0.3, 1.55, 0.06), (x, 0, 0.52), d.wood * 0.8) for x in (-0.9, 0.4)]
    sail = lathe([(1, 0), (0, 3)], PALE, 4).moved(np.diag([1.4, 0.02, 1]), np.array([0, 0, 1.1]))
    return [*parts, drum(0.05, 0.3, 4.3, d.wood), sail]


@makes("rocket")
def _rocket(d: Dice) -> list[Form]:
    height = d(4, 8)
    body = lathe([(0, 0.5), (0.7, 0.5), (1, 2), (1, height)], PALE, d.sides)
    nose = lathe([(1, height), (0.7, height + 1.2), (0, height + 2.4)], d.paint, d.sides)
    fin = leaning(box((0.1, 1, 2), (0, 0, 0), d.paint), -25, (0, 1.4, 0))
    return [body, nose, *(fin.moved(turn(90 * at)) for at in range(4))]


@makes("flag")
def _flag(d: Dice) -> list[Form]:
    height, waves = d(2.2, 4), np.sin(np.arange(8) * d(0.8, 1.3)) * 0.08
    cloth = [
        box((0.2, 0.06, 0.9), (0.1 + 0.19 * at, wave, height - 1 + wave / 2), d.paint)
        for at, wave in enumerate(waves)
    ]
    return [drum(0.04, 0, height, METAL), blob((0.08,) * 3, (0, 0, height), METAL), *cloth]


@makes("shield")
def _shield(d: Dice) -> list[Form]:
    rim = lathe([(0, 0), (1, 0), (1, 0.1), (0.86, 0.12), (0.86, 0)], METAL, 12)
    face = lathe([(0.9, 0.05), (0.5, 0.15), (0, 0.18)], d.paint, 12)
    shield = joined([rim, face, blob((0.22, 0.22, 0.15), (0, 0, 0.17), METAL)])
    if d() < 0.5:
        low = (-shield.points[:, 1]).clip(0)
        shield.points[:, 0] *= 1 - 0.6 * low**2
        shield.points[:, 1] = shield.points[:, 1].clip(-1, 0.75) - 0.5 * low
    return [leaning(shield, -90)]


@makes("tower")
def _tower(d: Dice) -> list[Form]:
    height, stone = d(3, 5.5), np.full(3, d(0.45, 0.75))
    parts = [drum(1, 0, height, stone, d.sides), drum(1.25, height, height + 0.5, stone, d.sides)]
    parts += [box((0.3, 2.02, 0.6), (0, 0, z * height), DARK) for z in (0, 0.6)]
    if d() < 0.5:
        return [
            *parts,
            lathe([(0, height + 0.5), (1.45, height + 0.5), (0, height + 2.5)], d.paint),
        ]
    merlon = box((0.5, 0.25, 0.4), (0, 1.08, height + 0.5), stone)
    return parts + [merlon.moved(turn(45 * at)) for at in range(8)]


@makes("arch")
def _arch(d: Dice) -> list[Form]:
    height, thick, stone = d(1.2, 2.4), d(0.35, 0.55), np.full(3, d(0.45, 0.8))
    posts = [box((thick, thick, height), (x, 0, 0), stone) for x in (-1, 1)]
    return posts + pipe(arc(1, 0, 180, (0, 0, height), 10), thick * 0.55, stone)


@makes("broom")
def _broom(d: Dice) -> list[Form]:
    head = lathe([(0, 0), (d(0.5, 0.8), 0), (0.35, 0.9), (0.12, 1.3)], (0.85, 0.7, 0.35))
    return [head.moved(np.diag([1, d(0.25, 1), 1])), drum(0.07, 1, d(4.5, 6), d.wood)]


@makes("hat")
def _hat(d: Dice) -> list[Form]:
    brim, height = d(1.4, 2), d(0.9, 2)
    crown = [(1, 0.08), (d(0.85, 1.05), height), (0, height + 0.1)]
    band = drum(1.02, 0.08, 0.35, d.trim, 24)
    return [lathe([(0, 0), (brim, 0), (brim, 0.1), *crown], d.paint * 0.7, 24), band]


@makes("wheel")
def _wheel(d: Dice) -> list[Form]:
    half, hole = d(0.25, 0.4), d(0.5, 0.65)
    tread = [
        (hole, -half),
        (0.9, -half),
        (1, -0.7 * half),
        (1, 0.7 * half),
        (0.9, half),
        (hole, half),
    ]
    spoke = rod((0, 0, 0.5 * half), (hole, 0, 0.7 * half), 0.08, METAL)
    hub = [spoke.moved(turn(72 * at)) for at in range(5)] * d.count(0, 1)
    return [leaning(joined([lathe([*tread, tread[0]], DARK, 20), *hub]), 90 * d.count(0, 1))]


@makes("lantern")
def _lantern(d: Dice) -> list[Form]:
    height, sides = d(1.5, 2.3), int(d.rng.choice((4, 6)))
    iron = np.full(3, d(0.12, 0.35))
    bars = [
        rod((0.85, 0, 0), (0.85, 0, height), 0.07, iron).moved(turn((at + 0.5) * 360 / sides))
        for at in range(sides)
    ]
    roof = lathe(
        [(0, height), (1.15, height), (0.25, height + 0.6), (0, height + 0.7)], iron, sides
    )
    ring = pipe(arc(0.3, 0, 360, (0, 0, height + 0.95), 10), 0.05, iron)
    return [
        drum(1, -0.2, 0, iron, sides),
        drum(0.8, 0, height, (1, 0.85, 0.45), sides),
        roof,
        *bars,
        *ring,
    ]
