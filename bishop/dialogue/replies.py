"""Decides what an utterance is: an answer, a correction, a command, or talk for someone else."""

from dataclasses import replace

from ...lexicon.verbs import load_grammar
from ..commands.clauses import Clause, ground
from ..commands.matcher import Binding, Parse
from ..commands.reading import Chain, Retracted, begins_with_verb, fit_of, has_object, is_sound
from ..commands.words import Words, is_description, word_class
from . import answers, corrections
from .controls import CONTROLS, undo
from .outcome import Outcome
from .overhearing import why_overheard
from .planning import decide
from .turn import Turn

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
    if turn.state.asleep and turn.open_mic:
        if any(
            parse.verb.name == "wake" and "negated" not in parse.tone for parse in turn.text.parses
        ):
            return CONTROLS["wake"](turn, turn.reading.clause(turn.words, turn.setting)[0])
        return turn.ignore("Asleep. Say 'wake up'.")
    try:
        return _awake(turn)
    except Retracted as retraction:
        begun = begins_with_verb(turn.text.core)
        if not begun or not retraction.complete:
            return turn.dismiss(
                "Nothing done.", complete=retraction.complete, starts=begun, fit=0.5 * begun
            )
        return turn.refuse(
            "Cancelled: nothing done.", "dialogue", verb="cancel", starts=True, fit=1.0
        )


def _awake(turn: Turn) -> Outcome:
    state = turn.state
    choice = state.question if state.question and state.question.candidates else None
    if choice and (outcome := answers.by_label(turn, choice)):
        return outcome
    chain = turn.reading.read(turn.words, turn.setting)
    is_control = is_sound(chain) and len(chain) == 1 and chain[0].verb.name in CONTROLS
    has_verb = is_sound(chain) and not chain[0].parse.follow_up
    if (
        choice
        and not (is_control or has_verb)
        and (outcome := answers.by_description(turn, choice))
    ):
        return outcome
    if corrections.is_second_thought(turn) and not is_control and not state.question:
        restates = has_verb and turn.text.core[:2] != ("make", "that")
        if not restates and (outcome := corrections.amendment(turn)):
            return outcome
    if not is_sound(chain) and not state.question and (outcome := corrections.bare_amount(turn)):
        return outcome
    if state.unfinished and not has_verb and not turn.open_mic:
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


def _selecting(turn: Turn, words: Words, follow_up: bool) -> Clause:
    slot = Binding("targets", "thing", None, 0, len(words))
    parse = Parse(load_grammar().verbs["select"], words, (slot,), follow_up)
    return ground(parse, turn.reading.finder, turn.setting)


def _as_selection(turn: Turn) -> Chain:
    """Read words with no verb before them as the thing to select."""
    text = turn.text
    words = text.core
    if "negated" in text.tone or not words:
        return ()
    if numbers := answers.said_numbers(turn):
        return (_selecting(turn, ("number", *map(str, numbers)), False),) * bool(turn.state.shown)
    # "There are two blocks touching. Take the nearer."
    if any(word in word_class("taking") for word in words[2:]) and text.ends(
        "scene_setting", len(text.words) - len(words)
    ):
        clause = _selecting(turn, words, False)
    elif not turn.open_mic and is_description(words) and not has_object(words):
        clause = _selecting(turn, words, True)
    else:
        return ()
    is_plain = words[0] == "the" and not clause.skipped
    return (clause,) if clause.sound or is_plain else ()


def _not_understood(turn: Turn) -> Outcome:
    """Reply to words that match no verb, and tell those that only lack their end."""
    text = turn.text
    if "negated" in text.tone:
        return turn.dismiss(
            "Nothing done, as you say.", "grammar", starts=begins_with_verb(turn.text.core)
        )
    if not text.core:
        return turn.dismiss("Go on: say a command.", "grammar", complete=False)
    if begins_with_verb(turn.text.core):
        for ending in _ENDINGS:
            chain = turn.reading.clause(turn.words + ending, turn.setting)
            if chain and not chain[0].parse.follow_up and not chain[0].skipped:
                verb, things = chain[0].verb, chain[0].things
                named = [
                    things[s] for s, w in chain[0].parse.spans("thing").items() if w != ("it",)
                ]
                if any(thing.status == "none" for thing in named) and len(text.core) > 2:
                    continue
                example = (
                    f" For example: {verb.examples[0].split(' / ')[-1]}." if verb.examples else ""
                )
                outcome = turn.dismiss(
                    f"That stops short. Say the rest of it.{example}",
                    "grammar",
                    verb=verb.name,
                    targets=chain[0].ids("targets"),
                    complete=False,
                    starts=True,
                    fit=0.4 * chain[0].fit,
                )
                return replace(outcome, state=replace(outcome.state, unfinished=text.core))
    if turn.state.question:
        return turn.dismiss(f"That is no answer. {turn.state.question.message}", "grammar")
    if turn.open_mic:
        return turn.ignore("That is no command.", "grammar")
    return turn.refuse("I know no such command. Say 'what can I say' for examples.", "grammar")
