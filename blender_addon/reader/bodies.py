"""Each object's own geometry and colours, read once for all that share them."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from ...bishop.arrays import Floats
from . import forms, meshes
from .changes import GEOMETRY, SHADING, Changes
from .colours import Palette, blend, rgb_of
from .forms import POINT, Form, Lean
from .labels import label, telling_words
from .measuring import Measurer
from .paints import THUMBNAIL, Paints

ANY_OBJECT = 0  # among a scatter's sources, since Blender does not report the loss of one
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
    coats: tuple[tuple[Palette, Lean], ...] = ()  # each slot's, if there are several

    def stretched(self, x: float, y: float, z: float) -> Palette:
        """Return the palette when faces along each axis are enlarged by so much."""
        return blend((palette, a * x + b * y + c * z) for palette, (a, b, c) in self.coats)


class Bodies:
    """Reads objects, and remembers what it can until Blender says that it has changed."""

    def __init__(self) -> None:
        self.paints = Paints()
        self._measurer = Measurer()
        self._by_mesh: dict[int, Form] = {}
        self.used: set[int] = set()  # at least all that any body is read from
        self._room = 0

    def forget(self, changes: Changes, silent: set[int]) -> set[int]:
        """Drop what may have changed, and return its ids. Blender reports nothing on `silent`."""
        paints, suspects = self.paints, changes.ids
        if "IMAGE" in changes.types:
            edited = paints.thumbnails.keys() if changes.unlisted else suspects
            suspects = suspects | {u for u, p in paints.known.items() if edited & set(p.images)}
        # Only a script can edit a disabled object's data, so what is slow to check goes unchecked.
        unchecked = {
            u for u in silent if u in self._by_mesh and self._by_mesh[u].stands_for is not None
        }
        images = {u: paints.thumbnails[u] for u in silent & paints.thumbnails.keys()}
        small = {u for u, pixels in images.items() if pixels is None or len(pixels) < THUMBNAIL / 2}
        gone = set()
        for cache, types, unreported in (
            (self._by_mesh, GEOMETRY, silent if changes.undone else silent - unchecked),
            (paints.known, SHADING, silent),
            (paints.thumbnails, {"IMAGE"}, small),
        ):
            reported = cache.keys() if changes.unlisted else suspects
            doubtful = unreported if changes.types.isdisjoint(types) else unreported | reported
            for uid in doubtful & cache.keys():
                del cache[uid]
                gone.add(uid)
        return gone

    def tidy(self, bodies: list[Body]) -> None:
        """Now and then, let go of meshes, materials and images that no body is made from."""
        caches = (self._by_mesh, self.paints.known, self.paints.thumbnails)
        if len(self.used) > self._room:
            used = {uid for body in bodies for uid in body.sources}
            for cache in caches:
                for uid in cache.keys() - used:
                    del cache[uid]
            self.used, self._room = used, 64 + 2 * len(used)

    def read(self, objects: list[Any], asleep: list[bool], depsgraph: Any) -> list[Body]:
        """Return each object's body. What Blender once evaluated of a disabled one is not safe."""
        shown = [
            o if off or _is_plain(o) else o.evaluated_get(depsgraph)
            for o, off in zip(objects, asleep, strict=True)
        ]
        bodies = self._read_own(shown)
        scattering = {
            o.session_uid
            for o, s in zip(objects, shown, strict=True)
            if s is not o and meshes.may_scatter(o)
        }
        scatters = meshes.scattered(depsgraph, scattering, lambda copy: self._read_own([copy])[0])
        collections: dict[Any, Body] = {}
        for row in [
            row
            for row, obj in enumerate(objects)
            if obj.is_instancer or (scatters and obj.session_uid in scatters)
        ]:
            obj, own = objects[row], bodies[row]
            if collection := meshes.shown_collection(obj):
                key = (collection, None if asleep[row] else depsgraph)
                if key not in collections:
                    collections[key] = self._read_collection(*key)
                bodies[row] = collections[key]
            elif found := scatters.get(obj.session_uid):
                inverse = np.array(shown[row].matrix_world.inverted_safe())
                pieces = [(own, np.eye(4)[None]), *((body, inverse @ at) for body, at in found)]
                bodies[row] = _combine(pieces, own.hint, (ANY_OBJECT,))
        self.used.update(*{id(body): body.sources for body in bodies}.values())
        return bodies

    def _read_own(self, objects: list[Any]) -> list[Body]:
        """Read objects, original or evaluated, without what they instance."""
        lasting = [meshes.lasting_mesh(obj) for obj in objects]
        distinct = dict.fromkeys(filter(None, lasting))
        uids = {mesh: mesh.session_uid for mesh in distinct if not mesh.is_evaluated}
        found = {mesh: self._by_mesh[uid] for mesh, uid in uids.items() if uid in self._by_mesh}
        new = [mesh for mesh in distinct if mesh not in found]
        found.update(zip(new, self._measurer.forms(new), strict=True))
        self._by_mesh.update({uid: found[mesh] for mesh, uid in uids.items()})
        shared: dict[Any, Body] = {}
        bodies = []
        for obj, mesh in zip(objects, lasting, strict=True):
            if mesh is None:
                bodies.append(self._read_other(obj))
                continue
            materials = meshes.materials_of(obj)
            key = (mesh, obj.color[:], *materials)
            if (body := shared.get(key)) is None:
                body = shared[key] = self._dress(obj, mesh, found[mesh], materials)
            bodies.append(body)
        return bodies

    def _dress(self, obj: Any, mesh: Any, form: Form, materials: list[Any]) -> Body:
        """Join a form to the materials in an object's slots."""
        materials = materials or [None]
        paints = [self.paints.of(material) for material in materials]
        data = obj.original.data or mesh
        sources, words = [data.session_uid], [telling_words(data.name)]
        for material, paint in zip(materials, paints, strict=True):
            sources += (material.session_uid, *paint.images) if material else ()
        coats, clear, one_sided, varies = [], [], [], None in materials and mesh.color_attributes
        for slot, lean in form.shares:
            paint = paints[min(max(slot, 0), len(paints) - 1)]
            coats.append((paint.palette, lean if paint.opaque else tuple(a / 4 for a in lean)))
            varies = varies or paint.varies
            words += [paint.words] * (sum(lean) > 0.1)
            clear += [slot] * (not paint.opaque)
            one_sided += [slot] * paint.one_sided
        if not form.area:
            palette = paints[0].palette if materials[0] else ()
        elif varies:
            palette, coats = self.paints.on_mesh(obj, mesh, materials), []
        elif not any(materials) and (own := obj.color[:3]) != (1.0, 1.0, 1.0):
            palette, coats = ((rgb_of(own), 1.0),), []
        elif len(coats) == 1:
            palette, coats = coats[0][0], []
        else:
            palette = blend((palette, sum(lean)) for palette, lean in coats)
        hint = " ".join(filter(None, words))
        return Body(
            form, form.shape, palette, hint, (*clear,), (*one_sided,), (*sources,), (*coats,)
        )

    def _read_other(self, obj: Any) -> Body:
        """Read what has no mesh of its own: a light, a curve, text, or a mesh being edited."""
        kind = obj.type
        data: Any = obj.original.data
        sources = (data.session_uid,) if data else ()
        if kind == "LIGHT":
            name = f"{data.type.lower()} light"
            return Body(POINT, name, ((rgb_of(obj.data.color), 1.0),), sources=sources)
        with meshes.mesh_of(obj) as mesh:
            if mesh is None:
                form = forms.outline(np.array(obj.bound_box)) if kind in UNMESHED else POINT
                return Body(form, KINDS.get(kind, ""), sources=sources)
            body = self._dress(obj, mesh, self._measurer.forms([mesh])[0], meshes.materials_of(obj))
        if kind == "FONT":
            hint = f"{telling_words(data.body[:200])} {body.hint}".strip()
            return body._replace(kind="text", hint=hint)
        return body._replace(kind=f"{KINDS.get(kind, '')} {body.kind}".strip())

    def _read_collection(self, collection: Any, depsgraph: Any) -> Body:
        places = defaultdict(list)
        for obj, place in meshes.collection_pieces(collection, depsgraph):
            places[obj].append(place)
        shown = [obj for obj in places if not obj.hide_render and not label(obj.name).collision]
        evaluated = [
            o.evaluated_get(depsgraph) if depsgraph and not _is_plain(o) else o for o in shown
        ]
        pieces = [
            (body, np.array(places[obj]))
            for obj, body in zip(shown, self._read_own(evaluated), strict=True)
        ]
        within = [collection, *collection.children_recursive, *collection.all_objects, *places]
        name = telling_words(collection.name)
        body = _combine(pieces, name, tuple(item.session_uid for item in within))
        return body._replace(kind=f"{body.kind} {name}".strip())


def _is_plain(obj: Any) -> bool:
    """Tell whether an object shows just its mesh, so that others with that mesh look the same."""
    if obj.type != "MESH" or obj.modifiers or obj.is_instancer:
        return False
    mesh = obj.data
    return not (mesh.shape_keys or mesh.is_editmode or obj.parent_type in {"ARMATURE", "LATTICE"})


def _combine(pieces: list[tuple[Body, Floats]], hint: str, sources: tuple[int, ...]) -> Body:
    """Return one body for several, each with the places where it is shown."""
    sources += tuple(uid for body, _ in pieces for uid in body.sources)
    solid = [(body, forms.sane(at)) for body, at in pieces if body.form.area]
    if not solid:
        return Body(POINT, pieces[0][0].kind if pieces else "empty", hint=hint, sources=sources)
    form = forms.combine([(body.form, at) for body, at in solid])
    areas = [
        body.form.area * float(forms.stretch(at).sum(0) @ body.form.numbers[forms.LEAN])
        for body, at in solid
    ]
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
