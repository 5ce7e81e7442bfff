"""The script that the child process runs. It is the one file here that never imports bpy.

Blender's Python starts isolated, and the package's name depends on where it was installed, so
this takes the parent's search path as arguments and loads the package from its folder.
"""

import importlib
import importlib.util
import sys
from pathlib import Path

PACKAGE = "bishop_voice"


def main(module: str, home: str, *search_path: str) -> None:
    """Run `module`, or else a speech worker that also expects the user's own words."""
    sys.path[:] = dict.fromkeys([*search_path, *sys.path])
    spec = importlib.util.spec_from_file_location(
        PACKAGE, Path(__file__).parents[2] / "__init__.py"
    )
    assert spec and spec.loader
    sys.modules[PACKAGE] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)
    if module:
        return importlib.import_module(module, PACKAGE).serve()

    def language() -> object:
        expecting = importlib.import_module(".bishop.dialogue.hearing.expecting", PACKAGE)
        return worker.Language(*expecting.expected_language(Path(home)))

    worker = importlib.import_module(".speech.process.worker", PACKAGE)
    worker.Worker(language).run()


if __name__ == "__main__":
    main(*sys.argv[1:])
