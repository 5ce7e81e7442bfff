"""The sidebar's Prepositions panel: a word's tree, teaching it, and its examples."""

from __future__ import annotations

from typing import TYPE_CHECKING

import bpy

from ..ui.widgets import paragraph
from . import watching
from .state import LANGUAGE, memory, shown, teacher

if TYPE_CHECKING:
    from ...bishop.learning.outline import Facts, Outline, Row

EXAMPLES_ON_A_PAGE = 8
_LARGE_TREE = 13  # nodes; past this, only the lit path starts unfolded
_MOST_IMPLIED = 8
_INDENT = 0.6  # interface units


def _button(
    layout: bpy.types.UILayout, name: str, text: str, icon: str, /, **values: object
) -> None:
    button = layout.operator(name, text=text, icon=icon, translate=False)
    for key, value in values.items():
        setattr(button, key, value)


def _word_label(word: str) -> str:
    return f"“{word}”" if word != LANGUAGE else "All my words"


class BISHOP_MT_words(bpy.types.Menu):
    """Choose whose tree is shown"""

    bl_label = "Word"

    def draw(self, context: bpy.types.Context) -> None:
        taught = sorted({lesson.word for lesson in teacher().lessons()})
        for words in (taught and [*taught, LANGUAGE], sorted(memory().phrases() - {*taught})):
            for word in words:
                _button(self.layout, "bishop.show_tree", _word_label(word), "NONE", word=word)
            self.layout.separator()


class BISHOP_MT_profiles(bpy.types.Menu):
    """Each language or person has its own lessons"""

    bl_label = "Profile"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator_context = "INVOKE_DEFAULT"
        for profile in memory().file.profiles():
            _button(self.layout, "bishop.use_profile", profile, "NONE", profile=profile)
        self.layout.separator()
        _button(self.layout, "bishop.use_profile", "New Profile…", "ADD", profile="")


class _Sidebar:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Bishop"


class BISHOP_PT_offer(_Sidebar, bpy.types.Panel):
    """A correction by hand, offered as an example."""

    bl_label = "Learn from That?"
    bl_order = 1

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return shown.offer is not None

    def draw(self, context: bpy.types.Context) -> None:
        if offer := shown.offer:
            paragraph(self.layout, offer.question, icon="QUESTION")
            row = self.layout.row(align=True)
            _button(row, "bishop.say", "Learn That", "CHECKMARK", text="learn that")
            _button(row, "bishop.dismiss", "No", "X")


class BISHOP_PT_trees(_Sidebar, bpy.types.Panel):
    """The tree that decides a word, with one pair's path lit."""

    bl_label = "Prepositions"
    bl_order = 10

    def draw(self, context: bpy.types.Context) -> None:
        layout, outlines = self.layout, teacher().outlines(shown.word)
        watching.notice(context)
        if problem := memory().file.problem:
            box = layout.box()
            paragraph(box, problem, icon="ERROR", indent=0.5, most=20)
            _button(box, "bishop.dismiss", "Dismiss", "NONE")
        row = layout.row(align=True)
        row.menu("BISHOP_MT_words", text=_word_label(shown.word), translate=False)
        for suffix, icon in ((".svg", "IMAGE_DATA"), (".txt", "TEXT")):
            _button(row, "bishop.export_tree", "", icon, suffix=suffix, filepath=f"tree{suffix}")
        pair = shown.pair
        facts = pair.facts.get(shown.word) if pair else None
        if pair and outlines:
            paragraph(layout, "It: {}. The other: {}.".format(*pair.names), most=3, dim=True)
        if not outlines:
            paragraph(layout, "No tree decides this word. Teach it an example.", dim=True)
        for number, outline in enumerate(outlines):
            if number:
                paragraph(layout, "The usual meaning:", dim=True)
            _draw_tree(layout.column(), outline, f"{number} {shown.word}", facts)
        implied, column = memory().implications(shown.word), layout.column(align=True)
        for a, b in implied[:_MOST_IMPLIED]:
            if (b, a) not in implied:
                paragraph(column, f"“{a}” → “{b}”", icon="LINKED")
            elif a == shown.word:
                paragraph(column, f"“{a}” = “{b}”", icon="LINKED")


def _draw_tree(layout: bpy.types.UILayout, outline: Outline, key: str, facts: Facts | None) -> None:
    large = sum(1 for _ in outline.tree.nodes()) > _LARGE_TREE

    def folded(place: str, lit: bool) -> bool:
        node = outline.tree
        for step in f"{place}y":
            node = node.branches[step == "n"]
        usual = large and not lit and bool(node.asks)
        return shown.folds.get(
            (key, place), usual if shown.all_folded is None else shown.all_folded
        )

    for row in outline.rows(facts, folded):
        _draw_row(layout, row, key, dim=facts is not None and not row.lit)


def _draw_row(layout: bpy.types.UILayout, row: Row, key: str, dim: bool) -> None:
    line = layout.row(align=True)
    if row.indent:
        gap = line.column()
        gap.ui_units_x = _INDENT * row.indent
        gap.label(text="")
    mark = line.column()
    mark.scale_y = 0.8
    if row.folded is None:
        mark.active = not dim
        mark.label(text="", icon="CHECKMARK" if row.verdict else "X")
    else:
        icon = "RIGHTARROW" if row.folded else "DOWNARROW_HLT"
        button = mark.operator("bishop.fold", text="", icon=icon, emboss=row.lit, depress=row.lit)
        button.tree, button.place, button.folded = key, row.place, not row.folded
    text = f"{row.text} ({row.counts})" if row.counts else row.text
    paragraph(line, text, indent=_INDENT * row.indent + 1.2, dim=dim)


class BISHOP_PT_teach(_Sidebar, bpy.types.Panel):
    """Making an example of the two selected objects."""

    bl_label = "Teach"
    bl_parent_id = "BISHOP_PT_trees"

    def draw(self, context: bpy.types.Context) -> None:
        layout, manager = self.layout, context.window_manager
        if shown.note:
            paragraph(layout.box(), shown.note, icon="INFO", indent=0.5)
        if shown.selected is None:
            hint = "Say “learn that the mug is on the table”, or select two objects."
            paragraph(layout, hint, dim=True)
            return
        figure, ground = shown.selected.names
        word = manager.bishop_word.strip() or shown.word
        layout.prop(manager, "bishop_word", text="", placeholder="Another word, or a new one")
        paragraph(layout, f"Is {figure} {word or '…'} {ground}?")
        row = layout.row(align=True)
        row.enabled = bool(word)
        _button(row, "bishop.teach", "It Is", "CHECKMARK", word=word, holds=True)
        _button(row, "bishop.teach", "It Is Not", "X", word=word, holds=False)


class BISHOP_PT_examples(_Sidebar, bpy.types.Panel):
    """The user's own examples of the word, newest first, and the profile that holds them."""

    bl_label = "Examples"
    bl_parent_id = "BISHOP_PT_trees"

    def draw(self, context: bpy.types.Context) -> None:
        layout, lessons = self.layout, teacher().lessons(shown.word)[::-1]
        last = max(len(lessons) - 1, 0) // EXAMPLES_ON_A_PAGE
        page = min(shown.page, last)
        first = page * EXAMPLES_ON_A_PAGE
        for number, lesson in enumerate(lessons[first : first + EXAMPLES_ON_A_PAGE], first):
            row = layout.row(align=True)
            paragraph(row, f"{len(lessons) - number}. {lesson.sentence}", indent=0.6, most=3)
            row.operator("bishop.forget", text="", icon="TRASH", emboss=False).lesson = lesson.id
        if last:
            row = layout.row(align=True)
            _button(row, "bishop.turn_page", "Newer", "TRIA_LEFT", page=max(page - 1, 0))
            _button(row, "bishop.turn_page", "Older", "TRIA_RIGHT", page=min(page + 1, last))
        if not lessons:
            paragraph(layout, "None of your own yet.", dim=True)
        elif shown.word != LANGUAGE:
            _button(layout, "bishop.say", "Forget All", "LOOP_BACK", text="forget these examples")
        row = layout.row(align=True)
        row.menu("BISHOP_MT_profiles", text=memory().file.profile, icon="USER", translate=False)
        _button(row, "bishop.import_lessons", "", "IMPORT")
        _button(row, "bishop.export_lessons", "", "EXPORT", filepath="lessons.json")


_register, _unregister = bpy.utils.register_classes_factory(
    (BISHOP_MT_words, BISHOP_MT_profiles, *_Sidebar.__subclasses__())
)


def register() -> None:
    """Add the panels."""
    bpy.types.WindowManager.bishop_word = bpy.props.StringProperty(
        name="Word", description="The word to teach, if not the one whose tree is shown"
    )
    _register()


def unregister() -> None:
    """Remove them."""
    _unregister()
    del bpy.types.WindowManager.bishop_word
