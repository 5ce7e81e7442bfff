"""A real Blender with the built zip installed: headless, or in a window with a microphone.

The program is `$BISHOP_BLENDER`, else the one in the chroot that `.ci/setup` makes. Each window
has its own screen, sound server and profile, so several can run at once.
"""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import textwrap
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from bishop_voice.cli.install import target_of
from bishop_voice.cli.release.archive import ROOT, build_zip

CHROOT = Path(os.environ.get("BISHOP_CHROOT", "/var/cache/bishop-blender"))
TOOLS = ("Xvfb", "xdotool", "import", "pulseaudio", "paplay")
QUIET_START = """
import bpy
preferences = bpy.context.preferences
preferences.view.show_splash = False
preferences.view.smooth_view = 0
preferences.system.viewport_aa = "OFF"
preferences.system.audio_device = "None"
for repository in preferences.extensions.repos:
    repository.enabled = not repository.use_remote_url
bpy.ops.wm.save_userpref()
"""


def blender_program():
    """Return the real Blender to test with, or None."""
    if chosen := os.environ.get("BISHOP_BLENDER"):
        return chosen
    if (CHROOT / "usr/bin/blender").exists() and os.geteuid() == 0:
        return str(ROOT / ".ci" / "blender")
    return None


def missing():
    """Return what this machine lacks for a window, or an empty list."""
    lacking = [tool for tool in TOOLS if not shutil.which(tool)]
    return lacking if blender_program() else ["a Blender program", *lacking]


class Profile:
    """Blender preferences of their own, in `folder`."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.environment = os.environ | {
            "BLENDER_USER_RESOURCES": str(self.folder),
            "BISHOP_CACHE": str(self.folder / "cache"),  # empty, so only the zip's models serve
            "PYTHONUNBUFFERED": "1",
        }

    def install(self, archive=None):
        """Install and enable a zip; by default, one built from the working tree."""
        with tempfile.TemporaryDirectory() as scratch:
            archive = archive or build_zip(
                target_of(blender_program()), Path(scratch), squeeze=False
            )
            self.blender("-c", "extension", "install-file", "-r", "user_default", "-e", archive)
        self.script(QUIET_START)
        return self

    def blender(self, *arguments):
        """Run Blender to its end, and return what it printed."""
        done = subprocess.run(
            [blender_program(), *map(str, arguments)],
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=600,
        )
        assert done.returncode == 0, done.stdout
        return done.stdout

    def script(self, code):
        """Run Python under `blender -b`; an exception in it fails the test."""
        return self.blender("-b", "--python-exit-code", 1, "--python-expr", textwrap.dedent(code))


class Window:
    """Blender on a virtual screen, hearing a virtual microphone. Use it in a `with` block."""

    def __init__(self, profile=None, size=(1280, 800), sidebar=True):
        self.profile, self.size, self.sidebar = profile, size, sidebar
        self._stack = ExitStack()

    def __enter__(self):
        with ExitStack() as self._stack:
            scratch = tempfile.TemporaryDirectory(prefix="bishop-window-", dir="/tmp")
            self.folder = Path(self._stack.enter_context(scratch))
            self.profile = self.profile or Profile(self.folder / "profile").install()
            self.environment = self.profile.environment | {
                "BISHOP_HOME": str(self.folder / "home"),
                "BISHOP_REMOTE": str(self.folder),
                "PULSE_SERVER": f"unix:{self.folder}/sound",
                "HOME": str(self.folder),
                "TMPDIR": str(self.folder),
                "XDG_RUNTIME_DIR": str(self.folder),
            }
            self._start_screen()
            self.plug_in()
            self._start_blender()
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def run(self, code, seconds=120):
        """Run code on Blender's main thread, and return the value of its last expression."""
        request, reply = self.folder / "request", self.folder / "reply"
        request.with_suffix(".part").write_text(textwrap.dedent(code), encoding="utf-8")
        request.with_suffix(".part").replace(request)
        self._until(lambda: reply.exists() or self.process.poll() is not None, seconds, code)
        assert reply.exists(), f"Blender ended.\n{self.log()[-4000:]}"
        answer = json.loads(reply.read_text(encoding="utf-8"))
        reply.unlink()
        if "error" in answer:
            raise RuntimeError(answer["error"])
        return answer["value"]

    def wait(self, expression, seconds=30):
        """Return the expression's value as soon as it is true."""
        return self._until(lambda: self.run(expression), seconds, expression)

    def listen(self):
        """Start the microphone, and wait until it is ready."""
        self.run("addon('blender_addon.listening').is_on() or bpy.ops.bishop.listen()")
        self.wait_for_state("listening", "waiting")

    def wait_for_state(self, *states):
        """Wait until listening is in one of these states."""
        self.wait(f"addon('blender_addon.listening').status.state in {states!r}", 60)

    def play(self, path, wait=True):
        """Play a sound file into the microphone."""
        player = self._spawn("paplay", "--latency-msec=20", "-d", "mic", path)
        if wait:
            assert player.wait(600) == 0, self.log()
        return player

    def plug_in(self):
        """Start the sound server. What Blender plays goes to a speaker that nothing records."""
        self._sound = self._spawn(
            *("pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"),
            *("-L", f"module-native-protocol-unix auth-anonymous=1 socket={self.folder}/sound"),
            *("-L", "module-null-sink sink_name=speaker norewinds=1"),
            *("-L", "module-null-sink sink_name=mic norewinds=1"),
        )
        choose = ("pactl", "set-default-source", "mic.monitor")
        self._until(lambda: self._spawn(*choose).wait() == 0, 30, "the sound server")
        self._tool("pactl", "set-default-sink", "speaker")

    def unplug(self):
        """Take the microphone away."""
        _end(self._sound)

    def key(self, *keys):
        """Press and release keys, by xdotool's names."""
        self.xdotool("key", *keys)

    def xdotool(self, *arguments):
        """Send any pointer or keyboard input."""
        self._tool("xdotool", *arguments)

    def screenshot(self, path, crop=None):
        """Save the screen as it is after a redraw; `crop` is (left, top, width, height)."""
        for _ in range(2):  # Blender draws whatever is pending between one request and the next
            self.run("None")
        part = ["-crop", "{2}x{3}+{0}+{1}".format(*crop), "+repage"] if crop else []
        self._tool("import", "-silent", "-window", "root", *part, path)
        return Path(path)

    def log(self):
        """Return all that Blender and its surroundings have printed."""
        return (self.folder / "log").read_text(encoding="utf-8", errors="replace")

    def open_sidebar(self):
        """Show the Bishop tab. Blender knows a region's tabs only once it has drawn them."""
        self.run("bpy.context.space_data.show_region_ui = True")
        choose = """
            sidebar = next(r for r in bpy.context.area.regions if r.type == "UI")
            try:
                sidebar.active_panel_category = "Bishop"
            except (AttributeError, TypeError):
                pass
            sidebar.tag_redraw()
            sidebar.active_panel_category == "Bishop"
        """
        self.wait(choose)

    @contextmanager
    def preferences(self):
        """Show Bishop's preferences in place of the 3D view."""
        self.run("""
            swapped = bpy.context.area
            swapped.type = "PREFERENCES"
            bpy.context.preferences.active_section = "ADDONS"
            bpy.context.window_manager.addon_search = "Bishop"
        """)
        self.run("None")  # its first drawing lists the add-ons afresh
        self.run("""
            import addon_utils
            for module in addon_utils.modules(refresh=False):
                addon_utils.module_bl_info(module)["show_expanded"] = True
            swapped.tag_redraw()
        """)
        try:
            yield
        finally:
            self.run("swapped.type = 'VIEW_3D'")

    def _start_screen(self):
        reading, writing = os.pipe()
        with open(reading) as number:
            screen = "{}x{}x24".format(*self.size)
            arguments = ("-displayfd", writing, "-screen", 0, screen, "-nolisten", "tcp")
            self._spawn("Xvfb", *arguments, "-noreset", pass_fds=[writing])
            os.close(writing)
            self.environment["DISPLAY"] = f":{number.readline().strip()}"

    def _start_blender(self):
        remote = shutil.copy(Path(__file__).with_name("remote.py"), self.folder)
        self.process = self._spawn(
            blender_program(), "--window-geometry", 0, 0, *self.size, "--python", remote
        )
        self.run("bpy.context.preferences.use_preferences_save = False")
        # With no window manager, keys go to the window under the pointer.
        self.xdotool("mousemove", self.size[0] // 4, self.size[1] // 4)
        if self.sidebar:
            self.open_sidebar()

    def _spawn(self, *command, **options):
        with (self.folder / "log").open("ab") as log:
            process = subprocess.Popen(
                list(map(str, command)),
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **options,
            )
        self._stack.callback(_end, process)
        return process

    def _tool(self, *command):
        assert self._spawn(*command).wait(60) == 0, self.log()

    def _until(self, condition, seconds, what):
        deadline = time.monotonic() + seconds
        while not (value := condition()):
            if time.monotonic() > deadline:
                raise TimeoutError(f"Waited {seconds} s for: {what}\n{self.log()[-4000:]}")
            time.sleep(0.02)
        return value


def _end(process):
    """End a process that we started, and its children."""
    for sign in (signal.SIGTERM, signal.SIGKILL):
        if process.poll() is None:
            os.killpg(process.pid, sign)
            with suppress(subprocess.TimeoutExpired):
                process.wait(5)
