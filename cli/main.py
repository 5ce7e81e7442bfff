"""The `bishop` command. Each subcommand is a module with `configure` and `run`."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

COMMANDS = {
    "demo": "hear a recording, select a cone, and save a picture of the result",
    "install": "build the add-on for this machine and install it in Blender",
    "build": "build extension zips and a static extension repository",
    "resolve": "resolve descriptions against stored scenes",
    "judge": "score how well prepositions apply in stored scenes",
    "listen": "run the open-microphone pipeline on a stored scene",
    "train": "train the model that finds things by their looks",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand and return the exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(
        prog="bishop", description="Talk to Blender about what you see."
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if arguments[:1] == [name]:  # the others' imports would only slow the start
            module = importlib.import_module(f".{name}", __package__)
            module.configure(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(arguments)
    try:
        return args.run(args)
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again on its last flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError) as error:
        print(f"bishop {args.command}: {_plainly(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _plainly(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


if __name__ == "__main__":
    sys.exit(main())
