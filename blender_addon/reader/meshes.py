"""Blender's geometry as arrays: meshes, what converts to them, and what instances them."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...bishop.arrays import Floats, Ints

SURFACE_TYPES = frozenset({"MESH", "CURVE", "SURFACE", "FONT", "META"})
MOST_TRIANGLES = 4000  # a heavier mesh is known by a sample of its faces
SAMPLE = 600
MOST_WEIGHED = 100_000  # with more faces still, the sample ignores their areas
MOST_NESTING = 16

_BRINGERS = frozenset({"SET_MATERIAL", "INPUT_MATERIAL", "OBJECT_INFO", "COLLECTION_INFO", "GROUP"})
_BROUGHT = frozenset({"MATERIAL", "OBJECT", "COLLECTION"})
_WEIGHTS = np.random.default_rng(0).random(SAMPLE)


@dataclass(frozen=True)
class Triangles:
    """All of a mesh's triangles, or a sample."""

    corners: Ints  # (t, 3), for looking up UVs and colours
    vertices: Ints  # (t, 3)
    faces: Ints  # (t,), the polygon that each is from
    stands_for: Floats | None = None  # in a sample, how many times its own area each one counts


def column(items: Any, name: str, dtype: type, *shape: int) -> Any:
    """Return one property of every item in a Blender collection."""
    values = np.empty((len(items), *shape), dtype)
    items.foreach_get(name, values.ravel())
    return values


def positions(mesh: Any) -> Floats:
    """Return (vertices, 3) in the mesh's own space."""
    stored = mesh.attributes.get("position")  # many times quicker than `mesh.vertices`
    return column(stored.data, "vector", np.float32, 3) if stored else np.zeros((0, 3), np.float32)


def integers(mesh: Any, name: str) -> Ints:
    """Return an integer attribute, which is empty where the mesh has none."""
    stored = mesh.attributes.get(name)
    return column(stored.data, "value", np.int32) if stored else np.zeros(0, np.int32)


def count_triangles(mesh: Any) -> int:
    """Return the number of triangles, without making them."""
    return len(mesh.loops) - 2 * len(mesh.polygons)


def all_triangles(mesh: Any, corner_vertices: Ints | None = None) -> Triangles:
    """Return the triangles that Blender draws."""
    corners = column(mesh.loop_triangles, "loops", np.int32, 3)
    faces = column(mesh.loop_triangle_polygons, "value", np.int32)
    if corner_vertices is None:
        corner_vertices = integers(mesh, ".corner_vert")
    return Triangles(corners, corner_vertices[corners], faces)


def some_triangles(mesh: Any, corner_vertices: Ints) -> Triangles:
    """Return all triangles of a light mesh, and a fair sample of a heavy one's."""
    if count_triangles(mesh) <= MOST_TRIANGLES:
        return all_triangles(mesh, corner_vertices)
    polygons = mesh.polygons
    strata = (np.arange(SAMPLE) + _WEIGHTS) / SAMPLE
    if len(polygons) <= MOST_WEIGHED:
        areas = np.nan_to_num(column(polygons, "area", np.float32), posinf=0) + np.float64(1e-30)
        running = np.cumsum(areas, dtype=float)
        faces = np.unique(np.searchsorted(running, strata * running[-1]))
        stands_for = np.maximum(running[-1] / SAMPLE / areas[faces], 1)
    else:
        faces = (strata * len(polygons)).astype(int)
        stands_for = np.full(SAMPLE, len(polygons) / SAMPLE)
    chosen = [polygons[face] for face in faces.tolist()]
    starts = np.array([polygon.loop_start for polygon in chosen])
    fans = np.array([polygon.loop_total for polygon in chosen]) - 2
    owner = np.repeat(np.arange(len(faces)), fans)
    step = np.arange(len(owner)) - np.repeat(np.cumsum(fans) - fans, fans)
    corners = starts[owner, None] + np.column_stack([0 * step, step + 1, step + 2])
    return Triangles(corners, corner_vertices[corners], faces[owner], stands_for[owner])


def lasting_mesh(obj: Any) -> Any:
    """Return the mesh that an object holds ready, or None if one would have to be made."""
    if obj.type != "MESH":
        return None
    mesh = obj.data
    return None if obj.is_evaluated and obj.original.data and mesh.original.is_editmode else mesh


def _brought(value: Any, depth: int = 0) -> Iterator[Any]:
    """Yield the materials that a node tree, or a value given to one, can put on geometry."""
    if isinstance(value, bpy.types.Material):
        yield value
    elif isinstance(value, bpy.types.Object):
        yield from (slot.material for slot in value.material_slots)
    elif isinstance(value, bpy.types.Collection) and value.all_objects:
        yield from _brought(value.all_objects[0])
    elif isinstance(value, bpy.types.NodeTree) and depth < MOST_NESTING:
        for node in [node for node in value.nodes if node.type in _BRINGERS]:
            given = [s.default_value for s in node.inputs if s.type in _BROUGHT and not s.is_linked]
            for inner in (
                *given,
                getattr(node, "node_tree", None),
                getattr(node, "material", None),
            ):
                yield from _brought(inner, depth + 1)


def _given(modifier: Any) -> list[Any]:
    """Return the values that a geometry nodes modifier hands to its tree."""
    if inputs := getattr(getattr(modifier, "properties", None), "inputs", None):  # Blender 5.2
        names = [item.identifier for item in inputs.bl_rna.properties]
        return [getattr(getattr(inputs, name), "value", None) for name in names]
    return list(modifier.values())


def materials_of(obj: Any) -> list[Any]:
    """Return the original material in each slot of an object, evaluated or not.

    An evaluated slot is never read. When the source of a scatter is deleted, or an object is
    disabled, Blender leaves it pointing at freed memory. Geometry nodes add their materials at
    the end of the list, so those are found in the nodes instead.
    """
    original = obj.original
    materials = [slot.material for slot in original.material_slots]
    if obj.is_evaluated:
        trees = [m for m in original.modifiers if m.type == "NODES" and m.show_viewport]
        brought = [b for m in trees for v in (*_given(m), m.node_group) for b in _brought(v)]
        if brought and (count := len(obj.material_slots)):
            return ([None] * count + materials + brought)[-count:]
    return materials


@contextmanager
def mesh_of(evaluated: Any) -> Iterator[Any]:
    """Lend an evaluated object's mesh, or None if it has none."""
    if mesh := lasting_mesh(evaluated):
        yield mesh
    elif evaluated.type in SURFACE_TYPES:
        try:
            yield evaluated.to_mesh()
        finally:
            evaluated.to_mesh_clear()
    else:
        yield None


def shown_collection(obj: Any) -> Any:
    """Return the collection that an object is an instance of, or None."""
    return obj.instance_collection if obj.instance_type == "COLLECTION" else None


def resting_matrix(obj: Any) -> Matrix:
    """Work out where a disabled object is. Blender leaves its world matrix stale."""
    matrix = obj.matrix_basis.copy()
    while (parent := obj.parent) is not None:
        obj, matrix = parent, parent.matrix_basis @ obj.matrix_parent_inverse @ matrix
    return matrix


def _enabled_objects(collection: Any) -> Iterator[Any]:
    if not collection.hide_viewport:
        yield from (obj for obj in collection.objects if not obj.hide_viewport)
        for child in collection.children:
            yield from _enabled_objects(child)


def collection_pieces(collection: Any, depsgraph: Any, depth: int = 0) -> list[tuple[Any, Matrix]]:
    """Return each object that an instance of the collection shows, and where within it.

    Give no depsgraph for an instance that is disabled, and so has not been evaluated.
    """
    origin = Matrix.Translation(-collection.instance_offset)
    pieces = []
    for obj in dict.fromkeys(_enabled_objects(collection)):
        place = origin @ (
            obj.evaluated_get(depsgraph).matrix_world if depsgraph else resting_matrix(obj)
        )
        pieces.append((obj, place))
        if (inner := shown_collection(obj)) and depth < MOST_NESTING:
            pieces += [(o, place @ at) for o, at in collection_pieces(inner, depsgraph, depth + 1)]
    return pieces


def may_scatter(obj: Any) -> bool:
    """Tell whether an object may show copies of other geometry, which only the depsgraph lists."""
    return obj.instance_type in {"VERTS", "FACES"} or any(m.type == "NODES" for m in obj.modifiers)


def scattered(
    depsgraph: Any, uids: Collection[int], read: Callable[[Any], Any]
) -> dict[int, list[tuple[Any, Floats]]]:
    """Return for each object what `read` makes of each mesh that it scatters, and where in the
    world its copies are. An instance exists only while it is being listed, hence the callback."""
    seen: dict[tuple[int, int], tuple[Any, list[Matrix]]] = {}
    for instance in depsgraph.object_instances if uids else ():
        if instance.is_instance and (uid := instance.parent.original.session_uid) in uids:
            source = instance.object
            if source.type == "MESH":
                key = (uid, source.data.as_pointer())
                if key not in seen:
                    seen[key] = (read(source), [])
                seen[key][1].append(instance.matrix_world.copy())
    found: dict[int, list[tuple[Any, Floats]]] = {}
    for (uid, _), (made, places) in seen.items():
        flat = np.array([value for place in places for row in place for value in row])
        found.setdefault(uid, []).append((made, flat.reshape(-1, 4, 4)))
    return found


def placed(points: Floats, matrices: Floats) -> Floats:
    """Return (copies, points, 3): the points, moved by each of (copies, 4, 4)."""
    return points @ matrices[:, :3, :3].swapaxes(1, 2) + matrices[:, None, :3, 3]


def local_triangles(obj: Any, depsgraph: Any, most: int) -> Floats:
    """Return (faces, 3, 3) in the object's own space. Past `most`, some instances are left out."""

    def read(evaluated: Any) -> Floats:
        with mesh_of(evaluated) as mesh:
            if mesh is None or evaluated.original.hide_render > obj.hide_render:
                return np.zeros((0, 3))
            return positions(mesh)[all_triangles(mesh).vertices.ravel()]

    evaluated = obj.evaluated_get(depsgraph) if depsgraph else obj
    pieces = [(read(evaluated), np.eye(4)[None])]
    if collection := shown_collection(obj):
        for source, place in collection_pieces(collection, depsgraph):
            shown = source.evaluated_get(depsgraph) if depsgraph else source
            pieces.append((read(shown), np.array([place])))
    elif depsgraph and may_scatter(obj):
        inverse = np.array(evaluated.matrix_world.inverted_safe())
        for found in scattered(depsgraph, {obj.session_uid}, read).values():
            pieces += [(points, inverse @ places) for points, places in found]
    stride = 1 + sum(len(points) // 3 * len(places) for points, places in pieces) // most
    return np.vstack([placed(p, places[::stride]).reshape(-1, 3, 3) for p, places in pieces])
