"""`bishop install`: build the zip that suits the user's Blender, and install it there."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from .release.archive import build_zip
from .release.wheels import PLATFORMS, Target

_MARK = "bishop-answer "
_DESCRIBE = "[bpy.app.version, sys.version_info[:2], sys.platform, platform.machine()]"
_ENABLED = "'say' in dir(bpy.ops.bishop)"
_SYSTEMS = {"win32": "windows", "darwin": "macos"}
_MACHINES = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "--blender", metavar="PATH", help="the Blender program or its folder (default: on PATH)"
    )


def run(args: argparse.Namespace) -> int:
    """Install and enable the add-on, then check that a new Blender starts with it."""
    blender = find_blender(args.blender)
    target = target_of(blender)
    print(f"Building for {target.platform} and Python {target.python}", file=sys.stderr)
    with tempfile.TemporaryDirectory(prefix="bishop-") as scratch:
        archive = build_zip(target, Path(scratch), squeeze=False)
        print(f"Installing into {blender}", file=sys.stderr)
        said = _start(
            blender, "-c", "extension", "install-file", "-r", "user_default", "-e", str(archive)
        )
    if not _ask(blender, _ENABLED):
        raise OSError(f"Blender did not enable the add-on. It said:\n{said.strip()}")
    print(json.dumps({"blender": blender, "platform": target.platform, "python": target.python}))
    print("Installed. Start Blender, press N in the 3D view, and open Bishop.", file=sys.stderr)
    return 0


def find_blender(given: str | None) -> str:
    """Return the program named, or inside the folder or macOS bundle named, or on PATH."""
    if given is None:
        places = ["blender", "/Applications/Blender.app/Contents/MacOS/Blender"]
    else:
        path = os.path.expanduser(given)
        inside = ("blender", "blender.exe", "Contents/MacOS/Blender")
        places = [path, *(os.path.join(path, name) for name in inside)]
    for place in places:
        if found := shutil.which(place):
            return os.path.abspath(found)
    where = "on PATH" if given is None else f"at {given}"
    raise OSError(f"There is no Blender {where}. Give its program with --blender PATH.")


def target_of(blender: str) -> Target:
    """Ask a Blender what it runs on, which need not be what this Python runs on."""
    version, python, system, machine = _ask(blender, _DESCRIBE, "--factory-startup")
    if version < [4, 2]:
        raise ValueError(
            f"{blender} is Blender {version[0]}.{version[1]}. Bishop needs 4.2 or later."
        )
    machine = machine.lower()
    platform = f"{_SYSTEMS.get(system, system)}-{_MACHINES.get(machine, machine)}"
    if platform not in PLATFORMS:
        raise ValueError(f"Bishop runs on {', '.join(PLATFORMS)}, but this is {platform}.")
    return Target(platform, f"{python[0]}.{python[1]}")


def _ask(blender: str, expression: str, *options: str) -> list:
    code = f"import bpy, json, platform, sys; print({_MARK!r} + json.dumps({expression}))"
    said = _start(blender, "--background", *options, "--python-expr", code)
    for line in said.splitlines():
        if line.startswith(_MARK):
            return json.loads(line.removeprefix(_MARK))
    raise OSError(f"{blender} did not answer as Blender does. It said:\n{said.strip()[-2000:]}")


def _start(blender: str, *arguments: str) -> str:
    """Run Blender to its end, and return all that it printed."""
    try:
        done = subprocess.run(
            [blender, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=600,
        )
    except subprocess.TimeoutExpired:
        raise OSError(f"{blender} did not finish within ten minutes.") from None
    if done.returncode:
        raise OSError(f"{blender} failed. It said:\n{done.stdout.strip()[-2000:]}")
    return done.stdout
