"""Putting the last command right: "no, the other one", "no, three metres"."""

from dataclasses import replace
from itertools import takewhile

from ...lexicon.loader import load_lexicon
from ..commands.clauses import Clause
from ..commands.reading import Chain, is_sound
from ..commands.referents import Referent, by_number, nothing
from ..commands.words import word_class
from ..grounding.resolution import Context
from ..scene.names import name_words
from .answers import is_description, said_numbers
from .outcome import Outcome
from .planning import decide
from .turn import Turn


def _kin(turn: Turn, old: Referent) -> tuple[int, ...]:
    """Return the other things that the noun of a description fits."""
    scene, nouns = turn.scene, load_lexicon().nouns.forms
    words = takewhile(lambda word: word not in word_class("after_head"), old.words)
    named = [word for word in words if word in nouns or word in scene.names.words]
    if named:
        found = turn.reading.finder.describe(("all", "the", named[-1]), turn.setting, Context())
        return found.ids
    for row in scene.rows(old.ids[:1]):  # it was pointed at, or picked by number
        rows = scene.names.by_name.get(name_words(scene.name(int(row))))
        if rows is not None:
            return tuple(scene.ids[rows[~scene.hidden[rows]]].tolist())
    return ()


def runner_up(turn: Turn, old: Referent, tried: tuple[int, ...], hidden: bool = False) -> Referent:
    """Return what else a description could have meant."""
    present = set(turn.scene.ids[turn.scene.rows(old.candidates)].tolist())
    others = tuple(i for i in old.candidates if i in present and i not in tried)
    if not others and old.words:
        found = turn.reading.finder.describe(
            old.words, turn.setting, Context(exclude=tried, hidden=hidden)
        )
        if found.status == "resolved" and not set(found.ids) & set(tried):
            return replace(old.settled(found.ids), fit=found.fit)
        others = (
            tuple(i for i in found.candidates if i not in tried) if found.status != "none" else ()
        )
    others = others or tuple(i for i in _kin(turn, old) if i not in tried)
    if len(others) == 1:
        return old.choosing(others)
    if others:
        return Referent("ambiguous", words=old.words, candidates=others, options=old.options)
    return nothing("Nothing else fits that. Describe the one you mean.")


def _described(chain: Chain) -> tuple[int, Clause] | None:
    """Return the last clause that brought up a thing, rather than saying "it" again."""
    found = None
    for index, clause in enumerate(chain):
        if clause.things and not (
            found and len(clause.things) == 1 and found[1].ids("targets") == clause.ids("targets")
        ):
            found = index, clause
    return found


def _redone(turn: Turn, index: int, clause: Clause) -> Outcome:
    last = turn.state.last
    chain = (*last[:index], clause, *last[index + 1 :])
    if index + 1 < len(chain) and all(t.status == "resolved" for t in clause.things.values()):
        chain = turn.reading.continued(chain, index, turn.setting)
    return decide(turn, chain, replaces=True, starts=True)


def other_one(turn: Turn) -> Outcome:
    """Revert the last command, and do it to the runner-up."""
    state = turn.state
    if state.question and not state.question.confirming:
        return turn.dismiss("Say a number, or describe the one you mean.")
    if not (found := _described(state.last)):
        return turn.dismiss("There is no command to correct. Describe the one you mean.")
    index, clause = found
    for slot, old in clause.things.items():
        tried = (*state.tried, *old.ids)
        new = runner_up(turn, old, tried, clause.verb.hidden and slot == "targets")
        if new.status == "ambiguous" and not any(clause.verb.edits for clause in state.last):
            new = new.choosing(new.candidates[:1])
        if new.status == "none" and state.tried and len(old.ids) == 1:
            new, tried = old.settled(state.tried[:1]), old.ids  # round to the first again
        if new.status != "none":
            outcome = _redone(turn, index, clause.with_thing(slot, new))
            return replace(outcome, state=replace(outcome.state, tried=tried))
    return turn.refuse("Nothing else fits that. Describe the one you mean.", "dialogue", fit=0.8)


def amendment(turn: Turn) -> Outcome | None:
    """Return the outcome of "no, the white one" or "no, to the left", if that is what was said."""
    last, words = turn.state.last, turn.text.core
    if not last or not words or not turn.continues:
        return None
    found = _described(last)
    if found and (numbers := said_numbers(turn)) and not _has_amount(last[-1]):
        index, clause = found
        for slot, old in clause.things.items():
            if labelled := turn.state.shown or (old.candidates if len(old.candidates) > 1 else ()):
                answer = by_number(numbers, labelled)
                new = old.choosing(answer.ids) if answer.ids else answer
                return _redone(turn, index, clause.with_thing(slot, new))
    if not is_description(words):
        return None
    order = [len(last) - 1, *([found[0]] if found else [])]
    for index in dict.fromkeys(order[::-1] if words[0] in word_class("determiners") else order):
        chain = turn.reading.amended(last[index], words, turn.setting)
        if is_sound(chain) or (chain and not turn.open_mic and words[0] == "the"):
            return _redone(turn, index, chain[0])
    return None


def _has_amount(clause: Clause) -> bool:
    return any(
        b.type in ("number", "count", "length", "angle", "percent", "factor")
        for b in clause.parse.bindings
    )


def supersedes(turn: Turn, chain: Chain) -> bool:
    """Tell whether "no, delete the sphere" takes the place of the last command."""
    last = turn.state.last
    return (
        "correcting" in turn.text.tone
        and turn.continues
        and turn.state.question is None
        and bool(last)
        and last[-1].verb is chain[0].verb
        and not word_class("further") & set(turn.words)
    )


def _lost_its_thing(turn: Turn, chain: Chain) -> bool:
    """Tell whether a command is about what the last one deleted."""
    last, it = turn.state.last, chain[0].things.get("targets")
    return bool(last and last[-1].verb.name == "delete" and it and it.status == "none")


def wants_it_back(turn: Turn, chain: Chain) -> bool:
    """Tell whether "bring it back" follows a deletion, and so means undo."""
    first = chain[0]
    if len(chain) > 1 or first.verb.name != "unhide" or not _lost_its_thing(turn, chain):
        return False
    said = first.things["targets"].words
    return not said or said[-1:] == turn.state.last[-1].things["targets"].words[-1:]


def regrets_deleting(turn: Turn, chain: Chain) -> bool:
    """Tell whether "no, just hide it" follows a deletion."""
    is_correction = "correcting" in turn.text.tone and _lost_its_thing(turn, chain)
    return is_correction and not chain[0].things["targets"].words


def restored(turn: Turn, chain: Chain) -> Chain:
    """Return a chain in which "it" may be a thing that reverting will bring back."""
    return turn.reading.continued(chain, 0, replace(turn.setting, chained=bool(turn.state.it)))
