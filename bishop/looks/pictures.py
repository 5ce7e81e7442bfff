"""Small studio pictures of a thing on its own."""

import math

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from .form import Form, turn
from .raster import rasterise

Picture = NDArray[np.uint8]  # (size, size, 3) sRGB, top row first

SIZE = 168  # pixels; larger pictures are recognised no better
PATCH = 14  # the side of the squares that the encoder cuts a picture into
# Yaw and pitch in degrees. A thing's front is unknown, but one of two opposite corners shows it.
VIEWS = ((30.0, 17.0), (215.0, 35.0))

_DISTANCE = 4.0  # of the eye, in the thing's radii
_FILL = 0.92  # of the frame
_BACKGROUND = 1.0
_KEY = np.array([-0.45, 0.65, 0.61], np.float32)  # toward the lights: right, up, to the eye
_SIDE = np.array([0.8, 0.1, 0.59], np.float32)


def _seen(form: Form, yaw: float, pitch: float) -> Floats:
    """Return the points as rows of right, up and toward the eye. At yaw 0 the eye is at -Y."""
    cos, sin = math.cos(math.radians(pitch)), math.sin(math.radians(pitch))
    tilt = np.array([[1, 0, 0], [0, sin, cos], [0, -cos, sin]])
    return (tilt @ turn(-yaw)).astype(np.float32) @ form.points.T


def _project(seen: Floats, size: int) -> tuple[Floats, Floats, Floats]:
    """Return each point's column, row and nearness, with the thing filling the frame."""
    inverse = 1 / (_DISTANCE - seen[2])
    x, y = seen[0] * inverse, -seen[1] * inverse
    scale = _FILL * size / max(np.ptp(x), np.ptp(y), 1e-6)
    x, y = (
        (values - (values.min() + values.max()) / 2) * scale + size / 2 - 0.5 for values in (x, y)
    )
    far, close = 1 / (_DISTANCE + 1.1), 1 / (_DISTANCE - 1.1)
    return x, y, (inverse - far) / (close - far)


def _light(seen: Floats, faces: Ints) -> Floats:
    """Return each face's brightness. Both of its sides are lit alike, since normals often lie."""
    a, b, c = (seen.T[faces[:, corner]] for corner in range(3))
    normals = np.cross(b - a, c - a)
    facing = np.where((normals * ([0, 0, _DISTANCE] - a)).sum(1) < 0, -1, 1).astype(np.float32)
    normals *= (facing / np.maximum(np.linalg.norm(normals, axis=1), 1e-20))[:, None]
    return 0.42 + 0.55 * (normals @ _KEY).clip(0) + 0.14 * (normals @ _SIDE).clip(0)


def _texels(form: Form, faces: Ints, x: Floats, y: Floats, pixels: Ints, size: int) -> Floats:
    """Return the texture's colour at some pixels, given each one's face; white where none."""
    assert form.uvs is not None and form.texture_of is not None
    (x0, x1, x2), (y0, y1, y2) = x[form.faces[faces].T], y[form.faces[faces].T]
    across, down = pixels % size - x0, pixels // size - y0
    area = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)
    area[area == 0] = 1
    second = ((across * (y2 - y0) - (x2 - x0) * down) / area).clip(0, 1)[:, None]
    third = (((x1 - x0) * down - across * (y1 - y0)) / area).clip(0, 1)[:, None]
    uvs = form.uvs[faces]
    uv = uvs[:, 0] + second * (uvs[:, 1] - uvs[:, 0]) + third * (uvs[:, 2] - uvs[:, 0])
    uv = np.nan_to_num(uv, posinf=0, neginf=0) % 1
    colours = np.ones((len(faces), 3), np.float32)
    which = form.texture_of[faces]
    for index, texture in enumerate(form.textures):
        here = np.flatnonzero(which == index)
        column, row = (uv[here] * np.subtract(texture.shape[1::-1], 1e-3)).astype(int).T
        colours[here] = texture[row, column] / 255
    return colours


def _hollows(near: Floats) -> Floats:
    """Return how much darker each pixel is for lying behind its neighbours on both sides."""
    size = len(near)
    reach = max(size // 28, 2)
    padded = np.pad(near, reach)
    shade = np.zeros_like(near)
    for step, gain in ((1, 60.0), (reach // 2, 14.0), (reach, 7.0)):
        for down, across in ((0, step), (step, 0)):
            one = padded[reach + down :, reach + across :][:size, :size]
            other = padded[reach - down :, reach - across :][:size, :size]
            shade += (gain * (one + other - 2 * near)).clip(0, 1)
    return 1 - 0.085 * shade


def draw(form: Form, yaw: float, pitch: float, size: int = SIZE) -> Picture:
    """Draw a squared form from one side, with flat shading and darkened hollows."""
    fine = 2 * size
    seen = _seen(form, yaw, pitch)
    x, y, near = _project(seen, fine)
    corners = form.faces.T
    front, nearness = rasterise(x[corners], y[corners], near[corners], fine)
    shown = np.flatnonzero(np.bincount(front.ravel() + 1, minlength=1)[1:])
    # A row for the background, then for each face in sight: its lit colour, its light, and 1.
    palette = np.zeros((len(shown) + 1, 5), np.float32)
    light = _light(seen, form.faces[shown])[:, None]
    palette[1:] = np.hstack([light * form.colours[shown], light, np.ones_like(light)])
    entry = np.zeros(len(form.faces) + 1, np.int64)
    entry[shown] = np.arange(1, len(palette))
    quarters = [front[row::2, column::2] for row in (0, 1) for column in (0, 1)]
    blend = np.mean([palette.take(entry.take(quarter), 0) for quarter in quarters], 0)
    colour, light, cover = np.split(blend, (3, 4), 2)
    if form.textures:
        faces = np.where(quarters[0] >= 0, quarters[0], np.maximum.reduce(quarters)).ravel()
        pixels = np.flatnonzero(faces >= 0)
        colour[np.divmod(pixels, size)] *= _texels(form, faces[pixels], x / 2, y / 2, pixels, size)
    colour = 0.86 * colour + 0.14 * light  # lifting the blacks keeps a dark thing's shading
    colour = colour * _hollows(nearness[::2, ::2])[..., None] + (1 - cover) * _BACKGROUND
    return (colour.clip(0, 1) * 255).astype(np.uint8)
