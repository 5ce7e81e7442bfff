"""Whether IMAGINET's textual pathway helps the recogniser choose among its hypotheses.

uv run python -m benchmarks.looks_prior [--count 60]

Each hypothesis's score gains the pathway's log probability of its words, times a weight. The
voices are synthetic, in a room at 10 dB. Captions are the pathway's own kind of sentence, and
so its best case.
"""

import argparse
import random
from collections.abc import Iterator
from itertools import cycle, islice

from bishop_voice.bishop.language.tokens import tokenize
from bishop_voice.bishop.looks.model import shipped_model
from bishop_voice.bishop.looks.training.examples import COLOURS
from bishop_voice.bishop.scene.snapshot import Scene
from bishop_voice.cli.listen import attune
from bishop_voice.tests.support.hearing import ear_for, resolver
from bishop_voice.tests.support.spoken import descriptions
from bishop_voice.tests.support.voices import TEST_VOICES, in_room, joined, speak

from .looks import ROW

WEIGHTS = (0, 0.05, 0.1, 0.3, 1)


def captions() -> Iterator[tuple[Scene, str]]:
    """Yield descriptions of things that have no names."""
    rng, nouns = random.Random(0), shipped_model().nouns
    while True:
        ground = rng.choice(
            ("", f" on the {rng.choice(nouns)}", f" behind the {rng.choice(nouns)}")
        )
        yield ROW, f"the {rng.choice(list(COLOURS))} {rng.choice(nouns)}{ground}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=60, help="utterances in each set")
    count, net = parser.parse_args().count, shipped_model().imaginet
    named = (
        (scene, text) for _, scene, text in descriptions(resolver(), True, "report", "resolved")
    )
    for name, cases in (("named things", named), ("captions", captions())):
        right, reachable = dict.fromkeys(WEIGHTS, 0), 0
        spoken = zip(islice(cases, count), cycle(TEST_VOICES))
        for seed, ((scene, text), voice) in enumerate(spoken):
            sound = in_room(joined(0.3, speak(text, voice), 0.4), 10, seed)
            heard = attune(ear_for(None), scene, resolver()).whole([sound])
            guesses = [(guess.score, tokenize(guess.text)) for guess in heard]
            priors = [net.log_probability(words) for _, words in guesses]
            reachable += any(words == tokenize(text) for _, words in guesses)
            for weight in WEIGHTS:
                merits = [
                    (s + weight * p, words) for (s, words), p in zip(guesses, priors, strict=True)
                ]
                right[weight] += max(merits, default=(0, []))[1] == tokenize(text)
        print(
            f"{name}: exactly right of {count}, by weight: {right}; in any hypothesis {reachable}"
        )


if __name__ == "__main__":
    main()
