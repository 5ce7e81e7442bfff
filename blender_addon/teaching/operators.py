"""The teaching panel's buttons. Each can also be spoken: see `lexicon/verbs/teaching.toml`."""

from pathlib import Path

import bpy
from bpy_extras import io_utils

from .state import announce, memory, redraw, shown, teacher
from .watching import selected_pair


class _Reporting:
    """An operator whose `run` returns what it did, or raises why it could not."""

    bl_options = {"INTERNAL"}

    def run(self) -> str:
        raise NotImplementedError

    def execute(self: bpy.types.Operator, context: bpy.types.Context) -> set[str]:
        try:
            message = self.run()
        except (ValueError, OSError) as error:
            self.report({"WARNING"}, str(error))
            return {"CANCELLED"}
        if message:
            self.report({"INFO"}, message)
            announce("command", self.bl_label, message)
        redraw()
        return {"FINISHED"}


class BISHOP_OT_teach(_Reporting, bpy.types.Operator):
    """Store the two selected objects as an example. The one selected last is the other thing"""

    bl_idname = "bishop.teach"
    bl_label = "Teach"

    word: bpy.props.StringProperty(name="Word")
    holds: bpy.props.BoolProperty(name="Holds", default=True)

    def run(self) -> str:
        if (pair := selected_pair()) is None:
            raise ValueError("Select two objects first: the thing, and then the other.")
        change = teacher().learn(self.word, self.holds, pair.scene, [pair.figure], pair.ground)
        shown.show(change.word, change.message)
        return change.message


class BISHOP_OT_forget(_Reporting, bpy.types.Operator):
    """Remove this example"""

    bl_idname = "bishop.forget"
    bl_label = "Forget Example"

    lesson: bpy.props.StringProperty(name="Lesson's Id")

    def run(self) -> str:
        if not (found := [one for one in teacher().lessons() if one.id == self.lesson]):
            raise ValueError("That example is forgotten already.")
        shown.note = teacher().forget(found).message
        return shown.note


class BISHOP_OT_show_tree(_Reporting, bpy.types.Operator):
    """Show this word's tree"""

    bl_idname = "bishop.show_tree"
    bl_label = "Show Tree"

    word: bpy.props.StringProperty(name="Word")

    def run(self) -> str:
        shown.show(self.word)
        return ""


class BISHOP_OT_fold(_Reporting, bpy.types.Operator):
    """Show or hide what follows from a yes"""

    bl_idname = "bishop.fold"
    bl_label = "Fold Branch"

    tree: bpy.props.StringProperty()
    place: bpy.props.StringProperty()
    folded: bpy.props.BoolProperty()

    def run(self) -> str:
        shown.folds[self.tree, self.place] = self.folded
        return ""


class BISHOP_OT_turn_page(_Reporting, bpy.types.Operator):
    """Show newer or older examples"""

    bl_idname = "bishop.turn_page"
    bl_label = "Turn Page"

    page: bpy.props.IntProperty(min=0)

    def run(self) -> str:
        shown.page = self.page
        return ""


class BISHOP_OT_dismiss(_Reporting, bpy.types.Operator):
    """Put this notice away"""

    bl_idname = "bishop.dismiss"
    bl_label = "Dismiss"

    def run(self) -> str:
        shown.offer, memory().file.problem = None, ""
        return ""


class BISHOP_OT_use_profile(_Reporting, bpy.types.Operator):
    """Switch to the lessons of another language or person. A new profile starts empty"""

    bl_idname = "bishop.use_profile"
    bl_label = "Use Profile"

    profile: bpy.props.StringProperty(name="Name")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if self.profile:
            return self.execute(context)
        return context.window_manager.invoke_props_dialog(self)

    def run(self) -> str:
        shown.show("on")
        return teacher().use_profile(self.profile)


class BISHOP_OT_export_tree(_Reporting, bpy.types.Operator, io_utils.ExportHelper):
    """Save the tree that is shown, as a picture or as text"""

    bl_idname = "bishop.export_tree"
    bl_label = "Export Tree"

    suffix: bpy.props.EnumProperty(
        name="Format", items=[(".svg", "Picture", ""), (".txt", "Text", "")]
    )

    @property
    def filename_ext(self) -> str:
        """The ending that the file browser gives the name."""
        return self.suffix

    def run(self) -> str:
        facts = shown.pair.facts.get(shown.word) if shown.pair else None
        teacher().export_tree(shown.word, _path(self), facts)
        return f"Saved the tree as {_path(self)}"


class BISHOP_OT_export_lessons(_Reporting, bpy.types.Operator, io_utils.ExportHelper):
    """Save a copy of this profile's lessons"""

    bl_idname = "bishop.export_lessons"
    bl_label = "Export Lessons"
    filename_ext = ".json"

    def run(self) -> str:
        return teacher().export_lessons(_path(self))


class BISHOP_OT_import_lessons(_Reporting, bpy.types.Operator, io_utils.ImportHelper):
    """Add exported lessons to this profile"""

    bl_idname = "bishop.import_lessons"
    bl_label = "Import Lessons"

    filter_glob: bpy.props.StringProperty(default="*.json", options={"HIDDEN"})

    def run(self) -> str:
        return teacher().import_lessons(_path(self))


def _path(operator: bpy.types.Operator) -> Path:
    if not operator.filepath:
        raise ValueError("Choose a file first.")
    return Path(bpy.path.abspath(operator.filepath))


register, unregister = bpy.utils.register_classes_factory(_Reporting.__subclasses__())
