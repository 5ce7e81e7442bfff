"""Decides what an utterance is: an answer, a correction, a command, or talk for someone else."""

from dataclasses import replace

from ...lexicon.verbs import load_grammar
from ..commands.clauses import Clause
from ..commands.joints import begins_with_verb, has_object
from ..commands.matcher import Matcher, TooInvolved
from ..commands.ranking import choose
from ..commands.reading import Chain, Retracted, fit_of, is_sound
from ..commands.slots import selecting
from ..commands.words import Words, has_determiner, is_description, word_class
from . import answers, corrections
from .controls import CONTROLS, undo
from .outcome import Outcome
from .overhearing import why_overheard
from .planning import decide
from .turn import Turn

_STOPS_SHORT = "That stops short. Say the rest of it."
_ENDINGS = (
    ("it",),
    ("left",),
    ("red",),
    ("on", "it"),
    ("to", "it"),
    ("metres", "left"),
    ("degrees",),
    ("big",),
)


def reply(turn: Turn) -> Outcome:
    """Return the outcome of one utterance."""
    if not turn.words:
        return turn.dismiss("I heard no words.", "grammar")
    if turn.state.asleep and (turn.open_mic or turn.state.deaf):
        if any(
            parse.verb.name == "wake" and "negated" not in parse.tone for parse in turn.text.parses
        ):
            return CONTROLS["wake"](turn, turn.reading.clause(turn.words, turn.setting)[0])
        return turn.ignore("Asleep. Say 'wake up'.")
    try:
        return _awake(turn)
    except TooInvolved:
        return turn.dismiss("That is too much for one command. Say it in parts.", "grammar")
    except Retracted as retraction:
        begun = begins_with_verb(turn.text.core)
        if not begun or not retraction.complete:
            return turn.dismiss(
                "Nothing done.", complete=retraction.complete, starts=begun, fit=0.5 * begun
            )
        return turn.refuse(
            "Cancelled: nothing done.", "dialogue", verb="cancel", starts=True, fit=1.0
        )


def _in_reply(turn: Turn, chain: Chain) -> Outcome | None:
    """Return the outcome of words that answer the open question, or correct the last command."""
    question = turn.state.question
    if _is_control(chain):
        # After "up twenty centimetres", "twenty more" is an amount, and not twenty repeats.
        is_amount = chain[0].values.get("times", 0) >= 10 and "times" not in turn.words
        # And after "twice as big", "actually, three times" is no repeat at all.
        if "times" in chain[0].values and corrections.is_second_thought(turn):
            return corrections.amendment(turn)
        return corrections.bare_amount(turn) if is_amount else None
    if question:
        is_answer = question.candidates and not _has_verb(chain)
        return answers.by_description(turn, question) if is_answer else None
    restates = _has_verb(chain) and turn.text.core[:2] != ("make", "that")
    restates |= is_sound(chain) and chain[0].verb.name == "undo"  # "no, take it back"
    may_amend = corrections.is_second_thought(turn) and not restates
    if may_amend and (outcome := corrections.amendment(turn)):
        return outcome
    return None if is_sound(chain) else corrections.bare_amount(turn)


def _is_control(chain: Chain) -> bool:
    return is_sound(chain) and len(chain) == 1 and chain[0].verb.name in CONTROLS


def _has_verb(chain: Chain) -> bool:
    return is_sound(chain) and not chain[0].parse.follow_up


def _awake(turn: Turn) -> Outcome:
    state, question = turn.state, turn.state.question
    if question and question.candidates and (outcome := answers.by_label(turn, question)):
        return outcome
    if question and question.confirming and turn.words == ("right",):
        return answers.yes(turn)
    if outcome := corrections.narrowing(turn):
        return outcome
    chain = corrections.with_last_verb(turn) or turn.reading.read(turn.words, turn.setting)
    chain = corrections.onward(turn, chain)
    if outcome := _in_reply(turn, chain):
        return outcome
    if not is_sound(chain):
        chain = corrections.as_before(turn) or chain
    # Speech that goes on after a pause is stitched, by the clock; typing is joined here.
    if state.unfinished and not _has_verb(chain) and not turn.open_mic:
        whole = turn.reading.read(state.unfinished + turn.text.core, turn.setting)
        chain = whole if is_sound(whole) else chain
    if not is_sound(chain) and (described := _as_selection(turn)):
        chain = described
    if not chain:
        return _not_understood(turn)
    if turn.open_mic and (reason := why_overheard(turn, chain)):
        complete = all(thing.complete for clause in chain for thing in clause.things.values())
        return turn.ignore(reason, complete=complete, fit=0.3 * fit_of(chain))
    return _commanded(turn, chain)


def _commanded(turn: Turn, chain: Chain) -> Outcome:
    first, rest = chain[0], chain[1:]
    if first.verb.name in CONTROLS and not rest and not first.negated:
        return CONTROLS[first.verb.name](turn, first)
    undoes = first.verb.name == "undo" or (first.verb.name == "cancel" and "back" in first.values)
    if undoes and rest and turn.state.last and first.values.get("times", 1) == 1:
        return decide(turn, corrections.restored(turn, rest), replaces=True, starts=True)
    if answers.restates(turn, chain):
        return answers.yes(turn)
    if corrections.wants_it_back(turn, chain):
        return undo(turn)
    if corrections.regrets_deleting(turn, chain):
        return decide(turn, corrections.restored(turn, chain), replaces=True)
    if first.verb.name == "select_also" and first.parse.follow_up and not rest and _named(turn):
        return CONTROLS["again"](turn, first)  # "hide the sofa", "and the lamp"
    if first.verb.name in ("yes", "no", "cancel") and rest and not turn.state.question:
        return _commanded(turn, rest)
    for clause in chain if rest else ():
        if not clause.negated and (
            clause.verb.name in CONTROLS or clause.verb.changes == "history"
        ):
            message = f"Say '{' '.join(clause.parse.words)}' by itself. Nothing done."
            return turn.dismiss(message, starts=True, fit=0.5)
    return decide(turn, chain, corrections.supersedes(turn, chain))


def _named(turn: Turn) -> bool:
    """Tell whether the last command was an edit that named its own target."""
    last = turn.state.last
    if not last or not turn.state.repeat or not last[-1].verb.edits or not last[-1].verb.repeatable:
        return False
    said = last[-1].parse.spans("thing").get("targets")
    return said is not None and not turn.reading.text(said).is_all("last_thing")


def _as_selection(turn: Turn) -> Chain:
    """Read words with no verb before them as the thing to select."""
    text, finder, setting = turn.text, turn.reading.finder, turn.setting
    words = text.core
    if "negated" in text.tone or not words or turn.setting.asked:
        return ()
    if numbers := answers.said_numbers(turn):
        labels = ("number", *map(str, numbers))
        return (selecting(labels, finder, setting),) if turn.state.shown else ()
    # "There are two blocks touching. Take the nearer."
    is_addressed = word_class("hedges").isdisjoint(words[1:2])  # not "of you select", for "if"
    if (
        is_addressed
        and Matcher(words).ends("scene_setting", 0)
        and word_class("taking") & set(words[2:])
    ):
        clause = selecting(words, finder, setting)
        return (clause,) if clause.sound else ()
    if turn.open_mic or not is_description(words) or has_object(words):
        return ()
    if not has_determiner(words) and word_class("praise") & set(turn.words):  # "nice table"
        return ()
    clause = selecting(words, finder, setting, follow_up=True)
    return (clause,) if clause.sound or (words[0] == "the" and not clause.skipped) else ()


def _unfinished(turn: Turn) -> Clause | None:
    """Return the command that the words would be with one of a few likely endings."""
    said = turn.words
    for ending in _ENDINGS:
        # Only endings that fall outside every description, so that none is resolved again.
        parses = [
            parse
            for parse in turn.reading.text(said + ending).parses
            if not parse.follow_up
            and all(
                words == ("it",) or words[-1] is not ending[-1]
                for words in parse.spans("thing").values()
            )
        ]
        if clause := choose(parses[:2], turn.reading.finder, turn.setting):
            named = [
                thing
                for slot, thing in clause.things.items()
                if thing.words and slot in clause.parse.spans("thing")
            ]
            if not clause.skipped and all(thing.status != "none" for thing in named):
                return clause
    return None


def _not_understood(turn: Turn) -> Outcome:
    """Reply to words that match no verb, and tell those that only lack their end."""
    text = turn.text
    has_verb = begins_with_verb(text.core)
    if "negated" in text.tone:
        return turn.dismiss("Nothing done, as you say.", "grammar", starts=has_verb)
    if not text.core:
        return turn.dismiss("Go on: say a command.", "grammar", complete=False)
    if has_verb and (clause := _unfinished(turn)):
        outcome = turn.dismiss(
            _STOPS_SHORT,
            "grammar",
            verb=clause.verb.name,
            targets=clause.ids("targets"),
            complete=False,
            starts=True,
            fit=0.4 * clause.fit,
        )
        return replace(outcome, state=replace(outcome.state, unfinished=text.core))
    dangles = has_verb and text.core[-1] in word_class("never_last") | word_class("never_first")
    fields = {"complete": not dangles, "starts": has_verb and has_object(text.core)}
    if turn.state.question:
        return turn.dismiss(
            f"That is no answer. {turn.state.question.message}", "grammar", **fields
        )
    if turn.open_mic:
        return turn.ignore("That is no command.", "grammar", **fields)
    return turn.refuse(_unknown(text.core), "grammar", **fields)


def _unknown(words: Words) -> str:
    """Return the reply to no known command, with examples that begin as it does."""
    examples = (e.split(" / ")[-1] for v in load_grammar().verbs.values() for e in v.examples)
    alike = [f"'{example}'" for example in examples if example.split()[0] == words[0]]
    if alike and words[0] not in word_class("determiners"):
        return f"I could not follow that. Try a wording like {' or '.join(alike[:2])}."
    return "I know no such command. Say 'what can I say' for examples."
