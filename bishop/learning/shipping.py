"""Grows the trees that ship, from people's judgements and from made-up arrangements.

    python -m bishop_voice.bishop.learning.shipping FOLDER

FOLDER holds `scenes.jsonl` and `judgements.jsonl`, from Richard-Bollans, Bennett and Cohn's study.
"""

import json
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..scene.files import read_lines, read_scenes
from .arrangements import WORDS, gallery
from .boxes import ramp
from .primitives import COSTS, NAMES, UNFIT_FOR_BUILT_IN, Pairs, answers_in
from .trees import Growth, Tree, grow, prune, tally

TREES = Path(__file__).parent / "data" / "trees.json"
VERSION = 1
CREDIT = (
    "Grown from model-labelled arrangements, and from judgements collected by Richard-Bollans, "
    "Bennett and Cohn (ECAI 2020; GPL-3.0)."
)

_ROUNDS = 24
_MADE_UP_WEIGHT = 0.6  # against a pair that people judged


@dataclass(frozen=True, eq=False)
class Judged:
    """Pairs that people judged."""

    scenes: list[str]  # of each pair
    facts: Floats  # (pairs, primitives)
    shares: dict[str, Floats]  # for each word, the share of people who said yes to each pair


def read_judged(folder: Path) -> Judged:
    """Measure the pairs in a folder of scenes and judgements."""
    scenes = read_scenes(folder / "scenes.jsonl")
    votes: dict[tuple[str, str, str], dict[str, float]] = {}
    for _, row in read_lines(folder / "judgements.jsonl"):
        pair = votes.setdefault((row["scene"], row["figure"], row["ground"]), {})
        pair[row["preposition"]] = row["yes"] / row["asked"]
    facts = []
    for name, *things in votes:
        rows = np.array([[scenes[name].names.names.index(thing)] for thing in things])
        facts.append(Pairs(scenes[name], *rows).facts()[0])
    words = next(iter(votes.values()))
    shares = {word: np.array([pair[word] for pair in votes.values()]) for word in words}
    return Judged([name for name, *_ in votes], np.array(facts), shares)


@cache
def _made_up() -> tuple[Floats, Floats]:
    made = gallery(_ROUNDS, seed=1)
    return Pairs(made.scene, made.figures, made.grounds).facts(), made.fits


def grow_shipped(word: str, facts: Floats, shares: Floats) -> Tree:
    """Grow a built-in word's tree from some judged pairs and all the made-up ones."""
    made_facts, made_fits = _made_up()
    # A score stands for what most people say, so four in five is as good as all.
    fits = np.r_[ramp(shares, 0.15, 0.85), made_fits[:, WORDS.index(word)]]
    weights = np.r_[np.ones(len(facts)), np.full(len(made_facts), _MADE_UP_WEIGHT)]
    facts = np.r_[facts, made_facts]
    costs = np.where(UNFIT_FOR_BUILT_IN, np.inf, 1 + 1.2 * COSTS)
    classes = np.column_stack([1 - fits, fits]) * weights[:, None]
    tree = prune(grow(facts, classes, Growth(NAMES, costs, depth=5, least=3, thrift=0.02)), 0.12)
    return tally(tree, answers_in(facts), np.column_stack([fits <= 0.5, fits > 0.5]) * 1.0)


def shipped_text(folder: Path) -> str:
    """Return the contents of the file of shipped trees."""
    judged = read_judged(folder)
    trees = {}
    for word in WORDS:
        shares = judged.shares.get(word, np.zeros(0))
        trees[word] = grow_shipped(word, judged.facts[: len(shares)], shares).to_json()
    lines = ",\n".join(f"  {json.dumps(word)}: {json.dumps(tree)}" for word, tree in trees.items())
    return f'{{"version": {VERSION},\n "credit": "{CREDIT}",\n "trees": {{\n{lines}\n}}}}\n'


@cache
def shipped() -> dict[str, Tree]:
    """Return the tree of each built-in word."""
    records = json.loads(TREES.read_text("utf-8"))["trees"]
    return {word: Tree.from_json(record) for word, record in records.items()}


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    TREES.write_text(shipped_text(Path(sys.argv[1])), "utf-8")
