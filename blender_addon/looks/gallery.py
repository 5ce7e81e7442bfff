"""The vector of each thing that has been looked at, and whether it still holds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ...bishop.arrays import Bools, Floats, Ints
from ...bishop.looks.encoder import WIDTH
from ...bishop.scene.snapshot import Scene

MOST_KEPT = 5000  # vectors that outlive their file: 15 MB


class Viewing(NamedTuple):
    """What is known of some rows."""

    vectors: Floats  # one for each different look among them
    which: Ints  # each row's place in `vectors`, or -1
    unseen: Bools  # never looked at, or changed since


def part_counts(scene: Scene) -> Ints:
    """Return how many parts each row has in sight. A thing can gain one without itself changing."""
    return np.bincount(scene.whole[(scene.whole >= 0) & ~scene.hidden], minlength=len(scene))


class Gallery:
    """Vectors by a digest of what was drawn, so that copies share one, and things by id."""

    def __init__(self) -> None:
        self.vectors: dict[bytes, Floats | None] = {}  # None where there is nothing to draw
        self.changes = 0  # counts changes to the scene
        self._keys: dict[int, bytes] = {}
        self._fresh: dict[int, int] = {}  # unchanged things, with their count of parts
        self._users: defaultdict[int, set[int]] = defaultdict(set)

    def note(self, thing: int, key: bytes, parts: int, sources: Iterable[int]) -> None:
        """Record what a thing looks like, and which objects that was read from."""
        self._keys[thing], self._fresh[thing] = key, parts
        for source in sources:
            self._users[source].add(thing)

    def touch(self, sources: Iterable[int] | None = None) -> None:
        """Note that some objects have changed; by default, that any may have."""
        self.changes += 1
        if sources is None:
            self._fresh.clear()
            self._users.clear()
        for source in sources or ():
            for thing in self._users.pop(source, ()):
                self._fresh.pop(thing, None)

    def leave_file(self) -> None:
        """Forget the things, but keep recent vectors for when the file is opened again."""
        self.touch()
        self._keys.clear()
        self.vectors = dict(list(self.vectors.items())[-MOST_KEPT:])

    def viewing(self, scene: Scene, rows: Sequence[int] | Ints) -> Viewing:
        """Return the latest vectors of some rows."""
        ids = scene.ids[rows].tolist()
        keys = [self._keys.get(thing, b"") for thing in ids]
        known = {key: v for key in dict.fromkeys(keys) if (v := self.vectors.get(key)) is not None}
        places = {key: at for at, key in enumerate(known)}
        parts = [self._fresh.get(thing, -1) for thing in ids]
        drawn = np.array([key in self.vectors for key in keys], bool)
        return Viewing(
            np.array(list(known.values()), np.float32).reshape(-1, WIDTH),
            np.array([places.get(key, -1) for key in keys], int),
            (part_counts(scene)[rows] != parts) | ~drawn,
        )
