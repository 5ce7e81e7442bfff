"""Finding things by looks through `bishop.say`, in real files whose names have been removed.

uv run python -m benchmarks.looks_scenes [--imports 12]

The answers are model-labelled, from the files' own names. One room is by an author of the
training models, so it is tested with a model that was trained without them. Then each author's
models are imported ten at a time, at any size and turn, and tested likewise.
"""

import argparse
import re
from collections import Counter

import bishop_voice
import bpy
import numpy as np
from bishop_voice.bishop.looks.model import Model, shipped_model
from bishop_voice.bishop.looks.recognition import Recogniser
from bishop_voice.blender_addon import reader, session
from bishop_voice.blender_addon.looks import service
from bishop_voice.blender_addon.looks.library import read_index
from bishop_voice.tests.support.unnamed import line_up, remove_names

from .looks import table
from .looks_folds import DATA, askable, authors, fold

# For each file: a word, and the original names of the things that it fits.
ANSWERS = {
    "room_RW1": {
        "chair": "Chair", "table": "^Table", "bookshelf": "Bookshelf", "book": "Book ",
        "box": "Cardbox", "laptop": "Laptop", "picture": "Picture", "ceiling fan": "Fan",
        "lamp": "Ceiling Light", "wall": "Wall",
    },
    "morse_apartment": {
        "armchair": "armchair|PELLO", "bed": "bed", "rug": "carpet", "chair": "chair",
        "chest of drawers": "chest|drawer_block", "bookcase": "BILLY|Shelf", "lamp": "orgel|RUTBO",
        "coffee table": "low_table", "plant": "Plant", "sofa": "sofa", "desk": "office_desk",
        "table": "table|console|desk",
    },
    "morse_sandbox": {"stool": "Stool", "fence": "fence", "ramp": "Jump", "screen": "Screen"},
    "armory_race_track": {
        "tree": "Tree", "bush": "Bush", "rock": "Rock", "car": "Jeep", "tyre": "Torus",
    },
}  # fmt: skip
ABSENT = """
toilet bathtub bicycle banana bottle fridge barrel tent sword pizza cactus train ladder mug piano
""".split()  # noqa: SIM905


def use(model: Model) -> None:
    """Have the add-on use another model."""
    usual = service.recogniser()
    service.state.recogniser = Recogniser(model, usual.nouns, usual.lessons)


def say(noun: str) -> tuple[list[int], list[int]]:
    """Ask for a thing. Return the ids that were selected, and those selected or offered."""
    session.reset()
    bpy.ops.bishop.say(text=f"select the {noun}")
    outcome = session.history[-1]
    chosen = list(outcome.targets) if outcome.kind == "command" else []
    return chosen, chosen or list(outcome.candidates if outcome.kind == "question" else ())


def judge(noun: str, right: set[int], absent: str) -> Counter:
    """Ask for a thing that is there, whose objects are `right`, and for one that is not."""
    chosen, offered = say(noun)
    fits = [reader.objects(thing)[0].session_uid in right for thing in offered]
    wrongly, guessed = say(absent)
    return Counter(
        {
            "asked": 1,
            "selected, or offered first": fits[:1] == [True],
            "selected, or offered at all": any(fits),
            "selected outright": bool(chosen) and all(fits),
            "another selected outright": bool(chosen) and not all(fits),
            "absent: selected outright": bool(wrongly),
            "absent: refused": not guessed,
        }
    )


def real(name: str) -> Counter:
    """Ask for each kind of thing in a file."""
    bpy.ops.wm.open_mainfile(filepath=str(DATA / "scenes" / f"{name}.blend"), use_scripts=False)
    reader.snapshot()
    right = {
        noun: {
            part.session_uid
            for obj in bpy.context.view_layer.objects
            if re.search(pattern, obj.name)
            for part in reader.objects(obj.session_uid)
        }
        for noun, pattern in ANSWERS[name].items()
    }
    remove_names()
    use(fold("spatialscenes") if name == "room_RW1" else shipped_model())
    totals, missed = Counter(), []
    for noun in right:
        for absent in ABSENT:
            totals.update(counts := judge(noun, right[noun], absent))
        missed += [noun] * (not counts["selected, or offered first"])
    print(f"{name}: {len(right) - len(missed)} of {len(right)} first; missed {missed}")
    return totals


def imported(author: str, rounds: int) -> Counter:
    """Ask for each thing in rows of ten models with different nouns."""
    rng, totals, known = np.random.default_rng(0), Counter(), askable(author)
    own = [entry for entry in read_index(DATA / "models") if entry["author"] == author]
    for _ in range(rounds):
        shuffled = [own[at] for at in rng.permutation(len(own))]
        row = list({entry["noun"]: entry for entry in shuffled[::-1]}.values())
        row = sorted(row, key=shuffled.index)[:10]
        models = line_up([DATA / "models" / entry["file"] for entry in row], rng)
        use(fold(author))
        lacking = sorted(known & {e["noun"] for e in own} - {entry["noun"] for entry in row})
        for entry, objects in zip(row, models, strict=True):
            if entry["noun"] in known:
                right = {obj.session_uid for obj in objects}
                totals.update(judge(entry["noun"], right, str(rng.choice(lacking))))
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--imports", type=int, default=12, help="rows of ten for each author")
    args = parser.parse_args()
    bishop_voice.register()
    try:
        table({name[:14]: real(name) for name in ANSWERS})
        if args.imports:
            table({author: imported(author, args.imports) for author in authors()})
    finally:
        bishop_voice.unregister()


if __name__ == "__main__":
    main()
