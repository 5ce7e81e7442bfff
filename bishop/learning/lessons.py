"""What a user has taught, and the JSON that it is kept in."""

import json
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from ..language.tokens import tokenize

VERSION = 1
MAX_BYTES = 32 * 2**20
MAX_LESSONS = 20_000
MAX_WORDS = 5  # in one preposition
MAX_LETTERS = 60


class NewerFormat(ValueError):
    """The lessons are sound, but a later Bishop wrote them."""


def phrase_of(text: str) -> str:
    """Return a word or phrase as it is stored and heard: lower case, without punctuation."""
    words = tokenize(text[: 4 * MAX_LETTERS])
    phrase = " ".join(words)
    if not any(letter.isalpha() for letter in phrase):
        raise ValueError("A word needs at least one letter. Give one such as 'aan' or 'on top of'.")
    if len(words) > MAX_WORDS or len(phrase) > MAX_LETTERS:
        raise ValueError(
            f"That is too long. Use up to {MAX_WORDS} words and {MAX_LETTERS} letters."
        )
    return phrase


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """One thing that the user said was so, or was not."""

    word: str
    holds: bool = True
    id: str = field(default_factory=lambda: uuid.uuid4().hex[:12])
    when: str = field(default_factory=_now)

    @property
    def sentence(self) -> str:
        """The lesson in plain words."""
        raise NotImplementedError

    @cached_property
    def line(self) -> str:
        """The lesson as JSON. It is kept, since each save writes every lesson."""
        record = {item.name: getattr(self, item.name) for item in fields(self)}
        stamp = {key: record.pop(key) for key in ("id", "when")}
        return json.dumps(record | stamp, ensure_ascii=False, allow_nan=False, default=float)


@dataclass(frozen=True, kw_only=True)
class Example(Lesson):
    """A figure and a ground of which a preposition holds, or does not."""

    figure: str
    ground: str
    facts: Mapping[str, float]  # the answer to each primitive; those left out were "no"

    @property
    def sentence(self) -> str:
        """The lesson in plain words."""
        return f"{self.figure} is {'' if self.holds else 'not '}{self.word} {self.ground}"


@dataclass(frozen=True, kw_only=True)
class Look(Lesson):
    """A thing that a noun names, or does not, by its appearance."""

    thing: str
    model: str  # the encoder that `vector` comes from
    vector: tuple[float, ...]

    @property
    def sentence(self) -> str:
        """The lesson in plain words."""
        article = "an" if self.word[0] in "aeiou" else "a"
        return f"{self.thing} is {'' if self.holds else 'not '}{article} {self.word}"


@dataclass(frozen=True)
class Lessons:
    """All that one profile has been taught, oldest first."""

    examples: tuple[Example, ...] = ()
    looks: tuple[Look, ...] = ()

    def all(self) -> list[Lesson]:
        """Return the lessons of both kinds, oldest first."""
        return sorted((*self.examples, *self.looks), key=lambda lesson: lesson.when)

    def plus(self, lessons: Iterable[Lesson]) -> "Lessons":
        """Return these and the given lessons, leaving out any that is here already."""
        merged: dict[str, Lesson] = {}
        for lesson in (*self.examples, *self.looks, *lessons):
            merged.setdefault(lesson.id, lesson)
        if len(merged) > MAX_LESSONS:
            raise ValueError(f"A profile holds up to {MAX_LESSONS:,} lessons. Start another.")
        return Lessons(
            tuple(lesson for lesson in merged.values() if isinstance(lesson, Example)),
            tuple(lesson for lesson in merged.values() if isinstance(lesson, Look)),
        )

    def minus(self, ids: Iterable[str]) -> "Lessons":
        """Return these lessons without the given ones."""
        gone = set(ids)
        return Lessons().plus(one for one in (*self.examples, *self.looks) if one.id not in gone)

    def encode(self) -> bytes:
        """Return the contents of a lesson file, with a lesson on each line."""
        examples, looks = (
            ",".join(f"\n  {lesson.line}" for lesson in lessons)
            for lessons in (self.examples, self.looks)
        )
        text = f'{{"version": {VERSION},\n "examples": [{examples}\n ],\n "looks": [{looks}\n ]}}\n'
        data = text.encode("utf-8", "backslashreplace")
        if len(data) > MAX_BYTES:
            raise ValueError(f"A profile holds up to {MAX_BYTES >> 20} MB. Start another.")
        return data


def _field(record: Mapping[str, Any], key: str, kind: type, default: Any = None) -> Any:
    value = record.get(key, default)
    if not isinstance(value, kind):
        wanted = {str: "text", bool: "true or false", dict: "in braces", list: "a list"}[kind]
        raise ValueError(f'"{key}" must be {wanted}')
    return value


def _numbers(values: Iterable[Any], key: str, low: float, high: float) -> tuple[float, ...]:
    values = list(values)
    if not all(isinstance(value, int | float) and low <= value <= high for value in values):
        raise ValueError(f'"{key}" must hold numbers from {low:g} to {high:g}')
    return tuple(map(float, values))


def _lesson(record: Any, key: str, phrases: dict[str, str], position: int) -> Lesson:
    if not isinstance(record, dict):
        raise ValueError("it must be in braces")
    word = _field(record, "word", str)
    if word not in phrases:
        phrases[word] = phrase_of(word)
    common: dict[str, Any] = {
        "word": phrases[word],
        "holds": _field(record, "holds", bool),
        "when": _field(record, "when", str, ""),
        # A lesson that was typed in has no id, and must get the same one at every reading.
        "id": _field(record, "id", str, "")
        or uuid.uuid5(uuid.NAMESPACE_OID, ascii((position, record))).hex[:12],
    }
    if key == "looks":
        thing, model = _field(record, "thing", str), _field(record, "model", str)
        vector = _numbers(_field(record, "vector", list), "vector", -1e6, 1e6)
        return Look(thing=thing, model=model, vector=vector, **common)
    figure, ground = _field(record, "figure", str), _field(record, "ground", str)
    facts = _field(record, "facts", dict)
    facts = dict(zip(facts, _numbers(facts.values(), "facts", 0, 1), strict=True))
    return Example(figure=figure, ground=ground, facts=facts, **common)


def decode(data: bytes) -> Lessons:
    """Return the lessons in a file's contents. A ValueError says what is wrong, and where."""
    if len(data) > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES >> 20} MB")
    try:
        document = json.loads(data)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno} is not valid JSON ({error.msg})") from None
    except (ValueError, RecursionError):
        raise ValueError("it is not JSON in UTF-8") from None
    version = document.get("version") if isinstance(document, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise NewerFormat("a newer Bishop wrote it")
    if version != VERSION or not document.keys() & {"examples", "looks"}:
        raise ValueError(f'it is no lesson file: that has "version": {VERSION} and "examples"')
    if strange := document.keys() - {"version", "examples", "looks"}:
        raise ValueError(f"it has a section that Bishop does not know, {min(strange)!r:.40}")
    lessons: dict[str, Lesson] = {}
    phrases: dict[str, str] = {}
    for key in ("examples", "looks"):
        for position, record in enumerate(_field(document, key, list, []), 1):
            try:
                lesson = _lesson(record, key, phrases, position)
                if lessons.setdefault(lesson.id, lesson) != lesson:
                    raise ValueError('its "id" is that of another. Delete the "id"')
            except ValueError as error:
                raise ValueError(f'in entry {position} of "{key}", {error}'.rstrip(".")) from None
    return Lessons().plus(lessons.values())
