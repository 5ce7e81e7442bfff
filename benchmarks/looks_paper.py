"""IMAGINET's own comparisons: three values of alpha against ridge regression from word counts.

uv run python -m benchmarks.looks_paper

Each author is held out in turn, and the figures are means over the three. The first run trains
nine models. With alpha = 1 the visual pathway learns nothing, so pictures are then predicted by
a ridge regression from the textual pathway's last state.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from math import comb

import numpy as np
from bishop_voice.bishop.arrays import Floats
from bishop_voice.bishop.looks.model import Model, unit
from bishop_voice.bishop.looks.training.captions import caption
from bishop_voice.bishop.looks.training.examples import Example
from bishop_voice.bishop.looks.training.fitting import Settings, write_captions
from bishop_voice.lexicon.loader import load_lexicon

from .looks_folds import askable, authors, examples, fold, without

Sentences = Sequence[Sequence[str]]
Pathway = Callable[[Sentences], Floats]
PARAPHRASES = 5


def ridge(features: Pathway, author: str, model: Model) -> Pathway:
    """Fit a ridge regression from features of the training captions to their pictures."""
    known = without(author)
    points = model.space.points(np.array([example.vector for example in known]))
    sentences, places = zip(*write_captions(known, Settings(captions=40_000)), strict=True)
    inputs, targets = features(sentences), points[list(places)]
    centre = inputs.mean(0)
    inputs -= centre
    weights = np.linalg.solve(inputs.T @ inputs + np.eye(len(centre)), inputs.T @ targets)
    return lambda said: (features(said) - centre) @ weights + targets.mean(0)


def systems(author: str) -> dict[str, tuple[Pathway, Pathway]]:
    """Return each system's way to a picture, and to a sentence's own vector."""
    visual, both, textual = (fold(author, alpha) for alpha in (0.0, 0.1, 1.0))

    def counts(sentences: Sentences) -> Floats:
        rows = np.zeros((len(sentences), len(both.imaginet.words)), np.float32)
        for row, sentence in zip(rows, sentences, strict=True):
            np.add.at(row, both.imaginet.tokens(sentence), 1)
        return rows

    def states(model: Model, pathway: str) -> Pathway:
        return lambda sentences: model.imaginet.states(pathway, sentences)

    linear = ridge(counts, author, both)
    return {
        "ridge regression": (linear, linear),
        "alpha = 0": (visual.imaginet.imagine, states(visual, "visual")),
        "alpha = 0.1": (both.imaginet.imagine, states(both, "visual")),
        "alpha = 1": (ridge(states(textual, "textual"), author, both), states(textual, "textual")),
    }


def first_of_ten(imagine: Pathway, model: Model, own: list[Example], known: set[str]) -> float:
    """Return the chance, by cosine alone, that a model beats nine others for its bare noun."""
    plain = [example for example in own if example.variation == "turned"]
    nouns = np.array([example.figure.noun for example in plain])
    points = model.space.points(np.array([example.vector for example in plain]))
    cosines, chances = imagine([noun.split() for noun in nouns]) @ points.T, []
    for at in np.flatnonzero(np.isin(nouns, list(known))):
        others = cosines[at, nouns != nouns[at]]
        chances.append(comb(int((others < cosines[at, at]).sum()), 9) / comb(len(others), 9))
    return float(np.mean(chances))


def retrievals(
    imagine: Pathway, represent: Pathway, said: Sentences, points: Floats, swapped: list[int]
) -> dict[str, float]:
    """Score five captions of each picture. `swapped` lists the first of each pair of pictures."""
    owner = np.arange(len(said)) // PARAPHRASES
    cosines = unit(imagine(said)) @ points.T
    own = cosines[np.arange(len(said)), owner]
    twin = np.full(len(points), -1)
    twin[swapped], twin[np.add(swapped, 1)] = np.add(swapped, 1), swapped
    paired = np.flatnonzero(twin[owner] >= 0)
    vectors = represent(said)
    vectors, asked = unit(vectors - vectors.mean(0)), np.arange(0, len(said), PARAPHRASES)
    # Many captions are the same words, so ties are broken at random and not by place.
    alike = vectors[asked] @ vectors.T + 1e-5 * np.random.default_rng(0).random(len(said))
    alike[np.arange(len(asked)), asked] = -1
    nearest = np.argpartition(-alike, PARAPHRASES - 1, axis=1)[:, : PARAPHRASES - 1]
    return {
        "picture in top 5": float(((cosines > own[:, None]).sum(1) < 5).mean()),
        "paraphrase recall at 4": float((owner[nearest] == owner[asked, None]).mean()),
        "pair against its reverse": float(
            (own[paired] > cosines[paired, twin[owner[paired]]]).mean()
        ),
    }


def main() -> None:
    results: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for author in authors():
        model, known, rng = fold(author), askable(author), random.Random(1)
        own = [example for example in examples() if example.author == author]
        tested = [e for e in own if {e.figure.noun, (e.ground or e.figure).noun} <= known]
        points = model.space.points(np.array([example.vector for example in tested]))
        swapped = [at for at, example in enumerate(tested) if example.ground][::2]
        nouns = load_lexicon().nouns
        said = [caption(e, nouns, rng, 0.75) for e in tested for _ in range(PARAPHRASES)]
        orders = {"original": said, "scrambled": [rng.sample(s, len(s)) for s in said]}
        print(f"{author}: {len(tested)} pictures, of which {2 * len(swapped)} show a pair")
        for name, (imagine, represent) in systems(author).items():
            results["first of ten, by cosine"][name].append(
                first_of_ten(imagine, model, own, known)
            )
            for order, sentences in orders.items():
                for task, share in retrievals(
                    imagine, represent, sentences, points, swapped
                ).items():
                    results[f"{task}, {order}"][name].append(share)
    print(f"{'':38}", *(f"{name:>17}" for name in next(iter(results.values()))))
    for task, shares in sorted(results.items()):
        print(f"{task:38}", *(f"{np.mean(each):17.1%}" for each in shares.values()))


if __name__ == "__main__":
    main()
