"""Plainer wordings of an utterance, to try when it does not read as it stands."""

from collections.abc import Iterator

from ...lexicon.loader import load_lexicon
from ...lexicon.verbs import load_grammar
from .joints import has_object
from .matcher import Matcher, leading_words
from .sampling import command_words
from .words import Words, is_description, mark_after, word_class

_BEFORE_A_GERUND = ("mind", "about", "try", "by")
_LONGEST_TOPIC = 9  # words
_PRONOUNS = {"it", "them", "that", "those"}
_CONTRASTED = ("colour", "direction", "length", "angle")


def _without_padding(text: Matcher) -> Words:
    start = max(text.openings)
    rest = (word for word in text.words[start:] if word not in word_class("padding"))
    return (*text.words[:start], *rest)


def _without_gerund(text: Matcher) -> Words:
    """Turn "would you mind hiding it" into "would you mind hide it"."""
    words, at = text.words, max(text.openings)
    if at and words[at - 1] in _BEFORE_A_GERUND and text.word(at).endswith("ing"):
        stem = words[at][:-3]
        for verb in (stem, f"{stem}e", stem[:-1]):
            if verb in leading_words():
                return (*words[:at], verb, *words[at + 1 :])
    return words


def _without_contrast(text: Matcher) -> Words:
    """Turn "make it red, not blue" into "make it red"."""
    for at in range(max(text.openings) + 2, len(text.words)):
        for kind in _CONTRASTED if text.words[at] == "not" else ():
            follows_its_like = any(end == at for s in range(at) for end, _ in text.values(kind, s))
            if follows_its_like and (ends := [end for end, _ in text.values(kind, at + 1)]):
                return text.words[:at] + text.words[max(ends) :]
    return text.words


def _without_reason(text: Matcher) -> Words:
    """Turn "hide the ceiling, it is in the way" into "hide the ceiling"."""
    words = text.words
    for at in range(max(text.openings) + 2, len(words) - 2):
        if text.ends("goal", at):
            return ("we", "might", *words[:at])  # which makes it a question first
        if text.ends("purpose", at):
            return words[:at]
        if text.ends("reason", at) and word_class("stray_verbs").isdisjoint(words[at:]):
            is_marked = words[at] not in ("it", "they") or mark_after(words[at - 1])
            if is_marked or words[at - 1] not in word_class("never_first"):
                return ("maybe", *words[:at])
    return words


def _as_orders(text: Matcher) -> Iterator[Words]:
    """Turn a wish, such as "could the sofa be red", into the orders that it may stand for."""
    for pattern, orders in load_grammar().wishes:
        for start in text.openings:
            for end, bindings in text.match(pattern, start):
                if end == text.closings[0] and "negated" not in text.openings[start]:
                    parts = {f"{{{b.name}}}": text.words[b.start : b.end] for b in bindings}
                    for order in orders:
                        said = (word for item in order.split() for word in parts.get(item, [item]))
                        yield ("maybe", *said)  # which marks it as no direct order


def _verb_first(text: Matcher) -> Iterator[Words]:
    """Turn a terse "left chair rotate ninety" or "left chair up a metre" into an order."""
    words = text.core
    if "negated" in text.tone or not word_class("hedges").isdisjoint(words[:2]):
        return
    dangling = word_class("never_last") | word_class("hedges")
    for at in range(1, min(len(words), _LONGEST_TOPIC)):
        thing, rest = words[:at], words[at:]
        if not is_description(thing) or thing[-1] in dangling:
            continue
        if rest[0] in word_class("plain_verbs"):
            rest = rest[:1] + rest[1 + (len(rest) > 1 and rest[1] in _PRONOUNS) :]
            yield ("maybe", rest[0], *thing, *rest[1:])
        elif (after := Matcher(rest)).ends("terse_move", 0) and not after.values("length", 0):
            yield ("maybe", "move", *thing, *rest)


def _with_known_verb(text: Matcher) -> Iterator[Words]:
    """Try "trundle the cart left" as a move. "We might" makes it a question first."""
    words = text.core
    known = command_words(), load_lexicon().words
    is_new = len(words) > 3 and not any(words[0] in some for some in known)
    if is_new and not text.tone and has_object(words) and is_description(words[:1]):
        for verb in sorted(word_class("likely_verbs")):
            order = ("we", "might", verb, *words[1:])
            if any(parse.values for parse in Matcher(order).parses):
                yield order


def rewordings(text: Matcher) -> Iterator[Words]:
    """Yield other wordings with the same meaning."""
    plainer = text
    for step in (_without_gerund, _without_reason, _without_contrast, _without_padding):
        if (words := step(plainer)) != plainer.words:
            plainer = Matcher(words)
            yield words
    yield from _as_orders(plainer)
    yield from _verb_first(plainer)
    yield from _with_known_verb(plainer)


def topics(text: Matcher) -> Iterator[tuple[Words, Words]]:
    """Yield (description, command) for words such as "the lamp is in the way, hide it"."""
    words = text.words
    starts = {end for start in text.openings for end in (start, *text.ends("topic", start))}
    for start in sorted(at for at in starts if text.word(at) in word_class("determiners")):
        for cut in range(start + 2, len(words) - 1):
            if words[cut] in leading_words() and _PRONOUNS & set(words[cut + 1 : cut + 4]):
                remarks = (at for at in range(start + 2, cut) if words[at] in word_class("copulas"))
                end = next(remarks, None) or Matcher(words[:cut]).closings[0]
                first = max(Matcher(words[end:cut]).openings) == cut - end
                between = " ".join(words[end:cut]).removesuffix(" just")
                between = between.removesuffix(" can you").removesuffix(" could you").split()
                if end > start and (first or word_class("hedges").isdisjoint(between)):
                    yield words[start:end], ("maybe", *words[cut:])
