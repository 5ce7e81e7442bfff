"""Composition: a phrase's concept from its head and its terms, with nothing cut early."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...lexicon.loader import Lexicon, Parameters
from ..language.meaning import Phrase, Term
from . import enclosure, groups, ordering, qualities, regions, relations
from .concept import Concept, Referents, Rivals, Verdict, membership, relative
from .heads import Heads
from .pairs import ALL_PAIRS, Pairs
from .resolution import Context, Prepositions
from .situation import Composer, Situation
from .stage import Stage

# Each composer, and its turn. Later turns compare within what the earlier ones left.
KIND, RELATE, PLACE, COMPARE, EXTREME = range(5)
COMPOSERS: dict[str, tuple[int, Composer]] = {
    "colour": (KIND, qualities.colour),
    "form": (KIND, qualities.form),
    "state": (KIND, qualities.state),
    "floating": (RELATE, qualities.floating),
    "empty": (RELATE, qualities.empty),
    "relation": (RELATE, relations.relation),
    "than": (RELATE, relations.than),
    "between": (RELATE, enclosure.between),
    "among": (RELATE, enclosure.among),
    "of": (RELATE, regions.of),
    "tier": (RELATE, regions.tier),
    "ahead": (RELATE, ordering.ahead),
    "except": (PLACE, regions.excepting),
    "place": (PLACE, regions.place),
    "every": (COMPARE, ordering.every),
    "side": (COMPARE, ordering.side),
    "order": (EXTREME, ordering.order),
}
_OWN_SIDES = {"left", "right", "front", "back"}
CROWD = 200  # in a larger class, things that hardly fit its colour are dropped to save time
MATCHED_NOTHING = 0.17


def _turn(term: Term) -> int:
    return EXTREME if ordering.picks_one(term) else COMPOSERS[term.composer][0]


def _names_own_side(terms: list[Term]) -> bool:
    return any(set(term.value) & _OWN_SIDES for term in terms if not term.frame)


class Grounder:
    """Grounds the readings of one description, working out each phrase only once."""

    def __init__(
        self, stage: Stage, lexicon: Lexicon, p: Parameters, learned: Prepositions, context: Context
    ) -> None:
        self.stage, self.lexicon, self.p, self.learned = stage, lexicon, p, learned
        self.heads = Heads(stage, context, p)
        self.frame = ""
        self._concepts: dict[tuple[object, ...], Concept] = {}
        self._verdicts: dict[tuple[object, ...], Verdict] = {}
        self._pairs: dict[tuple[Referents, object], Pairs] = {}

    def pairs(self, figures: Referents, ground: Concept) -> Pairs:
        """Return the figures beside the ground's referents."""
        few = len(figures) * len(ground) <= ALL_PAIRS  # then the ground's scores play no part
        key = figures, ground.referents if few else ground
        if key not in self._pairs:
            self._pairs[key] = Pairs.likely(figures, ground.referents, ground.weight)
        return self._pairs[key]

    def things(self, phrase: Phrase, like: tuple[str, ...] = (), target: bool = False) -> Concept:
        """Return the single things that a phrase covers. "One" leans to the noun `like`."""
        key = "things", phrase, () if phrase.noun else like, target, self.frame
        if key not in self._concepts:
            if phrase.group:
                concept = groups.opened(self.referents(phrase, like, target))
            else:
                wanted = phrase.count or int(not phrase.plural)
                concept = self._modified(self._kind(phrase, like, target), phrase, wanted)
            self._concepts[key] = concept
        return self._concepts[key]

    def referents(
        self, phrase: Phrase, like: tuple[str, ...] = (), target: bool = False
    ) -> Concept:
        """Return what a phrase stands for as a whole: things, or groups where it is plural."""
        key = "referents", phrase, () if phrase.noun else like, target, self.frame
        if key not in self._concepts:
            if phrase.group:
                found = groups.described(self._kind(phrase, like, target), phrase, self)
                concept = self._modified(found, phrase, phrase.count or int(not phrase.plural))
            else:
                concept = self.things(phrase, like, target)
                if phrase.count > 1:
                    concept = groups.of_count(concept, phrase, self)
                elif phrase.plural or (phrase.pronoun and len(concept) > 1 and not phrase.terms):
                    concept = groups.of_plural(concept, bool(phrase.pronoun), self)
            self._concepts[key] = concept
        return self._concepts[key]

    def among(self, phrase: Phrase, rivals: Rivals) -> Concept:
        """Return which of the rivals a phrase covers, in their order."""
        referents, whole = rivals.referents, self.stage.scene.whole
        if phrase.group:
            ground = self.referents(phrase, rivals.noun)
            held = regions.inside(rivals, ground, int(ground.weight.argmax())) if len(ground) else 0
            return Concept(referents, held * rivals.kind, held * rivals.kind)
        score, fit, _ = self.heads.match(phrase, (), target=False)[0]
        if not phrase.noun and not phrase.pronoun and not phrase.numbers:
            score = fit = np.ones(len(whole))
        score, fit = (referents.reduce(np.maximum, v[referents.rows])[None] for v in (score, fit))
        concept = Concept(referents, score * (rivals.pool + 1e-3), fit)
        if referents.starts is None:
            concept = self._filtered(concept, phrase)
        return self._modified(concept, phrase, phrase.count or int(not phrase.plural))

    def rivals(self, phrase: Phrase) -> float:
        """Return how many things the target's noun and colour leave to choose from."""
        return max(float(membership(self._kind(phrase, (), True).score).sum()), 1.0)

    def _filtered(self, concept: Concept, phrase: Phrase) -> Concept:
        for term in phrase.terms:
            if term.composer != "said" and _turn(term) == KIND and len(concept):
                kind = membership(concept.score[:1])
                rivals = Rivals(concept.referents, kind, kind, noun=phrase.noun)
                concept = self._applied(concept, term, self._judge(term, rivals), phrase)
        return concept

    def _kind(self, phrase: Phrase, like: tuple[str, ...], target: bool) -> Concept:
        """Return the things of the phrase's noun and colour, weighted by being in sight."""
        own = tuple(t for t in phrase.terms if t.composer != "said" and _turn(t) == KIND)
        located = phrase.plural and not phrase.count and any(t.grounds for t in phrase.terms)
        unseen = phrase.determiner == "all" or located or phrase.numbers or phrase.pronoun
        unseen = unseen or (not phrase.noun and any(term.composer == "of" for term in phrase.terms))
        unseen = bool(unseen) or any(term.composer == "state" for term in own)
        head = phrase._replace(terms=own, count=0, plus=(), said="" if phrase.noun else phrase.said)
        key = (
            "kind",
            head,
            unseen,
            len(phrase.terms) * (not phrase.noun),
            like * (not phrase.noun),
            target,
        )
        if key in self._concepts:
            return self._concepts[key]
        scene = self.stage.scene
        (score, fit, unmet), by_looks = self.heads.match(phrase, like, target)
        rows = np.flatnonzero(score > 0.01 * score.max(initial=0))
        concept = Concept(
            Referents(scene, rows), score[None, rows], fit[None, rows], (), "", unmet, by_looks
        )
        if concept.fit.max(initial=0) < MATCHED_NOTHING:
            concept.failure = self._no_such(phrase, unmet, by_looks, target)
        concept = self._filtered(concept, phrase)
        keep = np.flatnonzero(concept.weight > (0.1 if len(rows) > CROWD else 0.008))
        rows, score = rows[keep], concept.score[:, keep]
        if not unseen and len(rows) > 1:
            likely = concept.weight[keep] > 0.05
            sight = np.where(self.stage.on_screen[rows], 1, self.p["seen.outside"])
            sight[likely] = self.stage.sight(rows[likely], self.p)
            score = score * sight
        # Being the only one there is makes up for an unusual word, and for being out of sight.
        fit = concept.fit[:, keep]
        score = relative(score) * fit.max(initial=0)
        concept = replace(concept, referents=Referents(scene, rows), score=score, fit=fit)
        return self._concepts.setdefault(key, concept)

    def _no_such(self, phrase: Phrase, unmet: Sequence[str], by_looks: bool, target: bool) -> str:
        if phrase.pronoun:
            return f'There is nothing that "{phrase.said}" could mean yet. Name a thing first.'
        if not phrase.noun:
            return f'Say which thing you mean by "{phrase.said}".'
        words = " ".join([*phrase.noun, *map(str, phrase.numbers)])
        scene, context = self.stage.scene, self.heads.context
        named = self.stage.naming.match(phrase.noun, scene.whole, self.p).fit > 0.5
        if target and context.among:
            return f'None of the numbered things is "{words}".'
        if named.any() and not phrase.numbers:
            if target and context.hidden:
                return f'Nothing called "{words}" is hidden.'
            if scene.hidden[named].all():
                return f'"{words.capitalize()}" is hidden. Say "unhide the {words}" first.'
            return f'There is no other "{words}".'
        if by_looks:
            return f'Nothing here is called "{words}", or looks like one.'
        if context.looks is None or phrase.numbers or not len(self.stage.unnamed):
            return f'Nothing here is called "{words}".'
        return (
            f'Nothing here is called "{words}", and I do not know what one looks like.'
            f' Select one and say "that is {"an" if words[0] in "aeiou" else "a"} {words}".'
        )

    def _judge(self, term: Term, rivals: Rivals) -> Verdict:
        turn, composer = _turn(term), COMPOSERS[term.composer][1]
        key = term, rivals.referents, rivals.wanted, self.frame
        if turn == RELATE and key in self._verdicts:
            return self._verdicts[key]
        situation: Situation = self
        if term.negated:
            judged = rivals if turn == EXTREME else replace(rivals, wanted=0)
            score, fit, links = composer(term._replace(negated=False), judged, situation)
            if term.value in (("near",), ("next to",)):  # nearness is a matter of degree
                fit = fit * relative(score) ** 2
            there = min((link.ground.fit.max(initial=0) for link in links), default=1.0)
            fit = np.maximum(1 - fit, 0)
            verdict = Verdict(fit**2 + self.p["relation.floor"], fit * there, links)
        else:
            verdict = composer(term, rivals, situation)
        self._verdicts[key] = verdict
        return verdict

    @staticmethod
    def _applied(concept: Concept, term: Term, verdict: Verdict, phrase: Phrase) -> Concept:
        fit, failure = np.minimum(concept.fit, verdict.fit), concept.failure
        if not failure and fit.max(initial=0) < MATCHED_NOTHING:
            lacking = [link.ground.failure for link in verdict.links if link.ground.failure]
            words = term.said.replace("{}", " and ".join(ground.said for ground in term.grounds))
            noun = " ".join(phrase.noun) if phrase.noun else "thing"
            failure = lacking[0] if lacking else f'No {noun} fits "{words or phrase.said}".'
        score, links = concept.score * verdict.score, concept.links + verdict.links
        return Concept(
            concept.referents,
            score,
            fit,
            links,
            failure,
            concept.unmet,
            concept.by_looks,
            members=concept.members,
        )

    def _modified(self, concept: Concept, phrase: Phrase, wanted: int) -> Concept:
        """Apply the terms that place a thing. Within "of the pair", each likely pair has a turn."""
        terms = [t for t in phrase.terms if t.composer != "said" and _turn(t) != KIND]
        if not terms or not len(concept):
            return concept
        terms.sort(key=_turn)
        kind = membership(concept.score.max(axis=0, keepdims=True))
        rivals = Rivals(concept.referents, kind, kind, wanted, phrase.terms, phrase.noun)
        if kind.sum() < 1.5 and phrase.noun:
            needless = sum(term.late for term in terms)
            concept = replace(
                concept, score=concept.score * self.p["relation.needless"] ** needless
            )
        if phrase.noun and _names_own_side(terms) and (owner := self._vehicle(rivals)) >= 0:
            rivals = replace(rivals, owner=owner, scoped=True)  # "the front wheels"
            concept = replace(concept, fit=concept.fit * self.p["doubt.front"])
        scope = next((t for t in terms if t.composer == "of"), None)
        if scope is None or scope.negated or len(scope.grounds) != 1 or phrase.group:
            return self._in_turn(concept, terms, rivals, phrase)
        (whole,) = scope.grounds
        if not (whole.group or whole.count):
            first = self._applied(concept, scope, self._judge(scope, rivals), phrase)
            kind = membership(first.score.max(axis=0, keepdims=True))
            rivals = replace(rivals, kind=kind, pool=kind, scoped=True, owner=self._owner(whole))
            if rivals.owner >= 0 and _names_own_side(terms):
                first.fit = np.minimum(first.fit, self.p["doubt.front"])
            return self._in_turn(first, [t for t in terms if t is not scope], rivals, phrase)
        ground, ways = self.referents(whole, phrase.noun), []
        for index in regions.likeliest(ground):
            held = regions.inside(rivals, ground, index)[None]
            if (kind * held).max() > 0.5:
                own = replace(rivals, kind=kind * held, pool=kind * held, scoped=True)
                start = Concept(concept.referents, concept.score * held, concept.fit * held)
                inner = self._in_turn(start, [t for t in terms if t is not scope], own, phrase)
                verdict = Verdict(inner.score, inner.fit, inner.links)
                ways.append((1.0, regions.chosen(scope, verdict, ground, index)))
        if not ways:
            return self._in_turn(concept, terms, rivals, phrase)
        score, fit, links = relations.either(ways)
        score = score + self.p["relation.floor"] * concept.score
        return self._applied(
            concept, scope, Verdict(score / concept.score.clip(1e-9), fit, links), phrase
        )

    def _vehicle(self, rivals: Rivals) -> int:
        """Return the row of the one thing with a front that all the rivals are parts of, if any."""
        whole = self.stage.scene.whole
        owners = (
            whole[rivals.referents.rows[rivals.kind[0] > 0.5]]
            if rivals.referents.starts is None
            else []
        )
        if not len(owners) or owners[0] < 0 or np.ptp(owners):
            return -1
        facers = (self.stage.naming.head(noun, self.p).fit for noun in self.lexicon.nouns.facers)
        return int(owners[0]) if any(fit[owners[0]] == 1 for fit in facers) else -1

    def _owner(self, whole: Phrase) -> int:
        """Return the row of "the jeep" in "the front wheels of the jeep", if it has a front."""
        nouns = self.lexicon.nouns
        if whole.many or not any(set(whole.noun) & nouns.kin(word).keys() for word in nouns.facers):
            return -1
        ground = self.things(whole)
        return int(ground.referents.rows[ground.weight.argmax()]) if len(ground) else -1

    def _in_turn(
        self, concept: Concept, terms: list[Term], rivals: Rivals, phrase: Phrase
    ) -> Concept:
        for at, term in enumerate(terms):
            concept = self._applied(concept, term, self._judge(term, rivals), phrase)
            if _turn(term) < EXTREME and at + 1 < len(terms):
                pool = membership(np.sqrt(concept.score * concept.fit)) * rivals.kind
                rivals = replace(rivals, pool=relative(pool))
        return concept
