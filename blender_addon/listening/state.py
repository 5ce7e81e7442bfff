"""What the user has chosen, and what the panels show."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

State = Literal[
    "off", "starting", "listening", "hearing", "asleep", "waiting", "recovering", "failed"
]


@dataclass(frozen=True)
class Settings:
    """The preferences that bear on listening."""

    microphone: str = ""  # empty for the system's default
    recogniser: str = "moonshine"  # or "vosk"
    model: str = ""  # Vosk's folder
    pause: float = 0.6  # seconds of quiet before an edit
    window: float = 4.0  # the longest pause inside a command
    name: str = ""  # where set, commands must begin with it
    push_to_talk: bool = False
    sounds: bool = False


@dataclass
class Status:
    """How listening stands now."""

    state: State = "off"
    message: str = ""  # a fault, and what to do about it
    level: float = 0.0  # from 0 to 1
    words: str = ""  # of the speech in progress
    highlight: tuple[int, ...] = ()  # the things that those words mean so far
    progress: float | None = None  # of a download, from 0 to 1
    device: str = ""
    testing: bool = False  # words are shown, and not acted on


status = Status()
observers: list[Callable[[], None]] = []


def show(**changes: Any) -> None:
    """Change the status, and tell the observers if that makes a difference."""
    if any(getattr(status, name) != value for name, value in changes.items()):
        vars(status).update(changes)
        for observer in observers:
            observer()
