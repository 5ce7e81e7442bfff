"""The ablation: the same words and composers, but filtering step by step as the original did.

It takes the parser's first reading only, applies terms in spoken order, throws away after each
whatever fits it badly, and settles on a landmark before looking at the target.
"""

from dataclasses import replace

import numpy as np
from bishop_voice.bishop.grounding.composing import Grounder
from bishop_voice.bishop.grounding.concept import Concept, Rivals, relative
from bishop_voice.bishop.grounding.deciding import Decision, decide
from bishop_voice.bishop.grounding.resolution import Context
from bishop_voice.bishop.grounding.resolver import Parse, Resolver
from bishop_voice.bishop.language.meaning import Phrase, Term
from bishop_voice.bishop.scene.snapshot import Scene

from .corpora import Case

CUT = 0.3  # the share of a term's best score under which a referent is dropped


class _Filtering(Grounder):
    def _in_turn(
        self, concept: Concept, terms: list[Term], rivals: Rivals, phrase: Phrase
    ) -> Concept:
        for term in sorted(terms, key=phrase.terms.index):
            concept = self._applied(concept, term, self._judge(term, rivals), phrase)
            kept = relative(concept.score) > CUT
            concept.score = concept.score * kept
            rivals = replace(rivals, kind=kept[:1] * 1.0, pool=kept * 1.0)
        return concept

    def referents(
        self, phrase: Phrase, like: tuple[str, ...] = (), target: bool = False
    ) -> Concept:
        concept = super().referents(phrase, like, target)
        if target or phrase.determiner == "a" or not len(concept):
            return concept
        return replace(
            concept, score=concept.score * (np.arange(len(concept)) == concept.weight.argmax())
        )


class _Stepwise(Resolver):
    def decide(self, parse: Parse, scene: Scene, context: Context) -> Decision:
        grounder = _Filtering(
            self.stage(scene), self.lexicon, self.parameters(scene), self.learned, context
        )
        return decide(parse.readings[:1], parse.words, parse.unknown, parse.slips, grounder)


def first_choice(resolver: Resolver, case: Case) -> int | None:
    """Return the row that the stepwise method ranks first."""
    found = _Stepwise(resolver.learned, lexicon=resolver.lexicon).resolve(
        case.text, case.scene, case.context
    )
    return next(iter(found.ranked), None)
