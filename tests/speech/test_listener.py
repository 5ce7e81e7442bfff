"""Stitching, timing and choosing, on scripted reports and the real parser."""

import pytest
from bishop_voice.bishop.dialogue.hearing.addressing import addressed
from bishop_voice.bishop.dialogue.hearing.listener import Listener, Manner
from bishop_voice.bishop.dialogue.hearing.stored import StoredHost
from bishop_voice.bishop.scene.files import scene_from_json
from bishop_voice.cli.listen import event
from bishop_voice.speech.ear import Report
from bishop_voice.speech.recogniser import Hypothesis as H
from bishop_voice.tests.support.hearing import acted, resolver
from bishop_voice.tests.support.spoken import TITLE, cones, studio
from hypothesis import given
from hypothesis import strategies as st

SELECTED, DELETED = [("select", ["Target"])], [("delete", ["Target"])]


class Room:
    """Reports as an ear would give them, of pieces that each last a second."""

    def __init__(self, stored=None, **manner):
        self.host = StoredHost(scene_from_json(stored or cones()), resolver())
        self.listener = Listener(self.host, Manner(**manner))
        self.lines, self.start, self.end = [], -1.0, -1.0

    def report(self, at, is_open=True, **news):
        self.host.now = at
        outcomes = self.listener.take(Report(at, 0.5, self.start, self.end, is_open, **news))
        self.lines += [event(o, self.host) | {"quiet": at - self.end} for o in outcomes]

    def say(self, *heard, pause=6.0, goes_on=False):
        self.start = self.start if goes_on else self.host.now
        self.end = self.host.now + 1
        self.report(self.end)
        self.report(self.end + 0.05, hypotheses=tuple(H(h) if type(h) is str else h for h in heard))
        for quiet in (*(q for q in (0.13, 0.31, 0.61, 1.3, 4.1) if q < pause), pause):
            self.report(self.end + quiet, quiet < 0.6)
        return self


@given(
    st.lists(st.floats(0.61, 3.99), min_size=6, max_size=6), st.sets(st.integers(1, 6), min_size=1)
)
def test_however_a_command_is_cut_up_it_is_done_once(pauses, cuts):
    words, room = f"delete {TITLE.removeprefix('select ')}".split(), Room()
    ends = [0, *sorted(cuts), len(words)]
    for start, end, pause in zip(ends, ends[1:], [*pauses[: len(cuts)], 6], strict=False):
        room.say(" ".join(words[start:end]), pause=pause)
    assert acted(room.lines) == DELETED


@pytest.mark.parametrize(("pause", "fused"), [(3.99, True), (4.01, False)])
def test_the_window_runs_from_the_end_of_one_piece_to_the_start_of_the_next(pause, fused):
    room = Room().say("select the green cone behind the", pause=pause).say("pair")
    assert acted(room.lines) == (SELECTED if fused else [])


def test_a_new_command_is_not_fused():
    room = Room().say(TITLE, pause=1).say("hide it")
    assert acted(room.lines) == [*SELECTED, ("hide", ["Target"])]


def test_a_new_command_abandons_half_a_sentence():
    room = Room(studio()).say("delete the cube in front of the", pause=1).say("select the lamp")
    assert acted(room.lines) == [("select", ["Lamp"])]


def test_nothing_is_fused_across_an_act_of_the_hand():
    room = Room().say(TITLE, pause=1)
    room.host.acted_by_hand = lambda: True
    assert not room.say("on the left").lines[-1].get("revises")


def test_a_continuation_replaces_what_its_first_piece_did():
    room = Room().say("select the leftmost green cone", pause=2).say("behind the pair")
    assert [line["event"] for line in room.lines] == ["command", "command"]
    assert acted(room.lines) == SELECTED


def test_talk_after_a_command_leaves_it_alone():
    room = Room().say(TITLE, pause=1).say("so anyway I told him about the weekend")
    assert acted(room.lines) == SELECTED
    assert room.lines[-1]["event"] == "ignored" and room.lines[-1]["reason"]


def test_politeness_between_two_commands_repeats_neither():
    room = Room(studio()).say("select the mug", pause=1).say("please", pause=0.2)
    room.say("please select the lamp", goes_on=True)
    assert [line["objects"] for line in room.lines] == [["Mug"], ["Lamp"]]


def test_a_description_that_lacks_its_noun_waits_longer():
    assert Room().say("select the leftmost").lines[0]["quiet"] > 0.3


def test_a_follow_up_is_a_step_of_its_own():
    room = Room(studio()).say("move the mug left a bit", pause=1).say("more")
    assert [objects for _, objects in acted(room.lines)] == [["Mug"], ["Mug"]]


def test_a_selection_comes_soon_an_edit_later_and_half_a_sentence_last():
    texts = (TITLE, TITLE.replace("select", "delete"), "select the green cone behind the")
    selection, edit, half = (Room().say(text).lines[0] for text in texts)
    assert selection["quiet"] < 0.15 and 0.6 <= edit["quiet"] < 0.7 < half["quiet"]
    assert half["event"] == "ignored"


def test_a_partial_result_highlights_and_never_edits():
    room = Room()
    room.start = room.end = 0.0
    room.report(1.0, glimpse="delete the green cone behind the pair")
    assert [room.host.scene.name(r) for r in room.host.scene.rows(room.listener.highlight)] == [
        "Target"
    ]
    room.report(9.0, False)
    assert room.lines == [] and room.listener.highlight == ()


def test_an_edit_is_not_done_at_a_breath():
    room = Room(studio()).say("delete the mug", pause=0.4)
    assert room.lines == []
    assert acted(room.say("delete the mug no the lamp", goes_on=True).lines) == [
        ("delete", ["Lamp"])
    ]


def test_the_scene_chooses_among_close_hypotheses():
    room = Room(studio()).say(H("select the lamb"), H("select the lamp", -2, 2))
    assert acted(room.lines) == [("select", ["Lamp"])]


@pytest.mark.parametrize(
    "rival", [H("delete the red cube", -6, 6), H("delete the red cube", -1, 20)]
)
def test_clear_words_are_not_bent_to_fit_the_scene(rival):
    assert acted(Room(studio()).say(H("delete the red sofa"), rival).lines) == []


def test_an_edit_that_could_be_heard_two_ways_is_asked_about():
    room = Room(studio()).say(H("delete the red cube"), H("delete the blue cube", -0.2, 0.2))
    assert room.lines[-1]["event"] == "question" and "red cube" in room.lines[-1]["reason"]
    assert acted(room.say("yes").lines) == [("delete", ["Cube"])]


def test_asleep_only_waking_counts_and_awake_it_is_harmless():
    room = Room(studio())
    for text in ("wake up", "go to sleep", "delete the mug", "did you wake up early", "delete it"):
        room.say(text, pause=1)
    assert room.host.conversation.asleep and not any(names for _, names in acted(room.lines))
    assert acted(room.say("wake up").say("hide the mug").lines)[-1] == ("hide", ["Mug"])


def test_with_a_name_only_addressed_commands_and_their_answers_count():
    room = Room(studio(), name="Jarvis").say("select the mug")
    assert "Jarvis" in room.lines[-1]["reason"]
    room.say("Hey Jervis,", pause=1).say("select the cube").say("one")
    assert acted(room.lines) == [("select", ["Cube"])]


@pytest.mark.parametrize(
    ("text", "name", "rest"),
    [("OK, Mister Bishop. Undo", "Mister Bishop", "Undo"), ("Okay undo", "Okay", "undo"),
     ("Blend the two", "Robin", None), ("undo", "", None), ("Robin?", "robin", "")],
)  # fmt: skip
def test_the_name_is_found_as_a_recogniser_spells_it(text, name, rest):
    assert addressed(text, name) == rest
