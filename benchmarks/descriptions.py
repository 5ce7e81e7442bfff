"""Accuracy and speed of understanding descriptions.

uv run python -m benchmarks.descriptions            the lexicon as it is
uv run python -m benchmarks.descriptions --fit      leave scenes out, then write fitted.toml
"""

import argparse
import json
import time
from collections.abc import Callable, Sequence

import numpy as np
from bishop_voice.bishop.grounding.resolution import Resolution
from bishop_voice.bishop.grounding.resolver import Resolver
from bishop_voice.lexicon.loader import FOLDER

from . import corpora
from .corpora import Case
from .fitting import Fitter, resolver_with
from .stepwise import first_choice

FOLDS = 4  # of scenes, for the model-written sets
Results = list[tuple[Case, Resolution]]


def resolved(cases: Sequence[Case], resolver: Resolver) -> Results:
    """Return each case with its result."""
    return [(case, resolver.resolve(case.text, case.scene, case.context)) for case in cases]


def report(title: str, results: Results, extra: str = "") -> None:
    """Print how often the first choice was right, how often it acted, and how well."""
    first = [found.ranked[:1] == (case.target,) for case, found in results]
    acted = [found.chosen == (case.target,) for case, found in results if found.chosen]
    print(
        f"{title:28} {len(results):4} cases  first {np.mean(first):6.1%}"
        f"  acts {len(acted) / len(results):6.1%}"
        f"  right when acting {sum(acted) / max(len(acted), 1):6.1%}  {extra}"
    )


def _chance(case: Case) -> float:
    """Return the chance of a guess among the things of the target's colour."""
    return 1 / np.all(case.scene.rgb == case.scene.rgb[case.target], axis=1).sum()


def report_blocks(results: Results) -> None:
    """Report the rated cases, beside one human listener and a guess within the colour."""
    rated = [(case, found) for case, found in results if case.human is not None]
    parts: dict[str, Callable[[Case], bool]] = {
        "blocks": lambda case: True,
        "  five scenes that were read": lambda case: case.source not in corpora.UNREAD,
        "  two scenes left unread": lambda case: case.source in corpora.UNREAD,
    }
    for title, belongs in parts.items():
        part = [(case, found) for case, found in rated if belongs(case)]
        human = np.mean([case.human for case, _ in part if case.human is not None])
        report(
            title, part, f"human {human:.1%}  chance {np.mean([_chance(c) for c, _ in part]):.1%}"
        )


def report_viewport(results: Results) -> None:
    """Report the cones by strategy beside the stepwise ablation, then the rooms."""
    resolver = Resolver()
    cones = [(case, found) for case, found in results if case.strategy]
    for strategy in ("", *sorted({case.strategy for case, _ in cones})):
        part = [(case, found) for case, found in cones if strategy in ("", case.strategy)]
        stepwise = np.mean([first_choice(resolver, case) == case.target for case, _ in part])
        report(f"  {strategy}" if strategy else "cones", part, f"step by step {stepwise:.1%}")
    report(
        "stacked blocks and rooms", [(case, found) for case, found in results if not case.strategy]
    )


def left_out(fitter: Fitter, folds: Sequence[int]) -> Results:
    """Return each case's result under parameters fitted without its fold."""
    results: Results = []
    for fold in sorted(set(folds)):
        held = np.array(folds) == fold
        resolver = resolver_with(fitter.setting, fitter.fit(~held))
        results += resolved([c for c, out in zip(fitter.cases, held, strict=True) if out], resolver)
    return results


def fit(settings: dict[str, list[Case]]) -> None:
    """Report with scenes left out, then fit to everything and store the result in the lexicon."""
    lines = ["# Written by `uv run python -m benchmarks.descriptions --fit`. See parameters.toml."]
    for setting, cases in settings.items():
        fitter = Fitter(setting, cases)
        scenes = sorted({case.source for case in cases})
        count = len(scenes) if setting == "facing" else FOLDS
        results = left_out(fitter, [scenes.index(case.source) % count for case in cases])
        (report_blocks if setting == "facing" else report_viewport)(results)
        fitted = fitter.fit(np.ones(len(cases), bool))
        moved = {key: v for key, v in fitted.items() if abs(v - fitter.start[key]) > 0.02 * v}
        lines += ["", f"[{setting}]", *(f"{json.dumps(key)} = {v:.3g}" for key, v in moved.items())]
    (FOLDER / "fitted.toml").write_text("\n".join(lines) + "\n", "utf-8")


def timing(cases: Sequence[Case]) -> None:
    """Print the time from text to result, each case once, on a new resolver."""
    resolver, times = Resolver(), []
    for case in cases:
        start = time.perf_counter()
        resolver.resolve(case.text, case.scene)
        times.append(1000 * (time.perf_counter() - start))
    print(
        "blocks, text to result: median {:.1f} ms, 95th percentile {:.1f} ms".format(
            *np.percentile(times, [50, 95])
        )
    )


def main() -> None:
    """Run the benchmark."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--fit", action="store_true", help="fit the parameters (about ten minutes)")
    settings = {"viewport": corpora.cones() + corpora.rooms(), "facing": corpora.blocks()}
    if parser.parse_args().fit:
        fit(settings)
    else:
        report_viewport(resolved(settings["viewport"], Resolver()))
        report_blocks(resolved(settings["facing"], Resolver()))
    timing(settings["facing"])


if __name__ == "__main__":
    main()
