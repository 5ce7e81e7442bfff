"""Spoken amounts and directions in the scene's terms, and the way back into words."""

from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np

from ...bishop.arrays import Floats
from ...bishop.commands.amounts import Amount
from ...bishop.commands.matcher import Matcher
from ...bishop.scene.view import View
from .meshes import UP

AXES = dict(zip("xyz", np.eye(3), strict=True))
_COMPASS = {"east": AXES["x"], "west": -AXES["x"], "north": AXES["y"], "south": -AXES["y"]}


def metres_per_unit() -> float:
    """Return the scene's unit scale, which Blender ignores when it has no unit system."""
    units = bpy.context.scene.unit_settings
    return 1.0 if units.system == "NONE" else units.scale_length


def distance(amount: Amount | None, step: float) -> float:
    """Return a length in scene units. `step` is what "a bit" means here, and saying nothing."""
    if amount is None:
        return step
    return amount.value * {"m": 1 / metres_per_unit(), "step": step}.get(amount.unit, 1.0)


def dimensions(values: Mapping[str, Any], said: Mapping[str, str]) -> dict[str, float]:
    """Return the lengths in "forty by sixty centimetres": a bare number takes the next unit."""
    found, unit_size = {}, 1.0
    for name in ("height", "depth", "width"):
        if amount := values.get(name):
            found[name] = distance(amount, 0) if amount.unit else amount.value * unit_size
            if amount.unit == "m":
                units = Matcher(tuple(said[name].split()[-1:])).values("length_unit", 0)
                unit_size = (units[0][1] if units else 1) / metres_per_unit()
    return found


def degrees(amount: Amount | None, step: float) -> float:
    """Return an angle in degrees. `step` is what "a bit" means here, and saying nothing."""
    if amount is None:
        return step
    return amount.value * (step if amount.unit == "step" else 1.0)


def growth(values: Mapping[str, Any], step: float) -> float:
    """Return the factor meant by "twice", "ten percent less", "by a third" or "a bit more"."""
    way, times = values.get("grow", 0), values.get("times")
    if "share" in values:
        factor = 1 + way * values["share"]
    elif times is None:
        factor = step ** (way * values.get("steps", 1))
    elif way and 0 < times < 1:  # "a third smaller", "up by half"
        factor = 1 + way * times
    else:
        factor = 1 / times if way < 0 and times else times
    return factor ** values.get("strength", 1) if factor > 0 else 0.0


def seen_direction(way: str, view: View) -> Floats:
    """Return the level direction, or up or down, that a word means to the viewer."""
    right, away, _ = view.level_axes
    seen = {"right": right, "left": -right, "back": away, "forward": -away, "up": UP, "down": -UP}
    return (seen | _COMPASS)[way]


def nearest_axis(direction: Floats) -> Floats:
    """Return the world axis, with its sign, that is closest to a direction."""
    index = int(np.abs(direction).argmax())
    return np.eye(3)[index] * np.sign(direction[index])


def world_direction(way: str, view: View) -> Floats:
    """Return the world axis that a word means. Left and forward never share one."""
    right = nearest_axis(view.level_axes[0])
    away = np.cross(UP, right)
    level = {"right": right, "left": -right, "back": away, "forward": -away}
    return level[way] if way in level else seen_direction(way, view)


def heading(values: Mapping[str, Any], view: View, suffix: str = "") -> Floats | None:
    """Return the direction that a command's `way`, `axis` and `sign` come to, if it has one."""
    way, axis = values.get("way" + suffix), values.get("axis" + suffix)
    if axis is None:
        return None if way is None else world_direction(way, view)
    if way is None:
        return AXES[axis] * (1 if suffix else values.get("sign", 1))
    along = float(seen_direction(way, view) @ AXES[axis])
    return AXES[axis] * (
        np.sign(along) if abs(along) > 0.1 else -1 if way in ("down", "back", "left") else 1
    )


def length_text(units: float) -> str:
    """Return a length as it is reported: "0.2 m"."""
    return f"{float(f'{abs(units) * metres_per_unit():.3g}'):g} m"


def offset_text(offset: Floats) -> str:
    """Return a shift as it is reported: "0.2 m along -X"."""
    legs = [
        f"{length_text(part)} along {'+' if part > 0 else '-'}{axis}"
        for part, axis in zip(offset.tolist(), "XYZ", strict=True)
        if abs(part) > 1e-6 * np.abs(offset).max()
    ]
    return " and ".join(legs) or "nowhere"
