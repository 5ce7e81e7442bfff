"""Shapes come from the mesh, and boxes follow the shape."""

import bpy

# isort: split
import bmesh  # exists only once bpy has been imported
import numpy as np
import pytest
from bishop_voice.blender_addon import reader
from bishop_voice.blender_addon.reader.boxes import touching
from bishop_voice.tests.support import blender
from hypothesis import given, settings
from hypothesis import strategies as st
from mathutils import Euler, Matrix

PRIMITIVES = [
    ("cube", {}, "cube"),
    ("plane", {}, "plane"),
    ("grid", {}, "plane"),
    ("circle", {}, "circle"),
    ("circle", {"fill_type": "NGON"}, "circle"),
    ("uv_sphere", {}, "sphere"),
    ("uv_sphere", {"segments": 8, "ring_count": 6}, "sphere"),
    ("uv_sphere", {"segments": 128, "ring_count": 64}, "sphere"),
    ("ico_sphere", {}, "sphere"),
    ("cylinder", {}, "cylinder"),
    ("cylinder", {"vertices": 6}, "cylinder"),
    ("cylinder", {"end_fill_type": "NOTHING"}, "cylinder"),
    ("cylinder", {"radius": 0.05, "end_fill_type": "TRIFAN"}, "cylinder"),
    ("cone", {}, "cone"),
    ("cone", {"vertices": 6}, "cone"),
    ("cone", {"vertices": 7}, "cone"),
    ("cone", {"radius2": 0.2}, "cone"),
    ("cone", {"radius1": 0, "radius2": 1}, "cone"),
    ("cone", {"end_fill_type": "NOTHING"}, "cone"),
    ("cone", {"end_fill_type": "TRIFAN", "depth": 8}, "cone"),
    ("cone", {"vertices": 4}, "pyramid"),
    ("cone", {"vertices": 3}, "pyramid"),
    ("torus", {}, "torus"),
    ("torus", {"minor_radius": 0.6}, "torus"),
    ("torus", {"minor_radius": 0.04}, "torus"),
    ("monkey", {}, "monkey"),
]


def only(obj):
    scene = reader.snapshot()
    return scene, int(scene.rows([obj.session_uid])[0])


def kind(obj):
    scene, row = only(obj)
    return scene.names.kinds[row].replace(" floor", "").replace(" wall", "").replace(" ceiling", "")


def as_imported(mesh):
    """Cut into triangles that share no vertices, as exporters do."""
    built = bmesh.new()
    built.from_mesh(mesh)
    bmesh.ops.triangulate(built, faces=built.faces[:])
    bmesh.ops.split_edges(built, edges=built.edges[:])
    built.to_mesh(mesh)
    built.free()


@pytest.mark.parametrize(("primitive", "options", "shape"), PRIMITIVES)
def test_a_primitive_keeps_its_shape_whatever_is_done_to_it(primitive, options, shape):
    blender.reset(eye=None)
    getattr(bpy.ops.mesh, f"primitive_{primitive}_add")(**options)
    obj = bpy.context.object
    obj.name = obj.data.name = "Zorb"
    assert kind(obj) == shape
    obj.scale, obj.rotation_euler = (2, -0.5, 3), (0.3, 1.1, 2)
    assert kind(obj) == shape
    obj.data.transform(Matrix.Diagonal((1.3, 1.3, 2.2, 1)))
    assert kind(obj) == shape
    if obj.data.polygons:
        as_imported(obj.data)
        assert kind(obj) == shape
        obj.data.transform(Euler((0.4, 0.9, 0.2)).to_matrix().to_4x4())
        assert kind(obj) == shape, "with a rotation applied"


@pytest.mark.parametrize(
    ("shape", "modifier", "settings_", "expected"),
    [
        ("cube", "BEVEL", {"width": 0.05, "segments": 3}, "cube"),
        ("cylinder", "BEVEL", {"width": 0.03, "segments": 2}, "cylinder"),
        ("cube", "SUBSURF", {"levels": 3}, "sphere"),
        ("monkey", "SUBSURF", {"levels": 2}, "monkey"),
        ("cube", "WIREFRAME", {}, ""),
        ("sphere", "ARRAY", {}, ""),
    ],
)
def test_modifiers_count(shape, modifier, settings_, expected):
    blender.reset(eye=None)
    obj = blender.add(shape, "Zorb")
    added = obj.modifiers.new("Modifier", modifier)
    for name, value in settings_.items():
        setattr(added, name, value)
    assert kind(obj) == expected


def test_a_wedge_and_a_table_are_no_primitives():
    blender.reset(eye=None)
    wedge = blender.add("cube", "Zorb")
    for vertex in wedge.data.vertices:
        vertex.co.z = -0.5 if vertex.co.x > 0 else vertex.co.z
    table = blender.add("cube", "Top", (0, 0, 1), (2, 1, 0.1))
    legs = [
        blender.add("cube", "Leg", (x, y, 0.5), (0.1, 0.1, 1))
        for x in (-0.9, 0.9)
        for y in (-0.4, 0.4)
    ]
    with bpy.context.temp_override(active_object=table, selected_editable_objects=[table, *legs]):
        bpy.ops.object.join()
    assert (kind(wedge), kind(table)) == ("", "")


def test_an_applied_rotation_still_gives_a_tight_box():
    blender.reset(eye=None)
    plank = blender.add("cube", size=(4, 0.5, 1))
    plank.data.transform(Matrix.Rotation(0.6, 4, "Z"))
    scene, row = only(plank)
    assert scene.size[row] == pytest.approx([4, 0.5, 1], abs=1e-4)


def test_a_y_up_import_stands_upright_and_faces_the_front():
    blender.reset(eye=None)
    door = blender.add("cube", size=(1, 2, 0.1))
    door.rotation_euler.x = np.pi / 2
    scene, row = only(door)
    assert scene.size[row] == pytest.approx([1, 0.1, 2], abs=1e-5)
    assert scene.axes[row] == pytest.approx(np.eye(3), abs=1e-5)


triples = lambda low, high: st.tuples(*[st.floats(low, high, width=32)] * 3)  # noqa: E731


@settings(max_examples=40)
@given(st.sampled_from(sorted(blender.SHAPES)), *[triples(-3, 3)] * 4)
def test_the_box_holds_the_faces(shape, turn, scale, parent_turn, parent_scale):
    for obj in bpy.data.objects[:]:
        bpy.data.objects.remove(obj)
    parent = blender.add("cube", "Car")
    wheel = blender.add(shape, "Wheel", (1, 0, 0), parent=parent)
    wheel.rotation_euler, wheel.scale = turn, scale
    parent.rotation_euler, parent.scale = parent_turn, parent_scale
    scene = reader.snapshot()
    for row in range(len(scene)):
        axes = scene.axes[row]
        assert axes @ axes.T == pytest.approx(np.eye(3), abs=1e-6)
        along = (scene.surfaces.triangles(row).reshape(-1, 3) - scene.centre[row]) @ axes.T
        assert (np.abs(along) <= scene.size[row] / 2 * 1.05 + 1e-3).all()


@given(st.integers(0, 10**6), st.integers(0, 40), st.integers(0, 40))
def test_touching_finds_what_all_pairs_would(seed, first, second):
    chance = np.random.default_rng(seed)
    lows = [chance.uniform(-5, 5, (count, 3)) * [1, 1, 0.1] for count in (first, second)]
    a, b = (np.hstack([low, low + chance.exponential(0.7, low.shape)]) for low in lows)
    expected = ((a[:, None, :3] <= b[:, 3:]) & (b[:, :3] <= a[:, None, 3:])).all(2)
    assert sorted(zip(*touching(a, b), strict=True)) == sorted(
        zip(*np.nonzero(expected), strict=True)
    )
