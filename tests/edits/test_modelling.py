"""Modes, mesh edits, modifiers, joining and origins."""

import bmesh
import bpy
import numpy as np
import pytest
from bishop_voice.tests.edits.measuring import get, high, low, points, size
from bishop_voice.tests.support import blender
from pytest import approx


def counts():
    mesh = bmesh.from_edit_mesh(bpy.context.object.data)
    return len(mesh.verts), len(mesh.faces), sum(face.select for face in mesh.faces)


def is_closed():
    return all(edge.is_manifold for edge in bmesh.from_edit_mesh(bpy.context.object.data).edges)


def test_modes(do, refusal):
    assert "Nothing is selected" in refusal("edit mode")
    assert "no edit mode" in refusal("edit the key light")
    do("select the sofa / edit mode / face mode")
    assert bpy.context.mode == "EDIT_MESH"
    assert bpy.context.tool_settings.mesh_select_mode[:] == (False, False, True)
    assert "object mode" in refusal("put the mug on the rug")
    do("object mode")
    assert "edit mode" in refusal("extrude ten centimetres")


def test_an_assembly_under_an_empty_opens_its_meshes(do):
    blender.add("cube", "Robot_body", (3, -3, 0.5), parent=blender.link("Robot", None, (3, -3, 0)))
    do("select the robot / edit mode")
    assert bpy.context.edit_object.name == "Robot_body"


def test_selecting_and_growing(do):
    do("edit the sofa / select the top face")
    assert counts() == (8, 6, 1)
    do("grow the selection")
    assert counts()[2] > 1
    do("deselect everything")
    assert counts()[2] == 0


def test_extrude_and_inset_are_exact_in_the_world(do):
    get("Sofa").scale = (1, 3, 2)
    top, footprint = high("Sofa")[2], size("Sofa")[:2]
    do("edit the sofa / select the top face / inset five centimetres / extrude ten centimetres")
    assert counts() == (16, 14, 1) and is_closed()
    do("move it up five centimetres / object mode")
    raised = points("Sofa")[points("Sofa")[:, 2] > top + 0.01]
    assert raised[:, 2] == approx(np.full(4, top + 0.15), abs=1e-5)
    assert np.ptp(raised, axis=0)[:2] == approx(footprint - 0.1, abs=1e-5)


def test_an_extruded_plane_is_a_closed_box(do):
    blender.add("plane", "Mat", (3, -3, 0), (1, 1, 0))
    do("edit the mat / select all / extrude one metre")
    assert counts() == (8, 6, 1) and is_closed()


@pytest.mark.parametrize(
    ("said", "vertices", "message"),
    [
        ("bevel with three segments", 96, "12 edges"),
        ("add two loop cuts", 16, "2 loop cuts across 4 edges"),
        ("subdivide", 26, "24 faces"),
        ("merge by distance", 8, "Removed 0 vertices"),
    ],
)
def test_edits_report_counts_and_undo(do, said, vertices, message):
    assert message in do(f"edit the sofa / select all / {said}")
    assert counts()[0] == vertices and is_closed()
    do("undo")
    assert counts()[0] == 8


def test_merging_and_normals_mend_a_broken_mesh(do):
    mesh = bmesh.new()
    mesh.from_mesh(get("Sofa").data)
    bmesh.ops.split_edges(mesh, edges=mesh.edges[:])
    mesh.faces[:][0].normal_flip()
    mesh.to_mesh(get("Sofa").data)
    assert do("select the sofa / merge by distance") == "Removed 16 vertices"
    assert do("edit mode / recalculate normals") == "Flipped 1 of 6 faces"


def test_editing_nothing_is_refused(do, refusal):
    do("edit the sofa / deselect everything")
    assert "select" in refusal("extrude ten centimetres")


def test_modifiers_are_added_once_and_adjusted(do, refusal):
    do("select the sofa / add a subdivision, level two / mirror it on y")
    subdivision, mirror = get("Sofa").modifiers
    assert (subdivision.levels, mirror.use_axis[:]) == (2, (False, True, False))
    do("give it a subdivision surface level one / remove the mirror modifier")
    assert [(each.type, each.levels) for each in get("Sofa").modifiers] == [("SUBSURF", 1)]
    assert "level 6" in refusal("add a subdivision level twelve")
    do("apply the modifiers")
    assert len(get("Sofa").data.polygons) == 24 and not get("Sofa").modifiers


def test_join_spares_a_shared_mesh(do):
    blender.link("Bin", get("Stool").data, (3, -3, 0.25))
    count = len(points("Bin"))
    do("select the stools / join these")
    (joined,) = [obj for obj in bpy.data.objects if obj.name.startswith("Stool")]
    assert (len(joined.data.vertices), len(points("Bin"))) == (3 * count, count)


def test_origin_moves_and_nothing_else_does(do):
    blender.link("Bin", get("Lamp").data, (3, -3, 0.75))
    blender.add("sphere", "Lamp_bulb", (-3.6, 2, 1.5), 0.1, parent=get("Lamp"))
    get("Lamp").scale = (2, 1, 1)
    before = points("Lamp"), points("Bin")
    do("select the lamp / origin to the bottom")
    assert get("Lamp").location[:] == approx((-3.6, 2, low("Lamp")[2]), abs=1e-5)
    assert (points("Lamp"), points("Bin")) == (
        approx(before[0], abs=1e-5),
        approx(before[1], abs=1e-5),
    )
