"""Two thousand mixed commands, with undo, file loads and killed recognisers.

    uv run python -m benchmarks.soak [--commands 2000]

After each command, every object is compared with how it was. A change to anything but the named
thing, or after words that should change nothing, is a wrong edit. The exit status is 0 only with
no wrong edit, no failure, and level memory.
"""

import argparse
import gc
import logging
import os
import random
import resource
import signal
import tempfile
import time
from collections import Counter
from pathlib import Path

import bishop_voice
import bpy
import numpy as np
from bishop_voice.blender_addon import listening, reader, session
from bishop_voice.blender_addon.listening import recording
from bishop_voice.tests.support import blender
from bishop_voice.tests.support.voices import joined, speak, write_wav

THINGS = {"mug": "cylinder", "vase": "cone", "book": "cube", "ball": "sphere", "lamp": "torus"}
EDITS = (
    "move the {} left ten centimetres",
    "move the {} right ten centimetres",
    "rotate the {} forty five degrees",
    "make the {} ten percent bigger",
    "make the {} ten percent smaller",
    "make the {} red",
    "paint the {} blue",
    "put the {} on the table",
    "drop the {} to the floor",
    "hide the {}",
    "unhide the {}",
    "delete the {}",
)
HARMLESS = (
    "select the {}",
    "select the thing nearest the {}",
    "don't delete the {}",
    "delete the {} no wait never mind",
    "how tall is the {}",
    "I think the {} looks fine",
    "delete the stool",
    "delete the piano",
    "select all the stools",
    "deselect everything",
)
LOAD_EVERY, KILL_EVERY = 100, 250
MOST_GROWTH_MB = 25


def furnish(path: Path) -> None:
    """Save the scene that the run keeps returning to."""
    blender.reset()
    blender.add("plane", "Floor", size=(14, 14, 0))
    blender.add("cube", "Table", (0, 2, 0.5), (4, 2, 1), "brown")
    for number, (name, shape) in enumerate(THINGS.items()):
        blender.add(shape, name.title(), (1.5 * number - 3, -1, 0.2), 0.4, "white")
        blender.add("cylinder", "Stool", (1.5 * number - 3, -3, 0.3), 0.6, "grey")
    bpy.ops.wm.save_as_mainfile(filepath=str(path))


def state() -> dict[str, object]:
    """Return all that these commands could change in each object, read without Bishop."""
    bpy.context.view_layer.update()
    return {
        obj.name: (
            np.round(obj.matrix_world, 4).tolist(),
            obj.visible_get(),
            [
                slot.material.node_tree.nodes["Principled BSDF"].inputs[0].default_value[:]
                for slot in obj.material_slots
            ],
        )
        for obj in bpy.context.scene.objects
    }


def changed(before: dict[str, object]) -> set[str]:
    """Return the names of the objects that differ from an earlier state."""
    after = state()
    return {name for name in before.keys() | after.keys() if before.get(name) != after.get(name)}


def megabytes() -> float:
    """Return the most memory that this process has held."""
    gc.collect()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def hear_killed(path: Path, delay: float) -> None:
    """Play a recording, and kill the recogniser's process while it works."""
    spawn = recording.spawn

    def doomed(*args: object) -> object:
        child = spawn(*args)
        time.sleep(delay)
        os.kill(child.pid, signal.SIGKILL)
        return child

    recording.spawn = doomed
    try:
        listening.hear(str(path))
    except OSError:
        pass  # the user is told so
    finally:
        recording.spawn = spawn


class Failures(logging.Handler):
    """Counts the errors that Bishop catches and logs."""

    count = 0

    def emit(self, record: logging.LogRecord) -> None:
        """Count one."""
        self.count += 1
        print(self.format(record))


def main() -> int:
    """Run, and print what happened."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commands", type=int, default=2000)
    count, chance, tally, memory = parser.parse_args().commands, random.Random(0), Counter(), []
    logging.getLogger().addHandler(failures := Failures(logging.ERROR))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BISHOP_HOME"] = folder
        bishop_voice.register()
        furnish(scene := Path(folder) / "soak.blend")
        speech = write_wav(Path(folder) / "said.wav", joined(0.3, speak("select the table"), 1.5))
        for number in range(count):
            if number % LOAD_EVERY == 0:
                bpy.ops.wm.open_mainfile(filepath=str(scene))
                bpy.ops.ed.undo_push(message="Start")
                memory.append(megabytes())
                tally["loads"] += 1
            before, thing = state(), chance.choice(sorted(THINGS))
            if number % KILL_EVERY == KILL_EVERY - 1:
                hear_killed(speech, chance.uniform(0, 1.5))
                tally["kills"] += 1
            editing = chance.random() < 0.6
            text = chance.choice(EDITS if editing else HARMLESS).format(thing)
            bpy.ops.bishop.say("EXEC_DEFAULT", True, text=text)
            tally[session.history[-1].kind] += 1
            edited = changed(before)
            if wrong := edited - ({thing.title()} if editing else set()):
                tally["wrong edits"] += 1
                print(f"Wrong edit at {number}: {text!r} changed {wrong}")
            if edited and (text.startswith("delete") or chance.random() < 0.3):
                bpy.ops.bishop.say(text="undo") if chance.random() < 0.5 else bpy.ops.ed.undo()
                tally["undos"] += 1
                if left := changed(before):
                    tally["wrong edits"] += 1
                    print(f"Undo at {number} did not restore {left} after {text!r}")
            if number % 50 == 49:
                kept, fresh = reader.snapshot(), reader.fresh_snapshot()
                same = all(
                    np.allclose(getattr(kept, f), getattr(fresh, f), equal_nan=True)
                    for f in ("centre", "size", "rgb", "hidden")
                )
                tally["stale snapshots"] += not same
        bpy.ops.bishop.say(text="deselect everything")
        bpy.ops.bishop.hear(filepath=str(speech))
        hears = blender.selected() == {"Table"}
    start, end = memory[len(memory) // 4], megabytes()
    print(f"{count} commands: {dict(tally)}; {failures.count} failures; still hears: {hears}")
    print(f"Memory: {start:.0f} MB after a quarter, {end:.0f} MB at the end")
    bad = tally["wrong edits"] + tally["stale snapshots"] + failures.count
    return int(bool(bad) or not hears or end - start > MOST_GROWTH_MB)


if __name__ == "__main__":
    blender.run_and_leave(main)
