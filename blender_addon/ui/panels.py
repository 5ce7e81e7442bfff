"""The Bishop tab in the 3D view's sidebar, and the microphone button in its header."""

from itertools import islice

import bpy

from .. import listening, session
from ..settings import PACKAGE
from . import account
from .keymap import key_name
from .preferences import preferences
from .widgets import fault, meter, paragraph
from .wording import ICONS, STAGES, listed, quoted

HISTORY_ROWS = 8


class _Sidebar:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Bishop"


class BISHOP_PT_main(_Sidebar, bpy.types.Panel):
    """Listening, typing, and any open question."""

    bl_label = "Bishop"
    bl_order = 0

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        if preferences():
            self.layout.operator(
                "preferences.addon_show", text="", icon="PREFERENCES", emboss=False
            ).module = PACKAGE

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        on = listening.is_on()
        label = "Stop Listening" if on else "Listen"
        key = key_name("bishop.listen")
        row = layout.row()
        row.scale_y = 1.5
        text = f"{label}  ({key})" if key else label
        row.operator("bishop.listen", text=text, icon=_microphone_icon(), depress=on)
        meter(layout)
        fault(layout)
        layout.prop(context.window_manager, "bishop_command", text="", placeholder="Type a command")
        last = account.last()
        if last is None:
            paragraph(layout, "Describe what you see: “select the cube on the left”.", dim=True)
            _answer(layout, "what can I say", "What Can I Say?", "HELP")
        elif question := account.open_question():
            self._draw_question(layout.box(), question, last.choices)

    def _draw_question(
        self, box: bpy.types.UILayout, question: str, choices: tuple[str, ...]
    ) -> None:
        paragraph(box, question, icon="QUESTION", indent=0.5)
        column = box.column(align=True)
        for number, name in enumerate(choices, 1):
            if name:  # else it has been deleted since, and the others keep their numbers
                split = column.split(factor=0.18, align=True)
                _answer(split, str(number), str(number))
                _answer(split, str(number), name)
        row = box.row(align=True)
        if not choices:
            _answer(row, "yes", "Yes", "CHECKMARK")
        _answer(row, "cancel", "Cancel", "X")


class BISHOP_PT_account(_Sidebar, bpy.types.Panel):
    """What was heard, how it was understood, and what came of it."""

    bl_label = "Last Command"
    bl_order = 1

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return account.last() is not None

    def draw(self, context: bpy.types.Context) -> None:
        last = account.last()
        if last is None:
            return
        outcome = last.outcome
        if outcome.message != account.open_question():
            box = self.layout.box()
            paragraph(box, outcome.message, icon=ICONS[outcome.kind], indent=0.5, most=24)
        for title, text in (
            ("Heard", quoted(outcome.heard)),
            ("Understood as", outcome.reading),
            ("Matched by looks" if outcome.by_looks else "Target", last.targets),
            ("Landmarks", last.landmarks),
            ("Runners-up", last.runners_up),
            ("Stopped by", STAGES.get(outcome.stage, "") if outcome.kind == "refusal" else ""),
        ):
            if text:
                column = self.layout.column(align=True)
                paragraph(column, title, dim=True)
                paragraph(column, text, most=6)


class BISHOP_PT_history(_Sidebar, bpy.types.Panel):
    """Recent utterances, newest first, with why any was refused or ignored."""

    bl_label = "History"
    bl_order = 2

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(session.history)

    def draw(self, context: bpy.types.Context) -> None:
        for outcome in islice(reversed(session.history), HISTORY_ROWS):
            column = self.layout.column(align=True)
            ignored = outcome.kind == "ignored"
            paragraph(column, outcome.heard, icon=ICONS[outcome.kind], most=2, dim=ignored)
            if outcome.kind in ("refusal", "ignored"):
                reason = f"Ignored: {outcome.message}" if ignored else outcome.message
                paragraph(column, reason, icon="BLANK1", most=3, dim=True)


class BISHOP_PT_unsayable(_Sidebar, bpy.types.Panel):
    """Names that the recogniser cannot hear, and how to reach their objects."""

    bl_label = "Hard to Say"
    bl_order = 90
    bl_options = {"DEFAULT_CLOSED"}

    _known: tuple[object, list[str]] = (None, [])  # so that a redraw does not read every name

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(session.history)

    def draw(self, context: bpy.types.Context) -> None:
        scene = session.last_scene()
        if scene is not None and self._known[0] is not scene.names:
            type(self)._known = (scene.names, listening.unsayable(scene))
        names = self._known[1]
        if not names:
            paragraph(self.layout, "Every name in this scene can be spoken.", dim=True)
            return
        paragraph(self.layout, listed(names[:20], len(names)), most=16)
        paragraph(self.layout, "Describe these, or pick them by number.", dim=True)
        _answer(self.layout, "show numbers", "Show Numbers")


def _answer(layout: bpy.types.UILayout, words: str, label: str, icon: str = "NONE") -> None:
    """Draw a button that says `words`, so that whatever can be clicked can be spoken."""
    layout.operator("bishop.say", text=label, icon=icon, translate=False).text = words


def _microphone_icon() -> str:
    if listening.status.state in ("failed", "recovering"):
        return "ERROR"
    return "OUTLINER_OB_SPEAKER" if listening.is_on() else "MUTE_IPO_OFF"


def _draw_header(header: bpy.types.Header, context: bpy.types.Context) -> None:
    on = listening.is_on()
    header.layout.operator("bishop.listen", text="", icon=_microphone_icon(), depress=on)


_register, _unregister = bpy.utils.register_classes_factory(
    (BISHOP_PT_main, BISHOP_PT_account, BISHOP_PT_history, BISHOP_PT_unsayable)
)


def register() -> None:
    """Add the panels and the button."""
    _register()
    bpy.types.VIEW3D_HT_header.append(_draw_header)


def unregister() -> None:
    """Remove them."""
    bpy.types.VIEW3D_HT_header.remove(_draw_header)
    _unregister()
