"""One round of looking at things, which can be done a few milliseconds at a time."""

import time
from collections import deque
from collections.abc import Callable, Sequence

import bpy

from ...bishop.scene.snapshot import Scene
from .. import reader
from .forms import Forms
from .gallery import Gallery, part_counts
from .studio import Studio

MOST_PICTURES = 300  # new ones for one command: about a quarter of a minute
_AHEAD = 4  # things sent before their turn, so that the child never waits for us


class Looking:
    """Reads each thing in turn, and has those drawn that look like nothing seen before."""

    def __init__(
        self, scene: Scene, ids: Sequence[int], gallery: Gallery, studio: Callable[[], Studio]
    ) -> None:
        rows = scene.rows(ids)
        self._queue = deque(
            zip(scene.ids[rows].tolist(), part_counts(scene)[rows].tolist(), strict=True)
        )
        self._gallery, self._start_studio = gallery, studio
        self._studio: Studio | None = None
        self._forms, self._changes = Forms(reader.known_paints()), gallery.changes
        self._sent = self._left_out = 0
        self.total = len(rows)

    @property
    def _waiting(self) -> Sequence[bytes]:
        return self._studio.waiting if self._studio else ()

    @property
    def done(self) -> int:
        """How many things have been dealt with."""
        return max(self.total - len(self._queue) - len(self._waiting), 0)

    @property
    def finished(self) -> bool:
        """Whether there is nothing left to do."""
        return not self._queue and not self._waiting

    @property
    def note(self) -> str:
        """What the user should know about things that were left out."""
        if not self._left_out:
            return ""
        return f"I have not yet looked at {self._left_out:,} things. Say it again to look further."

    def _take(self, thing_id: int, parts: int, depsgraph: bpy.types.Depsgraph) -> None:
        gallery = self._gallery
        thing = self._forms.thing(reader.objects(thing_id), depsgraph)
        gallery.note(thing_id, thing.key, parts, thing.sources)
        if thing.key in gallery.vectors or thing.key in self._waiting:
            return
        if self._sent >= MOST_PICTURES:
            self._left_out += 1
        elif (form := self._forms.form(thing)) is None:
            gallery.vectors[thing.key] = None
        else:
            self._studio = self._start_studio()
            self._studio.send(thing.key, form)
            self._sent += 1

    def advance(self, seconds: float) -> bool:
        """Work for about this long at most. Return whether it is now waiting for the child."""
        end = time.perf_counter() + seconds
        if self._studio:
            self._gallery.vectors.update(self._studio.answers())
        depsgraph = bpy.context.evaluated_depsgraph_get()
        if self._changes != self._gallery.changes:
            reader.snapshot()
            self._forms, self._changes = Forms(reader.known_paints()), self._gallery.changes
        while self._queue and len(self._waiting) < _AHEAD:
            self._take(*self._queue.popleft(), depsgraph)
            if time.perf_counter() > end:
                return False
        return not self.finished
