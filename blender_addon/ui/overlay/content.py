"""Which words and marks belong in the viewport at a given moment."""

from dataclasses import dataclass

from ... import listening
from ..account import Account
from ..wording import quoted, state_text

MARK_SECONDS = 3.0
MOST_MARKED = 30  # beyond this, Blender's own outline says it better


@dataclass(frozen=True)
class Banner:
    """The strip at the foot of the viewport. Tones are keys of the painter's palette."""

    state: str  # empty while the microphone is off
    tone: str
    words: str = ""  # what is being heard, or what the reply is to
    reply: str = ""
    reply_tone: str = ""
    fault: str = ""  # of the microphone, with its remedy


@dataclass(frozen=True)
class Wanted:
    """The things to mark, by id."""

    numbers: tuple[int, ...] = ()  # in the order of their numbers
    targets: tuple[int, ...] = ()
    landmarks: tuple[int, ...] = ()
    highlight: tuple[int, ...] = ()  # the best guess so far, while the user is still speaking

    def __bool__(self) -> bool:
        return bool(self.numbers or self.targets or self.landmarks or self.highlight)


def reading_seconds(message: str) -> float:
    """Return how long a message stays: long enough for a slow reader."""
    return min(MARK_SECONDS + len(message) / 15, 30.0)


def next_change(last: Account | None, now: float) -> float | None:
    """Return the seconds until something on show runs out, if anything will."""
    if last is None:
        return None
    ends = (last.at + MARK_SECONDS, last.at + reading_seconds(last.outcome.message))
    return min((end - now for end in ends if end > now), default=None)


def banner_for(last: Account | None, question: str, now: float) -> Banner | None:
    """Return the banner, which is there whenever the microphone is on."""
    status = listening.status
    words, reply, tone = status.words, "", ""
    fresh = last and now < last.at + reading_seconds(last.outcome.message)
    if last and fresh and words in ("", last.outcome.heard):
        words, reply, tone = last.outcome.heard, last.outcome.message, last.outcome.kind
    elif question:
        reply, tone = question, "question"
    state = "" if status.state == "off" else state_text()
    if not (state or reply or status.message):
        return None
    return Banner(state, status.state, words and quoted(words), reply, tone, status.message)


def wanted_marks(
    last: Account | None, numbers: tuple[int, ...], highlight: tuple[int, ...], now: float
) -> Wanted:
    """Return the marks. A new guess takes over from the last command's; a question's stay."""
    if highlight or last is None:
        return Wanted(numbers, highlight=highlight[:MOST_MARKED])
    outcome = last.outcome
    asking = outcome.kind == "question" and numbers
    if not asking and now >= last.at + MARK_SECONDS:
        return Wanted(numbers)
    targets = outcome.targets if len(outcome.targets) <= MOST_MARKED else ()
    return Wanted(numbers, targets, outcome.landmarks[:MOST_MARKED])
