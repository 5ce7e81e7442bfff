"""A conversation about a stored scene, whose outcomes are given by name."""

from functools import cache

from bishop_voice.bishop.dialogue.conversation import Conversation
from bishop_voice.bishop.grounding.resolver import Resolver

from .room import stored_room

_room, _resolver = cache(stored_room), cache(Resolver)


class Talk:
    """Says things, and keeps its own clock."""

    def __init__(self, open_mic=False, scene=None):
        self.scene = _room() if scene is None else scene
        self.open_mic, self.now = open_mic, 0.0
        self.conversation = Conversation(_resolver(), clock=lambda: self.now)

    def say(self, utterances, **options):
        """Say each of the utterances that " / " separates, and return the last outcome."""
        for text in utterances.split(" / "):
            self.now += 2
            outcome = self.conversation.interpret(
                text, self.scene, open_mic=self.open_mic, **options
            )
            self.conversation.commit(outcome)
        return outcome

    def names(self, ids):
        return sorted(self.scene.name(row) for row in self.scene.rows(ids))

    def gist(self, utterances):
        """Return "delete Sofa; hide Lamp" for a plan, or else the kind of outcome."""
        outcome = self.say(utterances)
        if not outcome.plan:
            return outcome.verb if outcome.kind == "command" else outcome.kind
        steps = (
            " ".join((step.verb, *self.names(step.targets), *self.names(step.grounds)))
            for step in outcome.plan
        )
        return "instead " * outcome.replaces + "; ".join(steps)
