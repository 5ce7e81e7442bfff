"""One utterance in its conversation, and the four ways to reply to it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ...lexicon.loader import load_lexicon
from ..commands.matcher import Matcher
from ..commands.reading import Reading
from ..commands.referents import Referent, Setting, nothing
from ..commands.words import Words, word_class
from ..grounding.resolution import Context, Looks
from ..scene.snapshot import Scene
from .outcome import Kind, Outcome, Stage
from .state import Question, State

_NO_IT = "I did not find the last thing that you named. Say which thing you mean."
LONGEST_MENTION = 5  # words
FOLLOW_UP_SECONDS = 30.0  # with the microphone open, words with no verb count for this long


@dataclass(frozen=True)
class Turn:
    """An utterance, with all that its meaning depends on."""

    heard: str
    words: Words
    scene: Scene
    state: State
    reading: Reading
    now: float
    open_mic: bool = False
    mode: str = "OBJECT"
    looks: Looks | None = None

    @cached_property
    def text(self) -> Matcher:
        """The matcher of its words."""
        return self.reading.text(self.words)

    @property
    def continues(self) -> bool:
        """Whether words with no verb may be taken as following the last command."""
        at = self.state.at
        return not self.open_mic or (at is not None and self.now - at <= FOLLOW_UP_SECONDS)

    @cached_property
    def setting(self) -> Setting:
        """What its descriptions are resolved with."""
        state = self.state
        before = state.last or state.repeat
        # While a question is open, "it" and "them" are what it asks about.
        it = state.question.subject if state.question and state.question.subject else state.it
        return Setting(
            self.scene,
            self.heard,
            it,
            them=state.them,
            copied=state.copied,
            made=state.made,
            gone=None if state.it and len(self.scene.rows(state.it.ids[:1])) else state.gone,
            numbers=state.numbers,
            asked=state.question.candidates if state.question else (),
            previous=before[-1].verb.name if before else "",
            mode=self.mode,
            looks=self.looks,
            spoken=self.open_mic,
        )

    def _outcome(self, kind: Kind, message: str, state: State, fields: dict[str, Any]) -> Outcome:
        hangs = kind == "ignored" and self._breaks_off and not fields.get("starts")
        state = replace(state, heard=self.heard, hanging=self.now if hangs else None)
        return Outcome(kind, self.heard, message, state=state, **fields)

    @property
    def _breaks_off(self) -> bool:
        """Whether a command said next would only be the end of this sentence."""
        if not self.text.core:
            return bool(self.text.tone & {"negated", "indirect"})
        return len(self.words) > 1 and self.words[-1] in word_class("hanging")

    @property
    def _turns_elsewhere(self) -> bool:
        """Whether the user may now mean something else by "it", had this been understood."""
        opening = {*self.words[:1], *self.text.core[:1]}
        return "correcting" in self.text.tone or not opening.isdisjoint(word_class("turning"))

    def _mention(self, fields: dict[str, Any]) -> Referent | None:
        """Return the thing that words which did nothing brought up: "the fridge is too big"."""
        words = self.words
        if not fields.get("complete", True) or "the" not in words or {"it", "them"} & set(words):
            return None
        start = words.index("the")
        if start and words[start - 1] in word_class("after_head") | word_class("never_first"):
            return None  # it is only a landmark
        said = words[start : start + LONGEST_MENTION]
        nouns = load_lexicon().nouns.forms
        end = next(
            (at for at, w in enumerate(said, 1) if w in nouns or w in self.scene.names.words), 0
        )
        plain = replace(self.setting, looks=None)
        found = self.reading.finder.describe(said[:end], plain, Context()) if end > 1 else None
        return found if found and found.status != "none" and not found.skipped else None

    def do(self, message: str, state: State, **fields: Any) -> Outcome:
        """Return a command."""
        state = replace(state, at=self.now, unfinished=())
        return self._outcome("command", message, state, {"fit": 1.0, "starts": True} | fields)

    def ask(self, question: Question, **fields: Any) -> Outcome:
        """Return a question."""
        state = replace(self.state, question=replace(question, at=self.now), unfinished=())
        fields = {"candidates": question.candidates} | fields
        return self._outcome("question", question.message, state, fields)

    def refuse(self, message: str, stage: Stage, **fields: Any) -> Outcome:
        """Return a refusal. An open choice stays open, but a "yes" must follow its question."""
        state = replace(self.state, unfinished=())
        if stage == "description" and fields.get("starts") and fields.get("complete", True):
            # After "select the piano" has failed, "it" is not whatever was spoken of before.
            named = fields.get("targets")
            it = Referent("resolved", named) if named else nothing(_NO_IT)
            state = replace(state, it=it, last=(), question=None, moved_on=True)
        elif stage == "grammar" and self._turns_elsewhere and not state.question:
            state = replace(state, it=nothing(_NO_IT), moved_on=True)
        is_idle = stage in ("grammar", "dialogue") and not state.question
        if is_idle and (named := self._mention(fields)):
            state = replace(state, it=named, last=(), moved_on=True)
        if state.question and state.question.confirming and fields.get("starts"):
            state = replace(state, question=None)
        return self._outcome("refusal", message, state, {"stage": stage} | fields)

    def ignore(self, message: str, stage: Stage = "dialogue", **fields: Any) -> Outcome:
        """Return the outcome of talk that was not meant for Bishop."""
        state, old = self.state, self.state.it.ids if self.state.it else ()
        named = self._mention(fields) if old and not state.asleep else None
        if named and (new := [i for i in named.ids or named.candidates if i not in old]):
            # Whose talk it was is not known, so "it" may now be either.
            options = dict.fromkeys(old[:1], old) | {thing: (thing,) for thing in new}
            it = Referent("ambiguous", words=("it",), candidates=tuple(options), options=options)
            state = replace(state, it=it)
        return self._outcome("ignored", message, state, {"stage": stage} | fields)

    def dismiss(self, message: str, stage: Stage = "dialogue", **fields: Any) -> Outcome:
        """Refuse typed words that ask for nothing, and ignore overheard ones."""
        return (self.ignore if self.open_mic else self.refuse)(message, stage, **fields)
