"""One verb with its things found, and the choice among the ways to read its words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import Any

import numpy as np

from ...lexicon.loader import load_lexicon
from ...lexicon.verbs import Verb, load_grammar
from ..grounding.resolution import Context
from ..language.numbers import VALUES
from ..scene.snapshot import Scene
from .matcher import Binding, Parse
from .referents import Finder, Referent, Setting, leans, like, names, nothing, selection
from .words import Words, as_typed, has_determiner, is_indefinite, remark_in, word_class

MOST_PARSES = 12  # that are grounded for one clause
# A parse's score is its things' fit, times these.
PER_LOOSE_WORD = 0.96
PER_SKIPPED_WORD = 0.55
IF_AMBIGUOUS = 0.98
IF_NO_THING = 0.25
IF_UNFINISHED = 0.5
IF_WRONG_MODE = 0.3
IF_ODD_SPLIT = 0.6
IF_LIGHTS = 1.3  # for a wording about power, which counts only where its things are lights
HOLDS = 0.6  # a description that fits this well is true of the scene
IF_OVERLOOKED = 0.7
_EACH_OTHER = (("each", "other"), ("one", "another"))
_POINT_BACK = frozenset(["it", "its", "them", "they"])
RIVAL = 0.85  # another parse that fits at least this share as well may be what was meant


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


def ground(
    parse: Parse, finder: Finder, setting: Setting, known: Mapping[str, Referent] | None = None
) -> Clause:
    """Find the things of a parse, but for the slots that are `known`."""
    verb, spans, things = parse.verb, parse.spans("thing"), dict(known or {})
    if "targets" in things:
        pass
    elif parse.follow_up and verb.name == "select_also" and is_indefinite(spans["targets"]):
        things["targets"] = nothing("Say which one to add to the selection.", fit=0)
    elif words := spans.get("targets"):
        context = Context(hidden=verb.hidden, like=like(setting.it, words))
        among = selection(setting.scene) if verb.selected_first else ()
        found = finder.find(words, setting, replace(context, among=among))
        if among and found.status == "none":
            found = finder.find(words, setting, context)
        if (more := _narrowing(parse)) and (found.status == "ambiguous" or len(found.ids) > 1):
            there = finder.describe((*words, *more), setting, context)
            found = there if there.status == "resolved" or found.ids else found
        if found.any_one and found.candidates and not verb.edits:
            found = replace(found, status="resolved", ids=found.behind(found.candidates[:1]))
        if verb.edits and len(found.ids) > 1 and "or" in words and words[0] == "the":
            found = replace(found, status="ambiguous", ids=(), candidates=found.ids, options={})
        found = found if verb.changes == "selection" else _in_focus(found, setting)
        if verb.confirm_over and len(words) == 2 and words[1] in load_lexicon().palette.basic:
            found = replace(found, fit=min(found.fit, 0.5))  # "lose the red" may be about paint
        things["targets"] = found
    elif parse.values.get("pointed"):
        things["targets"] = finder.find(("this",), setting, Context())
    elif verb.takes_targets and not verb.optional_targets:
        things["targets"] = finder.implied(setting)
    for slot, words in spans.items():
        if slot not in things:
            things[slot] = _second_party(words, things, finder, setting)
        if slot == "source" and things[slot].status == "ambiguous":
            things[slot] = _holder(things[slot], things["targets"], finder, setting)
    if (
        verb.name == "put"
        and spans.get("grounds") in _EACH_OTHER
        and len(ids := things["targets"].ids) == 2
    ):
        things |= {
            "targets": things["targets"].settled(ids[1:]),
            "grounds": Referent("resolved", ids[:1]),
        }
    if parse.values.get("sample"):
        things["targets"] = _one_of(things["targets"], setting)
    if verb.hidden and "targets" in things and setting.previous != "hide":
        rows = setting.scene.rows(ids := things["targets"].ids)
        if len(rows) and not setting.scene.hidden[rows].any():
            things["targets"] = nothing(
                f"Nothing to do: {names(setting.scene, ids)} is not hidden."
            )
    if verb.confirm_over is None and verb.changes != "files":  # so it destroys nothing
        things = {slot: _overlooking(thing, finder, setting) for slot, thing in things.items()}
    texts = {slot: as_typed(words, setting.heard) for slot, words in parse.spans("text").items()}
    return Clause(parse, things, {**parse.values, **texts})


def _narrowing(parse: Parse) -> Words:
    """Return what "off the table" or "from red to blue" says about the targets."""
    if source := parse.spans("thing").get("source"):
        return ("on", *source)
    return ("that", "are", *was.name.split()) if (was := parse.values.get("was")) else ()


def _one_of(found: Referent, setting: Setting) -> Referent:
    """Return the thing that "two more coins" are copies of: any, if all are alike."""
    scene, ids = setting.scene, found.ids or found.candidates
    if len(ids) < 2 or found.skipped or found.by_looks:
        return found
    rows = scene.rows(ids)
    looks = np.nan_to_num(np.hstack([np.sort(scene.size[rows]), scene.rgb[rows]]))
    if np.allclose(looks, looks[0], rtol=0.05, atol=0.01):
        return found.settled(ids[:1])
    return replace(found, status="ambiguous", ids=(), candidates=ids, options={})


def _holder(source: Referent, held: Referent, finder: Finder, setting: Setting) -> Referent:
    """Settle "the chair" in "take the box off the chair" by where the box is."""
    under = finder.describe((*source.words, "holding", "it"), replace(setting, it=held), Context())
    return under if under.status == "resolved" else source


def _overlooking(found: Referent, finder: Finder, setting: Setting) -> Referent:
    """Pass over an unknown adjective where its noun fits just one thing: "the rusty canoe"."""
    words, unused = found.words, set(found.skipped)
    head = tuple(takewhile(lambda word: word not in word_class("after_head"), words))
    if not unused or len(unused) > 2 or len(found.candidates) != 1 or not has_determiner(words):
        return found
    if not unused <= set(head[1:-1]) - word_class("not_adjectives") - word_class("stray_verbs"):
        return found
    if unused & (load_lexicon().nouns.forms.keys() | setting.scene.names.words):
        return found
    plain = finder.describe(tuple(w for w in words if w not in unused), setting, Context())
    is_same = plain.ids == found.behind(found.candidates) and not plain.skipped and plain.fit > 0.9
    is_alone = len(next(finder.kin(plain, setting), ())) == len(plain.ids) == 1
    return replace(plain, fit=plain.fit * IF_OVERLOOKED) if is_same and is_alone else found


def _in_focus(found: Referent, setting: Setting) -> Referent:
    """Take a bare "the chair" as the chair just spoken of, where several would fit."""
    it, is_bare = setting.it, len(found.words) == 2 and found.words[0] == "the"
    if (
        it
        and is_bare
        and found.status == "ambiguous"
        and len(found.candidates) > 1
        and len(it.ids) == 1
    ):
        return found.settled(it.ids) if found.options.get(it.ids[0]) == it.ids else found
    return found


def selecting(words: Words, finder: Finder, setting: Setting, follow_up: bool = False) -> Clause:
    """Return the clause that selects whatever some words describe."""
    said = words if follow_up else ("select", *words)
    slot = Binding("targets", "thing", None, len(said) - len(words), len(said))
    return ground(Parse(load_grammar().verbs["select"], said, (slot,), follow_up), finder, setting)


def _second_party(
    words: Words, things: Mapping[str, Referent], finder: Finder, setting: Setting
) -> Referent:
    """Find a thing that the targets are put, turned or joined to."""
    targets, source = things.get("targets"), things.get("source")
    ids = targets.ids if targets else ()
    if targets and ids and len(words) > 2:  # "give the monkey the colour of the ball behind it"
        setting = replace(setting, it=targets) if _POINT_BACK.intersection(words) else setting
    left = source.ids if source and "other" in words else ()
    if len(ids) > 2 and leans(words):  # "line these up with the left one"
        found = finder.find(words, setting, Context(among=ids))
        if found.status != "none":
            return found
    return finder.find(words, setting, Context(exclude=(*ids, *left), like=like(targets, words)))


def prior(parse: Parse, setting: Setting) -> float:
    """Return the most that a parse could score."""
    mode = 1 if parse.verb.works_in(setting.mode) else IF_WRONG_MODE
    split = 1 if _ends_cleanly(parse, setting) else IF_ODD_SPLIT
    mode *= IF_LIGHTS if "if_lights" in parse.values else 1
    return parse.verb.weight * mode * split * PER_LOOSE_WORD**parse.loose


def _is_cut(words: Words, thing: Binding, scene: Scene) -> bool:
    """Tell whether the next word goes on with a name: "screen | two", "the ceiling | light"."""
    last, following = words[thing.end - 1], "".join(words[thing.end : thing.end + 1])
    if last not in scene.names.words:
        return False
    is_number = thing.end - thing.start == 1 and (following in VALUES or following.isdigit())
    return is_number or (
        following in scene.names.words and (last, following) in scene.names.by_name
    )


def _ends_cleanly(parse: Parse, setting: Setting) -> bool:
    """Tell whether a description before a name ends on a noun: "call the sofa | big couch"."""
    # The "one" of "make the white one bigger" is no amount.
    names = {
        b.start
        for b in parse.bindings
        if b.type == "text" or (b.type != "thing" and parse.words[b.start : b.end] == ("one",))
    }
    for binding in parse.bindings:
        if binding.type == "thing" and _is_cut(parse.words, binding, setting.scene):
            return False
        if (
            binding.type == "thing"
            and binding.end in names
            and "to" in parse.words[binding.end - 2 : binding.end]
        ):
            return False  # "rename the bed to bed | frame"
        if binding.type == "thing" and binding.end in names and binding.end - binding.start > 1:
            before, last = parse.words[binding.end - 2 : binding.end]
            is_noun = last in load_lexicon().nouns.forms or last in setting.scene.names.words
            # As "the chair on the left" does.
            ends_place = before == "the" and parse.words[binding.end - 3] in word_class(
                "after_head"
            )
            return is_noun or ends_place or last in VALUES or last.isdigit()
    return True


def _are_lights(thing: Referent, scene: Scene) -> bool:
    """Tell whether a description means Blender's lights, and nothing else."""
    rows = scene.rows(thing.ids or thing.candidates).tolist()
    return bool(rows) and all(scene.names.kinds[int(row)].endswith(" light") for row in rows)


def _score(clause: Clause, setting: Setting) -> float:
    # The root keeps small differences of fit from outweighing a pattern's own words.
    return prior(clause.parse, setting) * clause.fit**0.5


def choose(parses: Sequence[Parse], finder: Finder, setting: Setting) -> Clause | None:
    """Return the best reading, grounding no parse that could not win or come close."""
    usable = [
        parse
        for parse in parses
        if not (parse.follow_up and parse.verb.after) or setting.previous in parse.verb.after
        if parse.words != ("right",) or setting.previous.startswith(("move", "select"))
    ]
    best: Clause | None = None
    tried: list[Clause] = []
    for parse in sorted(usable, key=lambda parse: -prior(parse, setting))[:MOST_PARSES]:
        could_rival = best is not None and best.verb.edits and _is_same_frame(parse, best.parse)
        if best is None or could_rival or prior(parse, setting) > _score(best, setting):
            clause = ground(parse, finder, setting)
            if "if_lights" in parse.values and not _are_lights(
                clause.things["targets"], setting.scene
            ):
                continue
            tried.append(clause)
            if best is None or _score(clause, setting) > _score(best, setting):
                best = clause
    if best is None or not best.verb.edits or not best.sound:
        return best
    return _as_it_stands(best, usable, finder, setting) or _with_rivals(best, tried)


def _as_it_stands(
    edit: Clause, parses: Sequence[Parse], finder: Finder, setting: Setting
) -> Clause | None:
    """Return the selection that "get the cup on the tray" is, where a cup is on the tray."""
    if len(edit.parse.spans("thing")) < 2 or _has_motion(edit):
        return None
    found = (ground(parse, finder, setting) for parse in parses if parse.verb.name == "select")
    return next((clause for clause in found if clause.sound and clause.fit > HOLDS), None)


def _has_motion(clause: Clause) -> bool:
    """Tell whether the words between a clause's things speak of going somewhere."""
    spans = [b for b in clause.parse.bindings if b.type == "thing"]
    between = clause.parse.words[spans[0].end : spans[-1].start]
    return between == ("to",) or not word_class("motion").isdisjoint(between)


def _is_same_frame(one: Parse, other: Parse) -> bool:
    return one.verb is other.verb and {b.name for b in one.bindings if b.type} == {
        b.name for b in other.bindings if b.type
    }


def _with_rivals(best: Clause, tried: list[Clause]) -> Clause:
    """Ask, where a description could end in two places: "make the ceiling light blue"."""
    for slot, thing in best.things.items():
        rivals = {
            clause.ids(slot)[0]: clause
            for clause in (*reversed(tried), best)
            if _is_same_frame(clause.parse, best.parse)
            and clause.sound
            and clause.fit >= RIVAL * best.fit
            and len(clause.ids(slot)) == 1
            and all(other.status == "resolved" for other in clause.things.values())
        }
        if len(rivals) > 1 and len(thing.ids) == 1:
            candidates = tuple(dict.fromkeys((*thing.ids, *rivals)))
            doubt = replace(thing, status="ambiguous", ids=(), candidates=candidates)
            return replace(best.with_thing(slot, doubt), rivals=rivals)
    return best
