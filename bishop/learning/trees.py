"""Decision trees over graded answers, grown top-down by information gain.

An example whose answer is 0.7 sends 0.7 of its weight down the yes branch and the rest down the
other. A score is the mean of the leaves' chances, weighted in the same way.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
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
            "counts": [round(count, 1) for count in self.counts],
            "chances": [round(chance, 3) for chance in self.chances],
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
    depth: int = 7


def _bits(weights: Floats) -> Floats:
    """Return the entropy of the classes in the last dimension, times their total weight."""
    weights = np.maximum(weights, 1e-12)
    total = weights.sum(axis=-1)
    return total * np.log2(total) - (weights * np.log2(weights)).sum(axis=-1)


def grow(facts: Floats, classes: Floats, growth: Growth) -> Tree:
    """Grow a tree from facts (examples, primitives) and weights (examples, classes)."""

    def node(rows: Ints, share: Floats, free: Floats, depth: int) -> Tree:
        weights = classes[rows] * share[:, None]
        total = weights.sum(axis=0)
        leaf = Tree(tuple(total.tolist()), tuple((total / max(total.sum(), 1e-12)).tolist()))
        if depth == growth.depth:
            return leaf
        yes = facts[rows].T @ weights
        gains = _bits(total) - _bits(yes) - _bits(total - yes) - free
        best = int(gains.argmax())
        if gains[best] <= 1e-9:
            return leaf
        free = np.where(np.arange(len(free)) == best, np.inf, free)
        answer = facts[rows, best]
        branches = tuple(
            node(rows[part > 1e-3], part[part > 1e-3], free, depth + 1)
            for part in (share * answer, share * (1 - answer))
        )
        return Tree(leaf.counts, leaf.chances, growth.names[best], branches)

    return node(np.arange(len(facts)), np.ones(len(facts)), growth.costs, 0)
