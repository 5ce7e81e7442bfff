"""What an utterance comes to, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Kind = Literal["command", "question", "refusal", "ignored"]
Stage = Literal["", "grammar", "description", "dialogue", "blender"]

MADE = -1  # in a step, stands for the things that the step before it has made


@dataclass(frozen=True)
class Step:
    """One action of a plan. Things are given by id."""

    verb: str
    targets: tuple[int, ...] = ()
    grounds: tuple[int, ...] = ()  # the second party: the table of "put the mug on the table"
    values: Mapping[str, Any] = field(default_factory=dict)  # amounts, directions, names
    said: Mapping[str, str] = field(default_factory=dict)  # the words that filled each slot


@dataclass(frozen=True)
class Outcome:
    """The reply to one utterance. Only a command changes anything. Things are given by id."""

    kind: Kind
    heard: str
    message: str = ""  # the question, the reason, or what will be done
    plan: tuple[Step, ...] = ()  # carried out whole or not at all, as one undo step
    verb: str = ""  # empty where the utterance has none and continues nothing
    targets: tuple[int, ...] = ()
    landmarks: tuple[int, ...] = ()
    candidates: tuple[int, ...] = ()  # a question's numbered things, or a command's runners-up
    reading: str = ""
    fit: float = 0.0  # from 0 to 1, how well the words parse and ground; ranks hypotheses
    complete: bool = True  # False where more words are due, as after "behind the"
    edits: bool = False  # changes more than the selection or the view
    starts: bool = False  # begins a command of its own, so it continues no earlier speech
    stage: Stage = ""  # which part refused or ignored it
    replaces: bool = False  # the last command is reverted first, as for "no, the other one"
    revises: bool = False  # it takes the place of the last utterance, as a stitched one does
    relations: tuple[tuple[str, int, int], ...] = ()  # (preposition, figure, ground) as used
    by_looks: bool = False  # a noun was matched by appearance, not by name
    unseen: tuple[int, ...] = ()  # things whose pictures must be taken before it can be trusted
    state: Any = field(default=None, compare=False, repr=False)  # the dialogue, once committed
