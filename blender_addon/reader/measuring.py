"""Measures meshes, once for each distinct content, and many at a time where they are cut alike."""

from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from ...bishop.arrays import Floats, Ints
from . import forms, meshes
from .forms import Form

BATCH = 60_000  # triangles measured at once


@dataclass
class _Batch:
    """Meshes that differ only in where their vertices are."""

    cut: meshes.Triangles
    slots: Ints
    count: int
    points: dict[Any, Floats] = field(default_factory=dict)


def _digest(array: Any) -> int:
    return hash(array.tobytes())


class Measurer:
    """Remembers each form for as long as something else holds it."""

    def __init__(self) -> None:
        self._known: WeakValueDictionary[Any, Form] = WeakValueDictionary()

    def forms(self, all_meshes: list[Any]) -> list[Form]:
        """Return each mesh's form. Meshes with the same content get the very same one."""
        found: dict[Any, Form | None] = {}
        batches: dict[Any, _Batch] = {}
        keys = []
        for mesh in all_meshes:
            points, count = meshes.positions(mesh), meshes.count_triangles(mesh)
            slots = meshes.integers(mesh, "material_index")
            corners = meshes.integers(mesh, ".corner_vert")
            key = (count, _digest(corners), _digest(slots), _digest(points))
            keys.append(key)
            if key in found:
                continue
            found[key] = self._known.get(key) or (None if count else forms.outline(points))
            if found[key] is None:
                cut = meshes.some_triangles(mesh, corners)
                heavy = cut.stands_for is not None
                alike = key if heavy else (len(points), key[2], _digest(cut.vertices))
                if alike not in batches:
                    batches[alike] = _Batch(
                        cut, slots[cut.faces] if len(slots) else 0 * cut.faces, count
                    )
                batch = batches[alike]
                batch.points[key] = points
                if heavy or len(batch.points) * count > BATCH:
                    found.update(self._measure(batches.pop(alike)))
        for batch in batches.values():
            found.update(self._measure(batch))
        measured = {key: form for key, form in found.items() if form}
        self._known.update(measured)
        return [measured[key] for key in keys]

    @staticmethod
    def _measure(batch: _Batch) -> dict[Any, Form]:
        points = np.array(list(batch.points.values()))
        measured = forms.measure(points, batch.cut, batch.slots, batch.count)
        return dict(zip(batch.points, measured, strict=True))
