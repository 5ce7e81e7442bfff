"""Bishop's keys. Each is one key that Blender leaves free, so it takes one finger."""

import bpy

KEYS = {"bishop.listen": "F8", "bishop.talk": "F7", "bishop.say": "F6"}
_KEYMAP = "Window"  # works over every editor
_added: list[tuple[bpy.types.KeyMap, bpy.types.KeyMapItem]] = []


def binding(operator: str) -> bpy.types.KeyMapItem | None:
    """Return an operator's key as the user has set it."""
    keymap = bpy.context.window_manager.keyconfigs.user.keymaps.get(_KEYMAP)
    return keymap.keymap_items.get(operator) if keymap else None


def key_name(operator: str) -> str:
    """Return what to press for an operator, or "" where the user has turned its key off."""
    item = binding(operator)
    return item.to_string() if item and item.active else ""


def register() -> None:
    """Add the default keys."""
    if config := bpy.context.window_manager.keyconfigs.addon:
        keymap = config.keymaps.new(_KEYMAP)
        for operator, key in KEYS.items():
            _added.append((keymap, keymap.keymap_items.new(operator, key, "PRESS")))


def unregister() -> None:
    """Remove them."""
    while _added:
        keymap, item = _added.pop()
        keymap.keymap_items.remove(item)
