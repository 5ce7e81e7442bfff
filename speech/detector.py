"""Telling speech from other sound, with Silero VAD."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .audio import Samples
from .runtime import load_network

FRAME = 512  # samples, or 32 ms
_CONTEXT = 64  # samples of the frame before that the network also wants


class Detector:
    """Gives the chance that each frame of a stream is speech."""

    def __init__(self, folder: Path) -> None:
        self._network = load_network(folder / "silero.onnx")
        self._context = np.zeros((1, _CONTEXT), np.float32)
        self.forget()

    def forget(self) -> None:
        """Clear the network's memory, which otherwise grows deaf to short words."""
        self._memory = {name: np.zeros((1, 1, 128), np.float32) for name in "hc"}

    def __call__(self, frame: Samples) -> float:
        window = np.concatenate((self._context, frame[None]), axis=1)
        chance: NDArray[np.float32]
        chance, *memory = self._network.run(None, {"input": window} | self._memory)
        self._context, self._memory = window[:, -_CONTEXT:], dict(zip("hc", memory, strict=True))
        return float(chance[0])
