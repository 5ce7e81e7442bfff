"""The `bishop` command's manners, and `install`'s refusals."""

import json
import os
import subprocess
import sys
import tomllib
import zipfile

import pytest
from bishop_voice.cli import install
from bishop_voice.cli.main import COMMANDS, main
from bishop_voice.cli.release import archive, wheels
from bishop_voice.cli.release.wheels import Target

posix = pytest.mark.skipif(os.name == "nt", reason="the stand-in Blender is a shell script")


def pretend_blender(folder, answer):
    """A program that answers as a Blender would that cannot be had here."""
    folder.mkdir(parents=True, exist_ok=True)
    program = folder / "blender"
    program.write_text(f"#!/bin/sh\necho 'bishop-answer {json.dumps(answer)}'\n")
    program.chmod(0o755)
    return program


def without_bpy(*arguments):
    code = "import sys; sys.modules['bpy'] = None; from bishop_voice.cli.main import main; "
    return subprocess.run(
        [sys.executable, "-c", code + "sys.exit(main())", *arguments],
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_loads_without_blender(command):
    done = without_bpy(command, "--help")
    assert f"usage: bishop {command}" in done.stdout, done.stderr


def test_the_demo_says_how_to_get_blender():
    done = without_bpy("demo")
    assert done.returncode == 1
    assert "[bpy] extra" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["install", "--blender", "nowhere"], "no Blender at nowhere"),
        (["demo", "--out", "nowhere/a.png"], "a folder that exists"),
        (["demo", "--out", "a.blend"], ".png"),
        (["resolve", "nothing.jsonl", "nothing.jsonl"], "nothing.jsonl"),
        (["build", "--out", "a file"], "a file"),
    ],
)
def test_bad_input_gets_one_plain_line(arguments, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a file").touch()
    assert main(arguments) == 1
    out, err = capsys.readouterr()
    assert not out
    assert cause in err
    assert err.count("\n") == 1


@posix
@pytest.mark.parametrize(
    ("answer", "target"),
    [
        ([[4, 2, 0], [3, 11], "win32", "AMD64"], Target("windows-x64", "3.11")),
        ([[5, 2, 1], [3, 13], "darwin", "arm64"], Target("macos-arm64", "3.13")),
        ([[4, 3, 2], [3, 12], "linux", "x86_64"], Target("linux-x64", "3.12")),
    ],
)
def test_the_zip_suits_blender_not_this_python(answer, target, tmp_path):
    folder = tmp_path / "my $(Blender) 4"
    pretend_blender(folder, answer)
    assert install.target_of(install.find_blender(str(folder))) == target


@posix
@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ([[3, 6, 0], [3, 10], "linux", "x86_64"], "Blender 3.6. Bishop needs 4.2"),
        ([[4, 5, 0], [3, 11], "darwin", "x86_64"], "this is macos-x64"),
    ],
)
def test_an_unsupported_blender_is_named(answer, cause, tmp_path, capsys):
    assert main(["install", "--blender", str(pretend_blender(tmp_path, answer))]) == 1
    assert cause in capsys.readouterr().err


@posix
def test_another_program_is_not_taken_for_blender(capsys):
    assert main(["install", "--blender", "true"]) == 1
    assert "did not answer as Blender does" in capsys.readouterr().err


def test_a_failed_download_leaves_nothing_to_be_mistaken_for_wheels(tmp_path, monkeypatch):
    monkeypatch.setenv("BISHOP_CACHE", str(tmp_path))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(OSError, match="Check the connection"):
        wheels.fetch_wheels(Target("linux-x64", "3.11"))
    assert not list((tmp_path / "wheels").iterdir())


def test_a_zip_over_the_limit_is_refused_and_the_last_one_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "fetch_wheels", lambda target: [])
    monkeypatch.setattr(archive, "model_files", dict)
    monkeypatch.setattr(archive, "PACKAGES", ("speech",))
    path = archive.build_zip(Target("linux-x64", "3.11"), tmp_path)
    monkeypatch.setattr(archive, "LARGEST", 1000)
    with pytest.raises(ValueError, match="over the limit"):
        archive.build_zip(Target("linux-x64", "3.11"), tmp_path)
    assert list(tmp_path.iterdir()) == [path]
    assert zipfile.ZipFile(path).testzip() is None


def test_the_extension_and_the_distribution_have_one_version():
    project = tomllib.loads((archive.ROOT / "pyproject.toml").read_text())["project"]
    assert archive.manifest(Target("linux-x64", "3.11"))["version"] == project["version"]
