"""Every kind of command in large scenes, beside Blender's own `object.select_pattern`.

    uv run python -m benchmarks.scale [--counts 30 1000 10000] [--kinds shared] [--parts operator]

Each command follows a small edit and is timed with its undo step, as is `select_pattern`. Each
scene runs in a process of its own, so that the first command pays for all that is loaded late.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import bishop_voice
import bpy
from bishop_voice.blender_addon import reader, session
from bishop_voice.tests.support.blender import run_and_leave

TITLE = "select the green cone behind the pair"
COMMANDS = {
    "title": TITLE,
    "by name": "select the mug",
    "extreme": "select the leftmost purple cone",
    "relation": "select the cone nearest the table",
    "question": "delete the cone",
    "refusal": "select the piano",
    "move": "move the mug left ten centimetres",
    "put": "put the mug on the table",
    "colour": "make the table blue",
    "hide": "hide the table",
    "duplicate": "duplicate the mug",
    "delete": "delete the mug",
    "ask": "how many red cones are there",
    "select many": "select all the red cones",
}
EDITS = {"move", "put", "colour", "hide", "duplicate", "delete"}
PARTS = ("operator", "voice", "cli", "overhead")


def seconds(call: Callable[[], object]) -> float:
    """Return the processor time that a call takes, which other programs disturb least."""
    start = time.process_time()
    call()
    return time.process_time() - start


def say(text: str) -> None:
    """Run a command as a user's script does."""
    bpy.ops.bishop.say("EXEC_DEFAULT", True, text=text)


def nudge() -> None:
    """Make a small edit by hand, and let Blender evaluate it as it would before drawing."""
    bpy.data.objects["Cone.aside"].location.x -= 0.001
    bpy.context.view_layer.update()
    bpy.ops.ed.undo_push(message="Move")


def after_edit(call: Callable[[], object], rounds: int, undo: bool = False) -> float:
    """Return the median time of a call that follows a small edit."""
    times = []
    for _ in range(rounds):
        nudge()
        times.append(seconds(call))
        if undo and session.history[-1].kind == "command" and session.history[-1].plan:
            bpy.ops.ed.undo()
            reader.snapshot()
        session.reset()
    return statistics.median(times)


def pattern() -> None:
    """The peer: Blender selects by name, with an undo step."""
    bpy.ops.object.select_pattern("EXEC_DEFAULT", True, pattern="Cone.target", extend=False)


def operator(rounds: int, _peer: float) -> None:
    """Time each kind of command through `bishop.say`, and the peer again just before it."""
    print(f"  snapshot after a small edit {after_edit(reader.snapshot, rounds) * 1000:9.1f} ms")
    for name, text in COMMANDS.items():
        kinds, peer = [], after_edit(pattern, rounds)
        session.observers.append(lambda outcome, kinds=kinds: kinds.append(outcome.kind))
        took = after_edit(lambda text=text: say(text), rounds, undo=name in EDITS)
        session.observers.pop()
        print(f"  {name:12}{kinds[0]:10}{took * 1000:14.1f} ms {took / peer:7.2f} of the peer")
    say("select the mug")
    for name, native in (
        ("duplicate", bpy.ops.object.duplicate),
        ("delete", bpy.ops.object.delete),
    ):
        took = seconds(lambda native=native: native("EXEC_DEFAULT", True))
        print(f"  Blender's own {name:10}{took * 1000:12.1f} ms")
    say("move the mug left ten centimetres")
    own = seconds(lambda: say("undo"))
    nudge()
    print(f"  undo {own * 1000:31.1f} ms {own / seconds(bpy.ops.ed.undo):7.2f} of Blender's undo")


def voice(rounds: int, peer: float) -> None:
    """Time recordings through `bishop.hear`. The recogniser's process is not counted."""
    from bishop_voice.tests.support.voices import joined, speak, write_wav

    with tempfile.TemporaryDirectory() as folder:
        for name in ("title", "move", "colour"):
            path = write_wav(Path(folder) / "said.wav", joined(0.3, speak(COMMANDS[name]), 1.5))
            times = []
            for _ in range(min(rounds, 3)):
                nudge()
                start = time.perf_counter()
                own = seconds(lambda path=path: bpy.ops.bishop.hear(filepath=str(path)))
                times.append((own, time.perf_counter() - start, session.history[-1].kind))
                session.reset()
            own, wall, kind = statistics.median_low(times)
            print(
                f"  heard {name:7}{kind:9}{own * 1000:14.1f} ms {own / peer:7.2f} of the peer;",
                end="",
            )
            print(f" {wall:.1f} s with starting the recogniser")


def cli(_rounds: int, peer: float) -> None:
    """Time descriptions of the same scene, stored, through `bishop resolve`."""
    scene = reader.snapshot()
    objects = [
        {"name": scene.name(row), "shape": scene.names.kinds[row]}
        | {key: getattr(scene, key)[row].round(3).tolist() for key in ("centre", "size", "rgb")}
        for row in range(len(scene))
        if scene.whole[row] < 0 and scene.rgb[row, 0] >= 0
    ]
    view = {
        "eye": scene.view.eye.tolist(),
        "target": (scene.view.eye + scene.view.forward).tolist(),
    }
    names = ("title", "by name", "extreme", "relation", "refusal", "select many")
    cases = [{"id": name, "scene": "s", "text": COMMANDS[name]} for name in names]
    with tempfile.TemporaryDirectory() as folder:
        scenes, texts = Path(folder) / "scenes.jsonl", Path(folder) / "cases.jsonl"
        scenes.write_text(json.dumps({"scene": "s", "view": view, "objects": objects}))
        texts.write_text("\n".join(map(json.dumps, cases)))
        program = "import sys; from bishop_voice.cli.main import main; sys.exit(main())"
        start = sum(os.times()[2:4])
        done = subprocess.run(
            [sys.executable, "-c", program, "resolve", scenes, texts],
            capture_output=True,
            check=True,
        )
        print(f"  bishop resolve, six cases, in all {sum(os.times()[2:4]) - start:.2f} s")
    for line in map(json.loads, done.stdout.splitlines()):
        name, status, took = line["id"], line["status"], line["ms"]
        print(f"  {name:12}{status:10}{took:14.1f} ms {took / 1000 / peer:7.2f} of the peer")


def overhead(rounds: int, _peer: float) -> None:
    """Time Bishop's handlers as a share of Blender's own work on each step, with nothing drawn."""
    scene, spent = bpy.context.scene, [0.0]
    for handlers in (
        bpy.app.handlers.depsgraph_update_post,
        bpy.app.handlers.frame_change_pre,
        bpy.app.handlers.frame_change_post,
    ):
        for number, handler in enumerate(handlers):

            def timed(*args: object, call: Callable[..., object] = handler) -> None:
                spent[0] += seconds(lambda: call(*args[: call.__code__.co_argcount or 2]))

            handlers[number] = timed
    cones = [obj for obj in scene.objects if obj.name.startswith("Cone")]
    for cone in cones[::10]:
        for frame in (1, 200):
            cone.location.z += 0.5
            cone.keyframe_insert("location", index=2, frame=frame)

    def drag(objects: list[bpy.types.Object]) -> None:
        for obj in objects:
            obj.location.x += 0.001
        bpy.context.view_layer.update()

    for name, step in (
        ("playback", lambda: scene.frame_set(scene.frame_current + 1)),
        ("dragging one", lambda: drag(cones[:1])),
        ("dragging a tenth", lambda: drag(cones[::10])),
    ):
        step()
        reader.changes.take()
        spent[0], steps = 0.0, 4 * rounds
        total = sum(seconds(step) for _ in range(steps))
        each, share = spent[0] / steps * 1000, spent[0] / (total - spent[0])
        print(
            f"  {name:18} adds {each:.3f} ms to {total / steps * 1000 - each:.2f} ms: {share:.1%}"
        )


def measure(path: str, parts: list[str]) -> None:
    """Load one scene and print its figures."""
    bishop_voice.register()
    bpy.ops.wm.open_mainfile(filepath=path)
    bpy.context.view_layer.update()
    bpy.ops.ed.undo_push(message="Start")
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    first = seconds(lambda: say(TITLE))
    grown = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024
    chosen = [obj.name for obj in bpy.context.selected_objects] or session.history[-1].message
    bpy.ops.wm.open_mainfile(filepath=path)
    bpy.context.view_layer.update()
    bpy.ops.ed.undo_push(message="Start")
    again, read = seconds(lambda: say(TITLE)), seconds(reader.fresh_snapshot)
    rounds = 3 if len(bpy.data.objects) < 50_000 else 1
    peer = after_edit(pattern, rounds)
    print(f"  first command {first:.3f} s, {grown:.0f} MB, chose {chosen}")
    print(f"  loaded again {again:.3f} s; full read {read:.3f} s; peer {peer * 1000:.1f} ms")
    for part in parts:
        globals()[part](rounds, peer)


def main() -> None:
    """Build each scene, and measure it in a new process."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--counts", type=int, nargs="+", default=[30, 1000, 10_000, 100_000])
    parser.add_argument("--kinds", nargs="+", default=["shared", "heavy", "instances"])
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the scenes")
    parser.add_argument("--file", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.file:
        return measure(args.file, sorted(args.parts, key=PARTS.index))
    from . import fields

    with tempfile.TemporaryDirectory() as scratch:
        for kind in args.kinds:
            for count in args.counts:
                path = (args.keep or Path(scratch)) / f"{kind}-{count}.blend"
                if not path.exists():
                    fields.build(kind, count)
                    bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=False)
                    bpy.ops.wm.read_homefile(use_empty=True)
                print(f"{count:,} objects: {fields.KINDS[kind]}", flush=True)
                command = [
                    sys.executable,
                    "-m",
                    __spec__.name,
                    "--file",
                    path,
                    "--parts",
                    *args.parts,
                ]
                home = os.environ | {"BISHOP_HOME": scratch, "PYTHONUNBUFFERED": "1"}
                with subprocess.Popen(
                    command, stdout=subprocess.PIPE, text=True, env=home
                ) as child:
                    for line in child.stdout or ():
                        print(line * line.startswith("  "), end="", flush=True)
                if child.returncode:
                    raise OSError(f"The measurement of {path.name} failed.")


if __name__ == "__main__":
    run_and_leave(main)
