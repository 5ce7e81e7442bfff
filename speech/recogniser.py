"""What every recogniser is told, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from .audio import Samples

NAME = "<name>"  # in a sample sentence, stands for the name of any thing in the scene


@dataclass(frozen=True)
class Language:
    """What is likely to be said, whatever the scene. It tilts recognition, and forbids nothing."""

    sentences: tuple[str, ...] = ()  # lower-case samples, in about their true proportions
    classes: tuple[tuple[str, ...], ...] = ()  # each a stand-in such as "<colour>", then its words
    words: tuple[str, ...] = ()  # others that are known, though no sample holds them


@dataclass(frozen=True)
class Hypothesis:
    """One guess at what was said."""

    text: str
    score: float = 0.0  # log odds against the best guess, given sound and language; at most 0
    strain: float = 0.0  # by sound alone, log odds of the unbiased guess against this; at least 0


class Recogniser(Protocol):
    """Turns one piece of speech after another into hypotheses."""

    def expect(self, language: Language, names: Sequence[str]) -> None:
        """Lean toward this language, and toward these names, as spoken, of the scene's things."""
        ...

    def begin(self, after: str) -> None:
        """Start a piece, which may continue the words `after`."""
        ...

    def glimpse(self, samples: Samples) -> str:
        """Return, cheaply, the words of a piece that is still going on. `samples` only grows."""
        ...

    def recognise(self, samples: Samples) -> list[Hypothesis]:
        """Return hypotheses for the piece so far, best first. More of it may yet follow."""
        ...
