"""A bottom-up chart parser, which keeps the cheapest analysis of each category over each span."""

from collections.abc import Sequence
from typing import NamedTuple

from ...lexicon.loader import Branch, Entry
from .lookup import Token

LONGEST_PHRASE = 16  # in tokens; a longer description is a chain of phrases


class Edge(NamedTuple):
    """A constituent: a token in one of its uses, or a rule over other edges."""

    start: int
    end: int
    cost: float
    entry: Entry
    parts: tuple["Edge", ...] = ()
    roles: tuple[str, ...] = ()


# Rules begun and not finished, by their place in the grammar and their start: cost and parts.
Active = dict[tuple[Branch, int], tuple[float, tuple[Edge, ...]]]


class Chart:
    """All the constituents of a sentence, by the token that they start at."""

    def __init__(self, tokens: Sequence[Token], grammar: Branch) -> None:
        self.tokens = tokens
        self.starting: list[list[Edge]] = [[] for _ in tokens]
        self._active: list[Active] = [{(grammar, at): (0.0, ())} for at in range(len(tokens) + 1)]
        for at, token in enumerate(tokens):
            self._complete([Edge(at, at + 1, entry.cost, entry) for entry in token.entries], at + 1)

    def _complete(self, agenda: list[Edge], end: int) -> None:
        """Find every constituent that ends at `end`, beginning with the token's own."""
        best: dict[tuple[str, int], Edge] = {}
        active = self._active[end]
        while agenda:
            edge = agenda.pop()
            category = edge.entry.category
            known = best.get((category, edge.start))
            if known is not None and known.cost <= edge.cost:
                continue
            best[category, edge.start] = edge
            for (branch, start), (cost, parts) in self._active[edge.start].items():
                following = branch.following.get(category)
                if following is None or end - start > LONGEST_PHRASE:
                    continue
                cost, parts = cost + edge.cost, (*parts, edge)
                for rule in following.rules:
                    entry = rule.entry
                    agenda.append(Edge(start, end, cost + entry.cost, entry, parts, rule.roles))
                if following.following and cost < active.get((following, start), (1e9,))[0]:
                    active[following, start] = cost, parts
        for edge in best.values():
            self.starting[edge.start].append(edge)
