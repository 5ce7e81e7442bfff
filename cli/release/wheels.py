"""The libraries that ship inside a zip, for each platform and version of Python."""

import hashlib
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from ...speech.fetching import cache_folder, staged

# Blender's name for each platform, and the wheel tags that it can load.
PLATFORMS = {
    "linux-x64": ("manylinux_2_28_x86_64", "manylinux2014_x86_64"),
    "windows-x64": ("win_amd64",),
    "macos-arm64": ("macosx_13_0_arm64",),
}
PYTHONS = ("3.11", "3.13")  # those of the official builds of Blender 4.2 and later

# Wheels shadow Blender's own packages for every add-on, so NumPy and requests never ship. Nor do
# declared dependencies that nothing here imports, such as protobuf and websockets.
_EVERYWHERE = (
    "cffi==2.1.1",
    "onnxruntime==1.23.2",  # later ones are no faster, 10 MB larger on Linux, and need macOS 14
    "platformdirs==4.16.0",
    "pycparser==3.12",
    "sounddevice==0.5.6",
    "soundfile==0.14.0",
    "soxr==1.2.0",
    "tqdm==4.70.2",
    "typing-extensions==4.16.0",
)
_SOURCE_ONLY = "srt==3.5.3"  # Vosk imports it; pure Python, but published without a wheel


@dataclass(frozen=True)
class Target:
    """What one zip is for."""

    platform: str
    python: str

    def pins(self) -> list[str]:
        """Return the exact requirements that ship."""
        return [
            *_EVERYWHERE,
            # Later SciPy needs a newer NumPy than Blender 4.2 has.
            "scipy==1.15.3" if self.python == "3.11" else "scipy==1.17.1",
            "vosk==0.3.44" if self.platform == "macos-arm64" else "vosk==0.3.45",
            _SOURCE_ONLY,
        ]


def fetch_wheels(target: Target) -> list[Path]:
    """Return the target's wheels, downloading them into the user's cache the first time."""
    pins = target.pins()
    digest = hashlib.sha256(" ".join(pins).encode()).hexdigest()[:12]
    folder = cache_folder() / "wheels" / f"{target.platform}-{target.python}-{digest}"
    if not folder.is_dir():
        print(f"Downloading libraries for {target.platform}", file=sys.stderr)
        with staged(folder) as draft:
            _pip(
                "download",
                "--only-binary=:all:",
                f"--python-version={target.python}",
                *(f"--platform={tag}" for tag in PLATFORMS[target.platform]),
                f"--dest={draft}",
                *(pin for pin in pins if pin != _SOURCE_ONLY),
            )
            _pip("wheel", f"--wheel-dir={draft}", _SOURCE_ONLY)
    return sorted(folder.glob("*.whl"))


def _pip(command: str, *arguments: str) -> None:
    done = subprocess.run(
        [sys.executable, "-m", "pip", command, "--quiet", "--no-deps", "--no-input", *arguments],
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise OSError(f"Could not download the libraries. Check the connection. pip said: {cause}")
