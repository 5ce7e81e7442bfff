"""The dialogue with one user."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from ..commands.reading import Reading
from ..commands.referents import Referent
from ..commands.words import read_words
from ..grounding.resolution import Looks
from ..grounding.resolver import Resolver
from ..language.numbers import VALUES
from ..scene.snapshot import Scene
from .outcome import Outcome
from .replies import reply
from .state import Question, State
from .turn import Turn

MOST_WORDS = 80
MOST_CHARACTERS = 1000
# An old question lapses, so that a stray "yes" or "two" cannot finish it.
CONFIRM_SECONDS = 60.0
CHOICE_SECONDS = 300.0


class Conversation:
    """Interprets utterances, and remembers what they refer back to."""

    def __init__(
        self, resolver: Resolver | None = None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.resolver = resolver or Resolver()
        self.clock = clock  # in seconds; a recording's own clock will do
        self._state = self._before = State()

    def interpret(
        self,
        text: str,
        scene: Scene,
        *,
        open_mic: bool = False,
        revising: bool = False,
        looks: Looks | None = None,
        mode: str = "OBJECT",
    ) -> Outcome:
        """Return what an utterance comes to, and change nothing.

        With `open_mic`, talk that is no command is ignored. With `revising`, the text takes the
        place of the last utterance.
        """
        state = self._lapsed(self._before if revising else self._state)
        words = read_words(text[:MOST_CHARACTERS])
        reading = Reading(self.resolver, cache(lambda: frozenset(self.resolver.prepositions())))
        heard = text[:MOST_CHARACTERS]
        turn = Turn(heard, words, scene, state, reading, self.clock(), open_mic, mode, looks)
        if len(words) > MOST_WORDS or len(text) > MOST_CHARACTERS:
            message = f"That is too long for one command. Say it in {MOST_WORDS} words or fewer."
            outcome = turn.dismiss(message, "grammar")
        else:
            outcome = reply(turn)
        return replace(outcome, revises=True) if revising else outcome

    def commit(self, outcome: Outcome, made: tuple[int, ...] | None = None) -> None:
        """Advance the dialogue past an outcome. `made` are things that "it" now means instead."""
        if outcome.kind == "ignored" and not outcome.revises:
            after = outcome.state or State()
            self._state = replace(self._state, heard=outcome.heard, hanging=after.hanging)
            if after.it and after.it.status == "ambiguous":  # the talk named another thing
                self._state = replace(self._state, it=after.it)
        elif outcome.state is not None:
            if not outcome.revises:
                self._before = self._state
            self._state = outcome.state
            if made is not None:
                self._state = replace(self._state, it=Referent("resolved", made) if made else None)
            if made and (making := [clause for clause in self._state.last if clause.verb.creates]):
                goes_on = any(clause.verb.creates for clause in self._before.last)
                them = (*self._before.them * goes_on, *made)
                copied = making[-1].ids("targets")
                self._state = replace(self._state, made=made, them=them, copied=copied)

    def refused(self, outcome: Outcome, reason: str) -> Outcome:
        """Return the outcome of a command that Blender could not carry out."""
        state = replace(self._base(outcome), question=None, heard=outcome.heard)
        if outcome.edits and outcome.targets and not (state.it and state.it.ids == outcome.targets):
            state = replace(state, it=Referent("resolved", outcome.targets), last=(), moved_on=True)
        return replace(
            outcome, kind="refusal", message=reason, plan=(), stage="blender", state=state
        )

    def confirming(self, outcome: Outcome, index: int, message: str) -> Outcome:
        """Return the question that one step of a command has put, to be answered yes or no."""
        plan = list(outcome.plan)
        plan[index] = replace(plan[index], values={**plan[index].values, "confirmed": True})
        pending = replace(outcome, plan=tuple(plan), revises=False)
        question = Question(f"{message} Say yes or no.", pending=pending, at=self.clock())
        state = replace(self._base(outcome), question=question, heard=outcome.heard)
        return replace(outcome, kind="question", message=question.message, plan=(), state=state)

    def _base(self, outcome: Outcome) -> State:
        return self._before if outcome.revises else self._state

    def interrupt(self, reselected: bool) -> None:
        """Note that the user has acted by hand, so the last command is past correcting."""
        state = replace(self._state, last=(), unfinished=())
        if state.question and (state.question.confirming or state.question.replaces):
            state = replace(state, question=None)
        self._state = self._before = replace(state, it=None, moved_on=True) if reselected else state

    def reset(self) -> None:
        """Forget everything, as when another file is loaded. A silenced microphone stays so."""
        self._state = self._before = State(asleep=self._state.asleep and not self._state.deaf)

    def _lapsed(self, state: State) -> State:
        if question := state.question:
            limit = CONFIRM_SECONDS if question.confirming else CHOICE_SECONDS
            if self.clock() - question.at > limit:
                return replace(state, question=None)
        return state

    @property
    def question(self) -> Question | None:
        """The question that is open."""
        return self._lapsed(self._state).question

    @property
    def numbers(self) -> tuple[int, ...]:
        """The ids of the things that carry labels, from 1."""
        return self._lapsed(self._state).numbers

    @property
    def asleep(self) -> bool:
        """Whether speech is ignored until "wake up"."""
        return self._state.asleep

    @asleep.setter
    def asleep(self, asleep: bool) -> None:
        self._state = replace(self._state, asleep=asleep, deaf=False)

    def expected(self) -> tuple[str, ...]:
        """Return the short utterances that are likely next."""
        if self.asleep:
            return ("wake up",)
        question, count = self.question, len(self.numbers)
        numbers = tuple(word for word, value in VALUES.items() if 1 <= value <= count)
        if question and len(question.candidates) <= 1:
            return ("yes", "no", "cancel")
        return (*numbers, "cancel") if numbers else ()
