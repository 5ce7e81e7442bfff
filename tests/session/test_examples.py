"""Every example of the command reference, said in real Blender."""

import bpy
import pytest
from bishop_voice.bishop.dialogue.controls import CONTROLS
from bishop_voice.blender_addon import session
from bishop_voice.blender_addon.actions.registry import actions
from bishop_voice.lexicon.verbs import load_grammar
from bishop_voice.tests.support.states import scene_state

VERBS = load_grammar().verbs
EXAMPLES = [(name, example) for name, verb in VERBS.items() for example in verb.examples]


def test_every_verb_does_something():
    assert set(VERBS) == {*actions(), *CONTROLS, "undo", "redo"}


@pytest.mark.parametrize(("name", "example"), EXAMPLES, ids=[example for _, example in EXAMPLES])
def test_example(say, tmp_path, name, example):
    if VERBS[name].changes == "files":
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "room.blend"))
    if "render" in name:
        render = bpy.context.scene.render
        render.engine, render.resolution_percentage = "BLENDER_WORKBENCH", 2
    before = scene_state()
    last = say(example)
    assert last.kind == "command", last.message
    assert [o.message for o in session.history if o.kind == "refusal"] == []
    if name not in CONTROLS:
        assert name in {step.verb for outcome in session.history for step in outcome.plan}
    if not any(VERBS[step.verb].undoable for outcome in session.history for step in outcome.plan):
        assert scene_state() == before
