"""Reads a whole utterance as a chain of clauses, with its repairs made."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice

import numpy as np

from ..dialogue.outcome import MADE
from ..grounding.resolution import Context
from ..grounding.resolver import Resolver
from ..scene.names import name_words
from .clauses import Clause
from .joints import Joint, begins_with_verb, gapped, has_object, is_over, joints
from .matcher import Matcher, Parse, TooInvolved, edit_words
from .ranking import MOST_PARSES, choose
from .referents import Finder, Referent, Setting
from .repairs import Break, amendments, last_break, swap_values, word_swaps
from .rewording import rewordings, topics
from .slots import ground, selecting
from .words import Words, has_determiner, remark_in, word_class

MOST_CLAUSES = 8
LONG_DESCRIPTION = 12  # words
MOST_REWORDINGS = 24
MOST_WORK = 2500  # words matched for one utterance, which bounds its time

_PICKING = ("select", "select_also")

Chain = tuple[Clause, ...]  # empty where the words are no command


class Retracted(Exception):
    """The speaker took the command back."""

    def __init__(self, complete: bool) -> None:
        self.complete = complete  # False after a bare "no", when a repair may yet follow


def is_sound(chain: Chain) -> bool:
    """Tell whether there is a command, and all its words are accounted for."""
    return bool(chain) and all(clause.sound for clause in chain)


def fit_of(chain: Chain) -> float:
    """Return, from 0 to 1, how well a chain's words are accounted for."""
    return math.prod(clause.fit for clause in chain) if chain else 0.0


def after(clause: Clause, setting: Setting) -> Setting:
    """Return the setting for the clause that follows one."""
    it, pins = clause.subject, dict(setting.pins)
    new_names = list(clause.parse.spans("text").values())
    if clause.verb.creates and not clause.negated:
        it = Referent("resolved", (MADE,))
        if "targets" not in clause.things:  # "add a red cube and move the cube up"
            own = [
                w
                for b in clause.parse.bindings
                if b.type not in ("", "thing")
                for w in clause.parse.words[b.start : b.end]
            ]
            new_names += [tuple(own[start:]) for start in range(len(own))]
    if it is None:
        return replace(setting, previous=clause.verb.name)
    for name in new_names:
        pins |= dict.fromkeys((name, ("the", *name), ("the", "new", *name)), it)
    return replace(setting, it=it, chained=True, previous=clause.verb.name, pins=pins)


class Reading:
    """The work on one utterance."""

    def __init__(self, resolver: Resolver, prepositions: Callable[[], frozenset[str]]) -> None:
        self.finder = Finder(resolver)
        self._prepositions = prepositions
        self._texts: dict[Words, Matcher] = {}
        self._budget = MOST_WORK

    def text(self, words: Words) -> Matcher:
        """Return the matcher of some words."""
        if words not in self._texts:
            self._spend(len(words))
            self._texts[words] = Matcher(words, self._prepositions)
        return self._texts[words]

    def _spend(self, work: int) -> None:
        self._budget -= work
        if self._budget < 0:
            raise TooInvolved

    def clause(self, words: Words, setting: Setting) -> Chain:
        """Read words as one clause."""
        if not (parses := self.text(words).parses):
            return ()
        self._spend(len(words) * min(len(parses), MOST_PARSES))
        best = choose(parses, self.finder, setting)
        return (best,) if best else ()

    def read(self, words: Words, setting: Setting) -> Chain:
        """Read an utterance. Raises `Retracted` if it ends by taking itself back."""
        if whole := self._long_selection(words, setting):
            return whole
        chain = self._repaired(words, setting)
        if is_sound(chain):
            return chain
        for plainer in islice(rewordings(self.text(words)), MOST_REWORDINGS):
            if is_sound(other := self._repaired(plainer, setting)):
                return other
        for topic, command in topics(self.text(words)):
            it = self.finder.find(topic, setting, Context())
            if it.status != "none" and not it.skipped and not remark_in(topic):
                other = self._repaired(command, replace(setting, it=it, chained=True))
                if is_sound(other):
                    return other
        return chain

    def _long_selection(self, words: Words, setting: Setting) -> Chain:
        """Read "select" and a long description, whose sentences and repairs are the resolver's."""
        text = self.text(words)
        core, takers = text.core, word_class("taking")
        if len(core) < 3 or core[0] not in takers or "negated" in text.tone:
            return ()
        if len(core) < LONG_DESCRIPTION and (core[0] != "select" or text.parses):
            return ()
        verbs = edit_words() - setting.scene.names.words
        if any(word in verbs and has_object(core[at:]) for at, word in enumerate(core)):
            return ()
        if (broken := last_break(text)) and (broken.retracts or not broken.tail):
            return ()
        return (selecting(core[1 + (core[1] in ("up", "out")) :], self.finder, setting),)

    def _repaired(self, words: Words, setting: Setting) -> Chain:
        broken = last_break(self.text(words))
        if broken is None:
            return self._chain(words, setting)
        if not broken.tail:
            raise Retracted(broken.retracts)
        try:
            earlier = self._repaired(broken.head, setting)
        except Retracted:
            earlier = ()
        kept, last = earlier[:-1], earlier[-1] if earlier else None
        before = reduce(lambda so_far, clause: after(clause, so_far), kept, setting)
        if not broken.retracts and (chain := self._swapped(broken, earlier, before, setting)):
            return chain
        named = last.things.get("targets") if last else None
        anew = self._chain(
            broken.tail, replace(before, it=named, chained=True) if named else before
        )
        if broken.retracts:
            if not anew:
                raise Retracted(True)
            return anew
        if (
            anew
            and not anew[0].parse.follow_up
            and (is_sound(anew) or begins_with_verb(self.text(broken.tail).core))
        ):
            return kept + anew
        if last and (chain := self.amended(last, broken.tail, before, within=True)):
            return kept + chain
        return _doubted(self._chain(words, setting), earlier, words[len(broken.head) :])

    def _swapped(self, broken: Break, earlier: Chain, before: Setting, setting: Setting) -> Chain:
        """Read the head with the tail's values in place of its own."""
        tail = self.text(broken.tail).core
        if earlier and (last := earlier[-1]).sound:
            words = swap_values(last.parse.words, tail, last.parse)
            chain = self._chain(words, before) if words else ()
            return earlier[:-1] + _in_tone(chain, last) if chain else ()
        words = swap_values(broken.head, tail, None)
        return self._chain(words, setting) if words else ()

    def amended(self, clause: Clause, tail: Words, setting: Setting, within: bool = False) -> Chain:
        """Return a clause with the value or the thing that the tail gives in place of its own."""
        parse, tail = clause.parse, self.text(tail).core
        if not tail:
            return ()
        spans = parse.spans("thing")
        pins = {words: clause.things[slot] for slot, words in spans.items()}
        pinned = replace(setting, pins={**setting.pins, **pins})
        if "targets" in clause.things and "targets" not in spans:
            pinned = replace(pinned, it=clause.things["targets"], chained=True)
        swapped = swap_values(parse.words, tail, parse)
        is_description = tail[0] in word_class("determiners") and not swapped
        variants = () if is_description else amendments(parse, tail)
        for words in (*filter(None, [swapped]), *variants):
            if is_sound(chain := self.clause(words, pinned)):
                return _in_tone(chain, clause)
        for words in () if is_description else word_swaps(parse, tail):
            for other in self.text(words).parses:
                if other.verb is parse.verb and other.spans("thing") == spans:
                    return _in_tone((ground(other, self.finder, pinned),), clause)
        ends_in_description = any(
            b.type == "thing" and b.end == len(parse.words) for b in parse.bindings
        )
        if within and ends_in_description:
            return ()  # the resolver mends that itself
        if tail[0] == "make":
            return ()
        return self._redirected(clause, tail, setting)

    def _redirected(self, clause: Clause, words: Words, setting: Setting) -> Chain:
        """Put a new description in the slot that it most likely corrects."""
        if not has_determiner(words) and any(p.verb.edits for p in self.text(words[-1:]).parses):
            return ()  # "no, wider" is about the same thing
        if len(words) == 1 and words[0] not in setting.scene.names.words:
            words = ("the", *words, "one")
        options: list[tuple[float, Clause]] = []
        for slot, old in clause.things.items():
            hidden = clause.verb.hidden and slot == "targets"
            new = self.finder.in_place_of(old, words, setting, hidden)
            if not new.skipped:
                likeness = _likeness(old, new, setting) if len(clause.things) > 1 else 0.0
                options.append((likeness, clause.with_thing(slot, new)))
        return (max(options, key=lambda option: option[0])[1],) if options else ()

    def _chain(self, words: Words, setting: Setting, room: int = MOST_CLAUSES) -> Chain:
        """Read words as one clause or several, whichever accounts for them best."""
        best: Chain = ()
        for joint in joints(words, self.text) if room > 1 else [None]:
            chain = (
                self._split(words, joint, setting, room) if joint else self.clause(words, setting)
            )
            if is_sound(chain):
                return chain
            if _rank(chain, bool(joint and joint.plain)) > _rank(best, len(best) > 1):
                best = chain
        return best

    def _split(self, words: Words, joint: Joint, setting: Setting, room: int) -> Chain:
        first = self.clause(words[: joint.end], setting)
        if not first or not (joint.marked or is_sound(first)):
            return ()
        clause, rest, joined = first[0], words[joint.start :], words[joint.end : joint.start]
        if "or" in joined and not clause.negated:
            return ()
        if shared := self._sharing_its_object(clause, rest, setting):
            return self._chain((*words[: joint.end], *shared), setting, room - 1)
        may_gap = joined or (joint.marked and is_over(clause.parse))
        following = after(clause, setting)
        best: Chain = ()
        options = [rest, *(gapped(clause.parse, rest) if may_gap else ())]
        if all(parse.follow_up for parse in self.text(rest).parses) and self._is_amount(rest):
            options.append(options.pop(0))  # "rotate it ninety on x and ten on z" is no move
        for option in options:
            chain = self._chain(option, following, room - 1)
            if not joint.marked and (not is_sound(chain) or chain[0].parse.follow_up):
                continue
            if _rank(chain, False) > _rank(best, False):
                best = chain
            if is_sound(chain):
                break
        picked = next(iter(best), None)
        if picked and clause.verb.edits and picked.parse.follow_up and picked.verb.name in _PICKING:
            # "And the cube too" does it again, and "only the cube" does it instead.
            said = _aimed(clause.parse, picked.parse.spans("thing")["targets"])
            first = first * (picked.verb.name == "select_also")
            best = (*again, *best[1:]) if (again := self.clause(said, following)) else ()
        if best and "negated" in clause.parse.tone and joined[:1] in (("and",), ("or",)):
            best = _in_tone(best, clause)  # "don't hide it and delete the lamp"
        return first + best if best else ()

    def _sharing_its_object(self, clause: Clause, rest: Words, setting: Setting) -> Words:
        """Return "the cone and lock it" for what follows "hide" in "hide and lock the cone"."""
        is_bare = len(clause.parse.words) == 1 and clause.verb.takes_targets
        for second in self.clause(rest, setting) if is_bare and not clause.parse.follow_up else ():
            named = second.parse.spans("thing").get("targets")
            if named and not second.parse.follow_up and not second.negated:
                return (*named, "and", *_aimed(second.parse, ("them",)))
        return ()

    def _is_amount(self, words: Words) -> bool:
        """Tell whether words begin with a number that has no unit."""
        return bool(lengths := self.text(words).values("length", 0)) and not lengths[0][1].unit

    def continued(self, clauses: Sequence[Clause], index: int, setting: Setting) -> Chain:
        """Return a chain whose later clauses are found again, now that one is settled."""
        chain = list(clauses[:index])
        for clause in chain:
            setting = after(clause, setting)
        for at, clause in enumerate(clauses[index:], index):
            known = {s: thing for s, thing in clause.things.items() if thing.status == "resolved"}
            found = ground(clause.parse, self.finder, setting, known if at == index else None)
            chain.append(replace(found, values=clause.values))
            setting = after(chain[-1], setting)
        return tuple(chain)


def _aimed(parse: Parse, targets: Words) -> Words:
    """Return a clause's words with other targets, or none if it named none."""
    own = next((b for b in parse.bindings if b.name == "targets"), None)
    return (*parse.words[: own.start], *targets, *parse.words[own.end :]) if own else ()


def _doubted(chain: Chain, earlier: Chain, repair: Words) -> Chain:
    """Count a repair that changed nothing as words left unused: "delete it, no chance"."""
    if not chain or not is_sound(earlier) or not (last := chain[-1]).verb.edits:
        return chain
    slots = list(last.things)
    if slots and all(last.ids(slot) == earlier[-1].ids(slot) for slot in slots):
        return (
            *chain[:-1],
            last.with_thing(slots[-1], replace(last.things[slots[-1]], skipped=repair)),
        )
    return chain


def _rank(chain: Chain, plain: bool) -> float:
    """Order failed readings, so that the refusal is about the likeliest one."""
    return fit_of(chain) ** (1 / len(chain)) * (4 if plain else 1) if chain else 0.0


def _in_tone(chain: Chain, model: Clause) -> Chain:
    return tuple(
        replace(clause, parse=replace(clause.parse, tone=clause.parse.tone | model.parse.tone))
        for clause in chain
    )


def _likeness(old: Referent, new: Referent, setting: Setting) -> float:
    """Score how like the old thing the new one is, by name and then by size."""
    scene = setting.scene
    rows = scene.rows((*old.ids[:1], *(new.ids or new.candidates)[:1]))
    if len(rows) < 2:
        return -math.inf
    one, other = (set(name_words(scene.name(int(row)))) for row in rows)
    sizes = np.log(np.linalg.norm(scene.size[rows], axis=1) + 1e-6)
    return 2 * len(one & other) / max(len(one | other), 1) - abs(float(sizes[0] - sizes[1]))
