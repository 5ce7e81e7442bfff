"""Things to say, made from the scene at hand and tried on it first."""

from collections.abc import Iterator

import numpy as np

from ...lexicon.verbs import load_grammar
from ..arrays import Ints
from ..commands.reading import is_sound
from ..commands.words import read_words
from ..scene.names import name_words
from ..scene.snapshot import Scene
from .turn import Turn

_TRIED = 12  # things, largest on screen first
_NO_PROPS = {"floor", "wall", "ceiling", "ground", "plane", "camera", "light"}
_ON_THINGS = (
    "select {a}",
    "move {b} left a bit",
    "make {a} dark red",
    "put {b} next to {a}",
    "hide {b}",
)
_ALWAYS = ("add a cube", "show numbers", "undo", "go to sleep")
_IN_EDIT_MODE = ("select the top face", "extrude ten centimetres", "undo", "object mode")


def in_sight(scene: Scene) -> Ints:
    """Return the rows of the visible things within the frame, largest on screen first."""
    rows = np.flatnonzero((scene.whole < 0) & ~scene.hidden)
    x, y, depth = scene.view.project(scene.centre[rows]).T
    reach = np.linalg.norm(scene.size[rows], axis=1) / 2 / scene.view.half_height(depth)
    ahead = (depth > 0) | (scene.view.ortho_height is not None)
    inside = ahead & (np.abs(x) <= 1 + reach / scene.view.aspect / 2) & (np.abs(y) <= 1 + reach / 2)
    order = np.lexsort((-reach[inside], scene.helper[rows[inside]]))
    return rows[inside][order]


def _is_understood(turn: Turn, command: str) -> bool:
    chain = turn.reading.read(read_words(command), turn.setting)
    return is_sound(chain) and all(t.status == "resolved" for t in chain[0].things.values())


def _descriptions(turn: Turn) -> Iterator[str]:
    """Yield ways to name things in sight that are understood without a question."""
    scene, seen = turn.scene, set[str]()
    for row in map(int, in_sight(scene)[:_TRIED]):
        words = name_words(scene.name(row)) or name_words(scene.names.kinds[row])
        noun = " ".join(words[-2:])
        if noun in seen or not noun or _NO_PROPS & {*words, *scene.names.kinds[row].split()}:
            continue
        seen.add(noun)
        if _is_understood(turn, f"select the {noun}"):
            yield f"the {noun}"
        else:
            places = (f"the {side}most {noun}" for side in ("left", "right"))
            yield from (place for place in places if _is_understood(turn, f"select {place}"))


def suggestions(turn: Turn, topic: str = "") -> str:
    """Return a few commands that would work now, or those of one group of verbs."""
    if question := turn.state.question:
        return f"{question.message} Or say 'cancel'."
    if topic:
        verbs = [v for v in load_grammar().verbs.values() if v.group == topic and v.examples]
        commands = [verb.examples[0].split(" / ")[-1] for verb in verbs[:8]]
    elif turn.mode == "EDIT_MESH":
        commands = list(_IN_EDIT_MODE)
    else:
        found = _descriptions(turn)
        a = next(found, None)
        b = next(found, a)
        wordings = [text for text in _ON_THINGS if a and not (a == b and "next to" in text)]
        commands = [*(text.format(a=a, b=b) for text in wordings), *_ALWAYS]
    return "\n".join(("Try:", *commands))
