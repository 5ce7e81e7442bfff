"""Each line of sentences.txt, and what the conversation adds to a description."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from bishop_voice.bishop.grounding.resolution import Context
from bishop_voice.bishop.grounding.resolver import MAX_WORDS, Resolver
from bishop_voice.tests.descriptions.stages import CONES, STAGES, stage, thing

RESOLVER = Resolver()


def _lines():
    scene = ""
    for line in Path(__file__).with_name("sentences.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            scene = line.strip("[]")
        elif line and not line.startswith("#"):
            yield scene, *line.split(" = ")


def answer(text, scene, **context):
    found = RESOLVER.resolve(text, scene, Context(**context))
    names = {scene.name(row).replace(" ", "_") for row in found.chosen}
    return names or {{"ambiguous": "ask", "none": "none"}[found.status]}


def ids(scene, *names):
    return tuple(int(scene.ids[scene.names.names.index(name)]) for name in names)


@pytest.mark.parametrize(("scene", "text", "expected"), list(_lines()))
def test_sentence(scene, text, expected):
    assert answer(text, STAGES[scene]) == set(expected.split())


def test_pronouns_mean_the_last_things():
    scene = STAGES["cones"]
    assert answer("it", scene, last=ids(scene, "G2")) == {"G2"}
    assert answer("them", scene, last=ids(scene, "G2", "G3")) == {"G2", "G3"}
    assert answer("the left one of those", scene, last=ids(scene, "G1", "G3")) == {"G1"}
    assert answer("the green cone behind them", scene, last=ids(scene, "P1", "P2")) == {"G1"}
    assert answer("it", scene) == {"none"}


def test_this_is_under_the_pointer_before_it_is_the_last_thing():
    scene = replace(STAGES["cones"], pointed=3)
    assert answer("this", scene, last=ids(scene, "G1")) == {"G2"}
    assert answer("this green cone", scene) == {"G2"}


def test_the_other_one_leaves_out_the_last():
    scene = STAGES["room"]
    assert answer("the other chair", scene, last=ids(scene, "Chair.001")) == {"Chair.002"}


def test_a_removed_thing_still_serves_as_a_landmark():
    scene = stage([cone for cone in CONES if cone["name"] != "G2"])
    gone = {"last": (99,), "gone": np.array([-6, -4, 0.5])}
    assert answer("the green cone to the right of that one", scene, **gone) == {"G5"}
    assert answer("it", scene, **gone) == {"none"}


def test_an_answer_chooses_among_the_candidates():
    scene = STAGES["cones"]
    among = ids(scene, "G1", "G3", "P3")
    assert answer("the left one", scene, among=among) == {"G1"}
    assert answer("purple", scene, among=among) == {"P3"}
    assert answer("behind the pair", scene, among=among) == {"G1"}


def test_hidden_things_are_meant_only_when_asked_for():
    scene = STAGES["room"]
    scene = replace(scene, hidden=np.array([name == "Jeep" for name in scene.names.names]))
    assert "unhide" in RESOLVER.resolve("the jeep", scene).reason
    assert answer("the jeep", scene, hidden=True) == {"Jeep"}


def test_what_is_in_sight_beats_what_is_not():
    scene = stage([thing("Chair.001", 0, 0), thing("Chair.002", 60, 0)])
    assert answer("the chair", scene) == {"Chair.001"}
    assert answer("all the chairs", scene) == {"Chair.001", "Chair.002"}
    assert answer("the chair", stage([thing("Chair.002", 60, 0)])) == {"Chair.002"}


def test_a_result_explains_itself():
    scene = STAGES["cones"]
    found = RESOLVER.resolve("um, the green cone that's behind the pair", scene)
    assert found.reading == "the green cone behind the pair (P1, P2)"
    assert [scene.name(row) for row in found.landmarks] == ["P1", "P2"]
    assert found.relations[0][:2] == ("behind", found.chosen[0])
    assert len(found.ranked) > 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [("the piano", '"piano"'), ("the red cone", '"red"'), ("the cone near the sofa", '"sofa"')],
)
def test_a_failure_names_the_words_that_matched_nothing(text, cause):
    assert cause in RESOLVER.resolve(text, STAGES["cones"]).reason


@pytest.mark.parametrize("text", ["the", "the cone behind", "the cone between the pair and"])
def test_a_description_that_stops_short_says_so(text):
    found = RESOLVER.resolve(text, STAGES["cones"])
    assert not found.complete
    assert not found.chosen


def test_a_question_about_groups_offers_whole_groups():
    places = [(-6, 0), (-4.8, 0), (5, 0), (6.2, 0)]
    found = RESOLVER.resolve("the pair", stage([thing("Cone", x, y) for x, y in places]))
    assert sorted(found.options) == [(0, 1), (2, 3)]


def test_limits_are_refused():
    scene = STAGES["cones"]
    assert "words long" in RESOLVER.resolve("cone " * (MAX_WORDS + 1), scene).reason
    assert "characters long" in RESOLVER.resolve("x" * 10**6, scene).reason
    assert "mentions over" in RESOLVER.resolve("a cone" + " near a cone" * 30, scene).reason
    assert RESOLVER.resolve("the cone", stage([])).reason == "The scene is empty."


def test_names_in_any_script_can_be_typed():
    scene = stage([thing("椅子", 0, 0), thing("Стол.001", 3, 0), thing("Cafe\u0301", -3, 0)])
    assert answer("椅子", scene) == {"椅子"}
    assert answer("the стол", scene) == {"Стол.001"}
    assert answer("café", scene) == {"Cafe\u0301"}


@pytest.mark.parametrize(
    ("phrase", "holds"),
    [("to the left of", True), ("left", True), ("right of", False), ("in front of", False)],
)
def test_judging_a_preposition(phrase, holds):
    assert (RESOLVER.judge(phrase, STAGES["cones"], 0, 1) >= 0.5) == holds


@pytest.mark.parametrize(
    ("name", "yes", "no"),
    [
        ("lanternGlass", "lantern", "lamp post"),
        ("lampSquareTable", "lamp", "table"),
        ("AppleTree", "tree", "apple"),
        ("tree_oak", "tree", "pine"),
        ("Gun", "rifle", "sword"),
        ("Can_Red", "tin can", "trash can"),
        ("Bear", "animal", "teddy bear"),
        ("Finish", "finish line", "finish flag"),
        ("office_drawers", "drawer unit", "drawer handle"),
        ("chaise.002", "chair", "table"),
    ],
)
def test_which_word_of_a_name_says_what_a_thing_is(name, yes, no):
    scene = stage([thing(name, 0, 0), thing("Piano", 3, 0)])
    assert answer(f"the {yes}", scene) == {name}
    assert answer(f"the {no}", scene) <= {"ask", "none"}
