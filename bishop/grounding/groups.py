"""Groups of things: by nearness and colour, by alignment, and by contact."""

from itertools import combinations

import numpy as np

from ..arrays import Floats, Ints
from ..language.meaning import Phrase
from .concept import TINY, Concept, Referents, length, sigmoid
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
    return np.exp(-gap / p["group.reach"]) * apart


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
    outside = np.where(strangers, distances[sets], 1e3 * link[:, None, None] + 1).min(axis=(1, 2))
    return sets, _cohesion(link, outside, things.girth[sets].mean(axis=1), s)


def _components(
    count: int, edges: list[tuple[float, int, int]]
) -> list[tuple[list[int], float, float]]:
    """Join by single linkage. Return each cluster, the link that made it and the one that ends it."""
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
            if len(part) > 1 and link > 1.1 * formed[part[0]]:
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


def grouped(
    members: Concept, kept: Ints, sets: list[Ints] | Ints, merit: Floats, fit: Floats
) -> Concept:
    """Return groups of the kept members. A group is as good as its worst member, times its merit."""
    scene = members.referents.scene
    indices = Referents.grouping(scene, sets)
    index = kept[indices.rows]
    groups = Referents(scene, members.referents.rows[index], indices.starts)
    score, fits = (np.zeros((1, 0)),) * 2
    if len(groups):
        score = groups.reduce(np.minimum, members.score[:, index], 1) * merit
        fits = groups.reduce(np.minimum, members.fit[:, index], 1) * fit
    return Concept(
        groups, score, fits, (), members.failure, members.unmet, members.by_looks, members
    )


def likeness(groups: Referents, s: Situation) -> Floats:
    """Return 1 for a group of one colour and size, and less for a mixed one."""
    rgb, size = (
        np.nan_to_num(groups.scene.rgb[groups.rows]),
        groups.scene.size[groups.rows].max(axis=1),
    )
    colours = (groups.reduce(np.maximum, rgb) - groups.reduce(np.minimum, rgb)).max(axis=1)
    sizes = groups.reduce(np.minimum, size) / (groups.reduce(np.maximum, size) + TINY)
    return np.where(colours > 0.25, s.p["group.mixed"], 1.0) * np.minimum(0.2 + 1.2 * sizes, 1)


def _kept(members: Concept, least: float, count: int = 0) -> tuple[Ints, Referents]:
    """Return the members that are likely enough to be in a group, and at least `count`."""
    kept = np.flatnonzero(members.weight > least)
    if len(kept) < count:
        kept = np.sort(np.argsort(-members.weight, kind="stable")[:count])
    return kept, Referents(members.referents.scene, members.referents.rows[kept])


def described(members: Concept, phrase: Phrase, s: Situation) -> Concept:
    """Return the groups for "the pair", "the row of cones"."""
    # Things out of sight still crowd those in it, but what lacks the noun or colour does not.
    kept, things = _kept(members, 0.09, phrase.size)
    spoken_of = members.weight[kept] > 0.5
    if phrase.determiner == "this" and 1 < spoken_of.sum() == (
        phrase.size or spoken_of.sum()
    ) < len(kept):
        return grouped(members, kept, [np.flatnonzero(spoken_of)], np.ones(1), np.ones(1))
    sets, merit = find(phrase.group, phrase.size, things, members.weight[kept], s)
    concept = grouped(members, kept, sets, merit, np.minimum(1.6 * merit**0.4, 1))
    if len(concept):
        concept.score = concept.score * likeness(concept.referents, s)
        if phrase.group == "row" or (phrase.size and phrase.group == "cluster"):
            found = concept.referents  # the tightest stands out
            spread = length(found.size) / found.girth / found.counts + TINY
            concept.score *= (spread.min() / spread) ** s.p["group.tightest"]
        concept.score /= np.sqrt(concept.score.max()) + TINY
    if concept.fit.max(initial=0) < 0.17:
        concept.failure = concept.failure or f'Nothing here makes "{phrase.said}".'
    return concept


def of_count(members: Concept, phrase: Phrase, s: Situation) -> Concept:
    """Return the sets for "the two cones": the best two, or two that are together."""
    count = phrase.count
    if len(members) < count:
        found = grouped(members, np.zeros(0, int), [], np.zeros(0), np.zeros(0))
        found.failure = found.failure or f'There are too few for "{phrase.said}".'
        return found
    kept, things = _kept(members, 0.09, count + 1)
    extra = []
    for score in members.score[:, kept]:
        best = np.argsort(-score, kind="stable")[: count + 1]
        extra += [best[:count], np.delete(best, count - 1)][: len(best) - count + 1]
    if count > LARGEST_COUNTED:
        sets = np.unique(np.sort(extra, axis=1), axis=0)
        return grouped(members, kept, sets, np.ones(len(sets)), np.ones(1))
    sets, cohesion = counted(things, count, extra, s)
    ordered = any(term.composer == "order" for term in phrase.terms)
    least = min(s.p["group.scattered"], 1) ** (0.3 if ordered else 1)
    found = grouped(members, kept, sets, least + (1 - least) * np.sqrt(cohesion), np.ones(1))
    if found.fit.max() < 0.17:
        found.failure = found.failure or f'There are too few for "{phrase.said}".'
    return found


def of_plural(members: Concept, together: bool, s: Situation) -> Concept:
    """Return what "the cones" may be as a landmark: all of them, a cluster, or any one."""
    kept, things = _kept(members, 0.3)
    if len(kept) < 2 or (len(kept) > MOST_ALIGNED and not together):
        return members
    sets, merit = [np.arange(len(kept))], np.ones(1)
    if not together:
        found, cohesion = clusters(things, s)
        whole = max(
            (c for one, c in zip(found, cohesion, strict=True) if len(one) == len(kept)), default=0
        )
        sets += [*found, *np.arange(len(kept))[:, None]]
        merit = np.concatenate(
            [[0.3 + 0.7 * whole], np.sqrt(cohesion), [s.p["group.single"]] * len(kept)]
        )
    return grouped(members, kept, sets, merit, np.ones(1))


def opened(concept: Concept) -> Concept:
    """Return the members of groups, each as good as its best group."""
    referents = concept.referents
    rows, place = np.unique(referents.rows, return_inverse=True)
    score, fit = np.zeros((2, max(len(concept.score), len(concept.fit)), len(rows)))
    for into, values in ((score, concept.score), (fit, concept.fit)):
        np.maximum.at(into.T, place, values.T[referents.owner])
    things = Referents(referents.scene, rows)
    return Concept(things, score, fit, (), concept.failure, concept.unmet, concept.by_looks)
