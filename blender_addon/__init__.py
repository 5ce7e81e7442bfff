"""Everything that touches Blender. Importing and enabling load nothing heavy, not even NumPy."""

import importlib
from contextlib import ExitStack

_PARTS = ("reader", "session", "listening", "ui", "teaching", "looks")  # each needs those before
_registered: list[str] = []
_undo = ExitStack()


def register() -> None:
    """Enable every part, or none if one fails. Enabling twice is harmless."""
    if _registered:
        return
    with ExitStack() as stack:
        stack.callback(_registered.clear)
        for name in _PARTS:
            part = importlib.import_module(f".{name}", __package__)
            part.register()
            stack.callback(part.unregister)
            _registered.append(name)
        _undo.push(stack.pop_all())


def unregister() -> None:
    """Disable every part, last first, even if one of them fails."""
    _undo.close()
