"""Bishop: talk to Blender about what you see."""


def register() -> None:
    """Enable the add-on. Imports lazily, so that the rest of the package works without Blender."""
    from . import blender_addon

    blender_addon.register()


def unregister() -> None:
    """Disable the add-on."""
    from . import blender_addon

    blender_addon.unregister()
