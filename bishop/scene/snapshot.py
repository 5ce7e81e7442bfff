"""A scene at one moment, as arrays with a row for each thing and each part of a thing."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from ..arrays import Bools, Floats, Ints
from .names import Names
from .view import View


class Surfaces(Protocol):
    """Real geometry, for where boxes lie. It is read on demand, so ask about few rows."""

    def triangles(self, row: int) -> Floats:
        """Return the thing's faces in world space, parts included, shaped (faces, 3, 3)."""
        ...

    def visible(self, rows: Ints, view: View) -> Floats:
        """Return the share of each thing, from 0 to 1, that nothing else covers."""
        ...


@dataclass(frozen=True, eq=False)
class Scene:
    """What a description is resolved against. Rows hold within one snapshot; `ids` hold across."""

    ids: Ints  # in Blender, the `session_uid` of the thing's root object
    names: Names
    centre: Floats  # (n, 3), of the oriented box around the thing and its parts; always finite
    size: Floats  # (n, 3), along `axes`; never negative
    axes: Floats  # (n, 3, 3), unit rows: the thing's own X, Y and Z. Its front is its own -Y
    rgb: Floats  # (n, 3), sRGB as seen; NaN where it has no colour
    whole: Ints  # the row that this one is a part of, or -1 for a thing in its own right
    hidden: Bools
    helper: Bools  # meant only when named: collision boxes, empties, holders of many things
    selected: Bools
    view: View
    listener: View | None = None  # the viewpoint of "you", where it differs from `view`
    camera: View | None = None  # the scene camera's viewpoint
    active: int = -1  # the row of the active object
    pointed: int = -1  # the row under the pointer
    surfaces: Surfaces | None = None  # None for a stored scene, which has only boxes

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def reach(self) -> Floats:
        """(n, 3): half of each thing's extent along the world's axes."""
        return np.einsum("ni,nij->nj", self.size / 2, np.abs(self.axes))

    @cached_property
    def low(self) -> Floats:
        """(n, 3): the least corner of each world-aligned box."""
        return self.centre - self.reach

    @cached_property
    def high(self) -> Floats:
        """(n, 3): the greatest corner of each world-aligned box."""
        return self.centre + self.reach

    def rows(self, ids: Iterable[int]) -> Ints:
        """Return the rows of those ids that still exist, in the order given."""
        wanted = np.fromiter(ids, np.int64)
        found = np.flatnonzero(np.isin(self.ids, wanted))
        row_of = dict(zip(self.ids[found].tolist(), found.tolist(), strict=True))
        return np.array([row_of[i] for i in wanted.tolist() if i in row_of], np.int64)

    def name(self, row: int) -> str:
        """Return a row's name as Blender shows it."""
        return self.names.names[row]
