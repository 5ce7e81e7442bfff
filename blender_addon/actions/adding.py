"""Making new things, from nothing or as copies."""

from collections.abc import Mapping, Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Vector

from ...bishop.arrays import Floats
from ...bishop.dialogue.outcome import Step
from ...bishop.scene.snapshot import Scene
from ..editing import beside, materials
from ..editing.lights import warmed
from ..editing.measures import dimensions, distance, heading, metres_per_unit, world_direction
from ..editing.meshes import UP, Body
from ..editing.pieces import Piece, movers
from ..editing.places import Destination, Place, ground_of
from ..editing.primitives import LIGHTS, Blueprint
from ..editing.surroundings import Figure, Ground, Task
from ..editing.transforms import shift_unchecked
from .registry import Done, Refusal, action, label

MOST_NEW = 2000  # objects from one command
_WATTS_AT_A_METRE = {"point": 60.0, "spot": 60.0, "area": 14.0}  # for a well-lit surface
_NAMES = {"monkey": "Suzanne", **{kind: f"{kind.title()} Light" for kind in LIGHTS}}


def _select(objects: Sequence[Object]) -> None:
    layer = bpy.context.view_layer
    layer.update()
    for obj in list(layer.objects.selected):
        obj.select_set(False)
    for obj in objects:
        obj.select_set(True)
    layer.objects.active = objects[0]


def _collection() -> bpy.types.Collection:
    """Return the active collection, or the scene's own where new things would be lost in it."""
    layer = bpy.context.view_layer.active_layer_collection
    collection = layer.collection
    closed = collection.library or collection.override_library or collection.hide_select
    return bpy.context.scene.collection if closed or not layer.visible_get() else collection


def _fitting_size(where: str, ground: Ground, usual: float) -> float:
    """Return a size that suits a new thing's place."""
    top, body = 2 * float(ground.halves.min()), ground.body
    if body.span == 0:
        return usual / 2
    if where in ("on", "top", "in", "under", "hung", "above", "to"):
        room = float(body.size[2]) if ground.is_upright_sheet else top
        size = 0.3 * room if where != "under" else min(0.3 * room, 0.6 * body.size[2] or np.inf)
        return min(size, usual / 2) if body.size[2] < 0.1 * top and top > usual else size
    return 0.75 * float(np.sort(body.size)[1])


def _size(blueprint: Blueprint, step: Step, scene: Scene, destination: Destination | None) -> bool:
    """Give a new thing its size. Return whether that was chosen for it, and so may be less."""
    values, body = step.values, blueprint.body
    if said := dimensions(values, step.said):
        if min(said.values()) <= 0:
            raise Refusal("Every side needs a length above zero.")
        width = said["width"]
        goal = [width, said.get("depth", width * body.size[1] / body.size[0]), said.get("height")]
        goal[2] = goal[2] or body.size[2] * min(goal[:2]) / body.size[:2].min()
        blueprint.resize(np.array(goal) / np.where(body.size > 0, body.size, np.inf))
        return False
    if "extent" in values and values["extent"].unit != "step":
        size = distance(values["extent"], 0)
        if size <= 0:
            raise Refusal("A size must be above zero.")
        blueprint.resize(
            size / (body.size[2] if values.get("tall") and body.size[2] else body.span)
        )
        return False
    size = blueprint.usual_size / metres_per_unit()
    if destination and blueprint.shape not in ("wall", "floor"):
        ground = destination.ground
        size = _fitting_size(destination.where, ground, size) if ground else size / 2
        if ground and scene.view.ortho_height is None:  # nor should it fill the view
            size = min(
                size, 0.15 * float(np.linalg.norm(scene.view.eye - ground.body.centre)) or size
            )
    blueprint.resize(size * values.get("bulk", 1) / body.span)
    return True


def _at_cursor(blueprint: Blueprint, step: Step, scene: Scene) -> list[Floats]:
    """Return the middle of each new thing, in a row from the 3D cursor or the origin."""
    if blueprint.is_solid:
        _size(blueprint, step, scene, None)
    start = np.array(bpy.context.scene.cursor.location) * ("spot" not in step.values)
    if blueprint.shape == "wall":
        start = start + UP * blueprint.body.size[2] / 2
    pitch = world_direction("right", scene.view) * (1.25 * blueprint.body.width or 1.0)
    return [start + pitch * index for index in range(step.values.get("count", 1))]


def _start(destination: Destination, scene: Scene, span: float) -> Floats:
    """Return where a new thing is taken to come from, which decides what is nearest."""
    ground = destination.ground
    if ground is None:
        return np.array(bpy.context.scene.cursor.location) + UP * span
    if ground.is_upright_sheet:  # the side of a wall that is meant is the one in sight
        normal = ground.axes[ground.halves.argmin()]
        return ground.body.centre + normal * np.sign(normal @ (scene.view.eye - ground.middle)) * (
            ground.halves.min() + span
        )
    if destination.where in ("on", "top", "in", "to"):
        return ground.body.centre + UP * (ground.body.size[2] + span)
    return scene.view.eye


def _placed(blueprint: Blueprint, step: Step, scene: Scene) -> tuple[list[Place], Ground | None]:
    """Find room for each new thing. One whose size was left to us shrinks until it fits."""
    destination = Destination(step, scene)
    if (
        blueprint.shape in LIGHTS
        and destination.where in ("on", "top", "to")
        and destination.ground
    ):
        destination.where = "on" if "ceiling" in destination.ground.nouns else "above"
    shrinks = 2 * (blueprint.is_solid and _size(blueprint, step, scene, destination))
    while True:
        body = blueprint.body.moved(_start(destination, scene, blueprint.body.span))
        try:
            places = [
                destination.take(f"a new {blueprint.shape}", body)
                for _ in range(step.values.get("count", 1))
            ]
            break
        except Refusal:
            if not shrinks:
                raise
        shrinks -= 1
        blueprint.resize(0.55)
        destination.clear()
    if places[0].turn is not None:
        blueprint.body = blueprint.body.turned(places[0].turn)
    return places, destination.ground


def _set_up_light(obj: Object, values: Mapping[str, Any], ground: Ground | None) -> None:
    """Make a new light as strong and as broad as its distance from what it lights calls for."""
    light, shape = obj.data, values["shape"]
    reach = (
        max((obj.location - Vector(ground.body.centre + UP * ground.body.size[2] / 2)).length, 1e-3)
        if ground
        else 2.0
    )
    light.energy = _WATTS_AT_A_METRE[shape] * reach**2 if shape != "sun" else 3.0
    light.energy *= values.get("bulk", 1) if shape != "area" else 1
    if shape == "area":
        light.size = (0.6 * reach if ground else 1.0) * values.get("bulk", 1)
    if colour := values.get("colour"):
        light.color = materials.to_linear(np.divide(colour.rgb, max(*colour.rgb, 1e-6)))
    light.color = warmed(light.color, 2 * values.get("warmth", 0))


@action("add")
@action("add_near")
def add(step: Step, scene: Scene) -> Done:
    """Add shapes, lights or a camera."""
    values, shape = step.values, step.values["shape"]
    if values.get("count", 1) > MOST_NEW:
        raise Refusal(f"I can add at most {MOST_NEW} things at once.")
    name = values.get("name") or _NAMES.get(shape) or shape.title()
    blueprint = Blueprint(shape)
    if "where" in values:
        places, ground = _placed(blueprint, step, scene)
        centres, where = [place.centre for place in places], places[0].words
    else:
        centres, ground = _at_cursor(blueprint, step, scene), None
        where = "at the origin" if "spot" in values else "at the 3D cursor"
    paint = None
    if "colour" in values and shape not in (*LIGHTS, "empty", "camera"):
        paint = materials.new_material(values["colour"].name.title())
        materials.paint(paint, materials.paint_for(values["colour"]))
    made, collection = [], _collection()
    for centre in centres:
        obj = blueprint.make(name)
        obj.location = centre
        if ground and obj.type in ("LIGHT", "CAMERA") and "ceiling" not in ground.nouns:
            obj.rotation_euler = (
                Vector(ground.body.centre - centre).to_track_quat("-Z", "Y").to_euler()
            )
        if obj.type == "LIGHT":
            _set_up_light(obj, values, ground)
        elif paint:
            obj.data.materials.append(paint)
        collection.objects.link(obj)
        made.append(obj)
    if shape == "camera" and bpy.context.scene.camera is None:
        bpy.context.scene.camera = made[0]
    _select(made)
    what = made[0].name if len(made) == 1 else f"{len(made)} things"
    return Done(f"Added {what} {where}", [obj.session_uid for obj in made])


def _copy(piece: Piece, homes: Mapping[Object, list[Any]], linked: bool) -> dict[Object, Object]:
    """Copy a thing and all that hangs from it. The copies refer to each other, not to it."""
    copies = {obj: obj.copy() for obj in piece.family}
    data: dict[Any, Any] = {}
    for obj, copy in copies.items():
        if (
            obj.data
            and not linked
            and not obj.data.library
            and obj.data.users - obj.data.use_fake_user <= 2
        ):
            copy.data = data[obj.data] = data.get(obj.data) or obj.data.copy()
        if obj.parent in copies:
            inverse = obj.matrix_parent_inverse.copy()
            copy.parent, copy.parent_type, copy.parent_bone = (
                copies[obj.parent],
                obj.parent_type,
                obj.parent_bone,
            )
            copy.matrix_parent_inverse = inverse
        for holder in (*copy.modifiers, *copy.constraints):
            for field in holder.bl_rna.properties:
                if (
                    field.type == "POINTER"
                    and not field.is_readonly
                    and field.fixed_type.identifier == "Object"
                    and getattr(holder, field.identifier) in copies
                ):
                    setattr(holder, field.identifier, copies[getattr(holder, field.identifier)])
        for collection in homes[obj]:
            collection.objects.link(copy)
    return copies


def _homes(objects: Sequence[Object]) -> dict[Object, list[Any]]:
    """Return the collections that each object's copy belongs in."""
    wanted, homes = set(objects), {obj: [] for obj in objects}
    root = bpy.context.scene.collection
    # Blender itself adds the copy of a rigid body to the simulation's collection.
    simulated = getattr(bpy.context.scene.rigidbody_world, "collection", None)
    for collection in (root, *root.children_recursive):
        if not (collection.library or collection.override_library or collection == simulated):
            for obj in wanted.intersection(collection.objects):
                homes[obj].append(collection)
    for found in homes.values():
        found += [] if found else [_collection()]
    return homes


def _offsets(step: Step, scene: Scene, things: Sequence[Piece]) -> tuple[list[list[Floats]], str]:
    """Return the offset of each thing in each round of copies, and where that is in words."""
    values, count = step.values, step.values.get("count", 1)
    if "where" in values:
        destination = Destination(step, scene)
        rounds = [[(p, destination.take(p.name, p.body)) for p in things] for _ in range(count)]
        return [
            [place.base - p.body.base for p, place in one] for one in rounds
        ], f" {rounds[0][0][1].words}"
    whole = Body.joined([piece.body for piece in things])
    way = heading(values, scene.view)
    if (
        way is None
        and "distance" not in values
        and count <= 12
        and whole.span
        and not things[0].rough
    ):
        ground, placed = ground_of(things), list[Body]()
        for _ in range(count):
            base = beside.beside(Task(scene, Figure(whole), (), tuple(placed)), ground)
            if base is None:
                break
            placed.append(whole.moved(base - whole.base))
            ground = Ground(ground.name, placed[-1], {-1}, ground.axes)
        else:
            return [[body.base - whole.base] * len(things) for body in placed], ""
    way = world_direction("right", scene.view) if way is None else way
    size = float(np.ptp(whole.extent(way)))
    usual = size * (1.0 if abs(way[2]) else 1.15) or 0.25 * whole.span or 1 / metres_per_unit()
    said = values.get("distance")
    pitch = (
        usual + distance(said, 0.2 * usual)
        if said and said.unit == "step"
        else distance(said, usual)
    )
    return [[way * pitch * (index + 1)] * len(things) for index in range(count)], ""


@action("duplicate")
def duplicate(step: Step, scene: Scene) -> Done:
    """Copy things whole, and select the copies."""
    things, count = movers(scene, step.targets), step.values.get("count", 1)
    originals = [obj for piece in things for obj in piece.family]
    if count * len(originals) > MOST_NEW:
        raise Refusal(
            f"That would make {count * len(originals)} objects, and I stop at {MOST_NEW}."
        )
    rounds, where = _offsets(step, scene, things)
    homes, hidden = _homes(originals), {obj for obj in originals if obj.hide_get()}
    roots, firsts, to_hide = [], [], []
    for offsets in rounds:
        for piece, offset in zip(things, offsets, strict=True):
            copies = _copy(piece, homes, bool(step.values.get("linked")))
            for root in piece.roots:
                shift_unchecked(copies[root], root, offset)
            roots += [copies[root] for root in piece.roots]
            firsts.append(copies[piece.objects[0]])
            to_hide += [copy for obj, copy in copies.items() if obj in hidden]
    _select(roots)
    for copy in to_hide:
        copy.hide_set(True)
    what = "a copy" if count == 1 else f"{count} copies"
    return Done(
        f"Made {what} of {label(scene, step.targets)}{where}", [obj.session_uid for obj in firsts]
    )
