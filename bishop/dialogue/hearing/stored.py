"""Listening on a stored scene, where commands are understood but change nothing."""

from collections.abc import Sequence
from dataclasses import replace

from ...grounding.resolution import Context
from ...grounding.resolver import Resolver
from ...scene.snapshot import Scene
from ..conversation import Conversation
from ..outcome import Outcome
from .choosing import Guess, rank, resolution_sense


class StoredHost:
    """A listener's host with no Blender behind it."""

    def __init__(self, scene: Scene, resolver: Resolver | None = None) -> None:
        self.scene = scene
        self.now = 0.0  # by the sound's clock, which whoever feeds the listener keeps up
        self.conversation = Conversation(resolver, lambda: self.now)

    def speech_began(self) -> None:
        """A stored view never moves."""

    def interpret(self, text: str, open_mic: bool, revising: bool) -> Outcome:
        return self.conversation.interpret(text, self.scene, open_mic=open_mic, revising=revising)

    def carry_out(self, outcome: Outcome, revising: bool) -> Outcome:
        outcome = replace(outcome, revises=revising)
        self.conversation.commit(outcome)
        return outcome

    def acted_by_hand(self) -> bool:
        return False


def best_description(guesses: Sequence[Guess], scene: Scene, resolver: Resolver) -> str:
    """Return the words that best describe something in the scene, of those that may be said."""
    context = Context(spoken=True)
    ranked = rank(guesses, lambda g: resolver.resolve(g.text, scene, context), resolution_sense)
    return ranked[0][1].text if ranked else ""
