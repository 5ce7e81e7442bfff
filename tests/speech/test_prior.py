import numpy as np
import pytest
from bishop_voice.bishop.dialogue.hearing.expecting import expected_language, expected_names
from bishop_voice.bishop.scene.files import scene_from_json
from bishop_voice.speech.prior import Counts, History, Prior
from bishop_voice.speech.recogniser import Language
from bishop_voice.tests.support.hearing import resolver
from bishop_voice.tests.support.spoken import record, thing
from hypothesis import given
from hypothesis import strategies as st

WORDS = ["select", "the", "green", "floor", "lamp", "cubes", "behind", "zzz", "two", "<name>", "."]


@pytest.fixture(scope="module")
def prior():
    things = [thing("Cube.001", 0, 0, "red", "cube"), thing("FloorLamp", 2, 0, "red")]
    names = expected_names(scene_from_json(record(things)), resolver(), "Jarvis")
    return Prior(Counts(Language(*expected_language())), names)


def chance(prior, text, history=None):
    found, history = 0.0, history or History()
    for word in text.split():
        found, history = prior.follow(history, word)
    return found


@given(st.lists(st.sampled_from(WORDS), max_size=6), st.booleans())
def test_every_known_word_stays_possible_and_the_chances_are_bounded(prior, words, resumed):
    history = prior.start(words)
    total = prior.running(history if resumed else history.resumes or history)
    assert (np.diff(total) > 0).all() and total[-1] < 1.6


@pytest.mark.parametrize(
    ("likely", "unlikely"),
    [
        ("select the green cube", "select the green sofa"),
        ("select the green block", "select the green sofa"),
        ("select the green cube", "select the green cubes"),
        ("select the pair of cubes", "select the pair of cube"),
        ("select the floor lamp", "select the floor cube"),
        ("jarvis", "sofa"),
    ],
)
def test_the_scene_and_the_grammar_tilt_the_chances(prior, likely, unlikely):
    assert chance(prior, likely) > 2 * chance(prior, unlikely) > 0


def test_a_piece_is_expected_to_go_on_from_the_one_before(prior):
    after = prior.start(["select", "the", "cube", "behind", "the"])
    assert chance(prior, "pair", after) > 10 * chance(prior, "pair")
    assert chance(prior, "select", after) > 0.4 * chance(prior, "select")
