"""Live sound: a microphone, or raw samples on a pipe."""

import contextlib
import os
import queue
import sys
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np

from .audio import RATE, Converter, Samples
from .detector import FRAME
from .ear import Ear, Report

STALLED = 1.5  # seconds without sound, after which a device counts as gone
BACKLOG = 10.0  # seconds of sound kept while nobody takes it
_BLOCK = FRAME / RATE  # seconds; shorter blocks would only wait for the rest of their frame
_CUES = {"command": (660, 880), "question": (660, 587, 880), "refusal": (330, 262)}  # in hertz
_PERMISSION = {
    "darwin": "System Settings > Privacy & Security > Microphone",
    "win32": "Settings > Privacy & security > Microphone",
}


class DeviceError(OSError):
    """A microphone is missing, busy or dead, which may not last."""


def silence_warning() -> str:
    """Return what to tell a user whose microphone gives nothing but zeros."""
    where = _PERMISSION.get(sys.platform, "your sound settings")
    return (
        "The microphone gives pure silence. Check that it is not muted, and that Blender has "
        f"permission to use it in {where}."
    )


def _sounddevice() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise OSError(
            "The microphone needs PortAudio. Install it (on Debian or Ubuntu: sudo apt install "
            "libportaudio2). Typed commands work without it."
        ) from error
    return sounddevice


def _inputs(library: Any) -> dict[str, Any]:
    """Return the input devices by name. Windows lists each under several interfaces: use one."""
    devices = [d for d in library.query_devices() if d["max_input_channels"] > 0]
    usual = library.default.hostapi
    return {d["name"]: d for d in sorted(devices, key=lambda d: d["hostapi"] == usual)}


def microphone_names() -> list[str]:
    """Return the names of the input devices."""
    return list(_inputs(_sounddevice()))


def play_cue(kind: str) -> None:
    """Start the short sound for one kind of outcome. Having no loudspeaker is no fault."""
    library, rate = _sounddevice(), 48_000
    times = np.arange(rate // 20) / rate
    notes = [np.sin(2 * np.pi * hertz * times) * np.hanning(len(times)) for hertz in _CUES[kind]]
    with contextlib.suppress(library.PortAudioError):
        library.play(np.concatenate(notes).astype(np.float32) / 8, rate)


class Microphone:
    """An open input device. If the one named is not there, the system's default stands in."""

    def __init__(self, name: str = "") -> None:
        self._library = _sounddevice()
        devices = _inputs(self._library)
        if not devices:
            raise DeviceError("No microphone was found. Plug one in. Typed commands still work.")
        default = (d for d in devices.values() if d["index"] == self._library.default.device[0])
        self._device = devices.get(name) or next(default, None) or next(iter(devices.values()))
        self.name: str = self._device["name"]
        self._blocks: queue.Queue[Samples] = queue.Queue(round(BACKLOG / _BLOCK))
        self._stream = self._open()

    def _open(self) -> Any:
        own_rate, most = self._device["default_samplerate"], self._device["max_input_channels"]
        cause = None
        for rate, channels in (
            (RATE, 1),
            (own_rate, 1),
            (own_rate, min(most, 2)),
            (own_rate, most),
        ):
            try:
                stream = self._library.InputStream(
                    rate, round(rate * _BLOCK), self._device["index"], channels, "float32",
                    latency=_BLOCK, callback=self._receive,
                )  # fmt: skip
                stream.start()
            except self._library.PortAudioError as error:
                cause = error
            else:
                self._convert = Converter(rate)
                return stream
        raise DeviceError(
            f"The microphone '{self.name}' will not open ({cause}). Close any program that is "
            "using it, or choose another in Bishop's preferences."
        )

    def _receive(self, block: Samples, *_: object) -> None:
        with contextlib.suppress(queue.Full):
            self._blocks.put_nowait(block.copy())

    def reopen(self) -> None:
        """Open the device afresh, as a newly granted permission requires."""
        self._stream.close()
        self._stream = self._open()

    def read(self) -> Samples:
        """Wait for sound, and return all that has come."""
        try:
            blocks = [self._blocks.get(timeout=STALLED)]
        except queue.Empty:
            raise DeviceError(
                f"The microphone '{self.name}' has stopped. Is it plugged in?"
            ) from None
        blocks += [self._blocks.get() for _ in range(self._blocks.qsize())]
        return self._convert(np.concatenate(blocks))

    def waiting(self) -> bool:
        """Tell whether there is sound that has not been read."""
        return not self._blocks.empty()


class RawPipe:
    """16 kHz mono 16-bit samples from a file descriptor, at whatever pace they come."""

    def __init__(self, descriptor: int) -> None:
        self._chunks: queue.Queue[bytes] = queue.Queue(64)
        self._odd = b""  # a chunk may end in the middle of a sample
        threading.Thread(target=self._pump, args=(descriptor,), daemon=True).start()

    def _pump(self, descriptor: int) -> None:
        with contextlib.suppress(OSError):
            while chunk := os.read(descriptor, 1 << 16):
                self._chunks.put(chunk)
        self._chunks.put(b"")

    def read(self) -> Samples | None:
        """Wait for sound and return it, or None at the end."""
        if not (chunk := self._chunks.get()):
            return None
        data = self._odd + chunk
        whole = len(data) - len(data) % 2
        self._odd = data[whole:]
        return np.frombuffer(data[:whole], "<i2").astype(np.float32) / np.float32(32768)

    def waiting(self) -> bool:
        """Tell whether there is sound that has not been read."""
        return not self._chunks.empty()


def follow(ear: Ear, source: Microphone | RawPipe, glimpses: bool = True) -> Iterator[Report]:
    """Yield an ear's reports on a live source, until that ends."""
    while (samples := source.read()) is not None:
        yield from ear.feed(samples)
        yield from ear.idle(source.waiting, glimpses)
    yield from ear.finish()
