"""Teaching nouns by example, and naming things by their looks."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count

import bpy
import numpy as np

from ...bishop.arrays import Ints
from ...bishop.dialogue.outcome import Step
from ...bishop.learning.lessons import Look, phrase_of
from ...bishop.looks.encoder import EDITION
from ...bishop.looks.errors import Unseen
from ...bishop.looks.recognition import POSSIBLE, SURE
from ...bishop.scene.names import name_words
from ...bishop.scene.snapshot import Scene
from ...lexicon.loader import read
from .. import reader
from ..looks import service
from ..looks.gallery import Viewing
from ..reader.labels import GENERIC
from ..teaching.state import memory
from .registry import Confirm, Done, Refusal, action

_MOST_WORDS = 3  # in a taught noun
_MOST_SPOKEN = 8  # proposals in the question itself; the panel has the rest
_PLAIN = frozenset(("cube", "sphere", "cylinder", "torus", "pyramid", "pole", "plank"))
_SERIAL = re.compile(r"(?=.*\d)[\da-f_.-]{6,}", re.IGNORECASE)


def _viewing(step: Step, scene: Scene, rows: Ints) -> Viewing:
    viewing = service.gallery().viewing(scene, rows)
    if viewing.unseen.any() and not step.values.get("studied"):
        raise Unseen(scene.ids[rows[viewing.unseen]].tolist())
    return viewing


def _one(step: Step, scene: Scene) -> tuple[str, Viewing]:
    rows = scene.rows(step.targets)
    name, viewing = scene.name(rows[0]), _viewing(step, scene, rows[:1])
    if not len(viewing.vectors):
        raise Refusal(f"{name} has no surface to look at, or one of millions of faces.")
    return name, viewing


def _a(noun: str) -> str:
    return (
        noun
        if noun.endswith("s") and not noun.endswith(("ss", "us"))
        else f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
    )


@action("teach_look")
def teach_look(step: Step, scene: Scene) -> Done:
    """Store a thing's vector as an example of a noun, or as an exception."""
    try:
        word, holds = phrase_of(step.values["name"]), step.values.get("holds", True)
        remarks = set(read("looks")["teaching"]["remarks"].split())
        if len(word.split()) > _MOST_WORDS or remarks.intersection(word.split()):
            raise Refusal(f"'{word}' is no name for a kind of thing. Try 'that is a hydrant'.")
        name, viewing = _one(step, scene)
        vector = tuple(viewing.vectors[0].astype(float).round(4).tolist())
        lesson, file = (
            Look(word=word, holds=holds, thing=name, model=EDITION, vector=vector),
            memory().file,
        )
        file.add(lesson)
    except (ValueError, OSError) as error:
        raise Refusal(str(error)) from None
    return Done(f"Learned that {lesson.sentence}", revert=lambda: file.remove([lesson.id]))


@action("guess_look")
def guess_look(step: Step, scene: Scene) -> Done:
    """Say what a thing looks like."""
    name, viewing = _one(step, scene)
    recogniser = service.recogniser()
    noun, chance = recogniser.guesses(recogniser.model.sight(viewing.vectors))[0]
    if chance < POSSIBLE:
        return Done(f"{name} looks like nothing I know. Say 'that is a …' to teach me")
    return Done(f"{name} looks {'' if chance >= SURE else 'a little '}like {_a(noun)}")


def _says_nothing(name: str) -> bool:
    """Be strict, since a name that no lexicon knows may still mean something to its author."""
    words = [word for word in name_words(name) if len(word) > 1 or not word.isascii()]
    return bool(_SERIAL.fullmatch(name)) or set(words) <= GENERIC | {"thing", "asset", "prop"}


def _unnamed(scene: Scene) -> Ints:
    """Return the things whose names say nothing, nearest the middle of the view first."""
    rows = np.flatnonzero((scene.whole < 0) & ~scene.helper & ~scene.hidden)
    rows = rows[[_says_nothing(scene.name(row)) for row in rows.tolist()]] if len(rows) else rows
    x, y, depth = scene.view.project(scene.centre[rows]).T
    return rows[np.lexsort((np.hypot(x, y), depth < 0))]


def _free_names(noun: str) -> Iterator[str]:
    options = (f"{noun.title()}.{number:03}" if number else noun.title() for number in count())
    return (name for name in options if name not in bpy.data.objects)


def _propose(step: Step, scene: Scene) -> list[tuple[int, str, str]]:
    rows = _unnamed(scene) if step.values.get("all") else scene.rows(step.targets)
    if not len(rows):
        raise Refusal("Everything has a name already. Select a thing and say 'name it by looks'.")
    viewing, recogniser = _viewing(step, scene, rows), service.recogniser()
    guesses = [*recogniser.guesses(recogniser.model.sight(viewing.vectors)), ("", 0.0)]
    names, proposals = {}, []
    for row, which in zip(rows.tolist(), viewing.which.tolist(), strict=True):
        (noun, chance), thing = guesses[which], int(scene.ids[row])
        if chance < SURE or noun in _PLAIN or name_words(scene.name(row)) == tuple(noun.split()):
            continue
        root = reader.objects(thing)[0]
        if not (root.library or root.override_library):
            proposals.append((thing, root.name, next(names.setdefault(noun, _free_names(noun)))))
    return sorted(proposals, key=lambda proposal: proposal[2])


@action("name_by_looks")
def name_by_looks(step: Step, scene: Scene) -> Done:
    """Propose names, and after a yes give exactly those."""
    state = service.state
    if not step.values.get("confirmed"):
        state.proposals = _propose(step, scene)
        if not state.proposals:
            raise Refusal("I have no better name that I am sure of. Say 'call this …' instead.")
        listed = ", ".join(f"{old} to {new}" for _, old, new in state.proposals[:_MOST_SPOKEN])
        if rest := state.proposals[_MOST_SPOKEN:]:
            kinds = Counter(new.partition(".")[0].lower() for *_, new in rest)
            listed += f" and {len(rest):,} more ({', '.join(list(kinds)[:_MOST_SPOKEN])})"
        state.proposed = f"Rename {listed}?"
        raise Confirm(state.proposed)
    renamed = []
    for thing, old, new in state.proposals:
        root = next(iter(reader.objects(thing)), None)
        if root and root.name == old and new not in bpy.data.objects:
            renamed.append((thing, root, new))
    if not renamed:
        raise Refusal("Those things have changed since. Say 'name things by their looks' again.")
    for _, root, new in renamed:
        root.name = new
    what = renamed[0][2] if len(renamed) == 1 else f"{len(renamed):,} things"
    return Done(f"Named {what} by looks", [thing for thing, *_ in renamed])
