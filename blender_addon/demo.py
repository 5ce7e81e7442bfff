"""The demo's scene of cones, and a picture of it that needs no screen or graphics card."""

import tempfile
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector
from scipy.ndimage import distance_transform_edt

from ..bishop.arrays import Floats

EYE, AIM = Vector((0.0, -12.5, 7.5)), Vector((0.0, 0.0, 0.0))
GREEN, PURPLE = (0.03, 0.42, 0.07, 1.0), (0.24, 0.05, 0.5, 1.0)
CONES = (
    (GREEN, -4.0, 2.6),
    (PURPLE, 0.55, -1.0),
    (GREEN, 4.3, -1.9),
    (PURPLE, 1.65, -1.0),
    (GREEN, 1.15, 1.7),  # the one behind the pair
    (PURPLE, -3.9, -1.0),
    (GREEN, -1.7, -3.0),
    (PURPLE, 5.2, 2.9),
)
SIZE = (960, 540)
OUTLINE = (1.0, 0.63, 0.16)  # Blender's own colour for the active object
OUTLINE_PIXELS = 4


def build_scene() -> None:
    """Replace the open scene's objects with the cones, a floor, a sun and a camera."""
    bpy.data.batch_remove(list(bpy.data.objects))
    paints = {GREEN: _material("Paint", GREEN), PURPLE: _material("Paint", PURPLE)}
    for colour, x, y in CONES:
        bpy.ops.mesh.primitive_cone_add(vertices=48, radius1=0.5, depth=1.4, location=(x, y, 0.7))
        bpy.ops.object.shade_smooth_by_angle()
        bpy.context.object.data.materials.append(paints[colour])
    bpy.ops.mesh.primitive_plane_add(size=60)
    bpy.context.object.name = "Floor"
    bpy.context.object.data.materials.append(_material("Floor", (0.2, 0.2, 0.21, 1.0)))
    bpy.ops.object.light_add(type="SUN", location=(-6, -6, 12), rotation=(0.7, -0.5, 0.0))
    bpy.context.object.data.energy = 3.5
    bpy.context.object.data.angle = 0.2
    bpy.ops.object.camera_add(location=EYE, rotation=(AIM - EYE).to_track_quat("-Z").to_euler())
    bpy.context.object.data.lens = 42
    bpy.context.scene.camera = bpy.context.object
    bpy.context.scene.render.resolution_x, bpy.context.scene.render.resolution_y = SIZE
    bpy.ops.object.select_all(action="DESELECT")
    bpy.context.view_layer.objects.active = None
    bpy.ops.ed.undo_push(message="Demo Scene")


def selected_names() -> list[str]:
    """Return the names of the selected objects."""
    return sorted(thing.name for thing in bpy.context.view_layer.objects if thing.select_get())


def save_picture(path: Path, caption: str) -> None:
    """Render with the selection outlined as in the viewport. The scene is spent afterwards."""
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"  # the other engines need OpenGL
    scene.view_settings.view_transform = "Standard"
    scene.cycles.samples, scene.cycles.max_bounces = 16, 2
    scene.cycles.use_denoising = False
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.5, 0.5, 0.5, 1)
    for thing in scene.objects:
        thing.hide_render = not thing.visible_get()
    _add_caption(caption)
    pixels = _render()

    scene.render.film_transparent = True
    scene.cycles.samples = 1
    for thing in scene.objects:
        thing.hide_render |= not thing.select_get()
    chosen = _render()[..., 3] > 0.5
    if chosen.any():
        distance = np.asarray(distance_transform_edt(~chosen))
        strength = np.clip(OUTLINE_PIXELS - distance, 0, 1) * ~chosen
        pixels[..., :3] += strength[..., None] * (OUTLINE - pixels[..., :3])

    image = bpy.data.images.new("Demo", *SIZE)
    image.pixels.foreach_set(pixels.ravel())
    with tempfile.TemporaryDirectory() as scratch:
        image.save(filepath=f"{scratch}/demo.png")
        path.write_bytes(Path(scratch, "demo.png").read_bytes())


def _material(name: str, colour: tuple[float, float, float, float]) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    if bpy.app.version < (5, 0):
        material.use_nodes = True
    material.diffuse_color = colour
    material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = colour
    return material


def _add_caption(words: str) -> None:
    """Hang the words just in front of the camera, along the top of the frame."""
    text = bpy.data.curves.new("Caption", "FONT")
    text.body, text.align_x, text.size = words, "CENTER", min(0.036, 1.7 / max(len(words), 1))
    ink = _material("Ink", (0.0, 0.0, 0.0, 1.0))
    ink.node_tree.nodes["Principled BSDF"].inputs["Specular IOR Level"].default_value = 0
    text.materials.append(ink)
    caption = bpy.data.objects.new("Caption", text)
    caption.parent, caption.location = bpy.context.scene.camera, (0.0, 0.19, -1.0)
    caption.visible_shadow = False
    bpy.context.scene.collection.objects.link(caption)


def _render() -> Floats:
    """Return the frame as rows of RGBA. Blender gives no pixels of a render but through a file."""
    with tempfile.TemporaryDirectory() as scratch:
        bpy.context.scene.render.filepath = f"{scratch}/frame.png"
        bpy.ops.render.render(write_still=True)
        image = bpy.data.images.load(bpy.context.scene.render.filepath)
        pixels = np.empty(len(image.pixels), np.float32)
        image.pixels.foreach_get(pixels)
    return pixels.reshape(SIZE[1], SIZE[0], 4)
