"""What a description says, before it meets a scene.

These are tuples, so that equal meanings share one result when they are grounded.
"""

from collections.abc import Iterator
from typing import NamedTuple


class Term(NamedTuple):
    """A modifier: "green", "second from the left", "behind the pair"."""

    composer: str = "relation"
    value: tuple[str, ...] = ()  # colours, directions, measures, or a preposition
    grounds: tuple["Phrase", ...] = ()  # its landmarks
    rank: int = 0  # from 1, where an ordinal was said
    ranks: tuple[int, ...] = ()  # those said before it: "the second and fourth"
    reverse: bool = False  # counted from the other end
    frame: str = ""  # whose left and front: "viewer", "listener", "camera", "own", or open
    degree: str = ""  # "directly", "slightly", "far" or "diagonally"
    where: str = ""  # which side of a landmark's outline the preposition favours
    negated: bool = False
    inverse: bool = False  # the thing described is the ground: "with a box on it"
    link: str = ""  # a joining word that the term took in
    also: tuple["Term", ...] = ()  # terms that share its landmarks: "above and behind the box"
    late: bool = False  # it follows its noun
    said: str = ""  # its words, without its landmarks'


class Phrase(NamedTuple):
    """A noun phrase."""

    determiner: str = ""  # "the", "a", "this" or "all"
    noun: tuple[str, ...] = ()  # qualifiers, then the head; empty for "one" and "thing"
    numbers: tuple[int, ...] = ()  # of a name: "cube three"
    # Of things, or of groups where `group` is set.
    count: int = 0  # pyright: ignore[reportIncompatibleMethodOverride]
    plural: bool = False
    group: str = ""  # "cluster", "row", "stack", "pile" or "triangle"
    size: int = 0  # of each group
    pronoun: str = ""  # "it", "this", "selection" or "active"
    other: bool = False
    bare: bool = False  # it has no noun at all: "the red"
    strange: bool = False  # its noun is in neither the lexicon nor the scene
    terms: tuple[Term, ...] = ()
    plus: tuple["Phrase", ...] = ()  # joined to it by "and"
    said: str = ""  # its words, without late terms

    @property
    def many(self) -> bool:
        """Whether it means more than one thing."""
        return self.plural or self.count > 1 or bool(self.group or self.plus)

    def adding(self, *terms: Term) -> "Phrase":
        """Return the phrase with more modifiers."""
        return self._replace(terms=self.terms + terms)

    def walk(self) -> Iterator["Phrase"]:
        """Yield the phrase and every phrase inside it."""
        yield self
        for phrase in (*self.plus, *(ground for term in self.terms for ground in term.grounds)):
            yield from phrase.walk()


class Reading(NamedTuple):
    """One way to understand the whole of a description."""

    target: Phrase
    cost: float  # minus the log of its prior, from the words and the grammar
    choices: tuple[str, ...]  # the parameters that give the priors of its attachments
    lost: tuple[str, ...]  # meaningful words that it leaves out
    frame: str  # the frame of reference that was stated for the whole of it, if any
    complete: bool
