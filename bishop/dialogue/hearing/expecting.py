"""What a recogniser should lean toward: sample sentences, and the names in a scene."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ....lexicon.loader import Lexicon, load_lexicon, read
from ....lexicon.nouns import plurals
from ....lexicon.patterns import Choice, Pattern, Series, Slot, Word, parse_pattern
from ....lexicon.verbs import load_grammar
from ...commands.sampling import command_words, sample_verb
from ...grounding.resolver import Resolver
from ...language.numbers import VALUES
from ...language.tokens import tokenize
from ...looks.vocabulary import findable
from ...scene.names import Names, name_words
from ...scene.snapshot import Scene

Classes = tuple[tuple[str, ...], ...]

EACH_VERB, USUAL_VERB = 20, 120  # how many wordings are drawn from a verb's patterns
MOST_NAMES = 1500  # the commonest in a scene are favoured; the rest are still heard, unaided
_SAYABLE = re.compile(r"[a-z]+")


class Expected(NamedTuple):
    """The parts of a recogniser's `Language`."""

    sentences: tuple[str, ...]
    classes: Classes
    words: tuple[str, ...]
    answers: tuple[str, ...]


class _Sampler:
    """Draws from the patterns of speech.toml."""

    def __init__(self, rules: dict[str, str], lexicon: Lexicon) -> None:
        self._chance = random.Random(0)
        self._phrases = cache(lexicon.category)
        self.rule = cache(lambda name: parse_pattern(rules[name], self.rule))

    def draw(self, rule: str) -> str:
        words: list[str] = []
        due: list[Pattern] = [self.rule(rule)]
        while due:
            match due.pop():
                case Word(text):
                    words.append(text)
                case Choice(parts):
                    due.append(self._chance.choice(parts))
                case Series(parts):
                    due += reversed(parts)
                case Slot(type=kind) if kind.isupper():
                    words.append(self._chance.choice(self._phrases(kind)))
                case Slot(type=kind):
                    words.append(f"<{kind}>")
        return " ".join(words)


def _favouring(usual: list[str], others: Iterable[str]) -> list[str]:
    """Repeat the usual words until they make up nine tenths of a class."""
    rest = [word for word in others if " " not in word]
    return usual * max(1, 9 * len(rest) // max(len(usual), 1)) + rest


class _Ranked(random.Random):
    """Favours the earlier of any choices, since patterns list their commonest wordings first."""

    def choice(self, seq: Sequence[Any]) -> Any:  # pyright: ignore[reportIncompatibleMethodOverride]
        return seq[min(len(seq) - 1, int((len(seq) + 1) ** self.random()) - 1)]


def _commands(sampler: _Sampler, lexicon: Lexicon, usual: list[str]) -> Iterator[str]:
    """Yield wordings of every verb: drawn from its patterns, and its examples."""
    chance, forms = _Ranked(0), lexicon.nouns.forms
    nouns = {
        word: "<names>" if forms[word][1] else "<name>" for word in forms.keys() - command_words()
    }
    for verb in load_grammar().verbs.values():
        for _ in range(USUAL_VERB if verb.name in usual else EACH_VERB):
            yield sample_verb(verb, [sampler.draw("target"), sampler.draw("target")], chance)
        for example in " / ".join(verb.examples).split(" / "):
            words = tokenize(example)
            yield from [" ".join(nouns.get(word, word) for word in words)] * 2


def expected_language(home: Path | None = None) -> Expected:
    """Return what is likely to be said in any scene."""
    data, lexicon = read("speech"), load_lexicon(home)
    sampler = _Sampler(data["rules"], lexicon)
    sentences = [sampler.draw(rule) for rule, n in data["sentences"].items() for _ in range(n)]
    classes = {
        f"<{name}>": _favouring(members["usual"].split(), lexicon.category(members["category"]))
        for name, members in data["classes"].items()
    }
    figures = [str(value) for value in (*VALUES.values(), 15, 25, 45, 100, 180)]
    rare = [*map(str, range(101)), *(f"{value:03}" for value in range(1, 21))]
    classes["<number>"] = _favouring([*VALUES, *figures], rare)
    stand_in = {word: "<colour>" for word in data["classes"]["colour"]["usual"].split()}
    stand_in |= dict.fromkeys(classes["<number>"], "<number>") | {"one": "one"}
    for command in _commands(sampler, lexicon, data["usual_verbs"].split()):
        sentences.append(" ".join(stand_in.get(word, word) for word in command.split()))
    return Expected(
        tuple(sentence.replace(" 's", "s") for sentence in sentences),
        tuple((name, *members) for name, members in classes.items()),
        tuple(sorted(word for word in lexicon.words | command_words() if word.isalnum())),
        tuple(data["answers"].split()),
    )


def _spoken(words: Iterable[str]) -> str:
    return " ".join(word for word in words if word.isalpha())


def expected_names(scene: Scene, resolver: Resolver, address: str = "") -> Classes:
    """Return the classes that depend on the scene, on what was taught, and on Bishop's name."""
    names, lexicon = scene.names, resolver.lexicon
    groups = sorted((*names.by_name.items(), *names.by_kind.items()), key=lambda x: -len(x[1]))
    own = list(dict.fromkeys(filter(None, (_spoken(words) for words, _ in groups[:MOST_NAMES]))))
    present = {*own, *(word for phrase in own for word in phrase.split())}
    kin = [noun for noun, others in _kin(lexicon).items() if others & present]
    kin += [noun for noun in kin if present.intersection(lexicon.nouns.same[noun])]  # likelier
    kin += [_spoken(words) for words in list(names.by_hint)[: len(own)]]
    singular = own * max(2, 3 * len(kin) // max(len(own), 1)) + list(filter(None, kin))
    if seen := _by_looks(scene, resolver):  # they get half of the weight
        singular = singular * max(1, len(seen) // max(len(singular), 1)) + seen
    plural = {phrase: next(plurals(phrase.split()[-1])) for phrase in set(singular)}
    return (
        ("<name>", *singular),
        ("<names>", *(plural[phrase] for phrase in singular)),
        (
            "<taught>",
            *sorted(p for p in resolver.prepositions() if not lexicon.words >= {*p.split()}),
        ),
        ("<address>", " ".join(name_words(address)) or "bishop"),
    )


def _by_looks(scene: Scene, resolver: Resolver) -> list[str]:
    """Return the nouns that can be found by appearance, if some thing has no telling name."""
    is_nameless = ~resolver.stage(scene).naming.telling & (scene.whole < 0) & ~scene.helper
    is_nameless &= np.array([not kind for kind in scene.names.kinds], bool)
    return list(findable(resolver.lexicon.nouns)) if scene.surfaces and is_nameless.any() else []


@cache
def _kin(lexicon: Lexicon) -> dict[str, frozenset[str]]:
    """Return, for each noun, the words in a thing's name that make it answer to that noun."""
    nouns = sorted({noun for noun, _ in lexicon.nouns.forms.values()})
    return {noun: frozenset(lexicon.nouns.kin(noun)) for noun in nouns}


def unsayable(names: Names) -> list[str]:
    """Return the names in which an English recogniser can hear no word."""
    return [
        name
        for name in names.names
        if not any(
            _SAYABLE.fullmatch(w) and re.search("[aeiouy]|^tv$", w) for w in name_words(name)
        )
    ]
