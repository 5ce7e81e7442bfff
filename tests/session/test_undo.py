"""One named undo step for each command, whole or not at all."""

import random

import bpy
import pytest
from bishop_voice.bishop.commands.sampling import sample_verb
from bishop_voice.blender_addon import session
from bishop_voice.blender_addon.actions.registry import actions
from bishop_voice.lexicon.verbs import load_grammar
from bishop_voice.tests.support import studio
from bishop_voice.tests.support.blender import add, selected
from bishop_voice.tests.support.states import scene_state
from hypothesis import given, settings
from hypothesis import strategies as st

THINGS = ["the sofa", "the red chair", "the mug", "the stools", "the key light", "the table", "it"]
UNDOABLE = [v for v in load_grammar().verbs.values() if v.undoable and v.works_in("OBJECT")]


def hidden():
    return {obj.name for obj in bpy.context.scene.objects if not obj.visible_get()}


@settings(max_examples=40)
@given(st.integers(0, 10**6))
def test_one_undo_after_any_command_restores_the_scene(say, seed):
    chance = random.Random(seed)
    studio.build()
    say("select the cube")
    for verb in chance.sample(UNDOABLE, 4):
        before, said = scene_state(), sample_verb(verb, THINGS, chance)
        outcome = say(said)
        assert "failed, and nothing" not in outcome.message, said
        if (after := scene_state()) != before:
            assert outcome.kind == "command", said
            if not outcome.replaces and outcome.verb != "undo":
                bpy.ops.ed.undo()
                assert scene_state() == before, said
                bpy.ops.ed.redo()
                assert scene_state() == after, said
        if bpy.context.mode != "OBJECT":
            break


@pytest.mark.parametrize("call", [("EXEC_DEFAULT", True), ()])
def test_three_commands_three_undos_three_redos(say, call):
    states = [scene_state()]
    for text in ("select the sofa and hide it", "delete the stools", "call the lamp torch"):
        bpy.ops.bishop.say(*call, text=text)
        states.append(scene_state())
        assert states[-1] != states[-2]
    for state in states[-2::-1]:
        bpy.ops.ed.undo()
        assert scene_state() == state
    for state in states[1:]:
        bpy.ops.bishop.say(*call, text="redo")
        assert scene_state() == state
    bpy.ops.bishop.say(*call, text="undo three")
    assert scene_state() == states[0]


def test_undo_says_what_it_took_back(say):
    assert say("delete the sofa / undo").message == "Undid 'Delete Sofa'"


def test_questions_and_refusals_make_no_step(say):
    say(
        "hide the sofa / delete the chair / cancel / delete the piano / how tall is the door / undo"
    )
    assert not hidden()


def test_a_chain_that_blender_refuses_halfway_changes_nothing(say):
    say("lock the floor")
    before = scene_state()
    outcome = say("delete the sofa and delete the floor")
    assert (outcome.kind, outcome.stage) == ("refusal", "blender") and "locked" in outcome.message
    assert scene_state() == before
    assert say("redo").kind == "refusal" and scene_state() == before


def test_an_action_that_crashes_halfway_changes_nothing(say, monkeypatch):
    def crash(step, scene):
        bpy.data.objects["Sofa"].location.z += 1
        raise KeyError("lost")

    monkeypatch.setitem(actions(), "hide", crash)
    before = scene_state()
    assert say("hide the sofa").kind == "refusal"
    assert scene_state() == before


def test_undo_keeps_what_a_script_made_without_an_undo_step(say):
    add("cone", "Statue", (0, -3, 1))
    say("delete the sofa / undo")
    assert {"Statue", "Sofa"} <= set(bpy.data.objects.keys())


def revise(text):
    return session.carry_out(session.interpret(text, revising=True), revising=True)


def test_a_continuation_replaces_its_first_piece_in_one_step(say):
    say("hide the lamp")
    before = scene_state()
    say("delete the table")
    revise("delete the table no the mug")
    revise("delete the table no the mug and the vase")
    assert {"Mug", "Vase", "Table"} & set(bpy.data.objects.keys()) == {"Table"}
    assert [outcome.verb for outcome in session.history] == ["hide", "delete"]
    bpy.ops.ed.undo()
    assert scene_state() == before


def test_a_continuation_may_take_the_first_piece_back(say):
    before = scene_state()
    say("delete the table")
    revise("delete the table never mind")
    assert scene_state() == before


def test_a_continuation_of_undo_counts_from_the_start(say):
    say("hide the sofa / hide the lamp / hide the rug / undo")
    revise("undo two")
    assert hidden() == {"Sofa"}


def test_a_continuation_of_a_correction_corrects_the_same_command(say):
    say("hide the rug / hide the sofa / no, the lamp")
    revise("no, the lamp and the door")
    assert hidden() == {"Rug", "Lamp", "Door"}
    bpy.ops.ed.undo()
    assert hidden() == {"Rug"}


def test_the_other_one_reverts_and_leaves_one_step(say):
    before = scene_state()
    say("delete the red chair / no, the other one")
    assert {"Chair", "Chair.001"} & set(bpy.data.objects.keys()) == {"Chair"}
    bpy.ops.ed.undo()
    assert scene_state() == before


def test_a_correction_that_is_refused_leaves_the_first_command_done(say):
    assert say("lock the floor / delete the sofa / no, the floor").kind == "refusal"
    assert {"Sofa", "Floor"} & set(bpy.data.objects.keys()) == {"Floor"}


def test_a_correction_never_undoes_what_was_done_by_hand(say):
    say("hide the red chair")
    assert not session.acted_by_hand()
    bpy.data.objects["Sofa"].location.x = 3
    bpy.ops.ed.undo_push(message="Move")
    assert session.acted_by_hand()
    assert say("no, the other one").kind == "refusal"
    assert bpy.data.objects["Sofa"].location.x == 3 and hidden() == {"Chair"}


def test_it_follows_a_selection_made_by_hand(say):
    say("select the sofa")
    bpy.data.objects["Sofa"].select_set(False)
    bpy.data.objects["Lamp"].select_set(True)
    say("hide it")
    assert hidden() == {"Lamp"}


def test_loading_a_file_resets_the_conversation(say):
    say("select the chair")
    studio.build()
    assert not session.history and not session.conversation().numbers
    assert say("two").kind == "refusal" and not selected()


def test_a_number_whose_thing_has_gone_does_nothing(say):
    asked = say("delete the stool")
    bpy.data.objects.remove(
        next(o for o in bpy.data.objects if o.session_uid == asked.candidates[1])
    )
    before = scene_state()
    assert "gone" in say("two").message
    assert scene_state() == before
