"""The lexicon of descriptions: words, grammar, nouns, colours and parameters, loaded once."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import Any

from .additions import Additions, read_additions
from .colours import Palette, load_palette
from .nouns import Nouns, load_nouns
from .patterns import Choice, Pattern, Series, Word, parse_pattern

FOLDER = Path(__file__).parent
Features = Mapping[str, Any]
Parameters = Mapping[str, float]


@dataclass(frozen=True, eq=False)
class Entry:
    """One use of a word or phrase."""

    category: str
    features: Features = field(default_factory=dict)
    cost: float = 0.0  # minus the log of its prior


@dataclass(frozen=True, eq=False)
class Rule:
    """One way to make a phrase. `entry` gives its category, own features and cost."""

    entry: Entry
    roles: tuple[str, ...]  # for each part, where it goes; "" is the usual place


@dataclass(eq=False)
class Branch:
    """The rules that begin with the same categories, as a trie."""

    following: dict[str, "Branch"] = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Everything that the parser and the composers know about words."""

    phrases: Mapping[tuple[str, ...], tuple[Entry, ...]]
    grammar: Branch
    nominal: frozenset[str]  # the categories whose meaning is a noun phrase
    nouns: Nouns
    palette: Palette
    senses: Mapping[str, tuple[str, ...]]  # for each relation word; weights are parameters
    settings: Mapping[str, Parameters]  # "viewport", and "facing" for a listener across a table

    @cached_property
    def words(self) -> frozenset[str]:
        """Every single word."""
        return frozenset(word for phrase in self.phrases for word in phrase)

    @cached_property
    def longest(self) -> Mapping[str, int]:
        """The length of the longest phrase that begins with each word."""
        return {phrase[0]: len(phrase) for phrase in sorted(self.phrases, key=len)}

    @cached_property
    def fillers(self) -> frozenset[str]:
        """The phrases that carry no meaning."""
        return frozenset(self.category("FILLER"))

    @property
    def colours(self) -> Mapping[str, tuple[float, float, float]]:
        """The sRGB of each colour name."""
        return self.palette.rgb

    def category(self, name: str) -> list[str]:
        """Return the phrases of one grammatical category."""
        items = self.phrases.items()
        return [" ".join(p) for p, entries in items if any(e.category == name for e in entries)]


def read(name: str) -> dict[str, Any]:
    """Return one of the lexicon's own files."""
    return tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))


def _wordings(pattern: Pattern) -> Iterator[tuple[str, ...]]:
    match pattern:
        case Word(text):
            yield (text,)
        case Choice(parts):
            for part in parts:
                yield from _wordings(part)
        case Series(parts):
            yield from (sum(words, ()) for words in product(*map(_wordings, parts)))


def _entry(category: str, fields: Features) -> Entry:
    features = {key: tuple(v) if isinstance(v, list) else v for key, v in fields.items()}
    return Entry(category, features, float(features.pop("cost", 0.0)))  # pyright: ignore[reportArgumentType]


def _phrases(nouns: Nouns, palette: Palette) -> dict[tuple[str, ...], tuple[Entry, ...]]:
    phrases: defaultdict[tuple[str, ...], tuple[Entry, ...]] = defaultdict(tuple)
    for category, table in read("words").items():
        for source, fields in table.items():
            entry = _entry(category, fields)
            for words in dict.fromkeys(_wordings(parse_pattern(source, Word))):
                phrases[words] += (entry,)
    for said, name in palette.spoken.items():
        phrases[tuple(said.split())] += (Entry("COLOUR", {"value": (name,)}),)
    for said, (noun, plural) in nouns.forms.items():
        words = tuple(said.split())
        cost = 1.0 if words in phrases else 0.0
        phrases[words] += (
            Entry("NOUN", {"noun": (noun,), "plural": plural, "strange": False}, cost),
        )
    return dict(phrases)


def _grammar(rules: Mapping[str, Mapping[str, Features]]) -> Branch:
    root = Branch()
    for category, table in rules.items():
        for source, fields in table.items():
            choices = [
                [[part[:-1]], []] if part.endswith("?") else [[part]] for part in source.split()
            ]
            for choice in product(*choices):
                parts = [part.partition("@") for parts in choice for part in parts]
                branch = root
                for symbol, _, _ in parts:
                    branch = branch.following.setdefault(symbol, Branch())
                branch.rules.append(Rule(_entry(category, fields), tuple(p[2] for p in parts)))
    return root


def flatten(table: Mapping[str, Any], prefix: str = "") -> dict[str, float]:
    """Return nested tables of numbers as one, with dotted keys."""
    flat: dict[str, float] = {}
    for key, value in table.items():
        nested = isinstance(value, dict)
        flat |= flatten(value, f"{prefix}{key}.") if nested else {prefix + key: float(value)}
    return flat


def starting_values() -> dict[str, dict[str, float]]:
    """Return each setting's parameters as they are before fitting."""
    tables = read("parameters")
    facing = flatten(tables.pop("facing"))
    return {"viewport": flatten(tables), "facing": flatten(tables) | facing}


def _assemble(additions: Additions) -> Lexicon:
    nouns = load_nouns(read("nouns"), additions)
    palette = load_palette(read("colours"), FOLDER / "colours.tsv", additions)
    grammar, fitted = read("grammar"), read("fitted")
    phrases = _phrases(nouns, palette)
    for said, meant in additions.phrases.items():
        if (known := phrases.get(tuple(meant.split()))) is None:
            raise ValueError(f"{additions.path}: {said!r} is to mean {meant!r}, an unknown phrase.")
        phrases[tuple(said.split())] = known
    return Lexicon(
        phrases=phrases,
        grammar=_grammar(grammar["rules"]),
        nominal=frozenset(grammar["phrases"]),
        nouns=nouns,
        palette=palette,
        senses={word: tuple(table) for word, table in read("parameters")["sense"].items()},
        settings={name: start | fitted[name] for name, start in starting_values().items()},
    )


@cache
def _built_in() -> Lexicon:
    return _assemble(Additions())


def load_lexicon(home: Path | None = None) -> Lexicon:
    """Return the lexicon, with the user's own words where `home` holds a `lexicon.toml`."""
    if home is None or not (home / "lexicon.toml").is_file():
        return _built_in()
    return _assemble(read_additions(home / "lexicon.toml"))


def with_parameters(lexicon: Lexicon, setting: str, parameters: Parameters) -> Lexicon:
    """Return the lexicon with one setting's parameters replaced."""
    return replace(lexicon, settings={**lexicon.settings, setting: parameters})
