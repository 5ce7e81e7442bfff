"""What the user sees and presses: operators, panels, preferences, keys and the overlay."""

from . import account, keymap, microphone, overlay, panels, preferences, typed

_MODULES = (typed, microphone, preferences, keymap, account, panels, overlay)


def register() -> None:
    """Add Bishop to Blender's interface."""
    for module in _MODULES:
        module.register()


def unregister() -> None:
    """Take it all away again."""
    for module in reversed(_MODULES):
        module.unregister()
