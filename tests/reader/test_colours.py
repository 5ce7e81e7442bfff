"""Colour as it is seen, wherever Blender keeps it."""

import bpy
import numpy as np
import pytest
from bishop_voice.blender_addon import reader
from bishop_voice.tests.support import blender, edits
from bishop_voice.tests.support.blender import COLOURS, linear


@pytest.fixture
def cube():
    blender.reset(eye=None)
    return blender.add("cube", colour="white")


def seen(obj):
    scene = reader.snapshot()
    rgb = scene.rgb[scene.rows([obj.session_uid])[0]]
    name = min(COLOURS, key=lambda name: np.linalg.norm(rgb - COLOURS[name]))
    return name if np.linalg.norm(rgb - COLOURS[name]) < 0.15 else rgb.round(2).tolist()


def node(obj, kind, *inputs, **settings):
    """Add a node to an object's material. An input is a colour's name, a value or another node."""
    tree = obj.active_material.node_tree
    made = tree.nodes.new("ShaderNode" + kind)
    for name, value in settings.items():
        setattr(made, name, value)
    for socket, value in zip([s for s in made.inputs if s.enabled], inputs, strict=False):
        if isinstance(value, bpy.types.Node):
            tree.links.new(next(s for s in value.outputs if s.enabled), socket)
        elif value is not None:
            socket.default_value = linear(value) if isinstance(value, str) else value
    return made


def show(obj, last):
    tree, output = obj.active_material.node_tree, next(s for s in last.outputs if s.enabled)
    target = "Material Output" if output.type == "SHADER" else "Principled BSDF"
    tree.links.new(output, tree.nodes[target].inputs[0])


def ramp(obj):
    made = node(obj, "ValToRGB", node(obj, "TexNoise"))
    first, second = made.color_ramp.elements
    first.color, first.position, second.color = linear("green"), 0.75, linear("red")
    return made


@pytest.mark.parametrize(
    ("build", "expected"),
    [
        (lambda o: node(o, "BsdfDiffuse", "red"), "red"),
        (lambda o: node(o, "BsdfGlass", "green"), "green"),
        (lambda o: node(o, "Emission", "yellow"), "yellow"),
        (
            lambda o: node(
                o,
                "MixShader",
                0.3,
                node(o, "BsdfDiffuse", "purple"),
                node(o, "BsdfAnisotropic", "purple"),
            ),
            "purple",
        ),
        (
            lambda o: node(
                o, "MixShader", 0.5, node(o, "BsdfDiffuse", "blue"), node(o, "BsdfTransparent")
            ),
            "blue",
        ),
        (
            lambda o: node(
                o, "MixShader", 1.0, node(o, "BsdfDiffuse", "blue"), node(o, "BsdfDiffuse", "red")
            ),
            "red",
        ),
        (
            lambda o: node(
                o, "Mix", 1.0, "orange", "white", data_type="RGBA", blend_type="MULTIPLY"
            ),
            "orange",
        ),
        (lambda o: node(o, "MixRGB", 0.0, "brown", "blue"), "brown"),
        (lambda o: node(o, "Invert", 1.0, "black"), "white"),
        (lambda o: node(o, "HueSaturation", 0.5 + 1 / 3, 1.0, 0.55, 1.0, "red"), "green"),
        (lambda o: node(o, "TexChecker", None, "red", "white"), "red"),
        (lambda o: node(o, "TexBrick", None, "brown", "brown", "white"), "brown"),
        (lambda o: node(o, "RGBCurve", 1.0, "blue"), "blue"),
        (lambda o: node(o, "Invert", 1.0, "blue", mute=True), "blue"),
        (ramp, "green"),
    ],
)
def test_nodes(cube, build, expected):
    show(cube, build(cube))
    assert seen(cube) == expected


def test_node_groups_and_object_slots(cube):
    twin = blender.link("Twin", cube.data, (3, 0, 0))
    twin.material_slots[0].link = "OBJECT"
    twin.material_slots[0].material = edits.grouped("Group", "purple")
    assert (seen(cube), seen(twin)) == ("white", "purple")


def test_nodes_beat_the_viewport_colour_unless_only_that_was_set(cube):
    cube.active_material.diffuse_color = linear("red")
    assert seen(cube) == "white"
    cube.active_material.node_tree.nodes["Principled BSDF"].inputs[0].default_value = (
        0.8,
        0.8,
        0.8,
        1,
    )
    assert seen(cube) == "red"


def test_a_missing_image_leaves_the_viewport_colour(cube):
    image = bpy.data.images.new("Gone", 4, 4)
    image.source, image.filepath = "FILE", "//gone.png"
    show(cube, node(cube, "TexImage", image=image))
    cube.active_material.diffuse_color = linear("brown")
    assert seen(cube) == "brown"


def test_each_mesh_takes_its_own_part_of_an_atlas(cube):
    image = bpy.data.images.new("Atlas", 2, 1)
    image.pixels = [*COLOURS["red"], 1, *COLOURS["blue"], 1]
    show(cube, node(cube, "TexImage", image=image))
    other = blender.link("Other", cube.data.copy(), (3, 0, 0))
    for obj, u in ((cube, 0.25), (other, 1.75)):
        obj.data.uv_layers.new().uv.foreach_set("vector", [u, 0.5] * 24)
    assert (seen(cube), seen(other)) == ("red", "blue")


@pytest.mark.parametrize(("kind", "domain"), [("BYTE_COLOR", "CORNER"), ("FLOAT_COLOR", "POINT")])
def test_vertex_colours_with_and_without_a_material(cube, kind, domain):
    layer = cube.data.color_attributes.new("Paint", kind, domain)
    layer.data.foreach_set("color", linear("orange") * len(layer.data))
    cube.data.attributes.default_color_name = "Paint"
    show(cube, node(cube, "VertexColor"))
    assert seen(cube) == "orange"
    cube.data.materials.clear()
    assert seen(cube) == "orange"


def test_the_colour_that_covers_most_wins_and_none_are_averaged(cube):
    cube.data.materials[0] = blender.material("red")
    cube.data.materials.append(blender.material("green"))
    for face in cube.data.polygons:
        face.material_index = abs(face.normal.z) > 0.5
    assert seen(cube) == "red"
    cube.scale = (5, 5, 0.2)
    assert seen(cube) == "green"


def test_a_book_is_the_colour_of_its_cover():
    blender.reset(eye=None)
    book = blender.add("cube", "Book", size=(1, 0.7, 0.2), colour="brown")
    for _ in range(2):
        blender.add("cube", "Cube", size=(0.98, 0.68, 0.18), colour="white", parent=book)
    assert seen(book) == "brown"


def test_lights_and_object_colours(cube):
    lamp = blender.light()
    lamp.data.color = linear("yellow")[:3]
    cube.data.materials.clear()
    cube.color = linear("blue")
    assert (seen(lamp), seen(cube)) == ("yellow", "blue")
