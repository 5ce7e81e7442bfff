"""Choosing among hypotheses by how well each grounds in the scene."""

import math
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, Protocol, TypeVar

from ...grounding.resolution import Resolution
from ...language.numbers import VALUES
from ...language.tokens import tokenize
from ..outcome import Outcome

Meaning = TypeVar("Meaning")

# The most that making sense can add to a hypothesis's log odds. It is bounded, so that clear
# words about a thing that is not there are never bent into words about one that is.
SENSE = 5.0
MOST_TRIED = 6


class Guess(Protocol):
    """One hypothesis of a recogniser."""

    @property
    def text(self) -> str: ...

    @property
    def score(self) -> float:
        """Log odds against the best guess."""
        ...

    @property
    def strain(self) -> float:
        """By sound alone, the log odds of an unbiased recogniser's guess against this one."""
        ...


class Wording(NamedTuple):
    """A guess made here, out of a recogniser's."""

    text: str
    score: float = 0.0
    strain: float = 0.0


def outcome_sense(outcome: Outcome) -> float:
    """Return how much sense an outcome makes, from 0 to 1."""
    if not outcome.complete:
        return 0.45 if len(outcome.heard.split()) > 1 else 0.1
    if outcome.kind == "command":
        return 0.5 + 0.5 * outcome.fit
    return {"question": 0.3 + 0.3 * outcome.fit, "refusal": 0.15, "ignored": 0.0}[outcome.kind]


def resolution_sense(resolution: Resolution) -> float:
    """Return how much sense a description makes, from 0 to 1."""
    if not resolution.complete or resolution.status == "none":
        return 0.0
    if resolution.status == "resolved":
        return 0.5 + 0.5 * resolution.fit * 0.6 ** len(resolution.skipped)
    return 0.3 + 0.3 * resolution.fit


def rank(
    guesses: Sequence[Guess],
    understand: Callable[[Guess], Meaning],
    sense: Callable[[Meaning], float],
    within: Callable[[Meaning], float] = lambda _: 0.0,
) -> list[tuple[float, Guess, Meaning]]:
    """Return (merit, guess, meaning), best first.

    Parsing takes time, so guesses that could not come `within` that much of the best are left out.
    """
    ranked: list[tuple[float, Guess, Meaning]] = []
    bar = -math.inf
    for guess in sorted(guesses, key=lambda guess: -guess.score)[:MOST_TRIED]:
        if guess.score + SENSE <= bar:
            break
        meaning = understand(guess)
        ranked.append((guess.score + SENSE * sense(meaning), guess, meaning))
        ranked.sort(key=lambda entry: -entry[0])
        bar = ranked[0][0] - within(ranked[0][2])
    return ranked


def favouring(guesses: Sequence[Guess], expected: Collection[str], odds: float) -> list[Guess]:
    """Raise the odds of the guesses that are just what the dialogue is waiting for."""
    wanted = {*expected, *(str(VALUES[word]) for word in expected if word in VALUES)}
    return [
        Wording(guess.text, guess.score + odds, max(0.0, guess.strain - odds))
        if " ".join(tokenize(guess.text)) in wanted
        else guess
        for guess in guesses
    ]


def fuse(earlier: Sequence[Guess], later: Sequence[Guess]) -> list[Wording]:
    """Return the best ways to join two pieces of speech into one utterance."""
    joined = [
        Wording(
            f"{first.text.rstrip('.,?!- ')} {second.text[:1].lower()}{second.text[1:]}".strip(),
            first.score + second.score,
            max(first.strain, second.strain),
        )
        for first in earlier
        for second in later
    ]
    return sorted(joined, key=lambda wording: -wording.score)[:MOST_TRIED]
