"""Pieces of layout that the sidebar and the preferences share."""

from functools import lru_cache

import blf
import bpy

from .. import listening
from .wording import state_text, wrap

_TAIL = 34  # characters that fit across a sidebar


@lru_cache(256)  # the sidebar is drawn on every frame of playback
def _wrapped(text: str, width: float, font: float, most: int) -> list[str]:
    blf.size(0, font)
    return wrap(text, width, lambda words: blf.dimensions(0, words)[0], most)


def paragraph(
    layout: bpy.types.UILayout,
    text: str,
    *,
    icon: str = "NONE",
    indent: float = 0,
    most: int = 12,
    dim: bool = False,
) -> None:
    """Draw text wrapped to the region, less `indent` interface units. Labels never wrap."""
    context = bpy.context
    scale = context.preferences.system.ui_scale
    to_view = context.region.view2d.region_to_view  # the sidebar can be zoomed
    width = to_view(context.region.width, 0)[0] - to_view(0, 0)[0]
    margin = 2.8 + indent + (icon != "NONE") * 1.1
    font = context.preferences.ui_styles[0].widget.points * scale
    column = layout.column(align=True)
    column.scale_y = 0.8
    column.active = not dim
    for line in _wrapped(text, width - margin * 20 * scale, font, most):
        column.label(text=line, icon=icon, translate=False)
        icon = icon if icon == "NONE" else "BLANK1"


def meter(layout: bpy.types.UILayout) -> None:
    """Draw the input level under the state or the live words, or else a download's progress."""
    status = listening.status
    if status.progress is not None:
        layout.progress(factor=status.progress, text=f"Downloading: {status.progress:.0%}")
    else:
        row = layout.row()
        row.active = status.state != "off"
        # Live words go in the meter, so that nothing below it jumps while the user speaks.
        words = status.words if len(status.words) <= _TAIL else "…" + status.words[-_TAIL:]
        row.progress(factor=status.level, text=words or state_text(), translate=False)


def fault(layout: bpy.types.UILayout) -> None:
    """Draw what is wrong with the microphone and what to do, if anything is."""
    if message := listening.status.message:
        box = layout.box()
        paragraph(box, message, icon="ERROR", indent=0.5)
        if not listening.is_on():
            box.operator("bishop.dismiss_fault", text="Dismiss")
