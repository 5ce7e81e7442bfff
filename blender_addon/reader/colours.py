"""From the many colours on a thing to the one that a person would name."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from ...bishop.arrays import Floats

Rgb = tuple[float, float, float]  # sRGB
Palette = tuple[tuple[Rgb, float], ...]  # colours, each with its share of the surface

NO_COLOUR: Rgb = (math.nan, math.nan, math.nan)
MOST_COLOURS = 8
ALIKE = 0.085  # distance in Oklab, with lightness discounted, within which colours are one
LIGHTNESS = 0.5
SALIENCE = 4.0  # a red book with white pages is red: vivid colours count up to about twice


@lru_cache(maxsize=4096)
def to_srgb(linear: float) -> float:
    """Encode one channel of Blender's linear colour."""
    value = min(linear, 1.0) if linear > 0 else 0.0
    return 12.92 * value if value <= 0.0031308 else 1.055 * value ** (1 / 2.4) - 0.055


def rgb_of(linear: Iterable[float]) -> Rgb:
    """Return the sRGB of a linear colour, ignoring any alpha."""
    red, green, blue, *_ = linear
    return to_srgb(red), to_srgb(green), to_srgb(blue)


_LEVELS = np.linspace(0, 1, 256) ** 2.2
_ENCODED = np.array([to_srgb(level) for level in _LEVELS])


def to_linear(srgb: Floats) -> Floats:
    """Decode sRGB channels."""
    return np.interp(srgb, _ENCODED, _LEVELS)


def palette_of(linear: Floats) -> Palette:
    """Return the commonest colours among (samples, 4), where alpha is how much each one counts."""
    linear = np.nan_to_num(linear)
    rgb = np.interp(linear[:, :3], _LEVELS, _ENCODED)
    weights = linear[:, 3].clip(0.01, 1)
    cells = (rgb * 5.999).astype(int) @ [36, 6, 1]
    totals = np.bincount(cells, weights)
    best = np.argsort(-totals, kind="stable")[: min(MOST_COLOURS, np.count_nonzero(totals))]
    means = ((cells == best[:, None]) * weights) @ rgb / totals[best, None]
    shares = totals[best] / totals[best].sum()
    return tuple(
        ((r, g, b), s) for (r, g, b), s in zip(means.tolist(), shares.tolist(), strict=True)
    )


def blend(palettes: Iterable[tuple[Palette, float]]) -> Palette:
    """Return one palette for several surfaces, each with its area."""
    totals: dict[Rgb, float] = {}
    for palette, area in palettes:
        for rgb, share in palette:
            totals[rgb] = totals.get(rgb, 0.0) + share * area
    best = sorted(totals.items(), key=lambda item: (-item[1], item[0]))[: 2 * MOST_COLOURS]
    whole = sum(area for _, area in best) or 1.0
    return tuple((rgb, round(area / whole, 3)) for rgb, area in best)


@lru_cache(maxsize=4096)
def _oklab(rgb: Rgb) -> Rgb:
    r, g, b = (channel**2.2 for channel in rgb)
    long = (0.4122 * r + 0.5363 * g + 0.0514 * b) ** (1 / 3)
    medium = (0.2119 * r + 0.6807 * g + 0.1074 * b) ** (1 / 3)
    short = (0.0883 * r + 0.2817 * g + 0.6300 * b) ** (1 / 3)
    return (
        LIGHTNESS * (0.2105 * long + 0.7936 * medium - 0.0041 * short),
        1.9780 * long - 2.4286 * medium + 0.4506 * short,
        0.0259 * long + 0.7828 * medium - 0.8087 * short,
    )


@lru_cache(maxsize=4096)
def dominant(palette: Palette) -> Rgb:
    """Return the mean of the largest family of like colours. Red and white never make pink."""
    if len(palette) < 2:
        return palette[0][0] if palette else NO_COLOUR
    labs = [_oklab(rgb) for rgb, _ in palette]
    weights = [
        share * (1 + SALIENCE * math.hypot(*lab[1:]))
        for (_, share), lab in zip(palette, labs, strict=True)
    ]
    families = [
        [
            w * math.exp(-((math.dist(lab, other) / ALIKE) ** 4))
            for other, w in zip(labs, weights, strict=True)
        ]
        for lab in labs
    ]
    best = max(families, key=sum)
    total = sum(best) or 1.0
    red, green, blue = (
        sum(w * rgb[channel] for w, (rgb, _) in zip(best, palette, strict=True)) / total
        for channel in range(3)
    )
    return red, green, blue
