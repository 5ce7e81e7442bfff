"""Stored scenes, and the JSON Lines that they and their cases come in."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats
from .names import Names
from .snapshot import Scene
from .view import View

MAX_BYTES = 256 * 2**20
MAX_COORDINATE = 1e12
VERSION = 1

Json = Mapping[str, Any]


def read_lines(path: Path) -> Iterator[tuple[str, Json]]:
    """Yield the object on each line of a JSON Lines file, after its place for messages."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is larger than {MAX_BYTES >> 20} MB. Split it.")
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        try:
            value = json.loads(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise ValueError(f"{place}: {cause}. Each line must be one JSON object.") from None
        if not isinstance(value, dict):
            raise ValueError(f"{place}: each line must be one JSON object, in braces.")
        yield place, value


def text_field(record: Json, key: str, place: str) -> str:
    """Return a required field that holds text, or a number that serves as a name."""
    value = record.get(key)
    if not isinstance(value, str | int) or isinstance(value, bool):
        raise ValueError(f'{place}: "{key}" is missing, or is not text.')
    return str(value)


def _numbers(record: Json, key: str, shape: tuple[int, ...], place: str, default: Any) -> Floats:
    value = record.get(key)
    if value is None and default is not None:
        return np.asarray(default, float)
    try:
        array = np.asarray(value, float)
    except (TypeError, ValueError, OverflowError):
        array = np.array(np.nan)
    if array.shape != shape or not np.abs(array).max() < MAX_COORDINATE:
        wanted = {(): "a number", (3,): "three numbers", (3, 3): "three rows of three numbers"}
        raise ValueError(f'{place}: "{key}" must be {wanted[shape]}, not {value!r:.60}.')
    return array


def _column(objects: list[Json], key: str, place: str, default: Any, *shape: int) -> Floats:
    """Read one field of all objects at once, and one by one only to find a fault or a gap."""
    values = [item.get(key, default) for item in objects]
    try:
        column = np.array(values, float)
        if column.shape == (len(objects), *shape) and np.abs(column).max() < MAX_COORDINATE:
            return column
    except (TypeError, ValueError, OverflowError):
        pass
    rows = [_numbers(o, key, shape, f"{place}, {o['name']!r}", default) for o in objects]
    return np.array(rows).reshape(len(objects), *shape)


def _view(record: Any, place: str) -> View:
    if not isinstance(record, dict):
        raise ValueError(f'{place} must have an "eye" and a "target".')
    eye, target = (_numbers(record, key, (3,), place, None) for key in ("eye", "target"))
    fov = float(_numbers(record, "fov_deg", (), place, 40.0))
    aspect = float(_numbers(record, "aspect", (), place, 16 / 9))
    if np.linalg.norm(target - eye) < 1e-9:
        raise ValueError(f'{place}: "eye" and "target" are the same point.')
    if not 0 < fov < 180 or aspect <= 0:
        raise ValueError(f'{place}: "fov_deg" must lie between 0 and 180, and "aspect" above 0.')
    return View.looking(eye, target, fov, aspect)


def _axes(objects: list[Json], place: str) -> Floats:
    yaw = np.radians(_column(objects, "yaw_deg", place, 0.0))
    axes = np.tile(np.eye(3), (len(objects), 1, 1))
    axes[:, 0, 0] = axes[:, 1, 1] = np.cos(yaw)
    axes[:, 0, 1], axes[:, 1, 0] = np.sin(yaw), -np.sin(yaw)
    turned = [row for row, item in enumerate(objects) if item.get("axes") is not None]
    axes[turned] = _column([objects[row] for row in turned], "axes", place, None, 3, 3)
    lengths = np.linalg.norm(axes, axis=2, keepdims=True)
    for row in np.flatnonzero((np.abs(lengths - 1) > 0.05).any(axis=(1, 2))):
        raise ValueError(f'{place}, {objects[row]["name"]!r}: each row of "axes" needs length 1.')
    return axes / lengths


def scene_from_json(record: Json, place: str = "The scene") -> Scene:
    """Return the scene that one line of a scenes file describes."""
    if record.get("version", VERSION) != VERSION:
        raise ValueError(f"{place} has version {record['version']!r}. Update Bishop to read it.")
    objects = record.get("objects")
    if not isinstance(objects, list) or not all(isinstance(item, dict) for item in objects):
        raise ValueError(f'{place}: "objects" must be a list of JSON objects.')
    names = [text_field(item, "name", f"{place}, object {n}") for n, item in enumerate(objects, 1)]
    rgb = _column(objects, "rgb", place, [np.nan] * 3, 3)
    for row in np.flatnonzero(((rgb < -0.001) | (rgb > 1.001)).any(axis=1)):
        raise ValueError(f'{place}, {names[row]!r}: "rgb" runs from 0 to 1, not {rgb[row]}.')
    listener = record.get("listener")
    nothing = np.zeros(len(objects), bool)
    return Scene(
        ids=np.arange(len(objects)),
        names=Names(names, [str(item.get("shape") or "") for item in objects], [""] * len(names)),
        centre=_column(objects, "centre", place, None, 3),
        size=np.abs(_column(objects, "size", place, None, 3)),
        axes=_axes(objects, place),
        rgb=rgb,
        whole=np.full(len(objects), -1),
        hidden=nothing,
        helper=nothing,
        selected=nothing,
        view=_view(record.get("view"), f'{place}, "view"'),
        listener=None if listener is None else _view(listener, f'{place}, "listener"'),
    )


def read_scenes(path: Path) -> dict[str, Scene]:
    """Return the scenes in a file, by their ids."""
    scenes: dict[str, Scene] = {}
    for place, record in read_lines(Path(path)):
        name = text_field(record, "scene", place)
        if name in scenes:
            raise ValueError(f"{place}: the scene {name!r} is there twice. Rename one.")
        scenes[name] = scene_from_json(record, place)
    return scenes


def find_scene(scenes: Mapping[str, Scene], name: str, place: str) -> Scene:
    """Return the scene with that id, or say which there are."""
    if name not in scenes:
        known = ", ".join(list(scenes)[:8]) or "none"
        raise ValueError(f"{place}: there is no scene {name!r}. The scenes file has: {known}.")
    return scenes[name]
