"""From a chart to readings: which phrases cover the sentence, and what each attaches to.

A beam search goes from left to right. A modifier may attach to any noun phrase on the right
frontier: the thing being described, or a landmark that is still open. The priors are parameters,
and the scene has the last word, since each surviving reading is grounded.
"""

import math
from collections.abc import Iterable, Iterator
from heapq import nsmallest
from operator import itemgetter
from typing import NamedTuple

from ...lexicon.loader import Lexicon, Parameters
from .assembling import PENDING, Step, assemble
from .building import Builder
from .chart import Chart, Edge
from .discourse import targets
from .meaning import Phrase, Reading, Term
from .tidying import tidy
from .tokens import COMMA, STOP

BEAM, MARGIN, READINGS = 10, 3.6, 6
_PHRASES = frozenset(["NP", "MOD", "LINK", "AND", "EXCEPT", "CUE", "FRAME", "NOT", STOP, COMMA])
_MEANINGFUL = (
    "NOUN", "COLOUR", "NOT", "EXCEPT", "DIR", "REL", "ORD", "EXTREME", "ADJ", "NUM", "GROUP",
    "NEAREST", "FARTHEST", "COMPARATIVE", "MOD", "OTHER", "SHADE", "NUMERAL", "CORNER", "OR",
    "NP", "ITS", "HAVE", "NOTHING", "FLANKS", "TIER", "NEXT", "PLACE", "YOUR_SIDE", "LEAST",
    "'as'", "'number'",
)  # fmt: skip
_OPENERS = ("DET", "REL", "LOC", "OF", "AND", "EXCEPT", "NOT", "LINK", "HAVE", "POSS", "FROM")
_STRENGTH = {"": 0, "comma": 1, "and": 2, "that": 3, "is": 3, "stop": 4, "it": 5}
# Costs: of an idle word, a meaningful word left out, a "between" with one side, and each phrase.
_SKIP, _LOSE, _HALF, _PHRASE = 1.3, 3.5, 1.5, 0.15
_STRANDED = 3.0  # the cost, in the lexicon, of a preposition with no landmark: "the one behind"
_OPPOSITES = ({"left", "right"}, {"front", "back"}, {"top", "bottom"})


class State(NamedTuple):
    """A partial reading."""

    total: float
    cost: float = 0.0  # the part of the total that does not come from `choices`
    frontier: tuple[tuple[int, bool], ...] = ()  # hosts, and whether each waits for a second half
    link: str = ""  # the strongest joining word since the last phrase
    cue: str = ""
    flag: str = ""  # "not" or "except", waiting for its phrase
    pending: bool = False  # a modifier waits for a noun phrase that is yet to come
    steps: tuple[Step, ...] = ()
    choices: tuple[str, ...] = ()
    frame: str = ""


Way = tuple[tuple[tuple[int, bool], ...], Step, str, bool]  # frontier, step, choice, pending


def _waiting(hosts: Iterable[tuple[int, bool]]) -> bool:
    return any(waits for _, waits in hosts)


class Linker:
    """Finds the likeliest readings of one chart."""

    def __init__(self, chart: Chart, lexicon: Lexicon, parameters: Parameters) -> None:
        self.chart, self.lexicon, self.parameters = chart, lexicon, parameters
        self.builder = Builder(chart, lexicon.nominal)

    def readings(self) -> list[Reading]:
        """Return the readings, likeliest first."""
        found: dict[Phrase, tuple[float, Reading]] = {}
        limit = math.inf
        for state in self._best([self._closed(state) for state in self._search()], math.inf):
            if state.total > limit:
                break
            for total, reading in self._finish(state):
                if total < found.get(reading.target, (math.inf,))[0]:
                    found[reading.target] = total, reading
                    limit = min(limit, total + MARGIN)
        best = nsmallest(READINGS, found.values(), key=itemgetter(0))
        return [reading for total, reading in best if total < limit]

    def _search(self) -> list[State]:
        """Return the states that reach the end, dropping those that can't come near the best."""
        count = len(self.chart.tokens)
        edges = [[e for e in at if e.entry.category in _PHRASES] for at in self.chart.starting]
        skips = [self._skip_cost(at) for at in range(count)]
        for at, token in enumerate(self.chart.tokens):  # an article belongs to its noun phrase
            if token.is_a("DET") and any(edge.end > at + 1 for edge in edges[at]):
                skips[at] = MARGIN
        ahead = [0.0] * (count + 1)  # the least that the rest of the sentence can cost
        for at in reversed(range(count)):
            ways = [edge.cost + _PHRASE + ahead[edge.end] for edge in edges[at]]
            ahead[at] = min([skips[at] + ahead[at + 1], *ways])
        beams: list[list[State]] = [[State(0.0)], *([] for _ in range(count))]
        hopes = [ahead[0], *[math.inf] * count]  # the best finish that each beam can still make
        for at in range(count):
            limit = min(hopes[at:]) + MARGIN
            for state in self._best(beams[at], limit - ahead[at]):
                moves = [
                    (edge.end, new)
                    for edge in edges[at]
                    if state.total + edge.cost + ahead[edge.end] < limit
                    for new in self._advance(state, edge)
                ]
                if state.total + skips[at] + ahead[at + 1] < limit or not moves:
                    moves.append((at + 1, self._skip(state, at, skips[at])))
                for end, new in moves:
                    beams[end].append(new)
                    hopes[end] = min(hopes[end], new.total + ahead[end])
        return beams[count]

    @staticmethod
    def _best(states: list[State], limit: float) -> list[State]:
        """Return the cheapest states under a limit, one for each way of using the phrases."""
        states.sort(key=itemgetter(0))
        distinct: dict[object, State] = {}
        for state in states:
            if state.total > limit or len(distinct) == BEAM:
                break
            used = [(s.kind, id(s.edge), s.host) for s in state.steps if s.kind != "lose"]
            distinct.setdefault((state[2:7], *used), state)
        return list(distinct.values())

    def _skip_cost(self, at: int) -> float:
        token = self.chart.tokens[at]
        return _LOSE if token.is_a(*_MEANINGFUL) else _SKIP

    def _skip(self, state: State, at: int, cost: float) -> State:
        edge = Edge(at, at + 1, cost, self.chart.tokens[at].entries[0])
        steps = (*state.steps, Step("lose", edge, 0))
        return state._replace(total=state.total + cost, cost=state.cost + cost, steps=steps)

    @staticmethod
    def _closed(state: State) -> State:
        """Charge a finished reading for what it still waits for."""
        stranded = state.pending and any(step.kind == "mention" for step in state.steps)
        cost = _LOSE * (bool(state.flag) or state.link == "it") + _HALF * (
            stranded + _waiting(state.frontier)
        )
        return state._replace(total=state.total + cost, cost=state.cost + cost)

    def _advance(self, state: State, edge: Edge) -> Iterator[State]:
        category, features = edge.entry.category, edge.entry.features
        cost = edge.cost + _PHRASE
        total, cost = state.total + cost, state.cost + cost
        if category in ("NP", "MOD"):
            attach = self._noun_phrase if category == "NP" else self._modifier
            for frontier, step, choice, pending in attach(state, edge):
                prior = -math.log(self.parameters[choice]) if choice else 0.0
                closed = [host for host in state.frontier if host not in frontier]
                extra = _HALF * _waiting(closed) * (not choice.endswith("between"))
                waiting = step.host == PENDING
                yield State(
                    total + prior + extra, cost + extra, frontier, state.link * waiting,
                    state.cue * waiting, "", pending, (*state.steps, step),
                    (*state.choices, choice) if choice else state.choices, state.frame,
                )  # fmt: skip
        elif category in ("NOT", "EXCEPT"):
            if not state.flag:
                yield state._replace(total=total, cost=cost, flag=category.lower())
        elif category == "CUE":
            leave = state.flag == "not" or state.cue == "leave"
            cue = "leave" if leave else features["cue"]
            yield state._replace(total=total, cost=cost, cue=cue, flag="")
        elif category == "FRAME":
            yield state._replace(total=total, cost=cost, frame=features["frame"])
        else:
            marks = {STOP: "stop", COMMA: "comma", "AND": "and"}
            link = max(
                state.link, marks.get(category) or features["link"], key=_STRENGTH.__getitem__
            )
            yield state._replace(
                total=total, cost=cost, link=link, cue=state.cue * (link != "stop")
            )

    def _noun_phrase(self, state: State, edge: Edge) -> Iterator[Way]:
        frontier, own = state.frontier, (edge.start, False)
        if state.flag == "except" and frontier:
            yield (frontier[0], own), Step("except", edge, frontier[0][0]), "", state.pending
        if state.flag:
            return
        if state.link in ("and", "comma") and not state.cue:
            for depth, (host, open_) in enumerate(frontier):
                place = "far" if len(frontier) > 1 else "target"
                if depth:
                    place = "between" if open_ else "landmark"
                opened = (*frontier[:depth], own) if depth else (own,)
                yield opened, Step("join", edge, host), f"join.{state.link}.{place}", state.pending
        later = self.chart.tokens[edge.end :]
        if (
            frontier
            and state.link in ("", "comma")
            and not state.cue
            and any(t.is_a("AND") for t in later)
        ):
            yield (own,), Step("join", edge, frontier[0][0]), "join.listed", state.pending
        copular = state.link in ("that", "is", "it")
        cue = state.cue or ("is" if copular else "new" if state.link == "stop" else "")
        choice = "join.unannounced" if frontier and not cue else ""
        if choice and state.link == "comma":  # "the middle one, the block that is closest"
            cue, choice = "again", "join.apposition"
        yield (own,), Step("mention", edge, 0, cue), choice, False

    def _modifier(self, state: State, edge: Edge) -> Iterator[Way]:
        term = self.builder.term(edge)
        if state.flag == "except" and state.link != "and":
            return
        if any(opposites.issubset(term.value) for opposites in _OPPOSITES):
            return  # "to the left right above the box"
        if not edge.parts and edge.entry.cost >= _STRANDED and self._precedes(edge, "IT"):
            return  # "behind it" has its landmark
        if term.link == "and" and not self._follows_inverse(state):
            return  # "the table and the mug on it" is two things
        own: tuple[tuple[int, bool], ...] = ()
        if term.grounds and not self._is_closed(term):
            own = ((edge.start, self._lacks_a_side(term)),)
        link = term.link or state.link or "none"
        if link in ("none", "that") and state.steps and self._is_partitive(state.steps[-1]):
            link = "of"
        note = "not" if state.flag else ""
        hosts = () if state.cue in ("take", "see") and state.link == "stop" else state.frontier
        for depth, (host, _) in enumerate(hosts):
            place = "near" if depth == len(hosts) - 1 else "far"
            choice = f"attach.{link}.{place}" if len(hosts) > 1 else ""
            if link == "stop" and depth:
                continue
            yield (
                (*hosts[: depth + 1], *own),
                Step("modify", edge, host, note, link),
                choice,
                state.pending,
            )
        if term.inverse or (term.composer == "order" and self._precedes(edge, "OF")):
            return
        if any(
            e.entry.category == "NP" and e.end > edge.end for e in self.chart.starting[edge.start]
        ):
            return  # "blue" of "blue block"
        if not hosts or link == "stop" or state.cue or state.pending:
            choice = f"attach.{link}.far" if hosts and state.pending else ""
            yield own, Step("modify", edge, PENDING, note), choice, True

    @staticmethod
    def _lacks_a_side(term: Term) -> bool:
        return term.composer == "between" and not term.grounds[0].many and not term.where

    def _precedes(self, edge: Edge, category: str) -> bool:
        return any(token.is_a(category) for token in self.chart.tokens[edge.end : edge.end + 1])

    def _follows_inverse(self, state: State) -> bool:
        return any(
            s.kind == "modify" and self.builder.term(s.edge).inverse for s in state.steps[-1:]
        )

    def _is_partitive(self, step: Step) -> bool:
        if step.kind != "modify":
            return False
        term = self.builder.term(step.edge)
        inside = term.composer == "of" or term.value in (("in",), ("middle",))
        return inside and bool(term.grounds) and term.grounds[-1].many

    def _is_closed(self, term: Term) -> bool:
        """Tell whether a term's landmark takes no modifiers: "it", or "the middle of the table"."""
        ground = term.grounds[-1]
        stage = bool(ground.noun) and ground.noun[-1] in self.lexicon.nouns.stages
        back = bool(ground.pronoun) or (ground.bare and ground.determiner == "this")
        is_floor = ground.noun in (("floor",), ("ground",))
        return back or term.inverse or is_floor or (stage and term.composer != "relation")

    def _finish(self, state: State) -> Iterator[tuple[float, Reading]]:
        mentions = assemble(state.steps, self.builder)
        lost = [step.edge for step in state.steps if step.kind == "lose"]
        words = tuple(self.builder.words(e.start, e.end) for e in lost if e.cost == _LOSE)
        tokens = self.chart.tokens
        if lost and lost[-1].end == len(tokens) and tokens[-1].is_a("DEGREE", "MOST"):
            words += (tokens[-1].text,)  # the start of some other phrase: "the cat all the way"
        if lost and lost[0].start == 0 and tokens[0].is_a("SIDE"):
            words += (tokens[0].text,)  # "half the trees"
        is_headless = not any(step.kind == "mention" for step in state.steps)
        if is_headless and lost and lost[0].start == 0 and tokens[0].text == "the":
            words += (self.builder.words(0, 2),)  # "the base of the vase" is not what is under it
        dangling = bool(lost) and lost[-1].end == len(tokens) and tokens[-1].is_a(*_OPENERS)
        last = state.steps[-1].edge if state.steps else None
        dangling |= last is not None and not last.parts and last.entry.cost >= _STRANDED
        waiting = state.link in ("and", "that", "is") or state.flag or state.cue
        complete = not (dangling or waiting or _waiting(state.frontier))
        for target, choices, dropped in targets(mentions, self.lexicon.nouns.stages):
            total = state.total - sum(math.log(self.parameters[choice]) for choice in choices)
            if (tidied := tidy(target, self.lexicon.nouns.stages)) is not None:
                left_out = words + dropped + (state.flag,) * bool(state.flag)
                chosen = state.choices + choices
                yield total, Reading(tidied, state.cost, chosen, left_out, state.frame, complete)
