"""Groups as concepts: what "the pair", "the three cones" and "the cones" may stand for."""

import numpy as np

from ..arrays import Floats, Ints
from ..language.meaning import Phrase
from .clustering import LARGEST_COUNTED, MOST_ALIGNED, clusters, counted, find
from .concept import TINY, Concept, Referents, length
from .situation import Situation


def grouped(
    members: Concept, kept: Ints, sets: list[Ints] | Ints, merit: Floats, fit: Floats
) -> Concept:
    """Return groups of the kept members, each as good as its worst member times its merit."""
    scene = members.referents.scene
    indices = Referents.grouping(scene, sets)
    index = kept[indices.rows]
    groups = Referents(scene, members.referents.rows[index], indices.starts)
    score, fits = (np.zeros((1, 0)),) * 2
    if len(groups):
        score = groups.reduce(np.minimum, members.score[:, index], 1) * merit
        fits = groups.reduce(np.minimum, members.fit[:, index], 1) * fit
    return Concept(
        groups, score, fits, (), members.failure, members.unmet, members.by_looks, members=members
    )


def likeness(groups: Referents, s: Situation) -> Floats:
    """Return 1 for a group of one colour and size, and less for a mixed one."""
    rgb, size = (
        np.nan_to_num(groups.scene.rgb[groups.rows]),
        groups.scene.size[groups.rows].max(axis=1),
    )
    colours = (groups.reduce(np.maximum, rgb) - groups.reduce(np.minimum, rgb)).max(axis=1)
    sizes = groups.reduce(np.minimum, size) / (groups.reduce(np.maximum, size) + TINY)
    return np.minimum(0.2 + 1.2 * sizes, 1) * s.p["group.mixed"] ** (colours > 0.25)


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
    if len(kept) == 1 and phrase.noun and phrase.said.endswith(f"{phrase.noun[-1]} line"):
        return grouped(members, kept, [np.zeros(1, int)], np.ones(1), np.ones(1))  # "finish line"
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
    if phrase.determiner in ("", "a") and all(term.composer == "colour" for term in phrase.terms):
        found.any_will_do = len(kept) > count and bool(np.sort(members.weight)[-count - 1] > 0.4)
    if found.fit.max() < 0.17:
        found.failure = found.failure or f'There are too few for "{phrase.said}".'
    return found


def of_plural(members: Concept, together: bool, s: Situation) -> Concept:
    """Return what "the cones" may be as a landmark: all of them, a cluster, or any one."""
    kept, things = _kept(members, 0.3)
    if len(kept) < 2 or (len(kept) > MOST_ALIGNED and not together):
        return members
    sets: list[Ints] = [np.arange(len(kept))]
    merit = np.ones(1)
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
