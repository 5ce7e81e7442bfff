"""Verbs that act on the conversation itself, and so need nothing of Blender."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...lexicon.verbs import load_grammar
from ..commands.clauses import Clause
from ..commands.matcher import Parse
from ..commands.reading import Chain
from ..commands.referents import Referent, listing
from ..commands.words import remark_in
from ..grounding.resolution import Context
from . import answers, corrections
from .help import in_sight, suggestions
from .outcome import MADE, Outcome
from .planning import decide
from .turn import Turn

MOST_REPEATS = 50
MOST_LABELS = 99
LESS = -0.5  # "less" takes back half a step


def _say(turn: Turn, clause: Clause, message: str, **changes: object) -> Outcome:
    state = replace(turn.state, **changes)
    return turn.do(message, state, verb=clause.verb.name, reading=clause.verb.title)


def undo(turn: Turn) -> Outcome:
    """Return the command to undo one step."""
    return decide(turn, (Clause(Parse(load_grammar().verbs["undo"]), {}, {}),))


def _cancel(turn: Turn, clause: Clause) -> Outcome:
    state = turn.state
    if state.question or state.unfinished:
        return _say(turn, clause, "Cancelled.", question=None)
    if clause.values.get("back") and state.last and turn.continues:
        return undo(turn)
    if state.shown:
        return _say(turn, clause, "Numbers hidden.", shown=())
    # It begins nothing, so just after a command it is stitched on, and takes that command back.
    return turn.dismiss("There is nothing to cancel. Say 'undo' to take back the last command.")


def _no(turn: Turn, clause: Clause) -> Outcome:
    if turn.state.question:
        return _say(turn, clause, "Nothing done.", question=None)
    return turn.dismiss("Say 'undo', 'the other one', or what you meant.", complete=False)


def _repeated(turn: Turn, targets: Referent | None = None) -> Chain:
    """Return the last repeatable command, aimed at `targets` or at what "it" now means."""
    state = turn.state
    chain = state.repeat
    first = next((clause for clause in chain if clause.ids("targets") not in ((), (MADE,))), None)
    if first is None:
        return chain
    if targets is None:
        if state.moved_on or first.verb.creates:
            targets = turn.reading.finder.implied(turn.setting)
        else:
            targets = turn.reading.finder.implied(replace(turn.setting, it=first.things["targets"]))
    return tuple(
        clause.with_thing("targets", targets)
        if clause.ids("targets") == first.ids("targets")
        else clause
        for clause in chain
    )


def _again(turn: Turn, clause: Clause) -> Outcome:
    if not turn.state.repeat or not (turn.continues or clause.things):
        return turn.dismiss("There is no command to repeat.")
    if any(map(remark_in, clause.parse.spans("thing").values())):  # "and the fridge is too big"
        return turn.dismiss("That sounded like a remark, so nothing was done.")
    times = clause.values.get("times", 1)
    if times > MOST_REPEATS:
        return turn.refuse(f"I repeat a command at most {MOST_REPEATS} times.", "dialogue")
    chain = _repeated(turn, clause.things.get("targets"))
    if clause.things and not any("targets" in each.things for each in chain):
        return turn.refuse("The last command was not done to a thing.", "dialogue")
    onward = tuple(
        each.with_thing("targets", Referent("resolved", (MADE,)))
        if each.verb.creates and "targets" in each.things
        else each
        for each in chain
    )
    instead = bool(clause.things and turn.state.last) and corrections.is_second_thought(turn)
    outcome = decide(turn, chain + onward * (times - 1), instead, starts=True, fit=clause.fit)
    return _keeping_repeat(outcome, chain)


def _keeping_repeat(outcome: Outcome, chain: Chain) -> Outcome:
    if outcome.kind != "command":
        return outcome
    return replace(outcome, state=replace(outcome.state, repeat=chain))


def _more(turn: Turn, clause: Clause) -> Outcome:
    chain = _repeated(turn)[-1:] if turn.continues else ()
    if not chain or not chain[0].verb.gradable:
        return turn.dismiss(
            "'More' and 'less' follow a command that has an amount, such as a move."
        )
    if chain[0].ids("targets") == (MADE,):
        chain = (chain[0].with_thing("targets", turn.reading.finder.implied(turn.setting)),)
    steps = clause.values.get("steps")
    # Beside "more", "a bit" is less than the whole step again, and "a lot" is twice it.
    strength = 1.0 if steps is None else steps / 2
    if clause.values.get("less"):
        strength = max(LESS * strength, -0.75)
    graded = replace(chain[0], values={**chain[0].values, "strength": strength})
    return _keeping_repeat(decide(turn, (graded,), starts=True, fit=1.0), chain)


def _other_way(turn: Turn, clause: Clause) -> Outcome:
    last = turn.state.last if turn.continues else ()
    if len(last) != 1 or last[0].verb.name not in clause.verb.after:
        return turn.dismiss("'The other way' follows a move or a turn.")
    values = {**last[0].values, "strength": -last[0].values.get("strength", 1)}
    return decide(turn, (replace(last[0], values=values),), True, starts=True, fit=1.0)


def _show_numbers(turn: Turn, clause: Clause) -> Outcome:
    scene = turn.scene
    if thing := clause.things.get("targets"):
        if thing.status == "none":
            return turn.dismiss(thing.reason, "description")
        rows = scene.rows(thing.ids or thing.candidates)
    else:
        rows = in_sight(scene)
    # Things keep the numbers that they have, and "more numbers" goes on to those that have none.
    kept = turn.state.shown if clause.values.get("more") else ()
    fresh = rows[~np.isin(scene.ids[rows], kept)]
    labelled = fresh[:MOST_LABELS]
    labelled = labelled[np.argsort(scene.view.project(scene.centre[labelled])[:, 0], kind="stable")]
    shown = (*kept, *scene.ids[labelled].tolist())
    if not shown:
        return turn.refuse("Nothing is in sight to number. Say 'frame everything'.", "dialogue")
    message = f"Numbered {len(shown)}. Say a number to select it, or 'hide numbers'."
    if len(fresh) > len(labelled):
        message += f" Say 'more numbers' for the other {len(fresh) - len(labelled)}."
    return _say(turn, clause, message, shown=shown, question=None)


def _how_many(turn: Turn, clause: Clause) -> Outcome:
    words = clause.parse.spans("text")["what"]
    if place := clause.values.get("place"):
        words = ("things", *clause.parse.words[clause.parse.bindings[0].start :])
    found = turn.reading.finder.describe(("all", "the", *words), turn.setting, Context())
    ids = found.ids or (found.candidates if found.status == "ambiguous" else ())
    if turn.open_mic and (found.skipped or not ids):
        return turn.ignore("That question is not about this scene.", "description")
    if found.skipped and ids:
        return turn.refuse(f"I could not use '{' '.join(found.skipped)}'.", "description")
    if not ids:
        return _say(turn, clause, f"None. {found.reason}".strip())
    listed = f": {listing(turn.scene, ids)}" if place or len(ids) <= 3 else ""
    listed += ", by their looks" if found.by_looks else ""
    outcome = _say(
        turn, clause, f"{len(ids)}{listed}.", it=found.settled(ids), moved_on=True, last=()
    )
    return replace(outcome, targets=ids, fit=found.fit)


def _sleep(turn: Turn, clause: Clause) -> Outcome:
    message = "Asleep. Say 'wake up'."
    return _say(turn, clause, message, asleep=True, deaf=not turn.open_mic, question=None)


def _wake(turn: Turn, clause: Clause) -> Outcome:
    if turn.open_mic and not turn.state.asleep:
        return turn.ignore("Awake already.", starts=True, fit=1.0)
    return _say(turn, clause, "Awake.", asleep=False, deaf=False)


def _heard(turn: Turn, clause: Clause) -> Outcome:
    heard = turn.state.heard
    return _say(turn, clause, f"I heard: {heard}" if heard else "I have heard nothing yet.")


CONTROLS: dict[str, Callable[[Turn, Clause], Outcome]] = {
    "yes": lambda turn, _: answers.yes(turn),
    "no": _no,
    "cancel": _cancel,
    "keep": _no,
    "other_one": lambda turn, _: corrections.other_one(turn),
    "again": _again,
    "along": _again,
    "more": _more,
    "other_way": _other_way,
    "show_numbers": _show_numbers,
    "hide_numbers": lambda turn, c: _say(turn, c, "Numbers hidden.", shown=(), question=None),
    "sleep": _sleep,
    "wake": _wake,
    "help": lambda turn, c: _say(turn, c, suggestions(turn, c.values.get("topic", ""))),
    "heard": _heard,
    "how_many": _how_many,
}
