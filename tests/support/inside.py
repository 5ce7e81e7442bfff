"""Runs the tests inside a real Blender, against the add-on installed there.

    blender -b --python tests/support/inside.py -- FOLDER_WITH_PYTEST PYTEST_ARGUMENTS...

Tests import `bishop_voice`; here that name leads to the installed extension's own modules.
"""

import importlib
import importlib.util
import os
import sys
from pathlib import Path

INSTALLED = "bl_ext.user_default.bishop_voice"


class Alias:
    def find_spec(self, name, path=None, target=None):
        if name.partition(".")[0] == "bishop_voice" and importlib.util.find_spec(self.real(name)):
            return importlib.util.spec_from_loader(name, self)
        return None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        sys.modules[module.__name__] = importlib.import_module(self.real(module.__name__))

    def real(self, name):
        return INSTALLED + name.removeprefix("bishop_voice")


def main():
    tools, *arguments = sys.argv[sys.argv.index("--") + 1 :]
    assert INSTALLED in sys.modules, "Bishop is not installed and enabled in this Blender"
    # Only what the zip lacks, such as the tests themselves, comes from the checkout.
    sys.modules[INSTALLED].__path__.append(str(Path(__file__).resolve().parents[2]))
    sys.meta_path.insert(0, Alias())
    sys.path.append(tools)
    import pytest

    status = pytest.main(arguments)
    sys.stdout.flush()
    os._exit(status)


main()
