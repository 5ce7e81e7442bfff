"""Real sound through the real detector, Moonshine and the parser. The voices are synthetic."""

import itertools
import json
import subprocess
import sys

import numpy as np
import pytest
import soundfile
import soxr
from bishop_voice.bishop.dialogue.hearing.expecting import unsayable
from bishop_voice.bishop.scene.files import scene_from_json
from bishop_voice.bishop.scene.names import Names
from bishop_voice.cli.listen import attune, transcribe
from bishop_voice.speech.audio import RATE, read_audio
from bishop_voice.speech.moonshine.cleaning import denoised
from bishop_voice.tests.support.hearing import acted, ear_for, events, resolver
from bishop_voice.tests.support.spoken import TITLE, cones, record, studio, ten_cubes, thing
from bishop_voice.tests.support.voices import TEST_VOICES, in_room, joined, noise, speak

SELECTED = [("select", ["Target"])]
LISTEN = [sys.executable, "-c", "from bishop_voice.cli.main import main; exit(main())", "listen"]


@pytest.mark.parametrize("voice", TEST_VOICES)
def test_the_main_sentence_is_right_from_any_side(voice, vosk):
    for seed in range(3):
        scene = cones(10 * TEST_VOICES.index(voice) + seed)
        assert acted(events(scene, joined(0.3, speak(TITLE, voice)), vosk=vosk)) == SELECTED


def test_it_is_right_in_a_noisy_room(vosk):
    sound = in_room(joined(1, speak(TITLE, "john"), 1), 10)
    assert acted(events(cones(), sound, vosk=vosk)) == SELECTED


@pytest.mark.parametrize(("pause", "fused"), [(0.6, True), (2, True), (3.6, True), (4.6, False)])
def test_the_four_second_rule(pause, fused, vosk):
    sound = joined(0.3, speak("select the green cone behind"), pause, speak("the pair"))
    assert acted(events(cones(), sound, vosk=vosk)) == (SELECTED if fused else [])


@pytest.mark.parametrize("pause", [0.5, 1, 2])
def test_a_thinking_pause_submits_no_half_sentence(pause):
    parts = speak("delete the cone"), pause, speak("behind the"), pause, speak("pair")
    lines = events(cones(), joined(0.3, *parts))
    assert [(e["verb"], e["objects"]) for e in lines if e["event"] == "command"] == [
        ("delete", ["Target"])
    ]


@pytest.mark.parametrize("name", ["Suzanne", "Wheelbarrow", "Gargoyle"])
def test_the_scenes_own_names_are_heard(name):
    scene = record([thing(name, 0, 0, "red"), thing("Table", 3, 0, "red")])
    assert acted(events(scene, joined(0.3, speak(f"select the {name}", "slt")))) == [
        ("select", [name])
    ]


def test_a_thing_that_is_not_there_is_not_heard_as_one_that_is():
    (line,) = events(studio(), joined(0.3, speak("delete the blue sofa")))
    assert line["event"] == "ignored" and "sofa" in line["heard"] and "sofa" in line["reason"]


def test_names_that_cannot_be_said_are_listed_and_reached_by_number():
    names = ["椅子", "Torus.104", "IKEA_bed_FJELLSE", "0042"]
    assert unsayable(Names(names, [""] * 4, [""] * 4)) == ["椅子", "0042"]
    scene = record([thing(name, 3 * at - 4, 0, "red") for at, name in enumerate(names)])
    sound = joined(0.3, speak("show numbers"), 1.5, speak("select number one"))
    assert acted(events(scene, sound))[-1] == ("select", ["椅子"])


def test_peoples_talk_is_ignored_with_a_reason(shared):
    folders = [
        sorted((shared / "data" / "speech" / f).glob("*.wav"))
        for f in ("commands", "read_speech", "coffee_orders")
    ]
    files = [path for some in folders for path in some[:6]]
    lines = events(studio(), joined(*(part for path in files for part in (read_audio(path), 1))))
    assert len(lines) >= len(files)
    assert all(line["event"] == "ignored" and line["heard"] and line["reason"] for line in lines)


def test_peoples_digits_answer_a_question(shared):
    files = sorted((shared / "data" / "speech" / "digits").glob("[1-9]_*.wav"))[::4]
    done = (
        acted(events(ten_cubes(), joined(0.3, read_audio(f)), ["select the cube"])) for f in files
    )
    right = [d == [("select", [f"Cube.00{f.name[0]}"])] for d, f in zip(done, files, strict=True)]
    assert np.mean(right) >= 0.85


def test_noise_and_silence_give_nothing():
    assert events(studio(), joined(2, noise(5 * RATE) / 20, 2)) == []


def test_endless_speech_is_refused_without_being_decoded(monkeypatch):
    monkeypatch.setattr("bishop_voice.speech.ear.LONGEST", 1.0)
    (line,) = events(cones(), joined(0.3, speak(TITLE)))
    assert line["event"] == "ignored" and "too long" in line["reason"]


def test_reports_do_not_depend_on_how_the_sound_is_cut_up():
    sound = joined(0.3, speak("select the cone"), 0.3, speak("on the left"), 0.2)
    ear, found = attune(ear_for(None), scene_from_json(cones()), resolver()), []
    for blocks in ([sound], np.array_split(sound, 97)):
        ear.restart(0.6, 4.0)
        found.append(list(ear.play(blocks)))
    assert found[0] == found[1] and any(report.hypotheses for report in found[0])

    ear.restart(0.6, 4.0)  # live, with the decoding broken off again and again
    interruptions, live = itertools.cycle([False, False, False, True]), []
    for block in np.array_split(sound, 150):
        live += [*ear.feed(block), *ear.idle(lambda: next(interruptions))]
    last = [[r.hypotheses for r in some if r.hypotheses][-1] for some in (found[0], live)]
    assert last[0] == last[1] and any(report.glimpse for report in live)


def test_cleaning_turns_noise_down_and_leaves_clean_speech_as_it_is():
    clean = joined(0.4, speak(TITLE), 0.4)
    assert np.abs(denoised(clean) - clean).max() < 1e-3
    hiss = noise(len(clean)) * clean.std() / 2
    assert (denoised(clean + hiss) - clean).std() < 0.8 * hiss.std()


@pytest.mark.parametrize(
    ("name", "rate", "subtype", "channels", "gain"),
    [
        ("a.wav", 8_000, "PCM_U8", [1], 1),
        ("a.wav", 8_000, "ULAW", [1], 1),
        ("José 1.WAV", 44_100, "PCM_24", [1, 1], 1),
        ("a.wav", 48_000, "FLOAT", [0, 1], 1),
        ("a.wav", 48_000, "PCM_16", [1, -1], 1),
        ("a.wav", 96_000, "PCM_32", [0, 0, 1, 0, 0, 0], 1),
        ("a.wav", 22_050, "PCM_16", [1], 0.01),
        ("a.wav", 16_000, "DOUBLE", [1], 30_000),
        ("a.flac", 48_000, "PCM_16", [1], 1),
    ],
)
def test_any_kind_of_recording_gives_the_same(tmp_path, name, rate, subtype, channels, gain):
    sound = soxr.resample(joined(0.2, speak(TITLE), 0.2), RATE, rate) * gain
    soundfile.write(tmp_path / name, np.outer(sound, channels), rate, subtype)
    scene = scene_from_json(cones())
    chosen = resolver().resolve(transcribe(tmp_path / name, scene, resolver()), scene).chosen
    assert [scene.name(row) for row in chosen] == ["Target"]


@pytest.mark.parametrize("content", [b"", b"RIFF\0\0\0\0WAVEjunk", b"select the cone\n"])
def test_a_file_that_is_no_recording_is_named(tmp_path, content):
    (tmp_path / "odd.wav").write_bytes(content)
    with pytest.raises(ValueError, match=r"odd\.wav is not a recording"):
        read_audio(tmp_path / "odd.wav")


def test_listen_takes_raw_sound_on_standard_input(tmp_path):
    (tmp_path / "scenes").write_text(json.dumps(cones()))
    raw = (joined(0.3, speak(TITLE)) * 32767).astype("<i2").tobytes() + b"\0"
    command = [*LISTEN, tmp_path / "scenes", "--scene", "spoken", "--audio", "-"]
    printed = subprocess.run(command, input=raw, capture_output=True, check=True).stdout
    ready, *lines = map(json.loads, printed.splitlines())
    assert ready == {"event": "ready"} and acted(lines) == SELECTED
    assert 0 < lines[-1]["at"] - len(raw) / 2 / RATE < 0.25
