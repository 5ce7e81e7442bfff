"""The pattern language of the verb files, which both parses commands and generates them.

a|b            either           (a b)          a group
[a]            optional         (a; b; [c])    in any order
<rule>         a named pattern  {name:type}    a slot
{name=value}   sets a value and takes no words
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

DESCRIPTIONS = ("targets", "grounds")
ANY = "*"  # among a pattern's first words, where it can begin with a slot
_TOKEN = re.compile(r"\{[^{}]*\}|<\w+>|[()\[\]|;]|[^\s()\[\]|;{}<>]+|\S")
_FIELD = re.compile(r"\{(\w+)(?:([:=])([^{}]+))?\}")

Constant = str | float | bool


@dataclass(frozen=True, eq=False)
class Word:
    """One literal word."""

    text: str


@dataclass(frozen=True, eq=False)
class Slot:
    """Words that are read as a value of some type."""

    name: str
    type: str


@dataclass(frozen=True, eq=False)
class Tag:
    """A value that is implied by the way taken through a pattern."""

    name: str
    value: Constant


@dataclass(frozen=True, eq=False)
class Series:
    """Parts in order. With none, it matches no words."""

    parts: tuple["Pattern", ...]


@dataclass(frozen=True, eq=False)
class Shuffle:
    """Parts in any order."""

    parts: tuple["Pattern", ...]


@dataclass(frozen=True, eq=False)
class Choice:
    """One of the parts."""

    parts: tuple["Pattern", ...]

    @cached_property
    def by_first(self) -> dict[str, tuple["Pattern", ...]]:
        """The parts worth trying at each next word, in order; under `ANY`, at any other."""
        firsts = [(part, {ANY} if is_optional(part) else first_words(part)) for part in self.parts]
        return {
            word: tuple(part for part, words in firsts if word in words or ANY in words)
            for word in {ANY}.union(*(words for _, words in firsts))
        }


Pattern = Word | Slot | Tag | Series | Shuffle | Choice
NOTHING = Series(())


def is_optional(pattern: Pattern) -> bool:
    """Tell whether a pattern can match no words."""
    match pattern:
        case Word() | Slot():
            return False
        case Tag():
            return True
        case Choice(parts):
            return any(map(is_optional, parts))
        case _:
            return all(map(is_optional, pattern.parts))


def first_words(pattern: Pattern) -> set[str]:
    """Return the words that a pattern can begin with."""
    match pattern:
        case Word(text):
            return {text}
        case Slot():
            return {ANY}
        case Tag():
            return set()
    words: set[str] = set()
    for part in pattern.parts:
        words |= first_words(part)
        if isinstance(pattern, Series) and not is_optional(part):
            break
    return words


def leaves(pattern: Pattern) -> Iterator[Word | Slot | Tag]:
    """Yield every word, slot and tag of a pattern."""
    if isinstance(pattern, Word | Slot | Tag):
        yield pattern
    else:
        for part in pattern.parts:
            yield from leaves(part)


def constant(text: str) -> Constant:
    """Read a tag's value: a truth value, a number, or else the text itself."""
    if text in ("true", "false"):
        return text == "true"
    if re.fullmatch(r"-?\d+", text):
        return int(text)
    return float(text) if re.fullmatch(r"-?\d*\.\d+", text) else text


def parse_pattern(source: str, rule: Callable[[str], Pattern]) -> Pattern:
    """Read a pattern. `rule` gives the pattern that a `<name>` stands for."""
    tokens = _TOKEN.findall(source)[::-1]

    def joined(
        separator: str, kind: type[Choice | Shuffle], part: Callable[[], Pattern]
    ) -> Pattern:
        parts = [part()]
        while tokens and tokens[-1] == separator:
            tokens.pop()
            parts.append(part())
        return parts[0] if len(parts) == 1 else kind(tuple(parts))

    def group() -> Pattern:
        return joined(";", Shuffle, lambda: joined("|", Choice, series))

    def series() -> Pattern:
        parts: list[Pattern] = []
        while tokens and tokens[-1] not in (")", "]", "|", ";"):
            parts.append(item(tokens.pop()))
        return parts[0] if len(parts) == 1 else Series(tuple(parts))

    def item(token: str) -> Pattern:
        if closer := {"(": ")", "[": "]"}.get(token):
            inner = group()
            if not tokens or tokens.pop() != closer:
                raise ValueError(f"'{token}' is never closed in the pattern {source!r}")
            return inner if token == "(" else Choice((inner, NOTHING))
        if field := _FIELD.fullmatch(token):
            name, sign, rest = field.groups()
            if sign or name in DESCRIPTIONS:
                return Tag(name, constant(rest)) if sign == "=" else Slot(name, rest or "thing")
        elif re.fullmatch(r"<\w+>", token):
            return rule(token[1:-1])
        elif token.lstrip("'").isalnum() and token == token.lower():
            return Word(token)
        raise ValueError(f"{token!r} is no lower-case word, slot or rule in the pattern {source!r}")

    pattern = group()
    if tokens:
        raise ValueError(f"'{tokens[-1]}' closes nothing in the pattern {source!r}")
    return pattern
