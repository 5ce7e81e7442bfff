"""A few solids, from which simple models can be put together."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ....arrays import Floats
from ...form import Form


def _skin(rings: Floats, colour: ArrayLike) -> Form:
    """Join closed rings of points, shaped (rings, points, 3), each to the next."""
    grid = np.arange(rings.size // 3).reshape(rings.shape[:2])
    beside = np.roll(grid, 1, 1)
    halves = (grid[:-1], beside[:-1], grid[1:]), (beside[:-1], beside[1:], grid[1:])
    faces = np.concatenate([np.stack(half, -1).reshape(-1, 3) for half in halves])
    return Form(
        rings.reshape(-1, 3), faces, np.broadcast_to(np.asarray(colour, float), faces.shape)
    )


def lathe(
    profile: Sequence[tuple[float, float]] | Floats, colour: ArrayLike, sides: int = 14
) -> Form:
    """Spin (radius, height) pairs about Z."""
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    radius, height = np.array(profile, float).T[..., None]
    rings = np.broadcast_arrays(radius * np.cos(angles), radius * np.sin(angles), height)
    return _skin(np.stack(rings, -1), colour)


def drum(radius: float, bottom: float, top: float, colour: ArrayLike, sides: int = 14) -> Form:
    """Return an upright closed cylinder."""
    return lathe([(0, bottom), (radius, bottom), (radius, top), (0, top)], colour, sides)


def box(size: ArrayLike, foot: ArrayLike, colour: ArrayLike) -> Form:
    """Return a box whose underside is centred on `foot`."""
    return drum(0.5**0.5, 0, 1, colour, 4).moved(np.diag(np.asarray(size)), np.asarray(foot))


def blob(
    radii: ArrayLike, centre: ArrayLike, colour: ArrayLike, sides: int = 10, square: float = 1
) -> Form:
    """Return an ellipsoid, which becomes a rounded box as `square` falls toward 0."""
    angles = np.linspace(0, np.pi, sides // 2 + 2)
    ball = lathe(np.stack([np.sin(angles), -np.cos(angles)], 1), colour, sides)
    points = np.sign(ball.points) * np.abs(ball.points).round(9) ** square
    return Form(points * np.asarray(radii) + np.asarray(centre), ball.faces, ball.colours)


def rod(start: ArrayLike, end: ArrayLike, radius: float, colour: ArrayLike, sides: int = 6) -> Form:
    """Return a cylinder between two points."""
    along = np.subtract(end, start)
    across = np.linalg.svd(along[None])[2][1:]
    return drum(radius, 0, 1, colour, sides).moved(np.array([*across, along]).T, np.asarray(start))


def pipe(points: ArrayLike, radius: float, colour: ArrayLike) -> list[Form]:
    """Return rods that join points in order."""
    path = np.asarray(points, float)
    return [rod(path[at], path[at + 1], radius, colour) for at in range(len(path) - 1)]


def arc(radius: float, start: float, end: float, centre: ArrayLike, steps: int = 8) -> Floats:
    """Return points on a circle that stands in the XZ plane, between two angles in degrees."""
    angles = np.radians(np.linspace(start, end, steps))
    return radius * np.stack([np.cos(angles), 0 * angles, np.sin(angles)], 1) + np.asarray(centre)


def leaning(form: Form, degrees: float, offset: ArrayLike = (0, 0, 0)) -> Form:
    """Tip a form about X, so that its top goes toward +Y, then shift it."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return form.moved(np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]]), np.asarray(offset))
