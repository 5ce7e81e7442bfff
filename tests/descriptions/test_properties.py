"""What must hold of the parser and the geometry for any words and any scene."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from bishop_voice.bishop.grounding import pairs
from bishop_voice.bishop.grounding.concept import Referents
from bishop_voice.bishop.grounding.measures import Measure
from bishop_voice.bishop.grounding.ordering import soft_rank
from bishop_voice.bishop.grounding.resolution import Context
from bishop_voice.bishop.grounding.resolver import Resolver
from bishop_voice.bishop.language.numbers import VALUES, integers
from bishop_voice.bishop.scene.view import View
from bishop_voice.tests.descriptions.stages import STAGES, stage, thing
from hypothesis import given, settings
from hypothesis import strategies as st

RESOLVER = Resolver()
LEXICON = RESOLVER.lexicon
CATEGORIES = sorted({entry.category for entries in LEXICON.phrases.values() for entry in entries})
WORDS = st.one_of(
    *(st.sampled_from(LEXICON.category(name)) for name in CATEGORIES),
    st.sampled_from(["the", "of", "two", "3", "and", ".", ",", "'s", "than"]),
    *[st.sampled_from(["the cone", "the cubes", "green", "the pair", "the table", "one"])] * 12,
)
SENTENCES = [
    ("cones", "the green cone behind the pair"),
    ("cones", "the second green cone from the left"),
    ("stacks", "the block between a blue and a green block"),
    ("room", "the chair with the box on it"),
    ("rows", "the middle cube of the row"),
]
DEGENERATE = stage([thing("Cone", 0, 0, "green", size=(0, 0, 0)) for _ in range(3)])


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=400)
@given(st.lists(WORDS, max_size=9), st.sampled_from([*STAGES.values(), DEGENERATE]))
def test_any_known_words_give_a_sound_result(words, scene):
    found = RESOLVER.resolve(" ".join(words), scene, Context(last=(1,)))
    assert bool(found.chosen) == (found.status == "resolved") == (not found.reason)
    assert set(found.chosen) <= set(found.ranked) <= set(range(len(scene)))
    assert 0 <= found.fit <= 1.001
    assert 0 <= found.confidence <= 1


@given(st.text(max_size=60))
def test_any_text_gives_a_result(text):
    found = RESOLVER.resolve(text, STAGES["room"])
    assert found.chosen or found.reason


@given(st.sampled_from(SENTENCES), st.integers(0, 9), st.sampled_from(["um", "uh", "ah", "oh"]))
def test_a_filler_anywhere_changes_nothing(case, place, filler):
    scene, words = STAGES[case[0]], case[1].split()
    plain = RESOLVER.resolve(words, scene)
    assert plain.chosen
    assert RESOLVER.resolve([*words[:place], filler, *words[place:]], scene) == plain


@given(st.sampled_from(SENTENCES), st.floats(0, math.tau), st.floats(0.01, 100), st.floats(-50, 50))
def test_turning_scaling_and_moving_the_whole_scene_changes_nothing(case, angle, scale, shift):
    scene, (cos, sin) = STAGES[case[0]], (math.cos(angle), math.sin(angle))
    turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
    view = scene.view
    view = replace(
        view, eye=view.eye @ turn * scale + shift, forward=view.forward @ turn, up=view.up @ turn
    )
    moved = replace(
        scene,
        centre=scene.centre @ turn * scale + shift,
        size=scene.size * scale,
        axes=scene.axes @ turn,
        view=view,
    )
    assert RESOLVER.resolve(case[1], moved).chosen == RESOLVER.resolve(case[1], scene).chosen


def cones_with_one_answer(seed):
    """A pair, a green cone behind it, and lone cones that are not, seen from any side."""
    draw = random.Random(seed).uniform
    angle, x, y = draw(0, math.tau), draw(-3, 3), draw(-3, 1)
    colours = [["green", "purple"][draw(0, 1) < 0.6] for _ in range(2)]
    half, tilt = draw(0.52, 0.75), draw(-0.6, 0.6)
    spots = [(x + draw(-0.5, 0.5), y + draw(2.4, 4), "green")]
    spots += [
        (x + s * half * math.cos(tilt), y + s * half * math.sin(tilt), c)
        for s, c in zip((-1, 1), colours, strict=True)
    ]
    for _ in range(int(draw(4, 40))):
        a, b, colour = draw(-8, 8), draw(-7, 7), ["green", "purple"][draw(0, 1) < 0.4]
        behind = b - y > 0.55 * abs(a - x)
        if min(math.hypot(a - p, b - q) for p, q, _ in spots) > 2.6 and not (
            behind and colour == "green"
        ):
            spots.append((a, b, colour))
    cos, sin = math.cos(angle), math.sin(angle)
    cones = [
        thing(f"Cone.{n:03}", a * cos - b * sin, a * sin + b * cos, c, "cone")
        for n, (a, b, c) in enumerate(spots)
    ]
    far = draw(16, 24)
    return stage(cones, eye=(far * sin, -far * cos, draw(6, 20)))


@settings(max_examples=200)
@given(st.integers(0, 10**6))
def test_the_green_cone_behind_the_pair_from_any_side(seed):
    found = RESOLVER.resolve("select the green cone behind the pair", cones_with_one_answer(seed))
    assert found.chosen == (0,)


def test_a_crowd_is_searched_through_an_index_with_the_same_answer():
    colours = ("green", "purple")
    field = [
        thing("Cone", 3 * (n % 40) - 60, 3 * (n // 40) + 8, colours[n % 2], "cone")
        for n in range(1600)
    ]
    own = [
        thing("Cone", x, y, c, "cone")
        for x, y, c in [(0, 2.5, "green"), (-0.6, 0, "purple"), (0.6, 0, "purple")]
    ]
    assert RESOLVER.resolve("the green cone behind the pair", stage(own + field)).chosen == (0,)


@settings(max_examples=10)
@given(st.integers(0, 10**6))
def test_the_index_finds_the_true_nearest(seed):
    points = np.random.default_rng(seed).normal(size=(300, 3))
    expected = np.sort(np.linalg.norm(points[:, None] - points, axis=2), axis=1)[:, :3]
    assert len(points) ** 2 > pairs.ALL_PAIRS * 10
    assert np.allclose(pairs.nearest(points, points, 3)[0], expected)


@given(st.lists(st.integers(-500, 500), min_size=1, max_size=120, unique=True))
def test_soft_ranks_are_true_ranks_without_ties(values):
    ranks = soft_rank(Measure(np.array([values], float), 0.01, 1), np.ones((1, len(values))))
    assert np.allclose(ranks[0], np.argsort(np.argsort(values)), atol=1e-6)


BOXES = st.builds(
    lambda x, y, size, yaw: thing("Box", x, y, size=size, yaw_deg=yaw),
    st.floats(-5, 5), st.floats(-5, 5), st.tuples(*[st.floats(0.1, 3)] * 3), st.floats(0, 360),
)  # fmt: skip


@given(BOXES, BOXES)
def test_the_gap_is_symmetric_and_never_more_than_between_any_corners(first, second):
    scene = stage([first, second])
    both = Referents(scene, np.arange(2))
    gap = pairs.Pairs.likely(both, both, np.ones(2)).gap
    signs = np.array(np.meshgrid(*[[-0.5, 0.5]] * 3)).reshape(3, -1).T
    a, b = (scene.centre[row] + (signs * scene.size[row]) @ scene.axes[row] for row in (0, 1))
    assert gap[0, 1] == pytest.approx(gap[1, 0], abs=1e-6)
    assert 0 <= gap[0, 1] <= np.linalg.norm(a[:, None] - b, axis=2).min() + 1e-6


@given(st.tuples(*[st.floats(-9, 9)] * 3).filter(lambda eye: np.linalg.norm(eye) > 0.1))
def test_a_view_centres_its_target(eye):
    x, y, depth = View.looking(eye, (0, 0, 0)).project(np.zeros((1, 3)))[0]
    assert (x, y, depth) == pytest.approx((0, 0, np.linalg.norm(eye)), abs=1e-5)


@given(st.integers(1, 999))
def test_spoken_numbers_are_read_back(number):
    names = {value: word for word, value in VALUES.items()}
    hundreds, rest = divmod(number, 100)
    words = [names[hundreds], "hundred"] if hundreds else []
    words += [
        names[part] for part in ([rest] if rest < 20 else [rest - rest % 10, rest % 10]) if part
    ]
    assert list(integers(words, 0))[-1] == (len(words), number)
