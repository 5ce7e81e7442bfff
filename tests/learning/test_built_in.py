"""The shipped trees on stored scenes of boxes, and the primitives' invariants."""

import numpy as np
import pytest
from bishop_voice.bishop.learning import overlaps as boxes_that_meet
from bishop_voice.bishop.learning.agreement import kappa
from bishop_voice.bishop.learning.memory import Memory
from bishop_voice.bishop.learning.primitives import NAMES, Pairs, answers_in
from bishop_voice.bishop.learning.shipping import grow_shipped, read_judged, shipped
from bishop_voice.tests.learning.places import scene_of, score
from hypothesis import given
from hypothesis import strategies as st

CUBE = (1, 1, 1)
YARD = [
    ("floor", (0, 0, 0), (40, 40, 0)),
    ("wall", (0, 6.05, 2), (12, 0.1, 4)),
    ("ceiling", (0, 0, 4.05), (12, 12, 0.1)),
    ("low", (0, 0, 0.5), CUBE),
    ("middle", (0.2, 0, 1.5), CUBE, 20),
    ("high", (0, 0, 2.5), CUBE),
    ("neighbour", (0, -1, 0.5), CUBE),
    ("distant", (-5, 0, 0.5), CUBE),
    ("sunk", (3, -3, 0.2), CUBE),
    ("hovering", (5, -3, 0.55), CUBE),
    ("flying", (5, -5, 2), CUBE),
    ("plank", (-5, 0, 1.05), (4, 0.6, 0.1)),
    ("sofa", (-3, 5.5, 0.4), (2, 0.9, 0.8)),
    ("poster", (-3, 5.99, 2), (1, 0.02, 0.7)),
    ("pendant", (3, 3, 3.8), (0.4, 0.4, 0.4)),
    ("table", (4, 0, 0.4), (2, 1, 0.8)),
    ("parcel", (4, 0, 0.2), (0.4, 0.4, 0.4)),
    ("bowl", (4.5, 0, 0.85), (0.3, 0.3, 0.1)),
    ("apple", (4.5, 0, 0.86), (0.09, 0.09, 0.09)),
    ("chair", (2, 2, 0.45), (0.5, 0.5, 0.9)),
    ("cushion", (2, 2, 0.5), (0.3, 0.3, 0.1)),
    ("bookshelf", (3, 5.8, 1), (1, 0.4, 2)),
    ("book", (3, 5.8, 1.1), (0.05, 0.2, 0.3)),
]
SO = """middle on low; middle on top of low; middle above low; high above low; low below high;
low under middle; middle above neighbour; neighbour against low; neighbour touching low;
low on floor; high on floor; sunk on floor; hovering on floor; flying above floor; plank on distant;
poster on wall; poster above sofa; sofa below poster; sofa against wall; pendant on ceiling;
parcel under table; table over parcel; apple in bowl; apple inside bowl; cushion on chair;
book on bookshelf; book in bookshelf"""
NOT_SO = """high on low; middle on neighbour; neighbour on low; low on middle; low above middle;
neighbour above low; middle above distant; middle against low; high touching low; flying on floor;
sunk in floor; sofa on wall; poster on sofa; ceiling on pendant; parcel in table; parcel on table;
apple on top of bowl; cushion under chair; book on top of bookshelf; low on low"""


@pytest.mark.parametrize("scale", [0.001, 1, 500])
@pytest.mark.parametrize(("claims", "truth"), [(SO, True), (NOT_SO, False)], ids=["so", "not so"])
def test_everyday_claims_at_any_scale(claims, truth, scale):
    scene, wrong = scene_of(*YARD, scale=scale), []
    for claim in claims.split(";"):
        figure, *word, ground = claim.split()
        rows = map(scene.names.names.index, (figure, ground))
        if (score(Memory(), " ".join(word), scene, *rows) >= 0.5) != truth:
            wrong.append(claim.strip())
    assert not wrong


def test_scores_are_graded_by_how_well_a_word_fits():
    def scores(word, *places):
        scenes = (scene_of(("a", place, CUBE), ("b", (0, 0, 0.5), CUBE)) for place in places)
        return [score(Memory(), word, scene) for scene in scenes]

    for falling in (
        scores("above", (0, 0, 3), (1.5, 0, 3), (5, 0, 3), (5, 0, 0.5)),
        scores("on", (0, 0, 1.5), (0, 0, 1.62), (0, 0, 1.68), (0, 0, 2)),
    ):
        assert (np.diff(falling) < 0).all(), falling


def test_a_screw_joins_a_handle_to_a_door():
    handle, door = ("handle", (0, -0.1, 1), (0.2, 0.1, 0.2)), ("door", (0, 0, 1), (1, 0.1, 2))
    screw = ("screw", (0, -0.05, 1), (0.02, 0.1, 0.02))
    rows = np.array([0]), np.array([1])
    assert Pairs(scene_of(handle, door, screw), *rows)["attachment"] == 1
    assert Pairs(scene_of(handle, door), *rows)["attachment"] == 0


def test_sides_come_in_three_frames_of_reference():
    things = ("a", (3, 0, 0.5), CUBE), ("b", (0, 0, 0.5), CUBE, 90)
    pairs = Pairs(scene_of(*things, eye=(0, 12, 5)), np.array([0]), np.array([1]))
    sides = [name for name in NAMES[:4] + NAMES[-8:] if pairs[name] > 0.5]
    assert sides == ["left", "own front", "east"]


_quarter = st.integers(-8, 8).map(lambda n: n / 4)
_extent = st.sampled_from([0, 0.01, 0.53, 1.07, 3.1])
_box = st.tuples(
    st.sampled_from(["thing", "bowl", "table", "chair", "shelf"]),
    st.tuples(_quarter, _quarter, _quarter),
    st.tuples(_extent, _extent, _extent),
    st.sampled_from([0, 30, 90]),
)


@pytest.mark.filterwarnings("error")
@given(st.lists(_box, min_size=2, max_size=4), st.sampled_from([1 / 64, 128]))
def test_answers_lie_from_0_to_1_and_ignore_scale_and_company(boxes, scale):
    figures, grounds = np.nonzero(~np.eye(len(boxes), dtype=bool))
    facts = Pairs(scene_of(*boxes), figures, grounds).facts()
    assert ((facts >= 0) & (facts <= 1)).all()
    alone = Pairs(scene_of(*boxes), figures[:1], grounds[:1]).facts()
    np.testing.assert_allclose(alone, facts[:1], atol=1e-6)
    sized = np.array([any(size) for _, _, size, _ in boxes])
    scaled = Pairs(scene_of(*boxes, scale=scale), figures, grounds).facts()
    np.testing.assert_allclose(
        *(f[sized[figures] & sized[grounds]] for f in (scaled, facts)), atol=0.01
    )


def test_no_pairs_give_no_scores():
    nothing = np.zeros(0, int)
    for word in Memory().phrases():
        assert Memory().score(word, scene_of(*YARD), nothing, nothing).shape == (0,)


@given(st.integers(0, 1000), st.integers(0, 60), st.integers(0, 60))
def test_the_spatial_index_finds_what_all_pairs_would(seed, ours, theirs):
    random = np.random.default_rng(seed)
    low, other_low = (random.integers(0, 12, (n, 3)) * 1.0 for n in (ours, theirs))
    high, other_high = (x + random.integers(0, 5, x.shape) for x in (low, other_low))
    meet = ((low[:, None] <= other_high) & (high[:, None] >= other_low)).all(axis=2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(boxes_that_meet, "_AT_ONCE", 30)
        found = boxes_that_meet.overlaps(low, high, other_low, other_high)
    assert sorted(zip(*found, strict=True)) == list(zip(*meet.nonzero(), strict=True))


def test_kappa_discounts_chance():
    assert kappa(
        [1] * 20 + [1] * 5 + [0] * 10 + [0] * 15, [1] * 20 + [0] * 5 + [1] * 10 + [0] * 15
    ) == pytest.approx(0.4)


def test_trees_agree_with_people_on_scenes_left_out_and_are_those_that_ship(shared):
    judged = read_judged(shared / "data" / "prepositions")
    fold = np.unique(judged.scenes, return_inverse=True)[1] % 4
    ours, theirs = [], []
    for word, shares in judged.shares.items():
        for out in (fold == number for number in range(4)):
            tree, clear = (
                grow_shipped(word, judged.facts[~out], shares[~out]),
                out & (shares != 0.5),
            )
            ours += list(tree.score(answers_in(judged.facts[clear]), clear.sum()) >= 0.5)
            theirs += list(shares[clear] > 0.5)
        regrown = grow_shipped(word, judged.facts, shares)
        asked = [[node.asks for node in tree.nodes()] for tree in (regrown, shipped()[word])]
        assert asked[0] == asked[1], "The primitives have changed: grow the shipped trees again."
    assert kappa(ours, theirs) >= 0.72
