"""Composers for what a thing is like in itself: its colour, its form and its state."""

import numpy as np

from ..arrays import Floats
from ..language.meaning import Phrase, Term
from .colour import SHADES, colour_fit
from .concept import Rivals, Verdict, sigmoid
from .relations import in_senses
from .situation import Situation

_ANYTHING = Phrase(determiner="a", said="something")
_ALL = Phrase(determiner="all", plural=True)


def _plain(fit: Floats, rivals: Rivals, s: Situation) -> Verdict:
    fit = rivals.referents.reduce(np.minimum, fit.astype(float))[None]
    return Verdict(fit + s.p["relation.floor"], fit)


def colour(term: Term, rivals: Rivals, s: Situation) -> Verdict:
    """The colour as seen, or else a colour word in the name."""
    rows, naming = rivals.referents.rows, s.stage.naming
    score, fit = colour_fit(term.value, s.stage.scene.rgb[rows], s.lexicon.palette, s.p)
    hues = {s.lexicon.palette.family.get(word) for word in term.value} - {None}
    for other in s.lexicon.palette.basic if hues else ():
        if other not in hues and naming.has(other):  # a name settles a colour that could be either
            also = colour_fit((other,), s.stage.scene.rgb[rows], s.lexicon.palette, s.p)[1] > 0.6
            score = np.where(naming.holding(other)[rows] & also, 0.01 * score, score)
    for word in term.value:
        if word not in SHADES and naming.has(word):
            named = naming.holding(word)[rows]
            # "The orange" is sooner the fruit, but a repainted "Blue Chair" is no longer blue.
            liked = 0.4 + 0.6 * (fit > 0.15) if rivals.noun else 2.5
            score, fit = np.maximum(score, named * liked), np.maximum(fit, 0.9 * named)
    return Verdict(score[None] + s.p["colour.floor"], fit[None])


def form(term: Term, rivals: Rivals, s: Situation) -> Verdict:
    """A shape such as "round": the mesh's own, or a word in the name."""
    naming, rows = s.stage.naming, rivals.referents.rows
    shaped = np.logical_or.reduce([naming.holding(kind, naming.kinds) for kind in term.value])[rows]
    known = np.array([bool(naming.source.kinds[row]) for row in rows.tolist()])
    width, depth, _ = (rivals.referents.scene.high - rivals.referents.scene.low)[rows].T
    maybe = ~known * np.where(
        np.abs(width - depth) < 0.1 * width, 0.6, 0.6 if "cube" in term.value else 0.2
    )
    return _plain(np.maximum(shaped | naming.holding(term.said)[rows], maybe), rivals, s)


def state(term: Term, rivals: Rivals, s: Situation) -> Verdict:
    """Selected, hidden, in view, under the pointer, behind the viewer, turned, or tilted."""
    scene, rows = s.stage.scene, rivals.referents.rows
    match term.value[0]:
        case "selected":
            fit = scene.selected[rows]
        case "hidden":
            fit = scene.hidden[rows]
        case "pointed":
            fit = rows == scene.pointed
        case "visible":
            fit = (s.stage.sight(rows, s.p) > 0.5) & ~scene.hidden[rows]
        case "behind viewer":
            fit = (scene.centre[rows] - scene.view.eye) @ scene.view.level_axes[1] < 0
        case "turned":
            fit = np.abs(scene.axes[rows]).max(axis=2).min(axis=1) < 0.98
        case _:
            # Imports stand things on their own Y, so lying down is told from the rivals' habit.
            upward = np.abs(scene.axes[rows, :, 2])
            usual = 2 if len(rows) < 3 else int(upward.sum(axis=0).argmax())
            fit = sigmoid((0.97 - upward[:, usual]) / 0.008)
    return _plain(np.asarray(fit, float), rivals, s)


def floating(term: Term, rivals: Rivals, s: Situation) -> Verdict:
    """In the air: above the lowest level, and on nothing."""
    referents, scene = rivals.referents, s.stage.scene
    rests = in_senses("on", Term(), rivals, _ALL, s).fit
    height = referents.low[:, 2] - np.quantile(scene.low[s.stage.cast, 2], 0.2)
    fit = np.subtract(1, rests) * sigmoid((height / referents.girth - 0.25) / 0.07)
    return Verdict(fit + s.p["relation.floor"], fit)


def empty(term: Term, rivals: Rivals, s: Situation) -> Verdict:
    """With nothing on it or in it."""
    inverse = Term(inverse=True)
    on, within = (in_senses(word, inverse, rivals, _ANYTHING, s).fit for word in ("on", "in"))
    fit = np.subtract(1, np.maximum(on, within))
    return Verdict(fit**2 + s.p["relation.floor"], fit)
