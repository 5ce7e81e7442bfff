"""Descriptions in several sentences: how one mention of a thing bears on the next."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from .meaning import Phrase, Term
from .tidying import is_stage

WAYS_KEPT = 8


class Mention(NamedTuple):
    """A noun phrase that stands on its own."""

    phrase: Phrase
    cue: str  # "take", "see", "leave", "is", "new" after a stop, "again" after a comma


class Way(NamedTuple):
    """One account of the mentions so far."""

    target: Phrase
    choices: tuple[str, ...] = ()  # the parameters that give its prior
    dropped: tuple[str, ...] = ()  # the words of the mentions that it makes no use of


def _refers_back(phrase: Phrase, earlier: Phrase) -> bool:
    if phrase.pronoun in ("it", "this"):
        return True
    plain = phrase.determiner == "the" and not phrase.terms and not phrase.other
    if plain and earlier.many and (phrase.group or (phrase.count > 1 and phrase.bare)):
        return True  # "the group", "the three"
    return phrase.determiner == "this" and phrase.many == earlier.many


def _bound(phrase: Phrase, earlier: Phrase) -> Phrase:
    """Return the phrase with the earlier one in place of each landmark that refers back."""
    return phrase._replace(
        terms=tuple(
            term._replace(
                grounds=tuple(
                    earlier if _refers_back(ground, earlier) else _bound(ground, earlier)
                    for ground in term.grounds
                )
            )
            for term in phrase.terms
        )
    )


def _bound_within(phrase: Phrase) -> Phrase:
    """Let "it" in "the table and everything on it" mean the table."""
    parts = [phrase._replace(plus=()), *phrase.plus]
    return phrase._replace(plus=tuple(_bound(later, earlier) for earlier, later in pairwise(parts)))


def _compatible(first: Phrase, second: Phrase) -> bool:
    """Tell whether two phrases can be of one thing, going by their nouns and colours."""
    colours = [{t.value for t in one.terms if t.composer == "colour"} for one in (first, second)]
    nouns = first.noun[-1:], second.noun[-1:]
    return all(not a or not b or a == b for a, b in (colours, nouns))


def _unified(earlier: Phrase, later: Phrase) -> Phrase:
    """Return one phrase that says what two say of the same thing."""
    terms = earlier.terms + tuple(term for term in later.terms if term not in earlier.terms)
    if later.noun and earlier.noun and later.noun != earlier.noun:
        terms += (Term("of", grounds=(Phrase(determiner="all", noun=later.noun, plural=True),)),)
    return earlier._replace(determiner="the", noun=earlier.noun or later.noun, terms=terms)


def _ways(way: Way, taken: bool, mention: Mention) -> Iterator[Way]:
    earlier, later = way.target, mention.phrase

    def to(target: Phrase, choice: str = "", *dropped: Phrase) -> Way:
        choices = (*way.choices, f"discourse.{choice}") if choice else way.choices
        return Way(target, choices, way.dropped + tuple(phrase.said for phrase in dropped))

    bound = _bound(later, earlier)
    if mention.cue == "leave":
        if not later.pronoun:
            yield to(earlier.adding(Term("except", grounds=(later,), late=True, said="except {}")))
        yield to(earlier, "ignore", later)
    elif _refers_back(later, earlier) and later.many == earlier.many:
        yield to(_unified(earlier, later))
    elif bound != later:
        yield to(bound)
    else:
        if (
            earlier.many
            and (not later.many or later.count)
            and not (taken and mention.cue != "take")
        ):
            within = Term("of", grounds=(earlier,), late=True, said="of {}")
            yield to(later._replace(pronoun="").adding(within))
        elif earlier.many == later.many and (mention.cue == "is" or _compatible(earlier, later)):
            yield to(_unified(earlier, later), "" if mention.cue in ("is", "again") else "same")
        if earlier.count > 1 and later.many and mention.cue == "is":
            yield to(earlier.adding(*later.terms), "same")
        asked = mention.cue == "take"
        afresh = asked and not taken and not _compatible(earlier, later)
        yield to(later, "replace" if afresh else "restart", earlier)
        yield to(earlier, "ignore" if taken and not asked else "restart", later)


def targets(mentions: Sequence[Mention], stages: Collection[str]) -> list[Way]:
    """Return the ways in which the mentions may together describe one target."""
    while mentions and mentions[0].cue == "leave":  # it may still serve as a landmark
        left, *mentions = mentions
        mentions[:1] = [m._replace(phrase=_bound(m.phrase, left.phrase)) for m in mentions[:1]]
    if not mentions:
        return []
    mentions = [mention._replace(phrase=_bound_within(mention.phrase)) for mention in mentions]
    # Once a thing is asked for, unknown things are only talk, and so is "look at the table".
    asked = any(mention.cue == "take" and not mention.phrase.strange for mention in mentions)
    idle = [
        mention
        for at, mention in enumerate(mentions)
        if mention.phrase.strange and (asked or (at and mention.cue != "take"))
    ]
    setting = [m for m in mentions if m.cue == "see" and asked and is_stage(m.phrase, stages)]
    mentions = [m for m in mentions if m not in idle and m not in setting] or mentions[:1]
    first = Way(mentions[0].phrase, (), tuple(mention.phrase.said for mention in idle))
    ways, taken = [first], mentions[0].cue == "take"
    for mention in mentions[1:]:
        ways = [new for way in ways for new in _ways(way, taken, mention)]
        ways = sorted(ways, key=lambda way: len(way.dropped))[:WAYS_KEPT]
        taken |= mention.cue == "take"
    return ways
