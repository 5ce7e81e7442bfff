"""Edits are tested as they are used: said to the session, in the studio."""

import pytest
from bishop_voice.tests.session.conftest import say

__all__ = ["say"]


@pytest.fixture
def do(say):
    """Return a function that says utterances, all of which must be carried out."""

    def run(utterances):
        for text in utterances.split(" / "):
            outcome = say(text)
            assert outcome.kind == "command", f"{text}: {outcome.message}"
        return outcome.message

    return run


@pytest.fixture
def refusal(say):
    """Return a function that says what must be refused and change nothing, and gives the reason."""
    from bishop_voice.tests.support.states import scene_state

    def run(text):
        before = scene_state()
        outcome = say(text)
        assert outcome.kind == "refusal", outcome.message
        assert scene_state() == before
        return outcome.message

    return run
