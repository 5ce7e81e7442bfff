"""Which add-on this is to Blender, and where it keeps the user's data."""

from pathlib import Path

import bpy

from ..bishop.home import user_home

PACKAGE = __name__.removesuffix(".blender_addon.settings")


def home() -> Path:
    """Return the user's data folder, which an upgrade leaves alone. It may not exist yet."""
    installed = PACKAGE.startswith("bl_ext.")
    return user_home(Path(bpy.utils.extension_path_user(PACKAGE)) if installed else None)
