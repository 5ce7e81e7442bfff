"""From grounded readings to one of three outcomes: act, ask, or say what matched nothing."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..language.meaning import Phrase, Reading
from .choosing import CLEAR, MOST_RANKED, Choice, Grounded, all_that_fit, is_plural, joined, one_of
from .composing import Grounder
from .resolution import Resolution, Status

MOST_BY_LOOKS = 5  # candidates
OUTDONE = 0.4  # a reading whose prior is under this share of another's merit is not grounded
FAINT = 0.01  # evidence under which less makes no difference


def _frame_priors(reading: Reading, words: frozenset[str], g: Grounder) -> Floats:
    """Weigh the viewer's frame against the listener's by the pronouns that were used."""
    if g.stage.scene.listener is None:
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


def _conjuncts(phrase: Phrase) -> list[Phrase]:
    """Split "A and B except C", and let the exception reach them all."""
    parts = [phrase._replace(plus=()), *phrase.plus]
    shared = [
        t._replace(degree="slightly", said="") for t in parts[-1].terms if t.composer == "except"
    ]
    return [*(part.adding(*shared) for part in parts[:-1]), parts[-1]]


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
        if len(own) == 1 and own[0].concept.referents.starts is None and not is_plural(own[0])
    ]
    choice = joined(
        [
            all_that_fit(part, g)
            if is_plural(part)
            else one_of(part, singles if len(parts) == 1 else [(1.0, part)], g)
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
    puzzled = f'I could not make sense of "{" ".join(skipped)}".'
    status: Status = "ambiguous"
    if choice.fit < p["act.ask"] or fit < p["act.ask"] / 2:
        status, options = "none", []
        reason = told.failure or (
            puzzled if choice.fit >= p["act.ask"] and skipped else f'Nothing fits "{told.said}".'
        )
    elif clear and fit >= p["act.fit"] and confidence >= p["act.confidence"]:
        status, reason = "resolved", ""
    elif not reading.complete:
        reason = "The description stops short."
    elif len(options) > 1 and not clear:
        reason = f'Several things fit "{told.said}".'
    elif skipped and fit < choice.fit:
        reason = puzzled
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
