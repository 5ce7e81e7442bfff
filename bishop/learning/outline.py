"""A tree in plain words: as rows for the panel, as text, and as the path that one pair takes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from .growing import USUAL
from .primitives import PRIMITIVES
from .trees import Tree

Facts = Mapping[str, float]  # one pair's answers; those left out are "no"


@dataclass(frozen=True)
class Row:
    """One node. A question's yes branch is indented under it, and its no branch follows it."""

    place: str  # the way down from the root, such as "ynn"
    text: str
    counts: str  # at a leaf
    verdict: bool | None  # at a leaf, whether a word applies there
    lit: bool
    folded: bool | None  # None where there is nothing to fold

    @property
    def indent(self) -> int:
        """How many yes branches it lies within."""
        return self.place.count("y")


@dataclass(frozen=True)
class Outline:
    """A tree, with what its classes are called."""

    tree: Tree
    word: str = ""  # the word that it decides
    words: Sequence[str] = ()  # or, for a language's single tree, those that it chooses among

    @property
    def title(self) -> str:
        """What the tree is for."""
        return f"When is it “{self.word}” the other?" if self.word else "Which word fits?"

    def question(self, node: Tree) -> str:
        """Return what a node asks."""
        if node.asks == USUAL:
            return f"Is it “{self.word}” as usual?"
        return PRIMITIVES[node.asks].question

    def verdict(self, leaf: Tree) -> tuple[str, bool]:
        """Return what a leaf concludes, and whether a word applies there."""
        if self.word:
            chance = leaf.chances[1]
            return f"{'yes' if chance >= 0.5 else 'no'}, {chance:.0%}", chance >= 0.5
        best = max(leaf.chances)
        tied = [w for w, c in zip(self.words, leaf.chances, strict=True) if c >= 0.9 * best]
        return " or ".join(f"“{word}”" for word in tied[:3]), True

    def counts(self, leaf: Tree) -> str:
        """Return how many examples of each kind reach a leaf."""
        names = self.words or ("against", "for")
        found = sorted(zip(leaf.counts, names, strict=True), reverse=True)
        return (
            ", ".join(f"{count:.0f} {name}" for count, name in found[:3] if count) or "no examples"
        )

    def path(self, facts: Facts) -> list[Tree]:
        """Return the nodes that a pair passes, taking the likelier branch each time."""
        nodes = [self.tree]
        while nodes[-1].asks:
            nodes.append(nodes[-1].branches[facts.get(nodes[-1].asks, 0) < 0.5])
        return nodes

    def rows(
        self, facts: Facts | None = None, folded: Callable[[str, bool], bool] = lambda *_: False
    ) -> Iterator[Row]:
        """Yield the rows in reading order. `folded` is told a row's place and if it is lit."""
        lit = {id(node) for node in self.path(facts)} if facts is not None else set()

        def walk(node: Tree, place: str) -> Iterator[Row]:
            lead = {"y": "If so", "n": "If not"}.get(place[-1:])
            if not node.asks:
                verdict, applies = self.verdict(node)
                text = f"{lead or 'Always'}: {verdict}"
                yield Row(place, text, self.counts(node), applies, id(node) in lit, None)
                return
            asked = self.question(node)
            text = f"{lead}, {asked[0].lower()}{asked[1:]}" if lead else asked
            shut = folded(place, id(node.branches[0]) in lit)
            yield Row(place, text, "", None, id(node) in lit, shut)
            if not shut:
                yield from walk(node.branches[0], place + "y")
            yield from walk(node.branches[1], place + "n")

        return walk(self.tree, "")

    def text(self, facts: Facts | None = None) -> str:
        """Return the whole tree as indented lines, with any path starred."""
        lines = [
            f"{'*' if row.lit else ' '} {'    ' * row.indent}{row.text}"
            + (f" ({row.counts})" if row.counts else "")
            for row in self.rows(facts)
        ]
        return "\n".join([self.title, *lines, ""])

    def account(self, facts: Facts) -> str:
        """Return the questions that a pair meets, with its answers."""
        return " ".join(
            f"{self.question(node)} {_answer(facts.get(node.asks, 0))}."
            for node in self.path(facts)[:-1]
        )

    def change_from(self, before: Tree | None) -> str:
        """Return how the tree differs from an earlier one."""
        old, new = _questions(before), _questions(self.tree)
        gained = [node for asks, node in new.items() if asks not in old]
        lost = [node for asks, node in old.items() if asks not in new]
        parts = [
            f"{verb} " + " and ".join(f"“{self.question(node)}”" for node in nodes[:3])
            for verb, nodes in (("now asks", gained), ("no longer asks", lost))
            if nodes
        ]
        return f"The tree {', and '.join(parts) or 'asks the same questions.'}"


def _questions(tree: Tree | None) -> dict[str, Tree]:
    return {n.asks: n for n in (tree.nodes() if tree else ()) if n.asks not in ("", USUAL)}


def _answer(value: float) -> str:
    if value >= 0.5:
        return "Yes" if value >= 0.85 else "Mostly"
    return "Barely" if value > 0.15 else "No"
