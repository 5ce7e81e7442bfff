"""Composers that look inside a landmark: its members, its parts, its sides and its shelves."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints
from ..language.meaning import Phrase, Term
from .concept import TINY, Concept, Link, Rivals, Verdict, length, membership, relative, sigmoid
from .enclosure import between
from .measures import AXES, Measure, places, position
from .ordering import middle, side, soft_rank
from .relations import beyond, each_ground, either, in_senses, nothing, spread
from .situation import Situation, frames_for, in_frame

SCOPES_TRIED = 3
DEEPEST_PART = 8


def likeliest(ground: Concept) -> Ints:
    """Return the few referents of a landmark that are worth looking into."""
    best = np.argsort(-ground.weight, kind="stable")[:SCOPES_TRIED]
    return best[ground.weight[best] > 0.08]


def inside(rivals: Rivals, ground: Concept, index: int) -> Floats:
    """Return 1 for each rival that is a member of one of the ground's referents, else 0."""
    found = np.zeros(len(ground.referents.scene))
    found[ground.referents.members(index)] = 1
    return rivals.referents.reduce(np.minimum, found[rivals.referents.rows])


def chosen(term: Term, verdict: Verdict, ground: Concept, index: int) -> Verdict:
    """Return a verdict that holds given one of the ground's referents, weighted by that one."""
    link = Link(term, ground, np.full((1, verdict.score.shape[1]), index))
    score, fit = (
        verdict.score * ground.score[:, index, None],
        verdict.fit * ground.fit[:, index, None],
    )
    return Verdict(score, fit, (*verdict.links, link))


def _of(term: Term, rivals: Rivals, phrase: Phrase, s: Situation) -> Verdict:
    ground, referents = s.things(phrase, rivals.noun), rivals.referents
    if not len(ground):
        return nothing(term, rivals, ground)
    ways: list[tuple[float, Verdict]] = []
    rows = referents.rows if phrase.many else referents.scene.whole[referents.rows]
    for _ in range(DEEPEST_PART):
        score, fit, index = spread(ground, rows)
        if referents.starts is not None:
            ways.append(
                (1.0, Verdict(score, fit).mapped(lambda v: referents.reduce(np.minimum, v, 1)))
            )
        else:
            fit = fit * np.minimum(3 * score / (ground.score.max() + TINY), 1)
            ways.append((1.0, Verdict(score, fit, (Link(term, ground, index),))))
        if (rows := np.where(rows >= 0, referents.scene.whole[rows], -1)).max() < 0:
            break
    found = either(ways)
    if (found.fit * rivals.kind).max() > 0.3:
        return found
    return either(
        [(1.0, found), (0.5 if phrase.many else 1.0, in_senses("of", term, rivals, phrase, s))]
    )


def of(term: Term, rivals: Rivals, s: Situation) -> Verdict:
    """A member of a plural, or a part of a thing; failing those, something that is on it."""
    verdict = either((1.0, _of(term, rivals, phrase, s)) for phrase in term.grounds)
    return verdict._replace(score=verdict.score + s.p["relation.floor"])


def _within(term: Term, rivals: Rivals, ground: Concept, index: int, s: Situation) -> Verdict:
    """Judge a side or the middle of one landmark, for the figures that are within its outline."""
    figures, box = rivals.referents, ground.referents
    if box.starts is not None:
        held = inside(rivals, ground, index)
        pool = rivals.pool * held
        own = replace(rivals, kind=rivals.kind * held, pool=pool, scoped=True)
        if not (own.kind > 0.5).any():
            return Verdict(0 * held[None], 0 * held[None])
        verdict = (middle if term.value == ("middle",) else side)(term._replace(late=False), own, s)
        return Verdict(verdict.score * held, verdict.fit * held)
    offset = np.abs(figures.centre - box.centre[index]) - (box.high - box.centre)[index]
    offset[:, 2] -= figures.high[:, 2] - figures.centre[:, 2]
    held = sigmoid((0.25 - length(np.maximum(offset, 0)) / figures.girth) / 0.07)
    held *= figures.rows[figures.starts if figures.starts is not None else ...] != box.rows[index]
    frames, words = frames_for(term, s)
    signs = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
    corners = box.centre[index] + (signs * box.size[index] / 2) @ box.axes[index]
    level = [replace(frame, depth=0.0) for frame in frames]
    outline = np.array([[(at := f.place(corners)).min(axis=0), at.max(axis=0)] for f in level])
    measure = position(words, rivals, places(figures, level), outline, s)
    fit = sigmoid((0.52 - measure.values) / s.p["side.soft"])
    rank = soft_rank(measure, rivals.pool * held)
    score = fit * s.p["side.gamma"] ** (
        np.maximum(rank - rivals.wanted + 1, 0) * bool(rivals.wanted)
    )
    return Verdict(score, fit).mapped(lambda values: in_frame(values * held, term, words[0], s))


def _place(term: Term, rivals: Rivals, phrase: Phrase, s: Situation) -> Verdict:
    ground = s.referents(phrase, rivals.noun)
    if term.value == ("ends",) and (term.link == "stage" or not phrase.many):
        term = term._replace(value=("edge",))
    if term.link == "stage":
        best = ground.referents.rows[ground.weight.argmax()] if len(ground) else -1
        if ground.fit.max(initial=0) < 0.8 or s.stage.backdrop[best]:
            return side(term, rivals, s)
    if not len(ground):
        return nothing(term, rivals, ground)
    where = term.where or "either"
    if where == "outside" and term.value in (("top",), ("bottom",)):  # "top of the stack"
        where = "at"
    ways = []
    if not term.inverse and term.frame != "own":
        prior = 1.0 if term.value == ("middle",) else s.p[f"place.{where}.inside"]
        ways = [
            (prior, chosen(term, _within(term, rivals, ground, index, s), ground, index))
            for index in likeliest(ground)
        ]
    is_loose = phrase.group and not (phrase.size or phrase.terms)
    if is_loose and where != "outside" and term.value != ("ends",):
        ways.append((s.p["place.whole"], side(term._replace(link="stage"), rivals, s)))
    if term.value not in (("middle",), ("ends",)):
        ways.append((s.p[f"place.{where}.outside"], beyond(term, rivals, phrase, s)))
    elif phrase.many and term.value == ("middle",):
        ring = phrase if phrase.count or phrase.size or phrase.plural else phrase._replace(size=3)
        ways.append((s.p["place.among"], between(term._replace(grounds=(ring,)), rivals, s)))
    return either(ways) if ways else nothing(term, rivals, ground)


def place(term: Term, rivals: Rivals, s: Situation) -> Verdict:
    """A side of a landmark, within it or beyond it: "on the left of the desk"."""
    several = len(term.grounds) > 1 or any(one.group and one.plural for one in term.grounds)
    if term.value == ("middle",) and several:
        return between(term, rivals, s)
    return each_ground(term, (_place(term, rivals, phrase, s) for phrase in term.grounds), s)


def tier(term: Term, rivals: Rivals, s: Situation) -> Verdict:
    """A shelf by its height, whether the shelves are things of their own or one bookcase."""
    shelf = Phrase(determiner="a", noun=("shelf",), said="a shelf")
    ground, words = s.things(shelf), term.value or ("bottom",)
    boards = ground.referents
    thin = (
        len(ground) > 1
        and (boards.high - boards.low)[ground.weight > 0.4, 2].max() < 0.3 * boards.girth.max()
    )
    if thin or words[0] not in ("top", "bottom", "middle", "high"):
        ordered = shelf._replace(determiner="the", terms=(Term("order", words, rank=term.rank),))
        return in_senses("on", term, rivals, ordered, s)
    shelved = in_senses("on", term, rivals, shelf, s)
    referents = rivals.referents
    held = (shelved.fit.max(axis=0) > 0.4) & (rivals.kind[0] > 0.5)
    if not held.any():
        return shelved
    step = (
        0.5 * float(np.mean((referents.high - referents.low)[held, 2] + referents.girth[held])) / 2
    )
    bases = np.sort(referents.low[held, 2])
    levels = bases[np.append(True, np.diff(bases) > step)]
    number = levels.searchsorted(referents.low[:, 2] + TINY, "right") - 1
    from_top = AXES.get(words[0], (2, True))[1]
    wanted = max(term.rank, 1) - 1
    wanted = (
        (len(levels) - 1) / 2
        if words[0] == "middle"
        else len(levels) - 1 - wanted
        if from_top
        else wanted
    )
    fit = shelved.fit * (number == wanted)
    return Verdict(fit + s.p["relation.floor"], fit)


def excepting(term: Term, rivals: Rivals, s: Situation) -> Verdict:
    """Leave out what the phrases mean among the rivals. If that is unclear, so is the rest."""
    keep, sure = np.ones((1, len(rivals.referents))), np.ones((1, 1))
    if rivals.wanted > 1 and any(other.composer == "order" for other in rivals.siblings):
        sure = sure * 0.3  # "the first three but the second" may be two things, or three
    for phrase in term.grounds:
        ground = s.among(phrase, rivals)
        share, fits = relative(ground.score), ground.fit > 0.45
        if phrase.many and phrase.count < 2:
            out = (share > 0.35) & fits
        else:
            rank = soft_rank(Measure(-share, 1e-6, 1), np.ones_like(share))
            out = (rank < max(phrase.count, 1) - 0.5) & fits
            rivalled = ((membership(share) > 0.99) & ~out & fits).any(axis=1, keepdims=True)
            sure, out = np.where(rivalled, 0.3, sure), out | ((share > 0.5) & fits)
        there = (s.things(phrase) if phrase.noun else ground).fit.max(initial=0) > 0.45
        if term.degree != "slightly" and not there:
            sure = sure * 0.3
        keep = keep * ~out
    return Verdict(keep + s.p["relation.floor"], keep * sure)
