"""Teaching prepositions in Blender: the tree panel, its buttons, and corrections by hand."""

from . import operators, panels, watching


def register() -> None:
    """Add the panel, and start following commands."""
    for part in (operators, panels, watching):
        part.register()


def unregister() -> None:
    """Remove it."""
    for part in (watching, panels, operators):
        part.unregister()
