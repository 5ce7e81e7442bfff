"""In a real window, pictures are taken between redraws, and a waiting command can be dropped."""

import numpy as np
import pytest
from bishop_voice.bishop.looks.training.made import made_specimens

SELECTED = "[o.name for o in bpy.context.selected_objects]"
STATE = "addon('blender_addon.looks.service').state"
SAID = "addon('blender_addon.session').history[-1].message"


def furnish(window, *nouns):
    window.run("bpy.data.batch_remove([o for o in bpy.data.objects if o.type == 'MESH'])")
    for x, noun in enumerate(nouns):
        form = next(each.form for each in made_specimens() if each.noun == noun)
        points = form.points / np.ptp(form.points, axis=0).max() * 1.5
        window.run(f"""
            mesh = bpy.data.meshes.new("Mesh")
            mesh.from_pydata({points.round(4).tolist()}, [], {form.faces.tolist()})
            obj = bpy.data.objects.new("Object.{x:03}", mesh)
            obj.location.x = {2 * x - len(nouns)}
            bpy.context.scene.collection.objects.link(obj)
        """)


@pytest.fixture
def quiet(window):
    start = len(window.log())
    yield window
    assert "Traceback" not in window.log()[start:]


def test_the_command_waits_for_pictures_while_the_window_goes_on(quiet):
    furnish(quiet, "bottle", "ladder", "bench")
    at_once = quiet.run(f"""
        bpy.ops.bishop.say(text="select the ladder")
        [{SELECTED}, {STATE}.looking.total, {SAID}]
    """)
    assert at_once[:2] == [[], 3] and at_once[2].startswith("Looking")
    quiet.wait(f"{SELECTED} == ['Object.001']", seconds=60)
    assert "looks" in quiet.run(SAID)
    assert not quiet.run("'onnxruntime' in __import__('sys').modules")


def test_a_later_utterance_drops_the_waiting_command(quiet):
    furnish(quiet, "laptop", "barrel", "stool")
    quiet.run("""
        bpy.ops.bishop.say(text="select the laptop")
        bpy.ops.bishop.say(text="cancel")
    """)
    assert quiet.run(f"[{SELECTED}, {STATE}.looking]") == [[], None]
    quiet.run("bpy.ops.bishop.say(text='select the stool')")
    quiet.wait(f"{SELECTED} == ['Object.002']", seconds=60)
