"""What the makers share: random choices, colours and common parts."""

from collections.abc import Callable
from itertools import product

import numpy as np

from ....arrays import Floats
from ...form import Form
from .solids import box, lathe, rod

DARK, PALE, METAL = (0.1, 0.1, 0.12), (0.93, 0.92, 0.88), (0.6, 0.62, 0.65)
_CORNERS = list(product((-1, 1), repeat=2))


class Dice:
    """One model's random choices. Calling it gives a number between two others."""

    def __init__(self, seed: list[int]) -> None:
        self.rng = np.random.default_rng(seed)
        self.paint, self.trim = self.colour(), self.colour()
        self.wood = np.array([0.75, 0.52, 0.32]) * self(0.5, 1.15)
        self.green = np.array([self(0.15, 0.45), self(0.45, 0.7), self(0.12, 0.3)])
        self.sides = int(self.rng.choice((8, 12, 24)))

    def __call__(self, low: float = 0.0, high: float = 1.0) -> float:
        return float(self.rng.uniform(low, high))

    def colour(self) -> Floats:
        """Return any colour that is not too vivid."""
        return 0.4 * self() + 0.6 * self.rng.random(3)

    def count(self, low: int, high: int) -> int:
        """Return a whole number from `low` to `high`."""
        return int(self.rng.integers(low, high + 1))


Maker = Callable[[Dice], list[Form]]
MAKERS: list[tuple[str, str, Maker]] = []


def makes(noun: str, qualifier: str = "") -> Callable[[Maker], Maker]:
    def note(maker: Maker) -> Maker:
        MAKERS.append((noun, qualifier, maker))
        return maker

    return note


def frame(width: float, height: float, bar: float, depth: float, colour: Floats) -> list[Form]:
    sides = [box((bar, depth, height), (x * (width - bar) / 2, 0, 0), colour) for x in (-1, 1)]
    return sides + [box((width, depth, bar), (0, 0, z), colour) for z in (0, height - bar)]


def legs(width: float, depth: float, height: float, d: Dice, splay: float = 1.0) -> list[Form]:
    radius, sides = d(0.02, 0.05), d.rng.choice((4, 8))
    feet = np.array([(x * width / 2, y * depth / 2, 0) for x, y in _CORNERS])
    return [rod(foot * splay, np.add(foot, (0, 0, height)), radius, d.wood, sides) for foot in feet]


def vessel(profile: list[tuple[float, float]], d: Dice) -> Form:
    """Return an open container with the given outside."""
    inside = [(0.88 * radius, max(height, 0.06)) for radius, height in profile[::-1]]
    return lathe([(0, 0), *profile, *inside, (0, 0.06)], d.paint, d.sides)


def shade(radius: float, bottom: float, d: Dice) -> Form:
    return lathe([(radius, bottom), (radius * d(0.4, 0.8), bottom + radius * d(1, 1.5))], PALE)
