"""Resizing things, and resetting or applying their transforms."""

import bpy
import numpy as np

from ...bishop.arrays import Floats
from ...bishop.dialogue.outcome import Step
from ...bishop.scene.snapshot import Scene
from ..editing import edit_mesh
from ..editing.materials import own_data
from ..editing.measures import AXES, dimensions, distance, growth, length_text
from ..editing.meshes import UP
from ..editing.pieces import Piece, movers, pieces
from ..editing.transforms import Change, rotation_channel, transform, write
from .registry import Confirm, Done, Refusal, action, label, require_editable

SIZE_STEP = 1.2  # the factor in "bigger"
_FACTORS = (1e-4, 1e4)  # past these, a resizing is surely a slip


def _checked(factor: float, name: str) -> float:
    if not _FACTORS[0] <= factor <= _FACTORS[1]:
        raise Refusal(
            f"That would make {name} {'vast' if factor > 1 else 'vanish'}. Say another size."
        )
    return factor


def _resized(piece: Piece, stretch: Floats) -> tuple[Piece, Change]:
    return piece, Change(stretch=stretch, pivot=piece.base)


def _measure(piece: Piece, measure: str) -> tuple[Floats, float]:
    """Return the direction that a word such as "width" means for a thing, and its extent there."""
    ways = np.array([*piece.level_axes, UP])
    extents = np.ptp(piece.own_body.points @ ways.T, axis=0)
    across = int(np.abs(ways[:2] @ piece.scene.view.level_axes[0]).argmax())
    oblong = extents[:2].max() > 1.05 * extents[:2].min()
    index = {
        "height": 2,
        "width": across,
        "depth": 1 - across,
        "length": int(extents[:2].argmax()) if oblong else across,
        "thickness": int(extents.argmin()),
        "size": int(extents.argmax()),
    }[measure]
    return ways[index], float(extents[index])


def _extent(piece: Piece, measure: str) -> float:
    extent = _measure(piece, measure)[1]
    if extent < 1e-6:
        raise Refusal(f"{piece.name} has no {measure} to go by.")
    return extent


@action("scale")
def scale(step: Step, scene: Scene) -> Done:
    """Resize things evenly by a factor."""
    name, values = label(scene, step.targets), step.values
    things = [] if edit_mesh.is_editing() else movers(scene, step.targets)
    measure, by_length = values.get("measure", "size"), "extra" in values
    factors = [_factor(step, _extent(piece, measure) if by_length else 0) for piece in things] or [
        _factor(step, 0)
    ]
    stretches = [np.eye(3) * _checked(factor, name) for factor in factors]
    if edit_mesh.is_editing():
        name, note = (
            edit_mesh.transform(lambda middle: Change(stretch=stretches[0], pivot=middle)),
            "",
        )
    else:
        note = transform(map(_resized, things, stretches))
    return Done(f"Scaled {name} to {100 * factors[0]:.4g}%{note}")


def _factor(step: Step, extent: float) -> float:
    """Return the factor that a command asks for, of something that now measures `extent`."""
    values = step.values
    extra = values.get("extra")
    if extra is None:
        return growth(values, SIZE_STEP)
    if extra.unit and extent > 0:  # "ten centimetres taller"
        change = values["grow"] * distance(extra, 0.2 * extent) * values.get("strength", 1)
        return 1 + change / extent
    # A bare number is a factor, which "shrink it by 0.8" and "shrink it by two" give either way up.
    number = extra.value if extra.value > 0 else 0
    times = (
        1 / number
        if values["grow"] < 0 and number > 1
        else number + (values["grow"] > 0 and number < 1)
    )
    return times ** values.get("strength", 1) if times else 0.0


@action("size")
def size(step: Step, scene: Scene) -> Done:
    """Resize things evenly to a measure."""
    values, name = step.values, label(scene, step.targets)
    measure, things = values.get("measure", "size"), movers(scene, step.targets)
    if step.grounds:
        goal = _extent(pieces(scene, step.grounds)[0], measure) * values.get("times", 1)
    elif values["extent"].unit == "step":
        raise Refusal("Say a length, such as 'two metres tall'.")
    else:
        goal = distance(values["extent"], 0)
    note = transform(
        [_resized(p, np.eye(3) * _checked(goal / _extent(p, measure), name)) for p in things]
    )
    return Done(f"Scaled {name} to a {measure} of {length_text(goal)}{note}")


def _along(way: Floats, factor: float) -> Floats:
    return np.eye(3) + (factor - 1) * np.outer(way, way)


def _stretching(piece: Piece, step: Step) -> Floats:
    """Return the change of proportions that a command asks of one thing."""
    values, said = step.values, step.said
    goals = dimensions(values, said) or (
        {values["measure"]: distance(values["extent"], 0)} if "extent" in values else {}
    )
    total = np.eye(3)
    for measure, goal in goals.items():
        way, extent = _measure(piece, measure)
        if extent > 1e-6 or len(goals) == 1:
            total = total @ _along(way, _checked(goal / _extent(piece, measure), piece.name))
    if goals:
        return total
    way = AXES[values["axis"]] if "axis" in values else _measure(piece, values["measure"])[0]
    own = piece.scene.axes[piece.row]
    way = own[np.abs(own @ way).argmax()]  # Blender can only stretch along a thing's own axes
    factor = _factor(step, float(np.ptp(piece.own_body.extent(way))))
    return _along(way, _checked(factor, piece.name))


@action("stretch")
def stretch(step: Step, scene: Scene) -> Done:
    """Change things' proportions."""
    things = movers(scene, step.targets)
    note = transform([_resized(piece, _stretching(piece, step)) for piece in things])
    return Done(f"Stretched {label(scene, step.targets)}{note}")


@action("reset_transform")
def reset_transform(step: Step, scene: Scene) -> Done:
    """Clear channels of each thing's root."""
    channels, edits = step.values["channels"].split(), []
    for piece in movers(scene, step.targets):
        if len(piece.roots) > 1:
            raise Refusal(
                f"{piece.name} has loose parts, which this would scatter. Join them first."
            )
        root = piece.roots[0]
        names = [rotation_channel(root) if name == "rotation" else name for name in channels]
        rna = root.bl_rna.properties
        edits.append((root, {name: rna[name].default_array[:] for name in names}))
    return Done(f"Reset the {' and '.join(channels)} of {label(scene, step.targets)}{write(edits)}")


@action("apply_transform")
def apply_transform(step: Step, scene: Scene) -> Done:
    """Bake channels into the things' data, which leaves everything looking as it does."""
    channels, things = step.values["channels"].split(), pieces(scene, step.targets)
    objects = list(
        dict.fromkeys(
            o for p in things for o in p.objects if o.type not in ("LIGHT", "CAMERA", "FONT")
        )
    )
    if not objects:
        raise Refusal(f"{label(scene, step.targets)} has no shape to apply that to.")
    require_editable(objects)
    shared = [
        obj
        for obj in objects
        if obj.data and (obj.data.users - obj.data.use_fake_user > 1 or obj.data.library)
    ]
    if shared and not step.values.get("confirmed"):
        raise Confirm(
            f"{shared[0].name} shares its mesh. Give it a copy of its own, and apply to that?"
        )
    for obj in shared:
        own_data([obj])
    with bpy.context.temp_override(selected_editable_objects=objects, active_object=objects[0]):
        bpy.ops.object.transform_apply(
            **{name: name in channels for name in ("location", "rotation", "scale")}
        )
    return Done(f"Applied the {' and '.join(channels)} of {label(scene, step.targets)}")
