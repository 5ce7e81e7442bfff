"""Composers that compare rivals: extrema, ordinals, regions, "middle" and comparatives."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..language.meaning import Term
from .concept import TINY, Link, Rivals, Verdict, length, relative, sigmoid
from .measures import AXES, PLACES, Measure, is_level, places, position, quantity, typical
from .situation import Situation, frames_for, in_frame
from .stage import Frame

SHORTLIST = 80  # past this many rivals, ranks come from sorting, not from comparing all pairs


def soft_rank(measure: Measure, pool: Floats) -> Floats:
    """Return how many of the pool come before each, where a near tie counts as a half."""
    values, tie = measure.values, measure.tie + TINY
    if values.shape[1] <= SHORTLIST:
        before = sigmoid((values[:, :, None] - values[:, None, :]) / tie)
        return (before @ pool[:, :, None])[..., 0] - 0.5 * pool
    ranks = []
    for own, weights in zip(*np.broadcast_arrays(values, pool), strict=True):
        order = np.argsort(own)
        line, total = own[order], np.concatenate([[0], np.cumsum(weights[order])])
        rank = np.empty(len(own))
        rank[order] = (
            total[line.searchsorted(line - tie)] + total[line.searchsorted(line + tie)]
        ) / 2
        ranks.append(rank - 0.5 * weights)
    return np.array(ranks)


def _span(values: Floats, pool: Floats) -> tuple[Floats, Floats]:
    """Return the least and the greatest value in the pool."""
    inside = pool > 0.5
    least = np.where(inside, values, np.inf).min(axis=1, keepdims=True)
    most = np.where(inside, values, -np.inf).max(axis=1, keepdims=True)
    return np.where(np.isfinite(least), least, 0), np.where(np.isfinite(most), most, 0)


def picks_one(term: Term) -> bool:
    """Tell whether a term singles one thing out from whatever the others leave."""
    return term.composer == "order" or (term.value == ("middle",) and not term.late)


def _stage_bounds(frames: Sequence[Frame], s: Situation) -> Floats:
    return np.array([s.stage.bounds(frame) for frame in frames])


def _words(term: Term, rivals: Rivals, s: Situation) -> tuple[Sequence[Frame], tuple[str, ...]]:
    frames, words = frames_for(term, s)
    if rivals.owner >= 0 and not term.frame and AXES.keys() >= set(term.value):
        frames = (s.stage.own(rivals.owner),)
    if words in (("high",), ("low",)):  # of equals on one level, the highest is up the screen
        referents = rivals.referents
        tops = referents.high[rivals.kind[0] > 0.5, 2]
        even = len(tops) and np.ptp(tops) < 0.05 * typical(referents.girth, rivals)
        if even or not is_level(rivals, s):
            words = ("top",) if words == ("high",) else ("bottom",)
    return frames, words


def _measure(term: Term, rivals: Rivals, s: Situation) -> Measure:
    frames, words = _words(term, rivals, s)
    if PLACES.issuperset(words):
        return position(
            words, rivals, places(rivals.referents, frames), _stage_bounds(frames, s), s
        )
    return quantity(words[-1], rivals, frames, s)


def _from_landmark(term: Term, rivals: Rivals, s: Situation) -> tuple[Measure, Verdict]:
    """Measure the distance to the nearest thing that the landmark may be."""
    gaps, links, fit = [], (), np.ones((1, 1))
    for phrase in term.grounds:
        ground = s.referents(phrase, rivals.noun)
        if not len(ground):
            nothing = np.zeros((1, len(rivals.referents)))
            return Measure(nothing, 1, 1), Verdict(
                nothing + 1, nothing, (Link(term, ground, nothing.astype(int)),)
            )
        pairs = s.pairs(rivals.referents, ground)
        distance = (
            pairs.gap
            + 0.15 * length(pairs.offset) * (pairs.unit / ground.referents.girth[pairs.index]) ** 2
        )
        unlikely = (relative(ground.score)[:, pairs.index] < 0.45) | ~pairs.distinct
        distance = np.where(unlikely, np.inf, distance)
        gaps.append(distance.min(axis=2))
        links += (Link(term, ground, pairs.index[np.arange(len(pairs.index)), distance.argmin(2)]),)
        fit = fit * ground.fit.max(axis=1, keepdims=True)
    total = sum(gaps[1:], gaps[0])
    other = np.isfinite(total)  # a thing is not the closest to itself
    values = np.where(other, total if term.value == ("near",) else -total, 0)
    girth = typical(rivals.referents.girth, rivals) + TINY
    return Measure(values, s.p["order.tie"] * girth, girth), Verdict(
        other * fit, other * fit, links
    )


def _before_a_gap(measure: Measure, pool: Floats) -> Floats:
    """Return 1 for the leading few, where a gap much wider than they are sets them off."""
    limits = []
    for values, weights in zip(*np.broadcast_arrays(measure.values, pool), strict=True):
        line = np.sort(values[weights > 0.5])
        ends = np.flatnonzero(
            np.diff(line[1:]) > np.maximum(2 * (line[1:-1] - line[:1]), measure.contrast)
        )
        limits.append(line[ends[0] + 1] if len(ends) else np.inf)
    return np.where(measure.values <= np.array(limits)[:, None], 1, 0.05)


def _ranked(measure: Measure, term: Term, rivals: Rivals, pool: Floats, s: Situation) -> Verdict:
    """score = gamma ** (ranks from the one meant) * exp(-beta * distance from the extreme)."""
    if term.reverse:
        measure = measure._replace(values=-measure.values)
    rank, first = soft_rank(measure, pool), max(term.rank, 1) - 1
    if first or term.ranks:
        miss = np.maximum(np.maximum(first - rank, rank - first - max(rivals.wanted - 1, 0)), 0)
        for other in term.ranks:
            miss = np.minimum(miss, np.abs(rank + 1 - other))
        return Verdict(s.p["order.ordinal"] ** miss, np.exp(-((miss / 0.8) ** 2)))
    least, most = _span(measure.values, pool)
    along = np.maximum(measure.values - least, 0) / np.maximum(most - least, 3 * measure.contrast)
    if not rivals.wanted:  # "the tallest trees": those close to the extreme
        fit = sigmoid((0.25 - along) / 0.05) * _before_a_gap(measure, pool)
        return Verdict(fit, fit)
    miss = np.maximum(rank - np.maximum(_span(rank, pool)[0], rivals.wanted - 1), 0)
    score = s.p["order.gamma"] ** miss * np.exp(-s.p["order.beta"] * along * np.minimum(miss, 1))
    return Verdict(score, np.exp(-((miss / 0.8) ** 2)))


def _open_ordinal(term: Term, rivals: Rivals, s: Situation) -> Verdict:
    """Count "the third one" along whatever else was said, or from the viewer, or from the left."""
    ways = [(term._replace(value=("near",)), s.p["order.by_nearness"])]
    sides = [t for t in rivals.siblings if t.composer == "side" and t.value[0] in AXES]
    marks = [t for t in rivals.siblings if t.grounds and t.composer in ("relation", "place")]
    if sides:  # "the last one on the right" is at that end, as the first is
        along = term._replace(value=sides[0].value, frame=sides[0].frame, reverse=False)
        ways.append((along, s.p["order.by_side"]))
    elif marks and not marks[0].inverse and marks[0].value not in (("on",), ("in",)):
        ways.append(
            (term._replace(value=("near",), grounds=marks[0].grounds), s.p["order.by_side"])
        )
    else:
        ways.append((term._replace(value=("left",)), s.p["order.by_reading"]))
    if term.ranks:  # two ways of counting would take the things of both
        return order(ways[-1][0], rivals, s)
    verdicts = [(order(way, rivals, s), prior / max(p for _, p in ways)) for way, prior in ways]
    (first, a), (second, b) = verdicts
    return Verdict(a * first.score + b * second.score, np.maximum(first.fit, second.fit))


def order(term: Term, rivals: Rivals, s: Situation) -> Verdict:
    """An extremum or an ordinal. It counts within all else that was said, or within the noun."""
    if not term.value:
        return _open_ordinal(term, rivals, s)
    if term.value == ("middle",) and not term.rank and not term.reverse:
        return middle(term, rivals, s)
    given = Verdict(np.ones((1, 1)), np.ones((1, 1)))
    if term.grounds and term.value in (("near",), ("far",)):
        measure, given = _from_landmark(term, rivals, s)
    else:
        measure = _measure(term, rivals, s)
    allowed = given.score > 0
    score, fit, _ = _ranked(measure, term, rivals, rivals.pool * allowed, s)
    if rivals.pool is not rivals.kind:
        wider = _ranked(measure, term, rivals, rivals.kind * allowed, s)
        odds = s.p["order.wide_late" if term.late else "order.wide"]
        score = (score + odds * wider.score) / (1 + odds)
        fit = np.maximum(fit, 0.6 * wider.fit)
    if not given.links:
        score, fit = (in_frame(values, term, term.value[0], s) for values in (score, fit))
    return Verdict(score * given.score + s.p["order.floor"], fit * given.fit, given.links)


def _along_the_line(rivals: Rivals, s: Situation) -> Floats:
    """Return ranks from the left end and from the other, of the line that the rivals lie along."""
    centre, pool = rivals.referents.centre, rivals.pool.max(axis=0)
    offsets = centre - pool @ centre / (pool.sum() + TINY)
    line = np.linalg.eigh((offsets.T * pool) @ offsets)[1][:, -1]
    along = offsets @ line * (np.sign(s.stage.frames[0].axes @ line @ [1, 0.1, 0.1]) or 1)
    girth = typical(rivals.referents.girth, rivals) + TINY
    both = Measure(np.array([along, -along]), s.p["order.tie"] * girth, girth)
    return soft_rank(both, pool[None])


def _ends(rivals: Rivals, s: Situation) -> Verdict:
    """The first and the last of a line."""
    fit = np.exp(-((_along_the_line(rivals, s).min(axis=0, keepdims=True) / 0.6) ** 2))
    return Verdict(fit + s.p["side.floor"], fit)


def every(term: Term, rivals: Rivals, s: Situation) -> Verdict:
    """Every second or third of a line. "Every other" may mean "all the rest", so it is doubtful."""
    fit = (np.round(_along_the_line(rivals, s)[:1]) + 1) % term.rank == 0
    return Verdict(fit + s.p["side.floor"], fit * (0.5 if term.degree else 1.0))


def side(term: Term, rivals: Rivals, s: Situation) -> Verdict:
    """A region ("on the left") or a quality ("big"): the nearer half, and best at its end.

    score = (scene * half of the scene + (1 - scene) * half of the rivals) * gamma ** rank.
    """
    if term.value == ("middle",):
        return middle(term, rivals, s)
    if term.value == ("ends",):
        return _ends(rivals, s)
    p, measure = s.p, _measure(term, rivals, s)
    least, most = _span(measure.values, rivals.kind if rivals.wanted else rivals.pool)
    along = (measure.values - least) / np.maximum(most - least, measure.contrast)
    limit = 0.36 if term.degree == "far" and term.late else 0.5
    score = fit = sigmoid((limit - along) / p["side.soft"])
    placed = PLACES.issuperset(_words(term, rivals, s)[1])
    if placed and not rivals.scoped:
        region = sigmoid((limit - measure.values) / p["side.soft"])
        score = p["side.scene"] * region + max(1 - p["side.scene"], 0) * score
        contrasted = most - least > measure.contrast / 2
        if not rivals.wanted:  # of those that the scene's half holds, drop the clear other half
            score = np.maximum(
                region * np.maximum(fit, 1 - (most - least > 0.35)), fit * contrasted
            )
        region = np.minimum(region, np.where(measure.values < 0.44, 1, 0.5))  # not just off centre
        if rivals.noun[-1:] == ("wall",):  # one mesh may be all the walls of a room
            widths = (rivals.referents.high - rivals.referents.low)[:, :2]
            region = np.maximum(region, 0.6 * (widths.min(axis=1) > 0.3 * widths.max(axis=1)))
        fit = np.maximum(np.maximum(region, fit * contrasted), 0.5 * fit * (measure.values < 0.7))
    if rivals.wanted:
        rank = soft_rank(measure, rivals.pool)
        miss = np.maximum(rank - np.maximum(_span(rank, rivals.pool)[0], rivals.wanted - 1), 0)
        sharp = term.degree == "far"
        gamma = p["order.gamma" if sharp else "side.gamma" if placed else "side.measure"]
        # Beside an extremum, a side only says where to look for it.
        narrows = not sharp and any(map(picks_one, rivals.siblings))
        score = score if narrows or term.degree == "slightly" else score * gamma**miss
        rivalled = rivals.pool.sum(axis=1, keepdims=True) > rivals.wanted + 0.5
        fit = np.maximum(fit, 0.6 * (miss < 0.3) * rivalled)
    if term.degree == "slightly" and not term.late:  # "a single cone" may only be counting
        return Verdict(0.4 + 0.6 * score, np.ones((1, 1)))
    score, fit = (in_frame(values, term, term.value[0], s) for values in (score, fit))
    if term.value in (("top",), ("bottom",)) and not s.stage.flat and is_level(rivals, s):
        fit = np.minimum(fit, 0.5)  # "the top shelf" is hardly the farther of two bookcases
    return Verdict(score + p["side.floor"], fit)


def middle(term: Term, rivals: Rivals, s: Situation) -> Verdict:
    """The middle of the scene, of the rivals, of the scene from left to right, or of the screen.

    Each sense gives exp(-falloff * (distance / radius) ** 2) * gamma ** rank.
    """
    p, frame, referents = s.p, s.stage.frames[0], rivals.referents
    girth = typical(referents.girth, rivals) + TINY
    where, (low, high) = frame.place(referents.centre), s.stage.bounds(frame)
    senses: list[tuple[float, Floats, float]] = []
    weights = rivals.pool.max(axis=0)
    if weights.sum() > 2.4 and term.link != "stage":
        inside = where[weights > 0.5]
        centre = inside.mean(axis=0) if len(inside) else where.mean(axis=0)
        if len(inside) > 3 and not rivals.scoped:  # a stray one should not drag the middle along
            centre = (centre + np.median(inside, axis=0)) / 2
        distance = length(where - centre)
        radius = np.sqrt(weights @ distance**2 / weights.sum()) * p["middle.radius"]
        senses.append(
            (p["middle.rivals"] * (1 if term.late else p["middle.adjective"]), distance, radius)
        )
        across = np.abs(where[:, 0] - (np.median(inside[:, 0]) if len(inside) else centre[0]))
        senses.append((senses[0][0] * p["middle.line"], across, radius))
    if not (senses and rivals.scoped):
        offset, radius = where - (low + high) / 2, max(float(length((high - low)[:2])) / 4, girth)
        senses.append((p["middle.scene"], length(offset[:, :2]), radius))
        senses.append((p["middle.across"], np.abs(offset[:, 0]), 0.6 * radius))
        if frame.depth:
            x, y, _ = frame.view.project(referents.centre).T
            senses.append((p["middle.screen"], np.hypot(x, y) * 2 * radius, radius))
    score, fit = np.zeros((1, len(referents))), np.zeros((1, len(referents)))
    for prior, distance, radius in senses:
        closeness = np.exp(-p["middle.falloff"] * (distance / (radius + TINY)) ** 2)
        rank = soft_rank(Measure(distance[None], p["order.tie"] * girth, girth), rivals.pool)
        miss = np.maximum(rank - rivals.wanted + 1, 0) * bool(rivals.wanted)
        score = score + prior * closeness * p["middle.gamma"] ** miss
        fit = np.maximum(fit, closeness ** (0.3 if rivals.wanted else 1))
    return Verdict(score / sum(sense[0] for sense in senses) + p["middle.floor"], fit)


def ahead(term: Term, rivals: Rivals, s: Situation) -> Verdict:
    """In front of a person: score = exp(-(sideways / width) ** 2 - depth * away)."""
    frames, _ = frames_for(term, s)
    frame = frames[-1 if term.frame == "listener" else 0]
    where, (low, high) = frame.place(rivals.referents.centre), s.stage.bounds(frame)
    extent = np.maximum(high - low, typical(rivals.referents.girth, rivals) + TINY)
    width = s.p["ahead.width"] * (1 if term.degree == "directly" else 2)
    centred = np.exp(-((where[:, 0] / extent[0] / width) ** 2))
    near = np.exp(-s.p["ahead.depth"] * np.clip((where[:, 1] - low[1]) / extent[1], 0, 2))
    score = (0.1 + 0.9 * centred) * near * (where[:, 1] > 0)
    return Verdict(score[None] + s.p["side.floor"], (0.5 + 0.5 * centred[None]) * (where[:, 1] > 0))
