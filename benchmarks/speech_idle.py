"""What listening costs while nobody gives a command. Linux only.

uv run python -m benchmarks.speech_idle [window] [hour] [--minutes 60]
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import soundfile
from bishop_voice.bishop.dialogue.hearing.expecting import expected_names
from bishop_voice.bishop.scene.files import scene_from_json
from bishop_voice.speech.audio import RATE
from bishop_voice.speech.ear import Report
from bishop_voice.speech.process.client import Child
from bishop_voice.speech.process.messages import Expect, Listen
from bishop_voice.tests.support.hearing import resolver
from bishop_voice.tests.support.spoken import studio, studio_talk
from bishop_voice.tests.support.voices import in_room, joined, noise, speak, write_wav
from bishop_voice.tests.support.window import Window

SCRIPT = Path(__file__).resolve().parents[1] / "blender_addon" / "listening" / "child.py"
TIME_TICKS = """
    import time
    listening = addon("blender_addon.listening")
    bpy.app.timers.unregister(listening.tick)
    bpy.app.driver_namespace["ticks"] = ticks = []

    def timed(tick=listening.tick, ticks=ticks, clock=time.perf_counter):
        began = clock()
        wait = tick()
        ticks.append(clock() - began)
        return wait

    bpy.app.timers.register(timed)
    listening._live.child.pid
"""


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int, kind: str = "VmRSS") -> int:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) // 1024 for line in lines if line.startswith(kind)), 0)


def in_window(folder: Path, seconds: int = 20) -> None:
    with Window(size=(800, 600), sidebar=False) as window:
        window.screenshot(folder / "drawn.png")  # so that Blender's own start is over
        for start in ("the first start after installing", "a later start"):
            window.run("addon('blender_addon.listening').stop()")
            began = time.perf_counter()
            window.listen()
            print(f"ready {time.perf_counter() - began:.2f} s after {start}")
        pid = window.run(TIME_TICKS)
        before, began = cpu_seconds(pid), time.perf_counter()
        window.play(write_wav(folder / "fan.wav", noise(seconds * RATE) / 300))
        share = (cpu_seconds(pid) - before) / (time.perf_counter() - began)
        ticks = sorted(1000 * tick for tick in window.run("bpy.app.driver_namespace['ticks']"))
        print(
            f"a quiet fan: the child takes {share:.1%} of a core and {megabytes(pid)} MB; a tick "
            f"takes {statistics.median(ticks):.3f} ms at the median, "
            f"{ticks[len(ticks) * 99 // 100]:.3f} ms at the 99th centile, {ticks[-1]:.2f} at most"
        )


def over_an_hour(folder: Path, minutes: int) -> None:
    """Follow the child's memory through a fan's noise, with three remarks in each minute."""
    path, remarks = folder / "long.wav", zip(studio_talk(), cycle(("rms", "slt", "awb")))
    with soundfile.SoundFile(path, "w", RATE, 1) as file:
        for third in range(3 * minutes):
            remark = speak(*next(remarks))
            file.write(in_room(joined(remark, 20 - len(remark) / RATE), 20, third))
    names = Expect(expected_names(scene_from_json(studio()), resolver()))
    command = [sys.executable, "-I", str(SCRIPT), "", str(folder)]
    child, sizes, peak = Child(command, Listen(recording=str(path)), names), {}, 0
    while not child.ended:
        peak = max(peak, megabytes(child.pid, "VmHWM"))
        size = megabytes(child.pid)
        for message in child.poll():
            if isinstance(message, Report) and message.at < 60 * minutes:
                sizes.setdefault(int(message.at / 6 / minutes), size)
        time.sleep(0.002)
    print(f"MB in the child at each tenth of {minutes} min: {[*sizes.values()]}; peak {peak}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["window", "hour"])
    parser.add_argument("--minutes", type=int, default=60)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if "window" in args.parts:
            in_window(Path(folder))
        if "hour" in args.parts:
            over_an_hour(Path(folder), args.minutes)


if __name__ == "__main__":
    main()
