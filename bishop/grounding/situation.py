"""What a composer may consult while it judges one term."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from ...lexicon.loader import Lexicon, Parameters
from ..arrays import Floats
from ..language.meaning import Phrase, Term
from .concept import Concept, Referents, Rivals, Verdict
from .pairs import Pairs
from .resolution import Prepositions
from .stage import Frame, Stage

COMPASS = {"north": "back", "south": "front", "east": "right", "west": "left"}
_SLIPS = {"left": "side", "right": "side", "bottom": "top", "high": "top", "far": "near"}


class Situation(Protocol):
    """One description being grounded in one scene."""

    stage: Stage
    lexicon: Lexicon
    p: Parameters
    learned: Prepositions
    frame: str  # the frame that was stated for the whole description, if any

    def things(self, phrase: Phrase, like: tuple[str, ...] = ()) -> Concept:
        """Return the single things that a phrase covers. "One" leans to the noun `like`."""
        ...

    def referents(self, phrase: Phrase, like: tuple[str, ...] = ()) -> Concept:
        """Return what a phrase stands for as a landmark: things, or groups where it is plural."""
        ...

    def among(self, phrase: Phrase, rivals: Rivals) -> Concept:
        """Return which of the rivals a phrase covers, in their order."""
        ...

    def pairs(self, figures: Referents, ground: Concept) -> Pairs:
        """Return the figures beside the ground's referents."""
        ...


Composer = Callable[[Term, Rivals, Situation], Verdict]


def frames_for(term: Term, s: Situation) -> tuple[tuple[Frame, ...], tuple[str, ...]]:
    """Return the frames in which a term is measured, and its directions within them."""
    words = tuple(COMPASS.get(word, word) for word in term.value)
    if words != term.value and len(s.stage.frames) == 1:
        return (s.stage.compass,), words
    if (term.frame or s.frame) == "camera":
        return (s.stage.camera,), words
    return s.stage.frames, words


def in_frame(values: Floats, term: Term, word: str, s: Situation) -> Floats:
    """Hold values to the frame that the term names, and allow for speakers who turn it round."""
    if len(values) == 1:
        return values
    if term.frame in ("viewer", "listener"):
        own, slip = int(term.frame == "listener"), s.p["slip.owned"]
        return np.maximum(values[own], slip * values[1 - own])[None]
    word = "top" if term.value and term.value[0] in COMPASS else _SLIPS.get(word, word)
    return np.maximum(values, s.p.get(f"slip.{word}", 0) * values[::-1])
