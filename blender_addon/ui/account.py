"""The account of the last utterance meant for Bishop, with its things named."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import bpy

from .. import session
from .wording import listed

if TYPE_CHECKING:
    from ...bishop.dialogue.outcome import Outcome

MOST_NAMED = 4
MOST_CHOICES = 10


@dataclass(frozen=True)
class Account:
    """An outcome as the panel tells it. Names are taken at once, while the things still exist."""

    outcome: "Outcome"
    at: float  # by time.monotonic
    targets: str
    landmarks: str
    runners_up: str
    choices: tuple[str, ...]  # of an open question, in the order of their numbers


_last: list[Account] = []


def last() -> Account | None:
    """Return the latest account, if there has been one since the file was loaded."""
    return _last[0] if _last and session.history else None


def numbered() -> tuple[int, ...]:
    """Return the ids that carry numbers now. Asking early would load the whole grammar."""
    return tuple(session.conversation().numbers) if session.history else ()


def open_question() -> str:
    """Return what Bishop is waiting to be told, or ""."""
    question = session.conversation().question if session.history else None
    return question.message if question else ""


def _names(ids: Sequence[int]) -> list[str]:
    """Return each thing's name, or "" for one that was not there when the user spoke."""
    scene = session.last_scene()
    if scene is None or not ids:
        return [""] * len(ids)
    names = {int(scene.ids[row]): scene.name(row) for row in scene.rows(ids)}
    return [names.get(thing, "") for thing in ids]


def _listed(ids: Sequence[int]) -> str:
    names = [name for name in _names(ids[:MOST_NAMED]) if name]
    return listed(names, len(ids)) if names else ""


def _record(outcome: "Outcome") -> None:
    if outcome.kind == "ignored":  # passing talk must not wipe what the user is reading
        return
    question = session.conversation().question
    _last[:] = [
        Account(
            outcome,
            time.monotonic(),
            _listed(outcome.targets),
            _listed(outcome.landmarks),
            _listed(outcome.candidates) if outcome.kind == "command" else "",
            tuple(_names(question.candidates[:MOST_CHOICES]))
            if question and not question.confirming
            else (),
        )
    ]


@bpy.app.handlers.persistent
def _clear(*_: object) -> None:
    _last.clear()


def register() -> None:
    """Start keeping account."""
    session.observers.append(_record)
    bpy.app.handlers.load_post.append(_clear)


def unregister() -> None:
    """Stop."""
    bpy.app.handlers.load_post.remove(_clear)
    if _record in session.observers:
        session.observers.remove(_record)
    _clear()
