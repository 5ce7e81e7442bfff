"""Composers with landmarks on several sides: "between" and "surrounded by"."""

import numpy as np

from ..arrays import Floats, Ints
from ..language.meaning import Phrase, Term
from .concept import TINY, Concept, Link, Rivals, Verdict, length, sigmoid
from .relations import in_senses, nothing
from .senses import distance
from .situation import Situation

SIDES_TRIED, USUAL_RING, LARGEST_RING = 5, 4, 8


class _Side:
    """For each figure, the few referents of a landmark that are both likely and close."""

    def __init__(self, rivals: Rivals, ground: Concept, count: int, s: Situation) -> None:
        pairs = s.pairs(rivals.referents, ground)
        far = distance(pairs, s)
        merit = ground.weight[pairs.index] * pairs.distinct / (1 + far)
        best = np.argsort(-merit, axis=1, kind="stable")[:, :count]
        at = np.arange(len(best))[:, None], best
        self.index: Ints = pairs.index[at]
        self.far: Floats = far[at]
        reach = (rivals.referents.high - rivals.referents.centre)[:, None, :2]
        self.covered = (np.abs(pairs.offset[at][..., :2]) < reach).all(axis=2)
        self.bearing: Floats = pairs.bearing[at]
        self.score: Floats = ground.score[:, self.index] * pairs.distinct[at]
        self.fit: Floats = ground.fit[:, self.index] * pairs.distinct[at]


def _units(vectors: Floats) -> Floats:
    return vectors / (length(vectors)[..., None] + TINY)


def _angles(first: Floats, second: Floats) -> Floats:
    cosine = _units(first) @ _units(second).transpose(0, 2, 1)
    return np.degrees(np.arccos(np.clip(cosine, -1, 1)))


def _between(term: Term, rivals: Rivals, grounds: list[Concept], s: Situation) -> Verdict:
    """fit = sigmoid((angle - limit) / soft), for the angle between the two sides."""
    p = s.p
    a, b = (_Side(rivals, ground, SIDES_TRIED, s) for ground in grounds)
    # From above too, and as seen: a picture hangs between two bookcases, though higher and deeper.
    flat, seen = np.array([1, 1, 0.15]), np.array([1, 0.25, 0.25]) * s.stage.frames[0].axes.T
    true = _angles(a.bearing, b.bearing)
    angle = np.maximum(true, _angles(a.bearing * flat, b.bearing * flat) - 8)
    if not s.stage.flat:
        angle = np.maximum(angle, _angles(a.bearing @ seen, b.bearing @ seen) - 40)
    fit = sigmoid((angle - p["between.limit"]) / p["between.soft"])
    # A table is not between the mugs that stand on it, though a block in a tower is between two.
    level = np.abs(_units(a.bearing[:, :, None] - b.bearing[:, None])[..., 2]) < 0.5
    fit = fit * np.where(a.covered[:, :, None] & b.covered[:, None] & level, 0.1, 1)
    spread = p["between.spread"] * (p["relation.directly"] if term.degree == "directly" else 1)
    far = (a.far[:, :, None] + b.far[:, None, :]) / p["between.reach"]
    liked = np.exp(-(((180 - angle) / spread) ** 2) - far) ** (1 if rivals.wanted == 1 else 0.3)
    if not rivals.wanted:  # "whatever is between" spares the shelf above, if anything lies lower
        liked = liked * (0.2 + 0.8 * sigmoid((true - p["between.limit"]) / p["between.soft"]))
    score = fit * liked * a.score[..., None] * b.score[:, :, None]
    fit = np.broadcast_to(fit * np.minimum(a.fit[..., None], b.fit[:, :, None]), score.shape)
    first, second = np.divmod(score.reshape(*score.shape[:2], -1).argmax(axis=2), score.shape[3])
    frames, figures = np.arange(len(score))[:, None], np.arange(score.shape[1])
    links = (
        Link(term, grounds[0], a.index[figures, first]),
        Link(term, grounds[1], b.index[figures, second]),
    )
    at = frames, figures, first, second
    return Verdict(score[at] + p["relation.floor"], fit[at], links)


def _ring_size(phrase: Phrase, ground: Concept, alone: bool) -> int:
    if phrase.count or phrase.size:
        return min(max(phrase.count, 1) * max(phrase.size, 1), LARGEST_RING)
    if not phrase.many:
        return 1
    return max(min(USUAL_RING if alone else 2, np.count_nonzero(ground.weight > 0.4) - 1), 2)


def among(term: Term, rivals: Rivals, s: Situation) -> Verdict:
    """fit = sigmoid(balance - pull), where pull is the length of the mean direction to the ring.

    The ring is the nearest of each landmark's things, as many as were counted.
    """
    p, sides, links = s.p, [], ()
    for phrase in term.grounds:
        ground = s.things(phrase, rivals.noun)
        if not len(ground):
            return nothing(term, rivals, ground)
        sides.append(_Side(rivals, ground, _ring_size(phrase, ground, len(term.grounds) == 1), s))
        links += tuple(Link(term, ground, index[None]) for index in sides[-1].index.T)
    pull = length(np.hstack([_units(side.bearing) for side in sides]).mean(axis=1))
    far = np.hstack([side.far for side in sides]).mean(axis=1)
    score, fit = np.ones((1, 1)), np.ones((1, 1))
    for side in sides:
        score, fit = score * side.score.mean(axis=2) ** 2, np.minimum(fit, side.fit.mean(axis=2))
    ringed = sigmoid((p["between.balance"] - pull) / 0.12)
    liked = np.exp(-p["between.centred"] * pull - 2 * far / p["between.reach"])
    return Verdict(score * ringed * liked + p["relation.floor"], fit * ringed, links)


def between(term: Term, rivals: Rivals, s: Situation) -> Verdict:
    """Between two landmarks, or two of one kind. With more, it is being among them."""
    phrases = term.grounds
    if len(phrases) == 1 and not phrases[0].many and not term.where:  # its other side is missing
        score, fit, links = in_senses("next to", term, rivals, phrases[0], s)
        return Verdict(0.05 * score, 0.4 * fit, links)
    if len(phrases) == 1 and phrases[0].group and phrases[0].plural:  # "between the two pairs"
        grounds = [s.referents(phrases[0], rivals.noun)] * 2
    elif len(phrases) > 2 or (len(phrases) == 1 and (phrases[0].count > 2 or phrases[0].size > 2)):
        return among(term, rivals, s)
    elif len(phrases) == 1:
        grounds = [s.things(phrases[0], rivals.noun)] * 2
    else:
        whole = [bool(phrase.count > 1 or phrase.group) for phrase in phrases]
        grounds = [
            (s.referents if w else s.things)(g, rivals.noun)
            for g, w in zip(phrases, whole, strict=True)
        ]
    for ground in grounds:
        if not len(ground):
            return nothing(term, rivals, ground)
    return _between(term, rivals, grounds, s)
