"""Colour words, as densities over colour that are estimated from the survey's samples."""

from functools import cache

import numpy as np

from ...lexicon.colours import Palette
from ...lexicon.loader import Parameters
from ..arrays import Floats
from .concept import TINY, length, sigmoid

LEVELS = 32  # for each channel, in the table of what each colour is called
BANDWIDTH, NAMED_WIDTH = 0.035, 0.09  # in Oklab, as stretched below
_STRETCH = np.array([0.55, 1.25, 1.25])  # hue decides a colour's name more than lightness does
_TO_LMS = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]])
_TO_LAB = np.array(
    [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]
)
SHADES = ("dark", "light", "vivid")


def oklab(rgb: Floats) -> Floats:
    """Return lightness and two opponent axes for sRGB colours."""
    rgb = np.clip(rgb, 0, 1)
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return np.cbrt(linear @ _TO_LMS.T).dot(_TO_LAB.T)


def difference(first: Floats, second: Floats) -> Floats:
    """Return how unlike sRGB colours look; about 0.1 separates two names."""
    return length((oklab(first) - oklab(second)) * _STRETCH)


class Namer:
    """Says how likely each basic word is for a colour, and remembers what it has worked out."""

    def __init__(self, palette: Palette) -> None:
        self.palette = palette
        samples = [oklab(np.array(palette.samples[word])) for word in palette.basic]
        self.lightness = {w: s[:, 0].mean() for w, s in zip(palette.basic, samples, strict=True)}
        self.points = np.vstack(samples) * _STRETCH
        counts = np.array([len(sample) for sample in samples])
        # A word with many names is commoner, but not in proportion.
        self.votes = np.repeat(np.diag(counts**-0.5), counts, axis=0)
        self.table = np.full((LEVELS**3, len(samples)), np.nan, np.float32)

    def chances(self, rgb: Floats) -> Floats:
        """Return, for each colour, each basic word's density as a share of the likeliest's."""
        steps = np.rint(np.clip(rgb, 0, 1) * (LEVELS - 1)).astype(int)
        cells = steps @ [LEVELS**2, LEVELS, 1]
        missing = np.isnan(self.table[cells, 0])
        if missing.any():
            new, first = np.unique(cells[missing], return_index=True)
            lab = oklab(steps[missing][first] / (LEVELS - 1)) * _STRETCH
            closeness = (2 * lab @ self.points.T - (self.points**2).sum(1)).astype(np.float32)
            closeness -= closeness.max(axis=1, keepdims=True)
            density = np.exp(np.maximum(closeness / (2 * BANDWIDTH**2), -30)) @ self.votes
            self.table[new] = density / density.max(axis=1, keepdims=True)
        return self.table[cells]


namer = cache(Namer)


def _hue_fit(name: str, rgb: Floats, palette: Palette, p: Parameters) -> Floats:
    """fit = chance ** sharp, or the share that a confusable word allows.

    A name that is not basic adds a Gaussian around its own colour to half of its family's fit.
    """
    family = palette.family.get(name)
    fit = np.zeros(len(rgb))
    if family is not None:
        passes = [
            1.0 if w == family else p.get(f"confusion.{family}.{w}", 0) for w in palette.basic
        ]
        fit = (namer(palette).chances(rgb) ** p["colour.sharp"] * np.minimum(passes, 1)).max(axis=1)
    if name == family:
        return fit
    near = np.exp(-0.5 * (difference(rgb, np.array(palette.rgb[name])) / NAMED_WIDTH) ** 2)
    return np.maximum(0.5 * fit + 0.5 * near * (fit > 0.5), near)


def colour_fit(
    words: tuple[str, ...], rgb: Floats, palette: Palette, p: Parameters
) -> tuple[Floats, Floats]:
    """Return the score and the fit of colours for words such as ("dark", "blue")."""
    coloured = ~np.isnan(rgb[:, 0])
    rgb = np.where(coloured[:, None], rgb, 0)
    names = [word for word in words if word not in SHADES]
    fits = [_hue_fit(name, rgb, palette, p) for name in names]
    score = fit = coloured * (np.max(fits, axis=0) if fits else 1.0)
    if not set(names) <= set(palette.basic):  # "navy" is said to tell one blue from another
        score = score**2
    if words[0] in SHADES:
        lab = oklab(rgb)
        usual = (
            namer(palette).lightness.get(palette.family.get(names[0], ""), 0.6) if names else 0.6
        )
        excess = {
            "dark": usual - lab[:, 0],
            "light": lab[:, 0] - usual,
            "vivid": 2 * (np.hypot(lab[:, 1], lab[:, 2]) - 0.12),
        }[words[0]]
        best = excess[fit >= 0.5 * fit.max(initial=0)].max(initial=-1)
        score = fit * p["colour.shade"] ** (np.maximum(best - excess, 0) / 0.1)
        fit = fit * sigmoid((excess + (0.15 if names else 0.03)) / 0.04)
        score = score * np.sqrt(fit / (fit.max(initial=0) + TINY))
    return score, fit
