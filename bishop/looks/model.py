"""The trained model: how strongly a picture suggests a phrase, and how far to trust that."""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .encoder import EDITION
from .imaginet import Imaginet

SHIPPED = Path(__file__).parent / "trained" / "imaginet.npz"
VERSION = 1
_SHARPNESS = np.array([8.0, 25.0], np.float32)  # against all rival nouns; against the closest


def unit(vectors: Floats) -> Floats:
    """Scale vectors, along the last axis, to length 1."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def sigmoid(values: Floats) -> Floats:
    """Turn log odds into chances."""
    return 0.5 + 0.5 * np.tanh(values / 2)


class Space(NamedTuple):
    """A linear map of the encoder's vectors that plays down how things of one kind differ."""

    mean: Floats
    matrix: Floats

    def points(self, vectors: Floats) -> Floats:
        """Return unit vectors in the space."""
        return unit((vectors - self.mean) @ self.matrix)


class Sight(NamedTuple):
    """Some things as the model sees them."""

    points: Floats  # (things, width)
    rivalry: Floats  # (things, 2): log sum, over all nouns, of exp(sharpness * cosine)

    @classmethod
    def of(cls, points: Floats, prototypes: Floats) -> "Sight":
        """Compare points with every noun's prototype."""
        cosines = (points @ prototypes.T)[:, None] * _SHARPNESS[:, None]
        return cls(points, np.log(np.exp(cosines).sum(-1)))

    def clues(self, prototypes: Floats) -> Floats:
        """Return (things, prototypes, 4): the cosine, its log share against rivals twice, and 1.

        The shares stop a thing that resembles everything a little from winning every word.
        """
        cosines = (self.points @ prototypes.T)[..., None]
        shares = -np.logaddexp(0, self.rivalry[:, None] - cosines * _SHARPNESS)
        return np.concatenate([cosines, shares, np.ones_like(cosines)], -1)


def standing(evidence: Floats) -> Floats:
    """Return (things, 4): each one's evidence, how far it trails the best, log count, and 1."""
    ones = np.ones_like(evidence)
    return np.stack([evidence, evidence - evidence.max(), ones * np.log(len(evidence)), ones], -1)


class Calibration(NamedTuple):
    """Logistic regressions, fitted on authors that the prototypes had not seen."""

    evidence: Floats  # on clues: the log odds that a thing is the noun, knowing nothing else
    choice: Floats  # on standing: the same, once someone has asked for it among these things
    naming: Floats  # on clues: the log odds that a thing's closest noun is its true one

    def chances(self, evidence: Floats) -> Floats:
        """Return the chance that each of a scene's different things is what was asked for."""
        return sigmoid(standing(evidence) @ self.choice)


@dataclass(frozen=True, eq=False)
class Model:
    """IMAGINET, the space that it maps phrases into, and the nouns that it was shown."""

    imaginet: Imaginet
    space: Space
    nouns: tuple[str, ...]
    calibration: Calibration

    @cached_property
    def prototypes(self) -> Floats:
        """(nouns, width): what each noun calls to mind."""
        return self.imagine(self.nouns)

    def imagine(self, phrases: Sequence[str]) -> Floats:
        """Return each phrase's point in the space."""
        return unit(self.imaginet.imagine([phrase.split() for phrase in phrases]))

    def sight(self, vectors: Floats) -> Sight:
        """Take in the encoder's vectors."""
        return Sight.of(self.space.points(vectors), self.prototypes)

    def evidence(self, sight: Sight, prototypes: Floats) -> Floats:
        """Return (things, prototypes): the log odds that each thing is of each kind."""
        return sight.clues(prototypes) @ self.calibration.evidence

    def guesses(self, sight: Sight) -> list[tuple[str, float]]:
        """Return each thing's closest noun, and the chance that it is right."""
        clues = sight.clues(self.prototypes)
        best = clues[..., 0].argmax(1)
        chances = sigmoid(clues[np.arange(len(best)), best] @ self.calibration.naming)
        return [(self.nouns[at], float(chance)) for at, chance in zip(best, chances, strict=True)]

    def save(self, path: Path) -> None:
        """Write the model, with its weights as 16-bit floats."""
        arrays = {f"net/{name}": w.astype(np.float16) for name, w in self.imaginet.weights.items()}
        arrays |= {"mean": self.space.mean, "matrix": self.space.matrix.astype(np.float16)}
        arrays |= {"words": np.array(self.imaginet.words), "nouns": np.array(self.nouns)}
        arrays |= {"version": np.array(VERSION), "edition": np.array(EDITION)}
        with path.open("wb") as file:
            np.savez_compressed(file, **arrays, **self.calibration._asdict())


def read_model(path: Path) -> Model:
    """Read what `Model.save` wrote."""
    try:
        with np.load(path) as stored:
            if (stored["version"], stored["edition"]) != (VERSION, EDITION):
                raise ValueError("it is of another version")
            names = [name for name in stored if name.startswith("net/")]
            weights = {name.removeprefix("net/"): stored[name].astype(np.float32) for name in names}
            return Model(
                Imaginet(tuple(stored["words"].tolist()), weights),
                Space(stored["mean"], stored["matrix"].astype(np.float32)),
                tuple(stored["nouns"].tolist()),
                Calibration(*(stored[name] for name in Calibration._fields)),
            )
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise OSError(f"{path} cannot be used ({error}). Install Bishop again.") from error


@cache
def shipped_model() -> Model:
    """Return the model that comes with Bishop."""
    return read_model(SHIPPED)


def shipped_nouns() -> list[str]:
    """Return the shipped model's nouns, without reading its weights."""
    with np.load(SHIPPED) as stored:
        return stored["nouns"].tolist()
