"""A point of view, and how the world looks from it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats

WORLD_UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True, eq=False)
class View:
    """A viewport or camera. `forward` and `up` are unit vectors at right angles."""

    eye: Floats
    forward: Floats
    up: Floats
    fov_deg: float = 40.0  # vertical
    aspect: float = 16 / 9
    ortho_height: float | None = None  # the frame's height in scene units, when orthographic

    @classmethod
    def looking(
        cls, eye: ArrayLike, target: ArrayLike, fov_deg: float = 40.0, aspect: float = 16 / 9
    ) -> "View":
        """Return the upright view from `eye` toward `target`. Straight down, +Y is up."""
        origin = np.asarray(eye, float)
        forward = np.asarray(target, float) - origin
        forward /= np.linalg.norm(forward)
        right = np.cross(forward, WORLD_UP)
        length = np.linalg.norm(right)
        right = right / length if length > 1e-6 else np.array([1.0, 0.0, 0.0])
        return cls(origin, forward, np.cross(right, forward), fov_deg, aspect)

    @cached_property
    def right(self) -> Floats:
        """The world direction of the screen's right."""
        return np.cross(self.forward, self.up)

    @cached_property
    def level_axes(self) -> Floats:
        """Rows: right, away and up, as someone standing upright at the eye means them."""
        right = self.right * [1, 1, 0]
        if np.linalg.norm(right) < 1e-3:  # rolled on its side
            right = np.cross(self.forward, WORLD_UP)
        right = right / np.linalg.norm(right)
        return np.array([right, [-right[1], right[0], 0.0], WORLD_UP])

    def half_height(self, depth: Floats) -> Floats:
        """Return half the frame's height, in scene units, at each depth."""
        if self.ortho_height is not None:
            return np.full_like(depth, self.ortho_height / 2)
        return np.maximum(np.abs(depth), 1e-9) * math.tan(math.radians(self.fov_deg) / 2)

    def project(self, points: Floats) -> Floats:
        """Return x and y, from -1 to 1 inside the frame, and depth, in the last dimension."""
        local = (points - self.eye) @ np.array([self.right, self.up, self.forward]).T
        half = self.half_height(local[..., 2])
        local[..., 0] /= half * self.aspect
        local[..., 1] /= half
        return local
