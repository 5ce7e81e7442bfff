"""The chance that each of some things is what a noun names, by the model and by lessons."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...lexicon.nouns import Nouns
from ..arrays import Floats
from ..learning.lessons import Look
from .encoder import EDITION, WIDTH
from .model import Model, Sight, unit
from .vocabulary import Sense, Vocabulary, spellings

SURE, POSSIBLE = 0.6, 0.25  # chances that a guess is right: enough to name by, and to mention
_RELATIVE = 2.0  # log odds against a sense that is not exact
_ONE_EXAMPLE = 0.5  # log odds against a lesson, since things by one hand all look somewhat alike
_TWIN = 0.9  # the cosine above which two things are as good as copies
_SETTLED = 12.0  # log odds that settle the matter


class Idea(NamedTuple):
    """What a phrase calls to mind, as points in the model's space."""

    prototypes: Floats
    handicaps: Floats  # in log odds, for each prototype
    examples: Floats  # things that the user has said are one
    exceptions: Floats  # and are not


class Recogniser:
    """A model, and what one user has taught."""

    def __init__(self, model: Model, nouns: Nouns, lessons: Sequence[Look] = ()) -> None:
        self.model, self.nouns, self.lessons = model, nouns, lessons
        self.vocabulary = Vocabulary(model.nouns, model.imaginet.index, nouns)
        self.idea = lru_cache(maxsize=256)(self._idea)
        usable = [one for one in lessons if one.model == EDITION and len(one.vector) == WIDTH]
        # Of two lessons about one word and one look, the later holds.
        self._taught = list({(one.word, one.vector): one for one in usable}.values())

    def _points(self, lessons: Sequence[Look]) -> Floats:
        vectors = np.array([lesson.vector for lesson in lessons], np.float32).reshape(-1, WIDTH)
        return self.model.space.points(vectors)

    def _prototypes(self, senses: Sequence[Sense]) -> Floats:
        """A qualifier may have been seen only once, so it moves a noun's point only halfway."""
        plain = self.model.imagine([sense.noun for sense in senses])
        return unit(plain + self.model.imagine([" ".join((*s.qualifiers, s.noun)) for s in senses]))

    def _idea(self, phrase: str) -> Idea | None:
        said = set(spellings(phrase, self.nouns))
        said.update([same for noun in said for same in self.nouns.same[noun]])
        lessons = [
            lesson
            for lesson in self._taught
            if lesson.word in said or lesson.word.rpartition(" ")[2] in said
        ]
        examples, exceptions = (
            self._points([one for one in lessons if one.holds == holds]) for holds in (True, False)
        )
        senses = self.vocabulary.senses(phrase)
        if not senses and not len(examples):
            return None
        prototypes = np.vstack([self._prototypes(senses), examples]) if senses else examples
        handicaps = [_RELATIVE * (not s.exact) for s in senses] + [_ONE_EXAMPLE] * len(examples)
        return Idea(prototypes, np.array(handicaps), examples, exceptions)

    def chances(self, idea: Idea, sight: Sight) -> Floats:
        """Return the chance that each of a scene's different things is what was asked for."""
        evidence = (self.model.evidence(sight, idea.prototypes) - idea.handicaps).max(1)
        yes, no = (
            (sight.points @ lessons.T).max(1, initial=0)
            for lessons in (idea.examples, idea.exceptions)
        )
        evidence[(no > _TWIN) & (no >= yes)] = -_SETTLED
        chances = self.model.calibration.chances(evidence)
        chances[(yes > _TWIN) & (yes > no)] = 1
        return chances

    def guesses(self, sight: Sight) -> list[tuple[str, float]]:
        """Return the best noun for each thing, and the chance that it is right."""
        guesses = self.model.guesses(sight)
        twins = sight.points @ self._points(self._taught).T > _TWIN
        for thing, at in np.argwhere(twins).tolist():
            lesson = self._taught[at]
            if lesson.holds or guesses[thing][0] == lesson.word:
                guesses[thing] = (lesson.word, float(lesson.holds))
        return guesses
