"""The things that a slot's words name: pronouns and numbers here, descriptions by the resolver."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, takewhile
from typing import Any

import numpy as np

from ..arrays import Floats
from ..dialogue.outcome import MADE
from ..grounding.resolution import Context, Looks, Resolution, Status
from ..grounding.resolver import Resolver
from ..language.numbers import integers
from ..scene.names import name_words
from ..scene.snapshot import Scene
from .matcher import Matcher
from .words import Words, as_said, word_class

KIN_FIT = 0.5  # how well a like thing must fit a correction, to be preferred to the rest
_LEANING = frozenset(["one", "ones", "others", "rest"])
_TWO = frozenset(["both", "pair", "two"])
POINTING = (("this",), ("that",), ("this", "one"), ("that", "one"))


@dataclass(frozen=True)
class Referent:
    """What one slot's words come to. Things are given by id, so it outlives its snapshot."""

    status: Status
    ids: tuple[int, ...] = ()
    words: Words = ()  # the description that first picked them out
    candidates: tuple[int, ...] = ()  # best first; kept once one is chosen, for "the other one"
    fit: float = 1.0
    reading: str = ""
    reason: str = ""
    skipped: tuple[str, ...] = ()
    complete: bool = True
    landmarks: tuple[int, ...] = ()
    relations: tuple[tuple[str, int, int], ...] = ()
    by_looks: bool = False
    any_one: bool = False  # "a cube": any of the candidates would do
    options: Mapping[int, tuple[int, ...]] = field(default_factory=dict)  # candidates' groups
    runners_up: tuple[int, ...] = ()  # the next best few, however poorly they fit
    like: str = ""  # the description that its "one" leant on

    def behind(self, candidates: tuple[int, ...]) -> tuple[int, ...]:
        """Return the things that candidates stand for, which may each be a group."""
        groups = (self.options.get(candidate, (candidate,)) for candidate in candidates)
        return tuple(dict.fromkeys(thing for group in groups for thing in group))

    def choosing(self, candidates: tuple[int, ...]) -> "Referent":
        """Return it settled on some of its candidates."""
        return self.settled(self.behind(candidates))

    def settled(self, ids: tuple[int, ...]) -> "Referent":
        """Return it with the things that the user has chosen, and no doubt left."""
        return Referent(
            "resolved", ids, self.words, self.candidates, options=self.options, like=self.like
        )


@dataclass(frozen=True)
class Setting:
    """All that is known beside the words. Things are given by id."""

    scene: Scene
    heard: str = ""
    it: Referent | None = None  # what was last spoken of
    chained: bool = False  # `it` comes from this very utterance
    them: tuple[int, ...] = ()  # all the things that one edit has just been done to in turn
    copied: tuple[int, ...] = ()  # the things that were last copied
    made: tuple[int, ...] = ()  # the things that were last added, or the last copies
    gone: Floats | None = None  # where `it` was, for when it has been removed
    numbers: tuple[int, ...] = ()  # the things that carry labels, from 1
    asked: tuple[int, ...] = ()  # the candidates of the open question
    previous: str = ""  # the verb that a follow-up would follow
    mode: str = "OBJECT"
    looks: Looks | None = None
    spoken: bool = False  # so a near miss of a word is no slip of the fingers
    pins: Mapping[Words, Referent] = field(default_factory=dict)  # descriptions already settled


def nothing(reason: str, fit: float = 0.5) -> Referent:
    """Return the referent of words that name no thing."""
    return Referent("none", fit=fit, reason=reason)


def leans(words: Words) -> bool:
    """Tell whether a description takes its noun from an earlier one: "the white one"."""
    if not _LEANING.isdisjoint(words):
        return True
    return len(words) == 2 and words[0] == "the" and words[1].endswith(("est", "most"))


def _picks_from(words: Words) -> bool:
    """Tell whether words may choose among the things last spoken of: "the left one"."""
    return words[0] == "the" and leans(words) and {"other", "others", "rest"}.isdisjoint(words)


def like(earlier: Referent | None, words: Words) -> str:
    """Return the description whose noun "one" stands for in these words, if any."""
    if earlier and (leans(words) or "other" in words):
        return earlier.like or " ".join(earlier.words)
    return ""


def names(scene: Scene, ids: tuple[int, ...]) -> str:
    """Return things as a message names them: "Chair", "Chair and Table" or "5 things"."""
    rows = scene.rows(ids[:3]) if len(ids) <= 3 else ()
    if not len(rows):
        return f"{len(ids)} things" if len(ids) > 1 else "it"
    *others, last = (scene.name(int(row)) for row in rows)
    return f"{', '.join(others)} and {last}" if others else last


def listing(scene: Scene, ids: tuple[int, ...], most: int = 8) -> str:
    """Return the names of the first few things, and how many more there are."""
    shown = ", ".join(scene.name(int(row)) for row in scene.rows(ids[:most]))
    return shown + (f" and {len(ids) - most} more" if len(ids) > most else "")


def selection(scene: Scene) -> tuple[int, ...]:
    """Return what is selected, without parts whose whole is selected too. The active is first."""
    rows = np.flatnonzero(scene.selected & ~scene.hidden)
    wholes = scene.whole[rows]
    rows = rows[(wholes < 0) | ~scene.selected[wholes]]
    return tuple(scene.ids[rows[np.argsort(rows != scene.active, kind="stable")]].tolist())


def spoken_numbers(words: Words) -> list[int] | None:
    """Read "two", "number two" or "one, three and four"; None where the words are anything else."""
    found: list[int] = []
    at = 0
    while at < len(words):
        if read := list(integers(words, at)):
            at, value = read[-1]
            found.append(value)
        elif words[at] in ("number", "numbers", "option", "label") or (
            found and words[at] == "and"
        ):
            at += 1
        else:
            return None
    return found or None


def by_number(numbers: list[int], labelled: tuple[int, ...]) -> Referent:
    """Return the things that carry these labels."""
    if wrong := [number for number in numbers if not 1 <= number <= len(labelled)]:
        return nothing(f"Nothing is numbered {wrong[0]}. Say a number from 1 to {len(labelled)}.")
    ids = tuple(dict.fromkeys(labelled[number - 1] for number in numbers))
    return Referent("resolved", ids, reading="number " + ", ".join(map(str, numbers)))


class Finder:
    """Finds referents for one utterance, and asks the resolver nothing twice."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._resolved: dict[tuple[Any, ...], Referent] = {}

    def implied(self, setting: Setting, plural: bool = False) -> Referent:
        """Return what "it" means: the things last spoken of, or else the selection."""
        it, scene = setting.it, setting.scene
        if setting.mode.startswith("EDIT") and not setting.chained and scene.active >= 0:
            return Referent("resolved", (int(scene.ids[scene.active]),), reading="the mesh")
        if plural and it and not setting.chained and set() < set(it.ids) < set(setting.them):
            it = Referent("resolved", setting.them) if len(it.ids) == 1 else it
        if it is None or (plural and not setting.chained and len(it.ids) == 1):
            chosen = selection(scene)
            if len(chosen) > (it is not None):
                return Referent("resolved", chosen, reading="the selection")
        if it is None:
            return nothing("Nothing is selected. Say which thing you mean.")
        if setting.chained or it.status != "resolved":
            return replace(it, fit=1.0, skipped=())
        if left := tuple(scene.ids[scene.rows(it.ids)].tolist()):
            return replace(it.settled(left), reading=names(scene, left))
        return nothing("That is gone. Say 'undo' to bring it back, or name another thing.")

    def find(self, words: Words, setting: Setting, context: Context) -> Referent:
        """Return what a slot's words name."""
        if pinned := setting.pins.get(words):
            return pinned
        if len(words) <= 8 and (short := self._without_describing(words, setting)):
            return short
        if setting.asked and not context.among and leans(words):
            answer = self.describe(words, setting, replace(context, among=setting.asked))
            if answer.status != "none":
                return answer
        several = setting.it.ids if setting.it and len(setting.it.ids) > 1 else ()
        if several and not context.among and len(words) <= 3 and _picks_from(words):
            member = self.describe(words, setting, replace(context, among=several))
            if member.status != "none" and member.fit >= KIN_FIT:
                return member
        return self.describe(words, setting, context)

    def _without_describing(self, words: Words, setting: Setting) -> Referent | None:
        text, scene = Matcher(words), setting.scene
        under_pointer = text.is_all("pointed_thing")
        if (words in POINTING and not setting.chained) or under_pointer:
            if scene.pointed >= 0:
                row = scene.pointed
                return Referent("resolved", (int(scene.ids[row]),), reading=scene.name(row))
            if under_pointer:
                return nothing("Nothing is under the pointer. Say 'show numbers' instead.")
            if words[0] == "this" and selection(scene):
                return self.implied(replace(setting, it=None))
        if words in POINTING or text.is_all("last_thing"):
            found = self.implied(setting, plural="them" in words or "both" in words)
            if len(found.ids) == 1 and found.ids != (MADE,) and _TWO.intersection(words):
                return nothing(f"I know of only {names(scene, found.ids)}. Name both things.")
            return found
        if (setting.chained or setting.made) and self._is_new(text, setting):
            made = setting.it if setting.chained else Referent("resolved", setting.made)
            return self.implied(replace(setting, it=made))
        if setting.copied and text.is_all("original") and "original" not in scene.names.words:
            return self.implied(replace(setting, it=Referent("resolved", setting.copied)))
        if text.is_all("each_other"):
            return nothing("Name the one that stays put, in place of 'each other'.", fit=0.4)
        if text.is_all("remainder"):
            if setting.previous == "deselect":
                return self.implied(replace(setting, it=None))
            return nothing("I am not sure what is left. Name the things.")
        if words == ("the", "other", "one") and setting.it and len(setting.it.ids) == 1:
            return replace(
                self.runner_up(setting.it, setting.it.ids, setting), words=setting.it.words or words
            )
        if (
            words
            and text.values("colour", 0)
            and text.values("colour", 0)[-1][0] == len(words)
            and words[-1] not in scene.names.words
        ):
            return Referent("none", words=words, fit=0, reason=f"Say which thing is {words[-1]}.")
        if text.is_all("selected_thing"):
            pointing = words[-1] in ("these", "those") and (setting.chained or not selection(scene))
            return self.implied(
                setting if pointing or setting.chained else replace(setting, it=None)
            )
        if numbers := spoken_numbers(words[words[0] == "another" :]):
            if setting.numbers and words[0] != "another":
                return by_number(numbers, setting.numbers)
            if words[-1] not in scene.names.words and words != ("another", "one"):
                return nothing("No numbers are showing. Say 'show numbers' first.", fit=0)
        return None

    def _is_new(self, text: Matcher, setting: Setting) -> bool:
        """Tell whether words mean what was last made: "the copy", "the new cone"."""
        words = text.words
        if words[:2] != ("the", "new") or setting.chained or "new" in setting.scene.names.words:
            return text.is_all("new_thing")
        found = self.describe(("the", *words[2:]), setting, Context(among=setting.made))
        return text.is_all("new_thing") or (found.ids == setting.made and not found.skipped)

    def runner_up(self, old: Referent, tried: tuple[int, ...], setting: Setting) -> Referent:
        """Return what else a description could have meant."""
        scene = setting.scene
        asked = scene.ids[scene.rows(old.candidates)].tolist()
        pools = chain([asked], self.kin(old, setting))
        others = next(filter(None, (tuple(i for i in p if i not in tried) for p in pools)), ())
        if len(others) == 1:
            return old.choosing(others)
        if old.words and others and others[0] not in asked:
            found = self.describe(old.words, setting, Context(among=others))
            if found.status == "resolved" and set(tried).isdisjoint(found.ids):
                return replace(old.settled(found.ids), fit=found.fit)
        if others:
            return Referent("ambiguous", words=old.words, candidates=others, options=old.options)
        return nothing("Nothing else fits that. Describe the one you mean.")

    def kin(self, old: Referent, setting: Setting) -> Iterator[tuple[int, ...]]:
        """Yield ever wider sets of things like one: the green books, and then the books."""
        scene, lexicon = setting.scene, self._resolver.lexicon
        head = tuple(takewhile(lambda word: word not in word_class("after_head"), old.words))
        nouns = [w for w in head if w in lexicon.nouns.forms or w in scene.names.words]
        colours = [word for word in head[:-1] if word in lexicon.colours]
        for words in dict.fromkeys(((*colours, *nouns[-1:]), (*nouns[-1:],))) if nouns else ():
            yield self.describe(("all", "the", *words), setting, Context()).ids
        for row in () if nouns else scene.rows(old.ids[:1]):  # pointed at, or picked by number
            rows = scene.names.by_name.get(name_words(scene.name(int(row))))
            if rows is not None:
                yield tuple(scene.ids[rows[~scene.hidden[rows]]].tolist())

    def in_place_of(self, old: Referent, words: Words, setting: Setting, hidden: bool) -> Referent:
        """Return what a description means that corrects another: "no, the one on the right"."""
        context = Context(exclude=old.ids, hidden=hidden, like=like(old, words))
        for pool in self.kin(old, setting) if leans(words) or "other" in words else ():
            if others := tuple(thing for thing in pool if thing not in old.ids):
                plain = tuple(word for word in words if word != "other")
                # "No, the middle one" is the middle of them all, the first choice included.
                found = self.describe(plain, setting, replace(context, among=pool, exclude=()))
                if found.status != "resolved" or set(found.ids) & set(old.ids):
                    found = self.describe(plain, setting, replace(context, among=others))
                if found.status != "none" and found.fit >= KIN_FIT and not found.skipped:
                    return found
        return self.find(words, setting, context)

    def describe(self, words: Words, setting: Setting, context: Context) -> Referent:
        """Return what the resolver makes of a description."""
        last = setting.it.ids if setting.it else ()
        key = (words, last, context.among, context.exclude, context.hidden, context.like)
        if key not in self._resolved:
            context = replace(
                context, last=last, gone=setting.gone, looks=setting.looks, spoken=setting.spoken
            )
            said = as_said(words[words[:2] == ("both", "the") and "and" in words :])
            resolution = self._resolver.resolve(list(said), setting.scene, context)
            self._resolved[key] = replace(
                _by_id(resolution, words, setting.scene), like=context.like
            )
        return self._resolved[key]


def _by_id(found: Resolution, words: Words, scene: Scene) -> Referent:
    def ids(rows: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(scene.ids[list(rows)].tolist())

    strays = (w for w in words if w in word_class("stray_verbs") and w not in scene.names.words)
    # Groups may overlap, so each is labelled by a member that labels no other.
    options: dict[int, tuple[int, ...]] = {}
    for group in map(ids, found.options):
        if (label := next((thing for thing in group if thing not in options), None)) is not None:
            options[label] = group
    return Referent(
        found.status,
        ids(found.chosen),
        words,
        tuple(options),
        found.fit,
        found.reading,
        found.reason,
        found.skipped + tuple(strays),
        found.complete,
        ids(found.landmarks),
        tuple((word, int(scene.ids[a]), int(scene.ids[b])) for word, a, b in found.relations),
        found.by_looks,
        found.any_one,
        options,
        ids(tuple(row for row in found.ranked[:4] if row not in found.chosen[:4])[:3])
        if len(found.chosen) == 1
        else (),
    )
