"""Commands as text: the `bishop.say` operator, and the panel's field."""

from typing import TYPE_CHECKING

import bpy

from .. import session
from .timers import forget, later

if TYPE_CHECKING:
    from ...bishop.dialogue.outcome import Outcome

_entered: list[str] = []


def report(operator: bpy.types.Operator, outcome: "Outcome") -> None:
    """Show an outcome in the status bar. A refusal is no error: scripts would get an exception."""
    level = "WARNING" if outcome.kind == "refusal" else "INFO"
    operator.report({level}, outcome.message or outcome.heard)


class BISHOP_OT_say(bpy.types.Operator):
    """Give Bishop a command in plain words"""

    bl_idname = "bishop.say"
    bl_label = "Tell Bishop"
    # No UNDO option: the session pushes one step, named after the command.

    text: bpy.props.StringProperty(
        name="Command",
        description="What to do, as you would say it",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, context: bpy.types.Context, properties: "BISHOP_OT_say") -> str:
        return f"The same as saying “{properties.text}”" if properties.text else ""

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if self.text:
            return self.execute(context)
        bpy.ops.wm.call_panel(name=BISHOP_PT_prompt.__name__, keep_open=False)
        later(_get_ready, 0.05)
        return {"FINISHED"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        outcome = session.say(self.text)
        report(self, outcome)
        return {"FINISHED" if outcome.kind == "command" else "CANCELLED"}


class BISHOP_PT_prompt(bpy.types.Panel):
    """A field that pops up ready for typing. A dialog would want Enter twice."""

    bl_label = "Tell Bishop"
    bl_space_type = "TOPBAR"  # has no place for panels, so this one is only ever a pop-up
    bl_region_type = "HEADER"
    bl_ui_units_x = 20

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.label(text=self.bl_label)
        row = self.layout.row()
        row.activate_init = True
        row.prop(context.window_manager, "bishop_command", text="")


def _get_ready() -> None:
    """Read the scene and load what commands need while the user is still typing."""
    session.interpret("select the green one behind the pair")


def _enter(manager: bpy.types.WindowManager, text: str) -> None:
    """Run the text once Blender has finished with the field, which "undo" could free under it."""
    if text.strip():
        _entered.append(text)
        later(_run_entered)


def _run_entered() -> None:
    while _entered:
        session.say(_entered.pop(0))


def register() -> None:
    """Add the operator and the field, which always reads as empty and so is never saved."""
    bpy.utils.register_class(BISHOP_OT_say)
    bpy.utils.register_class(BISHOP_PT_prompt)
    bpy.types.WindowManager.bishop_command = bpy.props.StringProperty(
        name="Command",
        description="Type what you would say, then press Enter",
        get=lambda manager: "",
        set=_enter,
    )


def unregister() -> None:
    """Remove them."""
    forget(_get_ready)
    forget(_run_entered)
    _entered.clear()
    del bpy.types.WindowManager.bishop_command
    bpy.utils.unregister_class(BISHOP_PT_prompt)
    bpy.utils.unregister_class(BISHOP_OT_say)
