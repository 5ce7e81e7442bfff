"""Teaching in Blender, through the operators that users call; and the results of Fox's paper."""

import math

import bishop_voice
import bpy
import numpy as np
import pytest
from bishop_voice.bishop.learning.growing import grow_language
from bishop_voice.bishop.learning.primitives import FOX, NAMES
from bishop_voice.blender_addon import session
from bishop_voice.blender_addon.teaching import watching
from bishop_voice.blender_addon.teaching.state import LANGUAGE, memory, shown, teacher
from bishop_voice.tests.learning import furniture
from bishop_voice.tests.support.blender import add, look, reset, selected


@pytest.fixture(autouse=True)
def enabled(home):
    bishop_voice.register()
    reset()
    yield
    bishop_voice.unregister()


def say(*utterances):
    for text in utterances:
        bpy.ops.bishop.say(text=text)
    return session.history[-1]


def do(*utterances):
    for text in utterances:
        outcome = say(text)
        assert outcome.kind == "command", f"{text}: {outcome.message}"
    return outcome.message


def click(*names):
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj.name in names)
    bpy.context.view_layer.objects.active = bpy.data.objects[names[-1]]


def kitchen():
    """The paper's three scenes: a cup on a table, an apple in a bowl, a handle on a door."""
    reset((0, -6, 3), (0, 0, 0.7))
    add("plane", "Floor", (0, 0, 0), 12)
    furniture.table("Table", (-1, 0, 0))
    add("cylinder", "Cup", (-1.3, 0, 0.8), (0.08, 0.08, 0.1))
    furniture.bowl("Bowl", (0.6, 0, 0))
    add("sphere", "Apple", (0.6, 0, 0.05), 0.08)
    add("cube", "Door", (2, 1, 1), (0.9, 0.05, 2))
    add("cube", "Handle", (2.3, 0.945, 1), (0.12, 0.06, 0.03))
    add("cylinder", "Screw", (2.3, 0.975, 1), (0.01, 0.06, 0.01))


def chosen(outline, facts):
    leaf = outline.path(facts)[-1]
    assert max(leaf.chances) > 0.9
    return outline.words[int(np.argmax(leaf.chances))]


def test_the_four_way_viewpoint_tree_asks_only_about_the_eye():
    add("cone", "Cone", (0, 0, 0.5))
    ball = add("sphere", "Ball")
    words = {"right of": 0, "in back of": 90, "left of": 180, "in front of": 270}

    def arrange(heading, bearing, distance):
        eye, turn = math.radians(heading - 90), math.radians(heading + bearing)
        look((12 * math.cos(eye), 12 * math.sin(eye), 5))
        ball.location = distance * math.cos(turn), distance * math.sin(turn), 0.5

    for heading, distance in ((0, 2), (110, 3.5)):
        for word, bearing in words.items():
            arrange(heading, bearing + 8, distance)
            do(f"learn that the ball is {word} the cone")
    outline = teacher().outline(LANGUAGE)
    asked = [node.asks for node in outline.tree.nodes() if node.asks]
    assert len(asked) == 3
    assert set(asked) <= {"left", "right", "nearer", "farther"}
    for word, bearing in words.items():
        arrange(235, bearing - 12, 2.7)
        click("Ball", "Cone")
        pair = watching.selected_pair()
        facts = memory().measure("", pair.scene, pair.figure, pair.ground)
        assert chosen(outline, facts) == teacher().word(word)


def test_four_languages_get_distinct_and_correct_trees():
    languages = {
        "English": ("on", "in", "on"),
        "Finnish": ("-lla", "-ssa", "-ssa"),
        "Spanish": ("en", "en", "en"),
        "Dutch": ("op", "in", "aan"),
    }
    pairs = (("cup", "table"), ("apple", "bowl"), ("handle", "door"))
    kitchen()
    shapes = set()
    for language, words in languages.items():
        do(f"use the {language} profile")
        for word, (figure, ground) in zip(words, pairs, strict=True):
            do(f"learn that the {figure} is {word} the {ground}")
        outline, examples = teacher().outline(LANGUAGE), teacher().lessons()
        words = [word.lstrip("-") for word in words]
        assert [chosen(outline, example.facts) for example in examples] == words
        assert sum(not node.asks for node in outline.tree.nodes()) == len(set(words))
        shapes.add(tuple(node.asks for node in outline.tree.nodes()))
        # The paper's own twelve primitives are enough for it too.
        facts = np.array([[one.facts.get(name, 0) for name in NAMES] for one in examples])
        tree = grow_language(facts, words, tuple(FOX))
        outline = type(outline)(tree, words=outline.words)
        assert [chosen(outline, example.facts) for example in examples] == words
    assert len(shapes) == 4


def yard(scale, place):
    """A crate with a ball in one of two places, and others that only nearly count."""
    reset(tuple(scale * x for x in (3, -11, 6)))
    balls = {
        "Wanted": {"on": (-0.4, 0.3, 1.75), "in": (0.3, 0, 0.3)}[place],
        "Beside": (1.25, 0, 0.25),
        "Over": (0.5, 0, 3),
        "Ahead": (0, -2.5, 0.25),
        "Away": (-4, 3, 0.25),
    }
    add("cube", "Crate", (0, 0, 0.75 * scale), [scale * x for x in (2, 2, 1.5)])
    for name, at in balls.items():
        add("sphere", name, [scale * x for x in at], 0.5 * scale)


def test_a_made_up_word_picks_the_right_object_in_new_files_at_other_scales():
    add("cube", "Table", (-3, 0, 0.5), (3, 2, 1))
    furniture.turned("Tub", [(0, 0), (1, 0), (1, 1.2), (0.9, 1.2), (0.9, 0.1), (0, 0.1)], (3, 0, 0))
    things = {
        "Mug": ((-3, 0, 1.2), "blick the table"),
        "Apple": ((3, 0, 0.3), "blick the tub"),
        "Lamp": ((-2.5, 0, 3), "not blick the table"),
        "Shoe": ((-3, -2, 0.2), "not blick the table"),
        "Vase": ((4.8, 0, 0.2), "not blick the tub"),
        "Book": ((0, 4, 0.2), "not blick the tub"),
    }
    for name, (at, _) in things.items():
        add("cube", name, at, 0.4)
    do(*(f"learn that the {name} is {claim}" for name, (_, claim) in things.items()))
    for scale in (0.1, 5):
        for place in ("on", "in"):
            yard(scale, place)
            do("select the sphere blick the crate")
            assert selected() == {"Wanted"}


def test_a_taught_word_selects_places_and_outlasts_the_add_on():
    kitchen()
    assert "hang" in do("learn that the handle is aan the door")
    bishop_voice.unregister()
    bishop_voice.register()
    assert "aan" in session.conversation().resolver.prepositions()
    do("put the cup aan the door", "select the cylinder aan the door")
    cup = bpy.data.objects["Cup"]
    assert selected() == {"Cup"}
    assert abs(cup.location.y - 1) < 0.1 < cup.location.z


def test_a_built_in_word_is_adjusted_and_reset():
    kitchen()
    do("select the cup", "learn that it is not on the table")
    assert say("select the cup on the table").kind == "refusal"
    do("learn that the cup isn't on the table")
    assert say("reset the word on").kind == "question"
    do("yes", "select the cup on the table")


def test_why_tells_the_path_and_the_panel_turns_to_it():
    kitchen()
    assert say("why that one").kind == "refusal"
    do("select the sphere in the bowl")
    assert "Apple is in Bowl" in (told := do("why that one"))
    assert "Does the other enclose it? Yes" in told
    assert (shown.word, shown.pair.names) == ("in", ("Apple", "Bowl"))
    do("select the biggest cylinder")
    assert "biggest" in do("why that one")


def test_why_still_answers_when_the_things_have_gone():
    kitchen()
    do("delete the sphere in the bowl")
    bpy.data.objects.remove(bpy.data.objects["Bowl"])
    assert "Apple is in Bowl" in do("why that one")


@pytest.mark.parametrize("words", ["forget that example", "undo", "forget the word aan"])
def test_a_lesson_is_forgotten_by_voice(words):
    kitchen()
    do("learn that the cup is op the table", "learn that the handle is aan the door", words)
    assert [lesson.word for lesson in teacher().lessons()] == ["op"]


def test_the_second_half_of_a_stitched_lesson_replaces_the_first():
    kitchen()
    do("learn that the cup is op the table")
    whole = session.interpret("learn that the cup is op the table no the floor", revising=True)
    session.carry_out(whole, revising=True)
    assert [lesson.sentence for lesson in teacher().lessons()] == ["Cup is op Floor"]


@pytest.mark.parametrize(
    "text",
    [
        "learn that the cup is aan the sofa",
        "learn that the cup is on the cup",
        "learn that",
        "forget that example",
    ],
)
def test_what_cannot_be_learned_stores_nothing(text):
    kitchen()
    assert say(text).kind == "refusal"
    assert not teacher().lessons()


@pytest.mark.parametrize("late", [False, True])
def test_a_click_within_four_seconds_is_offered_as_an_example(late, monkeypatch):
    yard(1, "on")
    do("select the sphere on the crate")
    click("Over")
    now = watching.time.monotonic() + 4.1 * late
    monkeypatch.setattr(watching.time, "monotonic", lambda: now)
    watching.look_for_correction()
    assert not teacher().lessons()
    say("learn that")
    assert [one.sentence for one in teacher().lessons()] == ([] if late else ["Over is on Crate"])


def test_the_panels_buttons_teach_forget_export_and_import(tmp_path):
    kitchen()
    click("Cup")
    assert bpy.ops.bishop.teach(word="op") == {"CANCELLED"}
    click("Cup", "Table")
    bpy.ops.bishop.teach(word="Op", holds=True)
    (lesson,) = teacher().lessons()
    assert lesson.sentence == "Cup is op Table"
    bpy.ops.bishop.export_tree(filepath=str(tmp_path / "op.txt"), suffix=".txt")
    assert "Does it sit on top?" in (tmp_path / "op.txt").read_text("utf-8")
    bpy.ops.bishop.export_lessons(filepath=str(tmp_path / "mine.json"))
    bpy.ops.bishop.forget(lesson=lesson.id)
    assert not teacher().lessons()
    assert bpy.ops.bishop.import_lessons(filepath=str(tmp_path / "op.txt")) == {"CANCELLED"}
    bpy.ops.bishop.import_lessons(filepath=str(tmp_path / "mine.json"))
    assert teacher().lessons() == [lesson]


def test_the_next_lesson_reports_a_damaged_file():
    kitchen()
    do("learn that the cup is op the table")
    memory().file.path.write_text("{")
    assert "damaged" in do("learn that the handle is aan the door")
