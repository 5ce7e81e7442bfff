"""Second thoughts about a command: "two metres, no, three", "… no wait, never mind"."""

from collections.abc import Iterator
from dataclasses import dataclass

from .matcher import Matcher, Parse
from .words import Words, mark_after, word_class

# On a tie the first wins, so that a bare number takes over the unit of the one it replaces.
_KINDS = ("number", "length", "angle", "percent", "factor", "direction", "colour", "axis")


@dataclass(frozen=True)
class Break:
    """Where a speaker broke off, and how they went on."""

    head: Words
    tail: Words
    retracts: bool  # the head is taken back, rather than amended


def last_break(text: Matcher) -> Break | None:
    """Find the last run of words such as "no wait" or "never mind" inside a command."""
    words, found = text.words, None
    start = max(text.openings) + 1
    while start < text.closings[0]:
        end, retracts = start, False
        while True:
            paused = end > start or bool(mark_after(words[end - 1]))
            stops = text.ends("retraction", end) + paused * text.ends("second_thought", end)
            # "Do not" and the like begin a clause of their own unless nothing more is said.
            stops = [stop for stop in stops if stop in text.closings or words[end] != "do"]
            # The "I meant" of "not what I meant" repairs nothing.
            further = stops + (words[end - 1] != "what") * text.ends("repair", end)
            if not further:
                break
            end, retracts = max(further), retracts or max(further) in stops
        if end > start:
            found = Break(words[:start], () if end in text.closings else words[end:], retracts)
        start = max(end, start + 1)
    return found


def _spans(text: Matcher, kind: str) -> list[tuple[int, int]]:
    """Return the longest runs of words that read as one type, from left to right."""
    spans: list[tuple[int, int]] = []
    for start in range(len(text.words)):
        end = max((end for end, _ in text.values(kind, start)), default=0)
        if end > (spans[-1][1] if spans else 0):
            spans.append((start, end))
    return spans


def swap_values(head: Words, tail: Words, parse: Parse | None) -> Words | None:
    """Return the head with each value that the tail gives anew, or None if it gives none."""
    own = [b.type for b in parse.bindings if b.type not in ("", "thing", "text")] if parse else []
    described = {
        id(word) for words in (parse.spans("thing") if parse else {}).values() for word in words
    }
    swapped = at_end = False
    while tail:
        old, new = Matcher(head), Matcher(tail)
        offers = [
            (end, -rank, start, kind)
            for start in (0, *new.ends("amendment", 0))
            for rank, kind in enumerate(dict.fromkeys((*_KINDS, *own)))
            for end, _ in new.values(kind, start)
        ]
        for end, _, start, kind in sorted(offers, reverse=True):
            places = [
                (a, b)
                for a, b in _spans(old, kind)
                if b == len(head) or id(head[a]) not in described
            ]
            if places and end == max(offers)[0]:
                first, last = places[-1]
                at_end = last == len(head)
                head, tail = head[:first] + tail[start:end] + head[last:], tail[end:]
                swapped = True
                break
        else:
            break
    return head + tail if swapped and (at_end or not tail) else None


def amendments(parse: Parse, tail: Words) -> Iterator[Words]:
    """Yield what a command may have become, where the tail is no new value and no description."""
    words = parse.words
    for binding in parse.bindings:
        if binding.type == "text":
            yield words[: binding.start] + tail + words[binding.end :]
    starts = [b.start for b in parse.bindings if b.type == "thing" and b.name != "targets"]
    if starts and tail[0] not in word_class("determiners"):
        # "Put it on the table, no, next to the chair" starts again from the preposition.
        for cut in range(starts[-1] - 1, max(starts[-1] - 6, 0), -1):
            yield words[:cut] + tail


def word_swaps(parse: Parse, tail: Words) -> Iterator[Words]:
    """Yield a command with a short tail for some of its own words: "bigger, no, smaller"."""
    words = parse.words
    slots = {at for b in parse.bindings for at in range(b.start, b.end)}
    for start in range(len(words) - 1, -1, -1) if len(tail) <= 2 else ():
        for end in (start + 2, start + 1):
            if end <= len(words) and slots.isdisjoint(range(start, end)):
                yield words[:start] + tail + words[end:]
    yield words + tail
