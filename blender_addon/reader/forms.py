"""What is worth knowing about a piece of geometry, in its own space."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from ...bishop.arrays import Floats, Ints
from .meshes import MOST_TRIANGLES, Triangles, placed
from .shapes import area_vectors, face_frames, inertia_frames, length, recognise, unit

LIMIT = 1e9  # coordinates beyond this, or not numbers at all, are taken for mistakes
SLOTS = 32768  # the most materials that Blender allows an object
CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))

# The rows of `Form.numbers`, which is one array so that many forms can be gathered at once.
FRAME = slice(0, 3)  # the box's axes
CENTRE = 3
HALF = 4  # half-extents along the axes
FACING = 5  # the share of the area that faces along each axis
MASS = 6  # the middle of the surface
LEAN = 7  # the area, shared out among the mesh's own axes by the square of each normal

Lean = tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Form:
    """A box, a shape, and enough triangles to cast rays at."""

    numbers: Floats  # (8, 3)
    shape: str = ""
    area: float = 0.0
    shares: tuple[tuple[int, Lean], ...] = ()  # each material slot's lean, as far as it shows
    points: Floats = field(default_factory=lambda: np.zeros((0, 3)))
    vertices: Ints = field(default_factory=lambda: np.zeros((0, 3), int))
    slots: Ints = field(default_factory=lambda: np.zeros(0, int))  # of each triangle
    stands_for: Floats | None = None  # as in `Triangles`

    @property
    def corners(self) -> Floats:
        """(8, 3): the corners of the box."""
        return self.numbers[CENTRE] + CORNERS * self.numbers[HALF] @ self.numbers[FRAME]

    @property
    def triangles(self) -> Floats:
        """(t, 3, 3): all faces of light geometry, and a sample of heavy geometry's."""
        return self.points[self.vertices]


def sane(points: Floats) -> Floats:
    """Return the points with any impossible coordinate set to zero."""
    return np.where(np.abs(points) < LIMIT, points, 0).astype(points.dtype, copy=False)


def _bounds(points: Floats) -> tuple[Floats, Floats]:
    """Return the centre and half-extents of (..., points, 3)."""
    by_axis = np.ascontiguousarray(points.swapaxes(-1, -2))  # far quicker to reduce
    low, high = by_axis.min(-1), by_axis.max(-1)
    return (low + high) / 2, (high - low) / 2


def outline(points: Floats, shape: str = "") -> Form:
    """Return the form of something that has an extent but no faces."""
    numbers = np.eye(8, 3)
    if len(points):
        points = sane(points)
        numbers[CENTRE], numbers[HALF] = _bounds(points)
        numbers[MASS] = numbers[CENTRE]
        radii = length(points - numbers[CENTRE])
        if len(points) > 8 and numbers[HALF].min() < 1e-3 * radii.max() > np.ptp(radii) / 50:
            shape = f"{shape} circle".strip()
    return Form(numbers, shape)


POINT = outline(np.zeros((0, 3)))


def _facing(vectors: Floats, areas: Floats) -> Floats:
    squarely = np.abs(vectors) > 0.94 * areas[..., None]
    return (areas[:, None] @ squarely)[:, 0] / np.maximum(areas.sum(1), 1e-30)[:, None]


def exposure(normals: Floats, triangles: Floats) -> Floats:
    """Return about how much each face shows. `triangles` are centred on the middle of the mesh.

    Undersides show little, and faces that look inward, such as a cupboard's lining, show less.
    """
    middles = triangles[..., 0, :] + triangles[..., 1, :] + triangles[..., 2, :]
    inward = np.einsum("...i,...i->...", normals, unit(middles)) < -0.3
    return np.where(normals[..., 2] < -0.5, 0.1, np.where(inward, 0.4, 1)).astype(normals.dtype)


def measure(points: Floats, cut: Triangles, slots: Ints, count: int) -> list[Form]:
    """Return the forms of (meshes, vertices, 3) that are all cut into the same triangles.

    The box follows the mesh's own axes, unless a rotation was applied to the mesh: then it follows
    the shape. `count` is the number of triangles that `cut` may be a sample of.
    """
    points = sane(points)
    stands_for = np.ones(len(slots), np.float32) if cut.stands_for is None else cut.stands_for
    numbers = np.tile(np.eye(8, 3), (len(points), 1, 1))
    centre, half = _bounds(points)
    triangles = points[:, cut.vertices] - centre[:, None, None]
    vectors = area_vectors(triangles) * stands_for[:, None]
    areas = length(vectors)
    total = areas.sum(1, dtype=float)
    weights = areas / np.maximum(total, 1e-30)[:, None]
    numbers[:, CENTRE], numbers[:, HALF], numbers[:, FACING] = centre, half, _facing(vectors, areas)
    moments = weights[:, None] @ triangles.reshape(len(points), -1, 9)
    numbers[:, MASS] = centre + moments.reshape(-1, 3, 3).mean(1)
    shapes = np.array(recognise(triangles, half, stands_for, count), object)

    aslant = (numbers[:, FACING].sum(1) < 0.5) | (numbers[:, FACING].max(1) > 0.98)
    for find_frames in (face_frames, inertia_frames):
        rows = np.flatnonzero((shapes == "") & (total > 0) & (aslant | (count <= 12)))
        if not len(rows):
            break
        frames = find_frames(triangles[rows], vectors[rows]).astype(points.dtype)
        turn = frames.swapaxes(1, 2)
        turned = (points[rows] - centre[rows, None]) @ turn
        middle, tight = _bounds(turned)
        found = recognise(turned[:, cut.vertices] - middle[:, None, None], tight, stands_for, count)
        facing = _facing(vectors[rows] @ turn, areas[rows])
        smaller = tight.prod(1, dtype=float) < 0.75 * numbers[rows, HALF].prod(1)
        better = (np.array(found) != "") | (smaller & (facing.sum(1) > 0.5))
        better &= np.abs(np.linalg.det(frames)) > 0.9
        middle = centre[rows] + (middle[:, None] @ frames)[:, 0]
        boxes = np.concatenate([frames, np.stack([middle, tight, facing], 1)], 1)
        numbers[rows[better], :MASS], shapes[rows[better]] = boxes[better], np.array(found)[better]

    used = np.unique(slots)
    normals = unit(vectors)
    leans = normals**2 * weights[..., None]
    numbers[:, LEAN] = np.ones(len(slots), np.float32) @ leans
    if len(used) > 1:
        leans *= exposure(normals, triangles)[..., None]
    shares = ((slots == used[:, None]) @ leans).astype(float).round(4).tolist()
    vertices = cut.vertices
    if cut.stands_for is not None:
        points, vertices = points[:, vertices.ravel()], np.arange(vertices.size).reshape(-1, 3)
    return [
        Form(
            row,
            str(shape),
            area,
            tuple(zip(used.tolist(), map(tuple, parts), strict=True)),
            own,
            vertices,
            slots,
            cut.stands_for,
        )
        for row, shape, area, parts, own in zip(
            numbers, shapes, total.tolist(), shares, points, strict=True
        )
    ]


def stretch(matrices: Floats) -> Floats:
    """Return how many times each matrix enlarges a face that looks along X, along Y and along Z."""
    scale = length(matrices[:, :3, :3].swapaxes(1, 2))
    return scale[:, [1, 2, 0]] * scale[:, [2, 0, 1]]


def combine(pieces: Sequence[tuple[Form, Floats]]) -> Form:
    """Return one form for several, each with the (copies, 4, 4) places where it is shown.

    A triangle's slot in the result is `SLOTS` times the number of its piece, plus its slot there.
    """
    numbers = np.eye(8, 3)
    corners = np.vstack([placed(form.corners, at).reshape(-1, 3) for form, at in pieces])
    numbers[CENTRE], numbers[HALF] = _bounds(sane(corners))
    count = sum(len(form.vertices) * len(at) for form, at in pieces)
    thinning = max(1.0, count / MOST_TRIANGLES)
    random = np.random.default_rng(0)
    parts = []
    for number, (form, at) in enumerate(pieces):
        own = len(form.vertices) * len(at)
        kept = min(own, max(int(own / thinning), 12))
        copy, face = np.divmod(random.choice(own, kept, replace=False), len(form.vertices) or 1)
        triangles = form.triangles[face] @ at[copy, :3, :3].swapaxes(1, 2) + at[copy, None, :3, 3]
        weight = np.ones(kept) if form.stands_for is None else form.stands_for[face]
        parts.append(
            (sane(triangles), weight * own / max(kept, 1), SLOTS * number + form.slots[face])
        )
    triangles, stands_for, slots = (np.concatenate(column) for column in zip(*parts, strict=True))
    vectors = area_vectors(triangles) * stands_for[:, None]
    areas = length(vectors)
    numbers[FACING] = _facing(vectors[None], areas[None])[0]
    numbers[MASS] = areas @ triangles.mean(1) / max(areas.sum(), 1e-30)
    numbers[LEAN] = areas @ unit(vectors) ** 2 / max(areas.sum(), 1e-30)
    shape = pieces[0][0].shape if sum(len(at) for _, at in pieces) == 1 else ""
    vertices = np.arange(3 * len(triangles)).reshape(-1, 3)
    points = triangles.reshape(-1, 3)
    return Form(numbers, shape, float(areas.sum()), (), points, vertices, slots, stands_for)


def spots(triangles: Floats, stands_for: Floats | None, count: int) -> tuple[Ints, Floats]:
    """Spread points evenly over a surface: the triangle of each, and its (count, 3) weights."""
    areas = length(area_vectors(triangles)) * (1 if stands_for is None else stands_for)
    running, steps = np.cumsum(areas, dtype=float), np.arange(count) + 0.5
    chosen = np.searchsorted(running, steps / count * running[-1]).clip(0, len(areas) - 1)
    root, across = np.sqrt(steps * 0.7548776662 % 1), steps * 0.5698402910 % 1  # the R2 sequence
    return chosen, np.stack([1 - root, root * (1 - across), root * across], 1, dtype=float)
