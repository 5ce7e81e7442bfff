"""What a constituent denotes: soft scores over things or groups, in each frame of reference."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..language.meaning import Term
from ..scene.snapshot import Scene

TINY = 1e-12


def sigmoid(x: Floats) -> Floats:
    """Return the logistic function, without overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * x)


def length(vectors: Floats) -> Floats:
    """Return the length of each vector in the last dimension."""
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


def relative(score: Floats) -> Floats:
    """Return scores as shares of the best in their frame."""
    return score / (score.max(axis=-1, keepdims=True, initial=0) + TINY)


def membership(score: Floats) -> Floats:
    """Return how far each referent belongs with the best ones, from 0 to 1."""
    return np.minimum(np.maximum(relative(score) - 0.15, 0) / 0.3, 1)


@dataclass(eq=False)
class Referents:
    """Things, or groups that act as things through the box around their members."""

    scene: Scene
    rows: Ints  # each thing, or the members of one group after another
    starts: Ints | None = None  # where each group begins in `rows`

    @classmethod
    def grouping(cls, scene: Scene, groups: list[Ints] | Ints) -> "Referents":
        """Return groups, given the rows of each."""
        if isinstance(groups, np.ndarray):
            return cls(scene, groups.ravel(), np.arange(len(groups)) * groups.shape[1])
        starts = np.cumsum([0, *map(len, groups)])[:-1]
        return cls(scene, np.concatenate([*groups, np.zeros(0, int)]), starts)

    def __len__(self) -> int:
        return len(self.rows if self.starts is None else self.starts)

    @cached_property
    def counts(self) -> Ints:
        """The number of members of each."""
        if self.starts is None:
            return np.ones(len(self), int)
        return np.diff(self.starts, append=len(self.rows))

    @cached_property
    def owner(self) -> Ints:
        """For each of `rows`, the referent that it belongs to."""
        return np.repeat(np.arange(len(self)), self.counts)

    def members(self, index: int) -> Ints:
        """Return the rows of one referent."""
        start = index if self.starts is None else self.starts[index]
        return self.rows[start : start + self.counts[index]]

    def reduce(self, how: np.ufunc, values: Floats, axis: int = 0) -> Floats:
        """Combine a value for each of `rows` into one for each referent."""
        return values if self.starts is None else how.reduceat(values, self.starts, axis)

    def mean(self, values: Floats) -> Floats:
        """Average a vector for each of `rows` over each referent."""
        return values if self.starts is None else self.reduce(np.add, values) / self.counts[:, None]

    @cached_property
    def low(self) -> Floats:
        """The least corner of each world-aligned box."""
        return self.reduce(np.minimum, self.scene.low[self.rows])

    @cached_property
    def high(self) -> Floats:
        """The greatest corner of each world-aligned box."""
        return self.reduce(np.maximum, self.scene.high[self.rows])

    @cached_property
    def centre(self) -> Floats:
        """The centre of each box."""
        return (self.low + self.high) / 2

    @cached_property
    def size(self) -> Floats:
        """The extent of each along its `axes`."""
        return self.scene.size[self.rows] if self.starts is None else self.high - self.low

    @cached_property
    def axes(self) -> Floats:
        """The axes of each box."""
        if self.starts is None:
            return self.scene.axes[self.rows]
        return np.broadcast_to(np.eye(3), (len(self), 3, 3))

    @cached_property
    def girth(self) -> Floats:
        """How big each thing, or a member of each group, seems: its two longest sides' mean."""
        size = self.scene.size[self.rows]
        return self.mean((size.sum(1) - size.min(1))[:, None] / 2)[:, 0] + TINY


class Link(NamedTuple):
    """The landmark that a term used, for each frame and referent."""

    term: Term
    ground: "Concept"
    index: Ints  # pyright: ignore[reportIncompatibleMethodOverride]
    sense: str = ""


class Verdict(NamedTuple):
    """What one term makes of each referent. Arrays broadcast to (frames, referents)."""

    score: Floats  # ranks them
    fit: Floats  # from 0 to 1, how true the words are, whatever the rivals
    links: tuple[Link, ...] = ()

    def mapped(self, change: Callable[[Floats], Floats]) -> "Verdict":
        """Return the same change of the score and the fit, without the links."""
        return Verdict(change(self.score), change(self.fit))


@dataclass(eq=False)
class Concept:
    """What a noun phrase denotes."""

    referents: Referents
    score: Floats  # (frames, referents)
    fit: Floats  # (frames, referents)
    links: tuple[Link, ...] = ()
    failure: str = ""  # which words matched nothing, where some did
    unmet: tuple[str, ...] = ()  # qualifiers that no name holds
    by_looks: bool = False
    any_will_do: bool = False  # "three books", of more: the best set is only a suggestion
    members: "Concept | None" = None  # the things that its groups were made of

    def __len__(self) -> int:
        return len(self.referents)

    @cached_property
    def weight(self) -> Floats:
        """Each referent's score in its best frame, as a share of the best."""
        return relative(self.score.max(axis=0))


@dataclass(eq=False)
class Rivals:
    """The referents that a term is to judge, and whom to compare them with."""

    referents: Referents
    kind: Floats  # (1, referents): membership by noun and colour
    pool: Floats  # (frames, referents): membership by all that has been said so far
    wanted: int = 1  # how many are meant; 0 for a plural of no stated number
    siblings: tuple[Term, ...] = ()  # all the terms of the phrase
    noun: tuple[str, ...] = ()
    owner: int = -1  # the row whose own left and front they are judged by, if any
    scoped: bool = False  # they are the members of a group, which stands in for the scene
