"""The user's view, what covers what, and odd scenes."""

import math

import bpy
import numpy as np
import pytest
from bishop_voice.blender_addon import reader
from bishop_voice.blender_addon.reader.views import Gaze
from bishop_voice.tests.support import blender, edits
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Quaternion, Vector


@pytest.fixture
def ball():
    blender.reset(eye=(0, -10, 0))
    return blender.add("sphere", "Ball")


def share(obj):
    scene = reader.snapshot()
    return scene.surfaces.visible(scene.rows([obj.session_uid]), scene.view)[0]


def wall(x=0.0):
    return blender.add("cube", "Wall", (x, -2, 0), (4, 0.1, 4), "white")


def shader(obj):
    return obj.active_material.node_tree.nodes["Principled BSDF"].inputs


@pytest.mark.parametrize("lens", ["PERSP", "ORTHO"])
def test_a_wall_covers_what_is_behind_it(ball, lens):
    bpy.context.scene.camera.data.type = lens
    blender.add("plane", "Floor", (0, 0, -0.5), (30, 30, 0))
    assert share(ball) == 1
    cover = wall()
    assert (share(ball), share(cover) > 0.5) == (0, True)
    cover.location.x = 2
    assert share(ball) == pytest.approx(0.5, abs=0.2)
    cover.location = (0, 2, 0)
    assert share(ball) == 1


def test_a_closed_box_covers_its_contents_and_a_ring_does_not(ball):
    ring = blender.add("torus", size=(5, 5, 1), at=(0, -2, 0))
    ring.rotation_euler.x = math.pi / 2
    assert share(ball) == 1
    blender.add("cube", "Crate", size=1.2)
    assert share(ball) == 0


@pytest.mark.parametrize(
    "clear",
    [
        lambda o: o.hide_set(True),
        lambda o: setattr(o, "hide_viewport", True),
        lambda o: setattr(o, "hide_render", True),
        lambda o: setattr(o, "display_type", "WIRE"),
        lambda o: setattr(shader(o)["Transmission Weight"], "default_value", 1),
        lambda o: setattr(shader(o)["Alpha"], "default_value", 0.2),
    ],
)
def test_glass_helpers_and_hidden_things_cover_nothing(ball, clear):
    clear(wall())
    assert share(ball) == 1


def test_a_culled_face_covers_only_from_its_front(ball):
    sheet = blender.add("plane", at=(0, -2, 0), size=(4, 4, 0), colour="white")
    sheet.rotation_euler.x, sheet.scale.z = -math.pi / 2, 0
    assert share(ball) == 0
    sheet.active_material.use_backface_culling = True
    assert share(ball) == 1
    sheet.rotation_euler.x *= -1
    assert share(ball) == 0


def test_heavy_meshes_and_instances_cover_too(ball):
    cover = wall()
    fine = cover.modifiers.new("Fine", "SUBSURF")
    fine.subdivision_type, fine.levels = "SIMPLE", 5
    assert share(ball) < 0.15
    scene = reader.snapshot()
    assert len(scene.surfaces.triangles(scene.names.names.index("Wall"))) == 12 * 4**5
    cover.modifiers.clear()
    edits.instance("Copy", edits.gather("Kit", cover, linked=False))
    assert share(ball) == 0


def test_the_pointer_finds_the_whole_thing_or_a_light_near_it(ball):
    blender.add("cube", "Ball_handle", (0.7, 0, 0), 0.5, parent=ball)
    blender.add("cube", "Crate", (0, 3, 0), 3)
    blender.light(at=(0, 0, 3))
    view = reader.gaze().view

    def pointed(*place):
        way = np.array(place) - view.eye
        scene = reader.snapshot(Gaze(view, (view.eye, way / np.linalg.norm(way))))
        return scene.name(scene.pointed) if scene.pointed >= 0 else None

    found = [pointed(0.7, 0, 0), pointed(0.45, 0, 0.45), pointed(0.05, 0, 3), pointed(9, 0, 0)]
    assert found == ["Ball", "Crate", "Light", None]


@pytest.mark.parametrize("fit", ["AUTO", "HORIZONTAL", "VERTICAL"])
@pytest.mark.parametrize("lens", ["PERSP", "ORTHO"])
@pytest.mark.parametrize("width", [600, 1900])
def test_the_cameras_view_projects_as_blender_does(ball, fit, lens, width):
    scene, camera = bpy.context.scene, blender.look((3, -8, 4))
    camera.data.sensor_fit, camera.data.type, scene.render.resolution_x = fit, lens, width
    point = (1.0, 0.5, -0.7)
    x, y, depth = reader.snapshot().view.project(np.array(point))
    expected = world_to_camera_view(scene, camera, Vector(point))
    assert [(x + 1) / 2, (y + 1) / 2, depth] == pytest.approx(expected[:], abs=1e-4)


def test_without_a_camera_the_view_is_the_saved_viewport():
    blender.reset(eye=None)
    blender.add("cube", at=(0, 0, 50))
    state = reader.viewport().view
    state.view_rotation, state.view_location, state.view_distance = Quaternion(), (1, 2, 0), 9
    view = reader.snapshot().view
    assert [*view.eye, *view.forward] == pytest.approx([1, 2, 9, 0, 0, -1])
    state.view_perspective = "ORTHO"
    view = reader.snapshot().view
    assert view.ortho_height > 0
    assert view.eye[2] > 50.5, "an orthographic viewport shows what is behind its eye"


def test_an_empty_scene():
    blender.reset(eye=None)
    scene = reader.snapshot()
    assert (len(scene), scene.active, scene.centre.shape, scene.axes.shape) == (
        0,
        -1,
        (0, 3),
        (0, 3, 3),
    )
    assert scene.surfaces.first_hit(scene.view.eye, scene.view.forward) == -1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("value", [0, -1, math.nan, math.inf, 1e30, 1e-30])
def test_odd_numbers_leave_the_snapshot_finite_and_the_rest_readable(ball, value):
    odd = [
        blender.add("cone", name, (3, 0, 0), colour="red") for name in ("箱", "ящик", "صندوق", "…")
    ]
    blender.add("cube", "Leg", (3, 0, 0), parent=odd[0])
    odd[0].scale, odd[1].location.x, odd[2].data.vertices[0].co.y = (value,) * 3, value - 9, value
    shader(odd[3])[0].default_value = (value, value, value, 1)
    blender.link("Bare", bpy.data.meshes.new("Bare"))
    bpy.context.scene.camera.scale.x = value
    scene = reader.snapshot()
    seen = scene.surfaces.visible(np.arange(len(scene)), scene.view)
    assert all(
        np.isfinite(array).all()
        for array in (scene.centre, scene.size, scene.axes, seen, scene.view.eye, scene.view.right)
    )
    assert (scene.size >= 0).all()
    assert scene.size[scene.rows([ball.session_uid])[0]] == pytest.approx([1, 1, 1])


def test_a_chain_of_many_parents():
    blender.reset(eye=None)
    mesh, last = blender.mesh("cube"), None
    for _ in range(200):
        link = blender.link("Link", mesh, (0.9, 0, 0))
        link.parent, last = last, link
    scene = reader.snapshot()
    assert (scene.whole < 0).sum() == 1
    assert scene.size[scene.whole < 0][0, 0] == pytest.approx(180.1, abs=0.1)
