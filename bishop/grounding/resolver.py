"""The way in: from the words of a description to the things that it means."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...lexicon.loader import Lexicon, Parameters, load_lexicon
from ..arrays import Floats, Ints
from ..language.chart import Chart
from ..language.linking import Linker
from ..language.lookup import Lookup
from ..language.meaning import Phrase, Reading, Term
from ..language.repairs import repaired
from ..language.tokens import tokenize
from ..learning.memory import Memory
from ..scene.names import Names
from ..scene.snapshot import Scene
from .composing import Grounder
from .concept import Referents
from .deciding import Decision, decide
from .naming import Naming
from .pairs import Pairs
from .relations import DIRECTIONS
from .resolution import Context, Prepositions, Resolution
from .senses import SENSES
from .stage import Stage

MAX_CHARACTERS, MAX_WORDS, MAX_PHRASES = 2000, 150, 24
_REMEMBERED = 16  # scenes, and sets of names
_ALIASES = {"at": "next to", "around": "near", "beyond": "behind", "before": "in front of"}


@dataclass(frozen=True)
class Parse:
    """The readings of a description, and the words that none of them uses."""

    readings: list[Reading]
    words: frozenset[str]
    unknown: tuple[str, ...]
    slips: tuple[str, ...]


def _with_ghost(scene: Scene, centre: Floats) -> tuple[Scene, int]:
    """Return the scene with a hidden thing where a removed one stood, and that thing's id."""
    names, ghost = scene.names, int(scene.ids.max()) + 1
    row = {
        "ids": ghost, "centre": centre, "size": np.median(scene.size, axis=0), "axes": np.eye(3),
        "rgb": np.full(3, np.nan), "whole": -1, "hidden": True, "helper": True, "selected": False,
    }  # fmt: skip
    arrays = {key: np.concatenate([getattr(scene, key), [value]]) for key, value in row.items()}
    names = Names([*names.names, "where it stood"], [*names.kinds, ""], [*names.hints, ""])
    return replace(scene, names=names, surfaces=None, **arrays), ghost  # pyright: ignore[reportArgumentType]


class Resolver:
    """Resolves descriptions. It remembers what it has worked out about recent scenes."""

    def __init__(
        self,
        prepositions: Prepositions | None = None,
        home: Path | None = None,
        lexicon: Lexicon | None = None,
    ) -> None:
        self.trouble = ""  # why the user's own words are not in use, if they are not
        try:
            self.lexicon = lexicon or load_lexicon(home)
        except (OSError, ValueError) as error:
            self.lexicon, self.trouble = load_lexicon(), f"Your own words were not loaded: {error}"
        self.learned: Prepositions = prepositions or Memory(home)
        if isinstance(self.learned, Memory):
            self.learned.usual = self.holds
        self._namings: dict[Names, Naming] = {}
        self._stages: dict[Scene, Stage] = {}

    def stage(self, scene: Scene) -> Stage:
        """Return what is known of a scene."""
        if scene not in self._stages:
            naming = self._namings.get(scene.names) or Naming(
                scene.names, self.lexicon, scene.surfaces is not None
            )
            room = 1 if len(scene) > 1000 else _REMEMBERED
            self._namings = dict([*self._namings.items(), (scene.names, naming)][-room:])
            self._stages = dict([*self._stages.items(), (scene, Stage(scene, naming))][-room:])
        return self._stages[scene]

    def parameters(self, scene: Scene) -> Parameters:
        """Return the parameters for a scene: a listener across a table changes how people talk."""
        return self.lexicon.settings["viewport" if scene.listener is None else "facing"]

    def parse(self, words: Sequence[str], scene: Scene, meant: Collection[str] = ()) -> Parse:
        """Return the readings of some words. Those that are `meant` are not taken for slips."""
        taught = self.learned.phrases().difference(self.lexicon.senses)
        sentence = Lookup(self.lexicon, self.stage(scene).naming, taught)(words, meant)
        chart = Chart(repaired(sentence.tokens), self.lexicon.grammar)
        readings = Linker(chart, self.lexicon, self.parameters(scene)).readings()
        return Parse(readings, frozenset(words), sentence.unknown, sentence.doubtful)

    def decide(self, parse: Parse, scene: Scene, context: Context) -> Decision:
        """Ground the readings of a description, and choose."""
        p = self.parameters(scene)
        grounder = Grounder(self.stage(scene), self.lexicon, p, self.learned, context)
        if context.like and (earlier := self.parse(tokenize(context.like), scene).readings):
            grounder.heads.like = earlier[0].target.noun
        return decide(parse.readings, parse.words, parse.unknown, parse.slips, grounder)

    def resolve(
        self, description: str | Sequence[str], scene: Scene, context: Context | None = None
    ) -> Resolution:
        """Return the things that a description means, given as text or as words."""
        context = context or Context()
        if isinstance(description, str):
            if len(description) > MAX_CHARACTERS:
                return Resolution("none", reason=f"That is over {MAX_CHARACTERS} characters long.")
            description = tokenize(description, marks=True)
        if len(description) > MAX_WORDS:
            return Resolution("none", reason=f"That is over {MAX_WORDS} words long.")
        if not len(scene):
            return Resolution("none", reason="The scene is empty.")
        parse = self.parse(description, scene, description if context.spoken else ())
        if (looks := context.looks) is not None and parse.slips:
            seen = [w for w in parse.slips if looks.score(w, scene, np.zeros(0, int)) is not None]
            parse = self.parse(description, scene, seen) if seen else parse
        if not parse.readings:
            return Resolution(
                "none",
                reason="That describes no thing.",
                skipped=parse.unknown,
                complete=bool(parse.unknown),
            )
        phrases = list(parse.readings[0].target.walk())
        if len(phrases) > MAX_PHRASES:
            return Resolution("none", reason=f"That mentions over {MAX_PHRASES} things.")
        if context.gone is not None and any(map(_points_back, phrases[1:])):
            return self._beside_the_removed(parse, scene, context.gone, context)
        resolution = self.decide(parse, scene, context).resolution
        if self.trouble and resolution.status == "none":
            return replace(resolution, reason=f"{resolution.reason} {self.trouble}")
        return resolution

    def _beside_the_removed(
        self, parse: Parse, scene: Scene, centre: Floats, context: Context
    ) -> Resolution:
        haunted, ghost = _with_ghost(scene, centre)
        context = replace(context, last=(ghost,), exclude=(*context.exclude, ghost))
        found, row = self.decide(parse, haunted, context).resolution, len(scene)
        if row in found.ranked:
            return Resolution("none", reason="That thing has been removed.")
        return replace(
            found,
            landmarks=tuple(other for other in found.landmarks if other != row),
            relations=tuple(relation for relation in found.relations if row not in relation[1:]),
        )

    def prepositions(self) -> frozenset[str]:
        """Return the plain form of each preposition, built in or taught."""
        spoken = frozenset(self.lexicon.senses).union(DIRECTIONS.values())
        return self.learned.phrases() | (spoken & SENSES.keys())

    def canonical(self, phrase: str) -> str | None:
        """Return a preposition's plain form: "left of" for "to the left of"."""
        words = tokenize(phrase)
        if " ".join(words) in self.prepositions():
            return " ".join(words)
        for guess in (
            words,
            [*words, "of"],
            [*words, "to"],
            [*words, "from"],
            ["in", *words, "of"],
        ):
            tokens = Lookup(self.lexicon, Naming(Names([], [], []), self.lexicon), ())(guess)
            if tokens.unknown or tokens.doubtful or not tokens.tokens:
                continue
            linker = Linker(Chart(tokens.tokens, self.lexicon.grammar), self.lexicon, {})
            for edge in linker.chart.starting[0]:
                if edge.entry.category == "REL" and edge.end == len(tokens.tokens):
                    term = linker.builder.term(edge)
                    word = (
                        DIRECTIONS.get(term.value)
                        if term.composer == "place"
                        else "".join(term.value)
                    )
                    word = _ALIASES.get(word or "", word)
                    if word in self.prepositions() and not (term.negated or term.inverse):
                        return word
        return None

    def holds(self, phrase: str, scene: Scene, figures: Ints, grounds: Ints) -> Floats | None:
        """Return how well a built-in formula holds of each pair, or None where it has none."""
        if phrase not in SENSES:
            return None
        grounder = Grounder(
            self.stage(scene), self.lexicon, self.parameters(scene), self.learned, Context()
        )
        pairs = Pairs.matched(
            Referents(scene, np.asarray(figures)), Referents(scene, np.asarray(grounds))
        )
        fit, _ = SENSES[phrase](Term(frame="viewer"), pairs, grounder)
        return (fit * pairs.distinct)[0, :, 0]

    def judge(self, phrase: str, scene: Scene, figure: int, ground: int) -> float:
        """Return, from 0 to 1, how well a preposition holds of two rows."""
        if (word := self.canonical(phrase)) is None:
            known = ", ".join(sorted(self.prepositions()))
            raise ValueError(f"{phrase!r} is not a preposition that I know. I know: {known}.")
        rows = np.array([figure]), np.array([ground])
        fit = None if word in self.learned.phrases() else self.holds(word, scene, *rows)
        return float((self.learned.score(word, scene, *rows) if fit is None else fit)[0])


def _points_back(phrase: Phrase) -> bool:
    return phrase.pronoun in ("it", "this")
