"""Fitting the resolver's parameters to descriptions with known answers.

The parameters move, in log space, by one Fisher-scoring step from their starting values, under a
Gaussian prior. The step needs only each case's gradient at the start, so leaving a scene out is a
matter of leaving out its rows, and every fold is a true fit that never saw that scene's answers.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from bishop_voice.bishop.arrays import Bools, Floats
from bishop_voice.bishop.grounding.deciding import FAINT, Decision
from bishop_voice.bishop.grounding.resolver import Parse, Resolver
from bishop_voice.bishop.language.tokens import tokenize
from bishop_voice.lexicon.loader import load_lexicon, starting_values, with_parameters
from tqdm import tqdm

from .corpora import Case

NUDGE = 0.25  # in log units, for finite differences
PRIOR = 0.25  # the standard deviation of a parameter's log about its starting value
ANGLES = 0.08  # the same for thresholds in degrees, where a small factor means much
SHARPEN = 1.8  # scores are flatter than chances; without this, the fit only sharpens them
LAPSE = 0.05  # the share of descriptions that are simply wrong
SCALE = "confidence.scale"
# Descriptions that all have an answer can't say when to refuse, so what guards edits is not fitted.
FIXED = {
    "facing": ("act.", "doubt.", "confidence."),
    "viewport": (
        "act.",
        "doubt.",
        "confidence.",
        "sense.",
        "confusion.",
        "seen.",
        "name.",
        "colour.",
    ),
}


class _Noting(dict[str, float]):
    """Parameters that note which of them are read."""

    read: set[str]

    def __getitem__(self, key: str) -> float:
        self.read.add(key)
        return super().__getitem__(key)

    def get(self, key: str, default: float) -> float:  # pyright: ignore[reportIncompatibleMethodOverride]
        return self[key] if key in self else default  # noqa: SIM401


def resolver_with(setting: str, parameters: dict[str, float]) -> Resolver:
    """Return a resolver that uses these parameters in one setting."""
    return Resolver(lexicon=with_parameters(load_lexicon(), setting, parameters))


def _likelihood(decision: Decision, case: Case) -> float:
    scores = None if decision.scores is None else decision.scores**SHARPEN
    chance = 0.0 if scores is None else scores[case.target] / (scores.sum() + 1e-30)
    return float(np.log(chance + LAPSE))


def _logistic(features: Floats, right: Bools, start: Floats) -> Floats:
    """Fit by Newton's method, held gently to the starting weights."""
    weights = start.copy()
    for _ in range(30):
        chance = 1 / (1 + np.exp(-features @ weights))
        curvature = (features.T * (chance * (1 - chance))) @ features + 8 * np.eye(len(start))
        weights += np.linalg.solve(curvature, features.T @ (right - chance) - 8 * (weights - start))
    return weights


@dataclass
class Fitter:
    """The gradients of one setting's cases, from which any subset of them can be fitted."""

    setting: str
    cases: Sequence[Case]

    def __post_init__(self) -> None:
        self.start = starting_values()[self.setting]
        self.keys = [
            k for k, v in self.start.items() if v and not k.startswith(FIXED[self.setting])
        ]
        self.gradients = np.zeros((len(self.cases), len(self.keys)))
        noting = _Noting(self.start)
        noting.read = set()
        resolver = resolver_with(self.setting, noting)
        self.parses: list[Parse] = []
        for at, case in enumerate(
            tqdm(self.cases, f"Gradients, {self.setting}", leave=False, disable=None)
        ):
            parse = resolver.parse(tokenize(case.text, marks=True), case.scene)
            self.parses.append(parse)
            if not parse.readings or (case.context.gone is not None and "that" in parse.words):
                continue
            noting.read.clear()
            base = _likelihood(resolver.decide(parse, case.scene, case.context), case)
            for key in noting.read.intersection(self.keys):
                noting[key] = self.start[key] * np.exp(NUDGE)
                moved = _likelihood(resolver.decide(parse, case.scene, case.context), case)
                self.gradients[at, self.keys.index(key)] = (moved - base) / NUDGE
                noting[key] = self.start[key]

    def fit(self, used: Bools) -> dict[str, float]:
        """Return the parameters fitted to the cases marked as used."""
        gradients = np.clip(self.gradients[used], -3, 3)
        information = gradients.T @ gradients + np.diag(
            [(ANGLES if k.endswith("limit") else PRIOR) ** -2 for k in self.keys]
        )
        step = np.clip(np.linalg.solve(information, gradients.sum(axis=0)), -1.5, 1.5)
        moved = {
            key: self.start[key] * float(np.exp(s)) for key, s in zip(self.keys, step, strict=True)
        }
        parameters = self.start | moved
        return parameters | self._calibrated(parameters, used)

    def _calibrated(self, parameters: dict[str, float], used: Bools) -> dict[str, float]:
        """Return the confidence's scale and powers, by logistic regression on being right."""
        keys = [
            k for k, v in self.start.items() if k.startswith("confidence.") and v and k != SCALE
        ]
        resolver, features, right = resolver_with(self.setting, parameters), [], []
        for case, parse, use in zip(self.cases, self.parses, used, strict=True):
            if use and parse.readings:
                found, evidence, _ = resolver.decide(parse, case.scene, case.context)
                if evidence and found.status != "none":
                    values = [max(evidence[key.partition(".")[2]], FAINT) for key in keys]
                    features.append([1.0, *np.log(values)])
                    right.append(found.ranked[0] == case.target)
        start = np.array([np.log(self.start[SCALE]), *(self.start[key] for key in keys)])
        bias, *powers = _logistic(np.array(features), np.array(right), start)
        return {SCALE: float(np.exp(bias))} | {
            k: max(float(v), 0.0) for k, v in zip(keys, powers, strict=True)
        }
