"""Knows floors, walls and ceilings by their shape and by what stands around them."""

import numpy as np

from ...bishop.arrays import Bools, Floats, Ints
from .labels import PARTS, WHOLES, Label

MOST_COMPARED = 12  # only the largest are compared with everything
# Words in a name that already say what the thing is, so that its shape need not.
_SAID = (WHOLES | PARTS | {"floor", "wall", "ceiling", "road", "track", "water", "sky"}) - {
    "base", "house", "building", "side", "back", "top", "bottom", "panel", "roof", "part", "piece",
}  # fmt: skip


def _over(centre: Floats, span: Floats) -> Bools:
    x, y = centre[:, 0], centre[:, 1]
    return (span[0] <= x) & (x <= span[3]) & (span[1] <= y) & (y <= span[4])


def _largest(rows: Bools, size: Floats) -> Ints:
    found = np.flatnonzero(rows)
    return found[np.argsort(-size[found], kind="stable")[:MOST_COMPARED]]


def _quantile(values: Floats, share: float) -> float:
    place = int(share * (len(values) - 1))
    return float(np.partition(values, place)[place])


def room_kinds(
    centre: Floats, size: Floats, span: Floats, lie: Floats, labels: list[Label], rows: Ints
) -> dict[int, str]:
    """Return "floor", "wall" or "ceiling" for those of the solid things in `rows` that are one.

    The arrays have an item for each of `rows`. `lie` is the level and the upright share of a
    thing's surface, and the mean height of that surface.
    """
    height = span[:, 5] - span[:, 2]
    long, short = np.maximum(size[:, 0], size[:, 1]), np.minimum(size[:, 0], size[:, 1])
    flat = (height < 0.15 * short) & (lie[:, 0] > 0.25)
    # Ground with a rim or hills: mostly level, with its surface near its bottom.
    flat |= (lie[:, 0] > 0.45) & (height < 0.35 * short) & (lie[:, 2] < span[:, 2] + 0.3 * height)
    thin = (short < 0.13 * long) & (short < 0.2 * height) & (lie[:, 1] > 0.5)
    things = ~flat & ~thin
    width, tall, ground = 0.0, 0.0, np.inf
    if things.any():
        width, tall = _quantile(long[things], 0.5), _quantile(height[things], 0.5)
        ground = _quantile(span[things, 2], 0.25) + 0.5 * tall
    elif len(rows):
        ground = span[:, 2].min() + 0.1 * (span[:, 5].max() - span[:, 2].min()) + 0.05 * short.max()
    count = max(int(things.sum()), 1)

    slabs = flat & (short > 1.5 * width)
    floor = slabs & (lie[:, 2] <= ground)
    ceiling = np.zeros(len(rows), bool)
    area = np.multiply(long, short)
    carrying = np.zeros(len(rows), bool)
    for slab in _largest(slabs, area).tolist():
        over = _over(centre, span[slab])
        below = (over & things & (centre[:, 2] < lie[slab, 2])).sum()
        above = (over & things).sum() - below
        carrying[slab] = floor[slab] and above >= 0.6 * count
        if floor[slab]:  # a rug or a road lies on the floor, and is none itself
            floor &= ~(over & (area < 0.7 * area[slab]) & (lie[:, 2] >= lie[slab, 2]))
        elif below > 2 * above and below >= min(0.5 * count, 6):
            ceiling[slab] = lie[slab, 2] >= _quantile(span[over & things, 5], 0.8) - 0.1 * tall
        elif not things.any():
            ceiling[slab] = True
    floor |= carrying

    standing = (span[:, 2] <= ground + tall) & (height > 1.25 * tall)
    wall = thin & standing & (long > 2 * width) & (long > 0.6 * height)
    shells = things & standing & (lie[:, 1] > 0.3) & (short > 2.5 * width) & (height < long)
    for shell in _largest(shells, area).tolist():
        inside = _over(centre, span[shell]) & things & (centre[:, 2] < span[shell, 5])
        wall[shell] = inside.sum() > min(3, count - 1)
        if wall[shell] and lie[shell, 0] > 0.2 and not floor.any():
            floor[shell] = True

    kinds: dict[int, str] = {}
    for word, found in (("floor", floor), ("wall", wall), ("ceiling", ceiling)):
        for row in rows[found].tolist():
            if _SAID.isdisjoint(labels[row].words):
                kinds[row] = f"{kinds.get(row, '')} {word}".strip()
    return kinds
