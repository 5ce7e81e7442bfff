"""The choice among the ways to read the words of one clause."""

from collections.abc import Sequence
from dataclasses import replace

from ...lexicon.loader import load_lexicon
from ..language.numbers import VALUES
from ..scene.snapshot import Scene
from .clauses import Clause
from .matcher import Binding, Parse
from .referents import Finder, Setting
from .slots import ground
from .words import word_class

MOST_PARSES = 12  # that are grounded for one clause
# A parse's score is its clause's fit, times these.
PER_LOOSE_WORD = 0.96
IF_WRONG_MODE = 0.3
IF_ODD_SPLIT = 0.6
IF_LIGHTS = 1.3  # for a wording about power, which counts only where its things are lights
HOLDS = 0.6  # a description that fits this well is true of the scene
RIVAL = 0.85  # another parse that fits at least this share as well may be what was meant


def prior(parse: Parse, setting: Setting) -> float:
    """Return the most that a parse could score."""
    mode = 1 if parse.verb.works_in(setting.mode) else IF_WRONG_MODE
    things = (b for b in parse.bindings if b.type == "thing")
    split = IF_ODD_SPLIT if any(_is_cut(parse, b, setting.scene) for b in things) else 1
    mode *= IF_LIGHTS if "if_lights" in parse.values else 1
    return parse.verb.weight * mode * split * PER_LOOSE_WORD**parse.loose


def _is_cut(parse: Parse, thing: Binding, scene: Scene) -> bool:
    """Tell whether a description seems to end in the wrong place."""
    words, own = parse.words[thing.start : thing.end], scene.names.words
    last, following = words[-1], "".join(parse.words[thing.end : thing.end + 1])
    if last in own and len(words) == 1 and (following in VALUES or following.isdigit()):
        return True  # "screen | two"
    if last in own and following in own and (last, following) in scene.names.by_name:
        return True  # "the ceiling | light"
    after = [b for b in parse.bindings if b.start == thing.end and b.type not in ("", "thing")]
    is_one = (following == "one" or last == "other") and any(b.end == b.start + 1 for b in after)
    if len(words) == 1 or not (is_one or any(b.type == "text" for b in after)):
        return False
    # Before a name or a lone "one", it must end on a noun, or as "the chair on the left" does.
    is_noun = last in load_lexicon().nouns.forms or last in own or last in VALUES or last.isdigit()
    ends_place = words[-2] == "the" and parse.words[thing.end - 3] in word_class("after_head")
    return "to" in words[-2:] or not (is_noun or ends_place)


def _is_about_lights(clause: Clause, scene: Scene) -> bool:
    thing = clause.things["targets"]
    rows = scene.rows(thing.ids or thing.candidates).tolist()
    return bool(rows) and all(scene.names.kinds[int(row)].endswith(" light") for row in rows)


def _score(clause: Clause, setting: Setting) -> float:
    # The root keeps small differences of fit from outweighing a pattern's own words.
    return prior(clause.parse, setting) * clause.fit**0.5


def choose(parses: Sequence[Parse], finder: Finder, setting: Setting) -> Clause | None:
    """Return the best reading, grounding no parse that could not win or come close."""
    usable = [
        parse
        for parse in parses
        if not (parse.follow_up and parse.verb.after) or setting.previous in parse.verb.after
        if parse.words != ("right",) or setting.previous.startswith(("move", "select"))
    ]
    best: Clause | None = None
    tried: list[Clause] = []
    for parse in sorted(usable, key=lambda parse: -prior(parse, setting))[:MOST_PARSES]:
        could_rival = best is not None and best.verb.edits and _is_same_frame(parse, best.parse)
        if best is None or could_rival or prior(parse, setting) > _score(best, setting):
            clause = ground(parse, finder, setting)
            if "if_lights" in parse.values and not _is_about_lights(clause, setting.scene):
                continue
            tried.append(clause)
            if best is None or _score(clause, setting) > _score(best, setting):
                best = clause
    if best is None or not best.verb.edits or not best.sound:
        return best
    return _as_it_stands(best, usable, finder, setting) or _with_rivals(best, tried)


def _as_it_stands(
    edit: Clause, parses: Sequence[Parse], finder: Finder, setting: Setting
) -> Clause | None:
    """Return the selection that "get the cup on the tray" is, where a cup is on the tray."""
    if len(edit.parse.spans("thing")) < 2 or _has_motion(edit):
        return None
    found = (ground(parse, finder, setting) for parse in parses if parse.verb.name == "select")
    return next((clause for clause in found if clause.sound and clause.fit > HOLDS), None)


def _has_motion(clause: Clause) -> bool:
    """Tell whether the words between a clause's things speak of going somewhere."""
    spans = [b for b in clause.parse.bindings if b.type == "thing"]
    between = clause.parse.words[spans[0].end : spans[-1].start]
    return between == ("to",) or not word_class("motion").isdisjoint(between)


def _is_same_frame(one: Parse, other: Parse) -> bool:
    return one.verb is other.verb and {b.name for b in one.bindings if b.type} == {
        b.name for b in other.bindings if b.type
    }


def _with_rivals(best: Clause, tried: list[Clause]) -> Clause:
    """Ask, where a description could end in two places: "make the ceiling light blue"."""
    for slot, thing in best.things.items():
        rivals = {
            clause.ids(slot)[0]: clause
            for clause in (*reversed(tried), best)
            if _is_same_frame(clause.parse, best.parse)
            and clause.sound
            and clause.fit >= RIVAL * best.fit
            and len(clause.ids(slot)) == 1
            and all(other.status == "resolved" for other in clause.things.values())
        }
        if len(rivals) > 1 and len(thing.ids) == 1:
            candidates = tuple(dict.fromkeys((*thing.ids, *rivals)))
            doubt = replace(thing, status="ambiguous", ids=(), candidates=candidates)
            return replace(best.with_thing(slot, doubt), rivals=rivals)
    return best
