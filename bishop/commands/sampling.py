"""The verb grammar run backwards: its words, and commands drawn from it at random."""

import random
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from ...lexicon.patterns import Choice, Pattern, Series, Slot, Tag, Word, leaves
from ...lexicon.verbs import Verb, load_grammar
from ..language.numbers import SCALES, VALUES

_NAMES = ("hero", "props", "old chair", "backup", "set dressing")


def generate(pattern: Pattern, things: Sequence[str], chance: random.Random) -> list[str]:
    """Return the words of one random way through a pattern."""
    grammar = load_grammar()
    match pattern:
        case Word(text):
            return [text]
        case Tag():
            return []
        case Slot(type="thing" | "text" as kind):
            return chance.choice(things if kind == "thing" else _NAMES).split()
        case Slot(type=kind):
            parts = [grammar.samples.get(kind) or grammar.lists[kind]]
        case Choice():
            parts = [chance.choice(pattern.parts)]
        case Series():
            parts = pattern.parts
        case _:
            parts = chance.sample(pattern.parts, len(pattern.parts))
    return [word for part in parts for word in generate(part, things, chance)]


def sample_verb(verb: Verb, things: Sequence[str], chance: random.Random) -> str:
    """Return one random wording of a verb."""
    pattern = chance.choice((*verb.patterns, *verb.follow_ups))
    words = generate(pattern, things, chance)
    if any(word == before for before, word in pairwise(words)):  # which would be read as a stutter
        return sample_verb(verb, things, chance)
    return " ".join(words).replace(" 's", "'s")


def sample_commands(count: int, things: Sequence[str] = ("it",), seed: int = 0) -> list[str]:
    """Return random commands, with each verb as likely as any other and `things` in their slots."""
    chance = random.Random(seed)
    verbs = list(load_grammar().verbs.values())
    return [sample_verb(chance.choice(verbs), things, chance) for _ in range(count)]


@cache
def command_words() -> frozenset[str]:
    """Return every word of the verb grammar, with numbers, units and politeness."""
    grammar = load_grammar()
    patterns = [*grammar.rules.values(), *grammar.lists.values(), *grammar.samples.values()]
    for verb in grammar.verbs.values():
        patterns += (*verb.patterns, *verb.follow_ups)
    words = {
        leaf.text for pattern in patterns for leaf in leaves(pattern) if isinstance(leaf, Word)
    }
    return frozenset((*words, *grammar.spellings, *VALUES, *SCALES, "point", "plus", "please"))
