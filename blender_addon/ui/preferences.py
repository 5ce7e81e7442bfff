"""The add-on's preferences, and passing them on to listening."""

import bpy

from .. import listening
from ..settings import PACKAGE, home
from .keymap import binding
from .timers import forget, later
from .widgets import fault, meter, paragraph


def preferences() -> "BishopPreferences | None":
    """Return the user's choices, or None where a script has registered Bishop by itself."""
    addon = bpy.context.preferences.addons.get(PACKAGE)
    return addon.preferences if addon else None


def apply_preferences() -> None:
    """Hand the user's choices to listening."""
    if chosen := preferences():
        listening.configure(
            listening.Settings(
                microphone=chosen.microphone,
                recogniser=chosen.recogniser,
                model=bpy.path.abspath(chosen.model),
                pause=chosen.pause,
                window=chosen.window,
                name=chosen.address.strip(),
                push_to_talk=chosen.push_to_talk,
                sounds=chosen.sounds,
            )
        )


def _changed(chosen: "BishopPreferences", context: bpy.types.Context) -> None:
    """Apply a moment later, so that dragging a slider does not restart listening at each step."""
    later(apply_preferences, 0.3)


def _microphones(chosen: "BishopPreferences", context: bpy.types.Context, typed: str) -> list[str]:
    return listening.microphones()


class BishopPreferences(bpy.types.AddonPreferences):
    """Shown under the add-on in Edit > Preferences > Add-ons."""

    bl_idname = PACKAGE

    # A name, not an enum: the choice must survive while its device is unplugged.
    microphone: bpy.props.StringProperty(
        name="Microphone",
        description="The input device. Leave it empty to follow the system's default",
        search=_microphones,
        search_options={"SUGGESTION"},
        update=_changed,
    )
    recogniser: bpy.props.EnumProperty(
        name="Recogniser",
        description="What turns speech into words. Both run on this computer",
        items=(
            ("moonshine", "Moonshine", "Built in; needs no download"),
            ("vosk", "Vosk", "Uses a Vosk model that you download or already have"),
        ),
        update=_changed,
    )
    model: bpy.props.StringProperty(
        name="Model",
        description="The folder of an unpacked Vosk model",
        subtype="DIR_PATH",
        update=_changed,
    )
    pause: bpy.props.FloatProperty(
        name="Pause Before Editing",
        description="Seconds of silence before an edit is made. Raise it if Bishop cuts you off",
        default=0.6,
        min=0.2,
        max=3.0,
        precision=1,
        step=10,
        unit="TIME_ABSOLUTE",
        update=_changed,
    )
    window: bpy.props.FloatProperty(
        name="Stitching Window",
        description="Speech that resumes within this many seconds continues the same command",
        default=4.0,
        min=0.0,
        max=15.0,
        precision=1,
        step=50,
        unit="TIME_ABSOLUTE",
        update=_changed,
    )
    address: bpy.props.StringProperty(
        name="Address By",
        description="A name that commands must start with, as in “Bishop, hide the floor”",
        maxlen=40,
        update=_changed,
    )
    push_to_talk: bpy.props.BoolProperty(
        name="Push to Talk",
        description="Take speech only while the talk key is held",
        update=_changed,
    )
    listen_at_start: bpy.props.BoolProperty(
        name="Listen When Blender Starts",
        description="Turn the microphone on without a key or a click",
    )
    sounds: bpy.props.BoolProperty(
        name="Short Sounds",
        description="Sound a short tone when a command is done, questioned or refused",
        update=_changed,
    )
    text_size: bpy.props.FloatProperty(
        name="Viewport Text Size",
        description="The size of Bishop's words and numbers in the 3D view",
        default=1.0,
        min=0.75,
        max=3.0,
        subtype="FACTOR",
        precision=2,
    )

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.use_property_split = True
        layout.use_property_decorate = False
        for title, icon, draw in (
            ("Hearing", "OUTLINER_OB_SPEAKER", self._draw_hearing),
            ("Talking", "USER", self._draw_talking),
            ("Keys", "EVENT_F8", self._draw_keys),
        ):
            box = layout.box()
            box.label(text=title, icon=icon)
            draw(box.column())
        paragraph(layout, f"What you teach Bishop is kept in {home()}", dim=True)

    def _draw_hearing(self, layout: bpy.types.UILayout) -> None:
        listening.microphones()  # begins the search, so that the list is there when opened
        row = layout.row(align=True)
        row.prop(self, "microphone", placeholder="System default")
        row.operator("bishop.find_microphones", text="", icon="FILE_REFRESH")
        layout.row().prop(self, "recogniser", expand=True)
        if self.recogniser == "vosk":
            layout.prop(self, "model", placeholder="A model's folder")
            place = _beside(layout)
            place.operator("bishop.download_vosk", icon="IMPORT")
            if not bpy.app.online_access:
                place.label(text="To download, allow online access under System.", icon="INFO")
        layout.separator()
        _beside(layout).operator("bishop.test_microphone", icon="PLAY")
        meter(_beside(layout, "Input"))
        fault(layout)

    def _draw_talking(self, layout: bpy.types.UILayout) -> None:
        layout.prop(self, "pause")
        layout.prop(self, "window")
        layout.prop(self, "address", placeholder="No name needed")
        layout.prop(self, "text_size")
        layout.prop(self, "listen_at_start")
        layout.prop(self, "push_to_talk")
        layout.prop(self, "sounds")

    def _draw_keys(self, layout: bpy.types.UILayout) -> None:
        for operator, label, used in (
            ("bishop.listen", "Start or Stop Listening", True),
            ("bishop.talk", "Hold to Talk", self.push_to_talk),
            ("bishop.say", "Type a Command", True),
        ):
            if item := binding(operator):
                row = _beside(layout, label).row()
                row.use_property_split = False
                row.active = used
                row.prop(item, "type", text="", full_event=True)


def _beside(layout: bpy.types.UILayout, label: str = "") -> bpy.types.UILayout:
    """Return a place that lines up with the properties' own fields."""
    split = layout.split(factor=0.4)
    left = split.row()
    left.alignment = "RIGHT"
    left.label(text=label)
    return split.column()


def _start_up() -> None:
    apply_preferences()
    chosen = preferences()
    if chosen and chosen.listen_at_start:
        listening.start()


def register() -> None:
    """Add the preferences. A render farm's Blender, with no window, never opens a microphone."""
    bpy.utils.register_class(BishopPreferences)
    if not bpy.app.background:
        later(_start_up, 0.1)


def unregister() -> None:
    """Remove them."""
    forget(_start_up)
    forget(apply_preferences)
    bpy.utils.unregister_class(BishopPreferences)
