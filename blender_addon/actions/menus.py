"""Running any operator by its name in Blender's menus."""

import difflib
from collections import defaultdict
from typing import Any

import bpy

from ...bishop.commands.words import read_words
from ...bishop.dialogue.outcome import Step
from ...bishop.scene.snapshot import Scene
from .registry import Confirm, Done, Refusal, action, viewport

# Operators of these families only edit or show the open scene. On a shared name the first wins.
_SCENE_FAMILIES = (
    "mesh", "curve", "armature", "pose", "object", "transform", "view3d", "uv", "collection",
    "material", "anim", "rigidbody", "lattice",
)  # fmt: skip
_FILE_PROPERTIES = {"filepath", "directory", "files"}
_RISKY_WORDS = ("delete", "bake", "script", "driver", "purge", "external", "paste")


def _operator(name: str) -> Any:
    family, _, rest = name.partition(".")
    return getattr(getattr(bpy.ops, family), rest)


def _key(label: str) -> str:
    return "".join(read_words(label))


_by_label: dict[str, list[str]] = {}


def _read_labels() -> None:
    found: defaultdict[str, list[str]] = defaultdict(list)
    for family in sorted(dir(bpy.ops), key=_rank):
        for name in dir(getattr(bpy.ops, family)) if family != "bishop" else ():
            operator = _operator(f"{family}.{name}")
            if "INTERNAL" not in operator.bl_options:
                found[_key(operator.get_rna_type().name)].append(f"{family}.{name}")
    _by_label.clear()
    _by_label.update(found)


def _rank(family: str) -> int:
    order = (*_SCENE_FAMILIES, "wm")
    return order.index(family) if family in order else len(order)


def is_harmless(name: str) -> bool:
    """Tell whether undo takes back all that an operator does. Anything unknown is not."""
    family, operator = name.partition(".")[0], _operator(name)
    kind = operator.get_rna_type()
    script = getattr(bpy.types, kind.identifier, None)
    # An add-on's operator may do anything, whatever family it has put itself in.
    is_blenders = script is None or script.__module__.startswith(("bl_operators", "bpy"))
    return (
        family in _SCENE_FAMILIES
        and is_blenders
        and ("UNDO" in operator.bl_options or family == "view3d")
        and _FILE_PROPERTIES.isdisjoint(kind.properties.keys())
        and not any(word in name for word in _RISKY_WORDS)
    )


def _find(said: str) -> list[str]:
    key = _key(said)
    if not all(_exists(name) for name in _by_label.get(key, [""])):
        _read_labels()  # add-ons come and go
    if key in _by_label:
        return _by_label[key]
    close = difflib.get_close_matches(key, _by_label, 3, 0.7)
    labels = " or ".join(f"'{_operator(_by_label[c][0]).get_rna_type().name}'" for c in close)
    raise Refusal(f"No menu item is called '{said}'." + (f" Try {labels}." if close else ""))


def _exists(name: str) -> bool:
    family, _, rest = name.partition(".")
    return bool(name) and rest in dir(getattr(bpy.ops, family))


@action("run")
def run(step: Step, scene: Scene) -> Done:
    """Run an operator with its default settings, as if from the viewport's menu."""
    names = _find(step.values["menu"])
    title = _operator(names[0]).get_rna_type().name
    with bpy.context.temp_override(**viewport() or {}):
        name = next((name for name in names if _operator(name).poll()), None)
        if name is None:
            needs_edit = names[0].startswith("mesh.") and bpy.context.mode != "EDIT_MESH"
            advice = "Say 'edit mode' first." if needs_edit else "Check the mode and the selection."
            advice = "Say 'save' first." if names[0] == "wm.revert_mainfile" else advice
            raise Refusal(f"'{title}' is not available now. {advice}")
        if not is_harmless(name) and not step.values.get("confirmed"):
            unsaved = "This file has unsaved changes. " * (
                bpy.data.is_dirty and name.startswith("wm.")
            )
            raise Confirm(f"{unsaved}'{title}' may lose work or run code. Run it?")
        try:
            result = _operator(name)("EXEC_DEFAULT")
        except RuntimeError as error:
            raise Refusal(
                f"'{title}' failed: {str(error).removeprefix('Error: ').strip()}"
            ) from error
    if "FINISHED" not in result:
        raise Refusal(f"'{title}' did nothing. It may need a selection, or the mouse.")
    return Done(f"Ran '{title}'", ())
