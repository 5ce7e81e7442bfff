"""One verb with its things found."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ...lexicon.verbs import Verb
from .matcher import Parse
from .referents import Referent
from .words import remark_in, word_class

# A clause's fit is its things' fit, times these.
PER_SKIPPED_WORD = 0.55
IF_AMBIGUOUS = 0.98
IF_NO_THING = 0.25
IF_UNFINISHED = 0.5


@dataclass(frozen=True)
class Clause:
    """A parse whose descriptions have been looked for in the scene."""

    parse: Parse
    things: Mapping[str, Referent]  # by slot, targets first
    values: Mapping[str, Any]
    rivals: Mapping[int, "Clause"] = field(default_factory=dict)  # by the candidate that picks each

    @property
    def verb(self) -> Verb:
        """What it asks for."""
        return self.parse.verb

    @property
    def negated(self) -> bool:
        """Whether it says what not to do."""
        return "negated" in self.parse.tone or "spares" in self.values

    @cached_property
    def skipped(self) -> tuple[str, ...]:
        """The words of its descriptions that went unused."""
        unused = [word for thing in self.things.values() for word in thing.skipped]
        if self.verb.edits:  # the resolver reads past "is" and "should", but an edit may not
            unused += filter(None, map(remark_in, self.parse.spans("thing").values()))
        return tuple(dict.fromkeys(unused))

    @cached_property
    def chatter(self) -> tuple[str, ...]:
        """Its unused words that belong to some other conversation, such as "tomorrow"."""
        said = (word for words in self.parse.spans("thing").values() for word in words)
        return tuple(word for word in said if word in word_class("chatter"))

    @cached_property
    def fit(self) -> float:
        """From 0 to 1, how well its words are accounted for."""
        fit = PER_SKIPPED_WORD ** len({*self.skipped, *self.chatter})
        for thing in self.things.values():
            if thing.status == "none":
                fit *= IF_NO_THING * max(min(thing.fit, 0.5), 0.2)
            else:
                fit *= thing.fit * (IF_AMBIGUOUS if thing.status == "ambiguous" else 1)
            fit *= 1 if thing.complete else IF_UNFINISHED
        return fit

    @property
    def sound(self) -> bool:
        """Whether every word was used, and every description fits something."""
        return not (self.skipped or self.chatter) and all(
            thing.status != "none" and thing.complete for thing in self.things.values()
        )

    @property
    def subject(self) -> Referent | None:
        """What "it" or "them" means afterwards."""
        targets = self.things.get("targets")
        if targets and targets.ids and self.verb.name == "swap":
            return Referent("resolved", targets.ids + self.ids("grounds"))
        return targets

    def ids(self, slot: str) -> tuple[int, ...]:
        """Return the things in a slot, if it has any."""
        return self.things[slot].ids if slot in self.things else ()

    def with_thing(self, slot: str, thing: Referent) -> "Clause":
        """Return it with one slot filled otherwise."""
        return replace(self, things={**self.things, slot: thing}, rivals={})
