"""A part against its own whole: "the handle is on the door" means the rest of the door."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..scene.names import Names
from ..scene.snapshot import Scene, Surfaces
from ..scene.view import View
from .meshes import mesh_of

_MOST = 16  # pairs in one question; the others keep the whole with its part in it
_KEY = np.sqrt([2.0, 3, 5, 7, 11, 13, 17, 19, 23])  # makes one number of a triangle's nine


@dataclass(frozen=True)
class _WithRests:
    """A scene's surfaces, and those of the rows that have been added to it."""

    own: Surfaces
    added: dict[int, Floats]

    def triangles(self, row: int) -> Floats:
        return self.added[row] if row in self.added else self.own.triangles(row)

    def visible(self, rows: Ints, view: View) -> Floats:
        return self.own.visible(rows, view)


def _belongs(scene: Scene, parts: Ints, wholes: Ints) -> Bools:
    found, above = np.zeros(len(parts), bool), scene.whole[parts]
    while (above >= 0).any():
        found |= above == wholes
        above = np.where(above >= 0, scene.whole[above], -1)
    return found


def _rest(scene: Scene, whole: int, part: int) -> Floats:
    faces, own = (mesh_of(scene, row).triangles for row in (whole, part))
    keys, own_keys = ((one.reshape(-1, 9) * _KEY).sum(axis=1) for one in (faces, own))
    return faces[~np.isin(keys, own_keys)]


def taken_apart(scene: Scene, figures: Ints, grounds: Ints) -> tuple[Scene, Ints, Ints]:
    """Return the pairs, with a new row for each whole that is paired with its own part."""
    if scene.surfaces is None or not len(figures):
        return scene, figures, grounds
    if max(scene.whole[figures].max(), scene.whole[grounds].max()) < 0:
        return scene, figures, grounds
    sides = figures.copy(), grounds.copy()
    added: dict[int, Floats] = {}
    wholes: list[int] = []
    for parts, others, side in ((figures, grounds, sides[1]), (grounds, figures, sides[0])):
        for pair in np.flatnonzero(_belongs(scene, parts, others))[:_MOST]:
            if len(rest := _rest(scene, int(others[pair]), int(parts[pair]))):
                side[pair] = row = len(scene) + len(added)
                added[row] = rest
                wholes.append(int(others[pair]))
    if not added:
        return scene, figures, grounds
    rows = np.r_[np.arange(len(scene)), wholes]
    copied = ("ids", "centre", "size", "axes", "rgb", "whole", "hidden", "helper", "selected")
    arrays = {name: getattr(scene, name)[rows] for name in copied}
    for (row, rest), whole in zip(added.items(), wholes, strict=True):
        corners = rest.reshape(-1, 3) @ scene.axes[whole].T
        low, high = corners.min(axis=0), corners.max(axis=0)
        arrays["centre"][row], arrays["size"][row] = (
            (low + high) / 2 @ scene.axes[whole],
            high - low,
        )
        arrays["whole"][row], arrays["hidden"][row] = whole, True
    columns = scene.names.names, scene.names.kinds, scene.names.hints
    names = Names(*([*column, *(column[whole] for whole in wholes)] for column in columns))
    return replace(scene, names=names, surfaces=_WithRests(scene.surfaces, added), **arrays), *sides
