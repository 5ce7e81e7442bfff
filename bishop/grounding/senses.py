"""The senses of relation words that are formulas. Topological senses are learned trees."""

from collections.abc import Callable, Sequence

import numpy as np

from ..arrays import Floats
from ..language.meaning import Term
from .colour import difference
from .concept import TINY, length, sigmoid
from .measures import AXES
from .pairs import Pairs
from .situation import Situation, frames_for, in_frame

# A sense returns its fit, and a preference among those that fit; each (frames, figures, grounds).
Judgement = tuple[Floats, Floats]
Sense = Callable[[Term, Pairs, Situation], Judgement]
_ONE = np.ones((1, 1, 1))


def distance(pairs: Pairs, s: Situation) -> Floats:
    """Return the gap in units of the things' size or, in a sparse scene, of its spacing."""
    gap = pairs.gap
    if pairs.grounds.starts is not None:  # a group's box has corners where no member is
        inward = np.clip(length(pairs.offset) - pairs.unit - gap, 0, 2 * pairs.unit)
        gap = gap + s.p["near.whole"] * inward
    return gap / np.maximum(pairs.unit, 0.45 * s.stage.spacing)


def closeness(term: Term, pairs: Pairs, s: Situation, reach: str = "relation.reach") -> Floats:
    """Return exp(-distance / reach), with a shorter reach for "directly" and "just"."""
    scale = s.p[reach] * (
        s.p["relation.directly"] if term.degree in ("directly", "slightly") else 1
    )
    far = distance(pairs, s) / scale
    return -np.expm1(-far) if term.degree == "far" else np.exp(-np.minimum(far, 2 + 0.3 * far))


def _local_vectors(term: Term, pairs: Pairs, s: Situation) -> Floats:
    """Return the vector sum as right, away and up, in each frame."""
    vector = pairs.vector_sum(s.p["relation.attention"])
    if (term.frame or s.frame) == "own":  # a thing faces its own -Y, so its right is its -X
        own = np.einsum("fgij,fgj->fgi", pairs.grounds.axes[pairs.index], vector)
        return (own * [-1, 1, 1])[None]
    vectors = []
    for frame in frames_for(term, s)[0]:
        local = vector @ frame.axes.T
        if frame.depth:  # off centre, "behind" leans along the line of sight
            right, away, up = ((pairs.grounds.centre - frame.view.eye) @ frame.axes.T).T
            lean = s.p["relation.sight_line"] * right * away / (away**2 + up**2 + TINY)
            local[..., 0] -= np.clip(lean, -0.5, 0.5)[pairs.index] * local[..., 1]
        vectors.append(local)
    return np.array(vectors)


def projective(words: Sequence[str], term: Term, pairs: Pairs, s: Situation) -> Judgement:
    """fit = sigmoid((limit - angle) / soft); preference = exp(-(angle / spread) ** 2) * closeness.

    The angle lies between the attentional vector sum and the direction that the words name.
    """
    p, axis = s.p, np.zeros(3)
    for word in words:
        index, end = AXES.get(word, (0, None))
        axis[1 if index == 2 and s.stage.flat else index] += 0 if end is None else 2 * end - 1
    vectors = _local_vectors(term, pairs, s) * [1, 1, 1 if axis[2] else p["relation.upright"]]
    cosine = vectors @ (-axis if term.inverse else axis) / (length(vectors) * length(axis) + TINY)
    angle = np.degrees(np.arccos(np.clip(cosine, -1, 1)))
    off = np.abs(angle - 45) if term.degree == "diagonally" and len(words) == 1 else angle
    spread = p["relation.spread"] * (p["relation.directly"] if term.degree == "directly" else 1)
    limit = p["relation.limit"] * (0.75 if len(words) > 1 or term.degree == "directly" else 1)
    fit = sigmoid((limit + 15 * (term.degree == "slightly") - angle) / p["relation.soft"])
    aimed = np.exp(-((off / spread) ** 2)) if term.degree != "slightly" else 1.0
    wide = in_frame(fit, term, words[0], s)
    liked = in_frame(fit * aimed, term, words[0], s) / (wide + TINY)
    return wide, liked * closeness(term, pairs, s)


def _direction(word: str) -> Sense:
    return lambda term, pairs, s: projective((word,), term, pairs, s)


def _on_screen(word: str) -> Sense:
    def sense(term: Term, pairs: Pairs, s: Situation) -> Judgement:
        return projective((word,), term, pairs, s) if s.stage.flat else (0 * _ONE, _ONE)

    return sense


def _own(word: str) -> Sense:
    def sense(term: Term, pairs: Pairs, s: Situation) -> Judgement:
        grounds = pairs.grounds
        if grounds.starts is not None or not (faced := s.stage.naming.telling[grounds.rows]).any():
            return 0 * _ONE, _ONE  # a group, or a mere shape, has no front of its own
        fit, liked = projective((word,), term._replace(frame="own"), pairs, s)
        return fit * faced[pairs.index], liked

    return sense


def near(term: Term, pairs: Pairs, s: Situation) -> Judgement:
    """fit = 1 / (1 + (distance / range) ** 3)."""
    fit = 1 / (1 + (distance(pairs, s) / s.p["near.range"]) ** 3)
    return fit[None], closeness(term._replace(degree=""), pairs, s, "near.reach")[None]


def next_to(term: Term, pairs: Pairs, s: Situation) -> Judgement:
    """As "near" with a shorter range, and at its side sooner than over or under it."""
    if term.degree == "diagonally":
        return diagonal(term, pairs, s)
    fit = 1 / (1 + (distance(pairs, s) / s.p["near.beside"]) ** 3)
    narrower = np.minimum(
        pairs.figures.size.max(1)[:, None], pairs.grounds.size.max(1)[pairs.index]
    )
    stacked = pairs.apart[..., :2].max(axis=2) < -0.4 * narrower
    higher = pairs.apart[..., 2] > -0.05 * narrower
    liked = closeness(
        term._replace(degree=term.degree.replace("far", "")), pairs, s, "near.beside_reach"
    )
    odd = s.p["near.stacked"] ** (stacked * 1.0 + 0.5 * (higher & ~stacked))
    return (fit * np.sqrt(odd))[None], (liked * np.sqrt(odd))[None]


def far_from(term: Term, pairs: Pairs, s: Situation) -> Judgement:
    """The opposite of "near", and the farther the better."""
    gap = distance(pairs, s)
    liked = ((gap / (gap.max(initial=0) + TINY)) ** 2)[None]
    return np.maximum(1 - near(term, pairs, s)[0], liked * np.minimum(gap, 0.9)), liked


def opposite(term: Term, pairs: Pairs, s: Situation) -> Judgement:
    """Across the scene's middle from it, or squarely before its broad side, with room between."""
    middle = s.stage.scene.centre[s.stage.cast].mean(axis=0)
    own = (pairs.figures.centre - middle)[:, None, :2]
    other = (pairs.grounds.centre - middle)[pairs.index][..., :2]
    across = -(own * other).sum(axis=2) / (length(own) * length(other) + TINY)
    square = np.abs(pairs.local).max(axis=2) / (length(pairs.local) + TINY)
    fit = sigmoid((across - 0.2) / 0.2) * sigmoid((pairs.gap / pairs.unit - 0.3) / 0.1)
    return fit[None], (np.exp(2 * (across - 1)) * square**4)[None]


def diagonal(term: Term, pairs: Pairs, s: Situation) -> Judgement:
    """Near it, and halfway between two of the view's directions."""
    x, y, z = np.moveaxis(np.abs(pairs.offset @ s.stage.frames[0].axes.T), 2, 0)
    off = np.degrees(np.abs(np.arctan2(np.maximum(y, z), x) - np.pi / 4))
    return sigmoid((27 - off) / 4)[None], closeness(term, pairs, s, "near.reach")[None]


def aligned(term: Term, pairs: Pairs, s: Situation) -> Judgement:
    """On a line through it, along an axis of the world or of the view."""
    offsets = (pairs.offset, pairs.offset @ s.stage.frames[0].axes.T)
    off = np.minimum(*(np.sort(np.abs(offset), axis=2)[..., 1] for offset in offsets))
    return np.exp(-((off / (0.5 * pairs.unit)) ** 2))[None], closeness(term, pairs, s)[None] ** 0.3


def level(term: Term, pairs: Pairs, s: Situation) -> Judgement:
    """With its centre, or its base, at the same height."""
    bases = pairs.figures.low[:, None, 2] - pairs.grounds.low[pairs.index, 2]
    off = np.minimum(np.abs(pairs.offset[..., 2]), np.abs(bases))
    return np.exp(-((off / (0.4 * pairs.unit)) ** 2))[None], _ONE


def same_colour(term: Term, pairs: Pairs, s: Situation) -> Judgement:
    """Of a colour that looks the same."""
    own, other = (
        side.mean(s.stage.scene.rgb[side.rows]) for side in (pairs.figures, pairs.grounds)
    )
    unlike = np.nan_to_num(difference(own[:, None], other[pairs.index]), nan=1.0)
    return np.exp(-((unlike / 0.07) ** 2))[None], _ONE


def same_size(term: Term, pairs: Pairs, s: Situation) -> Judgement:
    """Within about a tenth of its size."""
    ratio = np.log(pairs.figures.girth[:, None] / pairs.grounds.girth[pairs.index])
    return np.exp(-((ratio / 0.12) ** 2))[None], _ONE


SENSES: dict[str, Sense] = {
    "left of": _direction("left"),
    "right of": _direction("right"),
    "in front of": _direction("front"),
    "behind": _direction("back"),
    "up the screen": _on_screen("top"),
    "down the screen": _on_screen("bottom"),
    "own front": _own("front"),
    "own back": _own("back"),
    "near": near,
    "next to": next_to,
    "far from": far_from,
    "opposite": opposite,
    "diagonal": diagonal,
    "aligned": aligned,
    "level": level,
    "same colour": same_colour,
    "same size": same_size,
}
