"""Which of the model's phrases a spoken noun stands for."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from ...lexicon.loader import read
from ...lexicon.nouns import Nouns, plurals, singulars


class Sense(NamedTuple):
    """One thing to picture for a word."""

    noun: str  # one that the model was trained on
    qualifiers: tuple[str, ...] = ()
    exact: bool = True  # False for a relative, as an armchair is to "chair"


@cache
def _pictured() -> dict[str, list[str]]:
    table = read("looks")["pictured"]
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
        if noun in _pictured():
            found: list[Sense] = []
            for phrase in _pictured()[noun]:
                sense = self._split(phrase)
                found += [sense] if sense else self._of_noun(phrase)
            return found
        return [Sense(noun)] if noun in self._trained else []

    def _of_noun(self, noun: str) -> list[Sense]:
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

    def words(self) -> frozenset[str]:
        """Return each word of a noun that has a picture, in the singular and the plural."""
        nouns = {*self._trained, *_pictured(), *filter(self._of_noun, self._nouns.forms)}
        forms = (form for noun in nouns for form in (noun, *plurals(noun)))
        return frozenset(word for form in forms for word in form.split())
