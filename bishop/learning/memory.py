"""The prepositions that Bishop has learned: those that ship, and those that a user has taught."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..scene.snapshot import Scene
from .growing import USUAL, background, grow_adjusted, grow_language, grow_word
from .lessons import Example, Lessons, phrase_of
from .primitives import NAMES, UNFIT_FOR_BUILT_IN, Pairs, answers_in
from .shipping import shipped
from .store import LessonFile
from .trees import Answers, Tree

# The score of a built-in word that has no tree, such as "behind"; None for any other word.
Usual = Callable[[str, Scene, Ints, Ints], Floats | None]

_COLUMN = {name: column for column, name in enumerate((*NAMES, USUAL))}
_IMPLIES = 0.93  # the share of one word's cases in which another must hold


def _table(examples: Sequence[Example]) -> Floats:
    """Return the examples' facts, with the usual meaning in a last column."""
    table = np.zeros((len(examples), len(_COLUMN) + 1))
    unknown = len(_COLUMN)
    rows = np.repeat(np.arange(len(examples)), np.array([len(e.facts) for e in examples], int))
    columns = [_COLUMN.get(name, unknown) for example in examples for name in example.facts]
    table[rows, columns] = [value for example in examples for value in example.facts.values()]
    return table[:, :unknown]


class Memory:
    """A tree for each word, regrown when its examples change, here or in another Blender."""

    def __init__(self, home: Path | None = None) -> None:
        """Without a `home` there are only the shipped trees, and nothing can be taught."""
        self.usual: Usual = lambda *_: None
        self._file = None if home is None else LessonFile(home)
        self._lessons = Lessons()
        self._examples: dict[str, list[Example]] = {}
        self._trees: dict[str, Tree] = {}
        self._tables: dict[str, tuple[list[Example], Floats]] = {}
        self._language: tuple[Tree, list[str]] | None = None
        self._implications: dict[str, list[tuple[str, str]]] = {}
        self._phrases = frozenset(shipped())

    @property
    def file(self) -> LessonFile:
        """Where the lessons are kept."""
        if self._file is None:
            raise ValueError("This memory has no data folder, so it cannot keep lessons.")
        return self._file

    def _refresh(self) -> None:
        if self._file is None or (lessons := self._file.read()) is self._lessons:
            return
        examples: defaultdict[str, list[Example]] = defaultdict(list)
        for example in lessons.examples:
            examples[example.word].append(example)
        self._trees = {w: t for w, t in self._trees.items() if examples.get(w) == self._examples[w]}
        self._lessons, self._examples = lessons, dict(examples)
        self._language, self._implications = None, {}
        if (phrases := frozenset((*shipped(), *examples))) != self._phrases:
            self._phrases = phrases

    def phrases(self) -> frozenset[str]:
        """Return every preposition that `score` knows."""
        self._refresh()
        return self._phrases

    def examples(self, word: str) -> list[Example]:
        """Return what the user has taught about a word, oldest first."""
        self._refresh()
        return self._examples.get(word, [])

    def tree(self, word: str) -> Tree | None:
        """Return the tree that decides a word, if one does."""
        examples = self.examples(word)
        if not examples:
            return shipped().get(word)
        if word not in self._trees:
            table, holds = self._table(word), np.array([example.holds for example in examples])
            facts, usual = table[:, :-1], table[:, -1]
            usual_background = self._usual_background(word)
            if usual_background is None:
                self._trees[word] = grow_word(facts, holds)
            else:
                barred = UNFIT_FOR_BUILT_IN & (word in shipped())
                if word in shipped():  # today's tree, which may be newer than the examples
                    usual = shipped()[word].score(answers_in(facts), len(facts))
                self._trees[word] = grow_adjusted(facts, holds, usual, usual_background, barred)
        return self._trees[word]

    def language_tree(self) -> tuple[Tree, list[str]] | None:
        """Return the single tree that chooses among all the taught words, and those words."""
        self._refresh()
        if self._language is None and (held := [e for e in self._lessons.examples if e.holds]):
            words = [example.word for example in held]
            self._language = grow_language(_table(held)[:, :-1], words), sorted(set(words))
        return self._language

    def _table(self, word: str) -> Floats:
        """Return the facts of a word's examples. A lesson adds rows to those that are known."""
        examples = self.examples(word)
        known, table = self._tables.get(word, ([], _table([])))
        if examples[: len(known)] != known:
            known, table = [], table[:0]
        self._tables[word] = examples, np.r_[table, _table(examples[len(known) :])]
        return self._tables[word][1]

    def _usual_background(self, word: str) -> Floats | None:
        made, facts = background()
        if word in shipped():
            return shipped()[word].score(answers_in(facts), len(facts))
        return self.usual(word, made.scene, made.figures, made.grounds)

    def _answers(self, word: str, scene: Scene, figures: Ints, grounds: Ints) -> Answers:
        pairs = Pairs(scene, figures, grounds)

        def answers(name: str) -> Floats:
            if name != USUAL:
                return pairs[name]
            if word in shipped():
                return shipped()[word].score(answers, len(pairs))
            usual = self.usual(word, scene, figures, grounds)
            return np.zeros(len(pairs)) if usual is None else usual

        return answers

    def score(self, phrase: str, scene: Scene, figures: Ints, grounds: Ints) -> Floats:
        """Return, from 0 to 1, how well it holds of each (figures[i], grounds[i])."""
        figures, grounds = np.asarray(figures, np.intp), np.asarray(grounds, np.intp)
        answers = self._answers(phrase, scene, figures, grounds)
        # A word that another Blender has just forgotten keeps its built-in meaning, if any.
        tree = self.tree(phrase)
        scores = answers(USUAL) if tree is None else tree.score(answers, len(figures))
        return scores * (figures != grounds)

    def measure(self, word: str, scene: Scene, figure: int, ground: int) -> Mapping[str, float]:
        """Return all that a word's tree could ask about one pair, leaving out each plain "no"."""
        answers = self._answers(word, scene, np.array([figure]), np.array([ground]))
        facts = {name: round(float(answers(name)[0]), 2) for name in _COLUMN}
        return {name: 1 if value == 1 else value for name, value in facts.items() if value > 0}

    def teach(
        self, word: str, holds: bool, scene: Scene, figures: Sequence[int], ground: int
    ) -> list[Example]:
        """Store that each figure is, or is not, `word` the ground."""
        if ground in figures:
            raise ValueError("A preposition relates two different things. Name another.")
        word = phrase_of(word)
        examples = [
            Example(
                word=word,
                holds=holds,
                figure=scene.name(figure),
                ground=scene.name(ground),
                facts=self.measure(word, scene, figure, ground),
            )
            for figure in figures
        ]
        self.file.add(*examples)
        return examples

    def implications(self, word: str) -> list[tuple[str, str]]:
        """Return each (a, b), with `word` on one side, where what is `a` is nearly always `b`.

        They are tried on the everyday arrangements, and on the word's own examples.
        """
        self._refresh()
        if word not in self._implications:
            facts = np.r_[background()[1], self._table(word)[:, :-1]]
            found = {other: self._holds_of(other, facts) for other in sorted(self._phrases)}
            holds = {other: cases for other, cases in found.items() if cases.any()}
            others = [other for other in holds if other != word and word in holds]
            self._implications[word] = [
                (a, b)
                for other in others
                for a, b in ((word, other), (other, word))
                if holds[b][holds[a]].mean() >= _IMPLIES
            ]
        return self._implications[word]

    def _holds_of(self, word: str, facts: Floats) -> Bools:
        """Judge measured pairs. A word that rests on a formula needs their scene, so gets none."""
        tree, plain = self.tree(word), answers_in(facts)
        if tree is None or (tree.asks == USUAL and word not in shipped()):
            return np.zeros(len(facts), bool)

        def answers(name: str) -> Floats:
            return shipped()[word].score(plain, len(facts)) if name == USUAL else plain(name)

        return tree.score(answers, len(facts)) >= 0.5
