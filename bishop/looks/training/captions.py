"""The many ways to describe one example."""

import random

from ....lexicon.nouns import Nouns
from .examples import RELATIONS, Example, Mention


def _phrase(mention: Mention, nouns: Nouns, rng: random.Random, detail: float) -> list[str]:
    noun, synonyms = mention.noun, nouns.same[mention.noun]
    if synonyms and rng.random() < 0.3:
        noun = rng.choice(synonyms)
    adjectives = [word for word in mention.adjectives if rng.random() < detail]
    qualifiers = [word for word in mention.qualifiers if rng.random() < detail / 2]
    article = [rng.choice(("a", "the"))] if rng.random() < detail else []
    return [*article, *adjectives, *qualifiers, *noun.split()]


def caption(example: Example, nouns: Nouns, rng: random.Random, detail: float) -> list[str]:
    """Return a true description. Each optional word is in it with a chance of about `detail`."""
    words = _phrase(example.figure, nouns, rng, detail)
    if example.ground is not None:
        ground = _phrase(example.ground, nouns, rng, detail)
        if rng.random() < 0.5:
            return [*words, *example.relation.split(), *ground]
        return [*ground, *RELATIONS[example.relation][1].split(), *words]
    return words + example.angle.split() * (rng.random() < detail)
