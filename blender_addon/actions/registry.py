"""The table of actions, and what they all share."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

import bpy

from ...bishop.commands.referents import names
from ...bishop.dialogue.outcome import Step
from ...bishop.scene.snapshot import Scene
from .. import reader


class Refusal(Exception):
    """An action cannot be done, and has changed nothing. The message says why."""


class Confirm(Exception):
    """An action wants a yes first. It is then called again, with the value "confirmed" set."""


@dataclass(frozen=True)
class Done:
    """What an action did."""

    message: str
    things: Iterable[int] | None = None  # what "it" means now; None for the step's targets
    revert: Callable[[], None] | None = None  # takes back what Blender's undo cannot


Action = Callable[[Step, Scene], Done]
_ACTIONS: dict[str, Action] = {}


def action(verb: str) -> Callable[[Action], Action]:
    """Mark a function as what a verb does."""

    def note(function: Action) -> Action:
        _ACTIONS[verb] = function
        return function

    return note


@cache
def actions() -> dict[str, Action]:
    """Return every action by its verb."""
    package = importlib.import_module(".", __package__)
    for module in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f".{module.name}", __package__)
    return _ACTIONS


def roots(ids: Iterable[int]) -> list[bpy.types.Object]:
    """Return the root object of each thing."""
    return [reader.objects(thing)[0] for thing in ids]


def members(ids: Iterable[int]) -> list[bpy.types.Object]:
    """Return all the objects of some things, each once."""
    return list(dict.fromkeys(obj for thing in ids for obj in reader.objects(thing)))


def tops(objects: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    """Return those objects that have no ancestor among the others."""
    pool = dict.fromkeys(objects)
    return [obj for obj in pool if not any(elder in pool for elder in ancestors(obj))]


def ancestors(obj: bpy.types.Object) -> Iterable[bpy.types.Object]:
    """Yield an object's parent, its parent, and so on."""
    while (parent := obj.parent) is not None:
        yield (obj := parent)


def label(scene: Scene, ids: Iterable[int]) -> str:
    """Return things as a message names them: "Chair", "Chair and Table" or "5 things"."""
    return names(scene, tuple(ids))


def require_local(objects: Iterable[bpy.types.Object]) -> None:
    """Refuse objects that belong to another file."""
    for obj in objects:
        override = obj.override_library
        if obj.library or (override and override.is_system_override):
            raise Refusal(
                f"{obj.name} is linked from another file, so it can only be edited there."
            )


def require_editable(objects: Iterable[bpy.types.Object]) -> None:
    """Refuse objects that are linked or locked. A locked part goes along with its whole."""
    objects = list(objects)
    require_local(objects)
    for obj in tops(objects):
        if obj.hide_select:
            raise Refusal(f"{obj.name} is locked. Say 'unlock {obj.name}' first.")


def viewport() -> dict[str, Any] | None:
    """Return the context of the user's 3D viewport, for `temp_override`."""
    found = reader.viewport()
    return found.override if found else None
