"""From the attachments that a reading chose to whole noun phrases."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from .building import Builder
from .chart import Edge
from .discourse import Mention
from .meaning import Phrase, Term

_WITHIN_A_GROUP: dict[tuple[str, ...], dict[str, Any]] = {
    ("in",): {"composer": "of", "value": ()},
    ("on top of",): {"composer": "place", "value": ("top",), "where": "either"},
}
PENDING = -1  # the host of a modifier that comes before its noun phrase


class Step(NamedTuple):
    """What became of one edge."""

    kind: str  # "mention", "modify", "join", "except" or "lose"
    edge: Edge
    host: int  # the start of the edge that holds the noun phrase it attaches to
    note: str = ""  # a mention's cue, or "not" for a negated modifier
    link: str = ""  # the word that joins a modifier


def _modifier(term: Term, step: Step, late: list[Term], plus: list[Phrase]) -> Term:
    """Return a term with what was attached to its landmark, and joined to it."""
    grounds = term.grounds and (*term.grounds[:-1], term.grounds[-1].adding(*late), *plus)
    negated, said = term.negated != bool(step.note), f"{step.note} {term.said}".strip()
    term = term._replace(grounds=grounds, late=True, negated=negated, said=said)
    if step.link in ("and", "comma") and grounds and grounds[0].pronoun == "it":
        return term._replace(link="again")
    if grounds and grounds[0].group and not term.inverse:
        return term._replace(**_WITHIN_A_GROUP.get(term.value, {}))
    return term


def assemble(steps: Sequence[Step], builder: Builder) -> list[Mention]:
    """Return the mentions. They are built from the right, so that landmarks are ready first."""
    terms: dict[int, list[Term]] = {}
    joined: dict[int, list[Phrase]] = {}
    mentions: list[Mention] = []
    for step in reversed(steps):
        if step.kind == "lose":
            continue
        late, plus = terms.pop(step.edge.start, [])[::-1], joined.pop(step.edge.start, [])[::-1]
        if step.kind == "modify":
            term = _modifier(builder.term(step.edge), step, late, plus)
            if step.host != PENDING:
                terms.setdefault(step.host, []).append(term)
            elif not mentions:
                mentions.append(Mention(Phrase(terms=(term,)), "is"))
            elif term.composer == "of" and term.grounds[0].many:
                mentions.append(Mention(term.grounds[0], "see"))  # "of the three, take ..."
            else:
                mentions[-1] = mentions[-1]._replace(phrase=mentions[-1].phrase.adding(term))
            continue
        phrase = builder.phrase(step.edge).adding(*late)
        if step.kind == "join":
            joined.setdefault(step.host, []).extend([*plus[::-1], phrase])
        elif step.kind == "except":
            term = Term("except", grounds=(phrase, *plus), late=True, said="except {}")
            terms.setdefault(step.host, []).append(term)
        else:
            mentions.append(Mention(phrase._replace(plus=tuple(plus)), step.note))
    return mentions[::-1]
