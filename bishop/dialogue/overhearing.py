"""With the microphone open: tells talk that merely reads as a command from one meant for Bishop."""

from ..commands.clauses import Clause
from ..commands.reading import Chain
from ..commands.words import is_indefinite, word_class
from .turn import Turn

GOOD_FIT = 0.5
LONG = 12  # words, past which even "select" does not show that ill-fitting words are a command
HANGING_SECONDS = 6.0  # a pause to think, and then the rest of the sentence


def why_overheard(turn: Turn, chain: Chain) -> str:
    """Return why a chain was likely meant for someone else, or "" if it was not."""
    state = turn.state
    if state.hanging is not None and turn.now - state.hanging < HANGING_SECONDS and _edits(chain):
        return "That went on from the talk before it. Say it again if it was for me."
    if any("indirect" in c.parse.tone for c in chain) and (_edits(chain) or not turn.continues):
        return "That sounded like talk, not a command. Begin with the verb."
    if chain[0].parse.follow_up and not turn.continues and not state.question:
        return "That has no verb, and follows no command."
    if reason := _about_wording(chain[0], turn):
        return reason
    return next(filter(None, (_about_things(c) or _about_names(c, turn) for c in chain)), "")


def _about_wording(clause: Clause, turn: Turn) -> str:
    parse, verb = clause.parse, clause.verb
    if "indirect" in parse.tone and verb.name == "sleep":
        return "That sounded like talk. Say just 'go to sleep'."
    if not parse.follow_up and any(b.type == "thing" and not b.start for b in parse.bindings):
        return "That sounded like a remark. Begin with the verb."
    if verb.edits and parse.words[0] in word_class("idiomatic") and not turn.continues:
        return "That sounded like a figure of speech. Begin with a plain verb, such as 'add'."
    if parse.words[0] in word_class("feeble") and not parse.words[3:] and not turn.continues:
        return "That sounded like a figure of speech. Begin with a plain verb, such as 'select'."
    is_awaited = turn.continues and (not verb.edits or turn.setting.previous == verb.name)
    if len(parse.words) == 1 and parse.words[0] in word_class("interjections") and not is_awaited:
        return f"Alone, '{parse.words[0]}' is too often just talk. Say a little more."
    return ""


def _edits(chain: Chain) -> bool:
    return any(clause.verb.edits for clause in chain)


def _about_things(clause: Clause) -> str:
    verb = clause.parse.words[0]
    is_settled = all(thing.status == "resolved" for thing in clause.things.values())
    is_rambling = not is_settled and len(clause.parse.words) > LONG and clause.fit < GOOD_FIT
    if verb in word_class("unmistakable") and not is_rambling:
        return ""
    if unused := clause.chatter or clause.skipped:
        return f"That sounded like talk: '{' '.join(unused)}' means nothing here."
    is_everyday = clause.parse.follow_up or verb in word_class("everyday")
    for thing in clause.things.values():
        if thing.status == "none":
            if is_everyday and thing.complete:
                return f"That sounded like talk. {thing.reason}".strip()
        elif thing.fit < GOOD_FIT or (
            thing.by_looks and is_everyday and thing.status != "resolved"
        ):
            return "That sounded like talk: nothing here fits it well."
        elif is_everyday and thing is clause.things.get("targets") and is_indefinite(thing.words):
            return "That sounded like talk: it names no particular thing."
    return ""


_INDEFINITE = (
    ("a",),
    ("an",),
    ("some",),
    ("something",),
    ("anything",),
    ("any",),
    ("one",),
    ("my",),
)


def _about_names(clause: Clause, turn: Turn) -> str:
    """Any words at all can be a name, so look harder at them."""
    parse = clause.parse
    for name, words in parse.spans("text").items():
        if name == "menu":
            is_known = word_class("menus").issuperset(words) and words[0] not in word_class(
                "no_names"
            )
            if not is_known and not parse.values.get("explicit"):
                return "That is in no menu of Blender's. For an add-on's, say 'run operator …'."
        elif name == "name" and (
            words[0] in word_class("no_names")
            or (word_class("chatter") | word_class("remark")) & set(words)
        ):
            return f"That sounded like talk: '{' '.join(words)}' is an unlikely name."
    # "Call the door company" has nothing but a guess to part the thing from the name.
    ends = {b.end for b in parse.bindings if b.type == "thing" and b.end - b.start > 1}
    if not turn.continues and any(b.name == "name" and b.start in ends for b in parse.bindings):
        return "That sounded like talk. Say 'rename … to …'."
    return ""
