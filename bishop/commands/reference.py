"""Writes the command reference, docs/commands.md, from the verb files."""

import sys

from ...lexicon.verbs import Verb, load_grammar

COMMAND = "uv run python -m bishop_voice.bishop.commands.reference > docs/commands.md"
_ORDER = ("Selecting", "Layout", "Organising", "Viewing", "Look-dev", "Modelling", "Control")

_OPENING = f"""\
<!-- Made from lexicon/verbs/ by: {COMMAND} -->
# Commands

Each example stands for its ordinary rewordings, and the tests say every one of them in a real
scene. An arrow separates things said one after another. For the ways to name a thing, see
[descriptions.md](descriptions.md).

## In any command

| To | Say |
|---|---|
| Mean the last thing spoken of, or else the selection | it, them, or nothing at all: "delete" |
| Mean the thing under the pointer | this, that one |
| Do several things as one undo step | "select the sofa and hide it" |
| Correct yourself | "move it left two metres, no, three" |
| Correct the last command | "no, the blue one", "no, to the right", "no, the other one" |
| Take back what you are saying | "delete the sofa, no wait, never mind" |
| Answer "which one?" | "two", "one and three", "the left one", "both", "cancel" |

Fillers and politeness make no difference. A command happens whole or not at all, and one that
begins with "don't" does nothing. An edit asks first if a word of its description went unused.

With the microphone open, a command begins with its verb. Words with no verb ("more", "up a bit",
"also the lamp") count for 30 seconds after a command. Remarks such as "we should delete the cube"
are ignored, and the history says why.

An utterance has at most 80 words and 8 clauses, and a name at most 8 words. A question lapses
after five minutes, or after one if it wants a yes or a no.
"""

_CLOSING = """
## Adding a verb

A verb is an entry in a file in `lexicon/verbs/`, and a function in `blender_addon/actions/`.

```toml
[verbs.wire]
title = "Show as Wire"
summary = "Draws things as wire."
patterns = ["(show|draw) {targets} as wire", "wire [{targets}]"]
examples = ["draw the sofa as wire"]
```

```python
@action("wire")
def wire(step: Step, scene: Scene) -> Done:
    for obj in members(step.targets):
        obj.display_type = "WIRE"
    return Done(f"Drew {label(scene, step.targets)} as wire")
```

An action raises `Refusal` or `Confirm` before it changes anything, and pushes no undo step.
`Verb` in `lexicon/verbs.py` explains the other keys of an entry.

| In a pattern | Means |
|---|---|
| `a\\|b`, `(a b)`, `[a]` | Either; a group; optional |
| `(a; b; [c])` | In any order |
| `<name>` | A pattern from any file's `[rules]` |
| `{targets}`, `{grounds}` | Descriptions, which become `step.targets` and `step.grounds` |
| `{name:type}` | A value in `step.values`: `number`, `count`, `length`, `angle`, `percent`, \
`factor`, `colour`, `text`, `thing`, `preposition`, or any of the `[lists]`, such as `direction` |
| `{name=value}` | Sets a value, and takes no words |
"""


def _row(verb: Verb) -> str:
    examples = "<br>".join(example.replace(" / ", " → ") for example in verb.examples)
    return f"| {verb.title} | {examples} | {verb.summary} |"


def reference() -> str:
    """Return the page as Markdown."""
    verbs = load_grammar().verbs.values()
    lines = [_OPENING.rstrip()]
    for group in dict.fromkeys((*_ORDER, *(verb.group for verb in verbs))):
        if rows := [_row(verb) for verb in verbs if verb.group == group]:
            lines += ["", f"## {group}", "", "| Command | Say | What happens |", "|---|---|---|"]
            lines += rows
    return "\n".join((*lines, _CLOSING))


if __name__ == "__main__":
    sys.stdout.buffer.write(reference().encode())
