"""Builds, lights and saves a small room in a real Blender window, by microphone alone.

    uv run python -m benchmarks.room [--voice cori] [--gif docs/images/room.gif] [--keep DIR]

Each command is spoken by a synthetic voice into a virtual microphone. As a person would, the
speaker repeats a command that was not taken, and first says "undo" if it was taken wrongly.
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

from bishop_voice.tests.support.voices import VOICES, joined, speak, write_wav
from bishop_voice.tests.support.window import Window, missing

SCRIPT = """
    delete the cube
    delete the light
    front view
    orbit up twenty five degrees
    orbit right twenty degrees
    add a light brown floor
    add a white wall six metres wide
    move it back three metres
    add a light blue wall six metres wide
    rotate it ninety degrees
    move it left three metres
    frame everything
    add a dark red circle three metres wide on the floor
    call it carpet
    add a black cylinder twenty centimetres wide and seventy centimetres tall on the carpet
    add a white cylinder one metre wide and five centimetres tall on top of it
    call it table
    add an orange cylinder half a metre tall next to the black cylinder
    move it right half a metre
    duplicate it two metres to the left
    add a green cube three metres by thirty centimetres by one metre on the floor
    push it against the white wall
    add a green cube three metres by eighty centimetres by half a metre in front of it
    push it against the tall green cube
    call it sofa
    add two yellow spheres half a metre wide on the sofa
    add a small blue cone on the table
    add a black cylinder ten centimetres wide and two metres tall in the back left corner
    move it right half a metre
    move it forward half a metre
    add a yellow cone sixty centimetres wide on top of it
    make it glow
    add a purple plane on the blue wall
    make it thirty percent bigger
    add an area light two metres above the table
    make it warmer
    make it twice as bright
    deselect everything
    put the camera here
    use a thirty millimetre lens
    rendered view
    save as living room
"""
COMMANDS = [line.strip() for line in SCRIPT.strip().splitlines()]
TRIES = 4
PATIENCE = 12.0  # seconds to wait for an outcome
FIRST_PASS = 4.3  # seconds of silence, after which a repeat is not joined to what went before

WATCH = """
    session = addon("blender_addon.session")
    def gist(outcome):
        said = lambda step: sorted((k, repr(v).lower()) for k, v in step.values.items())
        return [[step.verb, step.targets, step.grounds, said(step)] for step in outcome.plan]
    seen = []
    bpy.app.driver_namespace.update(gist=gist, seen=seen)
    fields = ("kind", "heard", "message", "edits")
    note = lambda o: seen.append({"plan": gist(o), **{name: getattr(o, name) for name in fields}})
    session.observers.append(note)
"""
MEANT = "bpy.app.driver_namespace['gist'](addon('blender_addon.session').interpret({!r}))"
VIEWPORT = "(lambda a: [a.x, a.y, a.width, a.height])(bpy.context.area)"
SAVED = """
    with bpy.data.libraries.load({path!r}) as (saved, _):
        objects, lights = len(saved.objects), len(saved.lights)
    [objects, lights]
"""


def hear(window: Window, text: str, voice: str) -> dict:
    """Speak into the microphone, and return the last outcome that it led to."""
    window.wait_for_state("listening")
    window.run("bpy.app.driver_namespace['seen'].clear()")
    window.play(write_wav(window.folder / "speech.wav", joined(0.3, speak(text, voice), 1.2)))
    deadline = time.monotonic() + PATIENCE
    state = "addon('blender_addon.listening').status.state, bpy.app.driver_namespace['seen']"
    while time.monotonic() < deadline:
        listening, seen = window.run(state)
        if seen and listening != "hearing":
            return seen[-1]
        time.sleep(0.2)
    return {"kind": "ignored", "heard": "", "message": "nothing was heard", "plan": []}


def carry_out(window: Window, text: str, voice: str) -> tuple[int, int]:
    """Say one command until it is done. Return the tries that took, and the wrong edits."""
    meant, wrong = window.run(MEANT.format(text)), 0
    if not meant:
        raise SystemExit(f"Even typed, {text!r} is no command here.")
    for attempt in range(1, TRIES + 1):
        outcome = hear(window, text, voice)
        print(
            json.dumps({"said": text, **{k: outcome[k] for k in ("heard", "kind", "message")}}),
            flush=True,
        )
        if outcome["kind"] == "command" and outcome["plan"] == meant:
            return attempt, wrong
        time.sleep(FIRST_PASS)
        if outcome["kind"] == "command" and outcome["edits"]:
            wrong += 1
            hear(window, "undo that", voice)
        elif outcome["kind"] == "question":
            hear(window, "never mind", voice)
        # A person rephrases or speaks up. A synthetic voice can only be another one.
        voice = list(VOICES)[list(VOICES).index(voice) + 1 - len(VOICES)]
    raise SystemExit(f"{text!r} was not understood in {TRIES} tries.")


def animate(frames: list[Path], path: Path) -> None:
    """Join screenshots into a small GIF that rests on the last."""
    ending = ["-delay", "400", frames[-1]]
    shrink = ["-resize", "800x", "+dither", "-colors", "128", "-layers", "Optimize"]
    subprocess.run(["convert", "-delay", "70", *frames[:-1], *ending, *shrink, path], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--voice", default="cori", choices=VOICES)
    parser.add_argument("--gif", type=Path, help="write an animation here")
    parser.add_argument("--keep", type=Path, help="keep the screenshots and the .blend here")
    args = parser.parse_args()
    if lacking := missing():
        raise SystemExit(f"This needs {', '.join(lacking)}. Run .ci/setup first.")
    for text in COMMANDS:
        speak(text, args.voice)
    with Window(sidebar=False) as window:
        window.run(WATCH)
        window.listen()
        left, bottom, width, height = window.run(VIEWPORT)
        crop = (left, window.size[1] - bottom - height, width, height)
        results, frames = [], []
        for number, text in enumerate(COMMANDS):
            results.append(carry_out(window, text, args.voice))
            frames.append(window.screenshot(window.folder / f"{number:02}.png", crop))
            if args.keep:
                args.keep.mkdir(parents=True, exist_ok=True)
                shutil.copy(frames[-1], args.keep)
        saved = window.run("bpy.data.filepath")
        if not Path(saved).is_file():
            raise SystemExit("The room was not saved.")
        copy = shutil.copy(saved, (args.keep or window.folder) / "room.blend")
        objects, lights = window.run(SAVED.format(path=str(copy)))
        if args.gif:
            animate(frames[:-1], args.gif)  # the last shows only a temporary path
    first = sum(tries == 1 for tries, _ in results)
    print(
        f"{len(COMMANDS)} commands, {first} done at the first try, "
        f"{sum(wrong for _, wrong in results)} wrong edits undone. "
        f"Saved {objects} objects, of which {lights} are lights.",
        file=sys.stderr,
    )


if __name__ == "__main__":
    main()
