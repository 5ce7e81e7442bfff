"""From the last sound of a command to its selection, with the sound fed in real time.

uv run python -m benchmarks.speech_delay [listen] [window] [parts] [--count 16] [--snr 15]

The last sound is the last sample within 40 dB of the peak. Commands are in synthetic voices.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
from bishop_voice.bishop.dialogue.hearing.stored import StoredHost
from bishop_voice.bishop.scene.files import scene_from_json
from bishop_voice.cli.listen import attune
from bishop_voice.speech.audio import RATE, Samples
from bishop_voice.speech.recogniser import completed
from bishop_voice.tests.support.hearing import ear_for, events, resolver
from bishop_voice.tests.support.spoken import TITLE, cones
from bishop_voice.tests.support.voices import REPORTING_VOICES, in_room, joined, speak, write_wav
from bishop_voice.tests.support.window import Window

from .stock import peers

COMMANDS = (
    TITLE,
    "select the leftmost cone",
    "select the purple cone at the back",
    "select the green cone on the right",
    "please select the green cone that is just behind the pair of purple cones",
)
BETWEEN = 1.3  # seconds of quiet after each command
BLOCK = RATE // 100
BISHOP = [sys.executable, "-c", "from bishop_voice.cli.main import main; exit(main())"]
# Each selection is timed inside Blender, and the sound by when the null sink played it.
BUILD = """
    import time
    from mathutils import Vector
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.delete()
    for cone in {objects!r}:
        bpy.ops.mesh.primitive_cone_add(radius1=0.5, depth=1, location=cone["centre"])
        material = bpy.data.materials.new(cone["name"])
        material.diffuse_color = (*(part**2.2 for part in cone["rgb"]), 1)
        bpy.context.object.data.materials.append(material)
    view = bpy.context.region_data
    view.view_location, view.view_distance = (0, 0, 0), 20
    view.view_rotation = Vector((0, -17, 11)).to_track_quat("Z", "Y")
    bpy.app.driver_namespace["times"] = times = []
    addon("blender_addon.session").observers.append(
        lambda done, times=times, now=time.time: done.kind == "command" and times.append(now())
    )
"""


def recording(count: int, snr: float | None) -> tuple[Samples, list[float]]:
    """Return commands one after another, and the time at which each ends."""
    parts: list[Samples] = [joined(0.5)]
    ends: list[float] = []
    for number in range(count):
        voice = REPORTING_VOICES[number % len(REPORTING_VOICES)]
        parts.append(speak(COMMANDS[number % len(COMMANDS)], voice))
        ends.append(sum(map(len, parts)) / RATE)
        parts.append(joined(BETWEEN))
    sound = joined(*parts)
    return (sound if snr is None else in_room(sound, snr)), ends


def summarise(label: str, ends: list[float], selections: list[float]) -> None:
    """Print the delay to the last selection that each command brought about."""
    after = [[at - end for at in selections if -0.2 < at - end < BETWEEN] for end in ends]
    delays = [1000 * some[-1] for some in after if some]
    print(
        f"{label}: median {statistics.median(delays):.0f} ms, worst {max(delays):.0f} ms, "
        f"{len(delays)} of {len(ends)} commands selected; {[round(delay) for delay in delays]}"
    )


def through_listen(sound: Samples, ends: list[float], folder: Path) -> None:
    (folder / "scenes").write_text(json.dumps(cones()))
    command = [*BISHOP, "listen", str(folder / "scenes"), "--scene", "spoken", "--audio", "-"]
    launched = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        process.stdout.readline()
        began, selections = time.perf_counter(), []

        def collect() -> None:
            for line in process.stdout or ():
                if json.loads(line)["event"] == "command":
                    selections.append(time.perf_counter() - began)

        (collector := threading.Thread(target=collect)).start()
        raw = (np.clip(sound, -1, 1) * 32767).astype("<i2")
        for at in range(0, len(raw), BLOCK):
            time.sleep(max(0.0, began + (at + BLOCK) / RATE - time.perf_counter()))
            process.stdin.write(raw[at : at + BLOCK].tobytes())
            process.stdin.flush()
        process.stdin.close()
        collector.join()
    summarise(f"bishop listen (ready in {began - launched:.2f} s)", ends, selections)


def sound_began(window: Window, path: Path, sound: Samples) -> float:
    """Play a file, and return the wall time of its start, as another recorder heard it."""
    record = ["parec", "-d", "mic.monitor", "--format=s16le", "--channels=1", f"--rate={RATE}"]
    threshold = np.abs(sound).max() / 2
    with subprocess.Popen(
        [*record, "--latency-msec=5"], env=window.environment, stdout=subprocess.PIPE
    ) as tap:
        assert tap.stdout
        tap.stdout.read(RATE)
        player = window.play(path, wait=False)
        while np.abs(np.frombuffer(tap.stdout.read(160), "<i2") / 32768).max() < threshold:
            pass
        began = time.time() - np.argmax(np.abs(sound) >= threshold) / RATE
        tap.terminate()
    player.wait()
    return float(began)


def in_window(sound: Samples, ends: list[float], folder: Path) -> None:
    with Window(size=(800, 600), sidebar=False) as window:
        window.run(BUILD.format(objects=cones()["objects"]))
        launched = time.perf_counter()
        window.listen()
        ready = time.perf_counter() - launched
        began = sound_began(window, write_wav(folder / "commands.wav", sound), sound)
        selections = [at - began for at in window.run("bpy.app.driver_namespace['times']")]
    summarise(f"Blender window (ready in {ready:.2f} s)", ends, selections)


def parts(sound: Samples, ends: list[float]) -> None:
    """Print where the time goes: waiting by the sound's clock, and computing."""
    lines = events(cones(), sound)
    summarise("waiting for quiet alone", ends, [e["at"] for e in lines if e["event"] == "command"])
    host = StoredHost(scene_from_json(cones()), resolver())
    recogniser = attune(ear_for(None), host.scene, resolver()).recogniser
    decoders = {"decoding": lambda clip: completed(recogniser.recognise(clip))} | peers()
    for text in COMMANDS:
        clip = joined(0.3, speak(text, "kristin"), 0.04)
        jobs = {name: (job, clip) for name, job in decoders.items()}
        jobs["parsing"] = (lambda words: host.interpret(words, True, False), text)
        took = []
        for name, (job, given) in jobs.items():
            started = time.perf_counter()
            job(given)
            took.append(f"{name} {1000 * (time.perf_counter() - started):.0f} ms")
        print(f"{len(clip) / RATE:.1f} s, {len(text.split())} words:", ", ".join(took))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ways", nargs="*", default=["listen", "window", "parts"])
    parser.add_argument("--count", type=int, default=16)
    parser.add_argument("--snr", type=float, help="speak in an echoing room with noise")
    args = parser.parse_args()
    sound, ends = recording(args.count, args.snr)
    with tempfile.TemporaryDirectory() as folder:
        if "listen" in args.ways:
            through_listen(sound, ends, Path(folder))
        if "window" in args.ways:
            in_window(sound, ends, Path(folder))
    if "parts" in args.ways:
        parts(sound, ends)


if __name__ == "__main__":
    main()
