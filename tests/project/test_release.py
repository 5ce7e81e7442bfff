"""What users get: the zips, their repository, a wheel, and an install from git."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest
from bishop_voice.cli.install import target_of
from bishop_voice.cli.main import main
from bishop_voice.cli.release.archive import PACKAGES, ROOT
from bishop_voice.cli.release.wheels import PLATFORMS, PYTHONS, Target
from bishop_voice.tests.support.window import Profile, blender_program

pytestmark = pytest.mark.release
UV = shutil.which("uv", path=f"{ROOT / '.tools/bin'}{os.pathsep}{os.environ['PATH']}")
TARGETS = [Target(platform, python) for platform in PLATFORMS for python in PYTHONS]
every_target = pytest.mark.parametrize("target", TARGETS, ids=lambda t: f"{t.platform}-{t.python}")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def environment(folder, *requirements):
    run(UV, "venv", "--python", sys.executable, "env", cwd=folder)
    run(UV, "pip", "install", "--python", "env", *requirements, cwd=folder)
    return folder / "env"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    assert main(["build", "--out", str(folder)]) == 0
    yield folder
    shutil.rmtree(folder)


def zip_for(built, target):
    (path,) = built.glob(f"*-{target.platform}-py{target.python}.zip")
    return path


@every_target
def test_a_zip_is_small_complete_and_valid(built, target, tmp_path):
    path = zip_for(built, target)
    assert path.stat().st_size <= 160_000_000
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        manifest = tomllib.loads(archive.read("blender_manifest.toml").decode())
        credits = archive.read("licences/README.md").decode()
    wheels = [name for name in names if name.endswith(".whl")]
    assert manifest["wheels"] == [f"./{name}" for name in wheels]
    assert manifest["platforms"] == [target.platform]
    assert "microphone" in manifest["permissions"]

    libraries = {name.removeprefix("wheels/").partition("-")[0] for name in wheels}
    assert {"onnxruntime", "sounddevice", "vosk"} <= libraries
    assert not libraries & {"numpy", "requests"}  # they would shadow Blender's for every add-on
    for library in libraries:
        assert f"| {library} |" in credits
    system = {"linux-x64": "linux", "windows-x64": "win_amd64", "macos-arm64": "macosx"}
    assert all("-any" in name or system[target.platform] in name for name in wheels)

    for folder in ("speech/weights/", "bishop/looks/encoder_files/"):
        inside = [name for name in names if name.startswith(folder)]
        assert any(name.endswith(".onnx") for name in inside)
    assert "LICENSE" in names
    assert not [name for name in names if name.startswith(("tests/", "cli/")) or ".pyc" in name]
    assert "Success" in Profile(tmp_path).blender("-c", "extension", "validate", path)


def test_the_listing_describes_each_zip(built):
    entries = json.loads((built / "index.json").read_text())["data"]
    listed = {Target(*entry["platforms"], *entry["python_versions"]): entry for entry in entries}
    assert set(listed) == set(TARGETS)
    for target, entry in listed.items():
        content = (built / entry["archive_url"]).read_bytes()
        assert built / entry["archive_url"] == zip_for(built, target)
        assert entry["archive_size"] == len(content)
        assert entry["archive_hash"] == f"sha256:{hashlib.sha256(content).hexdigest()}"


def test_blender_picks_its_zip_from_the_repository(built, tmp_path):
    profile = Profile(tmp_path / "José")
    url = (built / "index.json").as_uri()
    profile.blender("-c", "extension", "repo-add", "studio", "--url", url, "--clear-all")
    profile.blender("--online-mode", "-c", "extension", "install", "-s", "-e", "bishop_voice")
    profile.script(f"""
        import bpy
        from bl_ext.studio.bishop_voice.blender_addon import demo
        demo.build_scene()
        bpy.ops.bishop.hear(filepath={str(ROOT / "cli" / "demo.wav")!r})
        assert demo.selected_names() == ["Cone.004"], demo.selected_names()
    """)


def test_lessons_survive_an_upgrade(built, tmp_path):
    profile, archive = Profile(tmp_path), zip_for(built, target_of(blender_program()))
    del profile.environment["BISHOP_HOME"]
    say = "import bpy; assert bpy.ops.bishop.say(text={!r}) == {{'FINISHED'}}"
    profile.install(archive).script(say.format("learn that the light is blick the cube"))
    assert list(tmp_path.glob("extensions/.user/user_default/bishop_voice/**/*.json"))
    profile.install(archive).script(say.format("select the light blick the cube"))


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="needs Python 3.11")
def test_the_zip_for_python_311_installs_and_hears(built, tmp_path):
    """The bpy module has the whole extension system, so with nothing else it is Blender 4.2."""
    env = environment(tmp_path, "bpy==4.2.*", "numpy==1.24.*")
    code = f"""if True:
        import bpy, os, sys
        bpy.ops.preferences.addon_enable(module="bl_pkg")
        bpy.ops.extensions.package_install_files(
            filepath={str(zip_for(built, Target("linux-x64", "3.11")))!r},
            repo="user_default", enable_on_install=True)
        from bl_ext.user_default.bishop_voice.blender_addon import demo
        demo.build_scene()
        bpy.ops.bishop.hear(filepath={str(ROOT / "cli" / "demo.wav")!r})
        print(demo.selected_names(), flush=True)
        os._exit(0)
    """
    said = run(env / "bin/python", "-c", code, env=Profile(tmp_path).environment, cwd=tmp_path)
    assert said.splitlines()[-1] == "['Cone.004']"


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of the working tree, as it would be committed."""
    folder = tmp_path_factory.mktemp("clone")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in filter(None, listed.split("\0")):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=Test", "-c", "user.email=", "commit", "-m", "Test", cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_outside_the_checkout(clone, source, tmp_path):
    url = f"git+{clone.as_uri()}"
    if source == "wheel":
        run(UV, "build", "--wheel", "--python", sys.executable, "--out-dir", tmp_path, clone)
        (wheel,) = tmp_path.glob("*.whl")
        tracked = run("git", "ls-files", *PACKAGES, "cli", cwd=clone).splitlines()
        with zipfile.ZipFile(wheel) as archive:
            assert {f"bishop_voice/{name}" for name in tracked} <= set(archive.namelist())
        url = wheel.as_uri()
    env = environment(tmp_path, f"bishop-voice[bpy] @ {url}")
    result = json.loads(run(env / "bin/bishop", "demo", cwd=tmp_path, timeout=300))
    assert result["objects"] == ["Cone.004"]
    assert (tmp_path / "bishop-demo.png").read_bytes().startswith(b"\x89PNG")
