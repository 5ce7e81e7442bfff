"""The peers of the speech benchmarks: recognisers as their makers ship them."""

import json
import os
from collections.abc import Callable
from pathlib import Path

import numpy as np
from bishop_voice.speech.audio import RATE, Samples
from bishop_voice.speech.models import DEFAULT_SIZE, published_moonshine, speech_folder
from bishop_voice.speech.moonshine.network import END, START, THREADS
from bishop_voice.speech.runtime import load_network

Transcriber = Callable[[Samples], str]


def vosk_model() -> Path | None:
    """Return the English Vosk model that `$BISHOP_VOSK_MODEL` names, if it names one."""
    return Path(folder) if (folder := os.environ.get("BISHOP_VOSK_MODEL")) else None


def stock_moonshine() -> Transcriber:
    """Return the published full-precision Moonshine, with greedy decoding."""
    encoder, decoder = (load_network(p, THREADS) for p in published_moonshine(DEFAULT_SIZE)[:2])
    tokens = json.loads((speech_folder() / "tokens.json").read_bytes())
    caches = [given for given in decoder.get_inputs() if given.name.startswith("past")]

    def transcribe(samples: Samples) -> str:
        (sound,) = encoder.run(None, {"input_values": samples[None]})
        past = {c.name: np.zeros((1, c.shape[1], 0, c.shape[3]), np.float32) for c in caches}
        said = [START]
        while said[-1] != END and len(said) < 4 + 6.5 * len(samples) / RATE:
            later = len(said) > 1
            given = {"input_ids": [said[-1:]], "encoder_hidden_states": sound}
            logits, *now = decoder.run(None, given | past | {"use_cache_branch": [later]})
            fresh = zip(list(past), now, strict=True)
            past |= {name: cache for name, cache in fresh if not later or "decoder" in name}
            said.append(int(logits[0, -1, : len(tokens)].argmax()))
        return "".join(tokens[token] for token in said if token > END).strip()

    return transcribe


def stock_vosk(folder: Path) -> Transcriber:
    """Return Vosk with its model's own language model."""
    import vosk

    vosk.SetLogLevel(-1)
    decoder = vosk.KaldiRecognizer(vosk.Model(str(folder)), RATE)

    def transcribe(samples: Samples) -> str:
        decoder.AcceptWaveform((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
        return json.loads(decoder.FinalResult())["text"]

    return transcribe


def peers() -> dict[str, Transcriber]:
    """Return each stock recogniser that is at hand."""
    found = {"stock Moonshine": stock_moonshine()}
    return found | ({"stock Vosk": stock_vosk(folder)} if (folder := vosk_model()) else {})
