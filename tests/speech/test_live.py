"""Listening in Blender, through the real child process. Only the audio device is fake."""

import io
import os
import shutil
import signal
import time
import zipfile
from pathlib import Path

import bishop_voice
import bpy
import numpy as np
import pytest
import soxr
from bishop_voice.blender_addon import listening, session
from bishop_voice.blender_addon.listening import Settings, live, status
from bishop_voice.cli.demo import RECORDING
from bishop_voice.speech.audio import RATE, read_audio
from bishop_voice.speech.models import VOSK_NAME
from bishop_voice.tests.support import blender
from bishop_voice.tests.support.spoken import cones
from bishop_voice.tests.support.voices import joined, speak, write_wav

needs_flite = pytest.mark.skipif(not shutil.which("flite"), reason="needs flite to speak")


@pytest.fixture
def device(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent / "device")
    monkeypatch.setenv("BISHOP_FAKE_DEVICE", str(tmp_path))
    bishop_voice.register()
    blender.reset(eye=(0, -17, 11))
    for cone in cones()["objects"]:
        blender.add("cone", cone["name"], cone["centre"], colour=cone["rgb"])
    yield tmp_path
    listening.configure(Settings())
    bishop_voice.unregister()


def until(condition, seconds=90):
    """Run the timer, as Blender does in a window."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, (status, list(session.history))
        listening.tick()
        time.sleep(0.02)


def ready(**settings):
    listening.configure(Settings(**settings))
    listening.start()
    until(lambda: status.state == "listening")


def play(device):
    np.save(device / "next.npy", soxr.resample(read_audio(RECORDING), RATE, 48_000))
    (device / "next.npy").replace(device / "say.npy")


def works(device):
    until(lambda: status.state == "listening")
    bpy.data.objects["Target"].select_set(False)
    play(device)
    until(lambda: blender.selected() == {"Target"})


def test_silence_is_warned_of_and_a_48_khz_stereo_device_is_heard(device):
    ready(sounds=True)
    until(lambda: "permission" in status.message)
    works(device)
    until(lambda: (device / "played.npy").exists())
    assert status.message == ""


def test_listening_recovers_with_no_hands(device, monkeypatch):
    ready()
    play(device)
    until(lambda: status.state == "hearing")
    os.kill(listening._live.child.pid, signal.SIGTERM)
    until(lambda: status.state == "recovering")
    assert blender.selected() == set()
    works(device)

    (device / "unplugged").touch()
    until(lambda: "has stopped" in status.message)
    until(lambda: "No microphone" in status.message)
    (device / "unplugged").unlink()
    works(device)

    before, now = listening._live.child.pid, time.time
    monkeypatch.setattr(time, "time", lambda: now() + 3600)  # the computer has slept
    listening.tick()
    works(device)
    assert listening._live.child.pid != before


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs a way to freeze a process")
def test_a_frozen_child_is_replaced(device, monkeypatch):
    ready()
    monkeypatch.setattr(live, "UNANSWERED", 1.0)
    until(lambda: "permission" in status.message)
    os.kill(listening._live.child.pid, signal.SIGSTOP)
    until(lambda: "stopped answering" in status.message)


def test_the_default_stands_in_until_the_chosen_microphone_is_back(device, monkeypatch):
    monkeypatch.setattr(listening, "LOOK_AGAIN", 1.0)
    ready(microphone="Headset")
    assert status.device == "Built-in"
    (device / "headset").touch()
    until(lambda: status.device == "Headset")


def test_a_typed_command_is_never_replaced_by_a_spoken_continuation(device):
    ready()
    works(device)
    host = listening._live._listener.host
    assert not host.acted_by_hand()
    session.say("hide it")
    assert host.acted_by_hand()


def test_a_missing_model_stops_listening_and_says_what_to_do(device):
    listening.configure(Settings(recogniser="vosk", model=str(device / "none")))
    listening.start()
    until(lambda: status.state == "failed")
    assert "download" in status.message and not listening.is_on() and listening.tick() is None


def test_the_download_button_fetches_a_model_without_blocking(device, serve):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(f"{VOSK_NAME}/am/final.mdl", b"model")
    done, whole = [], buffer.getvalue()
    listening.download_vosk(device, done.append, serve(whole[:50], len(whole)))
    until(lambda: status.progress is None)
    assert "cut off" in status.message and not done
    listening.download_vosk(device, done.append, serve(whole))
    until(lambda: done)
    assert (done[0] / "am" / "final.mdl").read_bytes() == b"model"


@needs_flite
def test_a_stitched_edit_replaces_its_first_piece_and_is_one_undo_step(device):
    sound = joined(0.3, speak("delete the leftmost cone"), 2, speak("behind the pair"))
    before = set(bpy.data.objects.keys())
    blender.add("cone", "Far", (-9, -6, 0.5), colour="red")
    (outcome,) = listening.hear(str(write_wav(device / "said.wav", sound)))
    assert outcome.revises and set(bpy.data.objects.keys()) > {"Far"}
    assert len(before - set(bpy.data.objects.keys())) == 1
    session.say("undo")
    assert set(bpy.data.objects.keys()) == before | {"Far"}
