"""Moving, turning and resizing."""

import math

import bpy
import numpy as np
import pytest
from bishop_voice.blender_addon import reader
from bishop_voice.blender_addon.editing.meshes import rotation_about, unit
from bishop_voice.blender_addon.editing.pieces import movers
from bishop_voice.blender_addon.editing.transforms import Change, transform
from bishop_voice.tests.edits.measuring import gap, get, low, middle, points, size
from bishop_voice.tests.support import blender
from hypothesis import given, settings
from hypothesis import strategies as st
from mathutils import Euler, Matrix
from pytest import approx


@pytest.mark.parametrize(
    ("said", "offset"),
    [
        ("move the sphere left twenty centimetres", (-0.2, 0, 0)),
        ("move the sphere minus one point five on x", (-1.5, 0, 0)),
        ("push the sphere away from me by a foot", (0, 0.3048, 0)),
        ("move the sphere a metre towards the camera", (0, -1, 0)),
        ("move the sphere two in the negative y direction", (0, -2, 0)),
        ("lift the sphere half a metre off the ground", (0, 0, 0.5)),
        ("move the sphere right one metre and up two metres", (1, 0, 2)),
        ("select the sphere / up a bit", (0, 0, 0.1)),
        ("select the sphere / up a bit / more", (0, 0, 0.2)),
        ("select the sphere / up a bit / less", (0, 0, 0.05)),
        ("move the sphere left one metre / back a touch", (-0.95, 0, 0)),
        ("move the sphere to z two", (0, 0, 1.75)),
        ("move the sphere to the origin", (2.8, 1, -0.25)),
    ],
)
def test_moves(do, said, offset):
    before = middle("Sphere")
    do(said)
    assert middle("Sphere") - before == approx(offset, abs=1e-4)


def test_left_is_the_world_axis_nearest_the_screens_left(do):
    blender.look((9, -3, 4))
    assert do("move the sphere left one metre") == "Moved Sphere 1 m along -Y"
    assert middle("Sphere") == approx((-2.8, -2, 0.25), abs=1e-4)


def test_units_follow_the_scene_and_bare_numbers_do_not(do):
    bpy.context.scene.unit_settings.scale_length = 0.01
    do("move the sphere up ten centimetres / move the sphere up two")
    assert middle("Sphere")[2] == approx(12.25, abs=1e-3)


def test_approach_stops_at_contact(do):
    do("move the sofa ten metres towards the wall")
    assert gap("Sofa", "Wall") == approx(0, abs=1e-3)
    assert points("Sofa")[:, 1].max() == approx(3, abs=1e-3)


def test_a_child_named_with_its_parent_moves_once(do):
    blender.adopt(get("Table"), get("Laptop"))
    before = middle("Laptop")
    do("move the table and the laptop up one metre")
    assert middle("Laptop") - before == approx((0, 0, 1), abs=1e-5)


@pytest.mark.parametrize(
    ("said", "degrees"),
    [
        ("rotate the table forty five degrees", 45),
        ("turn the table thirty degrees clockwise", -30),
        ("turn the table around", 180),
        ("give the table a quarter turn to the right", -90),
    ],
)
def test_rotates_in_place_whatever_the_origin(do, said, degrees):
    get("Table").data.transform(Matrix.Translation((3, 0, 0)))
    get("Table").location.x -= 3
    before = points("Table")
    do(said)
    turn = np.array(Matrix.Rotation(math.radians(degrees), 3, "Z"))
    assert points("Table") == approx((before - before.mean(0)) @ turn.T + before.mean(0), abs=1e-4)


def test_laid_on_its_side_it_still_rests(do):
    do("lay the vase on its side")
    assert size("Vase")[0] == approx(0.3, abs=1e-3)
    assert low("Vase")[2] == approx(0.75, abs=1e-4)


def test_a_seat_faces_away_from_its_back_and_can_be_flipped(do):
    blender.add("cube", "Sofa_back", (-2.9, 2, 1.2), (0.2, 0.9, 0.8), parent=get("Sofa"))
    do("make the sofa face the table")
    toward = unit((middle("Table") - middle("Sofa"))[:2])
    assert unit((middle("Sofa") - middle("Sofa_back"))[:2]) @ toward > 0.99
    do("flip it")
    assert unit((middle("Sofa") - middle("Sofa_back"))[:2]) @ toward < -0.99


def test_a_light_is_aimed(do):
    do("point the key light at the vase")
    light = get("Key Light")
    assert -np.array(light.matrix_world)[:3, 2] == approx(
        unit(middle("Vase") - light.location), abs=1e-4
    )


@pytest.mark.parametrize(
    ("said", "factor"),
    [
        ("make the lamp twice as big", 2),
        ("make the lamp ten percent smaller", 0.9),
        ("shrink the lamp by a third", 2 / 3),
        ("shrink the lamp to a third", 1 / 3),
        ("scale the lamp down by two", 0.5),
        ("scale the lamp up by one point five", 1.5),
        ("shrink the lamp by point eight", 0.8),
        ("make the lamp three times smaller", 1 / 3),
        ("make the lamp thirty centimetres taller", 1.2),
        ("make the lamp three metres tall", 2),
        ("make the lamp as tall as the door", 2 / 1.5),
        ("make the lamp wider", (1.2, 1, 1)),
        ("scale the lamp by two on z", (1, 1, 2)),
        ("make the lamp eighty by twenty by thirty centimetres", (2, 0.5, 0.2)),
    ],
)
def test_resizing_keeps_the_base(do, said, factor):
    before = size("Lamp")
    do(said)
    assert size("Lamp") == approx(before * factor, rel=1e-3)
    assert (*middle("Lamp")[:2], low("Lamp")[2]) == approx((-3.6, 2, 0), abs=1e-4)


def test_reset_and_apply(do):
    do("rotate the table ten degrees / make it twice as big / reset its rotation")
    before = points("Table")
    do("apply the scale")
    assert get("Table").rotation_euler[:] == (0, 0, 0)
    assert get("Table").scale[:] == (1, 1, 1)
    assert points("Table") == approx(before, abs=1e-5)


def test_applying_to_a_shared_mesh_asks_and_spares_the_other_user(say, do):
    blender.link("Twin", get("Sphere").data, (0, -3, 0.25))
    get("Sphere").scale = (2, 2, 2)
    get("Sphere").select_set(True)
    assert "shares its mesh" in say("apply the scale").message
    do("yes")
    assert (size("Sphere")[0], size("Twin")[0]) == approx((1, 0.5), abs=1e-4)
    assert get("Sphere").scale[:] == (1, 1, 1)


def test_what_is_held_gets_a_reason_and_nothing_else_moves(do, refusal):
    get("Sofa").lock_location[0] = True
    assert "location is locked" in refusal("move the table and the sofa left one metre")
    do("move the sofa up one metre")
    get("Vase").constraints.new("COPY_LOCATION").target = get("Mug")
    assert "constraint" in refusal("move the vase up one metre")
    get("Lamp").hide_select = True
    assert "locked" in refusal("turn the lamp around")
    assert "vanish" in refusal("make the table one hundred percent smaller")
    assert "million" in refusal("move the table up five thousand kilometres")


angles = st.tuples(*[st.floats(-3, 3)] * 3)
scales = st.tuples(*[st.sampled_from([0.01, 0.5, 1, 1, -1, 30])] * 3)


@settings(max_examples=40)
@given(
    angles,
    scales,
    angles,
    scales,
    angles,
    st.sampled_from(["XYZ", "ZXY", "QUATERNION", "AXIS_ANGLE"]),
)
def test_a_change_is_exact_under_any_parent(say, above, stretch, own, scale, offset, mode):
    parent, child = get("Key Light"), get("Sphere")
    parent.rotation_euler, parent.scale = above, stretch
    child.parent, child.matrix_parent_inverse, child.rotation_mode = parent, Matrix(), "XYZ"
    child.location, child.rotation_euler, child.scale = (1, 2, 3), own, scale
    child.delta_rotation_euler = Euler((0.3, 0, 0))
    child.rotation_mode = mode
    before, turn, pivot = (
        points("Sphere"),
        rotation_about(unit(np.array([1, 2, 2])), 0.7),
        np.ones(3),
    )
    (piece,) = movers(reader.snapshot(), [child.session_uid])
    transform([(piece, Change(np.array(offset), turn, np.eye(3) * 2, pivot))])
    wanted = 2 * (before - pivot) @ turn.T + pivot + offset
    assert points("Sphere") == approx(wanted, abs=2e-3 * np.abs(wanted).max())
    assert np.sign(child.scale[:]).tolist() == np.sign(scale).tolist()


def test_turning_around_a_landmark_carries_a_thing_round_it(do):
    offset = middle("Chair") - middle("Table")
    do("rotate the red chair around the table ninety degrees")
    assert (middle("Chair") - middle("Table"))[:2] == approx((-offset[1], offset[0]), abs=1e-4)


def test_more_goes_on_the_same_way_and_the_other_way_replaces_it(do):
    do("rotate the table thirty degrees clockwise / rotate it ten more degrees")
    assert np.degrees(get("Table").rotation_euler.z) == approx(-40)
    do("no, the other way")
    assert np.degrees(get("Table").rotation_euler.z) == approx(-20)


def test_facing_a_direction_or_the_way_another_faces(do):
    do("make the red chair face left / make the blue chair face the same way as the red chair")
    for name in ("Chair", "Chair.001"):
        assert -np.array(get(name).matrix_world.col[1].xyz.normalized()) == approx(
            (-1, 0, 0), abs=1e-4
        )


def test_the_camera_is_a_thing_too(do):
    before = get("Camera").location.z
    do("raise the camera one metre")
    assert get("Camera").location.z == approx(before + 1)
