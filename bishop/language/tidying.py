"""Joins the parts of one meaning that are said apart: "the third block ... from the left"."""

from collections.abc import Collection
from itertools import combinations

from .meaning import Phrase, Term

_AXES = {"left": 0, "right": 0, "front": 1, "back": 1, "top": 2, "bottom": 2}
_CONTRARY = [
    {(one,), (other,)} for one, other in (("tall", "short"), ("big", "small"), ("high", "bottom"))
]
_PLACED = ("place", "order", "count")


def is_stage(phrase: Phrase, stages: Collection[str]) -> bool:
    """Tell whether a phrase may stand for the whole scene: "the table", "the room"."""
    plain = (
        all(term.composer == "colour" for term in phrase.terms)
        and not phrase.numbers
        and not phrase.plural
        and not phrase.group
    )
    return plain and bool(phrase.noun) and phrase.noun[-1] in stages


def _shared(phrases: tuple[Phrase, ...]) -> tuple[Phrase, ...]:
    """Give "the red" in "the red and the green block" its noun, and "green blocks" a singular."""
    last = phrases[-1]
    if len(phrases) == 2 and phrases[0].plural and last.plural and not last.determiner:
        late = [term for term in last.terms if term.late]  # "the barrels and crates on the right"
        if not phrases[0].bare and not any(term.late for term in phrases[0].terms):
            return phrases[0].adding(*late), last
    if len(phrases) == 1 or not any(phrase.bare for phrase in phrases):
        return phrases
    if phrases[0].bare and phrases[0].said.startswith("both "):  # "both the red and the blue"
        phrases = (phrases[0]._replace(count=0, plural=False), *phrases[1:])
    noun = last.noun or phrases[0].noun
    if not last.count and all(any(t.composer == "order" for t in p.terms) for p in phrases):
        last = last._replace(plural=False)  # "the tallest and shortest trees" are one each
        phrases = (*phrases[:-1], last)
    return tuple(
        phrase._replace(noun=noun, plural=last.plural and not phrase.count and not last.count)
        if phrase.bare
        else phrase
        for phrase in phrases
    )


def _fused(first: Term, second: Term) -> Term | None:
    """Return one term for an open superlative or ordinal and the later term that closes it."""
    if second.negated or second.inverse:
        return None
    if second.composer == "anchor":  # "the closest ... to you", "the third ... from the door"
        if first.grounds or first.value not in ((), ("near",), ("far",)):
            return None
        return first._replace(
            value=first.value or ("near",), grounds=second.grounds, frame=second.frame
        )
    outward = first.value == ("far",) and not first.grounds and second.composer == "side"
    if (outward and second.where == "outside") or (
        not first.value and second.composer in ("count", "order")
    ):
        return second._replace(
            composer="order",
            rank=first.rank or second.rank,
            ranks=first.ranks + second.ranks,
            reverse=first.reverse != second.reverse,
            late=first.late,
        )
    if first.value == ("far",) and second.composer == "count":  # "the farthest ... from the left"
        return second._replace(composer="order", rank=first.rank, reverse=True, late=first.late)
    return None


def _close_orders(terms: list[Term]) -> list[Term] | None:
    for at, first in enumerate(terms):
        if first.composer != "order":
            continue
        for other, second in enumerate(terms):
            if other != at and second.composer != "said" and (fused := _fused(first, second)):
                terms[at] = first = fused._replace(said=first.said if first.late else "")
                terms[other] = Term("said", grounds=second.grounds, late=True, said=second.said)
                break
    if any(term.composer == "anchor" and term.grounds for term in terms):
        return None
    loose = {"anchor": "said", "count": "side"}
    return [term._replace(composer=loose.get(term.composer, term.composer)) for term in terms]


def _joined(first: Term, second: Term) -> Term | None:
    """Return one term for "at the back ... on the right", or for "the next ... to the left"."""
    if second.composer != "side" or not _AXES.keys() >= set(second.value):
        return None
    if first.composer == "order" and first.grounds and first.grounds[0].pronoun and not first.late:
        return second._replace(composer="place", where="outside", grounds=first.grounds, said="")
    axes = [_AXES.get(word) for word in first.value + second.value]
    plain = first.composer == "side" and not first.negated and not second.negated
    plain &= first.late == second.late and first.frame == second.frame
    if plain and None not in axes and len(set(axes)) == len(axes):
        return first._replace(
            value=first.value + second.value, degree=first.degree or second.degree
        )
    return None


def _join_sides(terms: list[Term]) -> None:
    for first, second in combinations(range(len(terms)), 2):
        if joined := _joined(terms[first], terms[second]):
            terms[first], terms[second] = joined, terms[second]._replace(composer="said")


def _as_landmark(phrase: Phrase) -> Phrase:
    """As a landmark, "the last one" is the one last spoken of."""
    return (
        Phrase(pronoun="it", said=phrase.said)
        if phrase.said == "the last one" and len(phrase.terms) == 1
        else phrase
    )


def _gathered(phrase: Phrase) -> Phrase:
    """Make "three cones in a row" the same as "a row of three cones"."""
    for term in phrase.terms:
        ground = term.grounds[0] if term.composer == "of" else Phrase()
        formation = ground.group if ground.determiner == "a" and not ground.size > 3 else ""
        if term.composer != "together" and not (formation and phrase.many and not ground.noun):
            continue
        rest = tuple(other for other in phrase.terms if other is not term)
        said = term._replace(composer="said")
        if phrase.many and not term.negated:
            kind = formation or (*term.value, phrase.group or "cluster")[0]
            plural = phrase.plural and bool(phrase.group)
            phrase = phrase._replace(group=kind, plural=plural, terms=(*rest, said))
        else:
            peer = Phrase(determiner="a", noun=phrase.noun, said="another")
            beside = term._replace(composer="relation", value=("touching",), grounds=(peer,))
            phrase = phrase._replace(terms=(*rest, beside))
    if phrase.group and not phrase.plural and phrase.count:  # "the five cube cluster"
        return phrase._replace(size=phrase.count if phrase.count > 1 else phrase.size, count=0)
    return phrase


def tidy(phrase: Phrase, stages: Collection[str]) -> Phrase | None:
    """Return the phrase as the composers take it, or None where its parts do not go together."""
    phrase, *others = _shared((phrase._replace(plus=()), *phrase.plus))
    terms: list[Term] = []
    for term in phrase.terms:
        grounds = [
            tidy(_as_landmark(ground), stages) for ground in term.grounds and _shared(term.grounds)
        ]
        if None in grounds:
            return None
        earlier = [other.grounds for other in terms if other.grounds]
        if term.link == "again" and earlier:  # "behind the sofa, and close to it"
            grounds = list(earlier[-1])
        term = term._replace(grounds=tuple(filter(None, grounds)), also=())
        is_the_rest = all(g.other and g.plural and not g.terms for g in term.grounds)
        if term.composer == "than" and is_the_rest:
            said = term.said.replace("{}", "the others")  # "higher than the rest" is the highest
            term = term._replace(composer="order", grounds=(), said=said)
        terms.append(term)
    for old, new in zip(phrase.terms, list(terms), strict=True):
        terms += [also._replace(grounds=new.grounds, inverse=new.inverse) for also in old.also]
    for at, term in enumerate(terms):
        placed = term.composer in _PLACED and term.value not in (("near",), ("far",))
        if placed and term.grounds and is_stage(term.grounds[0], stages):
            terms[at] = term._replace(link="stage")
    closed = _close_orders(terms)
    plus = [tidy(part, stages) for part in others]
    extremes = {term.value for term in terms if term.composer == "order" and not term.negated}
    if closed is None or None in plus or any(both <= extremes for both in _CONTRARY):
        return None
    _join_sides(closed)
    phrase = phrase._replace(terms=tuple(closed), plus=tuple(filter(None, plus)))
    several = phrase.determiner == "all" or any(t.ranks or t.composer == "every" for t in closed)
    return _gathered(phrase._replace(plural=phrase.plural or several))
