"""`bishop demo`: the main job, on a built-in scene and recording."""

import argparse
import importlib.util
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..speech.models import speech_folder

# "Select the green cone behind the pair", synthesised by Piper's voice en_US-ljspeech-medium,
# which was trained on the public-domain LJ Speech recordings.
RECORDING = Path(__file__).with_name("demo.wav")


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "--audio", type=Path, default=RECORDING, metavar="FILE", help="a recording of your own"
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("bishop-demo.png"),
        metavar="PNG",
        help="where the picture goes (default: bishop-demo.png)",
    )


def run(args: argparse.Namespace) -> int:
    """Build the scene, hear the recording, and save a picture of what was selected."""
    picture = args.out.expanduser().resolve()
    if picture.suffix.lower() != ".png" or not picture.parent.is_dir() or picture.is_dir():
        raise ValueError(f"--out must be a .png file in a folder that exists, not {args.out}.")
    _import_bpy()
    from ..blender_addon import demo, listening, register, unregister

    speech_folder()  # the first time, this downloads the model with a progress bar
    print("Listening to", args.audio, file=sys.stderr)
    with _blender_silenced():
        register()
        try:
            demo.build_scene()
            outcomes = listening.hear(str(args.audio))
            if not outcomes:
                raise ValueError(f"There is no speech in {args.audio}.")
            outcome = outcomes[-1]
            chosen = demo.selected_names()
            print(f"Heard “{outcome.heard}”\n{outcome.message}", file=sys.stderr)
            demo.save_picture(picture, f"“{outcome.heard}”")
        finally:
            unregister()  # the bpy module can hang at exit while classes are registered
    line = {"heard": outcome.heard, "reading": outcome.reading, "objects": chosen}
    print(json.dumps(line | {"picture": str(picture)}))
    print("Saved", picture, file=sys.stderr)
    return 0 if outcome.kind == "command" else 1


def _import_bpy() -> None:
    if importlib.util.find_spec("bpy") is None:
        raise OSError(
            "The demo needs Blender's bpy module, which exists for Python 3.11 and 3.13. With one "
            "of those, install this package with its [bpy] extra, or use `python3 run.py demo`."
        )
    try:
        importlib.import_module("bpy")
    except ImportError as error:
        raise OSError(
            f"Blender's bpy module did not load: {error}. If that is a system library, "
            "`python3 run.py demo` in a checkout installs it."
        ) from error


@contextmanager
def _blender_silenced() -> Iterator[None]:
    """Keep Blender's render log, which it writes from C, out of the results."""
    sys.stdout.flush()
    kept = os.dup(1)
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, 1)
        os.close(kept)
