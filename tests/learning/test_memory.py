"""Learning from a user's examples, and telling what was learned."""

import random
from xml.etree import ElementTree

import pytest
from bishop_voice.bishop.grounding.resolver import Resolver
from bishop_voice.bishop.learning.memory import Memory
from bishop_voice.bishop.learning.sentences import relation_ends
from bishop_voice.bishop.learning.teacher import Teacher
from bishop_voice.tests.learning.places import PLACES, placed, scene_of, score


@pytest.fixture
def teacher(home):
    memory = Memory(home)
    return Teacher(memory, Resolver(memory).canonical)


def teach(teacher, word, holds=(), fails=(), seed=0):
    draw = random.Random(seed)
    for place in (*holds, *fails):
        change = teacher.learn(word, place in holds, placed(place, draw), [0], 1)
    return change


def meaning(teacher, word, scale=1.0):
    """Return the places where a word holds in new scenes, failing if it wavers in any."""
    draw = random.Random(99)
    verdicts = {
        place: {score(teacher.memory, word, placed(place, draw, scale)) >= 0.5 for _ in range(4)}
        for place in PLACES
    }
    assert all(len(found) == 1 for found in verdicts.values()), verdicts
    return {place for place, found in verdicts.items() if True in found}


@pytest.mark.parametrize("seed", range(3))
def test_a_word_with_two_senses_is_learned_from_six_examples(teacher, seed):
    fails = random.Random(seed).sample(PLACES[3:], 4)
    teach(teacher, "blick", ("on top", "inside"), fails, seed)
    for scale in (0.1, 5):
        assert meaning(teacher, "blick", scale) == {"on top", "inside", "adrift inside"}


@pytest.mark.parametrize("place", ["on top", "beneath", "touching"])
def test_one_example_is_enough_to_start(teacher, place):
    teach(teacher, "wug", [place])
    assert meaning(teacher, "wug") == {place}


def test_a_word_with_only_counterexamples_holds_nowhere(teacher):
    teach(teacher, "wug", fails=["on top"])
    assert meaning(teacher, "wug") == set()


def test_a_contradictory_example_is_outvoted_and_pointed_out(teacher):
    teach(teacher, "wug", ["on top"] * 4, ["over", "left"])
    before = score(teacher.memory, "wug", placed("on top", random.Random(5)))
    change = teach(teacher, "wug", fails=["on top"])
    assert "disagree" in change.message
    assert meaning(teacher, "wug") == {"on top"}
    assert score(teacher.memory, "wug", placed("on top", random.Random(5))) < before


def test_words_may_be_synonyms_or_overlap_and_implications_show(teacher):
    teach(teacher, "op", ["on top"], ["over"])
    teach(teacher, "auf", ["on top"], ["left"], seed=1)
    teach(teacher, "en", ["on top", "inside"], ["over", "touching"])
    implied = teacher.memory.implications("op")
    assert {("op", "auf"), ("auf", "op"), ("op", "en")} <= set(implied)
    assert ("en", "op") not in implied


def test_inside_implies_in_but_not_the_reverse():
    implied = Memory().implications("inside")
    assert ("inside", "in") in implied
    assert ("in", "inside") not in implied


def test_teaching_a_built_in_word_changes_only_like_cases_and_can_be_reset(teacher):
    usual = meaning(teacher, "on")
    teach(teacher, "on", ["over"])
    assert meaning(teacher, "on") == usual | {"over"}
    assert "usual meaning again" in teacher.forget(teacher.lessons("on")).message
    assert meaning(teacher, "on") == usual


def test_a_word_that_goes_by_formula_is_adjusted_too(teacher):
    scene = scene_of(
        ("a", (3, 0, 0.5), (1, 1, 1)),
        ("b", (0, 0, 0.5), (1, 1, 1)),
        ("c", (0, 3, 0.5), (1, 1, 1)),
        ("d", (0, -3, 0.5), (1, 1, 1)),
    )
    resolver = Resolver(teacher.memory)
    before = [resolver.judge("behind", scene, row, 1) for row in (0, 2, 3)]
    assert teacher.learn("in back of", True, scene, [0], 1).word == "behind"
    after = [resolver.judge("behind", scene, row, 1) for row in (0, 2, 3)]
    assert before[0] < 0.5 < after[0]
    assert after[1:] == pytest.approx(before[1:], abs=0.05)


def test_a_lesson_can_be_taken_back_and_so_can_forgetting_it(teacher):
    learned = teach(teacher, "wug", ["on top"])
    teacher.forget(teacher.lessons()).revert()
    assert "wug" in teacher.memory.phrases()
    learned.revert()
    assert "wug" not in teacher.memory.phrases()


def test_each_profile_has_its_own_words_and_the_choice_lasts(teacher, home):
    teach(teacher, "wug", ["on top"])
    teacher.use_profile("Dutch")
    teach(teacher, "aan", ["touching"])
    assert Memory(home).phrases() - Memory().phrases() == {"aan"}
    teacher.use_profile("default")
    assert teacher.memory.phrases() - Memory().phrases() == {"wug"}
    assert teacher.memory.file.profiles() == ["default", "dutch"]


@pytest.mark.parametrize("word", ["", "…", "42", "a b c d e f", "x" * 100_000])
def test_what_is_no_word_is_refused(teacher, word):
    with pytest.raises(ValueError, match=r"letter"):
        teach(teacher, word, ["on top"])
    assert not teacher.lessons()


def test_a_tree_reads_as_text_with_counts_a_path_and_folds(teacher):
    teach(teacher, "blick", ("on top", "inside"), ("over", "touching", "left", "beneath"))
    outline = teacher.outline("blick")
    assert outline.text({"enclosed": 1}).splitlines()[0] == "When is it “blick” the other?"
    rows = list(outline.rows({"enclosed": 1}))
    assert sorted(row.counts for row in rows if row.counts) == ["1 for", "1 for", "4 against"]
    assert [row.verdict for row in rows if row.lit][-1] is True
    assert "Does the other enclose it? Yes." in outline.account({"enclosed": 1})
    assert len(list(outline.rows(folded=lambda *_: True))) == len(rows) - 2


def test_the_picture_holds_every_node_and_keeps_text_as_text(teacher, tmp_path):
    teacher.export_tree("on", tmp_path / "on.svg", {"on top": 1})
    picture = ElementTree.parse(tmp_path / "on.svg").getroot()
    boxes = [node for node in picture if node.get("rx")]
    assert len(boxes) == len(list(teacher.memory.tree("on").nodes()))
    assert sum(node.get("stroke-width") == "3" for node in boxes) == 2
    teach(teacher, "<b>上", ["on top"])
    teacher.export_tree("b 上", tmp_path / "new.svg")
    assert "b 上" in "".join(ElementTree.parse(tmp_path / "new.svg").getroot().itertext())


@pytest.mark.parametrize(
    ("rest", "words"),
    [
        ("aan the blue door", ["aan"]),
        ("on top of the table near the door", ["on top of"]),
        ("on top of table", ["on top of"]),
        ("to the left of the lamp", ["to the left of", "to"]),
        ("zig zag it", ["zig", "zig zag"]),
        ("an the wall", ["an"]),
        ("an apple", []),
        ("not on the table", []),
    ],
)
def test_the_word_being_taught_stops_at_the_ground(rest, words):
    said = rest.split()
    ends = relation_ends(said, 0, {"on", "on top of"})
    assert [" ".join(said[:end]) for end in ends] == words
