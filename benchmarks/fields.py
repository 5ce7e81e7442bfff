"""Large scenes for the scale benchmarks: a field of cones behind a pair, a table and a mug."""

import math
import random

import bpy
import numpy as np
from bishop_voice.tests.support import blender, edits

KINDS = {
    "shared": "cones that share three meshes",
    "copies": "each cone has its own mesh, of its own size, and its own material",
    "assemblies": "five objects to a thing, all under one empty",
    "instances": "collection instances of three objects, and one scatter of as many points",
    "heavy": "shared cones, and twenty different meshes of 260,000 triangles",
}
COLOURS = ("green", "purple", "red")
TARGET = "Cone.target"


def _heavy_meshes() -> None:
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=360, y_subdivisions=360)
    sheet = bpy.context.object
    points = np.empty((len(sheet.data.vertices), 3), np.float32)
    sheet.data.vertices.foreach_get("co", points.ravel())
    for number in range(20):
        mesh = sheet.data.copy()
        points[:, 2] = 0.5 + 0.4 * np.sin((3 + number / 4) * points[:, 0]) * np.cos(
            4 * points[:, 1]
        )
        mesh.attributes["position"].data.foreach_set("vector", points.ravel())
        mesh.materials.append(blender.material("grey"))
        blender.link(f"Rock.{number:03}", mesh, (3 * number - 30, 9, 0))
    bpy.data.objects.remove(sheet)


def build(kind: str, count: int) -> None:
    """Load a scene of about `count` objects, where TARGET is the green cone behind the pair."""
    blender.reset(eye=(0, -16, 9), target=(0, 2, 0))
    chance, places = random.Random(count), max(count - 8, 0) // (5 if kind == "assemblies" else 1)
    side = math.ceil(math.sqrt(places))
    blender.add("plane", "Plane", (0, 2 * side, 0), (4 * side + 70, 4 * side + 40, 0))
    for name, at, colour in (
        ("Cone.left", (-0.55, -3), "purple"),
        ("Cone.right", (0.55, -3), "purple"),
        (TARGET, (0, -0.2), "green"),
        ("Cone.aside", (-5, -3), "green"),
    ):
        blender.add("cone", name, (*at, 0.5), colour=colour)
    blender.add("cube", "Table", (5, -2, 0.5), (2, 1.4, 1), "brown")
    blender.add("cylinder", "Mug", (3, -4.5, 0.15), 0.3, "white")
    meshes = [blender.mesh("cone") for _ in COLOURS]
    for mesh, colour in zip(meshes, COLOURS, strict=True):
        mesh.materials.append(blender.material(colour))
    holder = blender.link("RootNode") if kind == "assemblies" else None
    leg, kits = blender.mesh("cube", (0.1, 0.1, 0.4)), []
    for mesh in meshes if kind == "instances" else ():
        pieces = [
            blender.link("Piece", data, (0, 0, -0.3 * n)) for n, data in enumerate((mesh, leg, leg))
        ]
        kits.append(edits.gather("Traffic cone", *pieces, linked=False))
    for number in range(places):
        x, y = 4 * (number % side - side / 2), 13 + 4 * (number // side)
        at, name = (
            (x + chance.uniform(-0.3, 0.3), y + chance.uniform(-0.3, 0.3), 0.5),
            f"Cone.{number:06}",
        )
        pick = chance.randrange(3)
        if kind == "instances":
            edits.instance(name, kits[pick], at)
            continue
        mesh = meshes[pick]
        if kind == "copies":
            mesh = blender.mesh("cone", (*[chance.uniform(0.8, 1.1)] * 2, 1), name)
            mesh.materials.append(blender.material(COLOURS[pick], name))
        cone = blender.link(name, mesh, at)
        if holder:
            cone.parent = holder
            for corner in range(4):
                place = (0.6 * (corner % 2) - 0.3, 0.6 * (corner // 2) - 0.3, -0.3)
                blender.link(f"Leg.{4 * number + corner:06}", leg, place).parent = cone
    if kind == "instances":
        bpy.ops.mesh.primitive_grid_add(
            x_subdivisions=side, y_subdivisions=side, size=8, location=(-9, 4, 0)
        )
        bpy.context.object.name = "Gravel"
        edits.scatter(bpy.context.object, blender.add("pyramid", "Pebble", (-9, -2, 0), 0.05))
    if kind == "heavy":
        _heavy_meshes()
