"""Composers that relate a figure to landmarks, each of which is chosen along with it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

import numpy as np

from ..arrays import Floats, Ints
from ..language.meaning import Phrase, Term
from .concept import (
    TINY,
    Concept,
    Link,
    Referents,
    Rivals,
    Verdict,
    length,
    membership,
    relative,
    sigmoid,
)
from .measures import PLACES, places, position, quantity
from .pairs import Pairs
from .senses import SENSES, Judgement, closeness, projective
from .situation import Situation, frames_for, in_frame

DIRECTIONS: dict[tuple[str, ...], str] = {
    ("left",): "left of",
    ("right",): "right of",
    ("front",): "in front of",
    ("back",): "behind",
}
_VERTICAL = ("above", "over", "below", "under", "on top of")
_FLOORS = (("floor",), ("ground",))
_LOCATIVE = ("on", "in")


def nothing(term: Term, rivals: Rivals, ground: Concept) -> Verdict:
    """Return the verdict on a relation whose landmark is not there."""
    zeros = np.zeros((1, len(rivals.referents)))
    return Verdict(zeros, zeros, (Link(term, ground, zeros.astype(int)),))


def best_ground(
    term: Term, judgement: Judgement, pairs: Pairs, ground: Concept, wanted: int, sense: str = ""
) -> Verdict:
    """For each figure, take the ground that makes the most of its own score and the relation."""
    fit, liked = judgement
    fit = fit * pairs.distinct
    score = fit * ground.score[:, pairs.index] * (liked if wanted == 1 else liked**0.3)
    best = score.argmax(axis=2)
    frames, figures = np.arange(len(score))[:, None], np.arange(score.shape[1])
    index = pairs.index[figures, best]
    # A landmark that is a poor second is not what was meant, however well the relation holds.
    plausible = ground.fit * np.minimum(2.5 * relative(ground.score), 1) ** (0.4 if wanted else 3)
    fit = np.broadcast_to(fit * plausible[:, pairs.index], score.shape)[frames, figures, best]
    return Verdict(score[frames, figures, best], fit, (Link(term, ground, index, sense),))


def either(verdicts: Iterable[tuple[float, Verdict]]) -> Verdict:
    """Return, for each figure, the best of several weighted senses."""
    weighted = [Verdict(w * v.score, min(w, 1) * v.fit, v.links) for w, v in verdicts]
    if len(weighted) == 1:
        return weighted[0]
    score = reduce(np.maximum, (v.score for v in weighted))
    links = tuple(
        link._replace(index=np.where(v.score == score, link.index, -1))
        for v in weighted
        for link in v.links
    )
    return Verdict(score, reduce(np.maximum, (v.fit for v in weighted)), links)


def each_ground(term: Term, verdicts: Iterable[Verdict], s: Situation) -> Verdict:
    """Join the verdicts on a term's landmarks: the relation must hold of all."""
    score, fit, links = np.ones((1, 1)), np.ones((1, 1)), ()
    for verdict in verdicts:
        score = score * (verdict.score + s.p["relation.floor"] / len(term.grounds))
        fit, links = np.minimum(fit, verdict.fit), links + verdict.links
    return Verdict(score, fit, links)


def _is_low(height: Floats) -> Floats:
    """Tell how far things that are this many of their own sizes above a floor are on it."""
    return sigmoid((0.3 - height) / 0.06)


def _learned(sense: str, term: Term, rivals: Rivals, phrase: Phrase, s: Situation) -> Verdict:
    """Ask the learned trees, thing by thing: a group is "on" what any of its members is on."""
    ground, figures = s.things(phrase, rivals.noun), rivals.referents
    if not len(ground):
        return nothing(term, rivals, ground)
    singles = figures if figures.starts is None else Referents(figures.scene, figures.rows)
    pairs = s.pairs(singles, ground)
    worth = pairs.distinct & (ground.weight[pairs.index] > 0.02)
    sides = singles.rows[np.nonzero(worth)[0]], ground.referents.rows[pairs.index[worth]]
    fit = np.zeros(pairs.index.shape)
    if len(sides[0]):
        fit[worth] = s.learned.score(
            sense, figures.scene, *(sides[::-1] if term.inverse else sides)
        )
    if sense == "on" and phrase.noun in _FLOORS and not term.inverse:  # it bears everything
        fit = fit * _is_low(pairs.apart[..., 2] / singles.girth[:, None])
    liked = np.sqrt(closeness(term, pairs, s)) * (0.5 + 0.5 * fit)
    if sense in _VERTICAL:
        aside = length(np.maximum(pairs.apart[..., :2] + pairs.least_reach[..., :2], 0))
        liked *= np.sqrt(closeness(term, pairs, s))
        liked *= np.exp(-s.p["relation.plumb"] * aside / pairs.unit)
    if term.value == ("under",):  # merely lower is not enough
        aside = length(np.maximum(pairs.apart[..., :2], 0)) / (0.8 * pairs.unit)
        fit = fit / (1 + aside**4)
    verdict = best_ground(term, (fit[None], liked[None]), pairs, ground, rivals.wanted, sense)
    if (phrase.count > 1 and sense not in _LOCATIVE) or (phrase.count > 1 and term.inverse):
        held = (fit * membership(ground.score)[:, pairs.index]).sum(axis=2)
        share = np.minimum(held / phrase.count + 0.15, 1)
        verdict = verdict._replace(score=verdict.score * share**4, fit=verdict.fit * share)
    if figures.starts is None:
        return verdict
    return verdict.mapped(lambda values: figures.reduce(np.maximum, values, 1))


def _is_learned(sense: str, term: Term, phrase: Phrase, s: Situation) -> bool:
    """Tell whether lessons decide. They are about two things, in the viewer's frame."""
    return sense in s.learned.phrases() and not (phrase.many or term.frame or s.frame)


def _sense(sense: str, term: Term, rivals: Rivals, phrase: Phrase, s: Situation) -> Verdict:
    if _is_learned(sense, term, phrase, s) or sense not in SENSES:
        return _learned(sense, term, rivals, phrase, s)
    ground = s.referents(phrase, rivals.noun)
    if not len(ground):
        return nothing(term, rivals, ground)
    pairs = s.pairs(rivals.referents, ground)
    return best_ground(term, SENSES[sense](term, pairs, s), pairs, ground, rivals.wanted, sense)


def _on_the_floor(phrase: Phrase, rivals: Rivals, s: Situation) -> Verdict | None:
    """Where no thing is the floor, "on the ground" still means at the lowest level."""
    if phrase.noun not in _FLOORS or s.things(phrase).fit.max(initial=0) > 0.5:
        return None
    referents, low = rivals.referents, s.stage.scene.low[s.stage.cast, 2]
    fit = _is_low((referents.low[:, 2] - np.quantile(low, 0.2)) / referents.girth)
    return Verdict(fit[None], fit[None])


def spread(ground: Concept, rows: Ints) -> tuple[Floats, Floats, Ints]:
    """Return the score, the fit and the index that the ground gives each of the rows."""
    index = np.full(len(ground.referents.scene) + 1, -1)  # the extra one is for row -1
    index[ground.referents.rows] = np.arange(len(ground))
    index = index[rows]
    return ground.score[:, index] * (index >= 0), ground.fit[:, index] * (index >= 0), index[None]


def _as_parts(term: Term, rivals: Rivals, phrase: Phrase, s: Situation) -> Verdict | None:
    """The wheels "on" a car are those that are parts of it."""
    figures = rivals.referents
    wholes = figures.scene.whole[figures.rows]
    if (
        figures.starts is not None
        or (wholes < 0).all()
        or not len(ground := s.things(phrase, rivals.noun))
    ):
        return None
    score, fit, index = spread(ground, wholes)
    return Verdict(score, fit, (Link(term, ground, index),))


def in_senses(word: str, term: Term, rivals: Rivals, phrase: Phrase, s: Situation) -> Verdict:
    """Judge a relation word against one landmark, in each of its senses."""
    if word == "on" and not term.inverse and (floored := _on_the_floor(phrase, rivals, s)):
        return floored
    senses = s.lexicon.senses.get(word, (word,))
    if not s.stage.flat:
        senses = [sense for sense in senses if not sense.endswith("the screen")]
    ways = [
        (s.p.get(f"sense.{word}.{sense}", 1.0), _sense(sense, term, rivals, phrase, s))
        for sense in senses
    ]
    if (
        word == "on"
        and not term.inverse
        and phrase.noun
        and rivals.noun
        and (own := _as_parts(term, rivals, phrase, s))
    ):
        ways.append((0.9, own))
    return either(ways)


def relation(term: Term, rivals: Rivals, s: Situation) -> Verdict:
    """A preposition and its landmarks: "behind the pair", "touching a red and a blue block"."""
    word = term.value[-1]
    if word == "around" and term.grounds[0].many:
        word = "near"
    return each_ground(term, (in_senses(word, term, rivals, g, s) for g in term.grounds), s)


def beyond(term: Term, rivals: Rivals, phrase: Phrase, s: Situation) -> Verdict:
    """Judge a direction from one landmark: "to the left of", "north-east of"."""
    words = frames_for(term, s)[1]
    named = DIRECTIONS.get(term.value, "")
    if _is_learned(named, term, phrase, s):
        return _learned(named, term, rivals, phrase, s)
    ground = s.referents(phrase, rivals.noun)
    if not len(ground):
        return nothing(term, rivals, ground)
    pairs = s.pairs(rivals.referents, ground)
    if PLACES.issuperset(words) and words[0] not in ("corner", "edge", "side", "middle"):
        judgement = projective(words, term, pairs, s)
    else:
        judgement = SENSES["next to"](term, pairs, s)
    return best_ground(term, judgement, pairs, ground, rivals.wanted, named)


def than(term: Term, rivals: Rivals, s: Situation) -> Verdict:
    """A comparative: fit = sigmoid of the lead over the landmark, in ties."""
    verdicts = []
    for phrase in term.grounds:
        ground = s.things(phrase, rivals.noun)
        if not len(ground) or rivals.referents.starts is not None:
            verdicts.append(nothing(term, rivals, ground))
            continue
        count, pairs = len(rivals.referents), s.pairs(rivals.referents, ground)
        both = Referents(
            ground.referents.scene, np.append(rivals.referents.rows, ground.referents.rows)
        )
        kind = np.append(rivals.kind, ground.weight)[None]
        together, (frames, words) = replace(rivals, referents=both, kind=kind), frames_for(term, s)
        if PLACES.issuperset(words):
            bounds = np.array([s.stage.bounds(frame) for frame in frames])
            measure = position(words, together, places(both, frames), bounds, s)
        else:
            measure = quantity(words[-1], together, frames, s)
        lead = measure.values[:, count + pairs.index] - measure.values[:, :count, None]
        fit: Floats = in_frame(sigmoid(lead / (measure.tie + TINY) - 2), term, words[0], s)
        if phrase.many:  # it must beat them all
            counts = pairs.distinct & (ground.weight[pairs.index] > 0.4)
            fit = np.where(counts, fit, 1).min(axis=2, keepdims=True)
        verdicts.append(best_ground(term, (fit, np.ones((1, 1, 1))), pairs, ground, rivals.wanted))
    return each_ground(term, verdicts, s)
