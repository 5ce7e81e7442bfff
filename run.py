"""Set Bishop up from a checkout and run it, with nothing installed but Python.

    python3 run.py demo       hear a recording, select a cone, and save a picture
    python3 run.py install    put the add-on into your Blender
    python3 run.py test       run the tests

Any other `bishop` command works too. Python packages go into this folder, through uv.
"""

from __future__ import annotations

import ctypes
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
UV = "uv==0.14.0"

# What Linux may lack, by file name, and the Debian or Ubuntu package that has it.
FOR_BPY = {
    "libGL.so.1": "libgl1",
    "libSM.so.6": "libsm6",
    "libX11.so.6": "libx11-6",
    "libXext.so.6": "libxext6",
    "libXfixes.so.3": "libxfixes3",
    "libXi.so.6": "libxi6",
    "libXrender.so.1": "libxrender1",
    "libXt.so.6": "libxt6",
    "libXxf86vm.so.1": "libxxf86vm1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
FOR_MICROPHONE = {"libportaudio.so.2": "libportaudio2"}
FOR_TESTS = {
    **FOR_BPY,
    **FOR_MICROPHONE,
    "libEGL.so.1": "libegl1",
    "libEGL_mesa.so.0": "libegl-mesa0",
    "libatomic.so.1": "libatomic1",
    "espeak-ng": "espeak-ng",
    "flite": "flite",
    "sox": "sox",
}
# For each command: what it needs of the system, and uv's options.
NEEDS = {
    "demo": (FOR_BPY, ["--no-dev", "--extra", "bpy"]),
    "train": (FOR_BPY, ["--no-dev", "--extra", "bpy"]),
    "install": (FOR_MICROPHONE, ["--no-dev"]),
    "test": (FOR_TESTS, []),
}


def main(arguments: list[str]) -> int:
    """Install what the command needs, then run it."""
    if not arguments:
        print(__doc__, file=sys.stderr)
        return 2
    system, options = NEEDS.get(arguments[0], ({}, ["--no-dev"]))
    if sys.platform == "linux":
        install_packages({name: package for name, package in system.items() if lacks(name)})
    # The bpy module exists only for 3.11 and 3.13. With neither, uv finds or fetches 3.11.
    if (ROOT / ".venv" / "pyvenv.cfg").exists():
        options = [*options, "--python", str(ROOT / ".venv")]
    elif sys.version_info[:2] in ((3, 11), (3, 13)):
        options = [*options, "--python", sys.executable]
    uv = [find_uv(), "run", "--project", str(ROOT), *options]
    if arguments[0] == "test":
        return subprocess.call([*uv, "pytest", *arguments[1:]], cwd=ROOT)
    return subprocess.call([*uv, "bishop", *arguments])


def lacks(name: str) -> bool:
    """Tell whether a shared library or a program is missing."""
    if ".so" not in name:
        return shutil.which(name) is None
    try:
        ctypes.CDLL(name)
    except OSError:
        return True
    return False


def install_packages(missing: dict[str, str]) -> None:
    """Install system packages with apt, through sudo if need be, or say what is missing."""
    if not missing:
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    install = ["apt-get", "install", "-y", "--no-install-recommends", *missing.values()]
    if all(shutil.which(program) for program in [*sudo, "apt-get"]):
        print("Installing system packages:", " ".join([*sudo, *install]), file=sys.stderr)
        subprocess.call([*sudo, "apt-get", "-qq", "update"], stdout=sys.stderr)
        if subprocess.call([*sudo, *install, "-qq"], stdout=sys.stderr) == 0:
            return
    sys.exit(
        f"This system lacks {', '.join(missing)}. Install them with its package manager, then run "
        f"this again. On Debian and Ubuntu, as root: {' '.join(install)}"
    )


def find_uv() -> str:
    """Return the project's own copy of uv, installing it the first time."""
    tools = ROOT / ".tools"
    uv = tools / ("Scripts/uv.exe" if os.name == "nt" else "bin/uv")
    if not uv.exists():
        if importlib.util.find_spec("ensurepip") is None and sys.platform == "linux":
            install_packages({"Python's venv module": "python3-venv"})
        print("Installing uv into .tools", file=sys.stderr)
        steps = (
            [sys.executable, "-m", "venv", "--clear", str(tools)],
            [str(uv.with_name("python" + uv.suffix)), "-m", "pip", "install", "--quiet", UV],
        )
        if any(subprocess.call(step, stdout=sys.stderr) for step in steps):
            sys.exit("Could not install uv. Check the connection, then run this again.")
    return str(uv)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
