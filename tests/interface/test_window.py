"""The installed zip in a real Blender window, with a virtual microphone and real key presses."""

import time
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from bishop_voice.cli.demo import RECORDING
from bishop_voice.speech.models import VOSK_NAME
from bishop_voice.tests.support.voices import joined, speak, write_wav
from bishop_voice.tests.support.window import Window

SENTENCE = "select the green cone behind the pair"
SELECTED = "[o.name for o in bpy.context.selected_objects]"
MARKS = "[[m.role, m.label] for m in addon('blender_addon.ui.overlay').display.marks]"
BANNER = "addon('blender_addon.ui.overlay').display.banner"
MODAL = "[op.bl_idname for op in bpy.context.window.modal_operators]"
CONES = """
    addon("blender_addon.session").reset()
    addon("blender_addon.demo").build_scene()
    bpy.context.region_data.view_perspective = "CAMERA"
"""


def prefer(window, **choices):
    window.run(f"""
        preferences = addon("blender_addon.ui.preferences")
        for name, value in {choices!r}.items():
            setattr(preferences.preferences(), name, value)
        preferences.apply_preferences()
    """)


def children(window):
    tasks = Path(f"/proc/{window.process.pid}/task").iterdir()
    return [child for task in tasks for child in (task / "children").read_text().split()]


@pytest.fixture
def cones(window):
    window.run(CONES)
    start = len(window.log())
    yield window
    window.run("addon('blender_addon.listening').stop()")
    prefer(window, push_to_talk=False, address="", recogniser="moonshine")
    assert "Traceback" not in window.log()[start:]  # as from a panel that failed to draw


def test_a_recording_in_the_microphone_selects_the_right_cone(cones, tmp_path):
    cones.key("F8")
    cones.wait_for_state("listening")
    assert cones.wait(f"{BANNER} and {BANNER}.state == 'Listening'")
    player = cones.play(RECORDING, wait=False)
    assert "select" in cones.wait(f"{BANNER}.words").lower()
    cones.wait(f"{SELECTED} == ['Cone.004']")
    marks = cones.wait(f"['target', 'Cone.004'] in {MARKS} and {MARKS}")
    assert [role for role, _ in marks].count("landmark") == 2
    assert cones.run("addon('blender_addon.ui.account').last().landmarks") == "Cone.001, Cone.003"
    player.wait()
    cones.screenshot(tmp_path / "selected.png")
    cones.key("F8")
    cones.wait_for_state("off")
    cones.wait(f"not {MARKS} and not {BANNER}")


def test_listening_adds_no_thread_and_no_modal_operator(cones):
    threads = "import os; len(os.listdir('/proc/self/task'))"
    cones.run(
        f"bpy.ops.bishop.say(text={SENTENCE!r}); bpy.ops.object.select_all(action='DESELECT')"
    )
    before = cones.run(threads)
    cones.listen()
    cones.play(RECORDING)
    cones.wait(f"{SELECTED} == ['Cone.004']")
    assert cones.run(threads) <= before
    assert cones.run("import threading; threading.active_count()") == 1
    assert cones.run(MODAL) == []


def test_a_command_can_be_typed_without_a_mouse(cones):
    cones.key("F6")
    time.sleep(1)
    cones.xdotool("type", SENTENCE)
    cones.key("Return")
    cones.wait(f"{SELECTED} == ['Cone.004']")
    assert cones.run("len(addon('blender_addon.session').history)") == 1
    cones.key("ctrl+z")
    cones.wait(f"{SELECTED} == []")


def test_the_field_runs_its_text_and_empties(cones):
    cones.run(f"bpy.context.window_manager.bishop_command = {SENTENCE!r}")
    cones.wait(f"{SELECTED} == ['Cone.004']")
    assert cones.run("bpy.context.window_manager.bishop_command") == ""


def test_numbers_keep_their_things_while_the_view_and_the_scene_change(cones, tmp_path):
    places = """
        overlay = addon('blender_addon.ui.overlay')
        {m.label: m.corners.mean(0).round(2).tolist() for m in overlay.display.marks}
    """
    cones.run("bpy.ops.bishop.say(text='select the green cone')")
    before = cones.wait(places)
    assert sorted(before) == ["1", "2", "3", "4"]
    second = cones.run("addon('blender_addon.ui.account').last().choices[1]")
    cones.run(f"""
        bpy.ops.view3d.view_orbit(angle=2.5, type="ORBITLEFT")
        bpy.context.collection.objects.link(bpy.data.objects["Cone"].copy())
        bpy.data.objects[{second!r}].location.z += 2
    """)
    x, y, z = before["2"]
    cones.wait(f"{places.rstrip()} == {before | {'2': [x, y, round(z + 2, 2)]}}")
    cones.listen()
    cones.play(write_wav(tmp_path / "two.wav", joined(0.2, speak("number two"), 0.5)))
    cones.wait(f"{SELECTED} == [{second!r}]")
    cones.wait(f"all(role != 'number' for role, _ in {MARKS})")


def test_push_to_talk_hears_only_while_the_key_is_down(cones):
    prefer(cones, push_to_talk=True)
    cones.listen()
    assert cones.wait(f"{BANNER} and 'Hold F7' in {BANNER}.state")
    cones.play(RECORDING)
    time.sleep(1)
    assert cones.run(SELECTED) == []
    cones.xdotool("keydown", "F7")
    cones.wait_for_state("listening")
    cones.play(RECORDING)
    cones.xdotool("keyup", "F7")
    cones.wait(f"{SELECTED} == ['Cone.004']")
    cones.wait_for_state("waiting")
    assert cones.run(MODAL) == []


def test_with_a_name_set_only_what_is_addressed_counts(cones, tmp_path):
    prefer(cones, address="Bishop")
    cones.listen()
    cones.play(RECORDING)
    cones.wait("[o.kind for o in addon('blender_addon.session').history] == ['ignored']")
    cones.play(write_wav(tmp_path / "a.wav", joined(0.2, speak(f"Bishop, {SENTENCE}"), 0.5)))
    cones.wait(f"{SELECTED} == ['Cone.004']")


def test_a_missing_microphone_says_so_and_typing_still_works(cones, tmp_path):
    cones.unplug()
    try:
        cones.key("F8")
        assert "microphone" in cones.wait(f"{BANNER} and {BANNER}.fault").lower()
        cones.run(f"bpy.ops.bishop.say(text={SENTENCE!r})")
        assert cones.run(SELECTED) == ["Cone.004"]
        cones.screenshot(tmp_path / "fault.png")
    finally:
        cones.plug_in()
    cones.wait_for_state("listening")


def test_the_keys_are_free_in_blenders_keymap(window):
    taken = window.run("""
        keys = addon("blender_addon.ui.keymap").KEYS.values()
        [
            item.idname
            for keymap in bpy.context.window_manager.keyconfigs.user.keymaps
            for item in keymap.keymap_items
            if item.type in keys and item.to_string() == item.type
        ]
    """)
    assert sorted(taken) == ["bishop.listen", "bishop.say", "bishop.talk"]


def test_the_preferences_draw_and_test_the_microphone(cones):
    cones.run("""
        preferences, drawn = addon("blender_addon.ui.preferences"), []
        key = preferences.binding  # the keys are drawn last
        preferences.binding = lambda operator: drawn.append(operator) or key(operator)
    """)
    with cones.preferences():
        cones.wait("drawn")
        prefer(cones, recogniser="vosk")
        cones.run("drawn.clear()")
        cones.run("bpy.ops.bishop.test_microphone()")
        assert "model" in cones.wait("addon('blender_addon.listening').status.message")
        cones.wait("drawn")
        prefer(cones, recogniser="moonshine")
        cones.run("bpy.ops.bishop.test_microphone()")
        cones.wait_for_state("listening")
        cones.play(RECORDING, wait=False)
        cones.wait("'green' in addon('blender_addon.listening').status.words")
        cones.wait_for_state("off")
    assert cones.run(SELECTED) == []


def test_the_button_downloads_a_vosk_model_only_when_allowed(cones, tmp_path):
    with zipfile.ZipFile(tmp_path / "model.zip", "w") as archive:
        archive.writestr(f"{VOSK_NAME}/conf/model.conf", "")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        server.timeout = 60
        assert not cones.run("bpy.ops.bishop.download_vosk.poll()")
        cones.run(f"""
            import dataclasses
            models, url = addon("speech.models"), "http://127.0.0.1:{server.server_port}/model.zip"
            models.VOSK_ENGLISH = dataclasses.replace(models.VOSK_ENGLISH, url=url)
            bpy.context.preferences.system.use_online_access = True
            bpy.ops.bishop.download_vosk()
            bpy.context.preferences.system.use_online_access = False
        """)
        server.handle_request()
    folder = cones.wait("addon('blender_addon.ui.preferences').preferences().model")
    assert (Path(folder) / "conf" / "model.conf").exists()


def test_disabling_twenty_times_while_listening_leaves_nothing(cones):
    cones.run("""
        import addon_utils
        name = "bl_ext.user_default.bishop_voice"
        timers, register = [], bpy.app.timers.register
        bpy.app.timers.register = lambda f, **options: (timers.append(f), register(f, **options))[1]
    """)
    left = """
        lists = [getattr(bpy.app.handlers, n) for n in dir(bpy.app.handlers)]
        handlers = [h for found in lists if isinstance(found, list) for h in found]
        running = [f for f in timers if bpy.app.timers.is_registered(f)]
        [f.__name__ for f in handlers + running if "bishop_voice" in f.__module__]
    """
    for round_ in range(20):
        cones.run("bpy.ops.bishop.listen()")
        if round_ % 10 == 0:  # the other rounds catch it while it starts
            cones.wait_for_state("listening")
        assert children(cones)
        assert cones.run(left)
        cones.run("addon_utils.disable(name, default_set=True)")
        assert cones.run(left) == []
        assert children(cones) == []
        cones.run("addon_utils.enable(name, default_set=True)")
    cones.run("bpy.app.timers.register = register")
    cones.run(f"bpy.ops.bishop.say(text={SENTENCE!r})")
    assert cones.run(SELECTED) == ["Cone.004"]


def test_starting_blender_loads_nothing_heavy(profile):
    profile.script("""
        import bpy, sys
        assert "say" in dir(bpy.ops.bishop)
        heavy = {"numpy", "scipy", "onnxruntime", "sounddevice"} & set(sys.modules)
        assert not heavy, heavy
    """)


@pytest.fixture
def hands_free(profile):
    """Preferences that listen from the start, and save a backup every minute, the least."""
    choose = """
        import bpy
        addons = bpy.context.preferences.addons
        addons["bl_ext.user_default.bishop_voice"].preferences.listen_at_start = {0}
        bpy.context.preferences.filepaths.auto_save_time = 1
        bpy.ops.wm.save_userpref()
    """
    profile.script(choose.format(True))
    yield profile
    profile.script(choose.format(False))


def test_listening_from_the_start_needs_no_key_and_lets_blender_autosave(hands_free):
    with Window(hands_free) as window:
        window.wait_for_state("listening")
        window.run("bpy.ops.wm.read_homefile()")  # listening outlives loading a file
        window.run(CONES)
        window.play(RECORDING)
        window.wait(f"{SELECTED} == ['Cone.004']")
        window.wait("import glob, os; glob.glob(os.environ['TMPDIR'] + '/*autosave.blend')", 90)
        assert window.run("addon('blender_addon.listening').is_on()")
