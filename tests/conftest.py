"""Set-up that every test shares."""

import atexit
import os
import re
import sys
from functools import cache
from pathlib import Path

os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import HealthCheck, settings

SHARED = Path(__file__).resolve().parents[2] / "shared"
USES_BPY = re.compile(r"^\s*(import bpy|from .*(support\.blender|blender_addon))", re.MULTILINE)

settings.register_profile(
    "bishop",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("bishop")


@pytest.fixture(scope="session", autouse=True)
def _session_home(tmp_path_factory):
    """Keep fixtures that outlive one test out of the real user's data too."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BISHOP_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty user data folder for this test alone."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("BISHOP_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared():
    """The folder of outside test data, beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("needs the outside test data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def profile(tmp_path_factory):
    """The preferences of a real Blender in which the built zip is installed."""
    from bishop_voice.tests.support.window import Profile, missing

    if lacking := missing():
        message = f"needs {', '.join(lacking)}; `sudo .ci/setup` installs them"
        if os.environ.get("BISHOP_REQUIRE_WINDOW"):
            pytest.fail(message)
        pytest.skip(message)
    return Profile(tmp_path_factory.mktemp("profile")).install()


@pytest.fixture(scope="module")
def window(profile):
    """That Blender in a window, with a virtual microphone."""
    from bishop_voice.tests.support.window import Window

    with Window(profile) as opened:
        yield opened


@cache
def _uses_bpy(path):
    return bool(USES_BPY.search(path.read_text(encoding="utf-8")))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark what needs a real Blender, and what must run again on each version of bpy."""
    for item in items:
        if "profile" in item.fixturenames:
            item.add_marker(pytest.mark.window)
        elif _uses_bpy(item.path):
            item.add_marker(pytest.mark.bpy)


def pytest_sessionfinish(exitstatus):
    """Skip the interpreter's own shutdown, in which the bpy module can hang."""
    if "bpy" in sys.modules:
        atexit.register(_leave, int(exitstatus))


def _leave(status):
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)
