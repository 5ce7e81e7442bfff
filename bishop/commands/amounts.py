"""Numbers, lengths, angles and colours as people say them.

Each reader yields (end, value) for every way to read its type from a start.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from ...lexicon.loader import load_lexicon
from ..language.numbers import digit_runs, integers
from ..learning.sentences import relation_ends
from .words import Words

_FIGURES = re.compile(r"(-?(?:[0-9]{0,9}\.)?[0-9]{1,9})(?:/([1-9][0-9]{0,3}))?")
_ARTICLES = ("a", "an")
_LONGEST_PHRASE = 5
# Shades that the survey has no name for: the colour to mix in, and how much of it.
_SHADES = {
    "dark": (0.0, 0.45), "darker": (0.0, 0.45), "deep": (0.0, 0.3), "light": (1.0, 0.45),
    "lighter": (1.0, 0.45), "pale": (1.0, 0.6), "pastel": (1.0, 0.5), "soft": (1.0, 0.3),
    "dull": (0.5, 0.4), "muted": (0.5, 0.4), "bright": (0.0, 0.0), "vivid": (0.0, 0.0),
    "pure": (0.0, 0.0), "plain": (0.0, 0.0), "solid": (0.0, 0.0), "nice": (0.0, 0.0),
}  # fmt: skip


@dataclass(frozen=True)
class Amount:
    """A length or an angle."""

    value: float
    unit: Literal["m", "deg", "step", ""]  # "step" is vague, and "" is the scene's own unit


@dataclass(frozen=True)
class Colour:
    """A colour as it was named, and in sRGB from 0 to 1."""

    name: str
    rgb: tuple[float, float, float]


class Text(Protocol):
    """The words being read, and the parts of the grammar that readers lean on."""

    words: Words

    def word(self, at: int) -> str:
        """Return a word, or "" past the end."""
        ...

    def values(self, kind: str, start: int) -> list[tuple[int, Any]]:
        """Return (end, value) for each way to read a slot type."""
        ...

    def ends(self, rule: str, start: int) -> list[int]:
        """Return where a rule can end."""
        ...

    def prepositions(self) -> frozenset[str]:
        """Return the prepositions whose meaning is learned."""
        ...


def _decimals(text: Text, start: int) -> Iterator[tuple[int, float]]:
    """Read "12", "1.5", "twelve", "one point five" or "point oh five"."""
    if figures := _FIGURES.fullmatch(text.word(start)):
        wholes = [(start + 1, float(figures[1]) / int(figures[2] or 1))]
    else:
        wholes = list(integers(text.words, start))
        if text.word(start) == "a" and text.word(start + 1) in ("hundred", "thousand"):
            wholes = list(integers(text.words, start + 1))
    yield from ((end, float(value)) for end, value in wholes)
    zero = start + (text.word(start) in ("nought", "oh"))
    for end, whole in (*wholes, (zero, 0)):
        if text.word(end) == "point":
            tails = {stop: str(value) for stop, value in integers(text.words, end + 1)}
            for stop, digits in (tails | dict(digit_runs(text.words, end + 1))).items():
                yield stop, whole + float(f"0.{digits}")


def _fractions(text: Text, start: int) -> Iterator[tuple[int, float]]:
    """Read "half", "a third" or "three quarters"."""
    tops = list(integers(text.words, start))
    if text.word(start) in _ARTICLES:
        tops.append((start + 1, 1))
    elif text.word(start) in ("half", "quarter"):
        tops.append((start, 1))
    for middle, top in tops:
        yield from ((end, top / parts) for end, parts in text.values("fraction", middle))


def _and_a_fraction(text: Text, start: int) -> Iterator[tuple[int, float]]:
    if text.word(start) == "and":
        yield from _fractions(text, start + 1)


def number(text: Text, start: int) -> Iterator[tuple[int, float]]:
    """Read a signed number."""
    signs = [(end, -1) for end in text.ends("minus_word", start)]
    for at, sign in signs or [(start + (text.word(start) in ("plus", "positive")), 1)]:
        yield from ((end, sign * value) for end, value in _fractions(text, at))
        for end, value in _decimals(text, at):
            yield end, sign * value
            yield from ((stop, sign * (value + part)) for stop, part in _and_a_fraction(text, end))


def count(text: Text, start: int) -> Iterator[tuple[int, int]]:
    """Read how many."""
    yield from ((end, value) for end, value in integers(text.words, start) if value)
    yield from text.values("loose_count", start)


def _rough_numbers(text: Text, start: int) -> Iterator[tuple[int, float]]:
    for at in (start, *text.ends("roughly", start)):
        yield from text.values("number", at)


def _multipliers(text: Text, start: int) -> Iterator[tuple[int, float]]:
    """Read what comes before a unit: "two", "half a", "a quarter of a", "a couple of", "a"."""
    for end, value in _rough_numbers(text, start):
        yield end, value
        article = end + (text.word(end) == "of")
        if text.word(article) in _ARTICLES and abs(value) < 1:
            yield article + 1, value
        elif text.word(end) in ("more", "full", "whole"):
            yield end + 1, value
    for at in (start, *text.ends("roughly", start)):
        yield from text.values("loose_count", at)
        if text.word(at) in (*_ARTICLES, "another"):
            yield at + 1 + (text.word(at + 1) in ("full", "whole")), 1.0


def _steps(text: Text, start: int) -> Iterator[tuple[int, Amount]]:
    return ((end, Amount(steps, "step")) for end, steps in text.values("vague", start))


def length(text: Text, start: int) -> Iterator[tuple[int, Amount]]:
    """Read a length: "twenty centimetres", "a metre and a half", "two", "a bit"."""
    for middle, value in _multipliers(text, start):
        for end, metres in text.values("length_unit", middle):
            size, unit = (metres, "m") if metres else (1, "")
            sign = -1 if value < 0 else 1
            yield end, Amount(value * size, unit)
            for stop, part in _and_a_fraction(text, end):
                yield stop, Amount((value + sign * part) * size, unit)
            for at, small in integers(text.words, end):  # "five feet six inches"
                if metres == 1 and 10 <= small < 100:  # "one metre fifty"
                    yield at, Amount(value + sign * small / 100, "m")
                for stop, finer in text.values("length_unit", at):
                    if 0 < finer < metres:
                        yield stop, Amount(value * size + sign * small * finer, "m")
    yield from ((end, Amount(value, "")) for end, value in _rough_numbers(text, start))
    yield from _steps(text, start)


def angle(text: Text, start: int) -> Iterator[tuple[int, Amount]]:
    """Read an angle: "ninety", "ninety degrees", "one eighty", "a quarter turn", "a bit"."""
    numbers = list(_rough_numbers(text, start))
    for middle, hundreds in list(numbers):
        if hundreds in (1, 2, 3):
            rests = integers(text.words, middle)
            numbers += [(end, 100 * hundreds + rest) for end, rest in rests if 10 <= rest < 100]
    for middle, value in numbers:
        if not text.values("fraction", middle - 1):  # "turn it half" is no half a degree
            yield middle, Amount(value, "deg")
    for middle, value in dict.fromkeys((*numbers, *_multipliers(text, start))):
        yield from ((end, Amount(value, "deg")) for end in text.ends("degree_word", middle))
        yield from ((end, Amount(360 * value, "deg")) for end in text.ends("turn_word", middle))
    yield from _steps(text, start)


def percent(text: Text, start: int) -> Iterator[tuple[int, float]]:
    """Read a percentage, as a share of one."""
    for middle, value in _rough_numbers(text, start):
        yield from ((end, value / 100) for end in text.ends("percent_word", middle))


def factor(text: Text, start: int) -> Iterator[tuple[int, float]]:
    """Read a multiplier: "twice", "half", "three times"."""
    for at in (start, *text.ends("roughly", start)):
        yield from ((end, float(value)) for end, value in text.values("multiple", at))
        yield from _fractions(text, at)
    for middle, value in _rough_numbers(text, start):
        yield from ((end, value) for end in text.ends("times_word", middle))


def _phrases(text: Text, start: int) -> Iterator[tuple[int, str]]:
    for end in range(start + 1, min(len(text.words), start + _LONGEST_PHRASE) + 1):
        yield end, " ".join(text.words[start:end])


def colour(text: Text, start: int) -> Iterator[tuple[int, Colour]]:
    """Read a colour's name, with any shade."""
    colours, named = load_lexicon().colours, set[int]()
    for end, name in _phrases(text, start):
        if name in colours:
            named.add(end)
            red, green, blue = map(float, colours[name])
            yield end, Colour(name, (red, green, blue))
    very = text.word(start) == "very"
    if shade := _SHADES.get(text.word(start + very)):
        toward, share = shade[0], shade[1] * (1.4 if very else 1)
        for end, base in text.values("colour", start + very + 1):
            if end not in named:
                red, green, blue = (part + share * (toward - part) for part in base.rgb)
                yield end, Colour(" ".join(text.words[start:end]), (red, green, blue))


def preposition(text: Text, start: int) -> Iterator[tuple[int, str]]:
    """Read a preposition whose meaning is learned."""
    known = text.prepositions()
    return ((end, phrase) for end, phrase in _phrases(text, start) if phrase in known)


def relation(text: Text, start: int) -> Iterator[tuple[int, str]]:
    """Read a preposition that is being taught, which may be a new word."""
    ends = relation_ends(text.words, start, text.prepositions())
    return ((end, " ".join(text.words[start:end])) for end in ends)


READERS: dict[str, Callable[[Text, int], Iterator[tuple[int, Any]]]] = {
    reader.__name__: reader
    for reader in (number, count, length, angle, percent, factor, colour, preposition, relation)
}
