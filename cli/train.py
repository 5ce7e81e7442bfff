"""`bishop train`: draws the named models, and trains the model that finds things by looks."""

import argparse
import json
import time
from pathlib import Path

from tqdm import tqdm

from ..bishop.looks.model import SHIPPED
from ..bishop.looks.training.examples import MADE, Example
from ..bishop.looks.training.fitting import Settings, train
from ..bishop.looks.training.gathering import gather, read_examples, save_examples
from ..speech.fetching import staged


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    usual = Settings()
    parser.add_argument("models", type=Path, help="a folder of glTF files with an index.jsonl")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="default: the shipped weights")
    parser.add_argument("--alpha", type=float, default=usual.alpha, help="the textual loss's share")
    parser.add_argument("--steps", type=int, default=usual.steps, help="batches to train on")
    parser.add_argument("--examples", type=Path, help="keep the vectors here, or reuse them")


def examples_of(models: Path, kept: Path | None) -> list[Example]:
    """Return the examples in `kept`; or else draw them from the models, and keep them there."""
    if kept and kept.exists():
        return read_examples(kept)
    try:
        from ..blender_addon.looks.library import read_index, read_specimens
    except ModuleNotFoundError as error:
        raise OSError(f"Training needs {error.name}. Install Bishop with its bpy extra.") from error
    from ..blender_addon.looks.models import load_encoder

    index = read_index(models)
    if len({entry["author"] for entry in index} - {MADE}) < 2:
        raise ValueError(f"{models} needs models by two authors, so that each can test the other.")
    specimens = list(tqdm(read_specimens(models, index), "Importing", len(index), unit=" models"))
    examples = gather(specimens, load_encoder(), lambda all: tqdm(all, "Drawing", unit=" models"))
    if kept:
        with staged(kept) as draft:
            save_examples(examples, draft)
    return examples


def run(args: argparse.Namespace) -> int:
    """Train, write the weights, and print what was made."""
    if not 0 <= args.alpha < 1 or args.steps < 1:
        raise ValueError("--alpha must be from 0 to under 1, and --steps at least 1.")
    if args.out.is_dir():
        raise ValueError(f"{args.out} is a folder. Give --out the name of a file.")
    start = time.monotonic()
    with staged(args.out) as draft:
        examples = examples_of(args.models, args.examples)
        settings = Settings(alpha=args.alpha, steps=args.steps)
        model = train(examples, settings, lambda steps: tqdm(steps, "Training", unit=" steps"))
        model.save(draft)
    made = {"weights": str(args.out), "bytes": args.out.stat().st_size, "examples": len(examples)}
    made |= {"nouns": len(model.nouns), "seconds": round(time.monotonic() - start)}
    print(json.dumps(made))
    return 0
