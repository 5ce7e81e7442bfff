"""Finding groups of things: by nearness and colour, by alignment, and by contact."""

from itertools import combinations

import numpy as np

from ..arrays import Floats, Ints
from .concept import TINY, Referents, length, sigmoid
from .pairs import nearest
from .situation import Situation

LARGEST_COUNTED = 24  # a larger count is met by the best things, or by a natural cluster
MOST_ALIGNED = 150  # rows are sought among this many of the likeliest things
NEIGHBOURS = 4


def _spanning_link(points: Floats) -> Floats:
    """Return the longest step needed to join each set of points, by Prim's algorithm."""
    if points.shape[1] == 2:
        return length(points[:, 0] - points[:, 1])
    apart, sets = length(points[:, :, None] - points[:, None]), np.arange(len(points))
    reach, longest = apart[:, 0].copy(), np.zeros(len(points))
    apart[:, :, 0] = reach[:, 0] = np.inf
    for _ in range(points.shape[1] - 1):
        step = reach.argmin(axis=1)
        longest = np.maximum(longest, reach[sets, step])
        apart[sets, :, step] = reach[sets, step] = np.inf
        reach = np.minimum(reach, apart[sets, step])
    return longest


def _cohesion(link: Floats, outside: Floats, girth: Floats, s: Situation) -> Floats:
    """cohesion = exp(-gap / reach) * sigmoid(log(distance to the rest / link / apart))."""
    p = s.p
    gap = np.maximum(link - girth, 0) / np.maximum(girth, 0.45 * s.stage.spacing)
    ratio = (outside + TINY) / (link + TINY) / p["group.apart"]
    apart = np.maximum(
        sigmoid(np.log(ratio) / 0.12), p["group.crowded"] * np.minimum(ratio, 1) ** 2
    )
    return apart / np.exp(np.minimum(gap / p["group.reach"], 30))


def counted(things: Referents, size: int, extra: list[Ints], s: Situation) -> tuple[Ints, Floats]:
    """Return sets of `size` things, each with its nearest neighbours, and how well they cohere."""
    centre, count = things.centre, len(things)
    distances, near = nearest(centre, centre, size + 1)
    found = [near[:, :size], *(np.array([one]) for one in extra)]
    if count <= size + 2 and count <= 8:
        found.append(np.array(list(combinations(range(count), size))))
    sets = np.sort(np.vstack(found), axis=1)
    keys = sets.view(f"V{sets.itemsize * size}").ravel()
    sets = sets[np.unique(keys, return_index=True)[1]]
    strangers = (near[sets][..., None] != sets[:, None, None, :]).all(axis=3)
    link = _spanning_link(centre[sets])
    distances, limit = distances[sets], 1e3 * link[:, None, None] + 1
    outside = np.where(strangers, distances, limit).min(axis=2)
    inside = np.where(strangers[..., 1:], link[:, None, None], distances[..., 1:]).min(axis=2)
    # A member that is closer to a stranger than to any other member belongs elsewhere.
    loyal = np.minimum(outside / (inside + TINY), 1).prod(axis=1) ** s.p["group.loyal"]
    return sets, loyal * _cohesion(link, outside.min(axis=1), things.girth[sets].mean(axis=1), s)


def _components(
    count: int, edges: list[tuple[float, int, int]]
) -> list[tuple[list[int], float, float]]:
    """Return each single-linkage cluster, the link that made it, and the one that ends it."""
    cluster = [[at] for at in range(count)]
    formed = dict.fromkeys(range(count), 0.0)
    found = []
    for link, a, b in edges:
        first, second = cluster[a], cluster[b]
        if first is second:
            continue
        if len(first) < len(second):
            first, second = second, first
        for part in (first, second):
            if len(part) > 1 and link > 1.04 * formed[part[0]]:
                found.append((part.copy(), formed[part[0]], link))
        del formed[second[0]]
        for member in second:
            cluster[member] = first
        first += second
        formed[first[0]] = link
    return found + [
        (cluster[at], link, np.inf) for at, link in formed.items() if len(cluster[at]) > 1
    ]


def _edges(distances: Floats, near: Ints) -> list[tuple[float, int, int]]:
    order = np.argsort(distances, axis=None, kind="stable")
    order = order[np.isfinite(distances.ravel()[order])]
    columns = distances.ravel()[order], order // near.shape[1], near.ravel()[order]
    return list(zip(*(column.tolist() for column in columns), strict=True))


def clusters(things: Referents, s: Situation) -> tuple[list[Ints], Floats]:
    """Return the clusters that stand apart at some distance, and how well they cohere."""
    distances, near = nearest(
        things.centre, things.centre, 2 * NEIGHBOURS if len(things) < 200 else NEIGHBOURS
    )
    found = _components(len(things), _edges(distances, near))
    sets = [np.array(members) for members, _, _ in found]
    link, outside = (np.array([item[at] for item in found]) for at in (1, 2))
    girth = things.girth[[members[0] for members in sets]]
    return sets, _cohesion(link, np.minimum(outside, 1e3 * link + 1), girth, s)


def stacks(things: Referents) -> tuple[list[Ints], Floats]:
    """Return the runs of things that rest on one another."""
    squashed = things.centre * [1, 1, 0.3]
    _, near = nearest(squashed, squashed, 2 * NEIGHBOURS)
    reach = things.high - things.centre
    offset, both = (
        np.abs(things.centre[:, None] - things.centre[near]),
        reach[:, None] + reach[near],
    )
    over = (offset[..., :2] < 0.6 * both[..., :2]).all(axis=2)
    meets = (offset[..., 2] < 1.35 * both[..., 2]) & (offset[..., 2] > 0.35 * both[..., 2])
    alike = np.abs(np.log(things.girth[:, None] / things.girth[near])) < np.log(3)
    found = _components(len(things), _edges(np.where(over & meets & alike, 1.0, np.inf), near))
    sets = [np.array(members) for members, _, _ in found]
    return sets, np.array([1.0 if len(members) > 2 else 0.45 for members in sets])


def lines(things: Referents, weight: Floats, size: int, s: Situation) -> tuple[list[Ints], Floats]:
    """Return the straight, evenly spaced runs, each grown from two neighbours."""
    kept = np.argsort(-weight, kind="stable")[:MOST_ALIGNED]
    centre, girth = things.centre[kept], things.girth[kept]
    distances, near = nearest(centre, centre, NEIGHBOURS)
    first, second = np.repeat(np.arange(len(kept)), near.shape[1] - 1), near[:, 1:].ravel()
    step = distances[:, 1:].ravel() + TINY
    way, offset = (centre[second] - centre[first]) / step[:, None], centre - centre[first, None]
    along = np.einsum("ski,si->sk", offset, way)
    off = length(offset - along[..., None] * way[:, None])
    on_line = off < 0.3 * girth[first, None] + 0.1 * np.abs(along)
    on_line &= np.abs(way[:, 2:]) < 0.3  # else it is a stack, or an accident of the view
    found: dict[tuple[int, ...], float] = {}
    for seed in np.flatnonzero(on_line.sum(axis=1) >= (size or min(3, len(kept)))).tolist():
        members = sorted(np.flatnonzero(on_line[seed]).tolist(), key=along[seed].__getitem__)
        gaps = np.diff(along[seed, members])
        run = np.cumsum(np.append(0, gaps > 1.7 * step[seed]))
        own = run == run[members.index(first[seed])]
        if (count := int(own.sum())) >= 2:
            inner = gaps[own[1:] & own[:-1]]
            members = np.array(members)[own]
            loose = max(inner.mean() / max(girth[first[seed]], 0.45 * s.stage.spacing) - 1, 0)
            crooked = off[seed, members].mean() / girth[first[seed]] + inner.std() / (
                inner.mean() + TINY
            )
            merit = np.exp(-2 * crooked - 0.4 * loose / s.p["group.reach"]) * (
                1 - 0.8 ** (count**2 / 3)
            )
            key = tuple(sorted(members.tolist()))
            found[key] = max(found.get(key, 0), float(merit))
    whole = [
        key
        for key in found
        if not any(set(key) < set(k) and found[k] > 0.6 * found[key] for k in found)
    ]
    return [kept[list(key)] for key in whole], np.array([found[key] for key in whole])


def _triangularity(points: Floats) -> Floats:
    """Return 1 for an equilateral triangle, and 0 for three points in line."""
    sides = points - np.roll(points, 1, axis=1)
    return (
        length(np.cross(sides[:, 0], sides[:, 1]))
        * 2
        * 3**0.5
        / ((sides**2).sum(axis=(1, 2)) + TINY)
    )


def find(
    kind: str, size: int, things: Referents, weight: Floats, s: Situation
) -> tuple[list[Ints] | Ints, Floats]:
    """Return the groups of one kind, as indices into the things, and how good each is."""
    if len(things) < max(size, 2):
        return [], np.zeros(0)
    sets: list[Ints] | Ints = []
    merit = np.zeros(0)
    if kind in ("stack", "pile"):
        sets, merit = stacks(things)
    if kind == "row" or (kind == "stack" and not len(sets) and s.stage.flat):
        sets, merit = lines(things, weight, size, s)
    if size and len(sets):
        fitting = [at for at, members in enumerate(sets) if len(members) == size]
        sets, merit = [sets[at] for at in fitting], merit[fitting]
    if len(sets) or (kind == "stack" and not s.stage.flat):
        return sets, merit
    if 1 < size <= LARGEST_COUNTED:
        sets, merit = counted(things, size, [], s)
        if size == 3 and kind in ("triangle", "row"):
            shape = np.sqrt(_triangularity(things.centre[sets]))
            merit = merit * (shape if kind == "triangle" else 1 - shape)
        return sets, merit
    sets, merit = clusters(things, s)
    sizes = np.array([len(members) for members in sets])
    merit = merit * (sizes == size if size else np.where(sizes == 2, 0.5, 1))
    return sets, merit * (0.15 if kind == "row" else 1)
