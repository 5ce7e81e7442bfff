"""The session in real Blender, in the studio."""

import pytest


@pytest.fixture
def say():
    """Return a function that says utterances, separated by " / ", and returns the last outcome."""
    from bishop_voice import register, unregister
    from bishop_voice.blender_addon import session
    from bishop_voice.tests.support import studio

    register()
    studio.build()
    yield lambda utterances: [session.say(text) for text in utterances.split(" / ")][-1]
    unregister()
