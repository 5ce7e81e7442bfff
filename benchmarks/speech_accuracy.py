"""Of descriptions that resolve when typed, how many resolve to the same things when spoken.

uv run python -m benchmarks.speech_accuracy [--count 96] [--tiny] [--alone]

The voices are synthetic, and none of them was used in tuning. The "absent" set describes things
that are not in the scene, and is right when nothing is chosen.
"""

import argparse
import json
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path

from bishop_voice.bishop.dialogue.hearing.stored import best_description
from bishop_voice.bishop.scene.files import read_scenes
from bishop_voice.bishop.scene.snapshot import Scene
from bishop_voice.cli.listen import attune
from bishop_voice.speech.audio import Samples
from bishop_voice.speech.detector import Detector
from bishop_voice.speech.ear import Ear
from bishop_voice.speech.models import speech_folder
from bishop_voice.speech.moonshine.recogniser import Moonshine
from bishop_voice.tests.support.hearing import ear_for, resolver
from bishop_voice.tests.support.spoken import descriptions
from bishop_voice.tests.support.voices import REPORTING_VOICES, in_room, joined, speak

from .stock import peers, vosk_model

BLOCKS = Path(__file__).resolve().parents[2] / "shared" / "data" / "blocks"
CONDITIONS = {"clean": None, "room, 15 dB": 15, "room, 5 dB": 5}
Hearer = Callable[[Samples, Scene], str]


def cases(count: int) -> Iterator[tuple[str, Scene, str]]:
    """Yield (set, scene, text)."""
    for name, named, status, share in (
        ("shapes", False, "resolved", 1),
        ("named props", True, "resolved", 1),
        ("absent", True, "none", 4),
    ):
        drawn = islice(descriptions(resolver(), named, "report", status), count // share)
        yield from ((name, scene, text) for _, scene, text in drawn)
    if BLOCKS.is_dir():  # the even lines were used in tuning
        scenes = read_scenes(BLOCKS / "scenes.jsonl")
        lines = (BLOCKS / "cases.jsonl").read_text("utf-8").splitlines()[1::2]
        random.Random(0).shuffle(lines)
        typed = ((scenes[case["scene"]], case["text"]) for case in map(json.loads, lines))
        resolved = (case for case in typed if resolver().resolve(case[1], case[0]).chosen)
        yield from (("people's wordings", *case) for case in islice(resolved, count // 2))


def ours(ear: Ear) -> Hearer:
    """Return what `bishop resolve` does with a recording."""

    def hear(sound: Samples, scene: Scene) -> str:
        return best_description(attune(ear, scene, resolver()).whole([sound]), scene, resolver())

    return hear


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=96, help="descriptions in each main set")
    parser.add_argument("--tiny", action="store_true", help="also measure Moonshine tiny")
    parser.add_argument("--alone", action="store_true", help="leave out the stock recognisers")
    args = parser.parse_args()
    hearers = {"Bishop": ours(ear_for(None))}
    if args.tiny:
        folder = speech_folder(size="tiny")
        hearers["Bishop, tiny"] = ours(Ear(Detector(folder), Moonshine(folder)))
    if vosk_model():
        hearers["Bishop, Vosk"] = ours(ear_for(vosk_model()))
    for name, transcribe in ({} if args.alone else peers()).items():
        hearers[name] = lambda sound, _, transcribe=transcribe: transcribe(sound)

    spoken = list(zip(cases(args.count), cycle(REPORTING_VOICES)))
    for condition, snr in CONDITIONS.items():
        for name, hear in hearers.items():
            right: defaultdict[str, list[bool]] = defaultdict(list)
            started = time.process_time()
            for seed, ((group, scene, text), voice) in enumerate(spoken):
                sound = joined(0.3, speak(text, voice), 0.4)
                heard = hear(sound if snr is None else in_room(sound, snr, seed), scene)
                same = (
                    len({resolver().resolve(words, scene).chosen for words in (heard, text)}) == 1
                )
                right[group].append(same)
                if group in ("shapes", "named props"):
                    right["both"].append(same)
                    right[f"({voice})"].append(same)
            each = 1000 * (time.process_time() - started) / len(spoken)
            shares = [f"{key} {sum(some)}/{len(some)}" for key, some in sorted(right.items())[::-1]]
            print(
                f"{condition}, {name}, {each:.0f} ms of CPU each: {', '.join(shares)}", flush=True
            )


if __name__ == "__main__":
    main()
