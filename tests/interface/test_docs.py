"""The guide's first five minutes and the scripting page do what they say."""

import json
import re
from pathlib import Path

import bishop_voice
import bpy
from bishop_voice.blender_addon import session
from bishop_voice.cli.main import main

DOCS = Path(__file__).resolve().parents[2] / "docs"


def test_the_first_five_minutes():
    bishop_voice.register()
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    page = (DOCS / "guide.md").read_text("utf-8").partition("## Keys")[0]
    outcomes = [session.say(text) for text in re.findall(r'^\| "(.+?)" \|', page, re.MULTILINE)]
    kinds = ["command"] * 2 + ["question"] + ["command"] * 6
    assert [outcome.kind for outcome in outcomes] == kinds, [o.message for o in outcomes]
    red, green = bpy.data.objects["Cone"], bpy.data.objects["Cone.001"]
    assert abs(green.dimensions.z - 2 * red.dimensions.z) < 1e-4
    assert red.location.z < 1  # undo took it off the cube again
    assert session.conversation().asleep
    session.say("wake up")


def test_the_sample_files_resolve(tmp_path, capsys):
    samples = re.findall(
        r"```json\n(.+?)```", (DOCS / "scripting.md").read_text("utf-8"), re.DOTALL
    )
    paths = [tmp_path / "scenes.jsonl", tmp_path / "cases.jsonl"]
    for path, sample in zip(paths, samples, strict=True):
        path.write_text(sample)
    assert main(["resolve", *map(str, paths)]) == 0
    assert json.loads(capsys.readouterr().out)["objects"] == ["Cone.001"]
