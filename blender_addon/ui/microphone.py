"""The operators that start and stop listening, or feed it a recording."""

from pathlib import Path

import bpy

from .. import listening
from ..settings import home
from .preferences import apply_preferences, preferences
from .typed import report


class BISHOP_OT_listen(bpy.types.Operator):
    """Start or stop the microphone. Audio is never stored and never leaves this computer"""

    bl_idname = "bishop.listen"
    bl_label = "Listen"

    def execute(self, context: bpy.types.Context) -> set[str]:
        apply_preferences()
        listening.toggle()
        if listening.status.state == "failed":
            self.report({"WARNING"}, listening.status.message)
            return {"CANCELLED"}
        return {"FINISHED"}


class BISHOP_OT_hear(bpy.types.Operator):
    """Carry out the commands in a recording, as if they were spoken now"""

    bl_idname = "bishop.hear"
    bl_label = "Hear a Recording"

    filepath: bpy.props.StringProperty(name="Recording", subtype="FILE_PATH", options={"SKIP_SAVE"})
    filter_glob: bpy.props.StringProperty(default="*.wav;*.flac;*.ogg", options={"HIDDEN"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if self.filepath:
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        if not self.filepath:
            self.report({"ERROR"}, "Give the path of a recording as filepath.")
            return {"CANCELLED"}
        apply_preferences()
        try:
            outcomes = listening.hear(bpy.path.abspath(self.filepath))
        except (ValueError, OSError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        for outcome in outcomes:
            report(self, outcome)
        if not outcomes:
            self.report({"WARNING"}, f"There is no speech in {Path(self.filepath).name}.")
            return {"CANCELLED"}
        return {"FINISHED"}


class BISHOP_OT_talk(bpy.types.Operator):
    """Listen for as long as the key is held"""

    bl_idname = "bishop.talk"
    bl_label = "Push to Talk"
    # Modal only while the key is down, so autosave goes on. With priority, it sees the key come
    # up even if a drag began meanwhile.
    bl_options = {"INTERNAL", "MODAL_PRIORITY"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        chosen = preferences()
        return chosen is not None and chosen.push_to_talk

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if event.value != "PRESS":  # no release would follow
            return {"CANCELLED"}
        self._key = event.type
        apply_preferences()
        listening.hold(True)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        released = event.type == self._key and event.value == "RELEASE"
        if released or event.type == "WINDOW_DEACTIVATE":
            listening.hold(False)
            return {"FINISHED"}
        return {"RUNNING_MODAL" if event.type == self._key else "PASS_THROUGH"}

    def cancel(self, context: bpy.types.Context) -> None:
        listening.hold(False)


class BISHOP_OT_test_microphone(bpy.types.Operator):
    """Listen for a few seconds and show the level and the words, without acting on them"""

    bl_idname = "bishop.test_microphone"
    bl_label = "Test Microphone"

    def execute(self, context: bpy.types.Context) -> set[str]:
        apply_preferences()
        listening.test_microphone()
        return {"FINISHED"}


class BISHOP_OT_dismiss_fault(bpy.types.Operator):
    """Put the microphone's message away. Typed commands work without a microphone"""

    bl_idname = "bishop.dismiss_fault"
    bl_label = "Dismiss Microphone Message"

    def execute(self, context: bpy.types.Context) -> set[str]:
        listening.stop()
        return {"FINISHED"}


class BISHOP_OT_find_microphones(bpy.types.Operator):
    """Look again for microphones"""

    bl_idname = "bishop.find_microphones"
    bl_label = "Find Microphones"

    def execute(self, context: bpy.types.Context) -> set[str]:
        listening.refresh_microphones()
        return {"FINISHED"}


class BISHOP_OT_download_vosk(bpy.types.Operator):
    """Download Vosk's small English model (40 MB) and use it"""

    bl_idname = "bishop.download_vosk"
    bl_label = "Download English Model"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if not bpy.app.online_access:
            cls.poll_message_set("Turn on Allow Online Access in Preferences > System > Network")
        return bpy.app.online_access and listening.status.progress is None

    def execute(self, context: bpy.types.Context) -> set[str]:
        listening.download_vosk(home() / "vosk", _use_model)
        return {"FINISHED"}


def _use_model(folder: Path) -> None:
    if chosen := preferences():
        chosen.model = str(folder)


register, unregister = bpy.utils.register_classes_factory(
    (
        BISHOP_OT_listen,
        BISHOP_OT_hear,
        BISHOP_OT_talk,
        BISHOP_OT_test_microphone,
        BISHOP_OT_dismiss_fault,
        BISHOP_OT_find_microphones,
        BISHOP_OT_download_vosk,
    )
)
