"""Each package imports only what its place in the architecture allows."""

import ast
import importlib.util
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
OURS = {
    "lexicon": set(),
    "speech": set(),
    "bishop": {"lexicon"},
    "blender_addon": {"lexicon", "bishop", "speech"},
    "cli": {"lexicon", "bishop", "speech"},
}
BLENDER = {"bpy", "bpy_extras", "bmesh", "blf", "gpu", "gpu_extras", "mathutils", "addon_utils"}
AUDIO = {"sounddevice", "soundfile", "soxr", "vosk"}
THREADS = {"threading", "multiprocessing", "concurrent"}
FORBIDDEN = {
    "lexicon": BLENDER | AUDIO | THREADS,
    "speech": BLENDER,
    "bishop": BLENDER | AUDIO,
    "blender_addon": AUDIO | THREADS | {"onnxruntime"},  # those belong in the child processes
    "cli": BLENDER,
}
# Training reads 3D models as Blender does, and the build asks where the picture encoder is.
MAY_USE_BLENDER_ADDON = {"cli/demo.py", "cli/train.py", "cli/release/models.py"}


def imported(source, package):
    """Yield each imported name in full, with relative ones under "<root>"."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)


def breaches(place, source):
    *folders, _ = place.split("/")
    allowed = OURS[folders[0]] | {folders[0]}
    if place in MAY_USE_BLENDER_ADDON:
        allowed |= {"blender_addon"}
    # Blender installs the package under another name, so only relative imports reach it.
    forbidden = FORBIDDEN[folders[0]] | {"bishop_voice", *OURS}
    for name in imported(source, ".".join(["<root>", *folders])):
        first, second, *_ = [*name.split("."), ""]
        if second not in allowed if first == "<root>" else first in forbidden:
            yield f"{place} imports {name}"


@pytest.mark.parametrize("package", OURS)
def test_a_package_keeps_to_its_place(package):
    files = sorted((ROOT / package).rglob("*.py"))
    assert files
    found = [
        breach
        for path in files
        for breach in breaches(path.relative_to(ROOT).as_posix(), path.read_text("utf-8"))
    ]
    assert not found


@pytest.mark.parametrize(
    ("place", "source"),
    [
        ("bishop/scene/x.py", "def f():\n    import " + "bpy.types"),
        ("bishop/scene/x.py", "from ...speech.audio import RATE"),
        ("speech/x.py", "from .. import lexicon"),
        ("lexicon/x.py", "import bishop_voice.lexicon.loader"),
        ("cli/resolve.py", "from ..blender_addon import session"),
        ("blender_addon/x.py", "from threading import Thread"),
    ],
)
def test_a_breach_is_noticed(place, source):
    assert list(breaches(place, source))
