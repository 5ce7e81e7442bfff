"""Decision trees over graded answers, grown top-down by information gain.

An example whose answer is 0.7 sends 0.7 of its weight down the yes branch and the rest down the
other. A score is the mean of the leaves' chances, weighted in the same way.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Floats, Ints

Answers = Callable[[str], Floats]  # a primitive's name, to its answer for each pair


@dataclass(frozen=True)
class Tree:
    """A node, with all that hangs from it. A word's own tree has two classes: no, then yes."""

    counts: tuple[float, ...]  # how many examples of each class come this way
    chances: tuple[float, ...]  # of each class
    asks: str = ""  # the primitive; empty at a leaf
    branches: tuple["Tree", ...] = ()  # for yes, then for no

    def predict(self, answers: Answers, pairs: int) -> Floats:
        """Return the chance of each class, shaped (pairs, classes)."""
        total = np.zeros((len(self.chances), pairs))
        for leaf, weight in self._reached(answers, np.ones(pairs)):
            total += np.multiply.outer(leaf.chances, weight)
        return total.T

    def score(self, answers: Answers, pairs: int) -> Floats:
        """Return the chance that the word holds of each pair."""
        total = np.zeros(pairs)
        for leaf, weight in self._reached(answers, np.ones(pairs)):
            total += leaf.chances[1] * weight
        return np.minimum(total, 1.0)

    def _reached(self, answers: Answers, weight: Floats) -> Iterator[tuple["Tree", Floats]]:
        """Yield the leaves that any pair reaches. Questions that none reaches are not asked."""
        if not self.asks:
            yield self, weight
            return
        yes = weight * answers(self.asks)
        for branch, share in zip(self.branches, (yes, weight - yes), strict=True):
            if np.count_nonzero(share):
                yield from branch._reached(answers, share)

    def nodes(self) -> Iterator["Tree"]:
        """Yield every node, parents first."""
        yield self
        for branch in self.branches:
            yield from branch.nodes()

    def to_json(self) -> dict[str, Any]:
        """Return the tree as plain data."""
        record: dict[str, Any] = {
            "counts": list(self.counts),
            "chances": [round(chance, 2) for chance in self.chances],
        }
        if self.asks:
            yes, no = (branch.to_json() for branch in self.branches)
            record |= {"asks": self.asks, "yes": yes, "no": no}
        return record

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> "Tree":
        """Return the tree that `to_json` described."""
        branches = tuple(cls.from_json(record[key]) for key in ("yes", "no") if key in record)
        return cls(
            tuple(record["counts"]), tuple(record["chances"]), record.get("asks", ""), branches
        )


@dataclass(frozen=True)
class Growth:
    """How a tree is grown."""

    names: Sequence[str]  # of the columns of facts
    costs: Floats  # for each, the bits that a split on it must gain over all its examples
    depth: int = 10
    least: float = 0.0  # the weight that each side of a split must have
    thrift: float = 0.0  # costs grow by this for each example, so plain questions come first
    # How many of the best splits are followed up at each level from the top; then only the best.
    # With few examples, a split may pay only through the next, as each sense of a word does.
    breadth: tuple[int, ...] = ()


def _bits(weights: Floats) -> Floats:
    """Return the entropy of the classes in the first dimension, times their total weight."""
    weights = np.maximum(weights, 1e-12)
    total = weights.sum(axis=0)
    return total * np.log2(total) - (weights * np.log2(weights)).sum(axis=0)


def grow(facts: Floats, classes: Floats, growth: Growth) -> Tree:
    """Grow a tree from facts (examples, primitives) and weights (examples, classes).

    Of the trees that it tries, it keeps the one whose entropy and costs come to fewest bits.
    """
    cheapest, finite = growth.costs.min(), np.nan_to_num(growth.costs, posinf=0.0)

    def node(rows: Ints, share: Floats, costs: Floats, depth: int) -> tuple[float, Tree]:
        weights = classes[rows].T * share
        total = weights.sum(axis=1)
        counts, chances = tuple(total.tolist()), tuple((total / max(total.sum(), 1e-12)).tolist())
        bits, tree = float(_bits(total)), Tree(counts, chances)
        if depth == growth.depth or bits <= cheapest + 1e-6:
            return bits, tree
        answers = facts[rows]
        yes = weights @ answers
        no = total[:, None] - yes
        after = _bits(yes) + _bits(no) + costs
        after[np.minimum(yes.sum(axis=0), no.sum(axis=0)) <= growth.least + 1e-6] = np.inf
        order = np.argsort(after + growth.thrift * total.sum() * finite, kind="stable")
        tries = growth.breadth[depth] if depth < len(growth.breadth) else 1
        patience = bits + (1.0 if tries > 1 else 0.0)
        for column in map(int, order[:tries]):
            if after[column] >= patience or costs[column] >= bits:
                continue
            left = costs.copy()
            left[column] = np.inf
            (yes_bits, yes_tree), (no_bits, no_tree) = (
                node(rows[part > 1e-3], part[part > 1e-3], left, depth + 1)
                for part in (share * answers[:, column], share * (1 - answers[:, column]))
            )
            if (split := float(costs[column]) + yes_bits + no_bits) < bits - 1e-6:
                bits, tree = split, Tree(counts, chances, growth.names[column], (yes_tree, no_tree))
        return bits, tree

    return node(np.arange(len(facts)), np.ones(len(facts)), growth.costs, 0)[1]


def tally(
    tree: Tree,
    answers: Answers,
    classes: Floats,
    chances: Callable[[Tree, Floats], Floats] | None = None,
) -> Tree:
    """Return the tree with whole counts of these examples, each sent its likelier way.

    `chances` gives a node's new chances, from the node and the graded weight of each class there.
    """

    def node(old: Tree, share: Floats, whole: Floats) -> Tree:
        branches = ()
        if old.asks:
            answer = answers(old.asks)
            branches = (
                node(old.branches[0], share * answer, whole * (answer >= 0.5)),
                node(old.branches[1], share * (1 - answer), whole * (answer < 0.5)),
            )
        new = tuple(chances(old, share @ classes).tolist()) if chances else old.chances
        return Tree(tuple(round(n) for n in (whole @ classes).tolist()), new, old.asks, branches)

    return node(tree, np.ones(len(classes)), np.ones(len(classes)))


def prune(tree: Tree, tolerance: float) -> Tree:
    """Return a word's tree without the questions that barely change its score."""
    scores = [node.chances[1] for node in tree.nodes() if not node.asks]
    if max(scores) - min(scores) <= tolerance:
        return Tree(tree.counts, tree.chances)
    return replace(tree, branches=tuple(prune(branch, tolerance) for branch in tree.branches))
