"""The converted networks, run over a growing tree of tokens."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..audio import Samples
from ..runtime import load_network

START, END = 1, 2  # tokens
THREADS = 2  # the second takes a third off the wait for a command
ROOT = -1  # the parent of the start token


class Network:
    """Moonshine's encoder, decoder and tokens."""

    def __init__(self, folder: Path) -> None:
        self.encoder = load_network(folder / "encoder.onnx", THREADS)
        self.decoder = load_network(folder / "decoder.onnx", THREADS)
        self.tokens: list[str] = json.loads((folder / "tokens.json").read_bytes())
        self.sound_names: list[str] = [output.name for output in self.encoder.get_outputs()]


class Tree:
    """Every sequence of tokens tried so far for one sound. A node is a token after its parent."""

    def __init__(self, network: Network, samples: Samples) -> None:
        self._decoder = network.decoder
        sound = network.encoder.run(None, {"audio": samples[None, None]})
        self._sound = dict(zip(network.sound_names, sound, strict=True))
        self._past = {name.replace("sound", "past"): x[:, :0] for name, x in self._sound.items()}
        self._paths: dict[int, list[int]] = {ROOT: []}  # the cache rows that each node sees

    def __len__(self) -> int:
        return len(self._paths) - 1

    def grow(self, parents: Sequence[int], tokens: Sequence[int]) -> NDArray[np.float32]:
        """Add nodes, numbered from `len(self)`, and return the log chance of each token after each.

        The result is shaped (nodes, 2, tokens): first given the sound, then given only its average,
        which is what the decoder would guess by habit. Each node has a cache row for both.
        """
        first, count = len(self), len(tokens)
        mask = np.full((count, 2, 2 * (first + count)), -1e9, np.float32)
        positions = np.empty(count, np.int64)
        for at, parent in enumerate(parents):
            rows = self._paths[first + at] = [*self._paths[parent], 2 * (first + at)]
            mask[at, 0, rows] = mask[at, 1, 1:][rows] = 0
            positions[at] = len(rows) - 1
        new = {
            "tokens": np.repeat(np.array(tokens, np.int64), 2),
            "positions": np.repeat(positions, 2),
            "mask": mask.reshape(2 * count, -1),
            "focus": np.tile(np.array([[1], [0]], np.float32), (count, 1)),
        }
        chances, *now = self._decoder.run(None, new | self._sound | self._past)
        self._past = dict(zip(self._past, now, strict=True))
        return chances.reshape(count, 2, -1)
