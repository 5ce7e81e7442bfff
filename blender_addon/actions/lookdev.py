"""Colour, materials, lights and rendering."""

import colorsys
from collections.abc import Callable, Sequence

import bpy
import numpy as np

from ...bishop.dialogue.outcome import Step
from ...bishop.scene.snapshot import Scene
from ..editing import materials
from ..editing.lights import lights_of, warmed
from ..editing.materials import Rgb, main_slots, own_data, private, to_linear
from ..editing.measures import growth
from ..editing.pieces import Piece, pieces
from ..reader.colours import rgb_of
from .registry import Done, Refusal, action, label, require_editable

FINISH_STEP = 0.2
POWER_STEP = 1.5
TONE_STEP = 1.25
_SOCKETS = {"Transmission": "Transmission Weight", "Emission": "Emission Strength"}


def _split(things: Sequence[Piece]) -> tuple[list[bpy.types.Object], list[Piece]]:
    """Return the things that are lights, and the others."""
    lights = [thing for thing in things if lights_of([thing]) and not materials.surfaces(thing)]
    return lights_of(lights), [thing for thing in things if thing not in lights]


def _paint(things: Sequence[Piece], rgb: Rgb, name: str, whole: bool = False) -> str:
    """Colour things and lights. Return a warning, or nothing."""
    lights, solids = _split(things)
    require_editable(lights)
    slots = main_slots(solids, whole)
    for light in own_data(lights):
        light.color = np.divide(rgb, max(*rgb, 1e-6))
    unplugged = [
        materials.paint(each, rgb) for each in private(slots, lambda: materials.new_material(name))
    ]
    return ", in place of its texture" if any(unplugged) else ""


@action("colour")
def colour(step: Step, scene: Scene) -> Done:
    """Paint things a named colour."""
    said = step.values["colour"]
    rgb, whole = materials.paint_for(said), bool(step.values.get("whole"))
    note = _paint(pieces(scene, step.targets), rgb, said.name.title(), whole)
    return Done(f"Made {label(scene, step.targets)} {said.name}{note}")


def _seen_colour(thing: Piece) -> Rgb:
    """Return a thing's linear colour: its main material's, or what a texture averages to."""
    if thing.objects[0].type == "LIGHT":
        return thing.objects[0].data.color[:]
    seen = thing.scene.rgb[thing.row]
    if materials.surfaces(thing) and (
        flat := materials.flat_colour(materials.main_material(thing))
    ):
        return flat
    if np.isnan(seen).any():
        raise Refusal(f"{thing.name} has no colour that I can read.")
    return to_linear(seen.tolist())


@action("match_colour")
def match_colour(step: Step, scene: Scene) -> Done:
    """Paint things the colour of another."""
    (model,) = pieces(scene, step.grounds)
    note = _paint(pieces(scene, step.targets), _seen_colour(model), model.name)
    return Done(f"Made {label(scene, step.targets)} the colour of {model.name}{note}")


@action("match_material")
def match_material(step: Step, scene: Scene) -> Done:
    """Link another thing's main material."""
    (model,) = pieces(scene, step.grounds)
    material = materials.main_material(model)
    if material is None:
        raise Refusal(f"{model.name} has no material to give.")
    materials.assign(main_slots(pieces(scene, step.targets)), material)
    return Done(f"Gave {label(scene, step.targets)} the material {material.name}")


@action("finish")
def finish(step: Step, scene: Scene) -> Done:
    """Step or set one Principled input."""
    values, name = step.values, label(scene, step.targets)
    what, slots = values["input"], main_slots(pieces(scene, step.targets))
    socket_name = _SOCKETS.get(what, what)
    if what != "Emission" and not 0 <= values.get("value", 0) <= 1:
        raise Refusal(f"{what} runs from 0 to 1.")
    for material in {slot.material for slot in slots if slot.material}:
        found = materials.shaders(material)
        if any(socket_name in node.inputs and node.inputs[socket_name].is_linked for node in found):
            raise Refusal(f"A texture drives the {what.lower()} of {name}, so I have left it.")
        if (
            materials.has_nodes(material)
            and not any(n.type == "BSDF_PRINCIPLED" for n in found)
            and (len(found) != 1 or found[0].type != "BSDF_DIFFUSE")
        ):
            raise Refusal(
                f"{material.name} has no Principled shader whose {what.lower()} I could set."
            )
    value = 0.0
    for material in private(slots, lambda: materials.new_material(name)):
        node = materials.principled(material)
        socket = node.inputs[socket_name]
        change = (
            values.get("change", 0)
            * FINISH_STEP
            * values.get("steps", 1)
            * values.get("strength", 1)
        )
        socket.default_value = value = values.get(
            "value", min(max(socket.default_value + change, 0), 1)
        )
        if what in ("Roughness", "Metallic"):
            setattr(material, what.lower(), value)
        elif what == "Alpha":
            material.diffuse_color[3] = value
        elif what == "Emission":
            node.inputs["Emission Color"].default_value = node.inputs[0].default_value
        elif not node.inputs["Roughness"].is_linked:
            node.inputs["Roughness"].default_value = 0.05
    return Done(f"Set the {what.lower()} of {name} to {value:.2g}")


def _tint(things: Sequence[Piece], change: Callable[[Rgb], Rgb]) -> None:
    """Change the flat colour of each of the things' main materials."""
    slots = main_slots(things)
    for slot in slots:
        if materials.flat_colour(slot.material) is None:
            raise Refusal(
                f"A texture drives the colour of {slot.obj.name}. Name a colour to replace it."
            )
    for material in private(slots, lambda: materials.new_material(things[0].name)):
        materials.paint(material, change(materials.flat_colour(material) or (0.8, 0.8, 0.8)))


def _lights_and_others(step: Step, scene: Scene) -> tuple[list[bpy.types.Object], list[Piece]]:
    """Return the lights that a command means, those in fittings too, and things that have none."""
    things = pieces(scene, step.targets)
    lights, others = lights_of(things), [thing for thing in things if not lights_of([thing])]
    if others and (step.values.get("lights") or "on" in step.values):
        raise Refusal(f"{others[0].name} is not a light, and has none in it.")
    require_editable(lights)
    return lights, others


@action("brighten")
def brighten(step: Step, scene: Scene) -> Done:
    """Scale the power of lights, or the lightness of other things."""
    values, name = step.values, label(scene, step.targets)
    lights, others = _lights_and_others(step, scene)
    power, tone = growth(values, POWER_STEP), growth(values, TONE_STEP)
    if values.get("watts", 0) < 0 or power <= 0:
        raise Refusal("That would leave no light at all. Say 'turn it off' for that.")

    def lightened(rgb: Rgb) -> Rgb:
        hue, lightness, saturation = colorsys.rgb_to_hls(*rgb_of(rgb))
        return to_linear(colorsys.hls_to_rgb(hue, min(max(lightness, 0.08) * tone, 1), saturation))

    if others:
        _tint(others, lightened)
    for light in own_data(lights):
        light.energy = values.get("watts", light.energy * power)
    if len(lights) == 1 and not others:
        light = lights[0].data
        return Done(f"Set {name} to {light.energy:.4g}{'' if light.type == 'SUN' else ' W'}")
    return Done(
        f"Set {name} to {values['watts']:g} W"
        if "watts" in values
        else f"Made {name} {'brighter' if power > 1 else 'darker'}"
    )


@action("warm")
def warm(step: Step, scene: Scene) -> Done:
    """Shift colour between orange and blue."""
    steps = step.values["grow"] * step.values.get("steps", 1) * step.values.get("strength", 1)
    lights, others = _lights_and_others(step, scene)
    if others:
        _tint(others, lambda rgb: warmed(rgb, steps))
    for light in own_data(lights):
        light.color = warmed(light.color, steps)
    return Done(f"Made {label(scene, step.targets)} {'warmer' if steps > 0 else 'cooler'}")


@action("switch_light")
def switch_light(step: Step, scene: Scene) -> Done:
    """Turn lights off or on. One that is off stays in sight, so it can still be named."""
    lights, _ = _lights_and_others(step, scene)
    for light in own_data(lights):
        if step.values["on"]:
            light.energy = light.pop("bishop_power", light.energy)
        elif light.energy:
            light["bishop_power"], light.energy = light.energy, 0.0
    return Done(f"Turned {label(scene, step.targets)} {'on' if step.values['on'] else 'off'}")


@action("shade")
def shade(step: Step, scene: Scene) -> Done:
    """Shade meshes smooth or flat."""
    things, smooth = pieces(scene, step.targets), step.values["smooth"]
    meshes = [obj for thing in things for obj in materials.surfaces(thing) if obj.type == "MESH"]
    if not meshes:
        raise Refusal(f"{label(scene, step.targets)} has no mesh to shade.")
    require_editable(obj for thing in things for obj in thing.objects)
    for mesh in own_data(meshes):
        mesh.shade_smooth() if smooth else mesh.shade_flat()
        mesh.update()
    return Done(f"Shaded {label(scene, step.targets)} {'smooth' if smooth else 'flat'}")


@action("render")
def render(step: Step, scene: Scene) -> Done:
    """Render a still, in the background where there is a window."""
    if bpy.context.scene.camera is None:
        raise Refusal("There is no camera. Say 'put the camera here' first.")
    if bpy.app.background:
        bpy.ops.render.render()
        return Done("Rendered the scene")
    bpy.ops.render.render("INVOKE_DEFAULT")
    return Done("Rendering. Say 'close the render' when you have seen it")


@action("close_render")
def close_render(step: Step, scene: Scene) -> Done:
    """Close the window or the editor that shows the render."""
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            image = area.spaces.active.image if area.type == "IMAGE_EDITOR" else None
            if image and image.type == "RENDER_RESULT":
                with bpy.context.temp_override(window=window, area=area):
                    bpy.ops.render.view_cancel()
                return Done("Closed the render")
    return Done("No render is showing")
