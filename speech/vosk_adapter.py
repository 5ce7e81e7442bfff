"""Vosk behind the common interface.

Two decoders stream side by side. One is held to a grammar made from the language, and would
turn any talk into a command; the other is free, and shows how far the first has strayed.
"""

import json
import random
from collections.abc import Callable
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import numpy as np

from .audio import RATE, Samples
from .recogniser import Classes, Decoding, Hypothesis, Language

ALTERNATIVES = 5
SENTENCES = 3000  # in the grammar, which takes longer to compile the more it has
STRAIN_A_LETTER = 1.2  # log odds for each letter in which the two decoders differ
FREE_SCORE = -3.0  # so that a wording outside the grammar can still win by making sense
_UNKNOWN = "[unk]"
_TAIL = bytes(RATE // 2)  # a quarter second of silence, so that the last word is finished


def grammar(language: Language, names: Classes, knows: Callable[[str], bool]) -> list[str]:
    """Return phrases for Vosk's bigram grammar, with only the words that its model `knows`."""
    chance = random.Random(0)
    members = {
        stand_in: [phrase for phrase in phrases if all(map(knows, phrase.split()))]
        for stand_in, *phrases in (*language.classes, *names)
    }
    phrases = [*filter(knows, language.words), *{p for some in members.values() for p in some}]
    for sentence in chance.sample(language.sentences, min(SENTENCES, len(language.sentences))):
        words = [chance.choice(members.get(word, [word]) or [""]) for word in sentence.split()]
        if all(word and all(map(knows, word.split())) for word in words):
            phrases.append(" ".join(words))
    return [*sorted(phrases), _UNKNOWN]


def _difference(text: str, other: str) -> int:
    """Count the letters of the longer text that the other does not share."""
    text, other = text.replace(" ", ""), other.replace(" ", "")
    shared = sum(block.size for block in SequenceMatcher(None, text, other).get_matching_blocks())
    return max(len(text), len(other)) - shared


class _Stream:
    """One decoder, fed a piece bit by bit."""

    def __init__(self, decoder: Any) -> None:
        self._decoder = decoder
        decoder.SetMaxAlternatives(ALTERNATIVES)
        self.restart()

    def restart(self) -> None:
        self._decoder.Reset()
        self._fed, self._closed = 0, ""  # `_closed` holds words before a pause that Vosk found

    def _text(self, words: str) -> str:
        return " ".join(f"{self._closed} {words}".replace(_UNKNOWN, "").split())

    def _feed(self, sound: bytes) -> None:
        if self._decoder.AcceptWaveform(sound):
            self._closed = self._alternatives(self._decoder.Result())[0][0]

    def _alternatives(self, result: str) -> list[tuple[str, float]]:
        found = json.loads(result).get("alternatives") or [{}]
        return [(self._text(each.get("text", "")), each.get("confidence", 0.0)) for each in found]

    def glimpse(self, samples: Samples) -> str:
        new, self._fed = samples[self._fed :], max(self._fed, len(samples))
        self._feed((np.clip(new, -1, 1) * 32767).astype("<i2").tobytes())
        return self._text(json.loads(self._decoder.PartialResult()).get("partial", ""))

    def finish(self, samples: Samples) -> list[tuple[str, float]]:
        """Return (text, log likelihood). If the piece goes on, it is decoded from its start."""
        self.glimpse(samples)
        self._feed(_TAIL)
        found = self._alternatives(self._decoder.FinalResult())
        self.restart()
        return found


class Vosk:
    """Streams each piece through any Vosk model."""

    def __init__(self, folder: Path) -> None:
        if not ((folder / "am" / "final.mdl").is_file() or (folder / "final.mdl").is_file()):
            raise OSError(
                f"There is no Vosk model in '{folder}'. In Bishop's preferences, download the "
                "English model, or choose the folder that holds a model's 'am' and 'conf' folders."
            )
        import vosk

        vosk.SetLogLevel(-1)
        self._decoder = vosk.KaldiRecognizer
        try:
            self._model = vosk.Model(str(folder))
        except Exception as error:  # Vosk raises nothing more particular
            raise OSError(f"The Vosk model in '{folder}' is damaged. Download it again.") from error
        self._free = _Stream(self._decoder(self._model, RATE))
        self.expect(Language(), ())

    def knows(self, word: str) -> bool:
        """Tell whether the model can ever give this word."""
        return self._model.vosk_model_find_word(word) >= 0

    def expect(self, language: Language, names: Classes) -> None:
        phrases = grammar(language, names, self.knows)
        self._known = {word for phrase in phrases for word in phrase.split()}
        # A new decoder, because `SetGrammar` does not work in the release for macOS.
        spelt = json.dumps(phrases, ensure_ascii=False)
        self._bound = _Stream(self._decoder(self._model, RATE, spelt))

    def begin(self, after: str) -> None:
        self._bound.restart()
        self._free.restart()

    def glimpse(self, samples: Samples) -> Decoding:
        self._free.glimpse(samples)
        yield
        return [Hypothesis(self._bound.glimpse(samples))]

    def recognise(self, samples: Samples) -> Decoding:
        yield  # finishing starts both decoders afresh, so give speech a last chance to go on
        bound, free = self._bound.finish(samples), self._free.finish(samples)
        scores = {text: FREE_SCORE + likelihood - free[0][1] for text, likelihood in free[::-1]}
        scores |= {text: likelihood - bound[0][1] for text, likelihood in bound[::-1]}
        scores.pop("", None)
        best = max(scores.values(), default=0.0)
        hypotheses = [
            Hypothesis(
                text,
                score - best,
                STRAIN_A_LETTER * min(_difference(text, other) for other, _ in free),
                sum(word not in self._known for word in text.split()),
            )
            for text, score in scores.items()
        ]
        return sorted(hypotheses, key=lambda hypothesis: -hypothesis.score)
