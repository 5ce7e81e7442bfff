"""Wrapping text, and placing labels."""

import bpy  # noqa: F401  (the interface's packages import it)
import numpy as np
from bishop_voice.bishop.scene.files import scene_from_json
from bishop_voice.blender_addon.ui.overlay.content import Wanted
from bishop_voice.blender_addon.ui.overlay.marks import merged, place, spread
from bishop_voice.blender_addon.ui.wording import wrap
from hypothesis import given
from hypothesis import strategies as st

ROOM = (50.0, 0.0, 850.0, 600.0)
texts = st.text(st.sampled_from("ab 椅.\n"), max_size=200)


@given(texts, st.integers(2, 40))
def test_wrapping_fits_and_loses_nothing(text, width):
    lines = wrap(text, width, len, 1000)
    assert all(0 < len(line) <= width for line in lines)
    assert "".join("".join(lines).split()) == "".join(text.split())


@given(texts, st.integers(2, 40), st.integers(1, 4))
def test_a_cut_is_marked(text, width, most):
    lines = wrap(text, width, len, most)
    assert len(lines) <= most
    assert all(len(line) <= width for line in lines)
    assert "".join(lines).endswith("…") == (len(wrap(text, width, len, 1000)) > most)


def test_lines_break_between_words():
    assert wrap("the green cone behind the pair", 14, len, 9) == [
        "the green cone",
        "behind the",
        "pair",
    ]


@given(st.lists(st.tuples(st.floats(-2000, 2000), st.floats(-2000, 2000)), min_size=1, max_size=12))
def test_labels_stay_in_sight_and_apart(anchors):
    sizes = np.full((len(anchors), 2), 24.0)
    centres = spread(np.array(anchors), sizes, ROOM, 3)
    assert (centres - 12 >= ROOM[:2]).all()
    assert (centres + 12 <= ROOM[2:]).all()
    apart = np.abs(centres[:, None] - centres).max(axis=2) + np.eye(len(anchors)) * 99
    assert (apart >= 24).all()


def test_a_label_with_room_sits_on_its_thing():
    anchors = np.array([[400.0, 300.0], [402.0, 300.0], [600.0, 100.0]])
    centres = spread(anchors, np.full((3, 2), 24.0), ROOM, 3)
    assert (centres[[0, 2]] == anchors[[0, 2]]).all()
    assert np.linalg.norm(centres[1] - anchors[1]) < 30


def test_neighbouring_landmarks_share_a_frame():
    boxes = np.array([[[x, 0], [x + 10, 10]] for x in (0, 24, 100, 12)], float)
    assert merged(boxes, 4).tolist() == [[[100, 0], [110, 10]], [[0, 0], [34, 10]]]


def test_numbers_do_not_shift_when_a_thing_has_gone():
    things = [{"name": name, "centre": [x, 0, 0], "size": [1, 1, 1]} for x, name in enumerate("AB")]
    view = {"eye": [0, -9, 5], "target": [0, 0, 0]}
    scene = scene_from_json({"scene": "s", "view": view, "objects": things})
    a, b = scene.ids.tolist()
    marks = place(Wanted(numbers=(b, 999, a)), scene)
    assert [(mark.label, mark.corners[:, 0].mean()) for mark in marks] == [("1", 1), ("3", 0)]
