"""From reports of speech to outcomes: which words to believe, what they continue, when to act."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from ...language.tokens import tokenize
from ..conversation import Conversation
from ..outcome import Outcome
from .addressing import addressed
from .choosing import Guess, Wording, favouring, fuse, outcome_sense, rank

# Seconds of quiet before acting. A selection is easily put right, so it barely waits.
QUICK, BRIEF = 0.12, 0.3
# Sound must fit a command nearly as well as it fits any other English: log odds, and for each word.
STRAIN, STRAIN_A_WORD = 3.0, 1.5
EDIT_STRAIN = 8.0  # above this, an edit is asked about
DOUBT = 0.7  # log odds within which a rival hearing of an edit makes Bishop ask
UNFINISHED = 3.0  # and within which one that stops short makes it wait
# Log odds added to a plain answer to the open question: about a selection, and about an edit.
AWAITED, AWAITED_EDIT = 8.0, 3.0
_QUALIFIERS = {"COLOUR", "EXTREME", "ADJ", "ORD", "SHADE"}
NAMED_FOR = 8.0  # seconds after a command during which the next needs no name


class Report(Protocol):
    """The state of a stream of sound. Times are seconds on its own clock."""

    @property
    def at(self) -> float: ...
    @property
    def start(self) -> float: ...
    @property
    def end(self) -> float: ...
    @property
    def open(self) -> bool: ...
    @property
    def glimpse(self) -> str: ...
    @property
    def hypotheses(self) -> Sequence[Guess]: ...
    @property
    def overlong(self) -> bool: ...


class Host(Protocol):
    """Where commands take effect: Blender, or a stored scene."""

    @property
    def conversation(self) -> Conversation: ...

    def speech_began(self) -> None:
        """Note the user's view, which the coming words are about."""
        ...

    def interpret(self, text: str, open_mic: bool, revising: bool) -> Outcome: ...

    def carry_out(self, outcome: Outcome, revising: bool) -> Outcome: ...

    def acted_by_hand(self) -> bool:
        """Tell whether the user has done anything since the last outcome that was not ignored."""
        ...


@dataclass(frozen=True)
class Manner:
    """The user's settings for listening."""

    pause: float = 0.6  # seconds of quiet before an edit, a question or a refusal
    window: float = 4.0  # pieces of speech at most this far apart are one utterance
    name: str = ""  # where set, a command must begin with it
    open_mic: bool = True  # False where all speech is meant for Bishop, as with push-to-talk


@dataclass(frozen=True)
class _Utterance:
    """One or more pieces of speech, and what they come to."""

    earlier: tuple[Guess, ...]  # the wordings of all pieces but the last; empty for one piece
    wordings: tuple[Guess, ...]  # of all the pieces; the believed one first
    outcome: Outcome
    end: float
    revising: bool = False  # something has been done about it, which a new outcome must replace
    done: Outcome | None = None  # what was done
    settled: bool = False  # `outcome` needs nothing more
    by_hand: bool = False  # the user had acted by hand even before it


class Listener:
    """Takes reports in order, and carries out outcomes through its host."""

    def __init__(self, host: Host, manner: Manner | None = None) -> None:
        self.host, self.manner = host, manner or Manner()
        self.words = ""  # of the speech in progress
        self.highlight: tuple[int, ...] = ()  # the things that those words mean so far
        self._start = -1.0
        self._before: _Utterance | None = None  # what the present piece may continue
        self._present: _Utterance | None = None
        self._named_at = -math.inf
        self._spent = 0  # words of the present piece that were a command of their own

    def forget(self) -> None:
        """Drop what has been said so far, as when another file is loaded."""
        self._before = self._present = None
        self.words, self.highlight = "", ()

    def take(self, report: Report) -> list[Outcome]:
        """Take the next report, and return the outcomes that it brought about."""
        outcomes: list[Outcome] = []
        if report.start != self._start:
            self._begin(report.start)
        if report.glimpse and not self.host.conversation.asleep:
            standing = self._spent, self._before  # a glimpse decides nothing
            self._show(self._understand([Wording(report.glimpse)], report))
            self._spent, self._before = standing
        if report.hypotheses:
            self._present = self._understand(report.hypotheses, report)
            if not _is_quick(self._present.outcome):  # else a redraw would hold up the deed
                self._show(self._present)
        if report.overlong:
            self._present = None
            message = "That went on too long to be a command."
            outcomes.append(self.host.carry_out(Outcome("ignored", "", message), False))
        present = self._present
        if present and not present.settled and self._is_due(present, report):
            outcomes += self._act(present, report.at)
        if not report.open and (self._present is None or self._present.settled):
            self.words, self.highlight = "", ()
        return outcomes

    def _begin(self, start: float) -> None:
        present, self._present, self._start, self._spent = self._present, None, start, 0
        if present and (present.revising or not _is_talk(present.outcome)):
            self._before = present
        if self._before and start - self._before.end > self.manner.window:
            self._before = None
        self.host.speech_began()

    def _show(self, utterance: _Utterance) -> None:
        outcome = utterance.outcome
        if not self.host.conversation.asleep:
            self.words = outcome.heard
            self.highlight = outcome.targets or outcome.candidates[:1]

    def _believe(
        self, earlier: Sequence[Guess], guesses: Sequence[Guess], revising: bool, report: Report
    ) -> _Utterance:
        """Return the utterance that `guesses` most likely make, after the wordings `earlier`."""
        conversation, manner = self.host.conversation, self.manner
        needs_name = bool(manner.name) and manner.open_mic and not conversation.question
        needs_name &= not earlier and report.start - self._named_at > NAMED_FOR

        def understand(guess: Guess) -> Outcome:
            rest = addressed(guess.text, manner.name)
            if rest is None and needs_name:
                return Outcome(
                    "ignored", guess.text, f"Begin with '{manner.name}'.", stage="dialogue"
                )
            if rest == "":
                return Outcome("ignored", guess.text, "Go on: say a command.", complete=False)
            if guess.strain == math.inf:
                return Outcome("ignored", guess.text, "That did not sound like a command.")
            outcome = self.host.interpret(rest or guess.text, manner.open_mic, revising)
            return replace(outcome, heard=guess.text)

        said = min(fuse(earlier[:1], guesses) or guesses, key=lambda guess: guess.strain).text
        guesses = guesses if earlier else _awaiting(guesses, conversation)
        guesses = [_unless_strained(guess) for guess in guesses] if manner.open_mic else guesses
        wordings = fuse(earlier, guesses) if earlier else guesses
        ranked = rank(wordings, understand, outcome_sense, lambda o: UNFINISHED * o.edits)
        _, believed, outcome = ranked[0]
        if _is_talk(outcome):  # the history should show what was really said
            outcome = replace(outcome, heard=said)
        elif outcome.kind == "command" and outcome.edits and outcome.targets:
            believed, outcome = _cautious(ranked, conversation)
        kept = (believed, *(g for g in wordings[:3] if g is not believed and g.score > -4))
        return _Utterance(tuple(earlier), kept, outcome, report.end, revising)

    def _understand(self, guesses: Sequence[Guess], report: Report) -> _Utterance:
        """Return what the present piece comes to, alone or as a continuation."""
        guesses = [_without(guess, self._spent) for guess in guesses]
        present, before = self._present, self._before
        if present and present.done:
            return self._revise(present, guesses, report)
        by_hand = self.host.acted_by_hand()
        alone = replace(self._believe((), guesses, False, report), by_hand=by_hand)
        if before is None or (by_hand and not before.by_hand) or self._stands_alone(alone, before):
            return alone
        fused = self._believe(before.wordings, guesses, before.revising, report)
        if _continues(fused.outcome, before.outcome, alone.outcome):
            idle = before.done is not None and _repeats(fused.outcome, before.done)  # "… please"
            return replace(fused, by_hand=by_hand and not before.revising, settled=idle)
        if alone.outcome.kind != "ignored":  # the host must last have looked at it alone
            self._believe((), alone.wordings[:1], False, report)
        return alone

    def _stands_alone(self, alone: _Utterance, before: _Utterance) -> bool:
        outcome, conversation = alone.outcome, self.host.conversation
        if conversation.asleep:
            return True
        if not before.outcome.complete:
            # "Mirror" and "light" begin commands, but here they more likely end a description.
            could_name = {"NOUN", "DET"} & self._categories(tokenize(outcome.heard)[:1])
            return outcome.starts and outcome.kind != "ignored" and not could_name
        return outcome.starts or (outcome.kind == "command" and before.outcome.kind == "command")

    def _categories(self, words: list[str]) -> set[str]:
        entries = self.host.conversation.resolver.lexicon.phrases.get(tuple(words), ())
        return {entry.category for entry in entries}

    def _revise(self, present: _Utterance, guesses: Sequence[Guess], report: Report) -> _Utterance:
        """Reconsider a piece that was acted on at a brief pause, and then went on."""
        assert present.done
        if present.earlier:  # what seemed to go on from the last command may begin a new one
            alone = self._believe((), guesses, False, report)
            if alone.outcome.starts and alone.outcome.kind != "ignored":
                self._before = None
                return alone
        said = len(present.wordings[0].text.split())
        said -= len(present.earlier[0].text.split()) if present.earlier else 0
        by_hand = self.host.acted_by_hand()
        whole = None if by_hand else self._believe(present.earlier, guesses, True, report)
        if whole and _continues(whole.outcome, present.done):
            return replace(whole, done=present.done, settled=_repeats(whole.outcome, present.done))
        rest = [_without(guess, said) for guess in guesses[:3]]
        next_one = self._believe((), rest, False, report)
        if next_one.outcome.starts and next_one.outcome.kind != "ignored":
            self._spent, self._before = self._spent + said, None
            return next_one
        return replace(present, settled=True)

    def _is_due(self, utterance: _Utterance, report: Report) -> bool:
        outcome, quiet = utterance.outcome, report.at - report.end
        if report.end != utterance.end:
            return False  # more has been said, and not yet recognised
        if not outcome.complete and self.manner.open_mic:
            return quiet > (
                self.manner.window if outcome.kind != "ignored" else 2 * self.manner.pause
            )
        if not report.open:
            return True
        # In "the leftmost cone", the closed lips of "t" and "c" make a pause of their own.
        lacks_noun = set() < self._categories(tokenize(outcome.heard)[-1:]) <= _QUALIFIERS
        selects = bool(outcome.targets) and not outcome.replaces and not lacks_noun
        return _is_quick(outcome) and quiet >= (QUICK if selects else BRIEF)

    def _act(self, utterance: _Utterance, now: float) -> list[Outcome]:
        outcome = utterance.outcome
        self._present = replace(utterance, settled=True)
        if not outcome.heard.strip():
            return []  # a cough or a knock
        result = self.host.carry_out(outcome, utterance.revising)
        if utterance.revising or result.kind != "ignored":
            self._present = replace(self._present, revising=True, done=outcome, by_hand=False)
            self._named_at = now if result.kind == "command" else self._named_at
        self.highlight = ()
        return [result]


def warm_up(host: Host) -> None:
    """Load and index all that the first command would otherwise wait for."""
    for text in (
        "select the green one behind the pair",
        "move the second thing from the left to the",
    ):
        host.interpret(text, True, False)


def _unless_strained(guess: Guess) -> Guess:
    """Rule out a guess that the sound fits much worse than it fits some other English."""
    limit = STRAIN + STRAIN_A_WORD * len(guess.text.split())
    return guess if guess.strain <= limit else Wording(guess.text, guess.score, math.inf)


def _cautious(
    ranked: Sequence[tuple[float, Guess, Outcome]], conversation: Conversation
) -> tuple[Guess, Outcome]:
    """Hold back an edit that could also be heard as half a sentence, or as another edit."""
    (best, believed, outcome), *rivals = ranked
    is_doubtful = believed.strain > EDIT_STRAIN
    for merit, guess, rival in rivals:
        if not rival.complete and merit > best - UNFINISHED and guess.strain < believed.strain + 1:
            return guess, rival  # "behind the", where "behind it" would make more sense
        if rival.kind == "command" and merit > best - DOUBT and _aims(rival) != _aims(outcome):
            is_doubtful = True
    asked = f"Did you say '{believed.text.rstrip('.,?!')}'?"
    return believed, conversation.confirming(outcome, 0, asked) if is_doubtful else outcome


def _awaiting(guesses: Sequence[Guess], conversation: Conversation) -> Sequence[Guess]:
    if not (question := conversation.question) or conversation.asleep:
        return guesses
    edits = question.confirming or any(c.verb.changes in ("scene", "files") for c in question.chain)
    return favouring(guesses, conversation.expected(), AWAITED_EDIT if edits else AWAITED)


def _is_quick(outcome: Outcome) -> bool:
    return outcome.kind == "command" and outcome.complete and not outcome.edits


def _is_talk(outcome: Outcome) -> bool:
    return outcome.kind == "ignored" and outcome.complete


def _aims(outcome: Outcome) -> list[object]:
    return [(step.verb, step.targets, step.grounds) for step in outcome.plan]


def _repeats(outcome: Outcome, done: Outcome) -> bool:
    """Tell whether an outcome is a command to do just what was done."""
    values = [[repr(step.values) for step in each.plan] for each in (outcome, done)]
    is_same = (outcome.verb, _aims(outcome), values[0]) == (done.verb, _aims(done), values[1])
    return is_same and outcome.kind == done.kind == "command"


def _without(guess: Guess, count: int) -> Guess:
    """Return a guess less its first `count` words."""
    return (
        Wording(" ".join(guess.text.split()[count:]), guess.score, guess.strain) if count else guess
    )


def _continues(fused: Outcome, before: Outcome, alone: Outcome | None = None) -> bool:
    """Tell whether later words really go on from earlier ones, and are not just more talk."""
    if _is_talk(fused) or tokenize(fused.heard) == []:
        return False
    if alone and alone.kind in ("command", "question") and alone.complete:
        return outcome_sense(fused) >= outcome_sense(alone) - 0.1
    if not fused.complete:
        return True
    if fused.kind == "refusal":
        return fused.stage == "description" or not before.complete
    return fused.fit >= 0.5 * before.fit
