"""What looks cost through `bishop.say`: for each new thing, afterwards, and when names answer.

uv run python -m benchmarks.looks_speed

The peer is the same command in the same scene with looks switched off.
"""

import statistics
import time

import bishop_voice
import bpy
import numpy as np
from bishop_voice.blender_addon import reader, session
from bishop_voice.blender_addon.looks import service
from bishop_voice.blender_addon.looks.library import read_index
from bishop_voice.blender_addon.looks.looking import Looking
from bishop_voice.tests.support import blender
from bishop_voice.tests.support.unnamed import add_made, line_up

from .looks_folds import DATA

THINGS = 60


def timed(text: str) -> float:
    """Return the milliseconds that an utterance takes."""
    start = time.perf_counter()
    bpy.ops.bishop.say(text=text)
    return 1000 * (time.perf_counter() - start)


def ticks() -> str:
    """Look at everything as a window's timer would, and describe the work on Blender's thread."""
    scene, taken = reader.snapshot(), []
    service.gallery().touch()
    looking = Looking(scene, scene.ids[scene.whole < 0].tolist(), service.gallery(), service.studio)
    while not looking.finished:
        start = time.perf_counter()
        waiting = looking.advance(service.SLICE)
        taken.append(1000 * (time.perf_counter() - start))
        time.sleep(0.01 * waiting)
    return f"longest tick {max(taken):.0f} ms"


def afterwards(noun: str) -> None:
    """Time a command that looks answer, and one that a name answers, with looks on and off."""
    print(f"  again: {statistics.median(timed(f'select the {noun}') for _ in range(9)):.1f} ms")
    blender.add("cube", "Plinth", at=(0, -3, 0))
    times: dict[object, list[float]] = {service: [], None: []}
    for looks in [None, service] * 25:
        session.configure(looks=looks)
        times[looks].append(timed("select the plinth"))
    on, off = map(statistics.median, times.values())
    print(f"  by name: {on:.2f} ms, against {off:.2f} ms without looks ({on / off:.2f}x)")


def main() -> None:
    bishop_voice.register()
    rng, index = np.random.default_rng(0), read_index(DATA / "models")
    paths = [DATA / "models" / index[at]["file"] for at in rng.permutation(len(index))]
    line_up(paths[:10], rng)
    timed("select the leftmost thing")
    print(f"10 new things, starting the child: {timed('select the chair'):.0f} ms")
    line_up(paths[10 : 10 + THINGS], rng)
    timed("select the leftmost thing")
    print(f"{THINGS} new things: {timed('select the chair') / THINGS:.0f} ms each")
    afterwards("chair")
    line_up(paths[100 : 100 + THINGS], rng)
    print(f"{THINGS} new things between redraws: {ticks()}")

    for levels in (4, 5):
        blender.reset()
        heavy = blender.add("monkey", "Object")
        heavy.modifiers.new("Subdivision", "SUBSURF").levels = levels
        timed("select the leftmost thing")
        start, longest = time.perf_counter(), ticks()
        taken = 1000 * (time.perf_counter() - start)
        print(f"One new thing of {984 * 4**levels:,} triangles: {taken:.0f} ms, {longest}")

    blender.reset(eye=(0, -150, 100))
    nouns = ("bottle", "bench", "tree", "barrel", "house")
    kinds = [add_made(noun, (0, 0, 0), "Object").data for noun in nouns]
    for at in range(10_000):
        place = (2 * (at % 100 - 50), 2 * (at // 100 - 50), 0)
        blender.link(f"Object.{at:05}", kinds[at % 5], place).rotation_euler.z = at
    add_made("ladder", (1, 1, 0), "Cube")
    timed("select the leftmost thing")
    print(f"10,000 copies of 5 things: {timed('select the ladder'):.0f} ms; {ticks()}")
    afterwards("ladder")
    bishop_voice.unregister()


if __name__ == "__main__":
    main()
