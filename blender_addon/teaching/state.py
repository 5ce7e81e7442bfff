"""What the teaching panel is showing, and the way to the memory that the resolver uses."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import bpy

from .. import session

if TYPE_CHECKING:
    from ...bishop.dialogue.outcome import Kind
    from ...bishop.learning.memory import Memory
    from ...bishop.learning.teacher import Teacher
    from ...bishop.scene.snapshot import Scene

LANGUAGE = ""  # in place of a word: the single tree of all the taught words


@dataclass(eq=False)
class Pair:
    """A figure and a ground, by row, in the snapshot that they were spoken of or selected in."""

    word: str
    scene: Scene
    figure: int
    ground: int
    facts: dict[str, Mapping[str, float]] = field(default_factory=dict)  # measured, for each word

    @property
    def names(self) -> tuple[str, str]:
        """The figure's name and the ground's."""
        return self.scene.name(self.figure), self.scene.name(self.ground)

    @property
    def question(self) -> str:
        """The pair, offered as an example."""
        figure, ground = self.names
        return f"Is {figure} {self.word} {ground}? Say “learn that”, and I will remember."


@dataclass
class Shown:
    """The panel's state. None of it is saved."""

    word: str = "on"
    spoken: list[Pair] = field(default_factory=list)  # the relations of the last command
    selected: Pair | None = None
    offer: Pair | None = None  # a correction by hand, which could become an example
    folds: dict[tuple[str, str], bool] = field(default_factory=dict)  # by tree and place
    all_folded: bool | None = None  # None: only a large tree starts folded
    page: int = 0  # of the examples, from the newest
    note: str = ""  # what the last change came to

    @property
    def pair(self) -> Pair | None:
        """The pair whose path is lit."""
        said = [pair for pair in self.spoken if pair.word == self.word]
        return self.selected or next(iter(said or self.spoken), None)

    def show(self, word: str, note: str = "") -> None:
        """Turn to a word's tree."""
        if word != self.word:
            self.page = 0
        self.word, self.note = word, note
        redraw()

    def leave_file(self) -> None:
        """Let go of the things of a file that is closing."""
        self.spoken, self.selected, self.offer = [], None, None


shown = Shown()


def memory() -> Memory:
    """Return the memory that descriptions are resolved with."""
    from ...bishop.learning.memory import Memory

    learned = session.conversation().resolver.learned
    assert isinstance(learned, Memory)
    return learned


def teacher() -> Teacher:
    """Return a teacher of that memory."""
    from ...bishop.learning.teacher import Teacher

    return Teacher(memory(), session.conversation().resolver.canonical)


def announce(kind: Kind, heard: str, message: str) -> None:
    """Show, as a command's reply is shown, something that came of a click."""
    from ...bishop.dialogue.outcome import Outcome

    for observer in session.observers:
        observer(Outcome(kind, heard, message, verb="learn"))
    redraw()


def redraw() -> None:
    """Have the sidebars drawn again."""
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()
