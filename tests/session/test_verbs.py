"""Selecting, organising and control, in real Blender."""

from pathlib import Path

import bpy
import pytest
from bishop_voice.blender_addon import reader
from bishop_voice.blender_addon.actions.menus import is_harmless
from bishop_voice.tests.support import blender
from bishop_voice.tests.support.blender import add, adopt, selected
from bishop_voice.tests.support.states import scene_state

STOOLS = {"Stool", "Stool.001", "Stool.002"}


def obj(name):
    return bpy.data.objects[name]


def jeep():
    body = add("cube", "Jeep", (0, -3, 0.5), (1.2, 0.6, 0.4), "green")
    for x in (-0.4, 0.4):
        add("cylinder", "Wheel", (x, -3.3, 0.2), (0.3, 0.1, 0.4), parent=body)


@pytest.mark.parametrize(
    ("said", "names"),
    [
        ("select the chair", set()),
        ("select the chair / the left one", {"Chair"}),
        ("select the chair / the red one / no, the other one", {"Chair.001"}),
        ("select the chair / never mind / two", set()),
        ("select the sofa / also the lamp", {"Sofa", "Lamp"}),
        ("select both chairs / but not the blue one", {"Chair"}),
        ("the second stool from the left", {"Stool.001"}),
        ("the stool nearest the cube", {"Stool.002"}),
        ("select the tallest thing on the table", {"Vase"}),
        ("select the thing between the red chair and the blue chair", {"Table"}),
        ("select the sofa / deselect everything / select that one", set()),
        ("how tall is the door / select that one", {"Door"}),
        ("select the stools / deselect everything", set()),
        ("select the red chair / select everything with the same material", {"Chair"}),
        ("select the leftmost stool / select similar", STOOLS | {"Mug", "Vase"}),
        ("put the stools in a new collection called seats / select the seats collection", STOOLS),
    ],
)
def test_selection(say, said, names):
    say(said)
    assert selected() == names


def test_the_selected_thing_is_active_and_its_landmarks_are_marked(say):
    for x, y in ((-0.3, -3.5), (0.3, -3.5), (0, -2.6), (3, -3)):
        add("cone", "Cone", (x, y, 0.2), (0.3, 0.3, 0.4), "green" if x in (0, 3) else "purple")
    outcome = say("select the green cone behind the pair of purple cones")
    assert bpy.context.view_layer.objects.active.name == "Cone.002"
    assert set(outcome.landmarks) == {obj("Cone").session_uid, obj("Cone.001").session_uid}


def test_numbers_stay_with_their_things_when_one_is_added(say):
    second = say("select the stool").candidates[1]
    add("cylinder", "Stool", (-2, -2, 0.25), (0.35, 0.35, 0.5))
    say("two")
    assert bpy.context.view_layer.objects.active.session_uid == second


def test_a_whole_is_selected_without_its_parts_and_the_hierarchy_is_walked(say):
    jeep()
    say("select the jeep")
    assert selected() == {"Jeep"}
    say("select its children")
    assert selected() == {"Wheel", "Wheel.001"}
    say("select their parent")
    assert selected() == {"Jeep"}
    say("invert the selection")
    assert "Sofa" in selected() and not {"Jeep", "Wheel"} & selected()


def test_everything_leaves_out_the_hidden_and_the_locked(say):
    say("hide the sofa / lock the wall / select everything except the floor")
    assert selected() >= STOOLS and not {"Sofa", "Wall", "Floor"} & selected()


def test_the_same_material_means_the_same_data(say):
    obj("Sofa").data.materials[0] = obj("Chair").data.materials[0]
    say("select the sofa / select everything with the same material")
    assert selected() == {"Sofa", "Chair"}


def test_deleting_takes_the_parts_and_leaves_what_only_hung_from_it(say):
    jeep()
    adopt(obj("Table"), obj("Sofa"))
    place = obj("Sofa").matrix_world.copy()
    say("delete the jeep / delete the table")
    assert not {"Jeep", "Wheel", "Wheel.001", "Table"} & set(bpy.data.objects.keys())
    assert (obj("Sofa").matrix_world.translation - place.translation).length < 1e-5


def test_deleting_leaves_other_scenes_alone(say):
    bpy.data.scenes.new("Other").collection.objects.link(obj("Sofa"))
    say("delete the sofa")
    assert "Sofa" in bpy.data.scenes["Other"].objects and "Sofa" not in bpy.context.scene.objects


def test_deleting_many_waits_for_a_yes(say):
    before = scene_state()
    assert say("delete the stools and both chairs").kind == "question"
    assert scene_state() == before
    say("yes")
    assert len(bpy.data.objects) == len(before[0]) - 5


@pytest.mark.parametrize("back", ["bring it back", "unhide the jeep", "show the jeep again"])
def test_a_hidden_thing_comes_back_as_it_was(say, back):
    jeep()
    obj("Wheel").hide_set(True)
    before = scene_state()
    say("hide the jeep")
    assert not obj("Jeep").visible_get() and not obj("Wheel.001").visible_get()
    say(back)
    assert scene_state() == before


def test_show_everything(say):
    before = scene_state()
    say("hide the stools / hide the wall / show everything")
    assert scene_state() == before


def test_a_thing_in_a_hidden_collection_asks_before_showing_the_rest(say):
    say("put the sofa and the rug in a new collection called lounge / hide the lounge collection")
    assert say("unhide the sofa").kind == "question" and not obj("Sofa").visible_get()
    say("yes")
    assert obj("Sofa").visible_get()


def test_bringing_back_a_deleted_thing_undoes(say):
    say("delete the sofa / bring it back")
    assert "Sofa" in bpy.data.objects


def test_isolation(say):
    say("select the sofa / isolate this")
    space = reader.viewport().space
    assert obj("Sofa").visible_get(viewport=space) and not obj("Table").visible_get(viewport=space)
    say("leave isolation")
    assert space.local_view is None


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("select the table / call this hero table", "hero table"),
        ("call the table side table", "side table"),
        ("rename the table to Desk_01", "Desk_01"),
        ("rename the table to Sofa", "Sofa.001"),
    ],
)
def test_renaming(say, said, name):
    table, sofa = obj("Table"), obj("Sofa")
    say(said)
    assert (table.name, sofa.name) == (name, "Sofa")


def test_a_new_name_works_at_once(say):
    say("call the red chair throne / deselect everything / select the throne")
    assert selected() == {"throne"}


def test_parenting_keeps_the_world_transform_and_refuses_a_loop(say):
    obj("Tray").scale, obj("Tray").rotation_euler.z = (2, 1, 0.5), 0.6
    place = scene_state()[0]["Mug"][0]
    say("parent the mug to the tray")
    assert scene_state()[0]["Mug"][:2] == (place, "Tray")
    assert say("parent the tray to the mug").kind == "refusal"
    say("unparent the mug")
    assert scene_state()[0]["Mug"][:2] == (place, None)


def test_a_collection_is_offered_and_then_found_by_its_spoken_name(say):
    assert say("select the stools / move these to the Props_2 collection").kind == "question"
    assert not bpy.data.collections
    say("yes / put the lamp in the props two collection")
    assert set(bpy.data.collections["Props_2"].objects.keys()) == STOOLS | {"Lamp"}
    assert len(obj("Lamp").users_collection) == 1


def test_a_locked_thing_is_refused_until_unlocked(say):
    say("lock the floor")
    assert obj("Floor").hide_select
    assert all("locked" in say(f"{verb} the floor").message for verb in ("select", "delete"))
    say("unlock the floor / select it")
    assert selected() == {"Floor"}


def test_linked_data_gets_a_plain_reason(say, tmp_path):
    statue = add("cone", "Statue", (0, -3, 1))
    bpy.data.libraries.write(str(tmp_path / "library.blend"), {statue})
    bpy.data.objects.remove(statue)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, wanted):
        wanted.objects = ["Statue"]
    bpy.context.scene.collection.objects.link(wanted.objects[0])
    assert "linked from another file" in say("rename the statue to bust").message


def test_the_wrong_mode_gets_a_plain_reason(say):
    say("select the cube")
    bpy.ops.object.mode_set(mode="EDIT")
    assert "object mode" in say("delete the sofa").message
    assert "Sofa" in bpy.data.objects


def test_saving_names_the_file_and_overwrites_no_other_unasked(say, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "room_v07.blend"))
    (tmp_path / "room_v08.blend").write_text("someone's work")
    assert "room_v07.blend" in say("save").message
    assert "room_v09.blend" in say("save a new version").message
    assert say("save as room_v08").kind == "question"
    assert (tmp_path / "room_v08.blend").read_text() == "someone's work"
    say("yes")
    assert Path(bpy.data.filepath).name == "room_v08.blend"


def test_a_spoken_file_name_is_no_path(say, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "room.blend"))
    say("save as up/../../away")
    assert Path(bpy.data.filepath).parent == tmp_path


def test_run_finds_an_operator_by_its_menu_name(say):
    say("select the cube")
    assert "edit mode" in say("run triangulate faces").message
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    say('run "Triangulate Faces"')
    bpy.ops.object.mode_set(mode="OBJECT")
    assert len(obj("Cube").data.polygons) == 12
    assert "Triangulate Faces" in say("run triangle faces").message


@pytest.mark.parametrize("said", ["quit blender", "run open", "run reload scripts", "run delete"])
def test_run_asks_before_anything_that_can_lose_work(say, said):
    say("select the cube")
    before = scene_state()
    assert say(said).kind == "question"
    assert say("no").message == "Nothing done." and scene_state() == before


@pytest.mark.parametrize(
    "name", ["wm.revert_mainfile", "wm.save_mainfile", "text.run_script", "outliner.orphans_purge"]
)
def test_only_undoable_scene_operators_are_harmless(name):
    assert not is_harmless(name) and is_harmless("mesh.subdivide")


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        ("select the sofa / what's that", "Sofa"),
        ("select the door / how tall is it", "2 m tall"),
        ("how wide is the table", "1.8 m wide"),
        ("how many chairs", "2"),
        ("how many pianos", "None"),
        ("what is on the table", "Laptop"),
        ("where is the lamp", "left"),
        ("select the sofa / what did you hear", "select the sofa"),
        ("what can I say", "the table"),
    ],
)
def test_questions_are_answered_without_editing(say, said, answer):
    *setup, question = said.split(" / ")
    for text in setup:
        say(text)
    before = scene_state()
    assert answer in say(question).message
    assert scene_state() == before


def test_reverting_waits_for_a_yes(say, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "room.blend"))
    assert say("delete the sofa / revert the file").kind == "question"
    assert "Sofa" not in bpy.data.objects
    say("yes")
    assert "Sofa" in bpy.data.objects and say("select the sofa").kind == "command"


def test_many_things_are_hidden_and_brought_back_without_the_rest(say):
    for x in range(30):
        add("torus", "Tyre", (x / 5 - 3, -3, 0.1), (0.15, 0.15, 0.05))
    say("select the sofa / hide the lamp")
    before = scene_state()
    say("hide all the tyres")
    assert sum(not each.visible_get() for each in bpy.data.objects) == 31 and selected() == {"Sofa"}
    say("bring them back")
    assert scene_state() == before


def test_the_wheels_on_a_car_are_its_parts(say):
    car = blender.add("cube", "Car", (0, -3, 0.6), (2, 1, 0.6))
    for number, x in enumerate((-0.6, 0.6)):
        wheel = blender.add("cylinder", f"Wheel{number}", (x, -3.5, 0.25), 0.5)
        wheel.parent, wheel.matrix_parent_inverse = car, car.matrix_basis.inverted()
    blender.add("cylinder", "Wheel2", (4, -3, 0.25), 0.5)
    say("select the wheels on the car")
    assert blender.selected() == {"Wheel0", "Wheel1"}
