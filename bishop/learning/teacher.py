"""Teaching as the user meets it: each change, and the sentence that reports it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..scene.snapshot import Scene
from .growing import USUAL
from .lessons import Lesson, phrase_of
from .memory import Memory
from .outline import Facts, Outline
from .picture import svg
from .shipping import shipped
from .store import write_whole

MOST_AT_ONCE = 20  # figures in one lesson


@dataclass(frozen=True)
class Change:
    """What a lesson, or forgetting one, came to."""

    word: str
    message: str
    revert: Callable[[], None]


class Teacher:
    """Teaches a memory, and explains it."""

    def __init__(self, memory: Memory, canonical: Callable[[str], str | None]) -> None:
        """`canonical` gives a known preposition's plain form, such as "under" for "beneath"."""
        self.memory, self._canonical = memory, canonical

    def word(self, text: str) -> str:
        """Return the word that some text teaches or asks about."""
        phrase = phrase_of(text)
        return self._canonical(phrase) or phrase

    def outline(self, word: str) -> Outline | None:
        """Return a word's tree, or for "" the single tree of all the taught words."""
        if not word:
            found = self.memory.language_tree()
            return Outline(found[0], words=found[1]) if found else None
        tree = self.memory.tree(word)
        return Outline(tree, word) if tree else None

    def outlines(self, word: str) -> list[Outline]:
        """Return a word's tree, and then the shipped one if that is its usual meaning."""
        outline = self.outline(word)
        if outline and outline.tree.asks == USUAL and word in shipped():
            return [outline, Outline(shipped()[word], word)]
        return [outline] if outline else []

    def score(self, word: str, scene: Scene, figure: int, ground: int) -> float:
        """Return how well a word holds of one pair."""
        return float(self.memory.score(word, scene, np.array([figure]), np.array([ground]))[0])

    def learn(
        self, text: str, holds: bool, scene: Scene, figures: Sequence[int], ground: int
    ) -> Change:
        """Store that each figure is, or is not, related to the ground by a word."""
        if len(figures) > MOST_AT_ONCE:
            raise ValueError(f"Teach with up to {MOST_AT_ONCE} things at a time. Name fewer.")
        word = self.word(text)
        before = self.memory.tree(word) if self.memory.examples(word) else None
        problem = self.memory.file.problem
        was = self.score(word, scene, figures[0], ground)
        examples = self.memory.teach(word, holds, scene, figures, ground)
        now = self.score(word, scene, figures[0], ground)
        more = f", with {len(examples) - 1} more" if len(examples) > 1 else ""
        parts = [f"Learned that {examples[0].sentence}{more}: {was:.0%} before, {now:.0%} now."]
        if outline := self.outline(word):
            parts.append(outline.change_from(before))
        if (now > 0.5) != holds or abs(now - 0.5) < 0.1:
            parts.append("Other examples like it disagree. If it was a slip, forget that example.")
        if problem := problem or self.memory.file.problem:
            parts.append(problem)
            self.memory.file.problem = ""
        ids = [example.id for example in examples]
        return Change(word, " ".join(parts), lambda: self.memory.file.remove(ids))

    def lessons(self, word: str = "") -> list[Lesson]:
        """Return the lessons about a word, or all of them, oldest first."""
        return [one for one in self.memory.file.read().all() if word in ("", one.word)]

    def forget(self, lessons: Sequence[Lesson]) -> Change:
        """Remove some lessons about one word."""
        word = lessons[0].word
        before = self.memory.tree(word)
        self.memory.file.remove(lesson.id for lesson in lessons)
        what = f"that {lessons[0].sentence}" if len(lessons) == 1 else f"{len(lessons)} examples"
        if self.memory.examples(word) and (outline := self.outline(word)):
            result = outline.change_from(before)
        elif self._canonical(word):
            result = f"“{word}” has its usual meaning again."
        else:
            result = "" if self.lessons(word) else f"That was all I knew of “{word}”."
        return Change(word, f"Forgot {what}. {result}", lambda: self.memory.file.add(*lessons))

    def why(self, word: str, scene: Scene, figure: int, ground: int) -> str:
        """Return how a word was decided for one pair."""
        facts = self.memory.measure(word, scene, figure, ground)
        score = self.score(word, scene, figure, ground)
        verdict = f"{scene.name(figure)} is {'' if score >= 0.5 else 'not '}{word}"
        verdict = f"{verdict} {scene.name(ground)} ({score:.0%})."
        outlines = self.outlines(word)
        if len(outlines) > 1 and len(outlines[0].path(facts)) == 2:  # no exception came into it
            own = outlines[0].path(facts)[-1].chances[1] >= 0.5
            outlines = outlines[1:] if own == (facts.get(USUAL, 0) >= 0.5) else outlines
        accounts = [outline.account(facts) for outline in outlines[:1]]
        return " ".join([verdict, *(accounts or ["That word goes by direction and distance."])])

    def export_tree(self, word: str, path: Path, facts: Facts | None = None) -> None:
        """Write a word's tree: a picture if the path ends in .svg, and otherwise text."""
        if not (outlines := self.outlines(word)):
            raise ValueError("There is no tree to export yet. Teach the word an example first.")
        if path.suffix.lower() == ".svg":
            write_whole(path, svg(outlines[0], facts))
        else:
            write_whole(path, "\nAs usual: ".join(one.text(facts) for one in outlines).encode())

    def use_profile(self, name: str) -> str:
        """Switch to another language's or person's lessons."""
        self.memory.file.use(name)
        return f"Using the profile “{self.memory.file.profile}”, with {_some(len(self.lessons()))}."

    def export_lessons(self, path: Path) -> str:
        """Write a copy of the profile's lessons."""
        return f"Saved {_some(self.memory.file.export_to(path))} as {path}"

    def import_lessons(self, path: Path) -> str:
        """Add exported lessons to the profile."""
        return f"Added {_some(self.memory.file.import_from(path))} from {path.name}."


def _some(count: int) -> str:
    return f"{count} example{'s' * (count != 1)}"
