"""Which things a noun means, by their names and kinds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...lexicon.loader import Lexicon, Parameters
from ...lexicon.nouns import singulars
from ..arrays import Bools, Floats, Ints
from ..scene.names import Names, name_numbers

Words = tuple[str, ...]
HINTED = 0.55  # the fit of a word in the name of a mesh, material or collection
_FIT = {"own": 1.0, "kind": 1.0, "same": 1.0, "loose": 0.7, "aside": 0.3, "hint": HINTED}
_UNMET_FIT, _VAGUE_HEAD, _UNKNOWN_HEAD = 0.75, 0.85, 0.1
_FAINT = ("loose", "wider")
_BOXES = ("cube", "plane")  # so many things are shaped like these that a name says more
MOST_REMEMBERED = 2_000_000  # rows, over all the nouns whose matches are kept
_LIGHTS = ("light", "sun", "spot")


class Match(NamedTuple):
    """For each row, how well it answers to some words."""

    score: Floats
    fit: Floats
    unmet: tuple[str, ...] = ()


class Index:
    """One set of words for each row, such as their names, searchable by word."""

    def __init__(self, groups: Mapping[Words, Ints], lexicon: Lexicon) -> None:
        self.groups, self.nouns = groups, lexicon.nouns
        self.holding: defaultdict[str, list[Words]] = defaultdict(list)
        for words in groups:
            for word in words:
                self.holding[word].append(words)
        self.spellings: defaultdict[str, list[str]] = defaultdict(list)
        for word in self.holding:
            for form in self._forms(word):
                self.spellings[form].append(word)

    def _forms(self, word: str) -> Iterator[str]:
        """Yield what a word of a name answers to: itself, its singular, and its two halves."""
        forms = self.nouns.forms
        yield word
        if word in forms:
            yield from {forms[word][0], *(forms.keys() & singulars(word))} - {word}
            return
        yield from singulars(word)
        for cut in range(3, len(word) - 2):
            if word[cut:] in forms and word[:cut] in forms:
                yield forms[word[cut:]][0]

    def find(self, noun: str) -> Iterator[tuple[Words, int]]:
        """Yield each set of words that holds the noun, and the place of its last word there."""
        *others, last = noun.split()
        for spelling in self.spellings.get("".join((*others, last)), ()):
            yield from ((words, words.index(spelling)) for words in self.holding[spelling])
        if others:
            spelt = [set(self.spellings.get(other, ())) for other in others]
            for spelling in self.spellings.get(last, ()):
                for words in self.holding[spelling]:
                    if all(not forms.isdisjoint(words) for forms in spelt):
                        yield words, max(at for at, w in enumerate(words) if w == spelling)
        else:  # "bookshelf" for "Book Shelf"
            for cut in range(3, len(last) - 2):
                for words in self.holding.get(last[:cut], ()):
                    if (last[:cut], last[cut:]) in pairwise(words):
                        yield words, words.index(last[cut:])


class Naming:
    """The nouns of one scene."""

    def __init__(self, names: Names, lexicon: Lexicon, measured: bool = False) -> None:
        self.measured = measured  # the kinds were read from meshes, so a missing one is a fact
        self.source, self.nouns, self.count = names, lexicon.nouns, len(names.names)
        self.lexicon = lexicon
        self.names, self.kinds = Index(names.by_name, lexicon), Index(names.by_kind, lexicon)
        self._parameters: Parameters = {}
        self._matches: dict[str, Match] = {}

    @cached_property
    def hints(self) -> Index:
        """The names of data, materials and collections."""
        return Index(self.source.by_hint, self.lexicon)

    def has(self, word: str) -> bool:
        """Tell whether some name holds the word."""
        return word in self.names.spellings or word in self.kinds.spellings

    def answers(self, noun: str) -> bool:
        """Tell whether some name is the noun, or another word for it."""
        kin = (word for word, kinship in self.nouns.kin(noun).items() if kinship not in _FAINT)
        return any(any(self.names.find(word)) or any(self.kinds.find(word)) for word in kin)

    def has_run(self, words: Sequence[str]) -> bool:
        """Tell whether some name holds the words, side by side or as one."""
        run = tuple(words)
        if "".join(run) in self.names.holding:
            return True
        if not all(word in self.names.holding for word in run):
            return False
        holders = min((self.names.holding[word] for word in run), key=len)
        return any(name[at : at + len(run)] == run for name in holders for at in range(len(name)))

    def holding(self, word: str, index: Index | None = None) -> Bools:
        """Return which rows have the word in their name, or in another index."""
        index = index or self.names
        found = np.zeros(self.count, bool)
        for words, _ in index.find(word):
            found[index.groups[words]] = True
        return found

    def _nouns_in(self, words: Words) -> list[int]:
        forms, defaults = self.nouns.forms, self.nouns.defaults
        return [at for at, w in enumerate(words) if w in forms and forms[w][0] not in defaults]

    def _head(self, words: Words) -> int | None:
        """Return the place of the noun that says what a thing is, where the name has one."""
        nouns, places = self._nouns_in(words), self.nouns.places
        if len(nouns) > 1 and words[nouns[-1]] in places:  # "lampFloor", "chairDesk"
            first, last = words[nouns[-2]], words[nouns[-1]]
            if f"{first} {last}" not in self.nouns.forms and first not in places:
                return nouns[-2]
        return nouns[-1] if nouns else None

    def _role(self, word: str, words: Words, at: int, kinship: str) -> str | None:
        """Return how a name answers to a word that stands in it, or None where it does not."""
        head, nouns = self._head(words), self._nouns_in(words)
        if kinship == "wider":  # neither "tree_oak" nor "deadTree" is the pine
            is_bare = not any(
                len(other) > 3 and other.isalpha() for other in words if other != words[at]
            )
            return "loose" if len(nouns) == 1 and is_bare else None
        if head is None or head == at or at not in nouns or words[head] in word.split():
            return kinship
        noun = self.nouns.forms[words[head]][0]
        compound = {f"{words[at]} {noun}", words[at] + noun} & self.nouns.forms.keys()
        if compound or words[at] in self.nouns.places or (head > at and noun in self.nouns.heads):
            return "aside" if kinship != "loose" else None
        return "loose"  # "lanternGlass" is a lantern, in a kit that puts the main word first

    @cached_property
    def telling(self) -> Bools:
        """Which rows have a name that says what they are."""
        found = np.zeros(self.count, bool)
        for words, rows in self.names.groups.items():
            found[rows] = self._head(words) is not None
        for row in self.names.groups.get(("box",), ()):  # 3ds Max's default, as "Box001"
            found[row] = not self.source.names[int(row)][3:].isdigit()
        return found

    @cached_property
    def backdrop(self) -> Bools:
        """Which rows are floors, walls and ceilings."""
        found = np.zeros(self.count, bool)
        for noun in self.nouns.backdrops:
            found |= self.holding(noun, self.kinds)
            for words, at in self.names.find(noun):
                found[self.names.groups[words]] |= self._head(words) == at
        return found

    @cached_property
    def apparatus(self) -> Bools:
        """Which rows are lights, cameras and rigs, which a picture does not show."""
        kinds = ("light", "camera", "armature", "empty")
        return np.logical_or.reduce([self.holding(kind, self.kinds) for kind in kinds])

    def head(self, noun: str, p: Parameters) -> Match:
        """Match the head of a noun phrase: the best of each row's name, kind and hints."""
        if p is not self._parameters:
            self._parameters, self._matches = p, {}
        if noun in self._matches:
            return self._matches[noun]
        if len(self._matches) * self.count > MOST_REMEMBERED:
            self._matches.clear()
        score, fit = np.zeros(self.count), np.zeros(self.count)

        def offer(rows: Ints, way: str, share: Floats | float = 1.0) -> None:
            score[rows] = np.maximum(score[rows], p.get(f"name.{way}", 1.0) * share)
            fit[rows] = np.maximum(fit[rows], _FIT[way])

        for word, kinship in self.nouns.kin(noun).items():
            # "Cube.004" may have been modelled into anything since it was named.
            checked = word in self.nouns.defaults and (
                self.measured or word in self.kinds.spellings
            )
            shaped = self.holding(word, self.kinds) | (not checked)
            for words, at in self.names.find(word):
                rows = self.names.groups[words]
                if way := self._role(word, words, at, kinship):
                    rows = rows[shaped[rows]] if way == "loose" else rows
                    offer(rows, way, 0.2 + 0.8 * shaped[rows])
            if kinship == "wider":
                continue
            for words, _ in self.kinds.find(word):
                rows = self.kinds.groups[words]
                exact = kinship != "loose" and word not in _BOXES
                share = 1 - 0.8 * self.telling[rows] if word in _BOXES else 1.0
                offer(rows, "own" if exact else kinship, share)
        if fit.max(initial=0) < HINTED:
            for words, _ in self.hints.find(noun):
                rows = self.hints.groups[words]
                offer(rows[~self.telling[rows]], "hint")
        if (fit[~self.apparatus] == 1).any():  # even out of sight, a real desk beats a table
            score[fit < 1] *= 0.3
        if not noun.endswith(_LIGHTS):  # a lamp is sooner furniture than a Blender light
            score[self.apparatus] *= 0.03
        return self._matches.setdefault(noun, Match(score, fit))

    def match(self, noun: Words, whole: Ints, p: Parameters) -> Match:
        """Match a compound noun. A qualifier may name the thing, its material, or its whole."""
        *qualifiers, head = noun
        score, fit, _ = self.head(head, p)
        if " " in head and fit.max(initial=0) < 1:  # "coffee table" may be any table
            first, last = head.rsplit(" ", 1)
            if head not in self.nouns.opaque:
                plain = self.match((first, last), whole, p)
                other = np.zeros(self.count, bool)
                for kind in self.nouns.rivals(head):
                    other |= self.head(kind, p).fit == 1
                plain = Match(plain.score * ~other, plain.fit * ~other)
                weak = np.maximum(score, plain.score * p["name.loose"])
                score, fit = weak, np.maximum(fit, plain.fit)
        if qualifiers and not fit.any():
            joined = self.head(qualifiers[-1] + head, p)  # "book case"
            if joined.fit.any():
                return self.match((*qualifiers[:-1], qualifiers[-1] + head), whole, p)
            known = self.match(tuple(qualifiers), whole, p)  # still ranks, for "the cube thingum"
            if head in self.nouns.vague:
                return known._replace(fit=known.fit * _VAGUE_HEAD)
            return Match(known.score, known.fit * _UNKNOWN_HEAD, (head,))
        unmet: tuple[str, ...] = ()
        for word in qualifiers:
            has = (self.head(word, p).fit > 0) | self.holding(word, self.hints)
            has |= has[whole] & (whole >= 0)
            score = np.where(has, score, score * p["name.unmet"])
            fit = np.where(has, fit, fit * _UNMET_FIT)
            unmet += () if (has & (fit > 0)).any() else (word,)
        return Match(score, fit, unmet)

    def numbered(self, rows: Ints, numbers: tuple[int, ...]) -> Floats:
        """Return 1 where a name has just these numbers, and less where it has others as well."""
        digits, names = str(numbers[-1]), self.source.names
        share = np.zeros(len(rows))
        for at, row in enumerate(map(int, rows)):
            if digits in names[row]:
                own = name_numbers(names[row])
                share[at] = 1.0 if own == numbers else 0.2 * set(numbers).issubset(own)
        return share
