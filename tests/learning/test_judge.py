"""`bishop judge`."""

import json

import pytest
from bishop_voice.bishop.grounding.resolver import Resolver
from bishop_voice.cli.main import main

PLACES = {
    "base": (0, 0, 0.5),
    "Top": (0, 0, 1.5),
    "west": (-1.4, 0, 0.5),
    "north": (0, 2, 0.5),
    "remote": (9, 9, 0.5),
}


@pytest.fixture
def judge(tmp_path, capsys):
    objects = [{"name": name, "centre": at, "size": [1, 1, 1]} for name, at in PLACES.items()]
    scene = {"scene": "s", "view": {"eye": [0, -9, 5], "target": [0, 0, 0]}, "objects": objects}
    (tmp_path / "scenes.jsonl").write_text(json.dumps(scene))

    def run(*cases):
        common = {"scene": "s", "figure": "Top", "preposition": "on", "ground": "base"}
        lines = (json.dumps({"id": n} | common | case) for n, case in enumerate(cases))
        (tmp_path / "cases.jsonl").write_text("\n".join(lines))
        status = main(["judge", str(tmp_path / "scenes.jsonl"), str(tmp_path / "cases.jsonl")])
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return run


def test_every_built_in_preposition_gets_a_score(judge):
    words = sorted(Resolver().prepositions())
    status, lines, _ = judge(*({"preposition": word} for word in words))
    assert status == 0
    assert [line["id"] for line in lines] == list(range(len(words)))
    assert all(0 <= line["score"] <= 1 for line in lines)


@pytest.mark.parametrize(
    ("word", "fits", "misfits"),
    [
        ("above", "top", "west"),
        ("On Top Of", "Top", "north"),
        ("left", "west", "north"),
        ("to the left of", "west", "Top"),
        ("behind", "north", "west"),
        ("near", "west", "remote"),
    ],
)
def test_a_half_divides_what_applies_from_what_does_not(judge, word, fits, misfits):
    _, lines, _ = judge(*({"preposition": word, "figure": name} for name in (fits, misfits)))
    assert lines[0]["score"] >= 0.5 > lines[1]["score"]


def test_the_summary_gives_agreement_and_leaves_out_ties(judge):
    _, _, summary = judge(*({"yes": yes, "asked": 4} for yes in (4, 3, 3, 0, 2)))
    assert "75.0% of 4" in summary


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"figure": "sofa"}, "nothing called 'sofa'"),
        ({"preposition": "blick"}, "'blick' is no preposition"),
        ({"scene": "t"}, "no scene 't'"),
        ({"ground": None}, '"ground" is missing'),
        ({"yes": 5, "asked": 2}, "must be counts"),
    ],
)
def test_a_faulty_case_is_named_before_anything_is_printed(judge, fault, message):
    status, lines, error = judge({}, fault)
    assert (status, lines) == (1, [])
    assert "line 2" in error
    assert message in error
