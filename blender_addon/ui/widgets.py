"""Pieces of layout that the sidebar and the preferences share."""

import blf
import bpy

from .. import listening
from .wording import quoted, state_text, wrap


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
    margin = 2.6 + indent + (icon != "NONE") * 1.1
    blf.size(0, context.preferences.ui_styles[0].widget.points * scale)
    column = layout.column(align=True)
    column.scale_y = 0.8
    column.active = not dim
    for line in wrap(text, width - margin * 20 * scale, lambda t: blf.dimensions(0, t)[0], most):
        column.label(text=line, icon=icon, translate=False)
        icon = icon if icon == "NONE" else "BLANK1"


def microphone_state(layout: bpy.types.UILayout) -> None:
    """Draw the state over the input level, the live words, and any fault with its remedy."""
    status = listening.status
    if status.progress is not None:
        layout.progress(factor=status.progress, text=f"Downloading: {status.progress:.0%}")
    else:
        row = layout.row()
        row.active = status.state != "off"
        row.progress(factor=status.level, text=state_text())
    if status.message:
        paragraph(layout.box(), status.message, icon="ERROR", indent=0.5)
    elif status.words:
        paragraph(layout, quoted(status.words), most=3)
