"""Reads a thing's coloured triangles out of Blender, and changes nothing there."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from mathutils import Matrix, Vector

from ...bishop.arrays import Floats
from ...bishop.looks.form import CLAY, Form, Texture, joined
from ..reader import meshes
from ..reader.colours import dominant
from ..reader.paints import Paints

MOST_FACES = 1_500_000  # in one picture; further parts and copies are left out
MOST_DETAILED = 100_000  # with more faces, a mesh's textures are too slow to read and go unused
_UPRIGHT, _LEANING = math.cos(math.radians(2)), math.cos(math.radians(25))


class Piece(NamedTuple):
    """One mesh of a thing."""

    source: Any  # an evaluated object; or a `Form`, for scattered copies, which do not last
    place: Matrix


class Thing(NamedTuple):
    """A thing's pieces, placed in its own upright frame. It lasts only until the scene changes."""

    key: bytes  # the same for things that look the same
    pieces: list[Piece]
    sources: frozenset[int]  # `session_uid`s of the objects that it was read from


def _encoded(linear: Floats) -> Floats:
    return linear.astype(np.float32).clip(0, 1) ** (1 / 2.2)


def _frame(places: Sequence[Matrix]) -> Matrix:
    """Return the map from the world to where a thing stands upright, whatever its turn and size.

    A thing that lies square to the world stays as it is seen. One that leans is straightened, and
    one that has tumbled is stood on its own Z.
    """
    poses = [(place, place.to_quaternion().to_matrix().col) for place in places]
    poses.sort(key=lambda pose: max(abs(axis.z) for axis in pose[1]) < _UPRIGHT)
    place, axes = poses[0]
    at = max(range(3), key=lambda index: abs(axes[index].z))
    up = axes[at] * math.copysign(1, axes[at].z)
    if up.z < _LEANING:
        at, up = 2, Vector(axes[2])
    across = Vector(axes[(at + 1) % 3])
    scale = max(map(abs, place.to_scale())) or 1.0
    rotation = Matrix((across, up.cross(across), up)) * (1 / scale)
    return rotation.to_4x4() @ Matrix.Translation(-place.translation)


def _fans(mesh: Any) -> meshes.Triangles:
    """Cut each face from its first corner: far quicker than Blender, and as good for tiny faces."""
    vertices = meshes.integers(mesh, ".corner_vert")
    starts = meshes.column(mesh.polygons, "loop_start", np.int32)
    counts = np.diff(starts, append=np.int32(len(vertices))) - 2
    faces = np.repeat(np.arange(len(starts), dtype=np.int32), counts)
    seconds = np.arange(1, len(faces) + 1, dtype=np.int32) + 2 * faces
    corners = np.stack([starts.take(faces), seconds, seconds + 1], 1)
    return meshes.Triangles(corners, vertices.take(corners), faces)


def _digest(form: Form) -> bytes:
    digest = hashlib.sha256()
    for array in (form.points, form.faces, form.colours, form.uvs, *form.textures):
        digest.update(b"" if array is None else np.ascontiguousarray(array).ravel().data)
    return digest.digest()


def _sharing(evaluated: Any) -> tuple[int, ...]:
    """Return what objects have in common when they show the same mesh in the same colours."""
    obj = evaluated.original
    shape = obj if obj.modifiers or obj.type != "MESH" else obj.data
    materials = meshes.materials_of(evaluated)
    return shape.session_uid, *(material.session_uid if material else 0 for material in materials)


class Forms:
    """Reads things, each shared mesh once. Make a new one whenever the scene has changed."""

    def __init__(self, paints: Paints) -> None:
        self._paints = paints
        self._digests: dict[Any, bytes] = {}
        self._at_hand: dict[tuple[int, ...], Form] = {}  # the latest thing's meshes
        self._textures: dict[int, Texture | None] = {}
        self._depsgraph: Any = None

    def _texture(self, material: Any) -> Texture | None:
        """Return a material's image, tinted to the colour that its nodes make of it."""
        uid, paint = material.session_uid, self._paints.of(material)
        if uid not in self._textures:
            self._textures[uid] = None
            pixels = self._paints.thumbnails.get(paint.images[0]) if paint.images else None
            if pixels is not None:
                rgb, solid = _encoded(pixels[..., :3]), pixels[..., 3] > 0.5
                if solid.any():
                    rgb[~solid] = rgb[solid].mean(0)
                colours, shares = zip(*paint.palette, strict=True)
                tint = (np.average(colours, 0, shares) + 0.02) / (rgb.mean((0, 1)) + 0.02)
                # A palette holds only the main colours, so a small difference is no tint.
                tint = tint if np.abs(np.log(tint)).max() > 0.35 else 1
                self._textures[uid] = ((rgb * tint).clip(0, 1) * 255).astype(np.uint8)
        return self._textures[uid]

    def _read(self, evaluated: Any) -> Form:
        materials = meshes.materials_of(evaluated) or [None]
        with meshes.mesh_of(evaluated) as mesh:
            if mesh is None or not 0 < meshes.count_triangles(mesh) <= 2 * MOST_FACES:
                return Form(np.zeros((0, 3)), np.zeros((0, 3), np.int32), np.zeros((0, 3)))
            heavy = meshes.count_triangles(mesh) > MOST_DETAILED
            cut = _fans(mesh) if heavy else meshes.all_triangles(mesh)
            indices = meshes.integers(mesh, "material_index")
            slots = (
                indices[cut.faces].clip(0, len(materials) - 1) if len(indices) else 0 * cut.faces
            )
            paints = [material and self._paints.of(material) for material in materials]
            plain = [dominant(paint.palette) if paint else (CLAY,) * 3 for paint in paints]
            colours = np.nan_to_num(np.array(plain, np.float32), nan=CLAY).take(slots, 0)
            form = Form(meshes.positions(mesh), cut.vertices, colours)
            if heavy:
                return form
            painted = np.array([not p or (p.varies and not p.images) for p in paints])[slots]
            stored = mesh.color_attributes.get(mesh.attributes.default_color_name)
            if stored and painted.any():
                at = cut.corners if stored.domain == "CORNER" else cut.vertices
                values = meshes.column(stored.data, "color", np.float32, 4)[at[painted], :3]
                colours[painted] = _encoded(values.mean(1))
            textures = [material and self._texture(material) for material in materials]
            has = np.array([texture is not None for texture in textures])
            layer = next((layer for layer in mesh.uv_layers if layer.active_render), None)
            if layer is None or not has.any():
                return form
            colours[has[slots]] = 1
            return replace(
                form,
                texture_of=np.where(has, has.cumsum() - 1, -1)[slots],
                uvs=meshes.column(layer.uv, "vector", np.float32, 2)[cut.corners],
                textures=[texture for texture in textures if texture is not None],
            )

    @cached_property
    def _scatterers(self) -> set[int]:
        instances = self._depsgraph.object_instances
        return {one.parent.original.session_uid for one in instances if one.is_instance}

    def _pieces(self, obj: Any) -> Iterator[Piece]:
        evaluated = obj.evaluated_get(self._depsgraph)
        world, uid = evaluated.matrix_world, obj.session_uid
        if obj.type in meshes.SURFACE_TYPES:
            yield Piece(evaluated, world)
        if collection := meshes.shown_collection(obj):
            for source, place in meshes.collection_pieces(collection, self._depsgraph):
                if source.type in meshes.SURFACE_TYPES and not source.hide_render:
                    yield Piece(source.evaluated_get(self._depsgraph), world @ place)
        elif meshes.may_scatter(obj) and uid in self._scatterers:
            for form, places in meshes.scattered(self._depsgraph, {uid}, self._read).get(uid, ()):
                for place in places[:: len(places) // 500 + 1]:
                    yield Piece(form, Matrix(place.tolist()))

    def _form_of(self, source: Any) -> Form:
        if isinstance(source, Form):
            return source
        if (shared := _sharing(source)) not in self._at_hand:
            self._at_hand[shared] = self._read(source)
        return self._at_hand[shared]

    def _content(self, source: Any, scattered: dict[Any, bytes]) -> bytes:
        known, key = (
            (scattered, id(source))
            if isinstance(source, Form)
            else (self._digests, _sharing(source))
        )
        if key not in known:
            known[key] = _digest(self._form_of(source))
        return known[key]

    def thing(self, objects: Sequence[Any], depsgraph: Any) -> Thing:
        """Gather what shows of a thing's objects: not its collision boxes or hidden parts."""
        self._depsgraph, self._at_hand = depsgraph, {}
        shown = objects
        if len(objects) > 1:
            shown = [obj for obj in objects if obj.visible_get() and not obj.hide_render] or objects
        pieces = [piece for obj in shown for piece in self._pieces(obj)]
        pieces = [p for p in pieces if math.isfinite(sum(map(sum, p.place)))]
        if pieces:
            frame = _frame([piece.place for piece in pieces])
            pieces = [Piece(source, frame @ place) for source, place in pieces]
        scattered: dict[Any, bytes] = {}
        parts = sorted(
            (
                self._content(source, scattered),
                [round(v, 2) + 0.0 for row in place[:3] for v in row],
            )
            for source, place in pieces
        )
        used = (p.source.original for p in pieces if not isinstance(p.source, Form))
        sources = frozenset(obj.session_uid for obj in (*objects, *used))
        return Thing(hashlib.sha256(repr(parts).encode()).digest(), pieces, sources)

    def form(self, thing: Thing) -> Form | None:
        """Return a thing's triangles, or None if it has none."""
        forms, faces = [], 0
        for source, place in thing.pieces:
            form, matrix = self._form_of(source), np.array(place, np.float32)
            if len(form.faces):
                forms.append(form.moved(matrix[:3, :3], matrix[:3, 3]))
            if (faces := faces + len(form.faces)) > MOST_FACES:
                break
        return joined(forms) if forms else None
