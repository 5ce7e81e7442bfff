"""Places a figure by a preposition whose meaning is learned, by trying it in many positions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...bishop.arrays import Floats, Ints
from ...bishop.grounding.resolution import Prepositions
from ...bishop.scene.names import Names
from ...bishop.scene.snapshot import Scene, Surfaces
from ...bishop.scene.view import View
from . import beside, resting
from .meshes import UP
from .surroundings import Ground, Task

APPLIES = 0.5  # the least score at which a preposition holds
_AS_GOOD = 0.03  # scores this close to the best are ties, which the more natural place wins


def _positions(task: Task, ground: Ground) -> Iterator[Floats | None]:
    """Yield places for the figure's base, those where it would really stay first."""
    figure, body = task.figure, ground.body
    yield resting.on(task, ground)
    yield resting.on(task, ground, "in")
    ways = sorted((*ground.axes, *-ground.axes), key=lambda way: way @ task.scene.view.forward)
    yield from (beside.beside(task, ground, way) for way in ways)
    yield resting.under(task, ground)
    for way in ways:  # touching each side: at its middle, standing, and high up
        outside = ground.middle + way * (np.linalg.norm(ground.halves) + figure.span)
        for level in (
            body.centre[2],
            body.low[2] + figure.height / 2,
            body.high[2] - figure.height / 2,
        ):
            start = np.array([*outside[:2], level - figure.height / 2])
            gone = figure.shape.moved(start).travel(-way, ground.coarse)
            if np.isfinite(gone):
                yield start - way * gone
    yield resting.hanging(task, ground)
    yield resting.above(task, ground)
    yield body.centre - figure.middle
    yield body.base - UP * 1.5 * figure.height
    yield from (beside.beside(task, ground, way, gap=2 * body.width) for way in ways)


@dataclass(frozen=True)
class _Supposed:
    """The surfaces of a scene whose last rows are one thing in positions that it might take."""

    real: Surfaces
    count: int  # of the real rows
    row: int  # the thing's real row
    offsets: Floats

    def triangles(self, row: int) -> Floats:
        if row < self.count:
            return self.real.triangles(row)
        return self.real.triangles(self.row) + self.offsets[row - self.count]

    def visible(self, rows: Ints, view: View) -> Floats:
        return self.real.visible(np.where(rows < self.count, rows, self.row), view)


def supposing(scene: Scene, row: int, offsets: Floats) -> Scene:
    """Return the scene with a hidden copy of one thing at each offset, and the thing hidden too."""
    count, extra = len(scene), len(offsets)
    rows = np.concatenate([np.arange(count), np.full(extra, row)])
    names, hidden = scene.names, scene.hidden[rows]
    hidden[rows == row] = True
    columns = (
        list(column) + [column[row]] * extra for column in (names.names, names.kinds, names.hints)
    )
    return replace(
        scene,
        ids=np.concatenate([scene.ids, -1 - np.arange(extra)]),
        names=Names(*columns),
        centre=np.vstack([scene.centre, scene.centre[row] + offsets]),
        whole=np.concatenate([scene.whole, np.full(extra, -1)]),
        hidden=hidden,
        surfaces=scene.surfaces and _Supposed(scene.surfaces, count, row, offsets),
        **{
            name: getattr(scene, name)[rows]
            for name in ("size", "axes", "rgb", "helper", "selected")
        },
    )


def best_offset(
    task: Task, ground: Ground, word: str, rows: tuple[int, int], prepositions: Prepositions
) -> Floats | None:
    """Return the shift after which `word` holds best of the (figure, ground) in `rows`."""
    offsets = np.array(
        [base - task.figure.start for base in _positions(task, ground) if base is not None]
    )
    scene = supposing(task.scene, rows[0], offsets)
    figures = np.arange(len(task.scene), len(scene))
    scores = prepositions.score(word, scene, figures, np.full(len(figures), rows[1]))
    if scores.max() < APPLIES:
        return None
    return offsets[np.flatnonzero(scores >= max(scores.max() - _AS_GOOD, APPLIES))[0]]
