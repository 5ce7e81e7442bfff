"""Everyday nouns: their plurals, their synonyms, and which are kinds of which."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from .additions import Additions

Kinship = Literal["own", "kind", "same", "loose", "wider"]
_SETS = (
    "places",
    "stages",
    "settings",
    "vague",
    "backdrops",
    "defaults",
    "facers",
    "heads",
    "opaque",
)
_IRREGULAR = {
    "person": "people", "man": "men", "woman": "women", "child": "children", "mouse": "mice",
    "foot": "feet", "cactus": "cacti", "torus": "tori", "tomato": "tomatoes", "snowman": "snowmen",
}  # fmt: skip


def plurals(noun: str) -> Iterator[str]:
    """Yield the plurals of a noun, which may have several words."""
    start, space, last = noun.rpartition(" ")
    if last in _IRREGULAR:
        yield start + space + _IRREGULAR[last]
    if last.endswith(("lf", "af", "ife")):
        yield noun.removesuffix("e")[:-1] + "ves"
    if last.endswith("y") and last[-2:-1] not in "aeiou":
        yield noun[:-1] + "ies"
    else:
        yield noun + ("es" if last.endswith(("s", "x", "ch", "sh", "z")) else "s")


def singulars(word: str) -> Iterator[str]:
    """Yield the words of which an unlisted word could be the plural."""
    if word.endswith("s"):
        guesses = (word[:-1], word[:-2], word[:-3] + "y", word[:-3] + "f", word[:-3] + "fe")
        yield from (guess for guess in guesses if len(guess) > 1 and word in plurals(guess))


@dataclass(frozen=True, eq=False)
class Nouns:
    """What is known of nouns, in the singular."""

    forms: Mapping[str, tuple[str, bool]]  # a form, to its noun and whether it is plural
    same: Mapping[str, list[str]]
    kinds: Mapping[str, list[str]]
    loosely: Mapping[str, list[str]]
    described: Mapping[str, list[str]]  # words before a plainer noun, that noun, and words after
    places: frozenset[str]
    stages: frozenset[str]
    settings: frozenset[str]
    vague: frozenset[str]
    backdrops: frozenset[str]
    defaults: frozenset[str]
    facers: frozenset[str]
    heads: frozenset[str]
    opaque: frozenset[str]

    def rivals(self, compound: str) -> list[str]:
        """Return what else its last word may mean: "coffee machine" for "washing machine"."""
        last = compound.rpartition(" ")[2]
        alike = (noun for noun in self.forms if noun.endswith(f" {last}"))
        own = {compound, *self.same[compound]}
        return [noun for noun in dict.fromkeys((*self.kinds[last], *alike)) if noun not in own]

    def kin(self, noun: str) -> dict[str, Kinship]:
        """Return each noun that a thing may be called when someone says `noun`."""
        found: dict[str, Kinship] = {noun: "own"}
        queue: list[tuple[str, Kinship]] = [(noun, "own")]
        for word, kinship in queue:
            kinds = [(other, "kind" if kinship == "own" else kinship) for other in self.kinds[word]]
            same = [(other, "same" if kinship == "own" else kinship) for other in self.same[word]]
            for other, link in kinds + same:
                if other not in found:
                    found[other] = link  # pyright: ignore[reportArgumentType]
                    queue.append((other, found[other]))
        for word in (noun, *self.same[noun]):
            for loose in self.loosely[word]:
                for other in (loose, *self.same[loose], *self.kinds[loose]):
                    found.setdefault(other, "loose")
        for wider, kinds in self.kinds.items():  # a thing called "Gun" may be the rifle
            if noun in kinds:
                found.setdefault(wider, "wider")
        return found


class _Lists(dict[str, list[str]]):
    def __missing__(self, key: str) -> list[str]:
        return []


def _split(text: str) -> list[str]:
    return [word.strip() for word in text.split(",")]


def load_nouns(data: Mapping[str, Any], additions: Additions) -> Nouns:
    """Index the contents of nouns.toml, and the user's own nouns."""
    same: defaultdict[str, list[str]] = defaultdict(list)
    for group in [*map(_split, data["same"]), *([k, *v] for k, v in additions.same.items())]:
        for word in group:
            same[word] += [other for other in group if other != word]
    kinds = _Lists({word: _split(text) for word, text in data["kinds"].items()})
    kinds.update({word: kinds[word] + _split(text) for word, text in data["alias"].items()})
    kinds.update({word: kinds[word] + more for word, more in additions.kinds.items()})
    loosely = _Lists({word: _split(text) for word, text in data["loosely"].items()})
    sets = [frozenset(_split(data[key])) for key in _SETS]
    known = {*same, *_split(data["others"])}.union(*sets) - {"everything", "object", "mesh"}
    for table in (kinds, loosely):
        known.update(table, *table.values())
    forms = {plural: (noun, True) for noun in sorted(known) for plural in plurals(noun)}
    forms |= {noun: (noun, False) for noun in sorted(known)}
    forms |= {noun: (noun, True) for noun in _split(data["masses"])}
    described = {
        word: parts for noun, parts in data["described"].items() for word in (noun, *same[noun])
    }
    return Nouns(forms, _Lists(same), kinds, loosely, described, *sets)
