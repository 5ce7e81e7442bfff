"""Changes how some objects look, and no others, however materials and meshes are shared."""

import colorsys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from bpy.types import Material, Object
from mathutils import Color

from ...bishop.commands.amounts import Colour
from ..actions.registry import Refusal, require_editable
from ..reader.colours import rgb_of
from ..reader.meshes import SURFACE_TYPES
from .pieces import Piece

Rgb = tuple[float, float, float]
TRIM_SHARE = 0.15  # a material that covers less of a thing's surface is trim
_ALIKE = 0.08  # colours this close, in sRGB, read as one
_HUES = ("red", "orange", "yellow", "green", "blue", "purple", "pink", "brown")


def to_linear(srgb: Iterable[float]) -> Rgb:
    """Return a screen colour as Blender stores it."""
    return Color(tuple(srgb)).from_srgb_to_scene_linear()[:]


def paint_for(colour: Colour) -> Rgb:
    """Return the linear colour that reads as a named one on a lit surface.

    The names were given to glowing patches on a screen. As paint, the darkest of them would pass
    for black and the palest for white.
    """
    hue, saturation, value = colorsys.rgb_to_hsv(*colour.rgb)
    last = colour.name.split()[-1]
    if last in ("grey", "gray", "silver"):
        value = min(max(value, 0.3), 0.78)
    elif last != "black" and (saturation > 0.4 or last in _HUES):
        saturation, value = max(saturation, 0.3), max(value, 0.34)
    return to_linear(colorsys.hsv_to_rgb(hue, saturation, value))


@dataclass(frozen=True)
class Slot:
    """One material slot of one object. It may be the first of an object that has none yet."""

    obj: Object
    index: int
    area: float = 0.0

    @property
    def material(self) -> Material | None:
        """What fills it."""
        slots = self.obj.material_slots
        return slots[self.index].material if len(slots) else None


def _slots(obj: Object, areas: dict[Any, Any]) -> list[Slot]:
    """Return an object's slots that cover anything, the largest first."""
    count = max(len(obj.material_slots), 1)
    if obj.type != "MESH" or not obj.data.polygons:
        return [Slot(obj, index, 1e-9 / (index + 1)) for index in range(count)]
    if obj.data not in areas:
        faces = obj.data.polygons
        indices, sizes = np.empty(len(faces), np.int32), np.empty(len(faces), np.float32)
        faces.foreach_get("material_index", indices)
        faces.foreach_get("area", sizes)
        areas[obj.data] = np.bincount(np.clip(indices, 0, count - 1), sizes + 1e-12, count).tolist()
    scale = sorted(map(abs, obj.matrix_world.to_scale()))
    found = [
        Slot(obj, i, area * scale[1] * scale[2]) for i, area in enumerate(areas[obj.data]) if area
    ]
    return sorted(found, key=lambda slot: -slot.area)


def _coverage(slots: Iterable[Slot]) -> dict[Material | None, float]:
    covered: defaultdict[Material | None, float] = defaultdict(float)
    for slot in slots:
        covered[slot.material] += slot.area
    return covered


def surfaces(piece: Piece) -> list[Object]:
    """Return the objects of a thing that show a material."""
    drawn = [
        o
        for o in piece.objects
        if o.type in SURFACE_TYPES and (o.type != "MESH" or o.data.polygons or o.modifiers)
    ]
    return [obj for obj in drawn if not obj.hide_render] or drawn


def main_slots(things: Sequence[Piece], whole: bool = False) -> list[Slot]:
    """Return the slots that give each thing its look: most of its surface, but not its trim."""
    chosen: list[Slot] = []
    areas: dict[Any, Any] = {}
    for thing in things:
        objects = surfaces(thing)
        if not objects:
            if any(obj.instance_type == "COLLECTION" for obj in thing.objects):
                raise Refusal(
                    f"{thing.name} is a collection instance, so it shares its look with others."
                )
            raise Refusal(f"{thing.name} has no surface to change.")
        each = [_slots(obj, areas) for obj in objects]
        slots = [slot for own in each for slot in own]
        if whole or len(slots) == 1:
            chosen += slots
            continue
        # A thing that is only a bag of parts has no body for the others to be trim on.
        bodies = (
            each
            if objects[0] != thing.objects[0]
            else [own for own in each if own[0].obj in thing.roots]
        )
        main = {own[0].material for own in bodies}
        covered = _coverage(slots)
        least = min(TRIM_SHARE * sum(covered.values()), max(covered.values()))
        main |= {material for material, area in covered.items() if area >= least}
        looks = [rgb_of(rgb) for material in main if (rgb := flat_colour(material))]
        for material in covered.keys() - main:
            if (
                (rgb := flat_colour(material))
                and looks
                and np.abs(np.subtract(looks, rgb_of(rgb))).max(1).min() < _ALIKE
            ):
                main.add(material)
        chosen += [slot for slot in slots if slot.material in main]
    require_editable(obj for thing in things for obj in thing.objects)
    return list(dict.fromkeys(chosen))


def main_material(thing: Piece) -> Material | None:
    """Return the material that covers most of a thing."""
    covered = _coverage(slot for obj in surfaces(thing) for slot in _slots(obj, {}))
    return max(covered, key=covered.__getitem__, default=None)


def has_nodes(material: Material) -> bool:
    """Tell whether nodes decide a material's look, as from Blender 5 they always do."""
    return material.node_tree is not None and (bpy.app.version >= (5, 0) or material.use_nodes)


def _reaches_output(node: Any) -> bool:
    onward = (link.to_node for socket in node.outputs for link in socket.links)
    return node.type == "OUTPUT_MATERIAL" or any(map(_reaches_output, onward))


def shaders(material: Material, unused: bool = False) -> list[Any]:
    """Return the nodes that colour a material's surface. Those inside groups are shared, so not."""
    nodes = material.node_tree.nodes if has_nodes(material) else ()
    found = [n for n in nodes if n.type.startswith("BSDF") and n.type != "BSDF_TRANSPARENT"]
    return found if unused else [node for node in found if _reaches_output(node)]


def flat_colour(material: Material | None) -> Rgb | None:
    """Return a material's linear colour, unless a texture or a node group decides it."""
    if material is None:
        return (0.8, 0.8, 0.8)
    if not has_nodes(material):
        return material.diffuse_color[:3]
    first = next((node.inputs[0] for node in shaders(material)), None)
    return first.default_value[:3] if first and not first.is_linked else None


def principled(material: Material) -> Any:
    """Return a material's Principled node, and give it one of the same colour if it has none."""
    if found := [node for node in shaders(material) if node.type == "BSDF_PRINCIPLED"]:
        return found[0]
    rgb = flat_colour(material) or material.diffuse_color[:3]
    source = next(
        (n.inputs[0].links[0].from_socket for n in shaders(material) if n.inputs[0].is_linked), None
    )
    if not has_nodes(material):
        material.use_nodes = True
        material.node_tree.nodes.clear()
    tree = material.node_tree
    glows = [node.inputs[1].default_value for node in tree.nodes if node.type == "EMISSION"]
    unlit = any(node.type == "LIGHT_PATH" for node in tree.nodes)
    for old in [node for node in tree.nodes if node.type.startswith("BSDF")]:
        tree.nodes.remove(old)
    node = tree.nodes.new("ShaderNodeBsdfPrincipled")
    outputs = [n for n in tree.nodes if n.type == "OUTPUT_MATERIAL"] or [
        tree.nodes.new("ShaderNodeOutputMaterial")
    ]
    for output in outputs:
        tree.links.new(node.outputs[0], output.inputs[0])
    node.location = outputs[0].location.x - 320, outputs[0].location.y
    node.inputs[0].default_value = (*rgb, 1)
    node.inputs["Roughness"].default_value = material.roughness
    node.inputs["Metallic"].default_value = material.metallic
    if glows and not unlit:
        node.inputs["Emission Strength"].default_value = glows[0]
    if source:
        tree.links.new(source, node.inputs[0])
    return node


def paint(material: Material, rgb: Rgb) -> bool:
    """Give a material a flat colour. Return whether that meant unplugging a texture."""
    unplugged = False
    if has_nodes(material):
        unplugged = not shaders(material) and any(
            n.type.startswith("TEX") for n in material.node_tree.nodes
        )
        if not shaders(material):
            principled(material)
        for node in shaders(material, unused=True):
            sockets = [node.inputs[0]]
            if (
                node.type == "BSDF_PRINCIPLED"
                and node.inputs["Emission Strength"].default_value > 0
            ):
                glow = node.inputs["Emission Color"]
                sockets += [glow] if glow.is_linked or any(glow.default_value[:3]) else []
            for socket in sockets:
                unplugged |= socket.is_linked
                for link in socket.links:
                    material.node_tree.links.remove(link)
                socket.default_value = (*rgb, 1)
    material.diffuse_color = (*rgb, material.diffuse_color[3])
    return unplugged


def new_material(name: str) -> Material:
    """Return a plain material."""
    material = bpy.data.materials.new(name)
    principled(material)
    return material


def _is_shared(data: Any, mine: int) -> bool:
    return data.users - data.use_fake_user > mine or bool(data.library or data.override_library)


def own_data(objects: Iterable[Object]) -> list[Any]:
    """Return the objects' data, first copying any that is linked or that other objects use too."""
    users: defaultdict[Any, list[Object]] = defaultdict(list)
    for obj in dict.fromkeys(objects):
        users[obj.data].append(obj)
    for data, group in users.items():
        if _is_shared(data, len(group)):
            copy = data.copy()
            for obj in group:
                obj.data = copy
    return [group[0].data for group in users.values()]


def assign(slots: Iterable[Slot], material: Material) -> None:
    """Fill slots. Where a mesh is shared, the object holds the material instead of the mesh."""
    for slot in slots:
        obj = slot.obj
        if not obj.material_slots:
            if obj.data.library or obj.data.override_library:
                own_data([obj])
            obj.data.materials.append(None)
        if _is_shared(obj.data, 1):
            obj.material_slots[slot.index].link = "OBJECT"
        obj.material_slots[slot.index].material = material


def _is_private(material: Material, slots: Sequence[Slot]) -> bool:
    """Tell whether these slots are all that use a material."""
    through_data = Counter[tuple[Any, int]]()
    own = 0
    for slot in slots:
        if slot.obj.material_slots[slot.index].link == "OBJECT":
            own += 1
        else:
            through_data[slot.obj.data, slot.index] += 1
    if any(_is_shared(data, count) for (data, _), count in through_data.items()):
        return False
    return (
        not material.asset_data
        and not material.use_fake_user
        and not _is_shared(material, own + len(through_data))
    )


def private(slots: Iterable[Slot], blank: Callable[[], Material]) -> Iterator[Material]:
    """Yield a material for each group of slots that is safe to change, copying where need be."""
    groups: defaultdict[Material | None, list[Slot]] = defaultdict(list)
    for slot in slots:
        groups[slot.material].append(slot)
    for material, group in groups.items():
        if material is None or not _is_private(material, group):
            material = blank() if material is None else material.copy()
            material.use_fake_user = False
            assign(group, material)
        yield material
