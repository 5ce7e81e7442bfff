"""The viewport and the camera."""

import bpy
import numpy as np
import pytest
from bishop_voice.blender_addon import reader
from bishop_voice.blender_addon.editing.meshes import unit
from bishop_voice.tests.edits.measuring import get, middle, points
from bishop_voice.tests.support.states import scene_state
from mathutils import Vector
from pytest import approx


def forward():
    return np.array(reader.viewport().view.view_rotation @ Vector((0, 0, -1)))


def eye():
    view = reader.viewport().view
    return np.array(view.view_location) - forward() * view.view_distance


@pytest.mark.parametrize(
    ("said", "names"), [("frame the lamp", ["Lamp"]), ("frame everything", ["Floor", "Wall"])]
)
def test_framing_fills_the_view_and_changes_nothing_else(do, said, names):
    bpy.context.scene.camera = None  # so that the viewport is the point of view
    before = scene_state()
    do(said)
    seen = reader.gaze().view.project(np.vstack([points(name) for name in names]))
    assert 0.5 < np.abs(seen[:, :2]).max() < 1
    assert scene_state() == before


@pytest.mark.parametrize(
    ("said", "way"),
    [
        ("top view", (0, 0, -1)),
        ("front view", (0, 1, 0)),
        ("look from the left", (1, 0, 0)),
        ("back view", (0, -1, 0)),
    ],
)
def test_axis_views(do, said, way):
    do(said)
    assert forward() == approx(way, abs=1e-5)


def test_leaving_the_camera_starts_from_its_place(do):
    do("camera view")
    assert reader.viewport().view.view_perspective == "CAMERA"
    do("leave the camera view")
    assert eye() == approx(np.array(get("Camera").location), abs=1e-3)


def test_orbit_pan_and_zoom_step_and_repeat(do):
    do("front view")
    start, centre = eye(), np.array(reader.viewport().view.view_location)
    do("zoom in / again")
    assert eye() - centre == approx((start - centre) / 1.3**2, abs=1e-3)
    do("pan up")
    assert eye()[2] > start[2]
    do("orbit left / again")
    assert forward() == approx((0.5, 0.866, 0), abs=1e-3)
    do("orbit up")
    assert forward()[2] < -0.2


def test_shading_and_xray(do):
    shading = reader.viewport().space.shading
    for said, kind in (
        ("wireframe", "WIREFRAME"),
        ("material preview", "MATERIAL"),
        ("rendered", "RENDERED"),
        ("solid view", "SOLID"),
    ):
        do(said)
        assert shading.type == kind
    do("x-ray")
    assert shading.show_xray
    do("x-ray off")
    assert not shading.show_xray


@pytest.mark.parametrize("has_camera", [True, False])
def test_the_camera_comes_here_and_is_pointed(do, has_camera):
    if not has_camera:
        bpy.data.objects.remove(get("Camera"))
    do("put the camera here")
    world = np.array(get("Camera").matrix_world)
    assert (world[:3, 3], -world[:3, 2]) == (approx(eye(), abs=1e-3), approx(forward(), abs=1e-4))
    do("point the camera at the vase")
    assert -np.array(get("Camera").matrix_world)[:3, 2] == approx(
        unit(middle("Vase") - eye()), abs=1e-4
    )


def test_lens_and_focus(do, refusal):
    do("eighty five millimetre lens / focus on the mug / f stop two")
    camera = get("Camera").data
    assert (camera.lens, camera.dof.aperture_fstop) == (85, 2)
    assert camera.dof.use_dof and camera.dof.focus_object == get("Mug")
    assert "Lenses run" in refusal("zero millimetre lens")
