"""Which of the model's phrases a spoken noun stands for."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from ...lexicon.loader import read
from ...lexicon.nouns import Nouns, singulars
from .model import shipped_nouns


class Sense(NamedTuple):
    """One thing to picture for a word."""

    noun: str  # one that the model was trained on
    qualifiers: tuple[str, ...] = ()
    exact: bool = True  # False for a relative, as an armchair is to "chair"


@cache
def word_table(name: str) -> dict[str, list[str]]:
    """Return one table of looks.toml."""
    table = read("looks")[name]
    return {word: [phrase.strip() for phrase in text.split(",")] for word, text in table.items()}


def spellings(phrase: str, nouns: Nouns) -> Iterator[str]:
    """Yield a noun as it was said, then its singulars, then its words run together."""
    start, space, last = phrase.rpartition(" ")
    listed = [nouns.forms[phrase][0]] if phrase in nouns.forms else []
    forms = [phrase, *listed, *(start + space + single for single in singulars(last))]
    yield from forms
    if space:
        yield from (form.replace(" ", "") for form in forms)


class Vocabulary:
    """Joins the lexicon's nouns to those that a model was trained on."""

    def __init__(self, trained: Collection[str], qualifiers: Collection[str], nouns: Nouns) -> None:
        self._trained, self._qualifiers, self._nouns = frozenset(trained), qualifiers, nouns

    def _split(self, phrase: str) -> Sense | None:
        """Read a phrase as qualifiers and then a trained noun."""
        words = phrase.split()
        for start in range(len(words)):
            if (noun := " ".join(words[start:])) in self._trained:
                return Sense(noun, tuple(w for w in words[:start] if w in self._qualifiers))
        return None

    def _direct(self, noun: str) -> list[Sense]:
        phrases = word_table("pictured").get(noun, [noun] * (noun in self._trained))
        return [sense for phrase in phrases if (sense := self._split(phrase))]

    def _of_noun(self, noun: str) -> list[Sense]:
        if covered := word_table("wider").get(noun):
            return [sense for word in covered for sense in self._of_noun(word)]
        kin = self._nouns.kin(noun)

        def related(kinship: str) -> list[Sense]:
            return [s for word, link in kin.items() if link == kinship for s in self._direct(word)]

        own = self._direct(noun) or related("same")
        if not own and " " in noun:  # "floor lamp", and through it "standing lamp"
            compounds = (word for word, link in kin.items() if link in ("own", "same"))
            heads = (word for word in compounds if noun in self._nouns.kin(word.split()[-1]))
            own = [sense for word in heads if (sense := self._split(word))]
        kinds = [sense._replace(exact=not own) for sense in related("kind")]
        known = {sense.noun for sense in own}
        found = own + [sense for sense in kinds if sense.noun not in known]
        if not found:  # "tulip" is at least a flower
            wider = (word for word, kinds in self._nouns.kinds.items() if noun in kinds)
            found = [Sense(word, exact=False) for word in wider if word in self._trained]
        return list(dict.fromkeys(found))

    def senses(self, phrase: str) -> list[Sense]:
        """Return what to picture for a noun and its qualifiers: nothing, if a word is unknown."""
        words = phrase.split()
        for start in range(len(words)):
            for noun in spellings(" ".join(words[start:]), self._nouns):
                if found := self._of_noun(noun):
                    return [s._replace(qualifiers=(*words[:start], *s.qualifiers)) for s in found]
            if words[start] not in self._qualifiers:
                break
        return []


@cache
def findable(nouns: Nouns) -> tuple[str, ...]:
    """Return the nouns that the shipped model can look for, for a recogniser to listen for."""
    trained = shipped_nouns()
    vocabulary = Vocabulary(trained, (), nouns)
    listed = {*trained, *word_table("pictured"), *(noun for noun, _ in nouns.forms.values())}
    return tuple(noun for noun in sorted(listed) if vocabulary.senses(noun))
