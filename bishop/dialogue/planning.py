"""From a chain of clauses to a plan, a question or a refusal."""

from dataclasses import replace
from typing import Any

from ..commands.clauses import Clause
from ..commands.reading import Chain, fit_of
from ..commands.referents import Referent, names
from ..scene.snapshot import Scene
from .doubts import why_ask
from .outcome import MADE, Outcome, Step
from .state import Question, State
from .turn import Turn

MOST_NUMBERS = 30  # that a question shows
MOST_LANDMARKS = 100  # that one command makes a thing at
_MODES = {"OBJECT": "object mode", "EDIT_MESH": "edit mode"}


def step_of(clause: Clause) -> Step:
    """Return a clause as plain data."""
    parse = clause.parse
    others = {s: thing.ids for s, thing in clause.things.items() if s not in ("targets", "grounds")}
    said = {b.name: " ".join(parse.words[b.start : b.end]) for b in parse.bindings if b.type}
    values = {**clause.values, **others}
    return Step(clause.verb.name, clause.ids("targets"), clause.ids("grounds"), values, said)


def describe(clause: Clause, scene: Scene) -> str:
    """Return what a clause will do, in a few words."""
    targets = clause.ids("targets")
    what = names(scene, targets) if targets else " ".join(step_of(clause).said.values())
    return f"{clause.verb.title} {what}".strip()


def _reading(clause: Clause) -> str:
    said = step_of(clause).said
    parts = [
        clause.things[slot].reading or said.get(slot, "it") if slot in clause.things else said[slot]
        for slot in dict.fromkeys((*clause.things, *said))
    ]
    return f"{clause.verb.title}: {', '.join(parts)}" if parts else clause.verb.title


def summary(chain: Chain) -> dict[str, Any]:
    """Return the fields of an outcome that say how a chain was understood."""
    things = [thing for clause in chain for thing in clause.things.values()]
    targets = [i for clause in chain for i in clause.ids("targets")]
    marked = [i for clause in chain for i in clause.ids("grounds")]
    marked += [i for thing in things for i in thing.landmarks]
    return {
        "verb": chain[-1].verb.name,
        "targets": tuple(i for i in dict.fromkeys(targets) if i != MADE),
        "landmarks": tuple(i for i in dict.fromkeys(marked) if i != MADE),
        "reading": "; ".join(dict.fromkeys(map(_reading, chain))),
        "fit": fit_of(chain),
        "complete": all(thing.complete for thing in things),
        "edits": any(clause.verb.edits for clause in chain),
        "starts": not chain[0].parse.follow_up,
        "relations": tuple(relation for thing in things for relation in thing.relations),
        "by_looks": any(thing.by_looks for thing in things),
    }


def _sparing(clause: Clause, other: Clause) -> Clause | None:
    """Return a clause without the things that a negated one names, or None if none is left."""
    own, spared = clause.things.get("targets"), other.things.get("targets")
    if not own or not spared or not (other.verb is clause.verb or "spares" in other.values):
        return clause
    if spared.status == "none" or spared.skipped:  # so the exception cannot be kept to
        return clause.with_thing("targets", replace(spared, status="none", ids=()))
    if left := tuple(i for i in own.ids if i not in (spared.ids or spared.candidates)):
        return clause.with_thing("targets", replace(own, ids=left))
    return None if own.ids and other.values in (clause.values, {"spares": True}) else clause


def _without_negated(chain: Chain) -> Chain:
    """Drop what is not to be done: "hide the chairs, but do not hide the red one"."""
    kept = [clause for clause in chain if not clause.negated]
    for other in (clause for clause in chain if clause.negated):
        kept = [left for clause in kept if (left := _sparing(clause, other))]
    return tuple(kept)


def _obstacle(turn: Turn, chain: Chain, fields: dict[str, Any]) -> Outcome | None:
    """Return the refusal of a chain that cannot be done, whatever the user might answer."""
    for index, clause in enumerate(chain):
        # An earlier clause may change the mode, so the session checks the later ones.
        if not index and not clause.verb.works_in(turn.mode):
            return turn.refuse(wrong_mode(clause.verb.title, clause.verb.mode), "blender", **fields)
        if clause.chatter and clause.verb.edits:
            reason = f"Nothing done: with '{clause.chatter[0]}' in it, that is no command for now."
            return turn.dismiss(reason, **fields)
        if clause.verb.creates and len(clause.ids("grounds")) > MOST_LANDMARKS:
            return turn.refuse(
                f"Name at most {MOST_LANDMARKS} places at once.", "description", **fields
            )
        repaints = index and clause.verb.name == chain[index - 1].verb.name == "colour"
        if repaints and clause.ids("targets") == chain[index - 1].ids("targets") != ():
            return turn.refuse("Say one colour for each thing.", "grammar", **fields)
        for thing in clause.things.values():
            if not thing.complete:
                return turn.refuse("That stops short. Say the rest of it.", "description", **fields)
            if thing.status == "none":
                reason = thing.reason or f"Nothing here matches '{' '.join(thing.words)}'."
                # A pronoun that fails leaves the dialogue as it was.
                return turn.refuse(reason, "description" if thing.words else "dialogue", **fields)
        if (
            set(clause.ids("targets")) & set(clause.ids("grounds"))
            and len(clause.ids("targets")) == 1
        ):
            return turn.refuse("That names the same thing twice.", "description", **fields)
    return None


def wrong_mode(title: str, mode: str) -> str:
    """Return the reason why a verb cannot be done in the present mode."""
    needed = _MODES.get(mode or "OBJECT", mode)
    return f"'{title}' works in {needed}. Say '{needed}' first."


def _choice(chain: Chain, scene: Scene) -> Question | None:
    """Return the question about the first slot that could mean several things."""
    for index, clause in enumerate(chain):
        for slot, thing in clause.things.items():
            if thing.status == "ambiguous":
                candidates = thing.candidates
            elif slot in clause.verb.single and len(thing.ids) > 1:
                candidates = thing.ids
            else:
                continue
            said = " ".join(clause.parse.spans("thing").get(slot, thing.words))
            if len(candidates) == 1:
                how = f"By its looks, that may be '{said}'. " if thing.by_looks else ""
                message = (
                    f"{how}Do you mean {names(scene, thing.behind(candidates))}? Say yes or no."
                )
            else:
                fit = "look like" if thing.by_looks else "fit"
                message = (
                    f"Which one? {len(candidates)} things {fit} '{said}'. "
                    "Say a number, or describe it further."
                )
            return Question(message, candidates[:MOST_NUMBERS], chain, index, slot)
    return None


def _for_each(clause: Clause) -> Chain:
    """Return a clause for each landmark of "put a cube on every stool"."""
    grounds = clause.things.get("grounds")
    if not grounds or not clause.verb.creates or grounds.words[:1] not in (("each",), ("every",)):
        return (clause,)
    return tuple(clause.with_thing("grounds", grounds.settled((one,))) for one in grounds.ids)


def _advanced(turn: Turn, chain: Chain, replaces: bool) -> State:
    """Return the dialogue as it will be once a chain is carried out."""
    question = turn.state.question
    if (
        question
        and question.candidates
        and all(c.verb.changes in ("view", "nothing") for c in chain)
    ):
        # Looking around is how one makes up one's mind, so the numbers stay.
        repeat = tuple(clause for clause in chain if clause.verb.repeatable)
        return replace(turn.state, repeat=repeat, moved_on=False)
    before, verb = turn.state.last, chain[-1].verb
    goes_on = verb.edits and not replaces and bool(before) and before[-1].verb is verb
    them = (*turn.state.them * goes_on, *chain[-1].ids("targets")) if verb.edits else ()
    them = () if verb.creates else tuple(dict.fromkeys(them))
    state = replace(turn.state, question=None, last=chain, tried=(), them=them)
    for clause in chain:
        if (it := clause.subject) and it.ids != (MADE,):
            rows = turn.scene.rows(it.ids[:1])
            gone = turn.scene.centre[rows[0]] if len(rows) else None
            moved_on = state.moved_on or state.it is None or state.it.ids != it.ids
            state = replace(state, it=it, gone=gone, moved_on=moved_on)
        elif clause.verb.changes == "selection" and not it:
            state = replace(state, it=None, moved_on=True)
    if repeat := tuple(clause for clause in chain if clause.verb.repeatable):
        state = replace(state, repeat=repeat, moved_on=False)
    return state


def _runners_up(thing: Referent) -> tuple[int, ...]:
    return (
        tuple(i for i in thing.candidates if i not in thing.ids[:MOST_NUMBERS]) or thing.runners_up
    )


def decide(turn: Turn, chain: Chain, replaces: bool = False, **overrides: Any) -> Outcome:
    """Act on a chain, ask about it, or say why not."""
    if not (wanted := _without_negated(chain)):
        return turn.dismiss("Nothing done, as you say.", fit=fit_of(chain), starts=True)
    fields = summary(wanted) | overrides
    if refusal := _obstacle(turn, wanted, fields):
        return refusal
    if question := _choice(wanted, turn.scene):
        return turn.ask(replace(question, replaces=replaces), **fields | {"targets": ()})
    wanted = tuple(each for clause in wanted for each in _for_each(clause))
    first = wanted[0].things.get("targets")
    command = turn.do(
        ", then ".join(dict.fromkeys(describe(clause, turn.scene) for clause in wanted)),
        _advanced(turn, wanted, replaces),
        plan=tuple(map(step_of, wanted)),
        candidates=_runners_up(first) if first else (),
        replaces=replaces,
        **fields,
    )
    if doubt := next(filter(None, (why_ask(c, describe(c, turn.scene), turn) for c in wanted)), ""):
        return turn.ask(Question(f"{doubt} Say yes or no.", pending=command), **fields)
    return command
