"""The add-on in real Blender, with one child process for each file of tests."""

import pytest


@pytest.fixture(scope="module")
def enabled():
    from bishop_voice import register, unregister

    register()
    yield
    unregister()


@pytest.fixture
def say(enabled):
    """Return a function that gives `bishop.say` utterances, and returns the last outcome."""
    import bpy
    from bishop_voice.blender_addon import session
    from bishop_voice.tests.support import blender

    def run(*utterances):
        for text in utterances:
            bpy.ops.bishop.say(text=text)
        return session.history[-1]

    session.configure(home=None)  # so that lessons go to this test's own folder
    blender.reset()
    return run
