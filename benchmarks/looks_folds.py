"""Models trained without one author, for the benchmarks of finding things by their looks.

Examples and models are kept in the download cache, as `looks-examples.npz` and `looks-folds/`.
Delete them after changing how pictures are drawn or how training is done.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from bishop_voice.bishop.arrays import Floats, Ints
from bishop_voice.bishop.looks.model import Model, read_model
from bishop_voice.bishop.looks.recognition import Recogniser
from bishop_voice.bishop.looks.training.examples import MADE, Example
from bishop_voice.bishop.looks.training.fitting import Settings, train
from bishop_voice.bishop.scene.snapshot import Scene
from bishop_voice.cli.train import examples_of
from bishop_voice.speech.fetching import cache_folder, staged

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@cache
def examples() -> list[Example]:
    """Return every example, drawing them the first time."""
    return examples_of(DATA / "models", cache_folder() / "looks-examples.npz")


def authors() -> list[str]:
    """Return the authors of the named models."""
    return sorted({example.author for example in examples()} - {MADE})


def without(author: str, made: bool = True) -> list[Example]:
    """Return what a fold is trained on."""
    return [e for e in examples() if e.author != author and (made or e.author != MADE)]


def fold(author: str, alpha: float = Settings.alpha, made: bool = True) -> Model:
    """Return a model that has never seen the author's work, in training or in calibration."""
    path = cache_folder() / "looks-folds" / f"{author}-{alpha}{'' if made else '-unmade'}.npz"
    if not path.exists():
        with staged(path) as draft:
            train(without(author, made), Settings(alpha=alpha)).save(draft)
    return read_model(path)


def askable(author: str) -> set[str]:
    """Return the nouns that the other authors have models of."""
    return {example.figure.noun for example in without(author, made=False)}


def rivals(nouns: Sequence[str], noun: str, count: int, rng: np.random.Generator) -> list[int]:
    """Draw things of other nouns."""
    return rng.choice(np.flatnonzero(np.array(nouns) != noun), count, replace=False).tolist()


@dataclass
class KnownLooks:
    """The resolver's `Looks`, for a scene whose vectors are at hand."""

    recogniser: Recogniser
    vectors: Floats

    def score(self, phrase: str, scene: Scene, rows: Ints) -> Floats | None:
        idea = self.recogniser.idea(phrase)
        sight = self.recogniser.model.sight(self.vectors[rows])
        return None if idea is None else self.recogniser.chances(idea, sight)
