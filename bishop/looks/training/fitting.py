"""From examples to a model: the space, IMAGINET, and the calibration."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ....lexicon.loader import load_lexicon
from ...arrays import Floats
from ..imaginet import BOUNDARY, UNKNOWN, Imaginet
from ..model import Calibration, Model, Sight, Space, sigmoid, standing, unit
from .captions import caption
from .descent import Batch, Shown, descend, untrained
from .examples import MADE, Example

Captioned = list[tuple[list[str], int]]  # a caption, and its example's place
_SHRINKAGE = 1.5  # of the covariance, toward a sphere
_BATCH = 128
_PRESENT = 0.75  # how often, we suppose, what someone asks for is in the scene


@dataclass(frozen=True)
class Settings:
    """What may be varied in training."""

    alpha: float = 0.1  # the textual loss's share
    steps: int = 1500
    width: int = 256  # of the space
    embedding: int = 192
    units: int = 256
    captions: int = 120_000
    seed: int = 0


def _labelled(examples: Sequence[Example]) -> tuple[Floats, np.ndarray]:
    alone = [example for example in examples if example.ground is None]
    return np.array([e.vector for e in alone]), np.array([e.figure.noun for e in alone])


def _means(points: Floats, labels: np.ndarray) -> tuple[np.ndarray, Floats]:
    nouns = np.unique(labels)
    return nouns, np.array([points[labels == noun].mean(0) for noun in nouns])


def fit_space(examples: Sequence[Example], width: int) -> Space:
    """Whiten the differences within each noun, then keep the directions that vary most."""
    vectors, labels = _labelled(examples)
    nouns, means = _means(vectors, labels)
    within = vectors - means[np.searchsorted(nouns, labels)]
    spreads, axes = np.linalg.eigh(within.T @ within / len(within))
    whitening = axes / np.sqrt(spreads + _SHRINKAGE * spreads.mean())
    white = (vectors - vectors.mean(0)) @ whitening
    kept = np.linalg.eigh(white.T @ white)[1][:, -width:]
    return Space(vectors.mean(0), whitening @ kept)


def write_captions(examples: Sequence[Example], settings: Settings) -> Captioned:
    """Describe examples at random, favouring rare nouns so that they too are learned."""
    rng, nouns = random.Random(settings.seed), load_lexicon().nouns
    counts = Counter(example.figure.noun for example in examples)
    weights = [counts[example.figure.noun] ** -0.5 for example in examples]
    places = rng.choices(range(len(examples)), weights, k=settings.captions)
    return [(caption(examples[at], nouns, rng, rng.choice((0, 0.5, 1))), at) for at in places]


def fit_imaginet(
    captions: Captioned, points: Floats, settings: Settings, shown: Shown = iter
) -> Imaginet:
    """Train IMAGINET to map each caption to its example's point."""
    rng, width = np.random.default_rng(settings.seed), points.shape[1]
    words = [BOUNDARY, UNKNOWN, *sorted({word for words, _ in captions for word in words})]
    net = untrained(words, width, rng, settings.embedding, settings.units)
    by_length: defaultdict[int, list[list[int]]] = defaultdict(list)
    for said, at in captions:
        by_length[len(said)].append([at, *net.tokens(said)])
    tables = [np.array(rows) for rows in by_length.values()]
    shares = np.array([len(table) for table in tables]) / len(captions)
    targets = (points * width**0.5).astype(np.float32)  # each number has a variance near 1

    def batch() -> Batch:
        table = tables[rng.choice(len(tables), p=shares)]
        rows = table[rng.integers(len(table), size=_BATCH)]
        tokens = rows[:, 1:].T.copy()
        if len(tokens) > 3:  # so that it learns to read past a word it does not know
            tokens[1:][rng.random(tokens[1:].shape) < 0.02] = 1
        return tokens, targets[rows[:, 0]]

    descend(net, batch, settings.alpha, settings.steps, shown)
    return net


def _logistic(features: Floats, truths: Floats) -> Floats:
    """Fit a logistic regression by Newton's method, with a slight pull toward zero."""
    features = features.astype(float)
    weights, pull = np.zeros(features.shape[1]), 0.1 * np.eye(features.shape[1])
    for _ in range(20):
        chances = sigmoid(features @ weights)
        curvature = (features.T * (chances * (1 - chances))) @ features + pull
        weights += np.linalg.solve(curvature, features.T @ (truths - chances) - pull @ weights)
    return weights


def _strangers(examples: Sequence[Example], width: int) -> Iterator[tuple[Floats, np.ndarray]]:
    """Yield each author's clues and truths, against prototypes from the other authors alone.

    A noun's mean stands in for IMAGINET's prototype, which is trained toward it.
    """
    for author in sorted({example.author for example in examples} - {MADE}):
        known = [example for example in examples if example.author != author]
        space, (vectors, labels) = fit_space(known, width), _labelled(known)
        nouns, means = _means(space.points(vectors), labels)
        tested = ("turned", "no material")
        vectors, labels = _labelled(
            [e for e in examples if e.author == author and e.variation in tested]
        )
        sight = Sight.of(space.points(vectors), unit(means))
        yield sight.clues(unit(means)), labels[:, None] == nouns


def calibrate(examples: Sequence[Example], settings: Settings) -> Calibration:
    """Learn what clues are worth, by asking for things in imagined scenes of strangers' models."""
    rng, folds = np.random.default_rng(settings.seed), list(_strangers(examples, settings.width))
    clues, truths = (
        np.concatenate([f[at].reshape(-1, *f[at].shape[2:]) for f in folds]) for at in (0, 1)
    )
    weights = _logistic(clues, truths)
    scenes, answers, closest, right = [], [], [], []
    for clues, truths in folds:
        evidence, best = clues @ weights, clues[..., 0].argmax(1)
        closest.append(clues[np.arange(len(best)), best])
        right.append(truths[np.arange(len(best)), best])
        for noun in rng.choice(np.nonzero(truths)[1], 2000 * truths.any()):
            wanted = rng.choice((1, 1, 1, 1, 2, 3)) * (rng.random() < _PRESENT)
            others = rng.choice(np.flatnonzero(~truths[:, noun]), int(2 ** rng.uniform(1, 5.5)))
            rows = np.unique([*rng.choice(np.flatnonzero(truths[:, noun]), wanted), *others])
            scenes.append(standing(evidence[rows, noun]))
            answers.append(truths[rows, noun])
    return Calibration(
        weights,
        _logistic(np.concatenate(scenes), np.concatenate(answers)),
        _logistic(np.concatenate(closest), np.concatenate(right)),
    )


def train(examples: Sequence[Example], settings: Settings, shown: Shown = iter) -> Model:
    """Return a whole model."""
    space = fit_space(examples, settings.width)
    points = space.points(np.array([example.vector for example in examples]))
    imaginet = fit_imaginet(write_captions(examples, settings), points, settings, shown)
    nouns = tuple(sorted({example.figure.noun for example in examples}))
    return Model(imaginet, space, nouns, calibrate(examples, settings))
