"""A thing's coloured triangles: all that a picture of it needs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints

CLAY = 0.75  # sRGB grey of a face that has no material
Texture = NDArray[np.uint8]  # (height, width, 3) sRGB, bottom row first


@dataclass(frozen=True, eq=False)
class Form:
    """Triangles with Z up. Their place, size and turn about Z make no difference."""

    points: Floats  # (points, 3)
    faces: Ints  # (faces, 3), into `points`
    colours: Floats  # (faces, 3), sRGB; a texture's colour is multiplied by it
    texture_of: Ints | None = None  # (faces,), into `textures`, or -1
    uvs: Floats | None = None  # (faces, 3, 2)
    textures: Sequence[Texture] = ()

    def moved(self, matrix: Floats, offset: Floats | float = 0.0) -> "Form":
        """Return it transformed by a 3 by 3 matrix, then shifted."""
        return replace(self, points=self.points @ matrix.T + offset)

    def painted(self, colour: Floats | float) -> "Form":
        """Return it in one plain colour."""
        return Form(self.points, self.faces, np.broadcast_to(np.float32(colour), self.faces.shape))


def turn(degrees: float) -> Floats:
    """Return the matrix of a turn about Z."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def joined(forms: Sequence[Form]) -> Form:
    """Return several forms as one."""
    if len(forms) == 1:
        return forms[0]
    starts = np.cumsum([0, *(len(form.points) for form in forms)])
    plain = Form(
        np.concatenate([form.points for form in forms]),
        np.concatenate([form.faces + start for form, start in zip(forms, starts, strict=False)]),
        np.concatenate([form.colours for form in forms]),
    )
    textures = {id(texture): texture for form in forms for texture in form.textures}
    if not textures:
        return plain
    place = {key: index for index, key in enumerate(textures)}
    texture_of, uvs = [], []
    for form in forms:
        count = len(form.faces)
        places = np.array([*(place[id(texture)] for texture in form.textures), -1])
        texture_of.append(places[np.full(count, -1) if form.uvs is None else form.texture_of])
        uvs.append(np.zeros((count, 3, 2), np.float32) if form.uvs is None else form.uvs)
    return replace(
        plain,
        texture_of=np.concatenate(texture_of),
        uvs=np.concatenate(uvs),
        textures=tuple(textures.values()),
    )


def squared(form: Form) -> Form:
    """Return it centred, of radius 1, and turned so that its tightest box runs along X and Y.

    The longer side lies along X. Faces with a corner that is not finite are left out, and a
    form with no extent comes back with no faces.
    """
    sound = np.isfinite(form.points).all(1)
    faces = form.faces
    if not sound.all():  # a face collapsed to one corner covers no pixel
        faces = np.where(sound[faces].all(1, keepdims=True), faces, sound.argmax())
    used = np.zeros(len(sound), bool)
    used[faces] = True
    used &= sound
    if not used.any():
        return replace(form, faces=faces[:0])
    points = np.where(used[:, None], form.points, form.points[used.argmax()]).astype(float)
    points -= points[0]
    if not (extent := np.abs(points).max()):
        return replace(form, faces=faces[:0])
    points = (points / extent).astype(np.float32)
    points = points @ turn(-_heading(points[used, :2])).T.astype(np.float32)
    return centred(replace(form, points=points, faces=faces))


def centred(form: Form) -> Form:
    """Return it with its box's middle at the origin, and its furthest point at distance 1."""
    points = form.points - [(column.min() + column.max()) / 2 for column in form.points.T]
    return replace(form, points=(points / np.sqrt((points**2).sum(1).max())).astype(np.float32))


def _heading(plan: Floats) -> float:
    """Return, in degrees, the direction of the long side of the smallest rectangle around."""
    angles = np.radians(np.arange(0, 180, 1.0))
    plan = plan[:: len(plan) // 4000 + 1]
    spans = np.ptp(np.stack([np.cos(angles), np.sin(angles)], 1).astype(np.float32) @ plan.T, 1)
    best = int(np.argmin(spans[:90] + spans[90:]))
    return best if spans[best] >= spans[best + 90] else best + 90


def save_form(form: Form, path: Path) -> None:
    """Write a form for another process to read."""
    arrays = {name: value for name, value in vars(form).items() if isinstance(value, np.ndarray)}
    with path.open("wb") as file:
        np.savez(file, *form.textures, **arrays)


def read_form(path: Path) -> Form:
    """Read what `save_form` wrote."""
    with np.load(path) as stored:
        arrays = dict(stored)
    textures = [arrays.pop(name) for name in list(arrays) if name.startswith("arr_")]
    return Form(**arrays, textures=textures)
