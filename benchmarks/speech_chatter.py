"""What the open microphone makes of talk that is not meant for it, and of single words that are.

uv run python -m benchmarks.speech_chatter [talk] [studio] [digits] [words] [--minutes 60]
"""

import argparse
import random
from collections.abc import Iterable, Iterator
from itertools import cycle, product
from pathlib import Path

from bishop_voice.bishop.dialogue.hearing.stored import StoredHost
from bishop_voice.bishop.scene.files import scene_from_json
from bishop_voice.speech.audio import RATE, Samples, read_audio
from bishop_voice.tests.support.hearing import acted, events, resolver
from bishop_voice.tests.support.spoken import studio, studio_talk, ten_cubes
from bishop_voice.tests.support.voices import REPORTING_VOICES, in_room, joined, speak

from .stock import Transcriber, peers, vosk_model

SPEECH = Path(__file__).resolve().parents[2] / "shared" / "data" / "speech"
ASK = ["select the cube"]
WORDS = {  # each with what is typed before it
    "undo": ["select the leftmost cube"],
    "redo": ["select the leftmost cube", "undo"],
    "again": ["move the leftmost cube up"],
    "more": ["move the leftmost cube up a bit"],
    "delete": ["select the leftmost cube"],
    "yes": ["delete all the cubes"],
    "no": ["delete all the cubes"],
    "cancel": ASK,
    "two": ASK,
    "five": ASK,
    "eight": ASK,
    "ten": ASK,
}


def typed(stored: dict, texts: Iterable[str]) -> tuple[str, str, tuple[int, ...]]:
    """Return what the last of some texts comes to, with the microphone open."""
    host = StoredHost(scene_from_json(stored), resolver())
    *_, last = (host.carry_out(host.interpret(text, True, False), False) for text in texts)
    return last.kind, last.verb, last.targets


def ours() -> dict[str, Path | None]:
    return {"Bishop": None} | ({"Bishop, Vosk": vosk_model()} if vosk_model() else {})


def overheard(label: str, remarks: list[Samples], stock: dict[str, Transcriber]) -> None:
    """Play remarks one after another, every other minute or so in a noisy room."""
    chance, seconds = random.Random(0), 0.0
    found: dict[str, list[object]] = {name: [] for name in (*ours(), *stock)}
    for at in range(0, len(remarks), 20):
        some = remarks[at : at + 20]
        sound = joined(0.5, *(part for one in some for part in (one, chance.uniform(0.4, 2.0))))
        sound = in_room(sound, 15, at) if at % 40 else sound
        seconds += len(sound) / RATE
        for name, model in ours().items():
            found[name] += [
                e for e in events(studio(), sound, vosk=model) if e["event"] != "ignored"
            ]
        for name, transcribe in stock.items():
            texts = (transcribe(joined(0.3, one, 0.3)) for one in some)
            found[name] += [t for t in texts if typed(studio(), [t])[0] in ("command", "question")]
    for name, wrong in found.items():
        print(
            f"{label}, {seconds / 60:.1f} min, {name}: {len(wrong)} commands or questions", *wrong
        )


def studio_remarks(minutes: float) -> Iterator[Samples]:
    left = minutes * 60
    for text, voice in zip(studio_talk(seed=1), cycle(REPORTING_VOICES[1:])):
        yield (sound := speak(text, voice))
        if (left := left - len(sound) / RATE - 1.2) < 0:
            return


def digits(stock: dict[str, Transcriber]) -> None:
    files = sorted((SPEECH / "digits").glob("[1-9]_*.wav"))
    for name, model in ours().items():
        right = wrong = 0
        for path in files:
            sound = joined(0.5, read_audio(path), 0.8)
            done = acted(events(ten_cubes(), sound, ASK, model))
            right += (is_right := done == [("select", [f"Cube.00{path.name[0]}"])])
            wrong += bool(done) and not is_right
        print(f"human digits, {name}: {right}/{len(files)} right, {wrong} wrong, the rest ignored")
    for name, transcribe in stock.items():
        heard = ((transcribe(joined(0.3, read_audio(path), 0.3)), path.name[0]) for path in files)
        right = sum(len({typed(ten_cubes(), [*ASK, t]) for t in pair}) == 1 for pair in heard)
        print(f"human digits, {name}: {right}/{len(files)} right")


def words(stock: dict[str, Transcriber], voices: Iterable[str] = REPORTING_VOICES) -> None:
    for snr in (None, 15):
        missed: dict[str, list[str]] = {name: [] for name in (*ours(), *stock)}
        for seed, (word, voice) in enumerate(trials := list(product(WORDS, voices))):
            sound = joined(0.5, speak(word, voice), 0.8)
            sound = sound if snr is None else in_room(sound, snr, seed)
            heard = {name: transcribe(sound) for name, transcribe in stock.items()}
            for name, model in ours().items():
                lines = events(ten_cubes(), sound, WORDS[word], model)
                heard[name] = lines[-1]["heard"] if lines and "verb" in lines[-1] else ""
            meant = typed(ten_cubes(), [*WORDS[word], word])
            for name, text in heard.items():
                if typed(ten_cubes(), [*WORDS[word], text]) != meant:
                    missed[name].append(f"{word} ({voice})")
        for name, misses in missed.items():
            condition, shown = f"room, {snr} dB" if snr else "clean", misses * (name in ours())
            print(
                f"single words, {condition}, {name}: {len(trials) - len(misses)}/{len(trials)}",
                *shown,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["talk", "studio", "digits", "words"])
    parser.add_argument("--minutes", type=float, default=60, help="of synthetic studio talk")
    parser.add_argument("--alone", action="store_true", help="leave out the stock recognisers")
    args = parser.parse_args()
    stock = {} if args.alone else peers()
    if "talk" in args.parts and SPEECH.is_dir():
        overheard("people's talk", [*map(read_audio, sorted(SPEECH.glob("*/*.wav")))], stock)
    if "studio" in args.parts:
        overheard("synthetic studio talk", list(studio_remarks(args.minutes)), stock)
    if "digits" in args.parts and SPEECH.is_dir():
        digits(stock)
    if "words" in args.parts:
        words(stock)


if __name__ == "__main__":
    main()
