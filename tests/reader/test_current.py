"""The snapshot that is kept current always equals one read afresh."""

import random

import bpy
import numpy as np
import pytest
from bishop_voice.blender_addon import reader
from bishop_voice.blender_addon.reader import changes
from bishop_voice.tests.support import blender
from bishop_voice.tests.support.edits import EDITS, furnish
from hypothesis import given, settings
from hypothesis import strategies as st


def assert_current():
    kept, fresh = reader.snapshot(), reader.fresh_snapshot()
    for field in ("names", "kinds", "hints"):
        assert list(getattr(kept.names, field)) == list(getattr(fresh.names, field)), field
    for field in ("ids", "whole", "hidden", "helper", "selected", "active"):
        np.testing.assert_array_equal(getattr(kept, field), getattr(fresh, field), field)
    for field in ("centre", "size", "axes", "rgb"):
        np.testing.assert_allclose(
            getattr(kept, field), getattr(fresh, field), 1e-5, 1e-5, err_msg=field
        )
    return kept, fresh


steps = st.lists(
    st.tuples(st.sampled_from(sorted(EDITS)), st.integers(0, 10**6), st.booleans()),
    min_size=6,
    max_size=20,
)


@settings(max_examples=25)
@given(steps, st.sampled_from([3, changes.MOST_LISTED]))
def test_through_edits_undo_frames_and_loads(following, tmp_path_factory, steps, most_listed):
    folder = tmp_path_factory.getbasetemp()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(changes, "MOST_LISTED", most_listed)
        furnish()
        assert_current()
        for name, seed, look in steps:
            EDITS[name](random.Random(seed), folder)
            if look:
                assert_current()
        kept, fresh = assert_current()
    rows = np.arange(len(kept))
    np.testing.assert_allclose(
        *(s.surfaces.visible(rows, kept.view) for s in (kept, fresh)), atol=0.02
    )


@pytest.mark.parametrize("name", sorted(EDITS))
def test_each_kind_of_edit_shows_at_once(following, tmp_path, name):
    furnish()
    reader.snapshot()
    for seed in range(4):
        EDITS[name](random.Random(seed), tmp_path)
        assert_current()


def test_only_what_changed_is_read_again(following, monkeypatch):
    furnish()
    before = reader.snapshot()
    assert reader.snapshot() is before
    store, read = reader._reader.table.store, []
    original = store.read
    monkeypatch.setattr(
        store, "read", lambda o, *a: read.extend(x.name for x in o) or original(o, *a)
    )
    bpy.data.objects["Cone"].location.x += 1
    bpy.data.objects["Ball"].data.vertices[0].co.z += 1
    after = reader.snapshot()
    assert read == ["Ball"]
    assert after.centre[after.names.names.index("Cone"), 0] == pytest.approx(
        before.centre[before.names.names.index("Cone"), 0] + 1
    )


def test_an_old_snapshot_stays_as_it_was(following):
    blender.reset()
    cube = blender.add("cube", colour="red")
    old = reader.snapshot()
    row = old.names.names.index("Cube")
    cube.location.x, cube.name = 5, "Crate"
    reader.snapshot()
    bpy.data.objects.remove(cube)
    reader.snapshot()
    assert old.name(row) == "Cube"
    assert old.centre[row, 0] == 0
    assert np.abs(old.surfaces.triangles(row)).max() == 0.5
    assert reader.objects(int(old.ids[row])) == []


def test_it_notices_when_a_script_clears_the_handlers(following):
    blender.reset()
    cube = blender.add("cube", colour="red")
    reader.snapshot()
    handlers = bpy.app.handlers.depsgraph_update_post
    handlers.remove(changes._note)
    try:
        cube.data.materials[0] = blender.material("blue")
        assert_current()
    finally:
        handlers.append(changes._note)


def test_each_scene_and_view_layer_is_its_own(following):
    blender.reset(eye=None)
    blender.add("cube")
    assert reader.snapshot().names.names == ["Cube"]
    other = bpy.data.scenes.new("Other")
    with bpy.context.temp_override(scene=other, view_layer=other.view_layers[0]):
        blender.add("cone")
        assert reader.snapshot().names.names == ["Cone"]
    assert reader.snapshot().names.names == ["Cube"]
