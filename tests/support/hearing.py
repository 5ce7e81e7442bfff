"""The whole voice path in one process, on a stored scene."""

from functools import cache

from bishop_voice.bishop.dialogue.hearing.listener import Manner
from bishop_voice.bishop.dialogue.hearing.stored import StoredHost
from bishop_voice.bishop.grounding.resolver import Resolver
from bishop_voice.bishop.scene.files import scene_from_json
from bishop_voice.cli.listen import attune, event, outcomes
from bishop_voice.speech.engines import load_ear

resolver = cache(Resolver)
ear_for = cache(load_ear)


def events(stored, sound, first=(), vosk=None, manner=None, ear=None):
    """Return what `bishop listen` would print for `sound`, after typing the commands `first`."""
    host, manner = StoredHost(scene_from_json(stored), resolver()), manner or Manner()
    for text in first:
        host.carry_out(host.interpret(text, False, False), False)
    ear = attune(ear or ear_for(vosk), host.scene, resolver(), manner.name)
    ear.restart(manner.pause, manner.window)
    return [event(outcome, host) for outcome in outcomes(ear.play([sound]), host, manner)]


def acted(lines):
    """Return (verb, objects) for each command that still stands after all revisions."""
    standing = []
    for line in lines:
        if line.get("revises"):
            standing.pop()
        if line["event"] != "ignored" or line.get("revises") or "verb" in line:
            standing.append(line)
    return [(line["verb"], line["objects"]) for line in standing if line["event"] == "command"]
