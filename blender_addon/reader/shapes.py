"""Recognises primitive shapes, however they are cut into faces, stretched or turned.

A mesh is squeezed into the box from -1 to 1, where each primitive is one fixed surface with one
fixed area. It has that shape if nearly all of it lies on that surface and it has about that area.
Everything here works on a batch of meshes at once: the first dimension.
"""

import math
from collections.abc import Callable

import numpy as np

from ...bishop.arrays import Bools, Floats, Ints

FLAT = 0.002  # thickness, as a share of the greatest extent
MONKEY_TRIANGLES = (968, 3936, 15744, 62976, 251904)  # as added, and subdivided up to four times


def cross(a: Floats, b: Floats) -> Floats:
    """`np.cross` in the last dimension, without its set-up, which dwarfs small inputs."""
    ax, ay, az, bx, by, bz = a[..., 0], a[..., 1], a[..., 2], b[..., 0], b[..., 1], b[..., 2]
    return np.stack([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx], -1)


def length(vectors: Floats) -> Floats:
    """Return lengths along the last dimension."""
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


def unit(vectors: Floats) -> Floats:
    """Scale to length 1; a zero vector stays zero."""
    return vectors / np.maximum(length(vectors), 1e-30)[..., None]


def area_vectors(triangles: Floats) -> Floats:
    """Return each triangle's normal, as long as its area."""
    first = triangles[..., 0, :]
    return cross(triangles[..., 1, :] - first, triangles[..., 2, :] - first) / 2


class _Surface:
    """Triangles in the unit box."""

    def __init__(self, triangles: Floats, stands_for: Floats) -> None:
        self.triangles = triangles
        self.vectors = area_vectors(triangles) * stands_for[:, None]
        self.areas = length(self.vectors)
        self.area = self.areas.sum(1)
        self.middles = (triangles[:, :, 0] + triangles[:, :, 1] + triangles[:, :, 2]) / 3

    def share(self, faces: Bools) -> Floats:
        return (self.areas * faces).sum(1) / np.maximum(self.area, 1e-30)

    def sized(self, least: float, most: float) -> Bools:
        return (least < self.area) & (self.area < most)

    def about(self, axis: int) -> tuple[Floats, Floats]:
        """Return each corner's distance from an axis, and its height along it."""
        corners = self.triangles
        return np.hypot(corners[..., axis - 1], corners[..., axis - 2]), corners[..., axis]


def _all(corners: Bools) -> Bools:
    return corners[..., 0] & corners[..., 1] & corners[..., 2]


def _is_cube(surface: _Surface) -> Bools:
    squarely = np.abs(surface.vectors) > 0.97 * surface.areas[..., None]
    sides = np.concatenate([squarely & (sign * surface.middles > 0.9) for sign in (1, -1)], 2)
    covered = (surface.areas[:, None] @ sides)[:, 0]
    # Five sides will do, for an open box, and edges may be bevelled.
    return ((covered > 2.3).sum(1) >= 5) & (covered.sum(1) > 0.66 * surface.area)


def _is_sphere(surface: _Surface) -> Bools:
    radii = length(surface.triangles)
    on_it = _all((radii > 0.9) & (radii < 1.14)) & (length(surface.middles) > 0.78)
    return surface.share(on_it) > 0.95


def _is_cylinder(surface: _Surface, axis: int) -> Bools:
    radius, height = surface.about(axis)
    upright = np.abs(surface.vectors[..., axis]) < 0.1 * surface.areas
    side = _all((radius > 0.88) & (radius < 1.17)) & upright
    cap = (_all(height > 0.92) | _all(height < -0.92)) & _all(radius < 1.17)
    return (surface.share(side | cap) > 0.85) & (surface.share(side) * surface.area > 9.5)


def _rises_evenly(surface: _Surface, axis: int) -> Bools:
    """Tell whether all sloping faces slope alike, as they do all round a cone."""
    tilt = np.abs(surface.vectors[..., axis]) / np.maximum(surface.areas, 1e-30)
    return surface.share((tilt > 0.95) | ((tilt > 0.12) & (tilt < 0.58))) > 0.95


def _is_cone(surface: _Surface, axis: int) -> Bools:
    radius, along = surface.about(axis)
    found = np.zeros(len(radius), bool)
    widest = 0.6 if radius.shape[1] >= 20 else 0.3  # of the top: a cone may be cut short
    round_ = radius.max((1, 2)) < 1.17
    for height in (along, -along):
        tip = np.where(height > 0.97, radius, 0).max((1, 2), keepdims=True)
        slope = tip + (1 - tip) * (1 - height) / 2
        side = _all(np.abs(radius - slope) < 0.17)
        cap = (_all(height > 0.95) | _all(height < -0.95)) & _all(radius < slope + 0.17)
        sides = surface.share(side & ~cap) * surface.area
        found |= (surface.share(side | cap) > 0.92) & (sides > 5.8) & (tip[:, 0, 0] < widest)
    return found & round_ & _rises_evenly(surface, axis)


def _is_torus(surface: _Surface, axis: int) -> Bools:
    radius, height = surface.about(axis)
    hole = radius.min((1, 2), keepdims=True)
    across = (2 * radius - 1 - hole) / np.maximum(1 - hole, 1e-6)
    on_it = _all(np.abs(np.hypot(across, height) - 1) < 0.2)
    return (surface.share(on_it) > 0.9) & (hole[:, 0, 0] > 0.05)


def _is_pyramid(surface: _Surface) -> Bools:
    found = np.zeros(len(surface.area), bool)
    if surface.triangles.shape[1] in {4, 6, 8}:
        for row, mesh in enumerate(surface.triangles.round(3).reshape(len(found), -1, 3).tolist()):
            found[row] = len(set(map(tuple, mesh))) in {4, 5}
    return found


def recognise(triangles: Floats, half: Floats, stands_for: Floats, count: int) -> list[str]:
    """Name each mesh's shape, or give "".

    `triangles` is (meshes, t, 3, 3) about the middle of the box, whose half-extents are `half`.
    `count` is the number of triangles in the whole mesh, of which these may be a sample.
    """
    thin = half <= FLAT * half.max(1, keepdims=True)
    squeeze = np.where(thin, 0, 1 / np.maximum(half, 1e-30)).astype(triangles.dtype)
    surface = _Surface(triangles * squeeze[:, None, None], stands_for)
    shapes = np.full(len(half), "", object)
    flat, solid = thin.sum(1) == 1, ~thin.any(1)
    if flat.any():
        disc = length(surface.triangles).max((1, 2)) < 1.1
        shapes[flat & ~disc & (surface.sized(3.7, 4.3) | surface.sized(7.4, 8.6))] = "plane"
        shapes[flat & disc & (surface.sized(2.7, 3.3) | surface.sized(5.4, 6.6))] = "circle"
    if count in MONKEY_TRIANGLES:
        offset = np.einsum("kt,kti->ki", surface.areas, surface.middles)
        offset = np.sort(np.abs(offset), 1) / np.maximum(surface.area, 1e-30)[:, None]
        shapes[solid & surface.sized(8.5, 11.5) & (offset[:, 0] < 0.04) & (offset[:, 2] > 0.1)] = (
            "monkey"
        )

    def test(name: str, least: float, most: float, holds: Callable[..., Bools], *axes: int) -> None:
        for arguments in [(axis,) for axis in axes] or [()]:
            open_rows = solid & (shapes == "") & surface.sized(least, most)
            if open_rows.any():
                shapes[open_rows & holds(surface, *arguments)] = name

    test("cube", 15.5, 48, _is_cube)
    test("pyramid", 3, 15, _is_pyramid)
    test("sphere", 10, 14.5, _is_sphere)
    test("cylinder", 11, 6.6 * math.pi, _is_cylinder, 2, 1, 0)
    test("cone", 6, 15.5, _is_cone, 2, 1, 0)
    test("torus", 13, 27, _is_torus, 2, 1, 0)
    return shapes.tolist()


def face_frames(triangles: Floats, vectors: Floats) -> Floats:
    """Return (meshes, 3, 3) axes that lie along each mesh's main flat faces."""
    meshes = np.arange(len(triangles))
    areas, normals = length(vectors), unit(vectors)

    def commonest(weights: Floats) -> tuple[Ints, Floats]:
        largest = np.argsort(-weights, 1, kind="stable")[:, :8]
        tried = normals[meshes[:, None], largest]
        support = (np.abs(tried @ normals.swapaxes(1, 2)) > 0.999) @ weights[..., None]
        best = largest[meshes, support[..., 0].argmax(1)]
        return best, weights[meshes, best]

    main, _ = commonest(areas)
    z = normals[meshes, main]
    square_to_it = np.abs(normals @ z[..., None])[..., 0] < 0.02
    side, found = commonest(areas * square_to_it)
    # With no such faces, take the main triangle's shortest edge: its longest may be a diagonal.
    corners = triangles[meshes, main]
    edges = corners - corners[:, [1, 2, 0]]
    edge = edges[meshes, length(edges).argmin(1)]
    y = unit(cross(z, np.where(found[:, None] > 0, normals[meshes, side], edge)))
    return np.stack([cross(y, z), y, z], 1)


def inertia_frames(triangles: Floats, vectors: Floats) -> Floats:
    """Return (meshes, 3, 3) principal axes of each surface, which include any axis of symmetry."""
    areas = length(vectors).astype(float)
    areas /= np.maximum(areas.sum(1, keepdims=True), 1e-30)
    mean = np.einsum("kt,ktci->ki", areas, triangles) / 3
    corners = triangles - mean[:, None, None]
    points = np.concatenate([corners, corners.sum(2, keepdims=True)], 2)
    flat = (points * np.sqrt(areas)[..., None, None]).reshape(len(points), -1, 3)
    return np.linalg.eigh(flat.swapaxes(1, 2) @ flat)[1].swapaxes(1, 2)
