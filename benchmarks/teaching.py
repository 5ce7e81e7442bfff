"""Time to teach with many examples stored, and time to score many pairs."""

import itertools
import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import bishop_voice
import bpy
import numpy as np
from bishop_voice.bishop.learning.lessons import Example
from bishop_voice.bishop.learning.memory import Memory
from bishop_voice.tests.learning.places import PLACES, placed, scene_of
from bishop_voice.tests.support import studio

WORDS = ("on", "in", "against", "above", "under")


def milliseconds(work: Callable[[], object], times: int = 15) -> list[float]:
    """Return how long each of several calls takes."""
    taken = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        taken.append(1000 * (time.perf_counter() - start))
    return taken


def teaching(word: str, stored: int) -> str:
    """Time whole typed lessons in Blender: parsing, measuring, saving, regrowing and reporting."""
    draw = random.Random(0)
    with tempfile.TemporaryDirectory() as home:
        os.environ["BISHOP_HOME"] = home
        earlier, examples = Memory(Path(home)), []
        for place in draw.choices(PLACES, k=stored):
            holds = (place in ("on top", "inside")) != (draw.random() < 0.1)  # a tenth are wrong
            facts = earlier.measure(word, placed(place, draw), 0, 1)
            examples.append(Example(word=word, holds=holds, figure="a", ground="b", facts=facts))
        earlier.file.add(*examples)
        bishop_voice.register()
        studio.build()
        bpy.ops.bishop.say(text="select the mug")
        things = itertools.cycle(("mug", "vase", "laptop", "lamp", "sofa"))
        used = time.process_time()
        first, *taken = milliseconds(
            lambda: bpy.ops.bishop.say(text=f"learn that the {next(things)} is {word} the table"),
            16,
        )
        cpu = 1000 * (time.process_time() - used) / 16
        assert len(earlier.examples(word)) == stored + 16
        bishop_voice.unregister()
    figures = statistics.median(taken), max(taken), first, cpu
    return f"{word:8}{stored:8}" + "".join(f"{figure:10.1f}" for figure in figures)


def scoring(count: int) -> str:
    """Time each word on that many pairs in a yard of piled blocks, a third with the floor."""
    draw, side = np.random.default_rng(0), int((count / 2) ** 0.5) + 1
    blocks = [
        ("block", (2.0 * (n // 2 % side), 2.0 * (n // 2 // side), 0.5 + n % 2), (1, 1, 1), n)
        for n in range(count)
    ]
    scene = scene_of(("floor", (side, side, 0), (3 * side, 3 * side, 0)), *blocks)
    figures = np.arange(1, count + 1)
    grounds = np.where(figures % 3, np.clip(figures + draw.integers(-3, 3, count), 0, count), 0)
    memory = Memory()
    taken = (milliseconds(lambda w=w: memory.score(w, scene, figures, grounds), 7) for w in WORDS)
    return f"{count:8}" + "".join(f"{statistics.median(one):10.2f}" for one in taken)


def main() -> None:
    """Print both tables, in milliseconds."""
    print(f"{'word':8}{'stored':>8}{'median':>10}{'worst':>10}{'first':>10}{'mean CPU':>10}")
    for word, stored in (
        ("blick", 6),
        ("blick", 40),
        ("blick", 1000),
        ("on", 1000),
        ("near", 1000),
    ):
        print(teaching(word, stored))
    print(f"\n{'pairs':>8}" + "".join(f"{word:>10}" for word in WORDS))
    for count in (100, 1000, 10_000, 100_000):
        print(scoring(count))


if __name__ == "__main__":
    main()
