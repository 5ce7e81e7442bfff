"""Putting, dropping, arranging, adding and duplicating."""

import bpy
import numpy as np
import pytest
from bishop_voice.blender_addon.editing.meshes import DOWN, Body, box_body
from bishop_voice.tests.edits.measuring import (
    base_colour,
    cut_by,
    gap,
    get,
    high,
    is_over,
    low,
    middle,
    points,
    size,
)
from bishop_voice.tests.support import blender
from bishop_voice.tests.support.edits import gather, instance
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx


def bookcase():
    """Add a frame with four shelves, whose root is only one of its sides."""
    side = blender.add("cube", "Bookcase", (3, 1, 1), (0.04, 0.4, 2))
    blender.add("cube", "Bookcase_side", (4, 1, 1), (0.04, 0.4, 2), parent=side)
    for level in (0.02, 0.5, 1, 1.5, 1.98):
        blender.add("cube", "Bookcase_board", (3.5, 1, level), (1, 0.4, 0.04), parent=side)


def test_on_finds_a_free_part_of_the_top(do):
    do("put the sphere on the table")
    assert low("Sphere")[2] == approx(0.75, abs=1e-4)
    assert is_over("Sphere", "Table") and not cut_by("Sphere")


def test_on_a_seat_is_not_on_its_back(do):
    blender.add("cube", "Sofa_back", (-2, 2.35, 1.1), (2, 0.2, 0.6), parent=get("Sofa"))
    do("put the mug and the vase on the sofa")
    for name in ("Mug", "Vase"):
        assert low(name)[2] == approx(0.8, abs=1e-4)
        assert not cut_by(name)


def test_in_takes_a_shelf_and_on_top_takes_the_top(do, refusal):
    bookcase()
    do("put the vase in the bookcase / put the mug on top of the bookcase")
    assert round(low("Vase")[2], 3) in (0.52, 1.02, 1.52)
    assert low("Mug")[2] == approx(2, abs=1e-4)
    assert "no room" in refusal("put the lamp in the bookcase")


def test_on_an_instanced_collection(do):
    instance(
        "Plinth", gather("Kit", blender.add("cube", "Stone", (0, 0, 0.5)), linked=False), (3, -3, 0)
    )
    do("put the vase on the plinth")
    assert (*middle("Vase")[:2], low("Vase")[2]) == approx((3, -3, 1), abs=0.01)


def test_a_ring_lies_across_a_ring(do):
    blender.add("torus", "Tyre", (3, -3, 0.1), (1, 1, 0.2))
    blender.add("torus", "Hoop", (-3, -3, 0.1), (1, 1, 0.2))
    do("stack the hoop on the tyre")
    assert middle("Hoop") == approx((3, -3, 0.3), abs=0.01)


def test_on_the_floor_is_not_under_or_inside_the_table(do):
    do("put the mug on the floor")
    assert low("Mug")[2] == approx(0, abs=1e-4)
    assert 0 <= gap("Mug", "Table") < 0.5 and not is_over("Mug", "Table")


@pytest.mark.parametrize(
    ("words", "way"),
    [
        ("to the left of", (-1, 0)),
        ("right of", (1, 0)),
        ("behind", (0, 1)),
        ("in front of", (0, -1)),
        ("next to", None),
    ],
)
def test_beside_stands_on_the_floor_clear_of_both(do, words, way):
    do(f"put the sphere {words} the table")
    offset = (middle("Sphere") - middle("Table"))[:2]
    assert way is None or offset @ way > 0.7 * np.linalg.norm(offset)
    assert 0 < gap("Sphere", "Table") < 0.5
    assert low("Sphere")[2] == approx(0, abs=0.021)
    assert not cut_by("Sphere")


def test_beside_a_thing_on_a_table_is_on_the_table(do):
    do("put the vase next to the mug")
    assert low("Vase")[2] == approx(0.75, abs=1e-4)
    assert gap("Vase", "Mug") < 0.15 and not cut_by("Vase")


def test_beside_a_thing_sunk_through_the_floor_is_on_the_floor(do):
    get("Sphere").location.z -= 0.15
    do("put the vase next to the sphere")
    assert low("Vase")[2] == approx(0, abs=1e-4)
    assert gap("Vase", "Sphere") < 0.15


def test_other_places(do):
    do("put the vase between the sofa and the lamp")
    assert high("Lamp")[0] < middle("Vase")[0] < low("Sofa")[0]
    do("put the sphere one metre in front of the door")
    assert gap("Sphere", "Door") == approx(1, abs=0.05)
    do("put the lamp in the back right corner")
    assert high("Lamp")[:2] == approx((5, 3), abs=0.2) and not cut_by("Lamp")
    do("put the mug above the sofa")
    assert is_over("Mug", "Sofa") and low("Mug")[2] > 0.8


def test_under(do):
    blender.add("cube", "Bench", (3, -3, 0.6), (1.5, 0.6, 0.05))
    do("put the vase under the bench")
    assert is_over("Vase", "Bench") and low("Vase")[2] == approx(0, abs=1e-4)


def test_against_slides_to_contact(do):
    do("push the sofa against the wall")
    assert (middle("Sofa")[0], high("Sofa")[1], low("Sofa")[2]) == approx((-2, 3, 0), abs=1e-3)


def test_a_picture_is_hung_flat(do):
    blender.add("cube", "Picture", (0, -3, 0.3), (0.04, 0.8, 0.6))
    do("hang the picture on the wall")
    assert size("Picture") == approx((0.8, 0.04, 0.6), abs=1e-3)
    assert high("Picture")[1] == approx(3, abs=0.01) and low("Picture")[2] > 1


def test_a_taught_preposition_chooses_the_place(do):
    blender.add("cube", "Handle", (3.3, 2.92, 1), (0.1, 0.04, 0.1))
    do("learn that the handle is aan the door / learn that the mug is not aan the table")
    do("learn that the lamp is not aan the sofa / put the mug aan the door")
    assert gap("Mug", "Door") < 0.01 and 0.2 < low("Mug")[2] < 2


@pytest.mark.parametrize(
    ("name", "lift", "level"), [("Sphere", 2, 0), ("Sphere", -0.1, 0), ("Vase", 1, 0.75)]
)
def test_drop_lands_on_what_is_below(do, name, lift, level):
    get(name).location.z += lift
    before = middle(name)
    do(f"drop the {name} to the floor")
    assert (*middle(name)[:2], low(name)[2]) == approx((*before[:2], level), abs=1e-4)


def test_a_ground_that_would_come_along_is_refused(refusal):
    blender.adopt(get("Table"), get("Laptop"))
    assert "attached" in refusal("put the table next to the laptop")


def test_centre_keeps_the_height(do):
    do("centre the vase on the rug")
    assert middle("Vase") == approx((0.9, 1.8, 0.9), abs=1e-4)


def test_line_up_and_space(do):
    do("select the stools / line these up with the left one / space them evenly")
    found = np.array([middle(name)[:2] for name in ("Stool", "Stool.001", "Stool.002")])
    assert found == approx(np.array([(-0.8, -1.8), (0.1, -1.8), (1, -1.8)]), abs=1e-4)


def test_align_on_an_axis_moves_along_it_alone(do):
    do("align the sphere with the sofa on x")
    assert middle("Sphere") == approx((-2, -1, 0.25), abs=1e-4)


def test_swap_exchanges_where_they_stand(do):
    do("swap the vase and the lamp")
    assert (*middle("Vase")[:2], low("Vase")[2]) == approx((-3.6, 2, 0), abs=1e-4)
    assert (*middle("Lamp")[:2], low("Lamp")[2]) == approx((0.65, 0.25, 0.75), abs=1e-4)


def test_add_at_the_cursor(do):
    bpy.context.scene.cursor.location = (1, 2, 3)
    do("add a monkey")
    assert middle("Suzanne") == approx((1, 2, 3), abs=1e-4)
    assert blender.selected() == {"Suzanne"}


@pytest.mark.parametrize("shape", ["sphere", "cube", "torus", "cone", "pyramid", "icosphere"])
def test_add_placed_and_coloured(do, shape):
    do(f"add a red {shape} on the table")
    name = bpy.context.object.name
    assert low(name)[2] == approx(0.75, abs=1e-4)
    assert is_over(name, "Table") and not cut_by(name)
    assert base_colour(name)[0] > 10 * base_colour(name)[1:].max()


def test_a_light_above_is_aimed_and_under_the_ceiling(do):
    blender.add("plane", "Ceiling", (0, 0, 1.6), (10, 8, 0))
    do("add an area light above the table")
    light = bpy.context.object
    assert light.data.type == "AREA" and is_over(light.name, "Table")
    assert 0.75 < light.location.z < 1.6
    assert np.array(light.matrix_world)[:3, 2] == approx((0, 0, 1), abs=1e-4)


def test_a_copy_is_whole_and_clear_and_becomes_it(do):
    blender.add("cone", "Sphere_hat", (-2.8, -1, 0.61), 0.2, parent=get("Sphere"))
    do("duplicate the sphere")
    assert [child.name for child in get("Sphere.001").children] == ["Sphere_hat.001"]
    assert size("Sphere.001") == approx(size("Sphere"), abs=1e-5)
    assert 0 < gap("Sphere.001", "Sphere") < 0.5
    do("move it up one metre")
    assert (low("Sphere")[2], low("Sphere.001")[2]) == approx((0, 1), abs=1e-4)


def test_five_copies_to_the_right_become_them(do):
    do("select the lamp / five copies to the right / raise them one metre")
    found = np.array([middle(f"Lamp.00{n}") for n in range(1, 6)])
    assert np.diff(found, axis=0) == approx(np.tile((0.46, 0, 0), (4, 1)), abs=1e-4)
    assert (found[0, 2], middle("Lamp")[2]) == approx((1.75, 0.75), abs=1e-4)


def test_a_rigid_body_can_be_copied(do):
    with bpy.context.temp_override(object=get("Vase"), active_object=get("Vase")):
        bpy.ops.rigidbody.object_add()
    do("duplicate the vase")
    assert get("Vase.001").rigid_body and get("Vase.001").visible_get()


def test_too_many_copies_are_refused(refusal):
    assert "2000" in refusal("make five thousand copies of the vase")


clutter = st.lists(
    st.tuples(st.floats(-1, 1), st.floats(-1, 1), st.floats(0.1, 0.7), st.floats(0, 90)), max_size=6
)


@settings(max_examples=12)
@given(clutter, st.floats(0, 90), st.sampled_from([0.01, 1, 100]))
def test_on_is_supported_and_clear_at_any_scale(say, boxes, yaw, scale):
    blender.reset(np.array([0, -9, 6]) * scale)
    blender.add("cube", "Desk", (0, 0, 0.5 * scale), np.array([3, 3, 1]) * scale, yaw_deg=yaw)
    blender.add("cone", "Vase", (5 * scale, 0, 0), 0.3 * scale)
    for x, y, width, turn in boxes:
        at = np.array([x, y, 1 + width / 2]) * scale
        blender.add("cube", "Crate", at, width * scale, yaw_deg=turn)
    assert say("put the vase on the desk").kind == "command"
    assert low("Vase")[2] == approx(scale, rel=1e-3)
    assert not cut_by("Vase")


@given(st.floats(0.1, 5), st.floats(-0.45, 0.45))
def test_a_falling_box_stops_on_a_spike(height, x):
    spike = Body(np.array([[x, 0, 1], [x - 1e-3, 0, 0], [x + 1e-3, 0, 0]]), np.array([[0, 1, 2]]))
    box = box_body(np.array([-0.5, -0.5, 1 + height]), np.array([0.5, 0.5, 2 + height]))
    assert box.travel(DOWN, spike) == approx(height, abs=1e-4)


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_simplifying_keeps_the_box(seed):
    points = np.random.default_rng(seed).normal(size=(3000, 3))
    body = Body.of_triangles(points[:, None] + 0.01 * np.eye(3))
    coarse = body.simplified(200)
    assert len(coarse.faces) < 400
    assert (coarse.low, coarse.high) == (approx(body.low), approx(body.high))


def test_the_side_of_a_table_is_on_it_for_a_mug_and_beside_it_for_a_chair(do):
    table = points("Table")
    do("put the mug on the right side of the table")
    assert points("Mug")[:, 2].min() == approx(table[:, 2].max(), abs=0.01)
    assert points("Mug")[:, 0].min() > table[:, 0].mean()
    do("put the red chair on the right side of the table")
    assert points("Chair")[:, 0].min() > table[:, 0].max()


def test_the_copies_and_the_original_can_be_named_afterwards(do):
    do("duplicate the vase / two more / hide them")
    assert [obj.name for obj in bpy.data.objects if obj.hide_get()] == [f"Vase.00{n}" for n in "23"]
    do("duplicate the mug / hide the original")
    assert get("Mug").hide_get() and not get("Mug.001").hide_get()


def test_what_stands_on_the_table_is_not_on_the_floor(do):
    do("select everything on the floor")
    chosen = {obj.name for obj in bpy.context.selected_objects}
    assert {"Table", "Sofa"} <= chosen and not chosen & {"Mug", "Vase", "Laptop"}


def test_a_stool_goes_to_a_table_by_standing_beside_it(do):
    do("move the leftmost stool to the table")
    assert points("Stool")[:, 2].min() == approx(0, abs=0.01)


def test_a_picture_goes_above_a_sofa_along_its_wall(do):
    blender.add("cube", "Picture", (1.5, 2.98, 2), (0.8, 0.03, 0.6))
    do("hang the picture above the sofa")
    assert points("Picture").mean(axis=0)[:2] == approx((-2, 2.98), abs=0.01)
