"""A scanline rasteriser in NumPy.

Drawing here, and not in Blender, needs no graphics driver, touches nothing in the user's file,
and gives the same picture on every machine.
"""

import numpy as np

from ..arrays import Floats, Ints

_LEVELS = 1 << 20  # steps of nearness
_MOST_FRAGMENTS = 1 << 21  # in one batch, which bounds the memory that overdraw takes


def _runs(counts: Ints) -> Ints:
    """Count up from zero within each run: 2 and 3 give 0 1 0 1 2."""
    ends = np.cumsum(counts)
    return np.arange(ends[-1]) - np.repeat(ends - counts, counts)


def rasterise(x: Floats, y: Floats, near: Floats, size: int) -> tuple[Ints, Floats]:
    """Return the nearest triangle at each pixel (-1 for none), and its nearness.

    Each argument is shaped (3, triangles). Pixel centres lie at whole numbers, and `near` runs
    from 0 to 1.
    """
    top, bottom = np.ceil(y.min(0)).clip(0, size), np.ceil(y.max(0)).clip(0, size)
    widths = np.ceil(x.max(0)).clip(0, size) - np.ceil(x.min(0)).clip(0, size)
    boxes = (bottom - top) * widths
    drawn = np.flatnonzero(boxes > 0)
    # Nearness sits in the high bits and the triangle in the low, so one maximum finds both.
    buffer = np.full(size * size, -1, np.int64)
    batches = np.cumsum(boxes[drawn], dtype=float) // _MOST_FRAGMENTS
    for faces in np.split(drawn, np.flatnonzero(np.diff(batches)) + 1) if len(drawn) else ():
        order = np.argsort(y[:, faces], axis=0)
        corners = (np.take_along_axis(values[:, faces], order, 0) for values in (x, y, near))
        _fill(buffer, size, faces, *corners)
    buffer = buffer.reshape(size, size)
    faces = np.where(buffer < 0, -1, buffer & 0xFFFFFFFF)
    return faces, (buffer >> 32).clip(0).astype(np.float32) / _LEVELS


def _fill(buffer: Ints, size: int, faces: Ints, *corners: Floats) -> None:
    """Draw triangles whose corners are sorted from top to bottom."""
    x, y, near = corners
    top = np.ceil(y[0]).clip(0, size).astype(np.int64)
    heights = np.ceil(y[2]).clip(0, size).astype(np.int64) - top
    owner = np.repeat(np.arange(len(faces)), heights)
    rows = top[owner] + _runs(heights)

    def crossing(start: Ints, end: Ints) -> tuple[Floats, Floats]:
        first, last = start * len(faces) + owner, end * len(faces) + owner
        along = (rows - y.take(first)) / np.maximum(y.take(last) - y.take(first), 1e-9)
        return (
            x.take(first) + along * (x.take(last) - x.take(first)),
            near.take(first) + along * (near.take(last) - near.take(first)),
        )

    lower = (rows >= y[1][owner]).astype(np.int64)
    long_x, long_near = crossing(np.array(0), np.array(2))
    short_x, short_near = crossing(lower, lower + 1)
    left = np.ceil(np.minimum(long_x, short_x)).clip(0, size).astype(np.int64)
    lengths = np.ceil(np.maximum(long_x, short_x)).clip(0, size).astype(np.int64) - left
    slope = (short_near - long_near) / np.where(lengths > 0, short_x - long_x, 1)
    first = ((long_near + slope * (left - long_x)) * _LEVELS).astype(np.int64) << 32 | faces[owner]
    step = np.where(lengths > 1, slope * _LEVELS, 0).astype(np.int64) << 32
    across = _runs(lengths)
    pixels = np.repeat(rows * size + left, lengths) + across
    np.maximum.at(buffer, pixels, np.repeat(first, lengths) + np.repeat(step, lengths) * across)
