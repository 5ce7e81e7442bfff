"""Oriented boxes in the world, for single objects and for assemblies."""

import numpy as np

from ...bishop.arrays import Bools, Floats, Ints
from .forms import CENTRE, FRAME, HALF
from .shapes import cross, length, unit

MOST_PAIRS = 4_000_000


def _orthonormal(axes: Floats) -> Floats:
    """Return unit axes at right angles, close to ones that may be sheared or scaled to nothing."""
    x, y, z = unit(axes).swapaxes(0, 1)
    z = np.where(length(z)[:, None] > 0.5, z, unit(cross(x, y)))
    y = np.where(length(y)[:, None] > 0.5, y, cross(z, x))
    x = unit(cross(y, z))
    frames = np.stack([x, cross(z, x), z], 1)
    frames[length(x) < 0.5] = np.eye(3)
    return frames


def backs(matrices: Floats, aimed: Bools) -> Floats:
    """Return the way that each object's back faces: its +Y, or +Z for a light or a camera.

    Importers turn Y-up models by a right angle. Then Y is what points up, and Z tells the back.
    """
    y, z = unit(matrices[:, :3, 1]), unit(matrices[:, :3, 2])
    y_is_up = np.abs(y[:, 2:]) > np.maximum(np.abs(z[:, 2:]), 0.7)
    upended = np.where(aimed[:, None], z, -np.sign(y[:, 2:]) * z)
    return np.where(y_is_up, upended, y)


def upright(frames: Floats, back: Floats) -> Floats:
    """Reorder and flip axes, so that the third points most nearly up and the second back."""
    rows = np.arange(len(frames))
    tallest = (np.abs(frames[:, :, 2]) + np.array([0, 0, 1e-3])).argmax(1)
    z = frames[rows, tallest]
    z = np.where(z[:, 2:] < 0, -z, z)
    along = (frames @ back[..., None])[..., 0]
    fit = np.abs(along) + np.array([0, 1e-3, 0])
    fit[rows, tallest] = -1
    nearest = fit.argmax(1)
    y = frames[rows, nearest] * np.where(along[rows, nearest] < 0, -1, 1)[:, None]
    return np.stack([cross(y, z), y, z], 1)


def place(numbers: Floats, matrices: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the centres, the three half-edges and the axes of forms, moved by their matrices."""
    turn = matrices[:, :3, :3].swapaxes(1, 2)
    directions = numbers[:, FRAME] @ turn
    centre = (numbers[:, CENTRE, None] @ turn)[:, 0] + matrices[:, :3, 3]
    return centre, directions * numbers[:, HALF, :, None], _orthonormal(directions)


def reach(edges: Floats, axes: Floats, round_: Bools) -> Floats:
    """Return half the extent along each axis. A ball's is the same however its box is turned."""
    spans = axes @ edges.swapaxes(1, 2)
    return np.where(round_[:, None], length(spans), np.abs(spans) @ np.ones(3))


def enclose(
    starts: Ints, centre: Floats, edges: Floats, round_: Bools, axes: Floats
) -> tuple[Floats, Floats]:
    """Return the centre and size, along `axes`, of each run of boxes that begins at `starts`."""
    each = axes.repeat(np.diff(starts, append=len(centre)), 0)
    along, half = (each @ centre[..., None])[..., 0], reach(edges, each, round_)
    low, high = np.minimum.reduceat(along - half, starts), np.maximum.reduceat(along + half, starts)
    return (((low + high) / 2)[:, None] @ axes)[:, 0], high - low


def runs(starts: Ints, counts: Ints) -> Ints:
    """Return the ranges that begin at `starts`, one after another."""
    return np.arange(counts.sum()) + np.repeat(starts - np.cumsum(counts) + counts, counts)


def touching(a: Floats, b: Floats) -> tuple[Ints, Ints]:
    """Return the pairs of world-aligned boxes that meet. A box is six numbers: low, then high.

    `b` is sorted into strips as wide as any box, so that each of `a` looks only at what is near.
    """
    if not len(a) or not len(b):
        return np.zeros(0, int), np.zeros(0, int)
    both = np.vstack([a, b])
    width = max(float((both[:, 3:5] - both[:, :2]).max()), 1e-9)
    cells = (both[:, :2] - both[:, :2].min(0)) / width
    stride = np.ceil(cells[:, 0].max()) + 3
    keys = np.floor(cells[:, 1]) * stride + cells[:, 0]
    order = np.argsort(keys[len(a) :], kind="stable")
    sought = (keys[: len(a), None] + stride * np.array([-1, 0, 1])).ravel()
    first, last = (np.searchsorted(keys[len(a) :][order], sought + d) for d in (-1.001, 1.001))
    counts = last - first if (last - first).sum() < MOST_PAIRS else 0 * first
    i, j = np.repeat(np.arange(len(sought)) // 3, counts), order[runs(first, counts)]
    for axis in range(3):
        meet = (a[i, axis] <= b[j, axis + 3]) & (b[j, axis] <= a[i, axis + 3])
        i, j = i[meet], j[meet]
    return i, j
