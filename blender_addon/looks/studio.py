"""Blender's end of the child process that draws and encodes things."""

import tempfile
import time
from collections import deque
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np

from ...bishop.arrays import Floats
from ...bishop.looks.form import Form, save_form
from ...speech.process.messages import Depict, Depicted, Fault, Fetching
from ..listening.host import spawn

PATIENCE = 150.0  # seconds without a word from the child; a download gives up sooner


class Studio:
    """A running child, and the things that it has been sent."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="bishop-", ignore_cleanup_errors=True)
        self._child = spawn(module=".blender_addon.looks.worker")
        self._numbers = count()
        self.pid = self._child.pid
        self.waiting: deque[bytes] = deque()  # the keys of things sent and not yet answered
        self.fetched: float | None = None  # the share of the encoder's download that is done
        self.last_busy = time.monotonic()

    def send(self, key: bytes, form: Form) -> None:
        """Ask for a form's vector. Meshes go by file, since a pipe would take them too slowly."""
        path = Path(self._folder.name, f"{next(self._numbers)}.npz")
        save_form(form, path)
        self.waiting.append(key)
        self.last_busy = time.monotonic()
        self._child.send(Depict(str(path)))

    def answers(self) -> Iterator[tuple[bytes, Floats | None]]:
        """Yield the vectors that have come, or raise `OSError` if no more will."""
        for message in self._child.poll():
            self.last_busy = time.monotonic()
            match message:
                case Depicted(vector):
                    self.fetched = None
                    yield self.waiting.popleft(), np.array(vector, np.float32) if vector else None
                case Fetching(share):
                    self.fetched = share
                case Fault(_, passing=True):
                    raise OSError("Looking at things stopped unexpectedly. Say it again.")
                case Fault(reason):
                    raise OSError(reason)
        if self.waiting and time.monotonic() - self.last_busy > PATIENCE:
            raise OSError("Looking at things took too long. Say it again.")

    def close(self) -> None:
        """End the child, and delete what it had not yet read."""
        self._child.close()
        self._folder.cleanup()

    def alive(self) -> bool:
        """Tell whether an idle child is still there."""
        self._child.poll()
        return not self._child.ended
