"""Smooth-edged shapes, lines and text in a region's pixels."""

import blf
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ....bishop.arrays import Floats

Colour = tuple[float, float, float, float]

_FONT = 0
_ARC = 7  # points on each corner
_ANGLES = (np.arange(4)[:, None] + np.linspace(0, 1, _ARC)).ravel() * np.pi / 2
_OUTWARD = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
_QUADRANT = np.repeat([[1, 1], [-1, 1], [-1, -1], [1, -1]], _ARC, axis=0)
_N = len(_ANGLES)
# The inner ring is filled; between it and the outer ring, the colour fades over one pixel.
_TRIANGLES = np.array(
    [(0, i, i + 1) for i in range(1, _N - 1)]
    + [(i, _N + i, _N + (i + 1) % _N) for i in range(_N)]
    + [(i, _N + (i + 1) % _N, (i + 1) % _N) for i in range(_N)],
    np.int32,
)


def plates(centres: Floats, sizes: Floats, radius: float, colour: Colour) -> gpu.types.GPUBatch:
    """Return rounded rectangles, ready to `fill`. Both arrays are (n, 2)."""
    half = np.reshape(sizes, (-1, 1, 2)) / 2
    radii = np.minimum(radius, half.min(axis=2, keepdims=True))
    pivots = np.reshape(centres, (-1, 1, 2)) + _QUADRANT * (half - radii)
    rings = np.concatenate([pivots + _OUTWARD * (radii + edge) for edge in (-0.5, 0.5)], axis=1)
    colours = np.tile(np.array(colour, np.float32), (len(rings), 2 * _N, 1))
    colours[:, _N:, 3] = 0
    indices = _TRIANGLES + np.arange(len(rings), dtype=np.int32)[:, None, None] * (2 * _N)
    shader = gpu.shader.from_builtin("SMOOTH_COLOR")
    content = {"pos": _in_space(rings), "color": colours.reshape(-1, 4)}
    return batch_for_shader(shader, "TRIS", content, indices=indices.reshape(-1, 3))


def fill(*shapes: gpu.types.GPUBatch) -> None:
    """Draw what `plates` has made."""
    shader = gpu.shader.from_builtin("SMOOTH_COLOR")
    gpu.state.blend_set("ALPHA")
    for shape in shapes:
        shape.draw(shader)


def lines(ends: Floats, width: float, colour: Colour) -> None:
    """Draw a line between each two points in turn."""
    if not len(ends):
        return
    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    shader.bind()
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", width)
    shader.uniform_float("color", colour)
    gpu.state.blend_set("ALPHA")
    batch_for_shader(shader, "LINES", {"pos": _in_space(ends)}).draw(shader)


def text_width(words: str, size: float) -> float:
    """Return how wide `words` are at a font size."""
    blf.size(_FONT, size)
    return blf.dimensions(_FONT, words)[0]


def text(words: str, left: float, middle: float, size: float, colour: Colour) -> None:
    """Write one line, with its capitals centred on the height `middle`."""
    blf.size(_FONT, size)
    blf.color(_FONT, *colour)
    blf.position(_FONT, round(left), round(middle - size * 0.37), 0)
    blf.draw(_FONT, words)


def finish() -> None:
    """Leave the drawing state as Blender expects it."""
    gpu.state.blend_set("NONE")


def _in_space(points: Floats) -> Floats:
    return np.pad(np.reshape(points, (-1, 2)), ((0, 0), (0, 1))).astype(np.float32)
