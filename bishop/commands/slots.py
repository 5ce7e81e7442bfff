"""Fills the slots of a parse with things, as its verb would have them found."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile

import numpy as np

from ...lexicon.loader import load_lexicon
from ...lexicon.verbs import load_grammar
from ..grounding.resolution import Context
from .clauses import Clause
from .matcher import Binding, Parse
from .referents import Finder, Referent, Setting, leans, like, names, nothing, selection
from .words import Words, as_typed, has_determiner, is_indefinite, word_class

IF_OVERLOOKED = 0.7  # what is left of a fit when an unknown adjective is passed over
_EACH_OTHER = (("each", "other"), ("one", "another"))
_POINT_BACK = frozenset(["it", "its", "them", "they"])


def ground(
    parse: Parse, finder: Finder, setting: Setting, known: Mapping[str, Referent] | None = None
) -> Clause:
    """Find the things of a parse, but for the slots that are `known`."""
    verb, spans, things = parse.verb, parse.spans("thing"), dict(known or {})
    if "targets" in things:
        pass
    elif parse.follow_up and verb.name == "select_also" and is_indefinite(spans["targets"]):
        things["targets"] = nothing("Say which one to add to the selection.", fit=0)
    elif words := spans.get("targets"):
        things["targets"] = _targets(words, parse, finder, setting)
    elif parse.values.get("pointed"):
        things["targets"] = finder.find(("this",), setting, Context())
    elif verb.takes_targets and not verb.optional_targets:
        things["targets"] = finder.implied(setting)
    for slot, words in spans.items():
        if slot not in things:
            things[slot] = _second_party(words, things, finder, setting)
        if slot == "source" and things[slot].status == "ambiguous":
            things[slot] = _holder(things[slot], things["targets"], finder, setting)
    is_mutual = verb.name == "put" and spans.get("grounds") in _EACH_OTHER
    if is_mutual and len(ids := things["targets"].ids) == 2:
        things["targets"], things["grounds"] = (things["targets"].settled((i,)) for i in ids[::-1])
    if parse.values.get("sample"):
        things["targets"] = _one_of(things["targets"], setting)
    if verb.hidden and "targets" in things and setting.previous != "hide":
        rows = setting.scene.rows(ids := things["targets"].ids)
        if len(rows) and not setting.scene.hidden[rows].any():
            things["targets"] = nothing(
                f"Nothing to do: {names(setting.scene, ids)} is not hidden."
            )
    if verb.confirm_over is None and verb.changes != "files":  # so it destroys nothing
        things = {slot: _overlooking(thing, finder, setting) for slot, thing in things.items()}
    texts = {slot: as_typed(words, setting.heard) for slot, words in parse.spans("text").items()}
    return Clause(parse, things, {**parse.values, **texts})


def _targets(words: Words, parse: Parse, finder: Finder, setting: Setting) -> Referent:
    """Find what a verb is to act on."""
    verb = parse.verb
    context = Context(hidden=verb.hidden, like=like(setting.it, words))
    among = selection(setting.scene) if verb.selected_first else ()
    found = finder.find(words, setting, replace(context, among=among))
    if among and found.status == "none":
        found = finder.find(words, setting, context)
    if (more := _narrowing(parse)) and (found.status == "ambiguous" or len(found.ids) > 1):
        there = finder.describe((*words, *more), setting, context)
        found = there if there.status == "resolved" or found.ids else found
    if found.any_one and found.candidates and not verb.edits:
        found = replace(found, status="resolved", ids=found.behind(found.candidates[:1]))
    if verb.edits and len(found.ids) > 1 and "or" in words and words[0] == "the":
        found = replace(found, status="ambiguous", ids=(), candidates=found.ids, options={})
    found = found if verb.changes == "selection" else _in_focus(found, setting)
    if verb.confirm_over and len(words) == 2 and words[1] in load_lexicon().palette.basic:
        found = replace(found, fit=min(found.fit, 0.5))  # "lose the red" may be about paint
    return found


def _narrowing(parse: Parse) -> Words:
    """Return what "off the table" or "from red to blue" says about the targets."""
    if source := parse.spans("thing").get("source"):
        return ("on", *source)
    return ("that", "are", *was.name.split()) if (was := parse.values.get("was")) else ()


def _one_of(found: Referent, setting: Setting) -> Referent:
    """Return the thing that "two more coins" are copies of: any, if all are alike."""
    scene, ids = setting.scene, found.ids or found.candidates
    if len(ids) < 2 or found.skipped or found.by_looks:
        return found
    rows = scene.rows(ids)
    looks = np.nan_to_num(np.hstack([np.sort(scene.size[rows]), scene.rgb[rows]]))
    if np.allclose(looks, looks[0], rtol=0.05, atol=0.01):
        return found.settled(ids[:1])
    return replace(found, status="ambiguous", ids=(), candidates=ids, options={})


def _holder(source: Referent, held: Referent, finder: Finder, setting: Setting) -> Referent:
    """Settle "the chair" in "take the box off the chair" by where the box is."""
    under = finder.describe((*source.words, "holding", "it"), replace(setting, it=held), Context())
    return under if under.status == "resolved" else source


def _overlooking(found: Referent, finder: Finder, setting: Setting) -> Referent:
    """Pass over an unknown adjective where its noun fits just one thing: "the rusty canoe"."""
    words, unused = found.words, set(found.skipped)
    head = tuple(takewhile(lambda word: word not in word_class("after_head"), words))
    if not unused or len(unused) > 2 or len(found.candidates) != 1 or not has_determiner(words):
        return found
    if not unused <= set(head[1:-1]) - word_class("not_adjectives") - word_class("stray_verbs"):
        return found
    if unused & (load_lexicon().nouns.forms.keys() | setting.scene.names.words):
        return found
    plain = finder.describe(tuple(w for w in words if w not in unused), setting, Context())
    is_same = plain.ids == found.behind(found.candidates) and not plain.skipped and plain.fit > 0.9
    is_alone = len(next(finder.kin(plain, setting), ())) == len(plain.ids) == 1
    return replace(plain, fit=plain.fit * IF_OVERLOOKED) if is_same and is_alone else found


def _in_focus(found: Referent, setting: Setting) -> Referent:
    """Take a bare "the chair" as the chair just spoken of, where several would fit."""
    it, is_bare = setting.it, len(found.words) == 2 and found.words[0] == "the"
    if (
        it
        and is_bare
        and found.status == "ambiguous"
        and len(found.candidates) > 1
        and len(it.ids) == 1
    ):
        return found.settled(it.ids) if found.options.get(it.ids[0]) == it.ids else found
    return found


def selecting(words: Words, finder: Finder, setting: Setting, follow_up: bool = False) -> Clause:
    """Return the clause that selects whatever some words describe."""
    said = words if follow_up else ("select", *words)
    slot = Binding("targets", "thing", None, len(said) - len(words), len(said))
    return ground(Parse(load_grammar().verbs["select"], said, (slot,), follow_up), finder, setting)


def _second_party(
    words: Words, things: Mapping[str, Referent], finder: Finder, setting: Setting
) -> Referent:
    """Find a thing that the targets are put, turned or joined to."""
    targets, source = things.get("targets"), things.get("source")
    ids = targets.ids if targets else ()
    if targets and ids and len(words) > 2:  # "give the monkey the colour of the ball behind it"
        setting = replace(setting, it=targets) if _POINT_BACK.intersection(words) else setting
    if not source and targets and ids and words[:2] == ("the", "other") and words[2:] != ("one",):
        source = _holder(Referent("none", words=("the", *words[2:])), targets, finder, setting)
    left = source.ids if source and "other" in words else ()
    if len(ids) > 2 and leans(words):  # "line these up with the left one"
        found = finder.find(words, setting, Context(among=ids))
        if found.status != "none":
            return found
    return finder.find(words, setting, Context(exclude=(*ids, *left), like=like(targets, words)))
