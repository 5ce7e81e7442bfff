"""Matches words against the verbs' patterns. Nothing here looks at the scene."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple

from ...lexicon.patterns import ANY, Choice, Pattern, Series, Shuffle, Slot, Tag, Word, first_words
from ...lexicon.verbs import LISTED, OPEN_TYPES, Verb, load_grammar
from .amounts import READERS
from .words import Words, mark_after, word_class

LONGEST_TEXT = 8  # words in a name
MOST_WAYS = 400  # that one pattern may match from one place
_AFTER_PRONOUN = ("all", "both", "and", "except", "but", "apart", "no", "plus")


class TooInvolved(Exception):
    """The words could be read in more ways than there is time to try."""


class Binding(NamedTuple):
    """A slot or tag that has been matched."""

    name: str
    type: str  # empty for a tag
    value: Any  # None for the open types
    start: int
    end: int


Bindings = tuple[Binding, ...]
Matches = list[tuple[int, Bindings]]


@dataclass(frozen=True)
class Parse:
    """One way to read some words as one verb."""

    verb: Verb
    words: Words = ()  # without what opens and closes it
    bindings: Bindings = ()  # with places in `words`
    follow_up: bool = False  # it has no verb of its own
    tone: frozenset[str] = field(default_factory=frozenset)  # "negated", "indirect", "correcting"

    def spans(self, kind: str) -> dict[str, Words]:
        """Return the words of each slot of one type."""
        return {b.name: self.words[b.start : b.end] for b in self.bindings if b.type == kind}

    @cached_property
    def values(self) -> Mapping[str, Any]:
        """What its tags and its slots of closed types come to."""
        return {b.name: b.value for b in self.bindings if b.type not in OPEN_TYPES}

    @cached_property
    def loose(self) -> float:
        """How many words the pattern leaves to open slots, where a name's count for more."""
        costs = {"thing": 1.0, "text": 2.5}
        return sum(costs.get(b.type, 0) * (b.end - b.start) for b in self.bindings)


class _Entry(NamedTuple):
    verb: Verb
    pattern: Pattern
    follow_up: bool


@cache
def _needs(pattern: Pattern) -> tuple[frozenset[str], ...]:
    """Return sets of words, with one from each in any match. Most patterns fail on this."""
    match pattern:
        case Word(text):
            return (frozenset([text]),)
        case Slot(type=kind) if kind in load_grammar().lists:
            return _needs(load_grammar().lists[kind])
        case Slot() | Tag():
            return ()
        case Choice(parts):
            each = [_needs(part) for part in parts]
            ends = ([needs[end] for needs in each] for end in (0, -1)) if all(each) else ()
            return tuple(dict.fromkeys(frozenset().union(*sets) for sets in ends))
        case _:
            return tuple(need for part in pattern.parts for need in _needs(part))


@cache
def _entries() -> dict[str, list[_Entry]]:
    """Index every pattern by the words that it can begin with."""
    index: defaultdict[str, list[_Entry]] = defaultdict(list)
    for verb in load_grammar().verbs.values():
        for follow_up, patterns in ((False, verb.patterns), (True, verb.follow_ups)):
            for pattern in patterns:
                for word in first_words(pattern):
                    index[word].append(_Entry(verb, pattern, follow_up))
    return dict(index)


@cache
def leading_words() -> frozenset[str]:
    """Return the words that a command with a verb can begin with."""
    leading = (word for word, found in _entries().items() if any(not e.follow_up for e in found))
    return frozenset(leading) - {ANY}


@cache
def edit_words() -> frozenset[str]:
    """Return the words that begin some command, and never a selection."""
    selecting = {
        w for w, found in _entries().items() if any(e.verb.name == "select" for e in found)
    }
    return (leading_words() - selecting - word_class("after_head")) | word_class("stray_verbs")


class Matcher:
    """Reads one run of words, and remembers what each pattern matched at each place."""

    def __init__(
        self, words: Words, prepositions: Callable[[], frozenset[str]] = frozenset
    ) -> None:
        self.words = words
        self._lacks = frozenset(words).isdisjoint
        self._prepositions = prepositions
        self._grammar = load_grammar()
        self._matches: dict[tuple[Pattern, int], Matches] = {}
        self._values: dict[tuple[str, int], list[tuple[int, Any]]] = {}

    def word(self, at: int) -> str:
        """Return a word, or "" past the end."""
        return self.words[at] if at < len(self.words) else ""

    def prepositions(self) -> frozenset[str]:
        """Return the prepositions whose meaning is learned."""
        return self._prepositions()

    def ends(self, rule: str, start: int) -> list[int]:
        """Return where a rule can end."""
        return [end for end, _ in self.match(self._grammar.rules[rule], start)]

    def is_all(self, rule: str, start: int = 0) -> bool:
        """Tell whether a rule covers the words from `start` to the last."""
        return len(self.words) in self.ends(rule, start)

    def values(self, kind: str, start: int) -> list[tuple[int, Any]]:
        """Return (end, value) for each way to read a slot type."""
        if start >= len(self.words):
            return []
        found = self._values.get((kind, start))
        if found is None:
            found = self._values[kind, start] = list(dict.fromkeys(self._read(kind, start)))
        return found

    def _read(self, kind: str, start: int) -> Iterator[tuple[int, Any]]:
        last = len(self.words)
        if kind == "text":
            yield from (
                (end, None) for end in range(start + 1, min(last, start + LONGEST_TEXT) + 1)
            )
        elif kind == "thing":
            if self.words[start] in ("it", "them") and self.word(start + 1) not in _AFTER_PRONOUN:
                yield start + 1, None
            elif self.words[start] not in word_class("never_first"):
                dangling = word_class("never_last")
                for end in range(start + 1, last + 1):
                    if end == last or self.words[end - 1] not in dangling:
                        yield end, None
        elif kind in READERS:
            yield from READERS[kind](self, start)
        else:
            for end, bindings in self.match(self._grammar.lists[kind], start):
                yield end, next(b.value for b in reversed(bindings) if b.name == LISTED)

    def match(self, pattern: Pattern, start: int) -> Matches:
        """Return (end, bindings) for each way that a pattern matches from `start`."""
        if type(pattern) is Word:
            return [(start + 1, ())] if self.word(start) == pattern.text else []
        if any(map(self._lacks, _needs(pattern))):
            return []
        found = self._matches.get((pattern, start))
        if found is None:
            found = self._matches[pattern, start] = self._match(pattern, start)
        return found

    def _match(self, pattern: Pattern, start: int) -> Matches:
        if type(pattern) is Choice:
            index = pattern.by_first
            parts = index.get(self.word(start)) or index[ANY]
            return [found for part in parts for found in self.match(part, start)]
        if type(pattern) is Series:
            states: Matches = [(start, ())]
            for part in pattern.parts:
                states = [(end, a + b) for at, a in states for end, b in self.match(part, at)]
                if not states:
                    break
                if len(states) > MOST_WAYS:
                    raise TooInvolved
            return states
        if type(pattern) is Slot:
            name, kind = pattern.name, pattern.type
            found = self.values(kind, start)
            return [(end, (Binding(name, kind, value, start, end),)) for end, value in found]
        if type(pattern) is Tag:
            return [(start, (Binding(pattern.name, "", pattern.value, start, start),))]
        assert type(pattern) is Shuffle
        return self._shuffled(pattern.parts, start)

    def _shuffled(self, parts: tuple[Pattern, ...], start: int) -> Matches:
        """Try each part that takes words as the next; those that are left must take none."""
        found: Matches = [(start, ())]
        for part in parts:
            empty = [b for end, b in self.match(part, start) if end == start]
            found = [(start, a + b) for _, a in found for b in empty]
        for index, part in enumerate(parts):
            for at, first in self.match(part, start):
                if at > start:
                    rest = self._shuffled(parts[:index] + parts[index + 1 :], at)
                    found += [(end, first + others) for end, others in rest]
        return found

    @cached_property
    def openings(self) -> dict[int, frozenset[str]]:
        """Each place where a command could begin after polite words, and their tone."""
        found = {0: frozenset[str]()}
        for start in range(len(self.words)):
            if start in found:
                for end, tags in self.match(self._grammar.rules["opener"], start):
                    tone = found[start] | {tag.name for tag in tags}
                    found[end] = min(found.get(end, tone), tone, key=lambda t: "negated" in t)
        return found

    @cached_property
    def closings(self) -> list[int]:
        """Each place after which only polite words follow, earliest first."""
        found = [len(self.words)]
        for start in range(len(self.words) - 1, max(len(self.words) - 12, 0), -1):
            follows_article = self.words[start - 1] in word_class("never_last")
            if not follows_article and any(end in found for end in self.ends("closer", start)):
                found.insert(0, start)
        return found

    @cached_property
    def core(self) -> Words:
        """The words without all that opens and closes them."""
        start = max(self.openings)
        word = self.words[start - 1] if start else ""
        if word in word_class("two_faced") and self.words[start - 2 : start] != ("all", "right"):
            start -= not mark_after(word) and self.word(start) not in word_class("determiners")
        return self.words[start : min(end for end in self.closings if end >= start)]

    @cached_property
    def tone(self) -> frozenset[str]:
        """The tone of all the opening words."""
        return self.openings[max(self.openings)]

    @cached_property
    def parses(self) -> list[Parse]:
        """Every way to read all the words as one verb, the most literal first."""
        found: dict[tuple[Any, ...], Parse] = {}
        index = _entries()
        for start, tone in self.openings.items():
            for verb, pattern, follow_up in (*index.get(self.word(start), ()), *index.get(ANY, ())):
                for end, bindings in self.match(pattern, start):
                    if end > start and end in self.closings and self._is_tight(bindings):
                        own = tuple(
                            Binding(name, kind, value, first - start, last - start)
                            for name, kind, value, first, last in bindings
                        )
                        key = (verb, follow_up, tone, frozenset(map(_essence, bindings)))
                        found.setdefault(
                            key, Parse(verb, self.words[start:end], own, follow_up, tone)
                        )
        return sorted(found.values(), key=lambda p: (p.loose, p.follow_up, -len(p.words)))

    def _is_tight(self, bindings: Bindings) -> bool:
        """Tell whether the descriptions keep clear of the polite words at either end."""
        first, last = max(self.openings), self.closings[0]
        return not any(
            b.type in OPEN_TYPES
            and (b.start < last < b.end or (b.start < first and b.start in self.openings))
            for b in bindings
        )


def _essence(binding: Binding) -> tuple[Any, ...]:
    return binding if binding.type in OPEN_TYPES else (binding.name, binding.value)
