"""IMAGINET (Chrupała, Kádár and Alishahi, 2015): one embedding table that feeds two GRUs.

The visual pathway maps its last state to a picture's vector. The textual pathway predicts each
next word.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints

BOUNDARY, UNKNOWN = "<s>", "<?>"  # the first two words of every vocabulary
STEEPNESS = 3.75  # of the gates
CEILING = 5.0  # of the rectifier


class Trace(NamedTuple):
    """A GRU's run, shaped (steps, batch, units). `states` also holds the state before the first."""

    states: Floats
    gates: Floats  # update, then reset
    candidates: Floats


def log_softmax(values: Floats) -> Floats:
    """Return log probabilities along the last axis."""
    shifted = values - values.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))


def times(values: Floats, matrix: Floats) -> Floats:
    """Multiply the last axis by a matrix, in one call to BLAS."""
    return (values.reshape(-1, values.shape[-1]) @ matrix).reshape(*values.shape[:-1], -1)


@dataclass(frozen=True, eq=False)
class Imaginet:
    """Weights are `embedding`, and for each pathway `.input .gates .candidate .bias .out .base`."""

    words: tuple[str, ...]
    weights: dict[str, Floats]

    @cached_property
    def index(self) -> dict[str, int]:
        """Each word's row in the embedding table."""
        return {word: row for row, word in enumerate(self.words)}

    def tokens(self, words: Sequence[str]) -> list[int]:
        """Return the rows for a sentence, after the boundary that starts it."""
        return [0, *(self.index.get(word, 1) for word in words)]

    def run(self, pathway: str, tokens: Ints) -> Trace:
        """Run one GRU over tokens shaped (steps, batch).

        h' = (1 - z) h + z clip(W x + U (r h), 0, 5), where z and r are steep sigmoids of x and h.
        """
        w = self.weights
        units = len(w[f"{pathway}.gates"])
        driven = times(w["embedding"][tokens], w[f"{pathway}.input"]) + w[f"{pathway}.bias"]
        states = np.zeros((len(tokens) + 1, tokens.shape[1], units), driven.dtype)
        gates, candidates = driven[..., : 2 * units].copy(), driven[..., 2 * units :].copy()
        for step, state in enumerate(states[:-1]):
            gates[step] += state @ w[f"{pathway}.gates"]
            gates[step] = 0.5 + 0.5 * np.tanh(STEEPNESS / 2 * gates[step])
            update, reset = np.split(gates[step], 2, 1)
            candidates[step] += (reset * state) @ w[f"{pathway}.candidate"]
            np.clip(candidates[step], 0, CEILING, out=candidates[step])
            states[step + 1] = state + update * (candidates[step] - state)
        return Trace(states, gates, candidates)

    def output(self, pathway: str, states: Floats) -> Floats:
        """Map states to picture vectors (visual), or to the next word's logits (textual)."""
        return times(states, self.weights[f"{pathway}.out"]) + self.weights[f"{pathway}.base"]

    def states(self, pathway: str, sentences: Sequence[Sequence[str]]) -> Floats:
        """Return a pathway's last state for each sentence."""
        lengths = np.array([len(sentence) for sentence in sentences])
        last = np.zeros((len(sentences), len(self.weights[f"{pathway}.gates"])), np.float32)
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            tokens = np.array([self.tokens(sentences[int(row)]) for row in rows]).T
            last[rows] = self.run(pathway, tokens).states[-1]
        return last

    def imagine(self, sentences: Sequence[Sequence[str]]) -> Floats:
        """Return the picture vector that each sentence calls to mind."""
        return self.output("visual", self.states("visual", sentences))

    def log_probability(self, words: Sequence[str]) -> float:
        """Return the textual pathway's log probability of a whole sentence."""
        tokens = np.array(self.tokens(words))
        logits = self.output("textual", self.run("textual", tokens[:, None]).states[1:, 0])
        return float(log_softmax(logits)[np.arange(len(tokens)), np.roll(tokens, -1)].sum())
