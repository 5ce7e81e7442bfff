"""The sidebar's panel for looks: progress, and names that wait for a yes."""

import bpy

from .. import session
from ..ui.widgets import paragraph
from .service import state

_MOST_ROWS = 100


def _say(layout: bpy.types.UILayout, label: str, words: str, icon: str = "NONE") -> None:
    layout.operator("bishop.say", text=label, icon=icon).text = words


class BISHOP_PT_looks(bpy.types.Panel):
    """Shown always, so that its progress needs no click to be seen."""

    bl_label = "Looks"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Bishop"
    bl_order = 3

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        if looking := state.looking:
            share, text = looking.done / max(looking.total, 1), f"{looking.done} of {looking.total}"
            if state.studio and state.studio.fetched is not None:
                share, text = state.studio.fetched, "Downloading the encoder"
            layout.progress(factor=share, text=text)
            paragraph(layout, "Say “cancel” to stop looking.", dim=True)
        elif state.proposals and session.history and state.proposed in session.history[-1].message:
            rows = layout.column(align=True)
            rows.scale_y = 0.8
            for _, name, proposal in state.proposals[:_MOST_ROWS]:
                row = rows.row()
                row.label(text=name, translate=False)
                row.label(text=proposal, icon="FORWARD", translate=False)
        else:
            _say(layout, "Name Things by Their Looks", "name things by their looks", "SORTALPHA")


def register() -> None:
    """Add the panel."""
    bpy.utils.register_class(BISHOP_PT_looks)


def unregister() -> None:
    """Remove the panel."""
    bpy.utils.unregister_class(BISHOP_PT_looks)
