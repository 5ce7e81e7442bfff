"""What goes into resolving a description, and what comes out."""

from dataclasses import dataclass
from typing import Literal, Protocol

from ..arrays import Floats, Ints
from ..scene.snapshot import Scene

Status = Literal["resolved", "ambiguous", "none"]


class Prepositions(Protocol):
    """Prepositions whose meaning is learned: the built-in topological ones, and taught ones."""

    def phrases(self) -> frozenset[str]:
        """Return every preposition that `score` knows, such as "on top of" or "aan"."""
        ...

    def score(self, phrase: str, scene: Scene, figures: Ints, grounds: Ints) -> Floats:
        """Return, from 0 to 1, how well it holds of each (figures[i], grounds[i])."""
        ...


class Looks(Protocol):
    """Recognition by appearance, which is asked only about nouns that no name answers."""

    def score(self, phrase: str, scene: Scene, rows: Ints) -> Floats | None:
        """Return the chance that each row is a `phrase`, or None for an unknown word."""
        ...


@dataclass(frozen=True)
class Context:
    """What the conversation so far adds to a description. Things are given by id."""

    last: tuple[int, ...] = ()  # meant by "it", "them", "that one"; else the selection is
    among: tuple[int, ...] = ()  # when answering a question, the only possible targets
    exclude: tuple[int, ...] = ()  # never the target, such as the thing that is being put
    like: str = ""  # an earlier description in the command, whose noun "the white one" leans to
    spoken: bool = False  # a recogniser wrote the words, so none is a slip of the fingers
    hidden: bool = False  # the target is a hidden thing, as after "unhide"
    gone: Floats | None = None  # the centre of the last thing, when it has since been removed
    looks: Looks | None = None


@dataclass(frozen=True)
class Resolution:
    """The outcome of one description. Things are given by row."""

    status: Status
    chosen: tuple[int, ...] = ()  # empty unless resolved
    ranked: tuple[int, ...] = ()  # best first, whatever the status
    candidates: tuple[int, ...] = ()  # those that fit well enough to ask about, best first
    landmarks: tuple[int, ...] = ()
    confidence: float = 0.0  # the chance that the first choice is what was meant
    fit: float = 0.0  # from 0 to 1, how well the best thing satisfies all the words
    reading: str = ""  # how it was understood, in plain words
    reason: str = ""  # why it is not resolved, in plain words
    skipped: tuple[str, ...] = ()  # words, fillers aside, that the reading made no use of
    complete: bool = True  # False where more words are due, as after "behind the"
    plural: bool = False
    options: tuple[tuple[int, ...], ...] = ()  # what each candidate stands for: itself, or a group
    any_one: bool = False  # "a cube": the speaker left the choice among the candidates to us
    by_looks: bool = False  # a noun was matched by appearance, not by name
    relations: tuple[tuple[str, int, int], ...] = ()  # (preposition, figure, ground) as used
