"""Saving."""

import re
from itertools import count
from pathlib import Path

import bpy

from ...bishop.dialogue.outcome import Step
from ...bishop.scene.snapshot import Scene
from .registry import Confirm, Done, Refusal, action

_UNSAFE = re.compile(r'[\\/:*?"<>|\x00-\x1f]+')


def _folder() -> Path:
    """Return the folder of the open file, or for a new one the user's documents."""
    if bpy.data.filepath:
        return Path(bpy.data.filepath).parent
    import platformdirs

    documents = platformdirs.user_documents_path()
    return documents if documents.is_dir() else Path.home()


def _next_free(path: Path) -> Path:
    """Return "room_002.blend" for "room.blend", and "room_v08.blend" for "room_v07.blend"."""
    stem = path.stem.rstrip("0123456789")
    stem, digits = (stem, path.stem[len(stem) :]) if stem != path.stem else (f"{stem}_", "001")
    options = (path.with_name(f"{stem}{n:0{len(digits)}}.blend") for n in count(int(digits) + 1))
    return next(option for option in options if not option.exists())


def _write(path: Path) -> Done:
    try:
        bpy.ops.wm.save_as_mainfile(filepath=str(path), check_existing=False)
    except RuntimeError as error:
        reason = str(error).removeprefix("Error: ").strip()
        raise Refusal(f"{path.name} could not be saved: {reason}") from error
    return Done(f"Saved {path.name} in {path.parent}")


@action("save")
def save(step: Step, scene: Scene) -> Done:
    """Save the open file, or save it under a new name beside it."""
    present = Path(bpy.data.filepath) if bpy.data.filepath else None
    if "name" not in step.values:
        untitled = _folder() / "untitled.blend"
        return _write(present or (_next_free(untitled) if untitled.exists() else untitled))
    name = re.sub(r"(\.| dot )blend$", "", _UNSAFE.sub(" ", step.values["name"]).strip(". "))
    path = _folder() / f"{name}.blend"
    if path.exists() and path != present and not step.values.get("confirmed"):
        raise Confirm(f"{path.name} exists already. Replace it?")
    return _write(path)


@action("save_version")
def save_version(step: Step, scene: Scene) -> Done:
    """Save under the next free number."""
    if not bpy.data.filepath:
        return save(step, scene)
    return _write(_next_free(Path(bpy.data.filepath)))
