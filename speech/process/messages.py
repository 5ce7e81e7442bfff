"""What crosses the pipes: one JSON array on each line, checked against these types on arrival."""

import json
import math
from dataclasses import astuple, dataclass, fields, is_dataclass
from typing import Any, get_args

from ..ear import Report
from ..recogniser import Classes

VERSION = 1
LONGEST_LINE = 4 << 20  # bytes


@dataclass(frozen=True)
class Listen:
    """A task: report on a microphone until told to stop, or on a recording to its end."""

    microphone: str = ""
    recording: str = ""
    vosk: bool = False
    model: str = ""  # Vosk's folder
    pause: float = 0.6
    window: float = 4.0


@dataclass(frozen=True)
class FindMicrophones:
    """A task: finish with the names of the input devices."""


@dataclass(frozen=True)
class Download:
    """A task: fetch Vosk's English model into `folder`, and finish with where it is."""

    folder: str
    url: str


@dataclass(frozen=True)
class Expect:
    """To the child: the names in the scene."""

    names: Classes


@dataclass(frozen=True)
class Attend:
    """To the child: the push-to-talk key has gone down, or come up."""

    attending: bool


@dataclass(frozen=True)
class Cue:
    """To the child: play the sound for this kind of outcome."""

    kind: str


@dataclass(frozen=True)
class Ready:
    """From the child: it is listening."""

    device: str


@dataclass(frozen=True)
class Fetching:
    """From the child: how much of a download is done, from 0 to 1."""

    share: float


@dataclass(frozen=True)
class Notice:
    """From the child: something that the user should know, or "" once it no longer holds."""

    message: str


@dataclass(frozen=True)
class Finished:
    """From the child: its task is done."""

    results: tuple[str, ...] = ()


@dataclass(frozen=True)
class Fault:
    """From the child: it cannot go on."""

    message: str
    passing: bool = False  # a new child may well succeed, as when a device is plugged back in


@dataclass(frozen=True)
class Depict:
    """To the picture child: draw and encode the triangles in this file."""

    path: str


@dataclass(frozen=True)
class Depicted:
    """From the picture child: the next file's vector, or an empty one if nothing could be drawn."""

    vector: tuple[float, ...]


Task = Listen | FindMicrophones | Download
Order = Expect | Attend | Cue | Depict
Reply = Ready | Fetching | Notice | Report | Depicted | Finished | Fault
Message = Task | Order | Reply
_KINDS = {kind.__name__: kind for kind in get_args(Message)}


def encode(message: Message) -> bytes:
    """Return a message as one line."""
    return json.dumps([VERSION, type(message).__name__, astuple(message)]).encode() + b"\n"


def _checked(kind: Any, value: Any) -> Any:
    if kind is float and type(value) in (int, float) and math.isfinite(value):
        return float(value)
    if kind in (str, bool, int) and type(value) is kind:
        return value
    if isinstance(value, list) and is_dataclass(kind):
        parts = zip(fields(kind), value, strict=True)
        return kind(*(_checked(field.type, part) for field, part in parts))  # pyright: ignore[reportCallIssue]
    if isinstance(value, list) and (items := get_args(kind)):
        return tuple(_checked(items[0], part) for part in value)
    raise ValueError("a value of the wrong type")


def decode(line: bytes) -> Message:
    """Return the message on a line, or raise `ValueError`."""
    try:
        version, name, values = json.loads(line)
        if version != VERSION:
            raise ValueError("another version")
        return _checked(_KINDS[name], values)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise ValueError(f"a garbled message ({error})") from error
