"""Putting the last command right: "no, the other one", "no, three metres"."""

from dataclasses import replace
from typing import Any

from ...lexicon.verbs import load_grammar
from ..commands.clauses import Clause
from ..commands.joints import gapped
from ..commands.matcher import Matcher
from ..commands.reading import Chain, is_sound
from ..commands.referents import by_number
from ..commands.words import Words, after_not, has_determiner, is_description, word_class
from ..grounding.resolution import Context
from .answers import said_numbers
from .outcome import Outcome
from .planning import decide
from .turn import Turn

_RESIZING = {"scale", "stretch"}
_SENSE = frozenset(["sign", "axis", "own", "lean"])
_AMOUNTS = ("number", "count", "length", "angle", "percent", "factor")


def _described(chain: Chain) -> tuple[int, Clause] | None:
    """Return the last clause that brought up a thing, rather than saying "it" again."""
    found = None
    for index, clause in enumerate(chain):
        if clause.things and not (
            found and len(clause.things) == 1 and found[1].ids("targets") == clause.ids("targets")
        ):
            found = index, clause
    return found


def _redone(turn: Turn, index: int, clause: Clause, replaces: bool = True) -> Outcome:
    last = turn.state.last
    chain = (*last[:index], clause, *last[index + 1 :])
    if index + 1 < len(chain) and all(t.status == "resolved" for t in clause.things.values()):
        chain = turn.reading.continued(chain, index, turn.setting)
    return decide(turn, chain, replaces, starts=True)


def other_one(turn: Turn) -> Outcome:
    """Revert the last command, and do it to the runner-up."""
    state = turn.state
    if state.question and not state.question.confirming:
        return turn.dismiss("Say a number, or describe the one you mean.")
    if not (found := _described(state.last)):
        return turn.dismiss("There is no command to correct. Describe the one you mean.")
    index, clause = found
    as_well = not is_second_thought(turn) and not word_class("as_well").isdisjoint(turn.words)
    for slot, old in clause.things.items():
        tried = (*state.tried, *old.ids)
        new = turn.reading.finder.runner_up(old, tried, turn.setting)
        if new.status == "ambiguous" and not any(clause.verb.edits for clause in state.last):
            new = new.choosing(new.candidates[:1])
        if new.status == "none" and state.tried and len(old.ids) == 1:
            new, tried = old.settled(state.tried[:1]), old.ids  # round to the first again
        if new.status != "none":
            other = clause.with_thing(slot, new)
            if as_well and clause.verb.name == "select":
                also = load_grammar().verbs["select_also"]
                other = replace(other, parse=replace(other.parse, verb=also))
            outcome = _redone(turn, index, other, replaces=not as_well)
            return replace(outcome, state=replace(outcome.state, tried=tried))
    return turn.refuse("Nothing else fits that. Describe the one you mean.", "dialogue", fit=0.8)


def is_second_thought(turn: Turn) -> bool:
    """Tell whether an utterance is worded as putting the last command right."""
    is_marked = turn.text.tone & {"correcting", "amending"} or {"instead", "meant"} & set(
        turn.words
    )
    return bool(is_marked) or turn.text.core[:2] in (("make", "that"), ("not", "the"))


def _wanted(words: Words) -> Words:
    """Return the second half of "not the cube, the sphere", or of "wrong one, I meant …"."""
    if "meant" in words:
        return words[words.index("meant") + 1 :]
    return after_not(words) if words[:1] == ("not",) else words


def amendment(turn: Turn) -> Outcome | None:
    """Return the outcome of "no, the white one" or "no, to the left", if that is what was said."""
    last, words = turn.state.last, _wanted(turn.text.core)
    if len(words) > 2 and words[0] in ("do", "use", "try") and has_determiner(words[1:]):
        words = words[1:]
    if not last or not words or not turn.continues:
        return None
    found = _described(last)
    if found and (numbers := said_numbers(turn)) and not _amounts(last[-1]):
        index, clause = found
        for slot, old in clause.things.items():
            if labelled := turn.state.shown or (old.candidates if len(old.candidates) > 1 else ()):
                answer = by_number(numbers, labelled)
                new = old.choosing(answer.ids) if answer.ids else answer
                return _redone(turn, index, clause.with_thing(slot, new))
    if not is_description(words[1:] if words[0] == "make" else words):
        return None
    order = [len(last) - 1, *([found[0]] if found else [])]
    for index in dict.fromkeys(order[::-1] if has_determiner(words) else order):
        chain = turn.reading.amended(last[index], words, turn.setting)
        if is_sound(chain) or (chain and not turn.open_mic and words[0] == "the"):
            return _redone(turn, index, chain[0])
    return None


def _amounts(clause: Clause) -> list[Any]:
    return [b.value for b in clause.parse.bindings if b.type in _AMOUNTS]


def bare_amount(turn: Turn) -> Outcome | None:
    """Return the outcome of "by two metres" or "another metre", just after a command."""
    last, words = turn.state.last, turn.text.core
    if not last or not last[-1].verb.gradable or not turn.continues:
        return None
    amount = tuple(word for word in words if word not in word_class("further"))
    if words[:1] == ("another",) and not Matcher(amount).values("number", 0):
        amount = ("a", *amount)
    text = Matcher(amount)
    starts = (0, *text.ends("amendment", 0))
    kinds = ("length", "angle", "percent")
    if not any(len(amount) in dict(text.values(kind, at)) for kind in kinds for at in starts):
        return None
    if (said_numbers(turn) and amount == words and words[0] != "make") or not is_sound(
        chain := turn.reading.amended(last[-1], amount, turn.setting)
    ):
        return None
    if word_class("further") & set(words):
        return decide(turn, chain, starts=True)
    was_exact = any(getattr(value, "unit", "") != "step" for value in _amounts(last[-1]))
    if was_exact and words[0] != "make":
        return None  # it could mean "instead" or "as well"
    # It starts nothing, so that speech soon after the command is stitched on to it instead.
    return replace(_redone(turn, len(last) - 1, chain[0]), starts=words[0] == "make")


def as_before(turn: Turn) -> Chain:
    """Read "move it up again" as the command without "again", with the last one's amount."""
    words, repeat = turn.words, turn.state.repeat
    ends = [
        at
        for at in range(1, len(words))
        if set(turn.text.ends("as_before", at)) & set(turn.text.closings)
    ]
    chain = turn.reading.read(words[: ends[0]], turn.setting) if ends else ()
    if not chain or not is_sound(chain):
        return ()
    last = chain[-1]
    if repeat and repeat[-1].verb is last.verb and not _amounts(last):
        amounts = {b.name: b.value for b in repeat[-1].parse.bindings if b.type in _AMOUNTS}
        return (*chain[:-1], replace(last, values={**amounts, **last.values}))
    return chain


def narrowing(turn: Turn) -> Outcome | None:
    """Return the outcome of "only the left one", after an edit of several things or before it."""
    question, core = turn.state.question, turn.text.core
    pending = question.pending if question else None
    last = pending.state.last if pending and pending.state else turn.state.last * (not question)
    words = core[core[:1] == ("only",) :]
    if len(last) != 1 or not last[0].verb.edits or len(ids := last[0].ids("targets")) < 2:
        return None
    if {"only", "just"}.isdisjoint(turn.words[:2]) or (not turn.continues and not pending):
        return None
    if not has_determiner(words) or not is_description(words):
        return None
    fewer = turn.reading.finder.describe(words, turn.setting, Context(among=ids))
    if fewer.status == "none":
        return None
    return decide(turn, (last[0].with_thing("targets", fewer),), not pending, starts=True)


def with_last_verb(turn: Turn) -> Chain:
    """Read "and the stove smaller" with the last command's verb, if it gives a value of its own."""
    last = turn.state.last
    if turn.words[0] != "and" or not last or not last[-1].verb.edits or not turn.continues:
        return ()
    words = next(gapped(last[-1].parse, turn.text.core), ())
    chain = (
        turn.reading.read(words, turn.setting) if has_determiner(turn.text.core) and words else ()
    )
    is_own = bool(chain) and any(b.type != "thing" for b in chain[0].parse.bindings)
    return chain if is_own else ()


def onward(turn: Turn, chain: Chain) -> Chain:
    """Let "closer", "ten more degrees" and "back another metre" go on the same way."""
    if len(chain) != 1 or not turn.state.last:
        return chain
    (clause,), last = chain, turn.state.last[-1]
    if (
        clause.verb.name == "move_back"
        and last.values.get("way") == "back"
        and "back" in turn.words
    ):
        return (replace(last, values={**last.values, **clause.values}),)
    said, grounds = set(clause.parse.words), last.things.get("grounds")
    is_relative = said & {"closer", "nearer", "away"} and said.isdisjoint(("me", "us", "camera"))
    is_same = clause.verb.name == "move" and clause.ids("targets") == last.ids("targets")
    if is_same and is_relative and grounds and len(grounds.ids) == 1:  # still to the same landmark
        parse = replace(clause.parse, verb=load_grammar().verbs["approach"])
        values = {**clause.values, "sign": -1 if "away" in said else 1}
        return (Clause(parse, {**clause.things, "grounds": grounds}, values),)
    is_more = clause.verb is last.verb and not word_class("further").isdisjoint(turn.words)
    if is_more and clause.verb.name == "rotate" and _SENSE.isdisjoint(clause.values):
        sense = {key: value for key, value in last.values.items() if key in _SENSE}
        return (replace(clause, values={**sense, **clause.values}),)
    return chain


def supersedes(turn: Turn, chain: Chain) -> bool:
    """Tell whether "no, delete the sphere" takes the place of the last command."""
    last = turn.state.last
    if not last or not turn.continues or turn.state.question:
        return False
    if "instead" in turn.words and "of" not in turn.words[turn.words.index("instead") :]:
        return last[-1].verb is chain[0].verb or last[-1].ids("targets") == chain[0].ids("targets")
    is_same = last[-1].verb is chain[0].verb and not word_class("further") & set(turn.words)
    is_same |= chain[0].parse.follow_up and {last[-1].verb.name, chain[0].verb.name} == _RESIZING
    return is_same and "correcting" in turn.text.tone


def _lost_its_thing(turn: Turn, chain: Chain) -> bool:
    """Tell whether a command is about what the last one deleted."""
    last, it = turn.state.last, chain[0].things.get("targets")
    return bool(last and last[-1].verb.name == "delete" and it and it.status == "none")


def wants_it_back(turn: Turn, chain: Chain) -> bool:
    """Tell whether "bring it back" follows a deletion or a move, and so means undo."""
    first, last = chain[0], turn.state.last
    words = first.parse.words
    if len(chain) > 1 or not last or not last[-1].verb.edits or "targets" not in last[-1].things:
        return False
    was_moved = last[-1].verb.title in ("Move", "Place") and last[-1].values.get("way") != "back"
    returns = words[0] in ("put", "bring") or (words[0] == "move" and was_moved)
    if first.verb.name != "unhide" and not (returns and words[-1] == "back" and words[-2] != "the"):
        return False
    if _lost_its_thing(turn, chain):
        said = first.things["targets"].words
        return not said or said[-1:] == last[-1].things["targets"].words[-1:]
    is_bare = [b.type for b in first.parse.bindings if b.type] == ["thing", "direction"]
    return is_bare and first.ids("targets") == last[-1].ids("targets")


def regrets_deleting(turn: Turn, chain: Chain) -> bool:
    """Tell whether "no, just hide it" follows a deletion."""
    is_correction = is_second_thought(turn) and _lost_its_thing(turn, chain)
    return is_correction and not chain[0].things["targets"].words


def restored(turn: Turn, chain: Chain) -> Chain:
    """Return a chain in which "it" may be a thing that reverting will bring back."""
    return turn.reading.continued(chain, 0, replace(turn.setting, chained=bool(turn.state.it)))
