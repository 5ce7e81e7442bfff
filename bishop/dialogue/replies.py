"""Decides what an utterance is: an answer, a correction, a command, or talk for someone else."""

from dataclasses import replace

from ...lexicon.verbs import load_grammar
from ..commands.clauses import GOOD_FIT, Clause, ground
from ..commands.matcher import Binding, Parse, leading_words
from ..commands.reading import Chain, Retracted, fit_of, is_sound
from ..commands.words import Words, word_class
from . import answers, corrections
from .controls import CONTROLS
from .outcome import Outcome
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
        begun = _begins_command(turn)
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
    if "correcting" in turn.text.tone and not is_control and not state.question:
        restates = has_verb and turn.text.core[:1] != ("make",)
        if not restates and (outcome := corrections.amendment(turn)):
            return outcome
    if state.unfinished and not has_verb and not turn.open_mic:
        whole = turn.reading.read(state.unfinished + turn.text.core, turn.setting)
        chain = whole if is_sound(whole) else chain
    if not is_sound(chain) and (described := _as_selection(turn)):
        chain = described
    if not chain:
        return _not_understood(turn)
    if turn.open_mic and (reason := _why_overheard(turn, chain)):
        complete = all(thing.complete for clause in chain for thing in clause.things.values())
        return turn.ignore(reason, complete=complete, fit=0.3 * fit_of(chain))
    return _commanded(turn, chain)


def _commanded(turn: Turn, chain: Chain) -> Outcome:
    first, rest = chain[0], chain[1:]
    if first.verb.name in CONTROLS and not rest and not first.negated:
        return CONTROLS[first.verb.name](turn, first)
    if first.verb.name == "undo" and rest and turn.state.last and first.values.get("times", 1) == 1:
        return decide(turn, rest, replaces=True, starts=True)
    if first.verb.name in ("yes", "no", "cancel") and rest and not turn.state.question:
        return _commanded(turn, rest)
    for clause in chain if rest else ():
        if not clause.negated and (
            clause.verb.name in CONTROLS or clause.verb.changes == "history"
        ):
            message = f"Say '{' '.join(clause.parse.words)}' by itself. Nothing done."
            return turn.dismiss(message, starts=True, fit=0.5)
    return decide(turn, chain, corrections.supersedes(turn, chain))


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
    if turn.state.shown and (numbers := answers.said_numbers(turn)):
        return (_selecting(turn, ("number", *map(str, numbers)), False),)
    # "There are two blocks touching. Take the nearer."
    if any(word in word_class("taking") for word in words[2:]) and text.ends(
        "scene_setting", len(text.words) - len(words)
    ):
        clause = _selecting(turn, words, False)
    elif not turn.open_mic and answers.is_description(words):
        clause = _selecting(turn, words, True)
    else:
        return ()
    is_plain = words[0] == "the" and not clause.skipped
    return (clause,) if clause.sound or is_plain else ()


def _why_overheard(turn: Turn, chain: Chain) -> str:
    """Return why words that read as a command were likely meant for someone else, if they were."""
    first = chain[0]
    if any("indirect" in clause.parse.tone for clause in chain):
        return "That sounded like talk, not a command. Begin with the verb."
    if first.parse.follow_up and not turn.continues and not turn.state.question:
        return "That has no verb, and follows no command."
    for clause in chain:
        verb = clause.parse.words[0]
        if clause.chatter:
            return f"With '{clause.chatter[0]}' in it, that sounded like talk."
        if verb in word_class("unmistakable"):
            continue
        if clause.skipped:
            return f"That sounded like talk: '{' '.join(clause.skipped)}' means nothing here."
        vague = clause.parse.follow_up or verb in word_class("everyday")
        for thing in clause.things.values():
            if thing.complete and thing.status == "none" and vague:
                return f"That sounded like talk. {thing.reason}".strip()
            if thing.status != "none" and thing.fit < GOOD_FIT and vague:
                return "That sounded like talk: nothing here fits it well."
    return ""


def _begins_command(turn: Turn) -> bool:
    return any(word in leading_words() - word_class("determiners") for word in turn.text.core[:1])


def _not_understood(turn: Turn) -> Outcome:
    """Reply to words that match no verb, and tell those that only lack their end."""
    text = turn.text
    if "negated" in text.tone:
        return turn.dismiss("Nothing done, as you say.", "grammar", starts=_begins_command(turn))
    if not text.core:
        return turn.dismiss("Go on: say a command.", "grammar", complete=False)
    if _begins_command(turn):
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
