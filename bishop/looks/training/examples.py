"""Varied pictures of each named model, and what each picture may be called."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...scene.names import name_words
from ..encoder import Encoder
from ..form import CLAY, Form, centred, joined, squared, turn
from ..pictures import VIEWS

MADE = "made"  # the author of the models that we generate
COLOURS = {
    "red": (0.8, 0.12, 0.1),
    "orange": (0.95, 0.5, 0.1),
    "yellow": (0.95, 0.85, 0.15),
    "green": (0.2, 0.65, 0.2),
    "blue": (0.15, 0.35, 0.85),
    "purple": (0.5, 0.2, 0.7),
    "pink": (0.98, 0.55, 0.75),
    "brown": (0.45, 0.28, 0.14),
    "black": (0.1, 0.1, 0.1),
    "white": (0.97, 0.97, 0.97),
}
_PROPORTIONS = {"tall": (1, 1, 1.4), "low": (1, 1, 0.7), "wide": (1.4, 1, 1)}
_ANGLES = {"from above": 60.0, "from the side": 3.0}
# Each relation's place for the figure, in the two things' half-sizes, and its converse.
RELATIONS = {
    "on": ((0, 0, 1), "under"),
    "in front of": ((0, -1, 0), "behind"),
    "left of": ((-1, 0, 0), "right of"),
}


@dataclass(frozen=True, eq=False)
class Specimen:
    """A model, with its author's name for it and the noun that it is an example of."""

    author: str
    name: str
    noun: str
    form: Form


class Mention(NamedTuple):
    """What can be said of one thing in a picture."""

    noun: str
    qualifiers: tuple[str, ...] = ()  # the other words of its author's name
    adjectives: tuple[str, ...] = ()  # what was varied


@dataclass(frozen=True, eq=False)
class Example:
    """A picture's vector and what it shows."""

    author: str
    vector: Floats
    figure: Mention
    variation: str  # "turned" is the model as its author made it, seen as the product sees it
    angle: str = ""
    relation: str = ""
    ground: Mention | None = None


def _mention(specimen: Specimen, *adjectives: str) -> Mention:
    own = {*specimen.noun.split(), specimen.noun.replace(" ", "")}
    words = (word for word in name_words(specimen.name) if len(word) > 2)
    others = tuple(word for word in words if own.isdisjoint((word, word.removesuffix("s"))))
    return Mention(specimen.noun, others, adjectives)


def _pick(rng: np.random.Generator, table: dict) -> str:
    return list(table)[rng.integers(len(table))]


def _recoloured(form: Form, rng: np.random.Generator) -> Form:
    """Give each material another colour, as another author might have."""
    old, which = np.unique(form.colours, axis=0, return_inverse=True)
    greys = rng.uniform(0.15, 0.95, (len(old), 1))
    new = greys + rng.uniform(0, 0.7) * (rng.random(old.shape) - 0.5)
    return replace(form, colours=(0.7 * new + 0.3 * old).clip(0, 1)[which.ravel()])


def _generator(specimen: Specimen) -> np.random.Generator:
    """Seed by the model itself, so that its pictures do not depend on which others there are."""
    return np.random.default_rng(zlib.crc32(f"{specimen.name}{len(specimen.form.faces)}".encode()))


def alone(specimen: Specimen, encoder: Encoder) -> Iterator[Example]:
    """Yield a model as it is, and in other colours, proportions and views."""
    rng, form = _generator(specimen), squared(specimen.form)

    def example(variation: str, varied: Form, *adjectives: str) -> Example:
        mirror = np.diag([rng.choice([-1, 1]), 1, 1])
        vector = encoder.see(varied.moved(turn(rng.uniform(0, 360)) @ mirror))
        assert vector is not None
        return Example(specimen.author, vector, _mention(specimen, *adjectives), variation)

    def stretched(plain: Form) -> Form:
        return plain.moved(np.diag(np.exp(rng.normal(0, 0.12, 3))))

    proportion, colour, angle = (_pick(rng, table) for table in (_PROPORTIONS, COLOURS, _ANGLES))
    yield example("turned", form)
    yield example("proportions", form.moved(np.diag(_PROPORTIONS[proportion])), proportion)
    yield example("no material", stretched(form).painted(CLAY), "plain")
    yield example("colour", stretched(form).painted(np.array(COLOURS[colour])), colour)
    yield example("materials", _recoloured(stretched(form), rng))
    views = [(rng.uniform(0, 360), _ANGLES[angle]), (rng.uniform(0, 360), VIEWS[0][1])]
    yield Example(specimen.author, encoder.view(form, views), _mention(specimen), "view", angle)


def paired(specimen: Specimen, others: Sequence[Specimen], encoder: Encoder) -> Iterator[Example]:
    """Yield a model with another of its author's, in a relation and then the other way round."""
    rng = _generator(specimen)
    others = [o for o in others if o.author == specimen.author and o.noun != specimen.noun]
    if not others:
        return
    relation, things = _pick(rng, RELATIONS), []
    for each, colour in zip(
        (specimen, others[rng.integers(len(others))]),
        rng.choice(list(COLOURS), 2, replace=False).tolist(),
        strict=True,
    ):
        form = squared(each.form)
        painted = form.painted(np.array(COLOURS[colour])), _mention(each, colour)
        things.append(painted if rng.random() < 0.5 else (form, _mention(each)))
    for (figure, said), (ground, other) in (things, things[::-1]):
        figure = figure.moved(0.7 * np.eye(3))
        reach, base = figure.points.max(0), ground.points.max(0)
        offset = np.array(RELATIONS[relation][0]) * (reach + base + [0.1, 0.1, 0])
        offset[2] = offset[2] or reach[2] - base[2]
        both = centred(joined([figure.moved(np.eye(3), offset), ground]))
        vector = encoder.view(both, [(15.0, 20.0)])
        yield Example(specimen.author, vector, said, "relation", relation=relation, ground=other)
