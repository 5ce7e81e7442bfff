"""What a conversation remembers between utterances."""

from dataclasses import dataclass

from ..arrays import Floats
from ..commands.reading import Chain
from ..commands.referents import Referent
from ..commands.words import Words
from .outcome import Outcome


@dataclass(frozen=True)
class Question:
    """A command that waits for the user to choose a thing, or to say yes."""

    message: str
    candidates: tuple[int, ...] = ()  # the numbered things, from 1
    chain: Chain = ()
    index: int = 0  # of the clause in doubt
    slot: str = ""
    replaces: bool = False  # the command corrects the one before
    pending: Outcome | None = None  # what "yes" lets go ahead
    at: float = 0.0  # when it was asked

    @property
    def confirming(self) -> bool:
        """Whether it wants a yes or a no."""
        return self.pending is not None

    @property
    def subject(self) -> Referent | None:
        """What the waiting command would act on."""
        if self.pending:
            return Referent("resolved", self.pending.targets) if self.pending.targets else None
        return self.chain[self.index].things.get("targets")


@dataclass(frozen=True)
class State:
    """The dialogue after some utterance. Things are given by id."""

    it: Referent | None = None
    gone: Floats | None = None  # where `it` was last seen
    them: tuple[int, ...] = ()  # all the things that one edit has just been done to in turn
    copied: tuple[int, ...] = ()  # the things that were last copied
    made: tuple[int, ...] = ()  # the things that were last added, or the last copies
    last: Chain = ()  # the command that "no, …" would correct
    tried: tuple[int, ...] = ()  # things that "the other one" has passed over
    repeat: Chain = ()  # the command that "again" would repeat
    moved_on: bool = False  # `it` has changed since then
    question: Question | None = None
    shown: tuple[int, ...] = ()  # the things that "show numbers" has labelled, from 1
    unfinished: Words = ()  # a typed command that lacked its end
    hanging: float | None = None  # when words such as "don't" or "he told me to" broke off
    asleep: bool = False  # to the open microphone
    deaf: bool = False  # and to typing too, since that is how it was sent to sleep
    heard: str = ""
    at: float | None = None  # when the last command was given

    @property
    def numbers(self) -> tuple[int, ...]:
        """The things that carry labels now, from 1."""
        return (
            self.question.candidates if self.question and self.question.candidates else self.shown
        )
