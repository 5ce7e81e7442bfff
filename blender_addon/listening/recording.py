"""Running a recording through the same child and listener as the microphone."""

import os
import time
from dataclasses import replace

from ...bishop.dialogue.hearing.listener import Listener, warm_up
from ...bishop.dialogue.outcome import Outcome
from ...speech.ear import Report
from ...speech.process.messages import Fault
from .host import BlenderHost, manner, spawn, task
from .state import Settings

PATIENCE = 180.0  # seconds without a word from the child, which may be converting a new model


class _Clock:
    """Real time, put forward by however much faster than that recordings have been heard."""

    ahead = 0.0

    def __call__(self) -> float:
        return time.monotonic() + self.ahead

    def reach(self, moment: float) -> None:
        self.ahead += max(0.0, moment - self())


_clock = _Clock()


def hear(filepath: str, settings: Settings) -> list[Outcome]:
    """Carry out what is said in a recording, and return the outcomes that stand at its end."""
    if not os.path.isfile(filepath):
        raise FileNotFoundError(f"There is no recording at '{filepath}'.")
    child = spawn(task(settings, os.path.abspath(filepath)))
    outcomes: list[Outcome] = []
    try:
        host = BlenderHost(child, settings.name)
        listener = Listener(host, replace(manner(settings), open_mic=True))
        warm_up(host)
        host.conversation.clock = _clock
        began, heard_from = _clock(), time.monotonic()
        while not child.ended:
            if messages := child.poll():
                heard_from = time.monotonic()
            elif time.monotonic() - heard_from > PATIENCE:
                raise TimeoutError("The speech recogniser stopped answering. Try again.")
            else:
                time.sleep(0.003)
            for message in messages:
                if isinstance(message, Fault):
                    raise OSError(message.message)
                if isinstance(message, Report):
                    _clock.reach(began + message.at)
                    for outcome in listener.take(message):
                        _record(outcomes, outcome)
    finally:
        child.close()
    return outcomes


def _record(outcomes: list[Outcome], outcome: Outcome) -> None:
    """Add an outcome, in the place of the one that it revises."""
    if outcome.revises:
        standing = [o for o in outcomes if o.kind != "ignored" or o.revises]
        outcomes[:] = [o for o in outcomes if o is not standing[-1]]
    outcomes.append(outcome)
