"""New objects, made without operators, which each cost a pass over the whole scene."""

from typing import Any

import bmesh
import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...bishop.arrays import Floats
from .meshes import Body

LIGHTS = {"point": "POINT", "area": "AREA", "spot": "SPOT", "sun": "SUN"}
_PROPORTIONS = {"floor": (1.0, 1.0, 0.0), "wall": (1.0, 0.025, 0.625)}
_USUAL_SIZE = {"floor": 6.0, "wall": 4.0}


def _torus(mesh: bmesh.types.BMesh) -> None:
    tube = Matrix.Translation((0.8, 0, 0)) @ Matrix.Rotation(np.pi / 2, 4, "X")
    ring = bmesh.ops.create_circle(mesh, segments=12, radius=0.2, matrix=tube)["verts"]
    outline = [*ring, *mesh.edges]
    bmesh.ops.spin(mesh, geom=outline, axis=(0, 0, 1), angle=2 * np.pi, steps=48, use_merge=True)
    bmesh.ops.recalc_face_normals(mesh, faces=mesh.faces)


def _fill(mesh: bmesh.types.BMesh, shape: str) -> None:
    """Build a shape as Blender's Add menu does."""
    ops, round_ = bmesh.ops, {"depth": 2, "cap_ends": True, "radius1": 1}
    recipes: dict[str, tuple[Any, dict[str, Any]]] = {
        "cube": (ops.create_cube, {"size": 2}),
        "sphere": (ops.create_uvsphere, {"u_segments": 32, "v_segments": 16, "radius": 1}),
        "icosphere": (ops.create_icosphere, {"subdivisions": 2, "radius": 1}),
        "cylinder": (ops.create_cone, {**round_, "segments": 32, "radius2": 1}),
        "cone": (ops.create_cone, {**round_, "segments": 32, "radius2": 0}),
        "pyramid": (
            ops.create_cone,
            {**round_, "segments": 4, "radius2": 0, "matrix": Matrix.Rotation(np.pi / 4, 4, "Z")},
        ),
        "plane": (ops.create_grid, {"x_segments": 1, "y_segments": 1, "size": 1}),
        "grid": (ops.create_grid, {"x_segments": 10, "y_segments": 10, "size": 1}),
        "circle": (ops.create_circle, {"segments": 32, "radius": 1, "cap_ends": True}),
        "monkey": (ops.create_monkey, {}),
    }
    if shape == "torus":
        return _torus(mesh)
    operator, options = recipes[{"wall": "cube", "floor": "plane"}.get(shape, shape)]
    mesh.loops.layers.uv.new("UVMap")
    operator(mesh, calc_uvs=True, **options)


class Blueprint:
    """An object that is not made until there is known to be room for it."""

    def __init__(self, shape: str) -> None:
        self.shape = shape
        self.usual_size = _USUAL_SIZE.get(shape, 2.0)
        self._mesh = None
        self.body = Body.point(np.zeros(3))
        if shape not in (*LIGHTS, "empty", "camera", "text"):
            self._mesh = mesh = bmesh.new()
            _fill(mesh, shape)
            mesh.verts.index_update()
            faces = [
                [loop.vert.index for loop in corners] for corners in mesh.calc_loop_triangles()
            ]
            body = Body(np.array([vertex.co for vertex in mesh.verts]), np.array(faces))
            self.body = Body((body.points - body.centre) * _PROPORTIONS.get(shape, 1.0), body.faces)

    @property
    def is_solid(self) -> bool:
        """Whether it has faces, and so a size."""
        return self._mesh is not None

    def resize(self, factors: Floats | float) -> None:
        """Change the mesh itself, so that the object's scale stays at one."""
        self.body = Body(self.body.points * factors, self.body.faces)

    def make(self, name: str) -> Object:
        """Return a new object at the origin, in no collection."""
        if self._mesh is not None:
            data = bpy.data.meshes.new(name)
            self._mesh.to_mesh(data)
            data.vertices.foreach_set("co", self.body.points.astype(np.float32).ravel())
            data.update()
        elif self.shape in LIGHTS:
            data = bpy.data.lights.new(name, LIGHTS[self.shape])
        elif self.shape == "text":
            data = bpy.data.curves.new(name, "FONT")
            data.body = name
        else:
            data = bpy.data.cameras.new(name) if self.shape == "camera" else None
        return bpy.data.objects.new(name, data)
