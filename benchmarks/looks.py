"""Finding an unseen author's models among ten, through the resolver.

uv run python -m benchmarks.looks [--unmade] [--clay]

Each model whose noun another author also has is asked for, among nine of its own author's with
other nouns; and again among ten, without it. The first run trains three models.
"""

import argparse
from collections import Counter

import numpy as np
from bishop_voice.bishop.grounding.resolution import Context
from bishop_voice.bishop.grounding.resolver import Resolver
from bishop_voice.bishop.learning.lessons import Look
from bishop_voice.bishop.looks.encoder import EDITION
from bishop_voice.bishop.looks.recognition import SURE, Recogniser
from bishop_voice.bishop.scene.files import scene_from_json
from tqdm import tqdm

from .looks_folds import KnownLooks, askable, authors, examples, fold, rivals

ROW = scene_from_json(
    {
        "scene": "row",
        "view": {"eye": [0, -25, 10], "target": [0, 0, 0], "fov_deg": 40, "aspect": 1.78},
        "objects": [
            {"name": f"Object.{at:03}", "centre": [2 * at - 9, 0, 0.5], "size": [1, 1, 1]}
            for at in range(10)
        ],
    }
)
ROUNDS = 4


def ask(resolver: Resolver, noun: str, present: KnownLooks, absent: KnownLooks, at: int) -> Counter:
    """Return what came of asking for a thing where it is row `at`, and where it is not."""
    there, gone = (
        resolver.resolve(f"the {noun}", ROW, Context(looks=looks)) for looks in (present, absent)
    )
    return Counter(
        {
            "asked": 1,
            "first of ten": there.ranked[:1] == (at,) and there.by_looks,
            "selected, or offered first": there.candidates[:1] == (at,),
            "selected, or offered at all": at in there.candidates,
            "selected outright": there.chosen == (at,),
            "another selected outright": bool(there.chosen) and there.chosen != (at,),
            "absent: selected outright": bool(gone.chosen),
            "absent: refused": gone.status == "none",
        }
    )


def measure(author: str, made: bool, variation: str, taught: bool = False) -> Counter:
    """Ask for each of an author's models. If `taught`, by a new word learned from another one."""
    resolver, rng, totals = Resolver(), np.random.default_rng(0), Counter()
    model, known = fold(author, made=made), askable(author)
    own = [e for e in examples() if e.author == author and e.variation == variation]
    nouns, vectors = [e.figure.noun for e in own], np.array([e.vector for e in own])
    recogniser = Recogniser(model, resolver.lexicon.nouns)
    for target, noun in enumerate(tqdm(nouns, author, leave=False, disable=None)):
        kin = [at for at, other in enumerate(nouns) if other == noun and at != target]
        if taught and kin and noun not in model.nouns:
            vector = tuple(vectors[rng.choice(kin)].tolist())
            lesson = Look(word="wug", thing="", model=EDITION, vector=vector)
            recogniser = Recogniser(model, resolver.lexicon.nouns, [lesson])
        elif taught or noun not in known:
            continue
        for _ in range(ROUNDS):
            others, at = rivals(nouns, noun, 10, rng), int(rng.integers(10))
            rows = [*others[:at], target, *others[at + 1 :]]
            scenes = (KnownLooks(recogniser, vectors[chosen]) for chosen in (rows, others))
            totals.update(ask(resolver, "wug" if taught else noun, *scenes, at))
    return totals


def naming(author: str, made: bool) -> Counter:
    """Count the names that would be proposed for an author's models, and the right ones."""
    own = [e for e in examples() if e.author == author and e.variation == "turned"]
    model = fold(author, made=made)
    guesses = model.guesses(model.sight(np.array([e.vector for e in own])))
    right = [
        noun == e.figure.noun
        for (noun, chance), e in zip(guesses, own, strict=True)
        if chance >= SURE
    ]
    return Counter(models=len(own), proposed=len(right), right=sum(right))


def table(columns: dict[str, Counter]) -> None:
    """Print shares for each author, their mean, and the share of all questions together."""
    counted = {name: counts for name, counts in columns.items() if counts}
    together = Counter()
    for counts in counted.values():
        together.update(counts)
    print(f"{'':28}", *(f"{name:>14}" for name in (*counted, "mean", "pooled")))
    print(f"{'questions':28}", *(f"{counts['asked']:14}" for counts in counted.values()))
    for key in list(together)[1:]:
        shares = [counts[key] / counts["asked"] for counts in counted.values()]
        shares += [np.mean(shares), together[key] / together["asked"]]
        print(f"{key:28}", *(f"{share:14.1%}" for share in shares), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--unmade", action="store_true", help="train without the made models")
    parser.add_argument("--clay", action="store_true", help="test models with no materials")
    args = parser.parse_args()
    made, variation = not args.unmade, "no material" if args.clay else "turned"
    table({author: measure(author, made, variation) for author in authors()})
    print("\nA word that the model lacks, taught from one other model of the kind")
    table({author: measure(author, made, variation, taught=True) for author in authors()})
    print("\nNames proposed:", dict(sum((naming(author, made) for author in authors()), Counter())))


if __name__ == "__main__":
    main()
