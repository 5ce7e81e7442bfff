"""How states and outcomes read, in the panels and the viewport alike."""

from collections.abc import Callable, Sequence

from .. import listening
from .keymap import key_name

ICONS = {"command": "CHECKMARK", "question": "QUESTION", "refusal": "CANCEL", "ignored": "DOT"}
STAGES = {
    "grammar": "The wording",
    "description": "Finding the object",
    "dialogue": "The conversation so far",
    "blender": "Blender",
}
_STATES = {
    "off": "Microphone off",
    "starting": "Starting…",
    "listening": "Listening",
    "hearing": "Listening",
    "asleep": "Asleep: say “wake up”",
    "recovering": "Reconnecting…",
    "failed": "Cannot listen",
}


def state_text() -> str:
    """Return what the microphone is doing, in a few words."""
    status = listening.status
    if status.testing and status.state in ("listening", "hearing"):
        return "Testing: say something"
    if status.state == "waiting":
        return f"Hold {key_name('bishop.talk') or 'the talk key'} to speak"
    return _STATES[status.state]


def quoted(words: str) -> str:
    """Return words in quotation marks."""
    return f"“{words}”"


def listed(names: Sequence[str], total: int) -> str:
    """Return the first few of `total` names, and how many more there are."""
    more = total - len(names)
    return ", ".join(names) + (f" and {more:,} more" if more > 0 else "")


def wrap(text: str, width: float, measure: Callable[[str], float], most: int) -> list[str]:
    """Break text into at most `most` lines no wider than `width`; an ellipsis marks a cut."""
    lines: list[str] = []
    for paragraph in text.splitlines():
        rest = " ".join(paragraph.split())
        while rest:
            if len(lines) == most:
                last = lines.pop()
                return [*lines, last[: _fitting(last, width - measure("…"), measure)] + "…"]
            end = _fitting(rest, width, measure)
            if end < len(rest) and (space := rest.rfind(" ", 0, end + 1)) > 0:
                end = space
            lines.append(rest[:end])
            rest = rest[end:].lstrip()
    return lines


def _fitting(text: str, width: float, measure: Callable[[str], float]) -> int:
    """Return how many of the first characters fit; at least one, so that wrapping ends."""
    low, high = 1, min(len(text), 400)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if measure(text[:middle]) <= width else (low, middle - 1)
    return low
