"""Stands in for PortAudio in the child: a device that offers only 48 kHz stereo.

Files in the folder `$BISHOP_FAKE_DEVICE` control it. It is unplugged while "unplugged" exists, has
a headset while "headset" does, and records "say.npy" once that appears. Otherwise it gives zeros.
"""

import os
import sys
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np

FOLDER = Path(os.environ["BISHOP_FAKE_DEVICE"])
HASTE = 3  # times as fast as a real one
default = SimpleNamespace(hostapi=0, device=(0, 0))
assert sys.flags.isolated and "bpy" not in sys.modules


class PortAudioError(Exception):
    pass


def query_devices():
    names = ["Built-in", *["Headset"] * (FOLDER / "headset").exists()]
    facts = {"hostapi": 0, "max_input_channels": 2, "default_samplerate": 48_000.0}
    devices = [{"name": name, "index": index} | facts for index, name in enumerate(names)]
    return [] if (FOLDER / "unplugged").exists() else devices


def play(sound, rate):
    np.save(FOLDER / "played.npy", sound)


class InputStream:
    def __init__(self, rate, size, device, channels, dtype, latency, callback):
        if (rate, channels) != (48_000, 2):
            raise PortAudioError("Invalid sample rate or number of channels")
        self.size, self.callback, self.closed = size, callback, False

    def start(self):
        threading.Thread(target=self._run, daemon=True).start()

    def close(self):
        self.closed = True

    def _run(self):
        due = np.zeros(0, np.float32)
        while not self.closed and not (FOLDER / "unplugged").exists():
            if (path := FOLDER / "say.npy").exists():
                due = np.load(path)
                path.unlink()
            block, due = due[: self.size], due[self.size :]
            block = np.pad(block, (0, self.size - len(block)))
            self.callback(np.stack([block, block], axis=1), self.size, None, None)
            time.sleep(self.size / 48_000 / HASTE)
