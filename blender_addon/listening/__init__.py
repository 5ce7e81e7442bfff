"""Listening from inside Blender: one timer reads the child processes, and no thread is started.

Enabling the add-on imports this module, so the rest is imported when first needed.
"""

from __future__ import annotations

import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import bpy

from .state import Settings, observers, show, status

if TYPE_CHECKING:
    from ...bishop.dialogue.outcome import Outcome
    from ...bishop.scene.snapshot import Scene
    from ...speech.process.client import Child
    from ...speech.process.messages import Task
    from .live import Live

__all__ = ["Settings", "observers", "status"]

ERRAND_TICK = 0.1  # seconds
LOOK_AGAIN = 10.0  # seconds between looks for a chosen microphone that is missing

_settings = Settings()
_live: Live | None = None
_errands: dict[type, tuple[Child, Callable[[tuple[str, ...]], None]]] = {}
_microphones: list[str] | None = None
_looked = 0.0
_test_ends = 0.0
_on_after_test = False


def configure(settings: Settings) -> None:
    """Take up the user's preferences, starting afresh if they bear on the listening under way."""
    global _settings
    old, _settings = _settings, settings
    if _live and replace(old, sounds=settings.sounds) != settings:
        _open()
    elif _live:
        _live.settings = settings


def is_on() -> bool:
    """Tell whether the microphone is open, or about to be."""
    return _live is not None and (_on_after_test or not status.testing)


def _open(held: bool = False) -> None:
    global _live
    from .live import Live

    if _live:
        _live.close()
    try:
        _live = Live(_settings, held)
    except OSError as error:
        _live = None
        show(state="failed", message=f"The speech recogniser could not start ({error}).")
    _wake()


def start(held: bool = False) -> None:
    """Open the microphone. Faults are shown in `status`, not raised."""
    if _live is None or status.testing:
        show(testing=False)
        _open(held)


def stop() -> None:
    """Close the microphone."""
    global _live
    if _live:
        _live.close()
    _live = None
    show(state="off", message="", testing=False)


def toggle() -> None:
    """Open the microphone, or close it."""
    stop() if is_on() else start()


def hold(held: bool) -> None:
    """Note that the push-to-talk key has gone down, or come up."""
    if held:
        start(held)
    if _live:
        _live.hold(held)


def test_microphone(seconds: float = 6.0) -> None:
    """Show the level and the words for a while, and act on none of them."""
    global _on_after_test, _test_ends
    _on_after_test, _test_ends = is_on(), time.monotonic() + seconds
    show(testing=True)
    _open()


def hear(filepath: str) -> list[Outcome]:
    """Carry out what is said in a recording, and return the outcomes."""
    from . import recording

    return recording.hear(filepath, _settings)


def unsayable(scene: Scene) -> list[str]:
    """Return the names that cannot be said. Their things can still be reached by number."""
    from ...bishop.dialogue.hearing import expecting

    return expecting.unsayable(scene.names)


def microphones() -> list[str]:
    """Return the input devices as last found. The first call begins the search."""
    if _microphones is None:
        refresh_microphones()
    return _microphones or []


def refresh_microphones() -> None:
    """Look for input devices, in a child process."""
    global _looked, _microphones
    from ...speech.process.messages import FindMicrophones

    def found(names: tuple[str, ...]) -> None:
        global _microphones
        _microphones = list(names)
        if _live and _live.standing_in and _settings.microphone in names:
            _open()

    _looked, _microphones = time.monotonic(), _microphones or []
    _run_errand(FindMicrophones(), found)


def download_vosk(folder: Path, done: Callable[[Path], None], url: str = "") -> None:
    """Begin to download Vosk's English model into `folder`; `done` gets the model's folder."""
    from ...speech.models import VOSK_ENGLISH
    from ...speech.process.messages import Download

    show(progress=0.0, message="")
    _run_errand(Download(str(folder), url or VOSK_ENGLISH.url), lambda paths: done(Path(paths[0])))


def _run_errand(task: Task, done: Callable[[tuple[str, ...]], None]) -> None:
    from .host import spawn

    if type(task) not in _errands:
        _errands[type(task)] = (spawn(task), done)
        _wake()


def _poll_errands() -> None:
    from ...speech.process.messages import Download, Fault, Fetching, Finished

    for kind, (child, done) in list(_errands.items()):
        messages = child.poll()
        for message in messages:
            if isinstance(message, Fetching):
                show(progress=round(message.share, 2))
        if child.ended:
            del _errands[kind]
            if kind is Download:
                show(progress=None)
            match messages[-1]:
                case Finished(results):
                    done(results)
                case Fault(text):
                    show(message=text)


def _wake() -> None:
    if not bpy.app.timers.is_registered(tick):
        bpy.app.timers.register(tick, persistent=True)


def _tick_live(live: Live) -> float | None:
    global _live, _test_ends
    if status.testing and status.state == "starting":
        _test_ends += ERRAND_TICK / 2  # the test runs from when the microphone is ready
    if status.testing and time.monotonic() > _test_ends:
        message = status.message
        start() if _on_after_test else stop()
        show(message=message)
        return ERRAND_TICK
    if live.standing_in and time.monotonic() - _looked > LOOK_AGAIN:
        refresh_microphones()
    try:
        wait = live.tick()
    except Exception as error:  # Blender drops a timer that raises, and the user may have no hands
        traceback.print_exc()
        live.restart(f"Something went wrong ({error}). Say it again.")
        return ERRAND_TICK
    if wait is None:
        _live = None
        show(testing=False)
    return wait


def tick() -> float | None:
    """The timer. Returns the seconds until it should run again, or None when all is done."""
    if _errands:
        _poll_errands()
    wait = _tick_live(_live) if _live else None
    return wait or (ERRAND_TICK if _errands or _live else None)


@bpy.app.handlers.persistent
def _on_load(*_: object) -> None:
    if _live:
        _live.forget()


def register() -> None:
    """Watch for file loads. Nothing else runs until it is asked for."""
    if _on_load not in bpy.app.handlers.load_post:
        bpy.app.handlers.load_post.append(_on_load)


def unregister() -> None:
    """Leave no child, timer or handler."""
    stop()
    while _errands:
        _errands.popitem()[1][0].close()
    show(progress=None)
    if bpy.app.timers.is_registered(tick):
        bpy.app.timers.unregister(tick)
    if _on_load in bpy.app.handlers.load_post:
        bpy.app.handlers.load_post.remove(_on_load)
