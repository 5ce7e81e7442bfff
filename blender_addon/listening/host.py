"""Blender as the place where heard commands take effect."""

import sys
from pathlib import Path

import bpy

from ...bishop.dialogue.conversation import Conversation
from ...bishop.dialogue.hearing.expecting import expected_names
from ...bishop.dialogue.hearing.listener import Manner
from ...bishop.dialogue.outcome import Outcome
from ...speech.process.client import Child
from ...speech.process.messages import Expect, Listen, Message
from .. import reader, session
from ..settings import home
from .state import Settings


def spawn(*messages: Message, module: str = "") -> Child:
    """Start a child process on a task. It runs the speech worker, or else `module.serve()`."""
    script = Path(__file__).with_name("child.py")
    options = dict.fromkeys(("-I", *bpy.app.python_args))
    search_path = [str(folder) for folder in sys.path if folder]
    arguments = [str(script), module, str(home()), *search_path]
    return Child([sys.executable, *options, *arguments], *messages)


def task(settings: Settings, recording: str = "") -> Listen:
    """Return what the child needs to know of the settings."""
    vosk = settings.recogniser == "vosk"
    model = settings.model if vosk else ""
    return Listen(settings.microphone, recording, vosk, model, settings.pause, settings.window)


def manner(settings: Settings) -> Manner:
    """Return what the listener needs to know of the settings."""
    return Manner(settings.pause, settings.window, settings.name, not settings.push_to_talk)


def _last_turn() -> Outcome | None:
    """Return the latest utterance, spoken or typed, that a continuation would replace."""
    return next((o for o in reversed(session.history) if o.kind != "ignored" or o.revises), None)


class BlenderHost:
    """Hands utterances to the session, and keeps a child told of the scene's names."""

    def __init__(self, child: Child, name: str) -> None:
        self._child, self._name = child, name
        self._told: tuple[object, object] = (None, None)
        self._last = _last_turn()
        self.speech_began()

    @property
    def conversation(self) -> Conversation:
        return session.conversation()

    def speech_began(self) -> None:
        self._gaze = reader.gaze()
        scene, resolver = reader.snapshot(self._gaze), self.conversation.resolver
        if self._told != (news := (scene.names, resolver.prepositions())):
            self._told = news
            self._child.send(Expect(expected_names(scene, resolver, self._name)))

    def interpret(self, text: str, open_mic: bool, revising: bool) -> Outcome:
        scene = reader.snapshot(self._gaze)
        return session.interpret(text, scene=scene, open_mic=open_mic, revising=revising)

    def carry_out(self, outcome: Outcome, revising: bool) -> Outcome:
        result = session.carry_out(outcome, revising=revising)
        if result.kind != "ignored" or revising:
            self._last = _last_turn()
        return result

    def acted_by_hand(self) -> bool:
        return session.acted_by_hand() or _last_turn() is not self._last  # typing counts
