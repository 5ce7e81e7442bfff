"""Blender's cameras and viewports as points of view."""

import math
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...bishop.arrays import Floats
from ...bishop.scene.view import View
from .viewports import Viewport, viewport

VIEWPORT_SENSOR = 72.0  # millimetres: a viewport's lens is quoted for twice the usual film width
STARTUP_VIEW = View.looking((15.0, -6.6, 8.0), (0.0, 0.0, 0.0))


@dataclass(frozen=True)
class Gaze:
    """What the user is looking at, at one moment."""

    view: View
    pointer: tuple[Floats, Floats] | None = None  # the ray under the pointer: start, direction
    sees_behind: bool = False  # an orthographic viewport also shows what is behind its eye


def _view(pose: Matrix, half_height: float, aspect: float, orthographic: bool) -> View | None:
    """Return the view along the pose's -Z. In perspective, `half_height` is at unit depth."""
    matrix = np.array(pose, float)
    if not np.isfinite(matrix).all() or not 0 < half_height < math.inf:
        return None
    turn = np.array(pose.to_quaternion().normalized().to_matrix(), float)
    eye, forward, up = matrix[:3, 3], -turn[:, 2], turn[:, 1]
    if orthographic:
        return View(eye, forward, up, aspect=aspect, ortho_height=2 * half_height)
    return View(eye, forward, up, math.degrees(2 * math.atan(half_height)), aspect)


def camera_view(camera: Any, depsgraph: Any) -> View | None:
    """Return what a camera frames. Any object can serve as the scene's camera."""
    if camera is None:
        return None
    camera, render = camera.evaluated_get(depsgraph), depsgraph.scene.render
    aspect = (
        render.resolution_x * render.pixel_aspect_x / render.resolution_y / render.pixel_aspect_y
    )
    if camera.type != "CAMERA":
        return _view(camera.matrix_world, 0.36 / aspect, aspect, False)
    lens = camera.data
    upright = lens.sensor_fit == "VERTICAL" or (lens.sensor_fit == "AUTO" and aspect < 1)
    sensor = lens.sensor_height if lens.sensor_fit == "VERTICAL" else lens.sensor_width
    span = lens.ortho_scale if lens.type == "ORTHO" else sensor / lens.lens
    height = span if upright else span / aspect
    return _view(camera.matrix_world, height / 2, aspect, lens.type == "ORTHO")


def _viewport_view(port: Viewport, depsgraph: Any) -> View | None:
    state = port.view
    if state.view_perspective == "CAMERA":
        camera = port.space.camera if port.space.use_local_camera else depsgraph.scene.camera
        if through := camera_view(camera, depsgraph):
            return through
    # The view matrix is only brought up to date by drawing, so build it from its causes.
    aspect = max(port.region.width, 1) / max(port.region.height, 1)
    half_height = VIEWPORT_SENSOR / port.space.lens / 2 / max(aspect, 1)
    target = Vector(state.view_location)
    if anchor := port.space.lock_object:
        target = anchor.matrix_world.translation
    elif port.space.lock_cursor:
        target = Vector(depsgraph.scene.cursor.location)
    eye = target + state.view_rotation @ Vector((0, 0, state.view_distance))
    orthographic = state.view_perspective == "ORTHO"
    half_height *= state.view_distance if orthographic else 1
    return _view(
        Matrix.LocRotScale(eye, state.view_rotation, None), half_height, aspect, orthographic
    )


def _pointer_ray(port: Viewport) -> tuple[Floats, Floats] | None:
    if port.pointer is None:
        return None
    x, y = 2 * np.array(port.pointer) / (port.region.width, port.region.height) - 1
    unproject = np.linalg.pinv(np.array(port.view.perspective_matrix, float))
    near, far = (point[:3] / point[3] for point in [[x, y, -1, 1], [x, y, 0.9, 1]] @ unproject.T)
    return near, (far - near) / np.linalg.norm(far - near)


def gaze() -> Gaze:
    """Return the viewport's view; in background mode the scene camera's, else a saved one."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    camera = camera_view(depsgraph.scene.camera, depsgraph)
    port = None if bpy.app.background and camera else viewport()
    if port is None:
        return Gaze(camera or STARTUP_VIEW)
    if port.window is None and camera:
        return Gaze(camera)
    view = _viewport_view(port, depsgraph) or camera or STARTUP_VIEW
    return Gaze(view, _pointer_ray(port), port.view.view_perspective == "ORTHO")
