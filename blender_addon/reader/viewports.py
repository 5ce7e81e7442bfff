"""Which 3D viewport the user is working in, and where the pointer is."""

from dataclasses import dataclass
from typing import Any

import bpy
from bpy.types import Area, Region, RegionView3D, SpaceView3D, Window


@dataclass(frozen=True)
class Viewport:
    """One 3D view. Blender frees these when the layout changes, so never keep one."""

    window: Window | None  # None for a viewport that is only saved in the file
    area: Area
    region: Region
    space: SpaceView3D
    pointer: tuple[int, int] | None = None  # in the region's pixels, when it is over the region

    @property
    def view(self) -> RegionView3D:
        """The region's own point of view, which in quad view is not the space's."""
        return self.region.data or self.space.region_3d

    @property
    def override(self) -> dict[str, Any]:
        """Arguments for `context.temp_override`, to run an operator in this viewport."""
        return {"window": self.window, "area": self.area, "region": self.region}


class BISHOP_OT_locate_pointer(bpy.types.Operator):
    """Note where the pointer is"""

    # Only an invoked operator is told where the pointer is.
    bl_idname = "bishop.locate_pointer"
    bl_label = "Locate Pointer"
    bl_options = {"INTERNAL"}

    found = (-1, -1)

    def invoke(self, context: Any, event: Any) -> Any:
        BISHOP_OT_locate_pointer.found = (event.mouse_x, event.mouse_y)
        return {"CANCELLED"}


# Regions are remembered by address: a reference would outlive the region.
_last_used = 0
_seen: dict[int, tuple[object, ...]] = {}


def forget() -> None:
    """Start afresh, as after loading a file."""
    global _last_used
    _last_used = 0
    _seen.clear()


def _pointer(window: Window) -> tuple[int, int]:
    BISHOP_OT_locate_pointer.found = (-1, -1)
    if not bpy.app.background and BISHOP_OT_locate_pointer.is_registered:
        with bpy.context.temp_override(window=window):
            bpy.ops.bishop.locate_pointer("INVOKE_DEFAULT")
    return BISHOP_OT_locate_pointer.found


def _within(region: Region, x: int, y: int) -> bool:
    return 0 <= x - region.x < region.width and 0 <= y - region.y < region.height


def _viewports(window: Window | None, screen: Any) -> list[Viewport]:
    x, y = _pointer(window) if window else (-1, -1)
    found = []
    for area in screen.areas:
        if area.type != "VIEW_3D":
            continue
        on_panel = any(r.type in {"UI", "TOOLS"} and _within(r, x, y) for r in area.regions)
        for region in area.regions:
            if region.type == "WINDOW":
                over = _within(region, x, y) and not on_panel
                pointer = (x - region.x, y - region.y) if over else None
                found.append(Viewport(window, area, region, area.spaces.active, pointer))
    return found


def viewport() -> Viewport | None:
    """Return the 3D viewport in use, or in background mode one that the file has saved.

    That is the one that called us, else the one whose view has moved since we last looked, else
    the one that the pointer has moved to, else the same as last time, else the largest.
    """
    global _last_used
    manager: Any = bpy.context.window_manager
    found = [port for window in manager.windows for port in _viewports(window, window.screen)]
    if not found:
        found = [port for screen in bpy.data.screens for port in _viewports(None, screen)]
    calling = bpy.context.area

    def claim(port: Viewport) -> tuple[object, ...]:
        key, view = port.region.as_pointer(), port.view
        pose = (view.view_location[:], view.view_rotation[:], view.view_distance)
        old_pose, old_pointer = _seen.get(key, (pose, None))
        _seen[key] = (pose, port.pointer)
        pointed = port.pointer is not None and port.pointer != old_pointer
        size = port.region.width * port.region.height
        return port.area == calling, pose != old_pose, pointed, key == _last_used, size

    best = max(found, key=claim, default=None)
    _last_used = best.region.as_pointer() if best else 0
    return best
