"""What the panels and the overlay show, checked against this version of Blender's interface."""

from types import SimpleNamespace

import bishop_voice
import bpy
import gpu
import numpy as np
import pytest
from bishop_voice.blender_addon import demo, reader, session
from bishop_voice.blender_addon.ui import account, panels, widgets
from bishop_voice.blender_addon.ui.overlay import content
from bishop_voice.tests.support.blender import add, reset


class Layout:
    """Without a window Blender makes no layouts. This one takes only what the real one would."""

    def __init__(self, texts):
        vars(self)["texts"] = texts

    def __setattr__(self, name, value):
        assert name in bpy.types.UILayout.bl_rna.properties

    def __getattr__(self, name):
        parameters = bpy.types.UILayout.bl_rna.functions[name].parameters

        def call(*arguments, **options):
            assert set(options) <= set(parameters.keys())
            assert "icon" not in options or options["icon"] in parameters["icon"].enum_items
            self.texts.append(options.get("text", ""))
            if name == "operator":
                group, operator = arguments[0].split(".")
                assert operator in dir(getattr(bpy.ops, group))
                return SimpleNamespace()
            return Layout(self.texts)

        return call


@pytest.fixture(autouse=True)
def cones(monkeypatch):
    bishop_voice.register()
    reset()
    demo.build_scene()
    monkeypatch.setattr(widgets, "_wrapped", lambda text, *_: [text])


def shown(panel):
    texts = []
    stand_in = type("Panel", (), dict(vars(panel)) | {"layout": Layout(texts)})()
    with bpy.context.temp_override(**reader.viewport().override):
        stand_in.draw(bpy.context)
    return [text for text in texts if text]


def after(texts, title):
    return texts[texts.index(title) + 1]


def test_a_newcomer_is_shown_what_to_do():
    texts = shown(panels.BISHOP_PT_main)
    assert texts[0].startswith("Listen")
    assert "What Can I Say?" in texts


def test_a_command_is_explained():
    session.say("select the green cone behind the pair")
    texts = shown(panels.BISHOP_PT_account)
    assert after(texts, "Heard") == "“select the green cone behind the pair”"
    assert "behind" in after(texts, "Understood as")
    assert after(texts, "Target") == "Cone.004"
    assert after(texts, "Landmarks") == "Cone.001, Cone.003"


def test_the_runners_up_are_named():
    session.say("select the green cone on the left")
    assert after(shown(panels.BISHOP_PT_account), "Runners-up").startswith("Cone.006")


@pytest.mark.parametrize(
    ("said", "stage"),
    [
        ("delete the blue cone", "Finding the object"),
        ("no, the other one", "The conversation so far"),
    ],
)
def test_a_refusal_shows_what_was_heard_and_which_stage_refused(said, stage):
    outcome = session.say(said)
    texts = shown(panels.BISHOP_PT_account)
    assert texts[0] == outcome.message
    assert after(texts, "Heard") == f"“{said}”"
    assert after(texts, "Stopped by") == stage


def test_the_history_says_why_talk_was_ignored():
    session.say("select the leftmost cone")
    talk = session.say("we had lunch by the river", open_mic=True)
    assert shown(panels.BISHOP_PT_history) == [
        "we had lunch by the river",
        f"Ignored: {talk.message}",
        "select the leftmost cone",
    ]


def test_a_choice_keeps_its_number_when_another_is_deleted():
    session.say("select the green cone")
    first, second, *_ = account.last().choices
    bpy.data.objects.remove(bpy.data.objects[first])
    session.say("what can I say")
    texts = shown(panels.BISHOP_PT_main)
    assert "1" not in texts
    assert after(texts, "2") == second


def test_names_that_cannot_be_said_are_listed():
    add("cube", "椅子", at=(0, -4, 0.5))
    session.say("show numbers")
    assert shown(panels.BISHOP_PT_unsayable)[0] == "椅子"


def test_a_reply_passes_but_a_question_stays():
    session.say("select the green cone behind the pair")
    last = account.last()
    assert content.banner_for(last, "", last.at + 1).reply == "Selected Cone.004"
    assert content.wanted_marks(last, (), (), last.at + 1).landmarks
    assert content.banner_for(last, "", last.at + 60) is None
    assert not content.wanted_marks(last, (), (), last.at + 60)
    assert content.next_change(last, last.at + 60) is None

    question = session.say("select the purple cone").message
    last = account.last()
    assert content.banner_for(last, account.open_question(), last.at + 60).reply == question
    assert len(content.wanted_marks(last, account.numbered(), (), last.at + 60).numbers) == 4


@pytest.mark.skipif(not hasattr(gpu, "init"), reason="this Blender draws only in a window")
def test_the_shapes_draw():
    from bishop_voice.blender_addon.ui.overlay import canvas
    from mathutils import Matrix

    try:
        gpu.init()
    except (RuntimeError, SystemError):
        pytest.skip("this machine has no graphics driver")
    with gpu.types.GPUOffScreen(64, 64).bind(), gpu.matrix.push_pop():
        target = gpu.state.active_framebuffer_get()
        target.clear(color=(0, 0, 0, 1))
        gpu.matrix.load_matrix(Matrix.Translation((-1, -1, 0)) @ Matrix.Scale(1 / 32, 4))
        gpu.matrix.load_projection_matrix(Matrix())
        canvas.fill(canvas.plates(np.array([16, 16]), np.array([24, 24]), 12, (1, 0, 0, 1)))
        canvas.lines(np.array([[0, 48], [64, 48]]), 4, (0, 1, 0, 1))
        canvas.finish()
        pixels = np.array(target.read_color(0, 0, 64, 64, 4, 0, "UBYTE").to_list())
    assert pixels[16, 16, :3].tolist() == [255, 0, 0]
    assert pixels[5, 5, :3].tolist() == [0, 0, 0]  # the corner is rounded off
    assert pixels[48, 32, :3].tolist() == [0, 255, 0]
