"""What utterances come to, given what was said before."""

from dataclasses import replace
from pathlib import Path

import pytest
from bishop_voice.bishop.commands.amounts import Amount
from bishop_voice.bishop.commands.sampling import command_words, sample_commands
from bishop_voice.bishop.dialogue.outcome import MADE
from bishop_voice.bishop.scene.files import scene_from_json
from bishop_voice.bishop.scene.view import View
from bishop_voice.tests.support.talking import Talk
from hypothesis import given, settings
from hypothesis import strategies as st


def lines(name):
    text = Path(__file__).with_name(name).read_text("utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def row_of(names):
    objects = [
        {"name": name, "centre": [x - len(names) / 2, 0, 0], "size": [0.5] * 3, "shape": "cube"}
        for x, name in enumerate(names)
    ]
    view = {"eye": [0, -25, 5], "target": [0, 0, 0]}
    return scene_from_json({"scene": "row", "view": view, "objects": objects})


@pytest.mark.parametrize("line", lines("wordings.txt"))
def test_wording(line):
    said, expected = line.split(" => ")
    assert Talk().gist(said) == expected


@pytest.mark.parametrize(
    ("said", "values"),
    [
        ("move the cube left two metres no three", [{"way": "left", "distance": Amount(3, "m")}]),
        ("move the cube up one and a half metres", [{"way": "up", "distance": Amount(1.5, "m")}]),
        ("raise the cube a metre and a half", [{"way": "up", "distance": Amount(1.5, "m")}]),
        ("move the cube up, not down, by two", [{"way": "up", "distance": Amount(2, "")}]),
        ("move the cube up a bit / no, down", [{"way": "down", "distance": Amount(1, "step")}]),
        ("move the cube up / by two metres", [{"way": "up", "distance": Amount(2, "m")}]),
        ("move the cube up / twice more", [{"way": "up"}, {"way": "up"}]),
        ("move the cube up / more / less", [{"way": "up", "strength": -0.5}]),
        ("rotate the cube clockwise no anticlockwise", [{"sign": 1}]),
        ("call the sofa Hero no Big Couch", [{"name": "Big Couch"}]),
    ],
)
def test_values(said, values):
    assert [step.values for step in Talk().say(said).plan] == values


def test_a_later_clause_can_name_what_an_earlier_one_makes():
    for said in ("add a cone and hide it", "add a cone and hide the cone"):
        assert Talk().say(said).plan[1].targets == (MADE,)


def test_a_rename_never_guesses_where_the_name_begins():
    talk = Talk(scene=row_of(["Wall", "Picture", "Picture.001"]))
    assert talk.gist("rename the wall picture sunny day") != "rename Wall"
    assert talk.gist("rename the wall to picture rail") == "rename Wall"


def test_an_edit_asks_where_its_description_could_end_in_two_places():
    talk = Talk(scene=row_of(["Ceiling", "Ceiling Light"]))
    assert talk.gist("make the ceiling light blue") == "question"
    number = talk.names(talk.conversation.numbers[:1]) != ["Ceiling"]
    assert talk.say(str(number + 1)).plan[0].values["colour"].name == "light blue"


@pytest.mark.parametrize("said", lines("talk.txt"))
def test_talk_gives_no_command_and_no_question(said):
    outcome = Talk(open_mic=True).say(said)
    assert outcome.kind in ("ignored", "refusal")
    assert outcome.message and outcome.stage and outcome.heard == said


@pytest.mark.parametrize(
    "said",
    ["delete the red chair", "parent the mug to the tray", "hide the sofa and lock the floor"],
)
@pytest.mark.parametrize("filler", ["ah", "oh", "um", "you know"])
def test_a_filler_at_any_position_changes_nothing(said, filler):
    words, plain = said.split(), Talk().gist(said)
    for at in range(len(words) + 1):
        assert Talk(open_mic=True).gist(" ".join([*words[:at], filler, *words[at:]])) == plain


@pytest.mark.parametrize("start", ["don't", "I think we should", "he told me to"])
def test_a_pause_does_not_turn_talk_into_a_command(start):
    talk = Talk(open_mic=True)
    assert talk.gist(f"{start} / delete the table") == "ignored"
    assert talk.gist("delete the table") == "delete Table"


def test_words_with_no_verb_count_only_soon_after_a_command():
    talk = Talk(open_mic=True)
    assert talk.gist("select the sofa / also the lamp") == "select_also Lamp"
    talk.now += 60
    assert talk.gist("also the rug") == "ignored"


def test_an_old_question_cannot_be_finished_by_a_stray_yes():
    talk = Talk(open_mic=True)
    assert talk.gist("delete everything") == "question"
    talk.now += 120
    assert talk.gist("yes") == "ignored"
    assert talk.conversation.question is None


def test_asleep_only_waking_is_heard():
    talk = Talk(open_mic=True)
    talk.say("go to sleep")
    for said in ("delete the table", "undo", "I did not wake up until ten", "don't wake up"):
        assert talk.gist(said) == "ignored"
        assert talk.conversation.asleep
    assert talk.gist("wake up") == "wake"
    assert talk.gist("wake up") == "ignored"
    assert talk.gist("delete the table") == "delete Table"


def test_typing_works_while_the_microphone_sleeps_even_in_another_file():
    talk = Talk(open_mic=True)
    talk.say("go to sleep")
    talk.conversation.reset()
    assert talk.gist("hide the table") == "ignored"
    talk.open_mic = False
    assert talk.gist("hide the table") == "hide Table"


@pytest.mark.parametrize("answer", ["two", "2", "Two.", "number two", "the second one", "too"])
def test_numbers_hold_while_the_view_moves(answer):
    talk = Talk(open_mic=True)
    second = talk.say("delete the stool").candidates[1]
    talk.scene = replace(talk.scene, view=View.looking((0, 8, 4), (0, 0, 0)))
    assert talk.say(answer).targets == (second,)


def test_show_numbers_reaches_unsayable_names():
    talk = Talk(open_mic=True, scene=row_of(["Torus.104", "椅子", "IKEA_bed_FJELLSE"]))
    assert talk.gist("show numbers / two") == "select 椅子"
    assert talk.gist("hide number three") == "hide IKEA_bed_FJELLSE"
    assert talk.gist("hide numbers / one") == "ignored"


def test_a_number_in_a_name_asks_when_two_things_have_it():
    assert (
        Talk(scene=row_of(["Cube.003", "Cube.004"])).gist("select cube three") == "select Cube.003"
    )
    assert Talk(scene=row_of(["Cube.003", "Cube 3"])).gist("select cube three") == "question"


def test_this_is_the_thing_under_the_pointer():
    talk = Talk()
    talk.say("select the sofa")
    talk.scene = replace(talk.scene, pointed=list(talk.scene.names.names).index("Vase"))
    assert talk.gist("hide this") == "hide Vase"


def test_interpreting_changes_nothing():
    talk = Talk()
    talk.say("delete the chair")
    before = talk.conversation.question
    for said in ("two", "cancel", "go to sleep", "show numbers"):
        talk.conversation.interpret(said, talk.scene)
    assert talk.conversation.question is before and not talk.conversation.asleep


def test_a_revision_is_read_as_if_its_first_piece_had_not_been():
    talk = Talk()
    talk.say("select the sofa / hide the red chair")
    talk.say("hide the red chair and the lamp", revising=True)
    assert talk.names(talk.say("hide it", revising=True).targets) == ["Sofa"]


@pytest.mark.parametrize(
    ("said", "complete", "starts"),
    [
        ("select the", False, True),
        ("select the chair behind the", False, True),
        ("parent the mug", False, True),
        ("select the sofa", True, True),
        ("behind the sofa", True, False),
    ],
)
def test_an_outcome_tells_whether_more_is_due(said, complete, starts):
    outcome = Talk(open_mic=True).say(said)
    assert (outcome.complete, outcome.starts) == (complete, starts)


def test_every_suggestion_works_in_this_scene():
    suggestions = Talk().say("what can I say").message.splitlines()[1:]
    assert len(suggestions) > 5
    assert {Talk().say(said).kind for said in suggestions} == {"command"}


def test_what_was_heard_includes_ignored_talk():
    assert "nice weather" in Talk(open_mic=True).say("nice weather / what did you hear").message


def test_an_overlong_utterance_is_refused_with_the_limit():
    assert "80 words" in Talk().say("hide the sofa and " * 30 + "hide the lamp").message
    assert "in parts" in Talk().say("put " + "the mug on " * 26).message


_word = st.sampled_from(sorted(command_words())) | st.sampled_from(
    ["the sofa", "the chair", "it", "no", "and", ",", "not", "the", "two"]
)
_utterance = (
    st.lists(_word, max_size=9).map(" ".join)
    | st.text(max_size=20)
    | st.sampled_from(sample_commands(300, ["the sofa", "the chair", "it"]))
)


@settings(max_examples=120)
@given(st.lists(_utterance, min_size=1, max_size=4), st.booleans())
def test_any_words_get_a_reply_and_only_commands_have_plans(utterances, open_mic):
    talk = Talk(open_mic)
    for said in utterances:
        outcome = talk.say(said)
        assert outcome.message and 0 <= outcome.fit <= 1
        assert outcome.kind == "command" or not outcome.plan


@given(st.sampled_from(sample_commands(400, ["the sofa", "it"])))
def test_no_command_survives_a_do_not(command):
    assert not Talk().say(f"select the lamp / do not {command}").plan


def test_after_overheard_talk_of_another_thing_it_is_asked_about():
    talk = Talk(open_mic=True)
    asked = talk.say("move the sofa left / I never liked the lamp much / delete it")
    assert (asked.kind, talk.names(asked.candidates)) == ("question", ["Lamp", "Sofa"])
    assert (
        talk.gist("cancel / move the sofa left / the sofa looks fine / delete it") == "delete Sofa"
    )
