"""Small scenes, built on the real bpy module. Colours are sRGB; sizes are full extents."""

import math
import os
import sys
import traceback

import bpy

# isort: split
import bmesh  # exists only once bpy has been imported
from mathutils import Matrix, Vector

COLOURS = {
    "red": (0.85, 0.08, 0.08),
    "orange": (0.97, 0.5, 0.05),
    "yellow": (0.95, 0.9, 0.1),
    "green": (0.1, 0.65, 0.12),
    "blue": (0.08, 0.25, 0.88),
    "purple": (0.5, 0.12, 0.65),
    "brown": (0.42, 0.25, 0.1),
    "white": (0.97, 0.97, 0.97),
    "grey": (0.55, 0.55, 0.55),
    "black": (0.04, 0.04, 0.04),
}


def _torus(mesh):
    ring = Matrix.Translation((1, 0, 0)) @ Matrix.Rotation(math.pi / 2, 4, "X")
    bmesh.ops.create_circle(mesh, segments=8, radius=0.25, matrix=ring)
    bmesh.ops.spin(mesh, geom=[*mesh.verts, *mesh.edges], axis=(0, 0, 1), angle=math.tau, steps=24)
    bmesh.ops.remove_doubles(mesh, verts=mesh.verts[:], dist=1e-4)


def _cone(segments, top):
    return lambda mesh: bmesh.ops.create_cone(
        mesh, cap_ends=True, segments=segments, radius1=1, radius2=top, depth=2
    )


SHAPES = {
    "cube": lambda mesh: bmesh.ops.create_cube(mesh, size=1),
    "sphere": lambda mesh: bmesh.ops.create_uvsphere(mesh, u_segments=16, v_segments=8, radius=1),
    "cone": _cone(16, 0),
    "pyramid": _cone(4, 0),
    "cylinder": _cone(16, 1),
    "torus": _torus,
    "plane": lambda mesh: bmesh.ops.create_grid(mesh, x_segments=1, y_segments=1, size=1),
    "circle": lambda mesh: bmesh.ops.create_circle(mesh, cap_ends=True, segments=24, radius=1),
    "monkey": lambda mesh: bmesh.ops.create_monkey(mesh),
}


def linear(colour):
    """Return a colour's name, or its sRGB values, as Blender's linear RGBA."""
    rgb = COLOURS[colour] if isinstance(colour, str) else colour
    return (*(c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in rgb), 1.0)


def reset(eye=(0, -12, 7), target=(0, 0, 0)):
    """Load an empty file. Unless `eye` is None it has a camera, which is the user's view."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    if eye is not None:
        look(eye, target)


def look(eye, target=(0, 0, 0), fov_deg=40):
    """Put the scene camera at `eye`, facing `target`. `fov_deg` is vertical."""
    scene = bpy.context.scene
    if scene.camera is None:
        scene.camera = link("Camera", bpy.data.cameras.new("Camera"))
    camera = scene.camera
    camera.location = eye
    camera.rotation_euler = (Vector(target) - Vector(eye)).to_track_quat("-Z", "Y").to_euler()
    camera.data.sensor_fit, camera.data.clip_end = "VERTICAL", 5000
    camera.data.angle_y = math.radians(fov_deg)
    return camera


def material(colour, name="Material"):
    """Return a new Principled material."""
    made = bpy.data.materials.new(name)
    if made.node_tree is None:
        made.use_nodes = True
    made.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = linear(colour)
    return made


def mesh(shape, size=(1, 1, 1), name="Mesh"):
    """Return a new mesh of that shape, centred on its origin."""
    built = bmesh.new()
    SHAPES[shape](built)
    for axis, extent in enumerate([size] * 3 if isinstance(size, int | float) else size):
        low, high = (pick(vertex.co[axis] for vertex in built.verts) for pick in (min, max))
        for vertex in built.verts:
            vertex.co[axis] = (vertex.co[axis] - (low + high) / 2) * extent / (high - low or 1)
    made = bpy.data.meshes.new(name)
    built.to_mesh(made)
    built.free()
    return made


def link(name, data=None, at=(0, 0, 0), parent=None):
    """Put a new object in the scene, at a place in the world. Without data it is an empty."""
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    obj.location = at
    if parent is not None:
        adopt(parent, obj)
    return obj


def adopt(parent, *children):
    """Parent objects without moving them."""
    bpy.context.view_layer.update()
    for child in children:
        world = child.matrix_world.copy()
        child.parent, child.matrix_parent_inverse = parent, parent.matrix_world.inverted_safe()
        child.matrix_basis = world


def add(shape, name=None, at=(0, 0, 0), size=(1, 1, 1), colour=None, parent=None, yaw_deg=0):
    """Add a mesh object whose box is centred on `at`."""
    obj = link(name or shape.title(), mesh(shape, size), at)
    obj.rotation_euler.z = math.radians(yaw_deg)
    if colour is not None:
        obj.data.materials.append(material(colour))
    if parent is not None:
        adopt(parent, obj)
    return obj


def light(kind="POINT", name="Light", at=(0, 0, 3), parent=None):
    """Add a light."""
    return link(name, bpy.data.lights.new(name, kind), at, parent)


def selected():
    """Return the names of the selected objects."""
    return {obj.name for obj in bpy.context.view_layer.objects.selected}


def run_and_leave(main):
    """Run a script's `main`, and skip the interpreter's shutdown, in which bpy can hang."""
    status = 1
    try:
        status = main() or 0
    except Exception:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
