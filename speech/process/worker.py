"""The child process: one task, then exit.

It never tries to recover. PortAudio's list of devices is frozen, and resetting it can hang, so
after any fault the parent starts a new child.
"""

import os
import queue
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, NoReturn

from ..audio import RATE, stream_audio
from ..ear import Ear
from ..engines import load_ear
from ..models import VOSK_ENGLISH, download_vosk
from ..recogniser import Language
from ..sources import DeviceError, Microphone, microphone_names, play_cue, silence_warning
from . import messages as m

SILENT = 3.0  # seconds of zeros from a newly opened device, after which the user is warned
REOPEN = 15.0  # and after which it is opened again


def take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the pipes away from the standard streams.

    Native libraries print to standard output. On Windows, loading one also stalls while another
    thread is reading standard input.
    """
    pipes = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return pipes


class Worker:
    """Carries out the task in the first message, heeding later ones as they come."""

    def __init__(self, language: Callable[[], Language]) -> None:
        self._make_language = language
        self._in, self._out = take_pipes()
        self._inbox: queue.Queue[m.Message] = queue.Queue()
        threading.Thread(target=self._receive, daemon=True).start()

    def _receive(self) -> None:
        try:
            while line := self._in.readline(m.LONGEST_LINE):
                self._inbox.put(m.decode(line))
        finally:
            os._exit(0)  # the parent has gone, so the microphone must close

    def _send(self, message: m.Message) -> None:
        self._out.write(m.encode(message))
        self._out.flush()

    def _progress(self, _label: str, done: int, total: int) -> None:
        self._send(m.Fetching(min(1.0, done / total)))

    def _obey(self, ear: Ear, language: Language, message: m.Message) -> None:
        match message:
            case m.Expect(names):
                ear.recogniser.expect(language, names)
            case m.Attend(attending):
                ear.attending = attending
            case m.Cue(kind):
                play_cue(kind)

    def _listen(self, task: m.Listen) -> None:
        if task.vosk and not task.model:
            raise OSError(
                "No Vosk model is chosen. In Bishop's preferences, download or choose one."
            )
        # Opened first, so that words said while the models load are kept, and failing is cheap.
        microphone = None if task.recording else Microphone(task.microphone)
        model = Path(task.model) if task.vosk else None
        ear = load_ear(model, task.pause, task.window, self._progress)
        language = self._make_language()

        def catch_up() -> None:
            while not self._inbox.empty():
                self._obey(ear, language, self._inbox.get())

        while not isinstance(message := self._inbox.get(), m.Expect):
            self._obey(ear, language, message)
        self._obey(ear, language, message)
        self._send(m.Ready(microphone.name if microphone else ""))
        if microphone:
            self._follow(ear, microphone, catch_up)
        for report in ear.play(stream_audio(task.recording)):
            self._send(report)
            catch_up()

    def _follow(self, ear: Ear, microphone: Microphone, catch_up: Callable[[], None]) -> NoReturn:
        silent: float | None = 0.0  # seconds; None once there has been any sound at all
        warned = False
        while True:
            samples = microphone.read()
            for report in ear.feed(samples):
                self._send(report)
            catch_up()
            for report in ear.idle(microphone.waiting):
                self._send(report)
            if silent is None:
                continue
            silent = None if samples.any() else silent + len(samples) / RATE
            if (silent is None and warned) or (silent and silent > SILENT and not warned):
                warned = not warned
                self._send(m.Notice(silence_warning() if warned else ""))
            if silent and silent > REOPEN:
                silent = 0.0
                microphone.reopen()

    def run(self) -> NoReturn:
        """Do the task, and say how it ended."""
        try:
            results: list[str] = []
            match self._inbox.get():
                case m.Listen() as task:
                    self._listen(task)
                case m.FindMicrophones():
                    results = microphone_names()
                case m.Download(folder, url):
                    pinned = replace(VOSK_ENGLISH, url=url)
                    results = [str(download_vosk(Path(folder), self._progress, pinned))]
            self._send(m.Finished(tuple(results)))
        except (OSError, ValueError) as error:
            self._send(m.Fault(str(error), passing=isinstance(error, DeviceError)))
        except ImportError as error:
            self._send(
                m.Fault(f"Speech needs a part that is missing ({error}). Install Bishop again.")
            )
        except Exception as error:
            self._send(m.Fault(f"The speech recogniser failed ({error!r}).", passing=True))
        finally:
            os._exit(0)  # closing a dead device can hang
