"""The files that users bring: scenes, cases and their own words."""

import json

import pytest
from bishop_voice.bishop.grounding.resolver import Resolver
from bishop_voice.bishop.scene.files import scene_from_json
from bishop_voice.cli.main import main
from bishop_voice.tests.descriptions.stages import CONES, STAGES
from hypothesis import given
from hypothesis import strategies as st

SCENE = {"scene": "s1", "view": {"eye": [0, -18, 12], "target": [0, 0, 0]}, "objects": CONES}
CASES = [
    {"id": "a", "scene": "s1", "text": "delete the green cone behind the pair", "targets": ["G1"]},
    {"id": 2, "scene": "s1", "text": "the purple cone", "targets": ["P3"]},
    {"id": "c", "scene": "s1", "text": "the piano"},
]
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=9,
)


def resolve(tmp_path, capsys, scenes, cases, dress=lambda text: text.encode()):
    for name, lines in (("scenes", scenes), ("cases", cases)):
        (tmp_path / name).write_bytes(dress("\n".join(map(json.dumps, lines))))
    status = main(["resolve", str(tmp_path / "scenes"), str(tmp_path / "cases")])
    out, err = capsys.readouterr()
    return status, [json.loads(line) for line in out.splitlines()], err


@pytest.mark.parametrize(
    "dress",
    [str.encode, lambda text: (text + "\n\n").replace("\n", " \r\n\r\n").encode("utf-8-sig")],
)
def test_resolve_prints_a_line_for_each_case(tmp_path, capsys, dress):
    status, lines, summary = resolve(tmp_path, capsys, [SCENE], CASES, dress)
    assert status == 0
    assert [(line["id"], line["status"], line["objects"]) for line in lines] == [
        ("a", "resolved", ["G1"]), (2, "ambiguous", []), ("c", "none", []),
    ]  # fmt: skip
    assert set(lines[1]["ranked"][:3]) == {"P1", "P2", "P3"}
    assert "piano" in lines[2]["reason"]
    assert "Acted on 1, and was right in 1" in summary


@pytest.mark.parametrize(
    ("scenes", "cases", "cause"),
    [
        ([SCENE], [CASES[0], {**CASES[0], "scene": "s9"}], "line 2: there is no scene 's9'"),
        ([SCENE], [{"id": "a", "scene": "s1"}], '"text" is missing'),
        ([SCENE], [{"id": "a", "scene": "s1", "audio": "gone.wav"}], "no recording"),
        ([SCENE], [], "holds no cases"),
        ([SCENE, SCENE], CASES, "there twice"),
        ([[SCENE]], CASES, "one JSON object"),
        ([{**SCENE, "version": 2}], CASES, "Update Bishop"),
        ([{**SCENE, "objects": [{**CONES[0], "centre": [1, 2]}]}], CASES, "'P1': \"centre\""),
        ([{**SCENE, "objects": [{**CONES[0], "rgb": [255, 0, 0]}]}], CASES, "from 0 to 1"),
    ],
)
def test_a_faulty_file_is_named_before_anything_is_printed(tmp_path, capsys, scenes, cases, cause):
    status, lines, message = resolve(tmp_path, capsys, scenes, cases)
    assert (status, lines) == (1, [])
    assert cause in message


@given(st.sampled_from(["name", "centre", "size", "rgb", "axes", "yaw_deg", "shape"]), JSON)
def test_any_value_of_a_field_is_read_or_refused(key, value):
    try:
        scene = scene_from_json({**SCENE, "objects": [{**CONES[0], key: value}, *CONES[1:]]})
    except ValueError as error:
        assert key in str(error)
    else:
        assert Resolver().resolve("the leftmost cone", scene).ranked


OWN_WORDS = """
version = 1
[same]
sofa = "Chesterfield, davenport"
[kinds]
crockery = ["mug"]
[phrases]
yonder = "far away"
[colours]
"studio blue" = "#1a33d9"
"""


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("the chesterfield", "IKEA_sofa_EKTORP"),
        ("the red crockery", "Mug.001"),
        ("the chair yonder", "Chair.001"),
        ("the studio blue mug", "Mug.002"),
    ],
)
def test_a_users_own_words(home, text, name):
    (home / "lexicon.toml").write_bytes(OWN_WORDS.replace("\n", "\r\n").encode("utf-8-sig"))
    scene = STAGES["room"]
    assert scene.name(Resolver(home=home).resolve(text, scene).ranked[0]) == name


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[same\n", "not valid TOML"),
        ("version = 7", "version 7"),
        ("[synonyms]\na = 'b'", "'synonyms' is not one of"),
        ("[colours]\nmine = 'teal'", "#ff8800"),
        ("[phrases]\nyon = 'blorp'", "unknown phrase"),
    ],
)
def test_faulty_own_words_are_reported_and_the_rest_still_work(home, text, cause):
    (home / "lexicon.toml").write_text(text)
    resolver = Resolver(home=home)
    assert cause in resolver.resolve("the piano", STAGES["room"]).reason
    assert resolver.resolve("the couch", STAGES["room"]).chosen


@given(st.sampled_from(["same", "kinds", "phrases", "colours"]), st.text(max_size=8), JSON)
def test_any_own_words_load_or_are_reported(home, table, key, value):
    (home / "lexicon.toml").write_text(
        f"[{table}]\n{json.dumps(key)} = {json.dumps(value)}", "utf-8"
    )
    resolver = Resolver(home=home)
    assert not resolver.trouble or "lexicon.toml" in resolver.trouble
    assert resolver.resolve("Mug.002", STAGES["room"]).chosen
