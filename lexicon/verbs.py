"""Verb frames, read from the TOML files in `verbs/`."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from .patterns import Choice, Pattern, Series, Slot, Tag, constant, leaves, parse_pattern

FOLDER = Path(__file__).with_name("verbs")
VERSION = 1
CHANGES = ("scene", "selection", "view", "nothing", "files", "history")
OPEN_TYPES = ("thing", "text")  # any words at all may fill these
LISTED = "value"  # the name under which an entry of a list carries its value


@dataclass(frozen=True, eq=False)
class Verb:
    """One thing that can be asked for, and its wordings."""

    name: str
    group: str
    title: str  # names the undo step
    summary: str = ""
    changes: str = "scene"  # one of CHANGES
    patterns: tuple[Pattern, ...] = ()
    follow_ups: tuple[Pattern, ...] = ()  # wordings with no verb in them
    after: Sequence[str] = ()  # follow-ups hold only after these verbs; if empty, after any
    examples: Sequence[str] = ()  # " / " separates the utterances of one example
    weight: float = 1.0  # tips a tie between verbs
    mode: str = ""  # the mode of Blender that it needs, or "any"
    optional_targets: bool = False  # else, targets left unsaid mean "it"
    hidden: bool = False  # its targets are hidden things
    selected_first: bool = False  # its targets are looked for among the selection first
    creates: bool = False  # afterwards "it" means something new
    confirm_over: int | None = None  # asks first when it has more targets than this
    single: Sequence[str] = ()  # slots that take just one thing
    gradable: bool = False  # "more" and "less" apply to it
    repeatable: bool = True  # "again" applies to it

    @cached_property
    def takes_targets(self) -> bool:
        """Whether it acts on things: a wording names them, or it goes on from another verb."""
        return bool(self.after) or any(
            isinstance(leaf, Slot) and leaf.name == "targets"
            for pattern in (*self.patterns, *self.follow_ups)
            for leaf in leaves(pattern)
        )

    @property
    def edits(self) -> bool:
        """Whether it changes more than the selection or the view."""
        return self.changes in ("scene", "files", "history")

    @property
    def undoable(self) -> bool:
        """Whether it makes an undo step."""
        return self.changes in ("scene", "selection")

    def works_in(self, mode: str) -> bool:
        """Tell whether it can be done in one of Blender's modes, such as "EDIT_MESH"."""
        return (self.mode or ("OBJECT" if self.undoable else "any")) in ("any", mode)


@dataclass(eq=False)
class Grammar:
    """Every verb, with the rules and lists that their patterns share."""

    verbs: dict[str, Verb] = field(default_factory=dict)
    rules: dict[str, Pattern] = field(default_factory=dict)
    lists: dict[str, Pattern] = field(default_factory=dict)  # each entry tagged with its value
    samples: dict[str, Pattern] = field(default_factory=dict)  # for types that code reads
    words: dict[str, frozenset[str]] = field(default_factory=dict)  # classes of single words
    wishes: list[tuple[Pattern, list[str]]] = field(default_factory=list)  # and their orders
    spellings: dict[str, str] = field(default_factory=dict)  # other spellings, to the patterns'


def _read(path: Path) -> dict[str, Any]:
    try:
        data = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{path.name} is not valid TOML: {error}") from error
    if data.get("version") != VERSION:
        raise ValueError(f"{path.name} needs the line 'version = {VERSION}'.")
    return data


def _merged(files: Mapping[str, dict[str, Any]], table: str) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for name, data in files.items():
        if twice := merged.keys() & data.get(table, {}).keys():
            raise ValueError(f"{name} defines [{table}] {min(twice)!r}, which another file has.")
        merged |= data.get(table, {})
    return merged


def read_grammar(folder: Path) -> Grammar:
    """Read every verb file in a folder. A fault raises a `ValueError` that names it."""
    files = {path.name: _read(path) for path in sorted(folder.glob("*.toml"))}
    sources, grammar, opened = _merged(files, "rules"), Grammar(), set[str]()

    def rule(name: str) -> Pattern:
        if name not in grammar.rules:
            if name not in sources or name in opened:
                raise ValueError(f"The rule <{name}> is not defined, or contains itself.")
            opened.add(name)
            grammar.rules[name] = parse(sources[name])
        return grammar.rules[name]

    def parse(source: str) -> Pattern:
        pattern = parse_pattern(source, rule)
        for leaf in leaves(pattern):
            if isinstance(leaf, Slot) and leaf.type not in types:
                raise ValueError(f"There is no slot type {leaf.type!r}, as in {source!r}.")
        return pattern

    lists, samples = _merged(files, "lists"), _merged(files, "samples")
    types = {*OPEN_TYPES, *lists, *samples}
    for name in sources:
        rule(name)
    for name, entries in lists.items():
        tagged = (
            Series((parse(text), Tag(LISTED, constant(key)))) for key, text in entries.items()
        )
        grammar.lists[name] = Choice(tuple(tagged))
    grammar.samples = {name: parse(source) for name, source in samples.items()}
    grammar.words = {name: frozenset(s.split()) for name, s in _merged(files, "words").items()}
    grammar.wishes = [(parse(s), orders) for s, orders in _merged(files, "wishes").items()]
    grammar.spellings = _merged(files, "spellings")
    groups = {v: data.get("group", "") for data in files.values() for v in data.get("verbs", {})}
    for name, entry in _merged(files, "verbs").items():
        parsed = {key: tuple(map(parse, entry.get(key, ()))) for key in ("patterns", "follow_ups")}
        try:
            verb = grammar.verbs[name] = Verb(name, **({"group": groups[name]} | entry | parsed))
        except TypeError as error:
            raise ValueError(f"The verb {name!r} has a wrong or missing key: {error}") from error
        if verb.changes not in CHANGES:
            raise ValueError(f"The verb {name!r} must have 'changes' set to one of {CHANGES}.")
    return grammar


@cache
def load_grammar() -> Grammar:
    """Return the built-in verbs."""
    return read_grammar(FOLDER)
