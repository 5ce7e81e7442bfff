"""IMAGINET's loss, its gradient, and Adam. The network is small enough for NumPy."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ...arrays import Floats, Ints
from ..imaginet import CEILING, STEEPNESS, Imaginet, Trace, log_softmax, times

Batch = tuple[Ints, Floats]  # tokens shaped (steps, batch), and each sentence's picture vector
Shown = Callable[[range], Iterable[int]]  # may wrap the steps in a progress bar
_RATE = 3e-3
_LONGEST_GRADIENT = 2.0


def untrained(
    words: Sequence[str], width: int, rng: np.random.Generator, embedding: int, units: int
) -> Imaginet:
    """Return a network with random weights, for picture vectors of `width` numbers."""
    weights = {"embedding": rng.normal(0, 0.3, (len(words), embedding))}
    for pathway, outputs in (("visual", width), ("textual", len(words))):
        weights |= {
            f"{pathway}.input": rng.normal(0, embedding**-0.5, (embedding, 3 * units)),
            f"{pathway}.gates": rng.normal(0, 0.3 * units**-0.5, (units, 2 * units)),
            f"{pathway}.candidate": rng.normal(0, 0.5 * units**-0.5, (units, units)),
            f"{pathway}.bias": np.repeat([0.0, 0.0, 0.3], units),
            f"{pathway}.out": rng.normal(0, 0.3 * units**-0.5, (units, outputs)),
            f"{pathway}.base": np.zeros(outputs),
        }
    return Imaginet(tuple(words), {name: w.astype(np.float32) for name, w in weights.items()})


def _summed(inputs: Floats, errors: Floats) -> Floats:
    """Return a matrix's gradient, summed over steps and the batch."""
    return inputs.reshape(-1, inputs.shape[-1]).T @ errors.reshape(-1, errors.shape[-1])


def _backward(
    net: Imaginet, pathway: str, tokens: Ints, trace: Trace, errors: Floats
) -> dict[str, Floats]:
    """Carry errors in the outputs of the last len(errors) steps back through time."""
    w, (states, gates, candidates) = net.weights, trace
    units = states.shape[-1]
    wrong = np.zeros_like(candidates)
    wrong[-len(errors) :] = times(errors, w[f"{pathway}.out"].T)
    driven = np.zeros((*tokens.shape, 3 * units), states.dtype)
    carried = np.zeros_like(states[0])
    for step in reversed(range(len(tokens))):
        carried = carried + wrong[step]
        state, candidate, gate = states[step], candidates[step], gates[step]
        update, reset = np.split(gate, 2, 1)
        at_candidate = carried * update * ((candidate > 0) & (candidate < CEILING))
        at_kept = at_candidate @ w[f"{pathway}.candidate"].T
        at_gates = np.hstack([carried * (candidate - state), at_kept * state])
        at_gates *= STEEPNESS * gate * (1 - gate)
        driven[step] = np.hstack([at_gates, at_candidate])
        carried = carried * (1 - update) + at_kept * reset + at_gates @ w[f"{pathway}.gates"].T
    embedding = np.zeros_like(w["embedding"])
    np.add.at(embedding, tokens, times(driven, w[f"{pathway}.input"].T))
    kept = gates[..., units:] * states[:-1]
    return {
        "embedding": embedding,
        f"{pathway}.input": _summed(w["embedding"][tokens], driven),
        f"{pathway}.gates": _summed(states[:-1], driven[..., : 2 * units]),
        f"{pathway}.candidate": _summed(kept, driven[..., 2 * units :]),
        f"{pathway}.bias": driven.sum((0, 1)),
        f"{pathway}.out": _summed(states[-len(errors) :], errors),
        f"{pathway}.base": errors.sum((0, 1)),
    }


def loss_and_gradient(net: Imaginet, batch: Batch, alpha: float) -> tuple[float, dict[str, Floats]]:
    """Return alpha * cross-entropy + (1 - alpha) * mean squared error, and its gradient."""
    tokens, targets = batch
    loss, gradient = 0.0, {}
    if alpha < 1:
        trace = net.run("visual", tokens)
        miss = net.output("visual", trace.states[-1:]) - targets
        loss += (1 - alpha) * float((miss**2).mean())
        gradient = _backward(net, "visual", tokens, trace, miss * (2 * (1 - alpha) / miss.size))
    if alpha > 0:
        trace = net.run("textual", tokens)
        logs = log_softmax(net.output("textual", trace.states[1:]))
        right = (*np.indices(tokens.shape), np.roll(tokens, -1, 0))
        loss -= alpha * float(logs[right].mean())
        errors = np.exp(logs)
        errors[right] -= 1
        textual = _backward(net, "textual", tokens, trace, errors * (alpha / tokens.size))
        textual["embedding"] += gradient.get("embedding", 0)
        gradient |= textual
    return loss, gradient


def descend(
    net: Imaginet, batch: Callable[[], Batch], alpha: float, steps: int, shown: Shown
) -> None:
    """Train the network in place, at a rate that warms up and then falls to zero."""
    means = {name: np.zeros_like(w) for name, w in net.weights.items()}
    squares = {name: np.zeros_like(w) for name, w in net.weights.items()}
    for step in shown(range(steps)):
        gradient = loss_and_gradient(net, batch(), alpha)[1]
        length = sum(float(np.vdot(part, part)) for part in gradient.values()) ** 0.5
        shrink = _LONGEST_GRADIENT / max(length, _LONGEST_GRADIENT)
        rate = _RATE * min((step + 1) / 100, 1) * (1 - step / steps)
        for name, part in gradient.items():
            # The small constant keeps unused words' moments from decaying into slow denormals.
            part = part * shrink + 1e-15
            means[name] += 0.1 * (part - means[name])
            squares[name] += 0.01 * (part * part - squares[name])
            net.weights[name] -= rate * means[name] / (np.sqrt(squares[name]) + 1e-8)
