"""The things that a noun phrase could mean before its modifiers: by noun, pronoun or looks."""

import numpy as np

from ...lexicon.loader import Parameters
from ..arrays import Bools, Ints
from ..language.meaning import Phrase, Term
from .naming import HINTED, Match
from .resolution import Context
from .stage import Stage

ANSWERED = 0.5  # a name that fits this well makes looks unnecessary
POINTED_OUT = 25.0  # the odds for the thing under the pointer, or last spoken of, after "that"
HINT_ODDS = 8.0  # for a thing whose mesh or material has the word in its name
# The chance that looks give, against the fit: ask from 0.15, act from 0.7.
_CHANCES, _FITS = (0, 0.15, 0.7, 1), (0, 0.17, 0.48, 1)


def _only_places(term: Term) -> bool:
    if term.composer == "of":
        return not term.grounds[0].many
    return term.late or (term.composer == "side" and term.degree == "far")


class Heads:
    """Matches the heads of phrases, for one scene and one point in a conversation."""

    def __init__(self, stage: Stage, context: Context, p: Parameters) -> None:
        self.stage, self.scene, self.context, self.p = stage, stage.scene, context, p
        self.like: tuple[str, ...] = ()  # the noun that a target's "one" leans to

    def antecedent(self, pronoun: str) -> Ints:
        """Return the rows that a pronoun stands for."""
        scene = self.scene
        single = {"this": scene.pointed, "active": scene.active}.get(pronoun, -1)
        if single >= 0:
            return np.array([single])
        if pronoun in ("it", "this") and self.context.last:
            return scene.rows(self.context.last)
        selected = scene.selected & (pronoun != "active")
        return np.flatnonzero(selected & ~self._under(selected))

    def _under(self, marked: Bools) -> Bools:
        """Return which rows are parts, however deep, of the marked ones."""
        whole = self.scene.whole
        found, parts = np.zeros(len(whole), bool), np.flatnonzero(whole >= 0)
        above = whole[parts]
        for _ in range(len(parts)):
            found[parts] |= marked[above]
            parts, above = parts[whole[above] >= 0], whole[above][whole[above] >= 0]
            if not len(parts):
                break
        return found

    def _counted(self, phrase: Phrase) -> tuple[int, ...]:
        """Return the things in question, if "the two" can be just those."""
        is_plain = phrase.determiner == "the" and not phrase.noun and not phrase.terms
        known = (self.context.among, self.context.last) if is_plain and phrase.count > 1 else ()
        return next((things for things in known if len(things) == phrase.count), ())

    def _anything(self, phrase: Phrase, like: tuple[str, ...], target: bool) -> Match:
        stage, scene, p = self.stage, self.scene, self.p
        if phrase.determiner == "all" and not phrase.terms:
            score = np.where((scene.whole < 0) & ~scene.helper, 1.0, 0.0)
        else:
            everything = phrase.determiner == "all" and all(
                t.composer == "except" for t in phrase.terms
            )
            unusual = (stage.backdrop | stage.naming.apparatus) & (not everything)
            score = np.where(unusual | (scene.whole >= 0), p["seen.backdrop"], 1.0)
            score[scene.helper] = 0
        if like and (phrase.bare or phrase.said.endswith(("one", "ones", "others", "the rest"))):
            kin = stage.naming.match(like, scene.whole, p).fit
            alike = kin > max(ANSWERED, 0.9 * kin.max())
            score[~alike] *= p["name.unlike"] ** (3 if phrase.other else 1)
        # "The right" is a place, not a thing, unless it is the right of several.
        # Nor is a lone "what" or "eight" one.
        if phrase.terms:
            vague = not phrase.count and not phrase.plural and all(map(_only_places, phrase.terms))
            fit = p["doubt.lost"] if phrase.bare and vague else 1.0
        else:
            fit = float(not phrase.bare or phrase.determiner in ("the", "this") or phrase.other)
            fit = max(fit, phrase.determiner == "all" and (phrase.count > 0 or not target))
        return Match(score, np.full(len(scene), fit))

    def _named(self, phrase: Phrase) -> Match:
        stage, scene, p = self.stage, self.scene, self.p
        score, fit, unmet = stage.naming.match(phrase.noun, scene.whole, p)
        if phrase.noun in (("floor",), ("ground",)) and not (fit > 0.8).any():
            score, fit = score.copy(), fit.copy()
            score[stage.floors] = fit[stage.floors] = 1
        elif phrase.noun[-1] in ("cube", "block", "box"):  # a floor may be one, but is not meant
            score = np.where(stage.backdrop, score * p["seen.backdrop"], score)
        score = score * p["seen.part"] ** (scene.whole >= 0) * p["seen.backdrop"] ** scene.helper
        if phrase.numbers:
            return Match(score, fit, unmet)
        # A chair's parts are often named after it, and are no chairs.
        named = (fit > ANSWERED) & ~scene.helper
        return Match(np.where(self._under(named), 0, score), fit, unmet)

    def _by_looks(self, phrase: Phrase, named: Match) -> Match | None:
        stage, looks, rows = self.stage, self.context.looks, self.stage.unnamed
        if looks is None or not len(rows):
            return None
        rows = rows[np.argsort(~stage.on_screen[rows], kind="stable")]
        for start in range(len(phrase.noun)):
            chances = looks.score(" ".join(phrase.noun[start:]), self.scene, rows)
            if chances is not None:
                score = np.zeros(len(self.scene))
                odds = np.where(named.fit[rows] == HINTED, HINT_ODDS, 1)
                score[rows] = chances * odds / (chances * (odds - 1) + 1)
                return Match(score, np.interp(score, _CHANCES, _FITS), phrase.noun[:start])
        return None

    def _numbered(self, match: Match, phrase: Phrase) -> Match:
        rows, share = np.flatnonzero(match.score), np.zeros(len(self.scene))
        share[rows] = self.stage.naming.numbered(rows, phrase.numbers)
        return Match(match.score * share, match.fit * (share > 0), match.unmet)

    def match(self, phrase: Phrase, like: tuple[str, ...], target: bool) -> tuple[Match, bool]:
        """Return how well each row answers to the phrase's head, and whether that is by looks."""
        scene, context, by_looks = self.scene, self.context, False
        if phrase.pronoun and not (target and context.among and phrase.terms):
            score = np.zeros(len(scene))
            asked = phrase.plural and not context.last and context.among  # "the taller of them"
            score[scene.rows(asked) if asked else self.antecedent(phrase.pronoun)] = 1
            if score.any() or not phrase.terms:
                return Match(score, score), False
        if phrase.noun:
            match = self._named(phrase)
            best = (match.fit * (match.score > 0)).max(initial=0)
            answered = best >= ANSWERED and best != HINTED  # a material's name can mislead
            seen = None if answered or phrase.numbers else self._by_looks(phrase, match)
            if seen is not None and (best == HINTED or seen.fit.max() >= best):
                match, by_looks = seen, True
        elif counted := self._counted(phrase):
            known = np.isin(scene.ids, counted) * 1.0
            match = Match(known, known)
        elif target and context.among:
            match = Match(np.ones(len(scene)), np.ones(len(scene)))
        else:
            match = self._anything(phrase, self.like if target else like, target)
        if phrase.numbers:
            match = self._numbered(match, phrase)
        return match._replace(score=match.score * self._allowed(phrase, target)), by_looks

    def _allowed(self, phrase: Phrase, target: bool) -> np.ndarray:
        """Return a weight for each row, from what is hidden and what the conversation says."""
        scene, context = self.scene, self.context
        hidden = (target and context.hidden) or any(t.value == ("hidden",) for t in phrase.terms)
        weight = 1.0 * (scene.hidden == hidden)
        if hidden:  # a thing may be hidden in part
            weight[scene.whole[scene.hidden & (scene.whole >= 0)]] = 1
        if phrase.determiner == "this":
            weight[self.antecedent("it" if phrase.many else "this")] *= POINTED_OUT
        if target and phrase.other:
            weight[self.antecedent("it")] = 0
        if target and context.exclude:
            weight[scene.rows(context.exclude)] = 0
        if target and context.among:
            rows = scene.rows(context.among)
            weight, kept = np.zeros(len(scene)), weight[rows] + scene.hidden[rows]
            weight[rows] = kept
        return weight
