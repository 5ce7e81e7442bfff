"""Reasons to ask before an edit whose words may have meant something else."""

from ..commands.clauses import Clause
from ..commands.matcher import Matcher
from ..commands.referents import selection
from ..commands.words import word_class
from ..scene.snapshot import Scene
from .turn import Turn

FAIR_FIT = 0.53  # an edit on a description that fits less well asks first
MANY = 10  # things, past which "the rest" may be more than was meant
_VAGUELY_MANY = (("the", "rest"), ("the", "others"), ("it", "all"))
_MULTIPLES = ("double", "halve", "triple")


def _may_mean_deselect(clause: Clause, turn: Turn) -> bool:
    """Tell whether "remove the left one" picks out part of what has just been selected."""
    last = turn.state.last
    if not last or last[-1].verb.changes != "selection" or not clause.parse.words:
        return False
    chosen = set(
        last[-1].ids("targets") if last[-1].verb.name == "select" else selection(turn.scene)
    )
    is_bare = clause.parse.bindings and clause.parse.bindings[0].end == len(clause.parse.words)
    is_part = set() < set(clause.ids("targets")) < chosen
    return bool(is_bare) and is_part and clause.parse.words[0] in word_class("unpicking")


def _may_be_cut_early(clause: Clause, scene: Scene) -> bool:
    """Tell whether a new name begins with a thing: "rename the wall | picture sunny day"."""
    parse = clause.parse
    ends = {b.end for b in parse.bindings if b.type == "thing" and b.end - b.start > 1}
    return any(
        b.name == "name"
        and b.start in ends
        and b.end - b.start > 1
        and parse.words[b.start] in scene.names.words
        for b in parse.bindings
    )


def _is_figurative(clause: Clause) -> bool:
    """Tell whether a command is worded as "scrap it" is, which may be said of the last command."""
    words = clause.parse.words
    return len(words) == 2 and words[0] in word_class("scrapping") and words[1] in ("it", "this")


def _may_be_no_move(clause: Clause, turn: Turn) -> bool:
    """Tell whether "down a bit" follows a command that has its own up and down, such as a zoom."""
    last, distance = turn.state.last, clause.values.get("distance")
    is_bare = (
        clause.verb.name == "move" and clause.parse.follow_up and not clause.parse.spans("thing")
    )
    is_other = bool(last) and last[-1].verb.gradable and last[-1].verb.title != clause.verb.title
    return is_bare and is_other and getattr(distance, "unit", "") != "m"


def _about_wording(clause: Clause, turn: Turn) -> str:
    """Return what to say instead, where the same words have another use."""
    words, values, last = clause.parse.words, clause.values, turn.state.last
    if _may_mean_deselect(clause, turn):
        return "To keep it, say 'deselect' instead."
    if last and last[-1].verb.edits and _is_figurative(clause):
        return "To take back the last command, say 'undo' instead."
    if _may_be_no_move(clause, turn):
        return "To go on with the last command, say 'more' or 'less'."
    if clause.verb.name == "scale":
        follows = bool(last) and last[-1].verb.gradable and last[-1].verb is not clause.verb
        if follows and words[0] in _MULTIPLES and words[1:] in (("it",), ("that",)):
            return "To double the last command, say 'again'."
        if {"by", "percent"} <= {*words} and values.get("times", 1) < 0.35 and "grow" not in values:
            return "That would leave it tiny. Otherwise, say 'bigger' or 'smaller'."
    if clause.verb.name == "move" and words[:1] + words[-1:] == ("put", "back"):
        return "To return it to where it was, say 'undo' instead."
    if "targets" not in clause.parse.spans("thing") and Matcher(words).ends("viewer_move", 0):
        return "" if turn.state.it else "To move the view, say 'frame' or 'orbit' instead."
    said = clause.parse.spans("thing").get("targets", ())
    if said in _VAGUELY_MANY and len(clause.ids("targets")) > MANY:
        return "That reaches across the whole scene."
    if clause.verb.name == "rename" and said == ("it",) and len(clause.ids("targets")) > 1:
        return "That is several things."
    name = clause.parse.spans("text").get("name")
    is_unnamed = clause.verb.name == "collect" and name in (("new",), ("a", "new"))
    if is_unnamed or (name and words[0] == "call" and name[0] in word_class("no_names")):
        return f"'{values['name']}' is an unlikely name."
    return ""


def why_ask(clause: Clause, what: str, turn: Turn) -> str:
    """Return the question to put before doing `what` a clause says, or "" if there is none."""
    if not clause.verb.edits:
        return ""
    if clause.skipped:
        return f"I could not use '{' '.join(clause.skipped)}'. {what} anyway?"
    if advice := _about_wording(clause, turn):
        return f"{advice} {what}?"
    if _may_be_cut_early(clause, turn.scene):
        return f"{what} to '{clause.values['name']}'?"
    named = clause.values.get("named")
    if named and not any(done.verb.title == named for done in turn.state.last):
        return f"The last step may not be '{named}'. Undo it anyway?"
    if any(thing.by_looks for thing in clause.things.values()):
        return f"I went by looks, not by name. {what}?"
    if poor := [thing for thing in clause.things.values() if thing.fit < FAIR_FIT]:
        return f"'{' '.join(poor[0].words)}' fits only loosely. {what}?"
    if "musing" in clause.parse.tone:
        return f"{what} now?"
    most = clause.verb.confirm_over
    return f"{what}?" if most is not None and len(clause.ids("targets")) > most else ""
