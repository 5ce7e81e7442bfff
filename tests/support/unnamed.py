"""Scenes whose names say nothing, on the real bpy module."""

import bpy
import numpy as np
from bishop_voice.bishop.looks.training.made import made_specimens
from bishop_voice.blender_addon.looks.library import import_model
from mathutils import Matrix

from . import blender


def remove_names():
    """Number every object, and everything else that a noun could be read from."""
    data = bpy.data
    for label, blocks in (
        ("Object", data.objects), ("Mesh", data.meshes), ("Curve", data.curves),
        ("Material", data.materials), ("Collection", data.collections), ("Image", data.images),
    ):  # fmt: skip
        for number, block in enumerate(list(blocks)):
            block.name = f"{label}.{number + 100:03}"


def line_up(paths, rng):
    """Import models into an empty file, in a row, at any size and turn. Return their objects."""
    blender.reset(eye=(0, -7 * len(paths), 3 * len(paths)))
    models = [import_model(path) for path in paths]
    bpy.context.view_layer.update()
    for place, objects in zip(rng.permutation(len(models)), models, strict=True):
        corners = np.array(
            [
                (obj.matrix_world @ Matrix.Translation(corner)).translation
                for obj in objects
                if obj.type == "MESH"
                for corner in obj.bound_box
            ]
        )
        foot = [*(corners.min(0) + corners.max(0))[:2] / 2, corners[:, 2].min()]
        pose = Matrix.Translation((5 * (place - len(paths) / 2), 0, 0))
        pose @= Matrix.Rotation(rng.uniform(0, 2 * np.pi), 4, "Z")
        pose @= Matrix.Scale(rng.uniform(0.5, 3) / np.ptp(corners, axis=0).max(), 4)
        for obj in objects:
            if obj.parent is None:
                obj.matrix_world = pose @ Matrix.Translation(np.negative(foot)) @ obj.matrix_world
    remove_names()
    return models


def add_made(noun, at, name, which=0):
    """Add one of the generated models, a metre across, as a single mesh with materials."""
    form = [each.form for each in made_specimens() if each.noun == noun][which]
    points = form.points - [*form.points.mean(0)[:2], form.points[:, 2].min()]
    mesh = bpy.data.meshes.new("Mesh")
    mesh.from_pydata((points / np.ptp(points, axis=0).max()).tolist(), [], form.faces.tolist())
    colours, slots = np.unique(form.colours, axis=0, return_inverse=True)
    for colour in colours:
        mesh.materials.append(blender.material(tuple(colour.clip(0, 1))))
    mesh.polygons.foreach_set("material_index", slots.ravel().astype(np.int32))
    mesh.update()
    return blender.link(name, mesh, at)
