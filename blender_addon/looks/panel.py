"""The sidebar's panel for looks: progress, and names that wait for a yes."""

import bpy

from .. import session
from ..ui.widgets import paragraph
from .service import progress, state

_MOST_ROWS = 100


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
            share, text = progress(looking)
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
            button = layout.operator("bishop.say", text="Name Things by Looks", icon="SORTALPHA")
            button.text = "name things by their looks"


def register() -> None:
    """Add the panel."""
    bpy.utils.register_class(BISHOP_PT_looks)


def unregister() -> None:
    """Remove the panel."""
    bpy.utils.unregister_class(BISHOP_PT_looks)
