"""`bishop listen`: the open-microphone pipeline on a stored scene."""

import argparse
import json
import sys
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from ..bishop.dialogue.hearing.expecting import expected_language, expected_names
from ..bishop.dialogue.hearing.listener import Listener, Manner, warm_up
from ..bishop.dialogue.hearing.stored import StoredHost, best_description
from ..bishop.dialogue.outcome import Outcome
from ..bishop.grounding.resolver import Resolver
from ..bishop.home import user_home
from ..bishop.scene.files import find_scene, read_scenes
from ..bishop.scene.snapshot import Scene
from ..speech.audio import stream_audio
from ..speech.ear import Ear, Report
from ..speech.engines import load_ear
from ..speech.recogniser import Language
from ..speech.sources import Microphone, RawPipe, follow


def _seconds(text: str) -> float:
    if not 0 <= (value := float(text)) <= 30:
        raise argparse.ArgumentTypeError("give a number of seconds from 0 to 30")
    return value


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments."""
    manner, add = Manner(), parser.add_argument
    add("scenes", type=Path, help="JSON Lines file with a scene on each line")
    add("--scene", required=True, metavar="ID", help="which of them to listen on")
    add("--audio", metavar="FILE", help="a recording, or - for raw 16 kHz mono 16-bit audio")
    add("--microphone", default="", metavar="NAME", help="used where there is no --audio")
    add("--vosk", type=Path, metavar="FOLDER", help="use this Vosk model, not Moonshine")
    add("--pause", type=_seconds, default=manner.pause, help="seconds of quiet before an edit")
    add("--window", type=_seconds, default=manner.window, help="longest pause inside a command")
    add("--name", default="", help="heed only commands that begin with this name")


@cache
def _language() -> Language:
    return Language(*expected_language(user_home()))


def attune(ear: Ear, scene: Scene, resolver: Resolver, name: str = "") -> Ear:
    """Make an ear expect talk about one scene."""
    ear.recogniser.expect(_language(), expected_names(scene, resolver, name))
    return ear


_shared_ear = cache(load_ear)
_attuned = lru_cache(1)(lambda scene, resolver: attune(_shared_ear(), scene, resolver))


def transcribe(path: Path, scene: Scene, resolver: Resolver) -> str:
    """Return the words of a recording that holds one description, or "" if it holds no speech."""
    return best_description(_attuned(scene, resolver).whole(stream_audio(path)), scene, resolver)


def outcomes(reports: Iterator[Report], host: StoredHost, manner: Manner) -> Iterator[Outcome]:
    """Yield each outcome as the reports bring it about."""
    listener = Listener(host, manner)
    for report in reports:
        host.now = report.at
        yield from listener.take(report)


def event(outcome: Outcome, host: StoredHost) -> dict[str, Any]:
    """Return the line that tells of an outcome."""
    kind = outcome.kind if outcome.kind in ("command", "question") else "ignored"
    ids = {"command": outcome.targets, "question": outcome.candidates or outcome.targets}
    objects = [host.scene.name(row) for row in host.scene.rows(ids.get(kind, ())).tolist()]
    line = {"event": kind, "at": round(host.now, 3), "heard": outcome.heard, "objects": objects}
    if outcome.kind != "ignored":  # a refusal is told as ignored, but has its verb
        line["verb"] = outcome.verb
    if kind != "command":
        line["reason"] = outcome.message
    return line | ({"revises": True} if outcome.revises else {})


def run(args: argparse.Namespace) -> int:
    """Print a line for each outcome, until the sound ends."""
    scene = find_scene(read_scenes(args.scenes), args.scene, "--scene")
    host = StoredHost(scene, Resolver(home=user_home()))
    manner = Manner(args.pause, args.window, args.name)
    ear = load_ear(args.vosk, args.pause, args.window)
    attune(ear, scene, host.conversation.resolver, args.name)
    warm_up(host)
    streams = args.vosk is not None  # no partial words are shown, but they keep Vosk up to date
    if args.audio is None:
        reports = follow(ear, Microphone(args.microphone), streams)
    elif args.audio == "-":
        reports = follow(ear, RawPipe(sys.stdin.fileno()), streams)
    else:
        reports = ear.play(stream_audio(args.audio))
    print(json.dumps({"event": "ready"}), flush=True)
    for outcome in outcomes(reports, host, manner):
        print(json.dumps(event(outcome, host)), flush=True)
    return 0
