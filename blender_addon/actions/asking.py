"""Questions about things, which change nothing."""

import bpy
import numpy as np

from ...bishop.commands.referents import listing, selection
from ...bishop.dialogue.outcome import Step
from ...bishop.scene.snapshot import Scene
from .registry import Done, action, label, roots


def _length(value: float) -> str:
    """Return a length in scene units as Blender's own panels would show it."""
    units = bpy.context.scene.unit_settings
    if units.system == "NONE":
        return f"{value:.3g} units"
    return bpy.utils.units.to_string(
        units.system, "LENGTH", value * units.scale_length, precision=3
    )


@action("identify")
def identify(step: Step, scene: Scene) -> Done:
    """Name things."""
    if len(step.targets) > 1:
        return Done(listing(scene, step.targets))
    row, root = int(scene.rows(step.targets)[0]), roots(step.targets)[0]
    notes = [scene.names.kinds[row] or root.type.lower()]
    if scene.whole[row] >= 0:
        notes.append(f"part of {scene.name(int(scene.whole[row]))}")
    if root.active_material:
        notes.append(f"material {root.active_material.name}")
    return Done(f"That is {scene.name(row)} ({', '.join(notes)})")


@action("selected")
def selected(step: Step, scene: Scene) -> Done:
    """Name what is selected."""
    return Done(listing(scene, selection(scene)) or "Nothing is selected", ())


@action("measure")
def measure(step: Step, scene: Scene) -> Done:
    """Give the size of a thing along its own axes, or of several together."""
    rows = scene.rows(step.targets)
    extent = scene.high[rows].max(0) - scene.low[rows].min(0)
    across = extent[:2]
    if len(rows) == 1:
        across = np.delete(scene.size[rows[0]], np.abs(scene.axes[rows[0], :, 2]).argmax())
    sizes = {
        "height": f"{_length(extent[2])} tall",
        "width": f"{_length(across[0])} wide",
        "depth": f"{_length(across[1])} deep",
        "length": f"{_length(across.max())} long",
    }
    answer = sizes.get(step.values["measure"]) or ", ".join(list(sizes.values())[:3])
    return Done(f"{label(scene, step.targets)}: {answer}")


@action("locate")
def locate(step: Step, scene: Scene) -> Done:
    """Give where things are, or how far they are from others."""
    rows, what = scene.rows(step.targets), label(scene, step.targets)
    if step.grounds:
        others = scene.rows(step.grounds)
        apart = np.maximum(
            scene.low[rows].min(0) - scene.high[others].max(0),
            scene.low[others].min(0) - scene.high[rows].max(0),
        )
        gap = float(np.linalg.norm(np.maximum(apart, 0)))
        return Done(f"{what}: {_length(gap)} from {label(scene, step.grounds)}")
    centre = scene.centre[rows].mean(0)
    x, y, depth = scene.view.project(centre)
    side = "left" if x < -0.33 else "right" if x > 0.33 else "middle"
    seen = f"at the {side} of the view" if depth > 0 and max(abs(x), abs(y)) <= 1 else "out of view"
    position = ", ".join(f"{axis} {_length(at)}" for axis, at in zip("XYZ", centre, strict=True))
    return Done(f"{what}: {seen}, at {position}")
