"""An utterance as the words that patterns match."""

import re
from collections.abc import Sequence

from ...lexicon.verbs import load_grammar
from ..language.numbers import VALUES
from ..language.tokens import COMMA, STOP, tokenize

MARKS = (COMMA, STOP)


class Token(str):
    """A word in the patterns' spelling, which remembers how it was said."""

    said: tuple[str, ...]  # the word as it came, and any punctuation after it


Words = tuple[str, ...]


def word_class(name: str) -> frozenset[str]:
    """Return one of the verb files' classes of words."""
    return load_grammar().words[name]


def has_determiner(words: Words) -> bool:
    """Tell whether words begin as a description does, with "the", "this", "all" or the like."""
    return bool(words) and words[0] in word_class("determiners")


def after_not(words: Words) -> Words:
    """Return the second half of "not the cube, the sphere", if the words are like that."""
    places = range(3, len(words)) if words[:1] == ("not",) else ()
    return next(
        (
            words[at:]
            for at in places
            if has_determiner(words[at:])
            and words[at - 1] not in word_class("after_head") | word_class("never_first") - {"but"}
        ),
        (),
    )


def is_indefinite(words: Words) -> bool:
    """Tell whether a description leaves open which thing it means: "a chair", "another one"."""
    return bool(words) and words[0] in word_class("indefinite")


def remark_in(words: Words) -> str:
    """Return the word, if any, that makes these a remark: the "looks" of "the chair looks fine"."""
    for at, word in enumerate(words):
        # After "that", or a second "the", a verb is part of the description.
        if word in ("what", "whatever", "whichever") or (at and word in word_class("relative")):
            break
        if word == "it" and words[at + 1 : at + 2] == ("is",) and at:  # "the thing it is on"
            break
        if word in word_class("remark") and not (word in ("i", "we", "not", "can") and at > 0):
            return word
    return ""


def is_description(words: Words) -> bool:
    """Tell whether words with no verb before them could be a description, and nothing more."""
    talk = word_class("chatter") | word_class("stray_verbs")
    return bool(words) and not remark_in(words) and talk.isdisjoint(words)


def _is_numeric(word: str) -> bool:
    return word in VALUES or word in ("oh", "point") or word[-1].isdigit()


def read_words(text: str) -> Words:
    """Split text into words, without hesitations and stutters."""
    spellings, hesitations = load_grammar().spellings, word_class("hesitations")
    words: list[Token] = []
    tokens = tokenize(text, marks=True)
    for word, following in zip(tokens, [*tokens[1:], STOP], strict=False):
        if word in MARKS:
            if words and len(words[-1].said) == 1:
                words[-1].said += (word,)
            continue
        previous = words[-1] if words else STOP
        is_zero = word == "oh" and _is_numeric(previous) and _is_numeric(following)
        is_unit = word == "mm" and _is_numeric(previous)
        is_stutter = word == previous and not _is_numeric(word)
        is_stutter &= word in word_class("never_last") or word_class("naming").isdisjoint(
            words[:-1]
        )
        if (word in hesitations and not (is_zero or is_unit)) or is_stutter:
            continue
        if (previous, word) == ("you", "know") and words[-2:-1] != ["do"]:
            words.pop()
            continue
        words.append(Token(spellings.get(word, word)))
        words[-1].said = (word,)
    return _without_idle_right(tuple(words), text.rstrip().endswith("?"))


def _without_idle_right(words: Words, is_question: bool) -> Words:
    """Drop the "right" of "right now", "right away" and "…, right?", which is no direction."""
    if len(words) > 2 and words[-2:] in (("right", "now"), ("right", "away")):
        return words if words[-3] in ("the", "to", "my") else words[:-2]
    is_tag = len(words) > 2 and words[-1] == "right" and bool(mark_after(words[-2]))
    if is_tag and (is_question or word_class("directed").isdisjoint(words)):
        return words[:-1]
    return words


def as_said(words: Sequence[str]) -> Words:
    """Return words as they came, with the punctuation between them."""
    said = [part for word in words for part in getattr(word, "said", (word,))]
    return tuple(said[:-1] if said and said[-1] in MARKS else said)


def mark_after(word: str) -> str:
    """Return the punctuation that followed a word, if any."""
    return "".join(getattr(word, "said", ())[1:])


def as_typed(words: Sequence[str], heard: str) -> str:
    """Return words as they stand in the text, with their capitals and punctuation."""
    plain = [word for word in as_said(words) if word not in MARKS]
    pattern = r"(?<![^\W_])" + r"[\W_]{0,3}".join(map(re.escape, plain)) + r"(?![^\W_])"
    found = re.findall(pattern, heard, re.IGNORECASE)
    return found[-1] if found else " ".join(plain)
