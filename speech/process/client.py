"""The parent's end of the child process. Nothing here blocks, and it needs no thread."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Sequence

from .messages import LONGEST_LINE, Fault, Finished, Message, decode, encode

_READ = 1 << 16
_WRITE = 1024  # Windows refuses whole a write that does not fit its pipe's 4 kB
_PIPE_NOWAIT = 1


def _unblock(reading: int, writing: int) -> None:
    if sys.platform == "win32":  # `os.set_blocking` came to Windows only in Python 3.12
        import _winapi
        import msvcrt

        _winapi.SetNamedPipeHandleState(msvcrt.get_osfhandle(writing), _PIPE_NOWAIT, None, None)
    else:
        os.set_blocking(reading, False)
        os.set_blocking(writing, False)


def _read(descriptor: int) -> bytes | None:
    """Return what is in a pipe: None if nothing is yet, and b"" if nothing ever will be."""
    try:
        if sys.platform == "win32":
            import _winapi
            import msvcrt

            if not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor), 0)[0]:
                return None
        return os.read(descriptor, _READ)
    except BlockingIOError:
        return None
    except OSError:  # Windows tells of the end as a broken pipe
        return b""


class Child:
    """A running worker. Its last message is always a `Finished` or a `Fault`."""

    def __init__(self, command: Sequence[str], *first: Message) -> None:
        threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
        self._process = subprocess.Popen(
            command,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # audio libraries chatter there; faults come as messages
            env=os.environ | threads,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert self._process.stdin and self._process.stdout
        self._pipes = (self._process.stdin, self._process.stdout)
        self._writing, self._reading = (pipe.fileno() for pipe in self._pipes)
        _unblock(self._reading, self._writing)
        self._unsent, self._unread = bytearray(), b""
        self.pid = self._process.pid
        self.ended = False
        self.send(*first)

    def send(self, *messages: Message) -> None:
        """Send as much as the pipe will take. Later calls, and `poll`, send the rest."""
        self._unsent += b"".join(map(encode, messages))
        with contextlib.suppress(OSError):  # it is full; or the child is dead, which `poll` tells
            while self._unsent and not self.ended:
                if not (count := os.write(self._writing, self._unsent[:_WRITE])):
                    break
                del self._unsent[:count]

    def poll(self) -> list[Message]:
        """Return the messages that have come."""
        if self.ended:
            return []
        self.send()
        data = _read(self._reading)
        if data is None:
            return []
        *lines, self._unread = (self._unread + data).split(b"\n")
        messages: list[Message] = []
        try:
            messages.extend(map(decode, lines))
            if len(self._unread) > LONGEST_LINE:
                raise ValueError("an endless message")
        except ValueError as error:
            messages.append(Fault(f"The speech recogniser sent {error}.", passing=True))
        if not data:
            messages.append(Fault("The speech recogniser stopped unexpectedly.", passing=True))
        for count, message in enumerate(messages, 1):
            if isinstance(message, Finished | Fault):
                self.close()
                return messages[:count]
        return messages

    def close(self) -> None:
        """End the child at once. It holds nothing that must be saved."""
        if not self.ended:
            self.ended = True
            self._process.kill()
            for pipe in self._pipes:
                pipe.close()
            with contextlib.suppress(subprocess.TimeoutExpired):  # a stuck driver can delay death
                self._process.wait(0.2)
