"""From words to tokens: the longest known phrases, the scene's names, numbers and unknown words."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from ...lexicon.loader import Entry, Lexicon
from ...lexicon.nouns import plurals, singulars
from .numbers import digit_runs, integers
from .rewriting import rewritten
from .slips import correct
from .tokens import COMMA, STOP

BEFORE_A_NOUN = frozenset(
    ["DET", "COLOUR", "SHADE", "ADJ", "EXTREME", "ORD", "NUM", "OTHER", "NEAREST", "FARTHEST"]
)
_INSIDE_A_PHRASE = BEFORE_A_NOUN - {"DET"} | {"DIR", "GROUP", "CORNER", "SIDE", "COMPARATIVE"}
_BEFORE_A_PHRASE = frozenset(["REL", "CUE", "AND", "EXCEPT", "HAVE", "DIR", "COMPARATIVE", "'of'"])
_PROPERTIES = ("colour", "color")
_LONGEST_NAME = 6
_VERB_OR_ADVERB = re.compile(r".{2,}(ed|ing|ly)")
_ORDINAL = re.compile(r"([0-9]{1,6})(st|nd|rd|th)")


class Vocabulary(Protocol):
    """The words of a scene's names."""

    def has(self, word: str) -> bool:
        """Tell whether some name holds the word."""
        ...

    def answers(self, noun: str) -> bool:
        """Tell whether some name is the noun, or another word for it."""
        ...

    def has_run(self, words: Sequence[str]) -> bool:
        """Tell whether some name holds the words, side by side."""
        ...


class Token(NamedTuple):
    """A word or fixed phrase, with each use that it may have."""

    text: str
    entries: tuple[Entry, ...]

    def is_a(self, *categories: str) -> bool:
        """Tell whether it can be one of the categories."""
        return any(entry.category in categories for entry in self.entries)


@dataclass(frozen=True)
class Sentence:
    """The tokens that the parser sees, and the words that it does not."""

    tokens: list[Token]
    unknown: tuple[str, ...]
    doubtful: tuple[str, ...]  # taken for slips, though they may be words in their own right


def _noun(word: str, plural: bool = False, cost: float = 0.0) -> Entry:
    return Entry("NOUN", {"noun": (word,), "plural": plural, "strange": False}, cost)


def _named(word: str, names: Vocabulary) -> tuple[str, bool] | None:
    forms = [(single, True) for single in singulars(word)] + [(word, False)]
    return next((form for form in forms if names.has(form[0])), None)


class Lookup:
    """Looks words up in the lexicon, among taught prepositions and in one scene's names."""

    def __init__(self, lexicon: Lexicon, names: Vocabulary, taught: Collection[str]) -> None:
        self.lexicon, self.names = lexicon, names
        self.taught = {tuple(phrase.split()) for phrase in taught}

    def __call__(self, words: Sequence[str], meant: Collection[str] = ()) -> Sentence:
        """Return the tokens of a description."""
        words = rewritten(words, self._singular, self._is_noun)
        words, doubtful = self._without_slips(words, meant)
        tokens: list[Token] = []
        start = 0
        while start < len(words):
            expects_noun = tokens[-1].is_a(*BEFORE_A_NOUN) if tokens else len(words) == 1
            end, entries = self._longest(words, start, expects_noun)
            text = " ".join(words[start:end])
            if len(words) > 3 and (end_of_room := self._whole_scene(words, start)):
                start = end_of_room
                continue
            if instead := self._described(text):
                words[start:end] = instead
                continue
            repeated = bool(tokens) and tokens[-1].text == text and tokens[-1].is_a("DET", COMMA)
            if not repeated and not (entries and entries[0].category == "FILLER"):
                tokens.append(Token(text, entries and (*entries, Entry(f"'{text}'"))))
            start = end
        return self._without_unknowns(tokens, doubtful)

    def _singular(self, word: str) -> str | None:
        return named[0] if (named := _named(word, self.names)) else None

    def _whole_scene(self, words: Sequence[str], start: int) -> int | None:
        """Return the end of "in the room", where no thing is a room, and so it says nothing."""
        at = start + 2 + (words[start + 2 : start + 3] in (["whole"], ["entire"]))
        if words[start] != "in" or at >= len(words) or words[start + 1] not in ("the", "this"):
            return None
        is_whole = words[at] in self.lexicon.nouns.settings and not self.names.answers(words[at])
        return at + 1 if is_whole and words[at + 1 : at + 2] != ["'s"] else None

    def _described(self, text: str) -> list[str]:
        """Return "small table next to a bed" for "nightstand", where the names say only "table".

        Likewise "red ones" for "reds".
        """
        if text.endswith("s") and text[:-1] in self.lexicon.palette.basic and not self._known(text):
            return [text[:-1], "ones"]
        noun, plural = self.lexicon.nouns.forms.get(text, ("", False))
        if noun not in self.lexicon.nouns.described or self.names.answers(noun):
            return []
        before, head, after = self.lexicon.nouns.described[noun]
        if not self.names.answers(head) or self._has_rival(noun):
            return []
        return f"{before} {next(plurals(head)) if plural else head} {after}".split()

    def _has_rival(self, noun: str) -> bool:
        """Tell whether names say which table is which, so that there is no need to guess."""
        return any(self.names.has_run(other.split()) for other in self.lexicon.nouns.rivals(noun))

    def _stands_alone(self, word: str) -> bool:
        return (word,) in self.lexicon.phrases or self.names.has(word)

    def _is_noun(self, word: str) -> bool:
        return word in self.lexicon.nouns.forms or (word,) not in self.lexicon.phrases

    def _known(self, word: str) -> bool:
        return word in self.lexicon.words or _named(word, self.names) is not None

    def _without_slips(
        self, words: Sequence[str], meant: Collection[str]
    ) -> tuple[list[str], tuple[str, ...]]:
        result, doubtful = list(words), []
        taught = {word for phrase in self.taught for word in phrase}.union(meant)
        for at, word in enumerate(words):
            if word[:-1] in self.lexicon.palette.basic and word.endswith("s"):
                continue
            if word in taught or self._known(word) or any(integers(words, at)):
                continue
            if guess := correct(word, self._stands_alone, self._is_noun):
                is_verb = _VERB_OR_ADVERB.fullmatch(word) and guess[0][-2:] != word[-2:]
                if is_verb and guess[0] in self.lexicon.nouns.forms:  # "tumbled" is no tumbler
                    continue
                result[at] = guess[0]
                doubtful += [] if guess[1] else [word]
        return result, tuple(doubtful)

    def _longest(
        self, words: Sequence[str], start: int, expects_noun: bool
    ) -> tuple[int, tuple[Entry, ...]]:
        word = words[start]
        if word in (STOP, COMMA):
            return start + 1, (Entry(word),)
        found: dict[int, tuple[Entry, ...]] = {}
        for end in range(start + 1, min(len(words), start + self.lexicon.longest.get(word, 0)) + 1):
            if entries := self.lexicon.phrases.get(tuple(words[start:end])):
                found[end] = entries
        for phrase in self.taught:
            end = start + len(phrase)
            if tuple(words[start:end]) == phrase and not any(
                entry.category == "REL" for entry in found.get(end, ())
            ):
                meaning = Entry("REL", {"value": (" ".join(phrase),)})
                found[end] = (meaning, *(e for e in found.get(end, ()) if e.category != "FILLER"))
        for end, entries in self._numbers(words, start).items():
            found[end] = found.get(end, ()) + entries
        self._add_names(words, start, found, expects_noun)
        end = max(found, default=start + 1)
        entries = found.get(end, ())
        if expects_noun and any(entry.category == "NOUN" for entry in entries):  # "the can"
            entries = tuple(entry for entry in entries if entry.category != "FILLER")
        is_head = expects_noun and words[end : end + 1] in (["of"], ["from"], ["on"])
        if word in _PROPERTIES and (is_head or words[start - 1] in ("'s", "its", "their")):
            return end, ()  # in "the colour of the cone" it is no idle word
        fillers = tuple(entry for entry in entries if entry.category == "FILLER")
        if not entries and word in ("'s", "than", "as", "number"):  # only the grammar knows these
            return end, (Entry("PARTICLE"),)
        return end, fillers or entries

    def _numbers(self, words: Sequence[str], start: int) -> dict[int, tuple[Entry, ...]]:
        if ordinal := _ORDINAL.fullmatch(words[start]):
            return {start + 1: (Entry("ORD", {"rank": int(ordinal[1])}),)}
        if re.fullmatch(r"[0-9]{1,9}\.[0-9]{1,9}", words[start]):  # "Table 2.001"
            numbers = tuple(map(int, words[start].split(".")))
            return {start + 1: (Entry("NUMERAL", {"numbers": numbers}),)}
        found: dict[int, tuple[Entry, ...]] = {}
        begin = start + (words[start] in ("point", "dot"))
        for end, digits in digit_runs(words, begin):
            if end - begin > 2 or (end - begin > 1 and digits[0] == "0") or begin > start:
                found[end] = (Entry("NUMERAL", {"numbers": (int(digits),)}),)
        for end, value in integers(words, start):
            count = Entry("NUM", {"count": value} if value else {"numbers": (0,)})
            found[end] = (count, Entry("NUMERAL", {"numbers": (value,)}))
        return found

    def _add_names(
        self, words: Sequence[str], start: int, found: dict[int, tuple[Entry, ...]], expected: bool
    ) -> None:
        """Add the noun that the scene's names make of the word, or of a run that begins with it."""
        own = found.get(start + 1, ())
        categories = {entry.category for entry in own}
        if (
            categories & {"DET", "NUM", "COLOUR", "LOC", "AND", "LINK", "OF"}
            or "'s" in words[start]
        ):
            return
        for end in range(min(len(words), start + _LONGEST_NAME), start + 1, -1):
            last = words[end - 1]
            for form, plural in [*((single, True) for single in singulars(last)), (last, False)]:
                run = [*words[start : end - 1], form]
                if self.names.has_run(run) and not any(
                    e.category == "NOUN" for e in found.get(end, ())
                ):
                    found[end] = (_noun(" ".join(run), plural),)
                    return
        if (named := _named(words[start], self.names)) is None:
            return
        if "GROUP" in categories and "of" not in words[start + 1 : start + 2]:
            found[start + 1] = (_noun(*named),)  # a thing called "Stack" beats a stack of things
        elif "NOUN" not in categories and ("FILLER" not in categories or expected):
            found[start + 1] = (*own, _noun(*named, cost=0.8 if own else 0.0))

    def _without_unknowns(self, tokens: list[Token], doubtful: tuple[str, ...]) -> Sentence:
        """Make nouns of the unknown words that stand where nouns do, and drop the others."""
        kept: list[Token] = []
        unknown: list[str] = []
        for at, token in enumerate(tokens):
            if token.entries:
                kept.append(token)
                continue
            after = next((later for later in tokens[at + 1 :] if later.entries), Token("", ()))
            before = kept[-1] if kept else None
            if before is not None and before.is_a("NOUN", "ONE"):
                noun = before.is_a("NOUN") and not _VERB_OR_ADVERB.fullmatch(token.text)
                noun &= not after.is_a("DET", "COLOUR", "NUM", "IT")  # else it is a verb
            elif len(kept) > 1 and kept[-2].is_a("NOUN", "ONE") and kept[-1].is_a("LINK"):
                noun = not after.is_a("REL", "LOC")  # "the apple that tumbled under the table"
            elif after.is_a("NOUN", "ONE") and not after.is_a("COLOUR"):
                noun = True
            else:
                opens = before is None or before.is_a(*BEFORE_A_NOUN, *_BEFORE_A_PHRASE)
                noun = opens and not after.is_a(*_INSIDE_A_PHRASE, "DET", "POSS", "PERSON", "IT")
            if noun and token.text[0].isalpha():
                single = next(singulars(token.text), None)
                features = {
                    "noun": (single or token.text,),
                    "plural": bool(single),
                    "strange": True,
                }
                kept.append(Token(token.text, (Entry("NOUN", features),)))
            else:
                unknown.append(token.text)
        return Sentence(kept, tuple(unknown), doubtful)
