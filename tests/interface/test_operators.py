"""The public operators, and enabling and disabling, without a window."""

import wave
from pathlib import Path

import bishop_voice
import bpy
import pytest
from bishop_voice.blender_addon import demo, session, ui
from bishop_voice.blender_addon.ui import account
from bishop_voice.cli.demo import RECORDING
from bishop_voice.tests.support.blender import reset

SENTENCE = "select the green cone behind the pair"


@pytest.fixture(autouse=True)
def cones():
    bishop_voice.register()
    reset()
    session.reset()
    demo.build_scene()


def traces():
    """Everything of Bishop's that Blender holds."""
    handlers = [
        handler
        for name in dir(bpy.app.handlers)
        if isinstance(handlers := getattr(bpy.app.handlers, name), list)
        for handler in handlers
        if "bishop_voice" in handler.__module__
    ]
    config = bpy.context.window_manager.keyconfigs.addon
    keys = [item.idname for keymap in config.keymaps for item in keymap.keymap_items]
    names = [*dir(bpy.types), *keys, *bpy.types.WindowManager.bl_rna.properties.keys()]
    return sorted([*(h.__name__ for h in handlers), *(n for n in names if "bishop" in n.lower())])


def test_say_selects_and_is_one_undo_step():
    assert bpy.ops.bishop.say("EXEC_DEFAULT", True, text=SENTENCE) == {"FINISHED"}
    assert demo.selected_names() == ["Cone.004"]
    bpy.ops.ed.undo()
    assert demo.selected_names() == []
    assert "Cone.004" in bpy.data.objects


def test_hear_selects_from_a_recording(tmp_path):
    path = tmp_path / "José's {take} 1.wav"
    path.write_bytes(RECORDING.read_bytes())
    assert bpy.ops.bishop.hear(filepath=str(path)) == {"FINISHED"}
    assert demo.selected_names() == ["Cone.004"]


@pytest.mark.parametrize("text", ["", "  ", "delete the blue sofa", "delete the cone", "100% %s\n"])
def test_a_refusal_or_question_changes_nothing_and_raises_nothing(text):
    before = sorted(bpy.data.objects.keys())
    assert bpy.ops.bishop.say(text=text) == {"CANCELLED"}
    assert session.history[-1].message
    assert sorted(bpy.data.objects.keys()) == before
    assert demo.selected_names() == []


@pytest.mark.parametrize(("name", "content"), [("gone.wav", None), ("notes.wav", b"not sound")])
def test_a_bad_recording_is_named(name, content, tmp_path):
    if content:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(RuntimeError, match=name):
        bpy.ops.bishop.hear(filepath=str(tmp_path / name))


def test_a_silent_recording_does_nothing(tmp_path):
    with wave.open(str(tmp_path / "quiet.wav"), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes(bytes(16000))
    assert bpy.ops.bishop.hear(filepath=str(tmp_path / "quiet.wav")) == {"CANCELLED"}
    assert not session.history


def test_the_account_names_the_target_and_its_landmarks_even_once_deleted():
    bpy.ops.bishop.say(text="delete the green cone behind the pair")
    last = account.last()
    assert "Cone.004" not in bpy.data.objects
    assert last.targets == "Cone.004"
    assert sorted(last.landmarks.split(", ")) == ["Cone.001", "Cone.003"]
    assert "behind" in last.outcome.reading


def test_passing_talk_leaves_the_account_and_loading_a_file_clears_it():
    bpy.ops.bishop.say(text=SENTENCE)
    assert session.say("we had lunch by the river", open_mic=True).kind == "ignored"
    assert account.last().outcome.heard == SENTENCE
    reset()
    assert account.last() is None


def test_a_question_lists_its_choices_in_the_order_of_their_numbers():
    bpy.ops.bishop.say(text="select the green cone")
    choices = account.last().choices
    assert len(choices) == 4
    bpy.ops.bishop.say(text="3")
    assert demo.selected_names() == [choices[2]]
    assert not account.open_question()


def test_disabling_leaves_nothing_behind():
    enabled = traces()
    assert {"BISHOP_OT_say", "bishop.listen", "bishop_command"} <= set(enabled)
    for _ in range(3):
        bishop_voice.unregister()
        assert traces() == []
        bishop_voice.register()
        bishop_voice.register()
        assert traces() == enabled


def test_a_part_that_fails_to_enable_takes_the_others_with_it(monkeypatch):
    bishop_voice.unregister()
    with monkeypatch.context() as patch:
        patch.setattr(ui, "register", lambda: Path("nothing here").read_text())
        with pytest.raises(OSError, match="nothing here"):
            bishop_voice.register()
    assert traces() == []
    bishop_voice.register()
    assert bpy.ops.bishop.say(text=SENTENCE) == {"FINISHED"}
