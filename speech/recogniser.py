"""What every recogniser is told, and what it gives back."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Protocol

from .audio import Samples

# Each is a stand-in such as "<colour>", then what it stands for; repeats are likelier.
Classes = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Language:
    """What is likely to be said, whatever the scene. It tilts recognition, and forbids nothing."""

    sentences: tuple[str, ...] = ()  # lower-case samples, in about their true proportions
    classes: Classes = ()
    words: tuple[str, ...] = ()  # others that are known, though no sample holds them
    answers: tuple[str, ...] = ()  # single words, to be weighed whenever a short sound is heard


@dataclass(frozen=True)
class Hypothesis:
    """One guess at what was said."""

    text: str
    score: float = 0.0  # log odds against the best guess, given sound and language; at most 0
    strain: float = 0.0  # by sound alone, log odds of the unbiased guess against this; at least 0
    strange: int = 0  # how many of its words the language does not know


# Work in short steps, so that it can be set aside for new sound, or dropped when speech goes on.
Decoding = Generator[None, None, list[Hypothesis]]


def completed(decoding: Decoding) -> list[Hypothesis]:
    """Take all the remaining steps, and return the hypotheses, best first."""
    while True:
        try:
            next(decoding)
        except StopIteration as done:
            return done.value


class Recogniser(Protocol):
    """Turns one piece of speech after another into hypotheses."""

    def expect(self, language: Language, names: Classes) -> None:
        """Lean toward this language, with more classes for the names of the scene's things."""
        ...

    def begin(self, after: str) -> None:
        """Start a piece, which may continue the words `after`."""
        ...

    def glimpse(self, samples: Samples) -> Decoding:
        """Decode, cheaply, a piece that is still going on. `samples` only grows."""
        ...

    def recognise(self, samples: Samples) -> Decoding:
        """Decode the piece so far. More of it may yet follow."""
        ...
