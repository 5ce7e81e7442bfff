"""Trees from a user's examples: for a new word, for a built-in one, and for a whole language.

A handful of examples leaves many trees that fit. Two things choose among them: each primitive's
cost, and a faint background of everyday arrangements. For a new word the background counts as
"no", so that the tree prefers the narrowest meaning that fits, and one example is enough to start.
For a built-in word it keeps its usual label, so that an example changes only cases like itself.
"""

from functools import cache

import numpy as np

from ..arrays import Bools, Floats
from .arrangements import Gallery, gallery
from .primitives import COSTS, NAMES, Pairs, answers_in
from .trees import Growth, Tree, grow, prune, tally

USUAL = "usual"  # the primitive that stands for a built-in word's own score

_NEW_BACKGROUND = 2.0  # its whole weight, in examples
_USUAL_BACKGROUND = 4.0  # on each side of the usual meaning
_DOUBT = 0.1  # the weight, in examples, of what a leaf would say had it none
_BREADTHS = ((10, (5, 2)), (30, (3,)))  # up to so many examples, more trees than one are tried


@cache
def background() -> tuple[Gallery, Floats]:
    """Return the everyday arrangements, and their facts."""
    made = gallery(rounds=6)
    return made, Pairs(made.scene, made.figures, made.grounds).facts()


def _against(
    facts: Floats, classes: Floats, weights: Floats, default: bool, barred: Bools | bool = False
) -> Tree:
    """Grow a tree that tells examples from a weighted background, all of which says `default`."""
    prior = np.array([not default, default], float)
    count = classes.sum()
    # Among many examples some are slips, and chance alone lets a split gain more.
    costs = np.where(barred, np.inf, COSTS * max(1.0, 0.7 * np.log2(count + 1) - 1))
    growth = Growth(NAMES, costs, breadth=next((b for most, b in _BREADTHS if count <= most), ()))
    there = weights > 1e-6
    tree = grow(
        np.r_[facts, background()[1][there]],
        np.r_[classes, np.outer(weights[there], prior)],
        growth,
    )

    # Once many examples agree, a lone one that needs a leaf of its own is less to be trusted.
    doubt = _DOUBT * np.clip(classes[:, int(not default)].sum() - 1, 1, 6)

    def chances(_: Tree, here: Floats) -> Floats:
        return (here + doubt * prior) / (here.sum() + doubt)

    return prune(tally(tree, answers_in(facts), classes, chances), 0.1)


def _classes(holds: Bools) -> Floats:
    return np.column_stack([~holds, holds]) * 1.0


def grow_word(facts: Floats, holds: Bools) -> Tree:
    """Return the tree of a word that means nothing but what its examples show."""
    size = len(background()[1])
    return _against(facts, _classes(holds), np.full(size, _NEW_BACKGROUND / size), False)


def grow_adjusted(
    facts: Floats, holds: Bools, usual: Floats, usual_background: Floats, barred: Bools | bool
) -> Tree:
    """Return a built-in word's tree: its usual meaning, with exceptions on either side."""
    classes = _classes(holds)
    branches = []
    for default in (True, False):
        share, weights = (x if default else 1 - x for x in (usual, usual_background))
        # An example that the word mostly gets right is no exception to it.
        share = np.where(holds == default, share, np.clip(4 * share - 1, 0, 1))
        weights = weights * _USUAL_BACKGROUND / max(weights.sum(), 1.0)
        branches.append(_against(facts, classes * share[:, None], weights, default, barred))
    counts = classes.sum(axis=0)
    return Tree(tuple(counts.tolist()), tuple((counts / len(holds)).tolist()), USUAL, (*branches,))


def grow_language(facts: Floats, words: list[str], names: tuple[str, ...] = NAMES) -> Tree:
    """Return Fox's single tree, which chooses among `sorted(set(words))`, asking only `names`."""
    classes = np.equal.outer(words, sorted(set(words))) * 1.0
    # Costs only break ties among a few examples; among many they keep the tree readable.
    costs = np.where(np.isin(NAMES, names), (COSTS + 1) * 0.02 * len(words) ** 0.7, np.inf)
    return tally(
        grow(facts, classes, Growth(NAMES, costs, breadth=(8, 3))),
        answers_in(facts),
        classes,
    )
