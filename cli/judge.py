"""`bishop judge`: how well prepositions apply between things in stored scenes."""

import argparse
import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from ..bishop.grounding.resolver import Resolver
from ..bishop.home import user_home
from ..bishop.learning.agreement import kappa
from ..bishop.scene.files import Json, find_scene, read_lines, read_scenes, text_field
from ..bishop.scene.names import fold
from ..bishop.scene.snapshot import Scene


@dataclass(frozen=True)
class Case:
    """One preposition, asked of two things."""

    id: object
    scene: Scene
    figure: int
    preposition: str
    ground: int
    majority: bool | None  # None without answers, and where they are evenly split


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.add_argument("scenes", type=Path, help="JSON Lines, with a scene on each line")
    parser.add_argument(
        "cases", type=Path, help="JSON Lines, each with id, scene, figure, preposition and ground"
    )


def _row(scene: Scene, record: Json, key: str, place: str) -> int:
    name, names = text_field(record, key, place), scene.names.names
    rows = [row for row, other in enumerate(names) if other == name]
    rows = rows or [r for r, other in enumerate(names) if fold(other.strip()) == fold(name.strip())]
    if len(rows) != 1:
        count = f"{len(rows)} things" if rows else "nothing"
        raise ValueError(f"{place}: the scene has {count} called {name!r}, which is the {key}.")
    return rows[0]


def _majority(record: Json, place: str) -> bool | None:
    if record.get("yes") is None and record.get("asked") is None:
        return None
    try:
        yes, asked = float(record["yes"]), float(record["asked"])
    except (KeyError, TypeError, ValueError, OverflowError):
        yes, asked = 1, 0
    if not 0 <= yes <= asked:
        raise ValueError(f'{place}: "yes" and "asked" must be counts, with "yes" the smaller.')
    return None if 2 * yes == asked else 2 * yes > asked


def _cases(args: argparse.Namespace, resolver: Resolver) -> Iterator[Case]:
    scenes = read_scenes(args.scenes)
    words: dict[str, str | None] = {}
    for place, record in read_lines(args.cases):
        text_field(record, "id", place)
        scene = find_scene(scenes, text_field(record, "scene", place), place)
        phrase = text_field(record, "preposition", place)
        if not (word := words.get(phrase) or words.setdefault(phrase, resolver.canonical(phrase))):
            known = ", ".join(sorted(resolver.prepositions()))
            raise ValueError(f"{place}: {phrase!r:.60} is no preposition. Use one of: {known}.")
        figure, ground = (_row(scene, record, key, place) for key in ("figure", "ground"))
        yield Case(record["id"], scene, figure, word, ground, _majority(record, place))


def _summary(name: str, verdicts: list[tuple[bool, bool]]) -> str:
    ours, theirs = zip(*verdicts, strict=True)
    agreed = sum(a == b for a, b in verdicts) / len(verdicts)
    line = f"{name:>12}: agrees with the majority on {agreed:.1%} of {len(verdicts)}"
    return f"{line}, kappa {kappa(ours, theirs):.2f}" if len({*ours, *theirs}) > 1 else line


def run(args: argparse.Namespace) -> int:
    """Print a score for each case, and then how the scores agree with any answers."""
    resolver = Resolver(home=user_home())
    cases = list(_cases(args, resolver))  # so that a fault on any line stops it before any output
    verdicts: dict[str, list[tuple[bool, bool]]] = {}
    for case in tqdm(cases, unit="case", delay=2, disable=None):
        score = round(resolver.judge(case.preposition, case.scene, case.figure, case.ground), 4)
        print(json.dumps({"id": case.id, "score": score}))
        if case.majority is not None:
            verdicts.setdefault(case.preposition, []).append((score >= 0.5, case.majority))
    lines = [_summary(word, found) for word, found in sorted(verdicts.items())]
    if len(verdicts) > 1:
        lines.append(_summary("all", [one for found in verdicts.values() for one in found]))
    print("\n".join([f"Judged {len(cases)} cases.", *lines]), file=sys.stderr)
    return 0
