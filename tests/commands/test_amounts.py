"""Numbers, lengths, angles and colours, as they are said and typed."""

import pytest
from bishop_voice.bishop.commands.matcher import Matcher
from bishop_voice.bishop.commands.words import read_words
from bishop_voice.bishop.language.numbers import VALUES
from hypothesis import given
from hypothesis import strategies as st

NAMES = {value: word for word, value in VALUES.items()}


def read(kind, text):
    words = read_words(text)
    return [value for end, value in Matcher(words).values(kind, 0) if end == len(words)]


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("number", "minus one point five", -1.5),
        ("number", "-1.5", -1.5),
        ("number", "point oh five", 0.05),
        ("number", "nought point two five", 0.25),
        ("number", "zero point twenty five", 0.25),
        ("number", "two and a half", 2.5),
        ("number", "three quarters", 0.75),
        ("number", "a hundred and twenty", 120),
        ("number", "1/4", 0.25),
        ("count", "a couple of", 2),
        ("percent", "10%", 0.1),
        ("factor", "one and a half times", 1.5),
        ("factor", "a third", 1 / 3),
    ],
)
def test_numbers(kind, text, value):
    assert read(kind, text) == [pytest.approx(value)]


@pytest.mark.parametrize(
    ("kind", "text", "value", "unit"),
    [
        ("length", "twenty centimeters", 0.2, "m"),
        ("length", "20cm", 0.2, "m"),
        ("length", "half a metre", 0.5, "m"),
        ("length", "a half metre", 0.5, "m"),
        ("length", "a quarter of a metre", 0.25, "m"),
        ("length", "a metre and a half", 1.5, "m"),
        ("length", "one and a half metres", 1.5, "m"),
        ("length", "about a foot", 0.3048, "m"),
        ("length", "another metre", 1, "m"),
        ("length", "a couple of metres", 2, "m"),
        ("length", "five feet six inches", 1.6764, "m"),
        ("length", "minus two", -2, ""),
        ("length", "three units", 3, ""),
        ("length", "a tiny bit", 0.5, "step"),
        ("angle", "forty-five degrees", 45, "deg"),
        ("angle", "90°", 90, "deg"),
        ("angle", "one eighty", 180, "deg"),
        ("angle", "a hundred and eighty degrees", 180, "deg"),
        ("angle", "a quarter turn", 90, "deg"),
        ("angle", "half a turn", 180, "deg"),
        ("angle", "a quarter of a turn", 90, "deg"),
    ],
)
def test_amounts(kind, text, value, unit):
    assert [(a.value, a.unit) for a in read(kind, text)] == [(pytest.approx(value), unit)]


@given(st.integers(0, 99), st.lists(st.integers(0, 9), min_size=1, max_size=3), st.booleans())
def test_a_number_said_equals_the_same_typed(whole, digits, negative):
    said = NAMES.get(whole) or f"{NAMES[whole // 10 * 10]} {NAMES[whole % 10]}"
    said = f"{'minus ' * negative}{said} point {' '.join(NAMES[digit] for digit in digits)}"
    typed = f"{'-' * negative}{whole}.{''.join(map(str, digits))}"
    assert read("number", said) == read("number", typed) == [pytest.approx(float(typed))]


def test_a_shade_that_the_survey_lacks_is_mixed():
    (plain,), (dark,) = read("colour", "turquoise"), read("colour", "very dark turquoise")
    assert all(darker < part for darker, part in zip(dark.rgb, plain.rgb, strict=True))
