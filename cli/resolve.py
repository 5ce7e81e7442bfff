"""`bishop resolve`: descriptions against stored scenes."""

import argparse
import json
import statistics
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..bishop.grounding.resolution import Context
from ..bishop.grounding.resolver import Resolver
from ..bishop.home import user_home
from ..bishop.scene.files import Json, find_scene, read_lines, read_scenes, text_field
from ..bishop.scene.snapshot import Scene


@dataclass(frozen=True)
class Case:
    """One line of the cases file."""

    id: Any
    scene: Scene
    said: str | Path  # text, or a recording
    targets: frozenset[str] | None


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument("scenes", type=Path, metavar="SCENES", help="a scene on each line")
    parser.add_argument("cases", type=Path, metavar="CASES", help="a description on each line")


def _case(record: Json, place: str, scenes: dict[str, Scene], folder: Path) -> Case:
    scene = find_scene(scenes, text_field(record, "scene", place), place)
    if record.get("audio"):
        said = folder / text_field(record, "audio", place).replace("\\", "/")
        if not said.is_file():
            raise ValueError(f"{place}: there is no recording at {said}.")
    else:
        said = text_field(record, "text", place)
    targets = record.get("targets")
    targets = [targets] if isinstance(targets, str) else targets
    if not isinstance(targets, list | None):
        raise ValueError(f'{place}: "targets" must be a list of names.')
    text_field(record, "id", place)
    return Case(
        record["id"], scene, said, None if targets is None else frozenset(map(str, targets))
    )


def _result(case: Case, resolver: Resolver) -> dict[str, Any]:
    text, fault = case.said, ""
    if isinstance(text, Path):
        from .listen import transcribe  # brings in the recogniser, which text does not need

        try:
            text = transcribe(text, case.scene, resolver)
        except ValueError as error:  # one bad recording should not cost the others their results
            text, fault = "", str(error)
    start = time.perf_counter()
    found = resolver.resolve(text, case.scene, Context(spoken=isinstance(case.said, Path)))
    elapsed = time.perf_counter() - start
    return {
        "id": case.id,
        "status": found.status,
        "objects": [case.scene.name(row) for row in found.chosen],
        "ranked": [case.scene.name(row) for row in found.ranked],
        "heard": text,
        "reason": fault or found.reason,
        "reading": found.reading,
        "confidence": round(found.confidence, 3),
        "ms": round(1000 * elapsed, 3),
    }


def _summary(cases: list[Case], results: list[dict[str, Any]]) -> str:
    median = statistics.median(result["ms"] for result in results)
    text = f"{len(results)} cases, median {median:.1f} ms."
    known = [(c.targets, result) for c, result in zip(cases, results, strict=True) if c.targets]
    if not known:
        return text
    first = sum(set(result["ranked"][: len(targets)]) == targets for targets, result in known)
    acted = [set(result["objects"]) == targets for targets, result in known if result["objects"]]
    return (
        f"{text} First choice right in {first} of {len(known)} ({first / len(known):.1%})."
        f" Acted on {len(acted)}, and was right in {sum(acted)}"
        f" ({sum(acted) / max(len(acted), 1):.1%})."
    )


def run(args: argparse.Namespace) -> int:
    """Print a line for each case, then a summary. Both files are checked before any is printed."""
    scenes = read_scenes(args.scenes)
    cases = [
        _case(line, place, scenes, args.cases.parent) for place, line in read_lines(args.cases)
    ]
    if not cases:
        raise ValueError(f"{args.cases} holds no cases.")
    resolver, results = Resolver(home=user_home()), []
    if resolver.trouble:
        raise ValueError(resolver.trouble)
    for case in tqdm(cases, unit="case", delay=2, leave=False, disable=sys.stdout.isatty() or None):
        results.append(_result(case, resolver))
        print(json.dumps(results[-1]), flush=True)
    print(_summary(cases, results), file=sys.stderr)
    return 0
