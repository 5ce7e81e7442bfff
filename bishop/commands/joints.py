"""Where one clause may end and the next begin. Nothing here looks at the scene."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...lexicon.verbs import OPEN_TYPES
from .matcher import Matcher, Parse, leading_words
from .words import Words, has_determiner, mark_after, word_class

MOST_DOUBTFUL = 8  # joints that are tried once the plain ones have failed


class Joint(NamedTuple):
    """A place to cut some words in two."""

    end: int  # of the first clause
    start: int  # of the rest; later than `end` where "and" or "then" stands between
    marked: bool  # by such a word, or by punctuation
    plain: bool = False  # a new clause surely begins here


def begins_with_verb(words: Words) -> bool:
    """Tell whether the first word can begin a command."""
    return bool(words) and words[0] in leading_words() and not has_determiner(words)


def has_object(words: Words) -> bool:
    """Tell whether words go on as they do after a verb: "juggle the cube"."""
    if len(words) < 2 or words[0] in word_class("determiners"):
        return False
    return words[1] in ("it", "them") or (has_determiner(words[1:]) and words[1] != "that")


def is_over(parse: Parse) -> bool:
    """Tell whether a clause names a thing, and ends in words that no more can be added to."""
    is_open = any(b.type in OPEN_TYPES and b.end == len(parse.words) for b in parse.bindings)
    return not is_open and any(b.type == "thing" for b in parse.bindings)


def gapped(parse: Parse, rest: Words) -> Iterator[Words]:
    """Yield a clause with the verb of the one before: "make it red and [make it] bigger"."""
    slots = [b.start for b in parse.bindings if b.type]
    if slots and (verb := parse.words[: min(slots)]):
        yield verb + rest
        yield (*verb, "it", *rest)


def _places(text: Matcher) -> Iterator[Joint]:
    words = text.words
    for at in range(max(text.openings) + 1, text.closings[0]):
        if ends := text.ends("connector", at):
            starts = range(max(at - 4, 0), at)
            if not any(end > at for start in starts for end, _ in text.values("length", start)):
                yield Joint(at, max(ends), True)  # but not the "and" of "one and a half"
        elif mark_after(words[at - 1]):
            yield Joint(at, at, True)
        elif words[at] in leading_words() or text.ends("opener", at):
            yield Joint(at, at, False)


def _is_plain(words: Words, joint: Joint, read: Callable[[Words], Matcher]) -> bool:
    """Tell whether a verb follows a joint, or a clause that is over comes before it."""
    rest = words[joint.start :]
    if not (joint.marked or has_object(rest) or has_object(rest[1:])):
        return False
    if not (parses := read(words[: joint.end]).parses):
        return False
    if joint.marked and is_over(parses[0]) and (joint.start > joint.end or has_determiner(rest)):
        return True
    if joint.start > joint.end and parses[0].spans("text") and has_determiner(rest):
        return True  # "call the sofa Bob and the lamp Sue"
    core = read(rest).core
    if core[:1] and core[0] in word_class("never_first") | word_class("after_head"):
        return False  # "Rotate it ninety degrees. On X."
    return begins_with_verb(core) and (joint.marked or has_object(core))


def _is_spanned(text: Matcher, joint: Joint) -> bool:
    """Tell whether one pattern has words of its own across a joint: "rotation and scale"."""
    word = text.words[joint.end]
    for parse in text.parses:
        places = [at for at, each in enumerate(parse.words) if each is word and at]
        loose = [b for b in parse.bindings if b.type in OPEN_TYPES]
        is_own = places and not any(b.start <= places[0] < b.end for b in loose)
        if is_own and (joint.start > joint.end or not loose):
            return True
    return False


def joints(words: Words, read: Callable[[Words], Matcher]) -> Iterator[Joint | None]:
    """Yield the joints in the order to try them, with None for the words as one clause.

    A name or a description could swallow "and move it up", so plain joints come first.
    """
    text, spanned, doubtful = read(words), list[Joint](), list[Joint]()
    for joint in _places(text):
        if not _is_plain(words, joint, read):
            doubtful.append(joint)
        elif _is_spanned(text, joint):
            spanned.append(joint._replace(plain=True))
        else:
            yield joint._replace(plain=True)
    yield None
    yield from spanned
    for joint in doubtful[:MOST_DOUBTFUL]:
        if joint.marked or begins_with_verb(read(words[joint.start :]).core):
            yield joint
