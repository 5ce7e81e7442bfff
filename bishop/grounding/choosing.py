"""From scores to the things chosen: the best one, the best group, or all that fit."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..language.meaning import Phrase
from .composing import Grounder
from .concept import TINY, Concept, relative
from .explaining import Explanation, explain

MOST_RANKED, MOST_CANDIDATES = 100, 10
WORTH_ASKING, IN_A_PLURAL = 0.22, 0.35  # shares of the best score
_SOME = ("some ", "a few ", "several ", "many ", "a lot of ", "lots of ", "a number of ")
CLEAR = 50.0  # a lead beyond which more makes no difference


class Grounded(NamedTuple):
    """A noun phrase in the scene, with the best frame of reference for each referent."""

    phrase: Phrase
    concept: Concept
    score: Floats
    fit: Floats
    frame: Ints


@dataclass(frozen=True)
class Choice:
    """What one noun phrase comes to."""

    options: list[Ints]  # the likeliest first; each is one thing or several
    ranked: Ints
    lead: float  # the first option's score over the second's
    fit: float
    explanation: Explanation
    plural: bool = False


def _best(score: Floats, count: int) -> Ints:
    some = (
        np.argpartition(-score, count)[:count] if len(score) > 4 * count else np.arange(len(score))
    )
    return some[np.argsort(-score[some], kind="stable")][:count]


def is_plural(grounded: Grounded) -> bool:
    phrase = grounded.phrase
    stands_for_several = phrase.pronoun and len(grounded.concept) > 1 and not phrase.terms
    return bool(stands_for_several) or (phrase.plural and (bool(phrase.group) or phrase.count < 2))


def _by_landmark(grounded: Grounded, taken: Ints) -> list[Ints]:
    """Split things by the landmark that they used: "the books on the shelf" means one shelf."""
    for term, _, index, _ in grounded.concept.links:
        single = len(term.grounds) == 1 and not term.grounds[0].many and not term.negated
        if single and term.grounds[0].determiner == "the":
            used = index[np.minimum(grounded.frame[taken], len(index) - 1), taken]
            if len(marks := dict.fromkeys(used[used >= 0].tolist())) > 1:
                return [grounded.concept.referents.rows[taken[used == mark]] for mark in marks]
    return []


def all_that_fit(grounded: Grounded, g: Grounder) -> Choice:
    """Take everything that fits, or for "the two stacks" the best two."""
    phrase, concept, score, fit, frame = grounded
    referents, order = concept.referents, np.argsort(-score, kind="stable")
    taken, lead = (
        order[(relative(score)[order] > IN_A_PLURAL) & (fit[order] >= g.p["act.fit"])],
        CLEAR,
    )
    if phrase.group and phrase.count:
        taken, rest = order[: phrase.count], order[phrase.count : phrase.count + 1]
        lead = float(score[taken[-1]] / (score[rest].sum() + TINY)) * (len(taken) == phrase.count)
    if not len(taken):
        taken = order[:1]
    options = [referents.rows[taken]]
    if referents.starts is not None:
        options = [np.unique(np.concatenate([referents.members(index) for index in taken]))]
    if referents.starts is None and len(split := _by_landmark(grounded, taken)) > 1:
        options, lead = split, 1.0
    if referents.starts is None and len(taken) > 1 and phrase.said.startswith(_SOME):
        options, lead = [referents.rows[[at]] for at in taken[:MOST_CANDIDATES]], 1.0
    ranked = referents.rows[order] if referents.starts is None else options[0]
    explanation = explain(phrase, concept, int(taken[0]), int(frame[taken[0]]))
    return Choice(options, ranked, lead, float(fit[taken].min()), explanation, True)


def one_of(grounded: Grounded, others: list[tuple[float, Grounded]], g: Grounder) -> Choice:
    """Take the best thing or group, summing over the readings that agree on what sort it is."""
    referents, score = grounded.concept.referents, grounded.score
    fit = grounded.fit
    if referents.starts is None:
        score, fit, merit = np.zeros((3, len(referents.scene)))
        source = np.zeros(len(score), int)
        for at, (prior, other) in enumerate(others):
            rows = other.concept.referents.rows
            score[rows] += prior * other.score
            better = prior * other.score > merit[rows]
            merit[rows[better]], fit[rows[better]] = prior * other.score[better], other.fit[better]
            source[rows[better]] = at
        ranked = _best(score, MOST_RANKED)
        order = ranked = ranked[: max(np.count_nonzero(score[ranked]), 1)]
        grounded = others[source[order[0]]][1]
        index = int((grounded.concept.referents.rows == order[0]).argmax())
        members = lambda at: np.array([at])  # noqa: E731
    else:
        order, members = _best(score, MOST_CANDIDATES), referents.members
        ranked = np.array(
            list(dict.fromkeys(np.concatenate([members(at) for at in order]).tolist()))
        )
        index = int(order[0])
    top, lead = order[0], score[order[0]] / (score[order[1:2]].sum() + TINY)
    lead = 1.0 if grounded.concept.any_will_do else lead
    share = WORTH_ASKING / 3 if grounded.concept.by_looks else WORTH_ASKING
    close = [at for at in order[1:] if score[at] > share * score[top] and fit[at] >= g.p["act.ask"]]
    explanation = explain(grounded.phrase, grounded.concept, index, int(grounded.frame[index]))
    options = [members(at) for at in (top, *close[: MOST_CANDIDATES - 1])]
    return Choice(
        options, ranked, float(lead), float(fit[top]), explanation, referents.starts is not None
    )


def joined(choices: list[Choice]) -> Choice:
    """Join the conjuncts. The question, if there is one, is about the least clear."""
    if len(choices) == 1:
        return choices[0]
    unclear = min(choices, key=lambda choice: choice.lead)
    rest = np.concatenate([choice.options[0] for choice in choices if choice is not unclear])
    options = [
        np.array(list(dict.fromkeys([*own.tolist(), *rest.tolist()]))) for own in unclear.options
    ]
    ranked = np.array(
        list(dict.fromkeys(np.concatenate([choices[0].options[0], options[0]]).tolist()))
    )
    explanation = Explanation.joining([choice.explanation for choice in choices])
    return Choice(options, ranked, unclear.lead, min(c.fit for c in choices), explanation, True)
