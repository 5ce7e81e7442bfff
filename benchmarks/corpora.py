"""The sets of descriptions that the resolver is fitted to and measured on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from bishop_voice.bishop.grounding.resolution import Context
from bishop_voice.bishop.scene.files import read_lines, read_scenes
from bishop_voice.bishop.scene.names import Names
from bishop_voice.bishop.scene.snapshot import Scene

DATA = Path(__file__).parent / "data"
BLOCKS = Path(__file__).resolve().parents[2] / "shared" / "data" / "blocks"
# Nobody read these scenes' sentences while writing the lexicon, the grammar or the composers.
UNREAD = frozenset(["blocks-07", "blocks-12"])


@dataclass(frozen=True)
class Case:
    """One description, with its answer."""

    source: str  # the id of its scene
    text: str
    scene: Scene
    target: int
    context: Context
    human: float | None = None  # the share of listeners who found the target
    strategy: str = ""


def _without(scene: Scene, row: int) -> Scene:
    kept = np.delete(np.arange(len(scene)), row)
    fields = ("ids", "centre", "size", "axes", "rgb", "whole", "hidden", "helper", "selected")
    texts = scene.names.names, scene.names.kinds, scene.names.hints
    names = Names(*([text[at] for at in kept] for text in texts))
    return replace(scene, names=names, **{key: getattr(scene, key)[kept] for key in fields})


def read_cases(folder: Path, removing: bool = False) -> Iterator[Case]:
    """Yield a set's cases. With `removing`, each target is gone from its scene afterwards."""
    scenes, contexts = read_scenes(folder / "scenes.jsonl"), {}
    for _, line in read_lines(folder / "cases.jsonl"):
        source = line["scene"]
        scene = scenes[source]
        target = list(scene.names.names).index(line["targets"][0])
        context = contexts.get(source, Context())
        human, strategy = line.get("human_accuracy"), line.get("strategy", "")
        yield Case(source, line["text"], scene, target, context, human, strategy)
        if removing:
            scenes[source] = _without(scene, target)
            contexts[source] = Context(last=(int(scene.ids[target]),), gone=scene.centre[target])


def blocks() -> list[Case]:
    """Return people's descriptions of blocks, addressed to someone across the table."""
    return list(read_cases(BLOCKS))


def cones() -> list[Case]:
    """Return Gorniak and Roy's task: cones described and removed one by one."""
    return list(read_cases(DATA / "cones", removing=True))


def rooms() -> list[Case]:
    """Return short relational descriptions of stacked blocks and furnished rooms."""
    return list(read_cases(DATA / "rooms"))
