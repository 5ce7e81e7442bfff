"""From grounded readings to one of three outcomes: act, ask, or say what matched nothing."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..language.meaning import Phrase, Reading
from .composing import Grounder
from .concept import TINY, Concept, relative
from .explaining import Explanation, explain
from .resolution import Resolution, Status

MOST_RANKED, MOST_CANDIDATES, MOST_BY_LOOKS = 100, 10, 5
WORTH_ASKING, IN_A_PLURAL = 0.22, 0.35  # shares of the best score
OUTDONE = 0.4
FAINT = 0.01  # evidence under which less makes no difference
CLEAR = 50.0  # a lead beyond which more makes no difference


class Grounded(NamedTuple):
    """A noun phrase in the scene, with the best frame of reference for each referent."""

    phrase: Phrase
    concept: Concept
    score: Floats
    fit: Floats
    frame: Ints


@dataclass(frozen=True)
class Choice:
    """What one noun phrase comes to."""

    options: list[Ints]  # the likeliest first; each is one thing or several
    ranked: Ints
    lead: float  # the first option's score over the second's
    fit: float
    explanation: Explanation
    plural: bool = False


def _frame_priors(reading: Reading, words: frozenset[str], g: Grounder) -> Floats:
    """Weigh the viewer's frame against the listener's by the pronouns that were used."""
    if len(g.stage.frames) == 1:
        return np.ones((1, 1))
    you, me = bool(words & {"you", "your", "yourself"}), bool(words & {"me", "my"})
    odds = g.p["frame.plain" if you == me else "frame.you" if you else "frame.me"]
    odds = {"listener": g.p["frame.stated"], "viewer": 1 / g.p["frame.stated"]}.get(
        reading.frame, odds
    )
    return np.array([[1], [odds]]) / (1 + odds)


def _ground(phrase: Phrase, priors: Floats, g: Grounder) -> Grounded:
    whole = phrase.group or phrase.count > 1
    concept = (g.referents if whole else g.things)(phrase, (), True)
    weighted = concept.score * priors
    frame = weighted.argmax(axis=0)
    fit = np.broadcast_to(concept.fit, weighted.shape)[frame, np.arange(len(concept))]
    return Grounded(phrase, concept, weighted.sum(axis=0), fit, frame)


def _best(score: Floats, count: int) -> Ints:
    some = (
        np.argpartition(-score, count)[:count] if len(score) > 4 * count else np.arange(len(score))
    )
    return some[np.argsort(-score[some], kind="stable")][:count]


def _is_plural(grounded: Grounded) -> bool:
    phrase = grounded.phrase
    stands_for_several = phrase.pronoun and len(grounded.concept) > 1 and not phrase.terms
    return bool(stands_for_several) or (phrase.plural and (bool(phrase.group) or phrase.count < 2))


def _all_that_fit(grounded: Grounded, g: Grounder) -> Choice:
    """Take everything that fits, or for "the two stacks" the best two."""
    phrase, concept, score, fit, frame = grounded
    referents, order = concept.referents, np.argsort(-score, kind="stable")
    taken, lead = (
        order[(relative(score)[order] > IN_A_PLURAL) & (fit[order] >= g.p["act.fit"])],
        CLEAR,
    )
    if phrase.group and phrase.count:
        taken, rest = order[: phrase.count], order[phrase.count : phrase.count + 1]
        lead = float(score[taken[-1]] / (score[rest].sum() + TINY)) * (len(taken) == phrase.count)
    if not len(taken):
        taken = order[:1]
    options = [referents.rows[taken]]
    if referents.starts is not None:
        options = [np.unique(np.concatenate([referents.members(index) for index in taken]))]
    # "The books on the shelf" does not mean those on both shelves.
    for link in concept.links:
        ground = link.term.grounds[0] if len(link.term.grounds) == 1 else None
        if ground and ground.determiner == "the" and not ground.many and not link.term.negated:
            used = np.broadcast_to(
                link.index,
                (frame.max() + 1 if len(link.index) == 1 else len(link.index), len(concept)),
            )[frame[taken], taken]
            if (
                len(kinds := list(dict.fromkeys(used[used >= 0].tolist()))) > 1
                and referents.starts is None
            ):
                options, lead = [referents.rows[taken[used == kind]] for kind in kinds], 1.0
    ranked = referents.rows[order] if referents.starts is None else options[0]
    explanation = explain(phrase, concept, int(taken[0]), int(frame[taken[0]]))
    return Choice(options, ranked, lead, float(fit[taken].min()), explanation, True)


def _one_of(grounded: Grounded, others: list[tuple[float, Grounded]], g: Grounder) -> Choice:
    """Take the best thing or group, summing over the readings that agree on what sort it is."""
    referents, score = grounded.concept.referents, grounded.score
    fit = grounded.fit
    if referents.starts is None:
        score, fit, merit = np.zeros((3, len(referents.scene)))
        source = np.zeros(len(score), int)
        for at, (prior, other) in enumerate(others):
            rows = other.concept.referents.rows
            score[rows] += prior * other.score
            better = prior * other.score > merit[rows]
            merit[rows[better]], fit[rows[better]] = prior * other.score[better], other.fit[better]
            source[rows[better]] = at
        ranked = _best(score, MOST_RANKED)
        order = ranked = ranked[: max(np.count_nonzero(score[ranked]), 1)]
        grounded = others[source[order[0]]][1]
        index = int((grounded.concept.referents.rows == order[0]).argmax())
        members = lambda at: np.array([at])  # noqa: E731
    else:
        order, members = _best(score, MOST_CANDIDATES), referents.members
        ranked = np.array(
            list(dict.fromkeys(np.concatenate([members(at) for at in order]).tolist()))
        )
        index = int(order[0])
    top, lead = order[0], score[order[0]] / (score[order[1:2]].sum() + TINY)
    share = WORTH_ASKING / 3 if grounded.concept.by_looks else WORTH_ASKING
    close = [at for at in order[1:] if score[at] > share * score[top] and fit[at] >= g.p["act.ask"]]
    explanation = explain(grounded.phrase, grounded.concept, index, int(grounded.frame[index]))
    options = [members(at) for at in (top, *close[: MOST_CANDIDATES - 1])]
    return Choice(
        options, ranked, float(lead), float(fit[top]), explanation, referents.starts is not None
    )


def _conjuncts(phrase: Phrase) -> list[Phrase]:
    """Split "A and B except C", and let the exception reach them all."""
    parts = [phrase._replace(plus=()), *phrase.plus]
    shared = [
        t._replace(degree="slightly", said="") for t in parts[-1].terms if t.composer == "except"
    ]
    return [*(part.adding(*shared) for part in parts[:-1]), parts[-1]]


def _joined(choices: list[Choice]) -> Choice:
    """Join the conjuncts. The question, if there is one, is about the least clear."""
    if len(choices) == 1:
        return choices[0]
    unclear = min(choices, key=lambda choice: choice.lead)
    rest = np.concatenate([choice.options[0] for choice in choices if choice is not unclear])
    options = [
        np.array(list(dict.fromkeys([*own.tolist(), *rest.tolist()]))) for own in unclear.options
    ]
    ranked = np.array(
        list(dict.fromkeys(np.concatenate([choices[0].options[0], options[0]]).tolist()))
    )
    explanation = Explanation.joining([choice.explanation for choice in choices])
    return Choice(options, ranked, unclear.lead, min(c.fit for c in choices), explanation, True)


class Decision(NamedTuple):
    """A resolution, and the evidence that its confidence was made of."""

    resolution: Resolution
    evidence: dict[str, float] | None = None
    scores: Floats | None = None  # of each row, where one thing was meant


def decide(
    readings: list[Reading],
    words: frozenset[str],
    unknown: tuple[str, ...],
    slips: tuple[str, ...],
    g: Grounder,
) -> Decision:
    """Ground each reading, and weigh them by prior times score."""
    p, grounded = g.p, []
    for reading in readings:
        prior = math.exp(readings[0].cost - reading.cost)
        prior *= math.prod(p[key] for key in reading.choices)
        if any(prior < OUTDONE * merit for merit, *_ in grounded):
            continue  # no score is above 1, so this reading could make little difference
        g.frame = reading.frame
        priors = _frame_priors(reading, words, g)
        parts = [_ground(part, priors, g) for part in _conjuncts(reading.target)]
        merit = prior * math.prod(part.score.max(initial=1e-4) for part in parts)
        grounded.append((merit, prior, reading, parts))
    _, _, reading, parts = max(grounded, key=lambda item: item[0])
    skipped = (*unknown, *slips, *reading.lost)
    if not all(len(part.concept) for part in parts):
        reason = next(part.concept.failure for part in parts if not len(part.concept))
        return Decision(
            Resolution("none", reason=reason, skipped=skipped, complete=reading.complete)
        )
    singles = [
        (prior, own[0])
        for _, prior, _, own in grounded
        if len(own) == 1 and own[0].concept.referents.starts is None and not _is_plural(own[0])
    ]
    choice = _joined(
        [
            _all_that_fit(part, g)
            if _is_plural(part)
            else _one_of(part, singles if len(parts) == 1 else [(1.0, part)], g)
            for part in parts
        ]
    )
    stops_short = not (reading.complete or reading.lost or g.heads.context.among)
    doubt = p["doubt.unknown"] ** len(unknown) * p["doubt.slip"] ** len(slips)
    doubt *= p["doubt.lost"] ** (len(reading.lost) + stops_short)
    evidence = {
        "lead": min(choice.lead, CLEAR),
        "fit": choice.fit,
        "doubt": doubt,
        "agreement": min(float(parts[0].score.max()), 1.0),
        "rarity": 1 / g.rivals(parts[0].phrase),
    }
    odds = p["confidence.scale"]
    odds *= math.prod(
        max(value, FAINT) ** p[f"confidence.{key}"] for key, value in evidence.items()
    )
    resolution = _outcome(choice, odds / (1 + odds), choice.fit * doubt, skipped, reading, g)
    # Leaving words out may rank things, but it is no answer where those words matched nothing.
    _, _, first, whole = grounded[0]
    failure = next(filter(None, (part.concept.failure for part in whole)), "")
    if failure and len(first.lost) < len(reading.lost) and resolution.status == "ambiguous":
        resolution = replace(resolution, status="none", reason=failure, candidates=(), options=())
    scores = None
    if not choice.plural:
        scores = np.zeros(len(g.stage.scene))
        for prior, part in singles:
            scores[part.concept.referents.rows] += prior * part.score
    return Decision(resolution, evidence, scores)


def _outcome(
    choice: Choice,
    confidence: float,
    fit: float,
    skipped: tuple[str, ...],
    reading: Reading,
    g: Grounder,
) -> Resolution:
    p, told = g.p, choice.explanation
    options = [
        tuple(option.tolist())
        for option in choice.options[: MOST_BY_LOOKS if told.by_looks else None]
    ]
    clear = choice.lead >= p["act.lead"]
    status: Status = "ambiguous"
    if choice.fit < p["act.ask"] or fit < p["act.ask"] / 2:
        status, options = "none", []
        reason = told.failure or (
            f'I could not make sense of "{" ".join(skipped)}".' if choice.fit >= p["act.ask"] and skipped
            else f'Nothing fits "{told.said}".'
        )  # fmt: skip
    elif clear and fit >= p["act.fit"] and confidence >= p["act.confidence"]:
        status, reason = "resolved", ""
    elif not reading.complete:
        reason = "The description stops short."
    elif len(options) > 1 and not clear:
        reason = f'Several things fit "{told.said}".'
    elif skipped and fit < choice.fit:
        reason = f'I could not make sense of "{" ".join(skipped)}".'
    else:
        reason = f'Nothing fits "{told.said}" well.'
    resolution = Resolution(
        status,
        chosen=options[0] if status == "resolved" else (),
        ranked=tuple(choice.ranked[: max(MOST_RANKED, len(choice.options[0]))].tolist()),
        candidates=tuple(option[0] for option in options),
        options=tuple(options),
        confidence=confidence,
        fit=fit,
        reason=reason,
        skipped=skipped + told.unmet,
        complete=reading.complete,
        plural=choice.plural,
        any_one=not clear and fit >= p["act.fit"] and reading.target.determiner == "a",
        by_looks=told.by_looks,
        reading=told.reading if status != "none" else told.said,
    )
    if status == "none":
        return resolution
    return replace(resolution, landmarks=told.landmarks, relations=told.relations)
