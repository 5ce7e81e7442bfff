"""The room built in Blender, in which the command reference's examples are said."""

import bpy

from .blender import add, light, reset
from .room import EYE, TARGET, THINGS


def build():
    """Load the room, with nothing selected and one step on the undo stack."""
    reset(EYE, TARGET)
    for name, shape, at, size, colour in THINGS:
        add(shape, name, at, size, colour)
    light("AREA", "Key Light", (2, -2, 2.8)).data.energy = 100
    bpy.context.view_layer.update()
    bpy.ops.ed.undo_push(message="Start")
