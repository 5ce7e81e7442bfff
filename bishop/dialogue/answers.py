"""Answers to the open question: a number, a further description, or yes or no."""

from dataclasses import replace
from typing import Any

from ..commands.clauses import Clause
from ..commands.joints import begins_with_verb
from ..commands.matcher import Matcher
from ..commands.reading import Chain
from ..commands.referents import POINTING, Referent, by_number, spoken_numbers
from ..commands.repairs import last_break
from ..commands.words import Words, after_not, has_determiner, is_description
from ..grounding.resolution import Context
from .outcome import Outcome
from .planning import decide
from .state import Question
from .turn import Turn


def said_numbers(turn: Turn) -> list[int] | None:
    """Return the labels that an utterance consists of: "two", "the second one", "one and three"."""
    whole = turn.text
    broken = last_break(whole) if spoken_numbers(whole.words[:1]) else None  # "two, no, three"
    for text in (Matcher(broken.tail),) if broken else (whole, Matcher(whole.core)):
        for start in (0, *text.ends("answer_opener", 0)):
            words = text.words[start:]
            if (
                words[-2:-1] == ("number",)
                and len(words) <= 4
                and is_description(words)
                and turn.state.question
                and not begins_with_verb(words)
            ):
                words = words[-2:]  # "chair number two"
            if numbers := spoken_numbers(words):
                return numbers
            at = start + (words[:1] in (("the",), ("number",)))
            for kind in ("ordinal", "misheard_number"):
                for end, number in text.values(kind, at):
                    if text.words[end:] == () or (kind, text.words[end:]) == ("ordinal", ("one",)):
                        return [number]
    return None


def _with(question: Question, clause: Clause) -> Chain:
    return (*question.chain[: question.index], clause, *question.chain[question.index + 1 :])


def chosen(turn: Turn, question: Question, answer: Referent, starts: bool = True) -> Outcome:
    """Go on with the command that waited, now that more is known of its thing."""
    clause = question.chain[question.index]
    asked = clause.things[question.slot]
    fields: dict[str, Any] = {"fit": answer.fit, "starts": starts}
    if answer.status == "resolved":
        fields["by_looks"] = asked.by_looks
        thing = (
            asked.choosing(answer.ids) if asked.status == "ambiguous" else asked.settled(answer.ids)
        )
        clause = clause.rivals.get(answer.ids[0]) or clause.with_thing(question.slot, thing)
        setting = replace(turn.setting, it=turn.state.it, numbers=turn.state.shown, asked=())
        chain = turn.reading.continued(_with(question, clause), question.index, setting)
        return decide(turn, chain, question.replaces, **fields)
    labels = [n for n, thing in enumerate(question.candidates, 1) if thing in answer.candidates]
    if len(labels) < max(len(answer.candidates), 2):  # one doubtful thing, or some with no number
        doubt = replace(asked, status="ambiguous", ids=(), candidates=answer.candidates)
        chain = _with(question, clause.with_thing(question.slot, doubt))
        return decide(turn, chain, question.replaces, **fields)
    message = f"That could be {' or '.join(map(str, labels))}. Say the number."
    return turn.ask(replace(question, message=message), verb=clause.verb.name, **fields)


def by_label(turn: Turn, question: Question) -> Outcome | None:
    """Return the outcome of an answer by number, or by "both" or "all of them"."""
    if numbers := said_numbers(turn):
        answer = by_number(numbers, question.candidates)
        if answer.status == "none":
            return turn.refuse(answer.reason, "dialogue", fit=0.3, starts=True)
        return chosen(turn, question, answer)
    text = Matcher(turn.text.core)
    asked = question.chain[question.index].things[question.slot]
    everything = asked.ids or asked.candidates
    if text.is_all("answer_all") and ("both" not in text.words or len(everything) == 2):
        return chosen(turn, question, Referent("resolved", everything))
    if text.is_all("answer_any"):
        return chosen(turn, question, Referent("resolved", everything[:1]))
    if text.is_all("answer_last"):
        return chosen(turn, question, Referent("resolved", question.candidates[-1:]))
    return None


def _narrowed(turn: Turn, words: Words, context: Context) -> Referent:
    """Return the candidates that a further description leaves."""
    find = turn.reading.finder.find
    if wanted := after_not(words):
        return _narrowed(turn, wanted, context)
    if len(words) > 1 and words[0] == "not":
        unwanted = _narrowed(turn, words[1:], context)
        left = tuple(thing for thing in context.among if thing not in unwanted.ids)
        if not unwanted.ids or not left:
            return replace(unwanted, status="none", ids=())
        return Referent("resolved", left) if len(left) == 1 else Referent("ambiguous", (), (), left)
    if has_determiner(words):
        return find(words, turn.setting, context)
    # With no determiner, the words go on from the description: "red", "on the left".
    answer = find(("the", *words, "one") if len(words) == 1 else words, turn.setting, context)
    if answer.status != "resolved" and len(words) > 1:
        other = find(("the", "one", *words), turn.setting, context)
        return other if other.status == "resolved" or answer.status == "none" else answer
    return answer


def by_description(turn: Turn, question: Question) -> Outcome | None:
    """Return the outcome of an answer such as "the left one", or None if the words are none."""
    text = Matcher(turn.text.core)
    words = text.words[max(text.ends("answer_opener", 0), default=0) :]
    if "negated" in turn.text.tone or not is_description(words[words[:1] == ("not",) :]):
        return None
    if words in POINTING and turn.scene.pointed < 0:
        return None
    clause = question.chain[question.index]
    asked = clause.things[question.slot]
    hidden = clause.verb.hidden and question.slot == "targets"
    answer = _narrowed(turn, words, Context(among=asked.ids or asked.candidates, hidden=hidden))
    if answer.status == "none" and "correcting" in turn.text.tone:  # "no, the sofa"
        other = turn.reading.finder.describe(words, turn.setting, Context(hidden=hidden))
        if other.status != "none" and not other.skipped:
            return decide(
                turn, _with(question, clause.with_thing(question.slot, other)), starts=True
            )
    if answer.skipped:
        return None
    if not answer.complete:
        message = "That stops short. Say the rest of it."
        return turn.refuse(message, "dialogue", complete=False, fit=0.4)
    if answer.status == "none":
        message = f"No numbered thing fits '{' '.join(words)}'. Say a number, or 'cancel'."
        return turn.dismiss(message, "description", fit=0.1)
    return chosen(turn, question, answer, starts=has_determiner(words))


def yes(turn: Turn) -> Outcome:
    """Let the command that waited go ahead."""
    question = turn.state.question
    if question is None:
        return turn.dismiss("There is no question to answer.")
    if pending := question.pending:
        state = replace(pending.state, at=turn.now, heard=turn.heard)
        return replace(pending, heard=turn.heard, state=state, starts=True, fit=1.0)
    if len(question.candidates) == 1:
        return chosen(turn, question, Referent("resolved", question.candidates))
    return turn.dismiss("Say a number, or describe the one you mean.")


def restates(turn: Turn, chain: Chain) -> bool:
    """Tell whether "yes, delete them" only agrees to the command that waits."""
    pending = turn.state.question.pending if turn.state.question else None
    first, *rest = chain
    if not pending or rest or first.negated or first.verb.name != pending.verb:
        return False
    agrees = turn.words[0] in ("yes", "yeah", "yep")
    return agrees and set(first.ids("targets")) == set(pending.targets)
