"""The viewport and the scene camera."""

import math

import bpy
import numpy as np
from mathutils import Quaternion, Vector

from ...bishop.arrays import Floats, Ints
from ...bishop.dialogue.outcome import Step
from ...bishop.scene.snapshot import Scene
from .. import reader
from ..editing.materials import own_data
from ..editing.measures import degrees, distance, growth
from ..editing.meshes import box_body
from ..editing.pieces import Piece, pieces
from ..editing.transforms import Change, aim, transform
from ..reader.viewports import Viewport
from ..reader.views import VIEWPORT_SENSOR
from .registry import Done, Refusal, action, label, require_editable

ORBIT_STEP = 15.0  # degrees
PAN_STEP = 0.12  # of the distance to the view's centre
ZOOM_STEP = 1.3
_MARGIN = 1.15  # around what is framed
_SIDES = {  # degrees about X, then about Z
    "top": (0, 0), "bottom": (180, 0), "front": (90, 0), "back": (90, 180),
    "right": (90, 90), "left": (90, -90),
}  # fmt: skip


def _port() -> Viewport:
    port = reader.viewport()
    if port is None:
        raise Refusal("No 3D viewport is open.")
    port.area.tag_redraw()
    return port


def _free_port() -> Viewport:
    """Return the viewport, out of camera view but looking from the same place."""
    port = _port()
    view, camera = port.view, bpy.context.scene.camera
    if view.view_perspective == "CAMERA":
        view.view_perspective = "PERSP"
        if camera:
            view.view_rotation = camera.matrix_world.to_quaternion()
            back = view.view_rotation @ Vector((0, 0, view.view_distance))
            view.view_location = camera.matrix_world.translation - back
    return port


def _frame(scene: Scene, rows: Ints) -> None:
    port = _free_port()
    view = port.view
    box = box_body(scene.low[rows].min(0), scene.high[rows].max(0))
    aspect = max(port.region.width, 1) / max(port.region.height, 1)
    slopes = VIEWPORT_SENSOR / port.space.lens / 2 / np.array([max(1 / aspect, 1), max(aspect, 1)])
    seen = (box.points - box.centre) @ np.array(view.view_rotation.to_matrix())
    needed = _MARGIN * (np.abs(seen[:, :2]) / slopes).max(1) + seen[:, 2] * (
        view.view_perspective == "PERSP"
    )
    view.view_location = box.centre
    view.view_distance = (
        max(float(needed.max()), 3 * port.space.clip_start)
        if box.span
        else min(view.view_distance, 5.0)
    )


@action("frame")
def frame(step: Step, scene: Scene) -> Done:
    """Fill the view with things."""
    _frame(scene, scene.rows(step.targets))
    return Done(f"Framed {label(scene, step.targets)}")


@action("frame_all")
def frame_all(step: Step, scene: Scene) -> Done:
    """Fill the view with all that is visible. Lights and cameras count only if there is no more."""
    shown = ~scene.hidden
    solid = (
        shown
        & ~scene.helper
        & scene.size.any(1)
        & np.array(
            [kind != "camera" and not kind.endswith("light") for kind in scene.names.kinds], bool
        )
    )
    if not shown.any():
        raise Refusal("There is nothing to frame.")
    _frame(scene, np.flatnonzero(solid if solid.any() else shown))
    return Done("Framed everything")


@action("view_from")
def view_from(step: Step, scene: Scene) -> Done:
    """Look along an axis, or into or out of the camera."""
    side = step.values["side"]
    if side == "free":
        _free_port()
        return Done("Left the camera view")
    if side == "camera":
        if bpy.context.scene.camera is None:
            raise Refusal("There is no camera. Say 'put the camera here' first.")
        _port().view.view_perspective = "CAMERA"
    else:
        view, (tilt, turn) = _port().view, map(math.radians, _SIDES[side])
        view.view_rotation = Quaternion((0, 0, 1), turn) @ Quaternion((1, 0, 0), tilt)
        view.view_perspective = "ORTHO"
    return Done(f"{side.title()} view")


@action("projection")
def projection(step: Step, scene: Scene) -> Done:
    """Switch between perspective and orthographic."""
    _free_port().view.view_perspective = step.values["kind"]
    return Done("Perspective" if step.values["kind"] == "PERSP" else "Orthographic")


@action("orbit")
def orbit(step: Step, scene: Scene) -> Done:
    """Carry the eye round the view's centre."""
    way = step.values["way"]
    if way not in ("left", "right", "up", "down"):
        raise Refusal("Say 'orbit' and left, right, up or down.")
    view = _free_port().view
    angle = degrees(step.values.get("angle"), ORBIT_STEP) * step.values.get("strength", 1)
    radians = math.radians(angle) * (-1 if way in ("left", "up") else 1)
    on_axis = max(map(abs, view.view_rotation @ Vector((0, 0, 1)))) > 0.9999
    if way in ("left", "right"):
        view.view_rotation = Quaternion((0, 0, 1), radians) @ view.view_rotation
    else:
        view.view_rotation = view.view_rotation @ Quaternion((1, 0, 0), radians)
    if on_axis and bpy.context.preferences.inputs.use_auto_perspective:
        view.view_perspective = "PERSP"
    return Done(f"Orbited {way} {angle:g}°")


@action("pan")
def pan(step: Step, scene: Scene) -> Done:
    """Slide the eye across the screen, or in and out of it."""
    ways = {
        "left": (-1, 0, 0),
        "right": (1, 0, 0),
        "up": (0, 1, 0),
        "down": (0, -1, 0),
        "forward": (0, 0, -1),
        "back": (0, 0, 1),
    }
    way = step.values["way"]
    if way not in ways:
        raise Refusal("Say 'pan' and left, right, up or down.")
    view = _free_port().view
    length = distance(step.values.get("distance"), PAN_STEP * view.view_distance)
    view.view_location += (
        view.view_rotation @ Vector(ways[way]) * length * step.values.get("strength", 1)
    )
    return Done(f"Panned {way}")


@action("zoom")
def zoom(step: Step, scene: Scene) -> Done:
    """Move the eye towards or away from the view's centre."""
    factor = growth(step.values, ZOOM_STEP)
    if factor <= 0:
        raise Refusal("Say 'zoom in' or 'zoom out'.")
    port = _free_port()
    port.view.view_distance = min(
        max(port.view.view_distance * factor, port.space.clip_start), port.space.clip_end
    )
    return Done("Zoomed in" if factor < 1 else "Zoomed out")


@action("shading")
def shading(step: Step, scene: Scene) -> Done:
    """Set how the viewport draws."""
    kind = step.values["kind"]
    if kind == "MATERIAL" and bpy.context.scene.render.engine == "BLENDER_WORKBENCH":
        raise Refusal("Workbench has no material preview. Say 'solid view' or 'rendered'.")
    _port().space.shading.type = kind
    return Done({"MATERIAL": "Material preview"}.get(kind, kind.title()))


@action("xray")
def xray(step: Step, scene: Scene) -> Done:
    """Switch X-ray, which wireframe keeps a setting of its own for."""
    shade = _port().space.shading
    setting = "show_xray_wireframe" if shade.type == "WIREFRAME" else "show_xray"
    on = step.values.get("on", not getattr(shade, setting))
    setattr(shade, setting, on)
    return Done(f"X-ray {'on' if on else 'off'}")


def _camera(scene: Scene) -> Piece:
    camera = bpy.context.scene.camera
    found = pieces(scene, [camera.session_uid]) if camera and camera.type == "CAMERA" else []
    if not found:
        raise Refusal("There is no camera. Say 'put the camera here' first.")
    require_editable([camera])
    return found[0]


def _lens(scene: Scene) -> bpy.types.Camera:
    return own_data(_camera(scene).objects[:1])[0]


@action("camera_here")
def camera_here(step: Step, scene: Scene) -> Done:
    """Move the scene camera to the eye and look through it. A new one takes the view's lens."""
    port, stage = _port(), bpy.context.scene
    view = port.view
    if view.view_perspective == "CAMERA" and stage.camera:
        raise Refusal("You are looking through the camera already. Orbit or pan away first.")
    pose: Floats = np.array(view.view_rotation.to_matrix())
    eye = np.array(view.view_location) + pose[:, 2] * view.view_distance
    if stage.camera is None:
        stage.camera = camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
        camera.location, camera.rotation_euler = eye, view.view_rotation.to_euler()
        camera.data.lens = port.space.lens * camera.data.sensor_width / VIEWPORT_SENSOR
        camera.data.clip_end = max(camera.data.clip_end, port.space.clip_end)
        stage.collection.objects.link(camera)
        view.view_perspective = "CAMERA"
        return Done("Added a camera here", [camera.session_uid])
    piece = _camera(scene)
    world = piece.objects[0].matrix_world
    origin, turn = np.array(world.translation), pose @ np.array(world.to_quaternion().to_matrix()).T
    note = transform([(piece, Change(eye - origin, turn, pivot=origin))])
    view.view_perspective = "CAMERA"  # or the camera's own outline would fill the view
    return Done(f"Moved {piece.name} here{note}", [piece.objects[0].session_uid])


def _middle(scene: Scene, step: Step) -> Floats:
    rows = scene.rows(step.targets)
    return (scene.low[rows].min(0) + scene.high[rows].max(0)) / 2


@action("camera_aim")
def camera_aim(step: Step, scene: Scene) -> Done:
    """Turn the scene camera towards things."""
    piece, goal = _camera(scene), _middle(scene, step)
    origin = np.array(piece.objects[0].matrix_world.translation)
    if np.linalg.norm(goal - origin) < 1e-6:
        raise Refusal("The camera is right at that spot. Move it first.")
    note = transform([(piece, aim(piece, origin, goal))])
    return Done(f"Pointed {piece.name} at {label(scene, step.targets)}{note}")


@action("lens")
def lens(step: Step, scene: Scene) -> Done:
    """Set or scale the focal length."""
    if not 1 <= step.values.get("millimetres", 50) <= 5000:
        raise Refusal("Lenses run from 1 to 5000 millimetres.")
    if _camera(scene).objects[0].data.type == "ORTHO":
        raise Refusal("The camera is orthographic, so it has no focal length.")
    camera = _lens(scene)
    camera.lens = step.values.get("millimetres") or round(camera.lens * step.values["times"])
    return Done(f"Set the lens to {camera.lens:g} mm")


@action("focus")
def focus(step: Step, scene: Scene) -> Done:
    """Focus at a thing. It follows the thing, unless that thing's origin lies outside it."""
    (thing,), world = pieces(scene, step.targets), _camera(scene).objects[0].matrix_world
    field = _lens(scene).dof
    root, body = thing.objects[0], thing.body
    inside = np.linalg.norm(np.array(root.matrix_world.translation) - body.centre) <= body.span
    field.use_dof, field.focus_object = True, root if inside else None
    ahead = world.to_quaternion() @ Vector((0, 0, -1))
    field.focus_distance = abs((Vector(body.centre) - world.translation).dot(ahead))
    return Done(f"Focused on {thing.name}")


@action("aperture")
def aperture(step: Step, scene: Scene) -> Done:
    """Set the f-stop, or switch depth of field."""
    if step.values.get("stop", 1) <= 0:
        raise Refusal("An f-stop must be above zero.")
    field = _lens(scene).dof
    field.use_dof = step.values.get("on", True)
    field.aperture_fstop = step.values.get("stop", field.aperture_fstop)
    return Done(
        f"Depth of field at f/{field.aperture_fstop:.3g}" if field.use_dof else "Depth of field off"
    )
