"""Each object's own geometry and colours, read once for all that share them."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from ...bishop.arrays import Floats, Ints
from . import forms, meshes
from .changes import GEOMETRY, SHADING, Changes
from .colours import Palette, blend, rgb_of
from .forms import POINT, Form
from .labels import label, telling_words
from .paints import Paint, Paints

BATCH = 100_000  # triangles measured at once
KINDS = {
    "CAMERA": "camera",
    "CURVE": "curve",
    "CURVES": "curve",
    "FONT": "text",
    "ARMATURE": "armature",
    "EMPTY": "empty",
    "LATTICE": "lattice",
    "SPEAKER": "speaker",
}
UNMESHED = frozenset(
    {"ARMATURE", "CURVES", "POINTCLOUD", "VOLUME", "GPENCIL", "GREASEPENCIL", "LATTICE"}
)


class Body(NamedTuple):
    """One object without its name, its place or its relatives."""

    form: Form
    kind: str = ""
    palette: Palette = ()
    hint: str = ""
    clear: tuple[int, ...] = ()  # slots that can be seen through
    one_sided: tuple[int, ...] = ()
    sources: tuple[int, ...] = ()  # `session_uid`s of the data that it was read from


@dataclass
class _Batch:
    """Meshes that differ only in where their vertices are. Measuring them together is far quicker."""

    cut: meshes.Triangles
    slots: Ints
    count: int
    points: dict[Any, Floats] = field(default_factory=dict)


class Bodies:
    """Reads objects, and remembers what it can until Blender says that it has changed."""

    def __init__(self) -> None:
        self.paints = Paints()
        self._by_content: WeakValueDictionary[Any, Form] = WeakValueDictionary()
        self._by_mesh: dict[int, Form] = {}
        self._batches: dict[Any, _Batch] = {}
        self._room = 0

    def forget(self, changes: Changes, silent: set[int]) -> set[int]:
        """Drop what may have changed, and return its ids. Blender reports nothing on `silent`."""
        paints, suspects = self.paints, changes.ids | silent
        if "IMAGE" in changes.types:
            images = paints.thumbnails.keys() if changes.unlisted else suspects
            suspects |= {u for u, paint in paints.known.items() if images & set(paint.images)}
        gone = set()
        for cache, types in (
            (self._by_mesh, GEOMETRY),
            (paints.known, SHADING),
            (paints.thumbnails, {"IMAGE"}),
        ):
            if not changes.types.isdisjoint(types):
                for uid in list(cache) if changes.unlisted else suspects & cache.keys():
                    del cache[uid]
                    gone.add(uid)
        return gone

    def tidy(self, bodies: list[Body]) -> None:
        """Now and then, let go of meshes, materials and images that no body is made from."""
        caches = (self._by_mesh, self.paints.known, self.paints.thumbnails)
        if sum(map(len, caches)) > self._room:
            used = {uid for body in bodies for uid in body.sources}
            for cache in caches:
                for uid in cache.keys() - used:
                    del cache[uid]
            self._room = 64 + 2 * len(used)

    def read(self, objects: list[Any], depsgraph: Any) -> list[Body]:
        """Return each object's body."""
        plain = [_is_plain(obj) for obj in objects]
        waiting = {}
        for obj, simple in zip(objects, plain, strict=True):
            if (
                simple
                and (uid := (mesh := obj.data).session_uid) not in self._by_mesh
                and uid not in waiting
            ):
                waiting[uid] = self._request(mesh)
        measured = self._measure()
        self._by_mesh.update(
            {u: f if isinstance(f, Form) else measured[f] for u, f in waiting.items()}
        )

        special = [obj for obj, simple in zip(objects, plain, strict=True) if not simple]
        others = iter(self._read_special(special, depsgraph))
        shared: dict[Any, Body] = {}
        bodies = []
        for obj, simple in zip(objects, plain, strict=True):
            if not simple:
                bodies.append(next(others))
                continue
            mesh, materials = obj.data, [slot.material for slot in obj.material_slots]
            key = (mesh, obj.color[:], *materials)
            if (body := shared.get(key)) is None:
                body = shared[key] = self._dress(
                    obj, mesh, self._by_mesh[mesh.session_uid], materials
                )
            bodies.append(body)
        return bodies

    def _request(self, mesh: Any) -> Any:
        """Return a mesh's form if it is known, or else its key in the next `_measure`."""
        points, count = meshes.positions(mesh), meshes.count_triangles(mesh)
        if not count:
            return forms.outline(points)
        slots = meshes.integers(mesh, "material_index")
        corners = meshes.integers(mesh, ".corner_vert")
        topology = (len(points), count, _digest(corners), _digest(slots))
        key = (topology, _digest(points))
        if (form := self._by_content.get(key)) is not None:
            return form
        group = topology if count <= meshes.MOST_TRIANGLES else key
        if group not in self._batches:
            cut = meshes.some_triangles(mesh)
            self._batches[group] = _Batch(
                cut, slots[cut.faces] if len(slots) else 0 * cut.faces, count
            )
        self._batches[group].points[key] = points
        if count > meshes.MOST_TRIANGLES:  # so that no two heavy meshes are held at once
            return self._measure_batch(self._batches.pop(group))[key]
        return key

    def _measure_batch(self, batch: _Batch) -> dict[Any, Form]:
        keys, step = list(batch.points), max(1, BATCH // len(batch.slots))
        measured = {}
        for start in range(0, len(keys), step):
            some = keys[start : start + step]
            points = np.stack([batch.points[key] for key in some])
            found = forms.measure(points, batch.cut, batch.slots, batch.count)
            measured.update(zip(some, found, strict=True))
        self._by_content.update(measured)
        return measured

    def _measure(self) -> dict[Any, Form]:
        batches, self._batches = self._batches, {}
        return {k: f for batch in batches.values() for k, f in self._measure_batch(batch).items()}

    def _dress(self, obj: Any, mesh: Any, form: Form, materials: list[Any]) -> Body:
        """Join a form to the materials in an object's slots."""
        materials = materials or [None]
        paints = [self.paints.of(material) for material in materials]
        last = len(paints) - 1
        worn: list[tuple[int, Paint, float]] = [
            (slot, paints[min(max(slot, 0), last)], share) for slot, share in form.shares
        ]
        if not form.area:
            palette = paints[0].palette if materials[0] else ()
        elif any(paint.varies for _, paint, _ in worn) or (
            None in materials and mesh.color_attributes
        ):
            palette = self.paints.on_mesh(obj, mesh, materials)
        elif not any(materials) and (own := obj.color[:3]) != (1.0, 1.0, 1.0):
            palette = ((rgb_of(own), 1.0),)
        elif len(worn) == 1:
            palette = worn[0][1].palette
        else:
            palette = blend((p.palette, share if p.opaque else share / 4) for _, p, share in worn)
        data = obj.original.data or mesh
        words = [
            telling_words(data.name),
            *(paint.words for _, paint, share in worn if share > 0.1),
        ]
        sources = [data.session_uid, *(m.session_uid for m in materials if m)]
        return Body(
            form,
            form.shape,
            palette,
            " ".join(filter(None, words)),
            tuple(slot for slot, paint, _ in worn if not paint.opaque),
            tuple(slot for slot, paint, _ in worn if paint.one_sided),
            (*sources, *(image for paint in paints for image in paint.images)),
        )

    def _read_evaluated(self, evaluated: Any) -> Body:
        """Read what Blender has made of an object: its modifiers, shape keys, bevel or letters."""
        kind, data = evaluated.type, evaluated.original.data
        sources = () if data is None else (data.session_uid,)
        if kind == "LIGHT":
            name = f"{data.type.lower()} light"
            return Body(POINT, name, ((rgb_of(evaluated.data.color), 1.0),), sources=sources)
        with meshes.mesh_of(evaluated) as mesh:
            if mesh is None:
                form = forms.outline(np.array(evaluated.bound_box)) if kind in UNMESHED else POINT
                return Body(form, KINDS.get(kind, ""), sources=sources)
            form = self._request(mesh)
            form = form if isinstance(form, Form) else self._measure()[form]
            materials = [
                slot.material and slot.material.original for slot in evaluated.material_slots
            ]
            body = self._dress(evaluated, mesh, form, materials)
        if kind == "FONT":
            return body._replace(
                kind="text", hint=f"{telling_words(data.body[:200])} {body.hint}".strip()
            )
        return body._replace(kind=f"{KINDS.get(kind, '')} {body.kind}".strip())

    def _read_special(self, objects: list[Any], depsgraph: Any) -> list[Body]:
        uids = {obj.session_uid for obj in objects if meshes.may_scatter(obj)}
        scatters = meshes.scattered(depsgraph, uids, self._read_evaluated)
        collections: dict[Any, Body] = {}
        bodies = []
        for obj in objects:
            if collection := meshes.shown_collection(obj):
                if collection not in collections:
                    collections[collection] = self._read_collection(collection, depsgraph)
                bodies.append(collections[collection])
                continue
            evaluated = obj.evaluated_get(depsgraph)
            body = self._read_evaluated(evaluated)
            if found := scatters.get(obj.session_uid):
                inverse = np.array(evaluated.matrix_world.inverted_safe())
                pieces = [(piece, inverse @ places) for piece, places in found]
                body = _combine([(body, np.eye(4)[None]), *pieces], body.hint, ())
            bodies.append(body)
        return bodies

    def _read_collection(self, collection: Any, depsgraph: Any) -> Body:
        places = defaultdict(list)
        for obj, place in meshes.collection_pieces(collection, depsgraph):
            places[obj].append(place)
        pieces = [
            (self._read_evaluated(obj.evaluated_get(depsgraph)), np.array(at))
            for obj, at in places.items()
            if not obj.hide_render and not label(obj.name).collision
        ]
        sources = (collection.session_uid, *(obj.session_uid for obj in collection.all_objects))
        sources += tuple(obj.session_uid for obj in places)
        name = telling_words(collection.name)
        body = _combine(pieces, name, sources)
        return body._replace(kind=f"{body.kind} {name}".strip())


def _is_plain(obj: Any) -> bool:
    """Tell whether an object shows just its mesh, so that others with that mesh look the same."""
    if obj.type != "MESH" or obj.modifiers or obj.is_instancer:
        return False
    mesh = obj.data
    return not (mesh.shape_keys or mesh.is_editmode or obj.parent_type in {"ARMATURE", "LATTICE"})


def _digest(array: Any) -> int:
    return hash(array.tobytes())


def _combine(pieces: list[tuple[Body, Floats]], hint: str, sources: tuple[int, ...]) -> Body:
    """Return one body for several, each with the places where it is shown."""
    sources += tuple(uid for body, _ in pieces for uid in body.sources)
    solid = [(body, forms.sane(at)) for body, at in pieces if body.form.area]
    if not solid:
        return Body(POINT, pieces[0][0].kind if pieces else "empty", hint=hint, sources=sources)
    form = forms.combine([(body.form, at) for body, at in solid])
    areas = [body.form.area * float(forms.scales(at).sum()) for body, at in solid]
    main = solid[areas.index(max(areas))][0]
    numbered = [(forms.SLOTS * number, body) for number, (body, _) in enumerate(solid)]
    return Body(
        form,
        form.shape,
        blend((body.palette, area) for (body, _), area in zip(solid, areas, strict=True)),
        hint if hint == main.hint else f"{hint} {main.hint}".strip(),
        tuple(first + slot for first, body in numbered for slot in body.clear),
        tuple(first + slot for first, body in numbered for slot in body.one_sided),
        sources,
    )
