"""`bishop build`: extension zips, and the repository listing beside them."""

import argparse
import json
import sys
from pathlib import Path

from .release.archive import build_zip
from .release.repository import write_index
from .release.wheels import PLATFORMS, PYTHONS, Target


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "--platform", action="append", choices=PLATFORMS, help="may be repeated (default: all)"
    )
    parser.add_argument(
        "--python",
        action="append",
        choices=PYTHONS,
        help="Blender's Python: 3.11 up to Blender 5.0, then 3.13 (default: both)",
    )
    parser.add_argument(
        "--out", type=Path, default=Path("dist"), metavar="DIR", help="(default: dist)"
    )


def run(args: argparse.Namespace) -> int:
    """Build each zip, printing a line for it."""
    args.out.mkdir(parents=True, exist_ok=True)
    zips = {}
    for platform in dict.fromkeys(args.platform or PLATFORMS):
        for python in dict.fromkeys(args.python or PYTHONS):
            target = Target(platform, python)
            path = zips[target] = build_zip(target, args.out)
            size = round(path.stat().st_size / 1e6, 1)
            line = {"zip": str(path), "platform": platform, "python": python, "megabytes": size}
            print(json.dumps(line), flush=True)
    index = write_index(zips, args.out)
    print(f"Blender can use {index} as a repository.", file=sys.stderr)
    return 0
