"""The open microphone: reads the child on each tick, and starts another when it fails."""

import time
from collections import deque

from ...bishop.dialogue.hearing.listener import Listener, warm_up
from ...speech.ear import Report
from ...speech.process import messages as m
from ...speech.process.client import Child
from .. import session
from .host import BlenderHost, manner, spawn, task
from .state import Settings, State, show, status

BUSY_TICK, IDLE_TICK = 0.005, 0.04  # seconds between ticks during speech, and otherwise
STALE = 10.0  # seconds after which words that could not be acted on are no longer wanted
UNANSWERED = 8.0  # seconds without a message from a child that was listening
SLOW_START = 180.0  # and from one that is starting, and may be converting a new model
RETRIES = (0.1, 0.5, 1.0, 2.0, 3.0)  # seconds before each new start; the last repeats


class Live:
    """One spell of listening, from switching on to switching off."""

    def __init__(self, settings: Settings, held: bool = False) -> None:
        self.settings = settings
        self.child: Child | None = None
        self.standing_in = False  # the chosen microphone is missing, and the default is used
        self._held = held
        self._listener: Listener | None = None
        self._backlog: deque[tuple[float, Report]] = deque()
        self._failures = 0
        self._ready = self._hearing = False
        self._ticked = self._due = time.time()  # this clock goes on while the computer sleeps
        show(state="starting", message="")
        self._start()

    def _start(self) -> None:
        attend = m.Attend(self._held or not self.settings.push_to_talk or status.testing)
        self.child = spawn(task(self.settings), attend)
        self._listener, self._due = None, time.time() + SLOW_START

    def close(self) -> None:
        """End the child, and drop whatever was being said."""
        if self.child:
            self.child.close()
        self.child = self._listener = None
        self._ready = self._hearing = self.standing_in = False
        self._backlog.clear()
        show(level=0.0, words="", highlight=(), progress=None)

    def restart(self, message: str = "") -> None:
        """Start a new child after a wait, which grows while they keep failing."""
        self.close()
        self._due = time.time() + RETRIES[min(self._failures, len(RETRIES) - 1)]
        self._failures += 1
        show(state="recovering", message=message)

    def hold(self, held: bool) -> None:
        """Pass on the push-to-talk key."""
        self._held = held
        if self.child and self.settings.push_to_talk:
            self.child.send(m.Attend(held))

    def forget(self) -> None:
        """Drop the speech in progress, which was about another file, and read the new one."""
        self._backlog.clear()
        if self._listener:
            self._listener.forget()  # it may be in the middle of the command that loaded the file
        self._listener = None

    def tick(self) -> float | None:
        """Do what is due; return the seconds until the next tick, or None if it cannot go on."""
        now = time.time()
        gap, self._ticked = now - self._ticked, now
        if self._ready and not 0 <= gap <= STALE:
            self.restart()  # the computer slept or Blender froze: the device may be dead
        if self.child is None:
            if not 0 < self._due - now <= RETRIES[-1]:
                self._start()
            return IDLE_TICK
        if self._listener is None:  # done here, while the child loads, so no command waits for it
            host = BlenderHost(self.child, self.settings.name)
            warm_up(host)
            self._listener = Listener(host, manner(self.settings))
        for message in self.child.poll():
            self._due = now + (
                UNANSWERED if self._ready or isinstance(message, m.Ready) else SLOW_START
            )
            if isinstance(message, m.Fault) and not message.passing:
                self.close()
                show(state="failed", message=message.message)
                return None
            self._receive(message, now)
        if self.child and now > self._due and gap < UNANSWERED:
            self.restart("The speech recogniser stopped answering.")
        self._work(now)
        return BUSY_TICK if self._hearing else IDLE_TICK

    def _receive(self, message: m.Message, now: float) -> None:
        match message:
            case Report():
                self._backlog.append((now, message))
                self._hearing = message.open
                self._failures *= message.at < STALE  # it has lasted, so the trouble is over
                show(level=round(message.level, 2))
            case m.Ready(device):
                self._ready = True
                self.standing_in = self.settings.microphone not in ("", device)
                show(device=device, progress=None, message=self._standing_notice(device))
            case m.Fetching(share):
                show(progress=round(share, 2))
            case m.Notice(text):
                show(message=text or self._standing_notice(status.device))
            case m.Fault(text):
                self.restart(text)

    def _standing_notice(self, device: str) -> str:
        missing = (
            f"The microphone '{self.settings.microphone}' is missing, so '{device}' is in use."
        )
        return missing if self.standing_in else ""

    def _work(self, now: float) -> None:
        """Give the listener the reports, unless a drag or a render makes them wait."""
        listener, backlog = self._listener, self._backlog
        if not (self._ready and self.child and listener):
            return
        if status.testing:
            for _, report in backlog:
                if words := report.hypotheses[0].text if report.hypotheses else report.glimpse:
                    show(words=words)
            backlog.clear()
        elif backlog:
            is_busy = bool(session.busy())
            while backlog and (not is_busy or now - backlog[0][0] > STALE):
                for outcome in listener.take(backlog.popleft()[1]):
                    if self.settings.sounds and outcome.kind != "ignored":
                        self.child.send(m.Cue(outcome.kind))
            show(words=listener.words, highlight=listener.highlight)
        if self.child:  # a command may have stopped the listening
            show(state=self._state())

    def _state(self) -> State:
        if self.settings.push_to_talk and not status.testing:
            return "hearing" if self._hearing else "listening" if self._held else "waiting"
        if session.conversation().asleep and not status.testing:
            return "asleep"
        return "hearing" if self._hearing else "listening"
