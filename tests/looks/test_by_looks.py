"""Finding, teaching and naming by looks, through `bishop.say`, with the real encoder."""

import os
import signal
from pathlib import Path

import bpy
import numpy as np
import pytest
from bishop_voice.bishop.looks.encoder import EDITION
from bishop_voice.bishop.looks.form import squared
from bishop_voice.bishop.looks.pictures import draw
from bishop_voice.blender_addon import session
from bishop_voice.blender_addon.looks import forms, looking, models, service, studio
from bishop_voice.tests.support import blender
from bishop_voice.tests.support.blender import selected
from bishop_voice.tests.support.states import scene_state
from bishop_voice.tests.support.unnamed import add_made, line_up

LADDER, BOTTLE, LAPTOP, BENCH = "Cube.034", "Object_12", "Mesh.007", "polySurface3"


@pytest.fixture
def room(say):
    for x, (noun, name) in enumerate(
        [("ladder", LADDER), ("bottle", BOTTLE), ("laptop", LAPTOP), ("bench", BENCH)]
    ):
        add_made(noun, (2 * x - 3, 0, 0), name)
    return bpy.data.objects


@pytest.fixture
def drawn(monkeypatch):
    """The forms that go to the child, starting from an empty gallery."""
    sent, send = [], studio.Studio.send
    monkeypatch.setattr(service.state, "gallery", None)
    monkeypatch.setattr(studio.Studio, "send", lambda *args: sent.append(args[2]) or send(*args))
    return sent


def copy(obj, name, at, yaw=0.0, scale=1.0):
    twin = blender.link(name, obj.data, at)
    twin.rotation_euler.z, twin.scale = yaw, (scale,) * 3
    return twin


def test_a_match_by_looks_is_selected_and_says_so(say, room):
    outcome = say("select the ladder")
    assert selected() == {LADDER} and outcome.by_looks and "looks" in outcome.message


def test_looks_combine_with_relations(say, room):
    copy(room[BOTTLE], "Object_13", (3, 1.5, 0))
    say("select the bottle behind the bench")
    assert selected() == {"Object_13"}


def test_equals_are_numbered_and_a_plural_takes_them_all(say, room):
    copy(room[BOTTLE], "Object_13", (3, 1.5, 0))
    outcome = say("select the bottle")
    assert outcome.kind == "question" and len(outcome.candidates) == 2 and not selected()
    say("select all the bottles")
    assert selected() == {BOTTLE, "Object_13"}


@pytest.mark.parametrize("noun", ["piano", "gizmo", "banana", "toilet", "tree", "car"])
def test_what_is_absent_or_unknown_is_not_selected(say, room, noun):
    assert say(f"select the {noun}").kind != "command" and not selected()


@pytest.mark.parametrize("edit", ["delete the ladder", "move the ladder up one metre"])
def test_an_edit_asks_first(say, room, edit):
    before = scene_state()
    assert say(edit).kind == "question" and scene_state() == before
    assert say("yes").kind == "command" and scene_state() != before


def test_names_win_and_nothing_is_drawn_for_them(say, room, drawn):
    blender.add("cube", "Ladder", at=(0, 3, 0.5))
    assert not say("select the ladder").by_looks and selected() == {"Ladder"}
    say("select the piano")
    assert not drawn


def test_a_dropped_reading_draws_nothing(say, room, drawn):
    assert say("add a small cone and move it up").kind == "command"
    assert say("add an area light two metres above it").kind == "command"
    assert not drawn


def test_partial_speech_and_chatter_draw_nothing(say, room, drawn):
    assert len(session.interpret("select the ladder").unseen) == 4
    assert session.say("I fell off the ladder yesterday", open_mic=True).kind == "ignored"
    assert not drawn


def test_looking_leaves_the_file_and_the_undo_stack_alone(say, room, drawn):
    def blocks():
        return {block.session_uid for block in bpy.data.user_map()}

    say("select the leftmost thing", "move it up two metres")
    before = scene_state(), blocks()
    say("what does it look like", "select the banana")
    assert len(drawn) == 4 and (scene_state(), blocks()) == before
    bpy.ops.ed.undo()
    assert bpy.data.objects[LADDER].location.z == 0


def test_copies_are_drawn_once_whatever_their_size_and_turn(say, room, drawn):
    for number in range(20):
        twin = copy(room[BENCH], f"Cube.{number:03}", (3 * number, 9, 0), number, 0.5 + number / 20)
        twin.data = twin.data.copy() if number % 2 else twin.data
    say("select the ladder")
    room[LADDER].location.y = 1
    say("select the laptop", "select the ladder")
    assert len(drawn) == 4 and selected() == {LADDER}


def test_a_changed_mesh_or_material_is_drawn_again(say, room, drawn):
    say("select the ladder")
    room[LADDER].data, room[BOTTLE].data = room[BOTTLE].data, room[LADDER].data
    say("select the ladder")
    assert selected() == {BOTTLE} and len(drawn) == 4
    node = room[BOTTLE].data.materials[0].node_tree.nodes["Principled BSDF"]
    node.inputs["Base Color"].default_value = (0, 1, 0, 1)
    say("select the ladder")
    assert len(drawn) == 5 and drawn[-1].colours[0] == pytest.approx((0, 1, 0), abs=0.01)
    room[BOTTLE].data.vertices[0].co.z -= 0.01
    say("select the ladder")
    assert len(drawn) == 6


@pytest.mark.parametrize("pose", [(0.3, 0.1, 2), (0.9, 0.7, 4)])
def test_a_leaning_or_tumbled_thing_is_stood_up(say, room, drawn, pose):
    copy(room[LAPTOP], "Cube.001", (0, 4, 3)).rotation_euler = pose
    say("select the laptops")
    assert selected() == {LAPTOP, "Cube.001"} and len(drawn) == 4


def test_a_collection_instance_is_seen(say, room):
    kit, clock = bpy.data.collections.new("Collection.001"), add_made("clock", (0, 0, 0), "Cube")
    clock.users_collection[0].objects.unlink(clock)
    kit.objects.link(clock)
    instance = blender.link("Empty.002", at=(0, 4, 0))
    instance.instance_type, instance.instance_collection = "COLLECTION", kit
    say("select the clock")
    assert selected() == {"Empty.002"}


def test_textures_and_painted_vertices_are_drawn(say, drawn):
    poster = blender.add("plane", "Plane", colour="white")
    poster.data.uv_layers.new()
    image = bpy.data.images.new("Image", 8, 8)
    image.pixels = [1, 0, 0, 1] * 32 + [0, 0, 1, 1] * 32
    tree = poster.data.materials[0].node_tree
    (node := tree.nodes.new("ShaderNodeTexImage")).image = image
    tree.links.new(node.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
    painted = blender.add("monkey", "Cube", at=(3, 0, 0)).data
    colours = painted.color_attributes.new("Color", "FLOAT_COLOR", "POINT")
    painted.attributes.default_color_name = "Color"
    colours.data.foreach_set("color", [0, 1, 0, 1] * len(painted.vertices))
    say("what does the plane look like", "what does the monkey look like")
    assert drawn[0].textures[0][[0, -1], 0].argmax(1).tolist() == [0, 2]
    assert drawn[1].colours.mean(0) == pytest.approx((0, 1, 0), abs=0.01)


def test_a_heavy_mesh_is_drawn_like_a_light_one(say, drawn, monkeypatch):
    blender.add("cylinder", "Object")
    say("what does the cylinder look like")
    monkeypatch.setattr(forms, "MOST_DETAILED", 1)
    monkeypatch.setattr(service.state, "gallery", None)
    say("what does the cylinder look like")
    light, heavy = (draw(squared(form), 30, 17).astype(int) for form in drawn)
    assert np.abs(light - heavy).mean() < 0.1


def test_things_with_no_surface_or_no_size_do_no_harm(say, room):
    blender.link("Cube.050", bpy.data.meshes.new("Mesh"), (0, 3, 0))
    blender.link("Curve", bpy.data.curves.new("Curve", "CURVE"), (1, 3, 0))
    copy(room[LAPTOP], "Cube.051", (2, 3, 0), scale=0)
    say("select the ladder")
    assert selected() == {LADDER}
    blender.light("POINT", "Light")
    assert "no surface" in say("learn that the light is a gizmo").message


def test_past_the_limit_things_in_sight_come_first(say, room, drawn, monkeypatch):
    monkeypatch.setattr(looking, "MOST_PICTURES", 4)
    add_made("clock", (90, 0, 0), "Cube.000")
    assert "not yet looked at 1" in say("select the clock").message and not selected()
    say("select the clock")
    assert selected() == {"Cube.000"}


def test_one_example_teaches_a_word_for_other_files(say, room):
    add_made("rocket", (0, 3, 0), "Cube.090").select_set(True)
    assert "Learned" in say("that is a hydrant").message
    blender.reset()
    session.configure(home=None)
    for x, noun in enumerate(("ladder", "rocket", "bench", "vase")):
        add_made(noun, (2 * x - 3, 0, 0), f"Cube.{x:03}", which=1)
    say("select the hydrant")
    assert selected() == {"Cube.001"}
    assert say("forget the word hydrant", "select the hydrant").kind == "refusal"


def test_a_wrong_match_can_be_denied(say, room):
    assert say("select the bottle", "that is not a bottle", "select the bottle").kind != "command"
    say(f"learn that {BOTTLE} is a bottle", "select none", "select the bottle")
    assert selected() == {BOTTLE}


@pytest.mark.parametrize("remark", ["that is a shame", "that's a bit much", "it is a good idea"])
def test_a_remark_teaches_nothing(say, room, remark):
    say("select the ladder", remark)
    assert not service.recogniser().lessons


def test_naming_is_reviewed_and_undone_in_one_step(say, room):
    add_made("clock", (0, 3, 0), "Kevin")
    add_made("ladder", (3, 3, 0), "Ladder")
    before = set(room.keys())
    question = say("name things by their looks")
    assert question.kind == "question" and f"{LADDER} to Ladder.001" in question.message
    assert say("no") and set(room.keys()) == before
    say("name things by their looks", "yes")
    names = {"Ladder", "Ladder.001", "Bottle", "Laptop", "Bench", "Kevin", "Camera"}
    assert set(bpy.data.objects.keys()) == names
    say("undo")
    assert set(bpy.data.objects.keys()) == before


def test_a_child_that_dies_is_replaced(say, room, drawn, monkeypatch):
    send = studio.Studio.send

    def fatal(self, *job):
        send(self, *job)
        os.kill(self.pid, signal.SIGTERM)

    with monkeypatch.context() as patch:
        patch.setattr(studio.Studio, "send", fatal)
        outcome = say("select the ladder")
    assert outcome.kind == "refusal" and "Say it again" in outcome.message
    say("select the ladder")
    assert selected() == {LADDER}


@pytest.mark.skipif(models.BUNDLED.is_dir(), reason="a built extension does not use the cache")
def test_a_damaged_encoder_is_named_and_names_still_work(say, room, drawn, monkeypatch, tmp_path):
    service.unregister()
    service.register()
    (tmp_path / f"looks-{EDITION}").mkdir()
    monkeypatch.setenv("BISHOP_CACHE", str(tmp_path))
    assert "missing or damaged" in say("select the ladder").message
    say(f"select {LADDER}")
    assert selected() == {LADDER}


def test_disabling_ends_the_child_and_leaves_no_files(say, room, drawn):
    say("select the ladder")
    pid, folder = service.state.studio.pid, Path(service.state.studio._folder.name)
    assert not list(folder.iterdir())
    service.unregister()
    service.register()
    assert not folder.exists()
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_imported_models_at_any_size_and_turn(say, shared):
    files = {
        "couch": "quaternius/interior_Couch_Large1", "chair": "kenney/furniture_chair",
        "banana": "spatialscenes/Banana_1", "car": "kenney/car_sedan",
    }  # fmt: skip
    paths = [shared / "data" / "models" / f"{file}.glb" for file in files.values()]
    for noun, objects in zip(files, line_up(paths, np.random.default_rng(0)), strict=True):
        say(f"select the {noun}")
        assert selected() and selected() <= {obj.name for obj in objects}, noun
