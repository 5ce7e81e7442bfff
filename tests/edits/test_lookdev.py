"""Colour, materials and lights, and above all whom they leave alone."""

import bpy
import numpy as np
import pytest
from bishop_voice.tests.edits.measuring import base_colour, get, principled
from bishop_voice.tests.support import blender
from bishop_voice.tests.support.edits import gather, grouped, instance, textured
from bishop_voice.tests.support.states import scene_state
from pytest import approx


def is_red(rgb):
    return rgb[0] > 0.1 and rgb[0] > 10 * max(rgb[1:3])


def others(*names):
    """Return how all objects but those look. An empty slot looks like no slot."""
    objects = scene_state()[0]
    return {
        name: ([m for m in state[5] if m], state[6])
        for name, state in objects.items()
        if name not in names
    }


def test_colour_sets_base_and_viewport_and_reuses_its_own_material(do):
    count = len(bpy.data.materials)
    do("make the sofa dark red")
    assert is_red(base_colour("Sofa")) and base_colour("Sofa")[0] < 0.3
    assert get("Sofa").active_material.diffuse_color[:3] == approx(base_colour("Sofa"))
    assert len(bpy.data.materials) == count


@pytest.mark.parametrize("shared", ["material", "mesh", "bare mesh"])
@pytest.mark.parametrize(
    "said",
    [
        "make the sofa red",
        "make the sofa metal",
        "give the sofa the same material as the lamp",
        "shade the sofa smooth",
    ],
)
def test_other_users_are_untouched(do, shared, said):
    if shared == "material":
        get("Door").data.materials[0] = get("Sofa").active_material
    else:
        get("Door").data = get("Sofa").data
    if shared == "bare mesh":
        get("Sofa").data.materials.clear()
    before, whole = others("Sofa"), others()
    do(said)
    assert others("Sofa") == before
    assert others() != whole


@pytest.mark.parametrize("make", [textured, grouped])
def test_colour_replaces_a_texture_or_a_group_in_a_copy(do, make):
    original = make("Cloth", "blue")
    for name in ("Sofa", "Door"):
        get(name).data.materials[0] = original
    links = len(original.node_tree.links)
    do("paint the sofa red")
    assert is_red(base_colour("Sofa")) and not principled("Sofa").inputs[0].is_linked
    assert principled("Sofa").outputs[0].is_linked
    assert get("Door").active_material == original and len(original.node_tree.links) == links


def test_trim_keeps_its_colour_unless_all_is_said(do):
    blender.add("cube", "Sofa_foot", (-2, 1.6, 0.05), 0.1, "black", get("Sofa"))
    do("make the sofa red")
    assert is_red(base_colour("Sofa")) and not is_red(base_colour("Sofa_foot"))
    do("make the sofa all red")
    assert is_red(base_colour("Sofa_foot"))


def test_dark_green_is_not_black(do):
    do("make the vase dark green")
    assert base_colour("Vase").argmax() == 1 and base_colour("Vase")[1] > 0.08


def test_linked_things_and_instances_get_reasons(refusal, tmp_path):
    instance("Plinth", gather("Kit", blender.add("cube", "Stone"), linked=False), (3, -3, 0.5))
    assert "instance" in refusal("make the plinth red")
    path = str(tmp_path / "library.blend")
    bpy.data.libraries.write(path, {blender.add("monkey", "Statue", (0, -3, 0.5))})
    bpy.data.objects.remove(get("Statue"))
    with bpy.data.libraries.load(path, link=True) as (_, wanted):
        wanted.objects = ["Statue"]
    bpy.context.scene.collection.objects.link(wanted.objects[0])
    for said in (
        "make the statue red",
        "move the statue up",
        "put the statue on the table",
        "mirror the statue",
    ):
        assert "linked" in refusal(said)


def test_finishes_step_and_say_when_a_texture_drives_them(do, refusal):
    do("select the vase / rougher")
    assert principled("Vase").inputs["Roughness"].default_value == approx(0.7)
    do("shinier / shinier / make it metal")
    assert principled("Vase").inputs["Roughness"].default_value == approx(0.3)
    assert principled("Vase").inputs["Metallic"].default_value == 1
    tree = get("Vase").active_material.node_tree
    tree.links.new(
        tree.nodes.new("ShaderNodeTexNoise").outputs[0], principled("Vase").inputs["Roughness"]
    )
    assert "texture drives" in refusal("make the vase rougher")


def test_same_material_links_and_same_colour_does_not(do):
    do("select the vase / give it the same material as the table")
    assert get("Vase").active_material == get("Table").active_material
    do("make the mug the same colour as the table")
    assert get("Mug").active_material != get("Table").active_material
    assert base_colour("Mug") == approx(base_colour("Table"))


def test_lights_change_power_and_colour_alone(do):
    twin = blender.link("Twin", get("Key Light").data, (0, 0, 9))
    do("key light brighter")
    assert get("Key Light").data.energy == approx(150)
    do("half as strong / warmer")
    light = get("Key Light").data
    assert light.energy == approx(75) and np.all(np.diff(light.color[:]) < 0)
    assert (twin.data.energy, twin.data.color[:]) == (100, (1, 1, 1))
    do("turn off the key light")
    assert get("Key Light").data.energy == 0
    do("turn it back on")
    assert get("Key Light").data.energy == approx(75)


def test_darker_on_a_surface_changes_its_colour(do, refusal):
    before = base_colour("Sofa")
    do("make the sofa darker")
    assert base_colour("Sofa").sum() < 0.9 * before.sum() and base_colour("Sofa").argmax() == 1
    assert "not a light" in refusal("turn off the sofa")


def test_shading(do):
    do("select the sphere / shade smooth")
    assert all(face.use_smooth for face in get("Sphere").data.polygons)
    do("shade flat")
    assert not any(face.use_smooth for face in get("Sphere").data.polygons)


def test_render(do, refusal, tmp_path):
    scene = bpy.context.scene
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
    scene.render.resolution_x = scene.render.resolution_y = 16
    do("render this")
    bpy.data.images["Render Result"].save_render(str(tmp_path / "render.png"))
    assert (tmp_path / "render.png").stat().st_size > 100
    scene.camera = None
    assert "no camera" in refusal("render this")


def test_a_light_is_doubled_and_killed_by_its_power(do):
    do("double the key light")
    assert (get("Key Light").data.energy, get("Key Light").scale.x) == (200, 1)
    do("kill the key light")
    assert get("Key Light").data.energy == 0
