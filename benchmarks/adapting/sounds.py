"""Speech to adapt on: varied words in the tuning voices, and many rooms to hear them in.

The rooms are drawn here, from wide ranges, and are not the one that the figures are measured in.
"""

import random
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from bishop_voice.bishop.dialogue.hearing.expecting import expected_language
from bishop_voice.lexicon.loader import load_lexicon
from bishop_voice.speech.audio import RATE, Samples
from bishop_voice.tests.support.voices import TUNING_VOICES, VOICES, Voice
from scipy.signal import fftconvolve

ESPEAK_ACCENTS = ("en-us", "en-us", "en-029", "en-gb-scotland", "en-us-nyc")
ESPEAK_SPEAKERS = ("m1", "m2", "m3", "m4", "m7", "f1", "f2", "f4", "f5", "klatt", "Andy", "Annie")
MOST_WORDS = 12


def texts(tokens: list[str], chance: random.Random) -> Iterator[str]:
    """Yield commands, single words, and strings of any words, which only the sound can tell."""
    language, nouns = expected_language(), sorted(load_lexicon().nouns.forms)
    classes = {name: members for name, *members in language.classes}
    anything = [token[1:] for token in tokens[:20_000] if re.fullmatch(" [a-z]{3,}", token)]
    commonest = anything[:300]
    while True:
        kind = chance.random()
        if kind < 0.6:
            words = chance.choice(language.sentences).split()
            words = [chance.choice(classes.get(w, nouns)) if w[0] == "<" else w for w in words]
        elif kind < 0.9:
            pools = chance.choices((anything, commonest, nouns), k=chance.randint(3, 7))
            words = [chance.choice(pool) for pool in pools]
        else:
            words = [chance.choice(chance.choice((language.answers, language.words)))]
        if len(words) <= MOST_WORDS:
            yield " ".join(words)


def any_voice(chance: random.Random) -> Voice:
    """Return a tuning voice, at another pitch and pace."""
    voice = VOICES[chance.choice(TUNING_VOICES)]
    if voice.engine == "espeak":
        speaker = f"{chance.choice(ESPEAK_ACCENTS)}+{chance.choice(ESPEAK_SPEAKERS)}"
        voice = replace(voice, speaker=speaker)
    pitch = chance.uniform(0.8, 1.1) if "ljspeech" in voice.speaker else chance.uniform(0.88, 1.35)
    return replace(voice, pitch=pitch, pace=voice.pace * chance.uniform(0.85, 1.25))


def _filtered(sound: Samples, rng: np.random.Generator, tilt: float, ripple: float) -> Samples:
    """Apply a slope of `tilt` dB an octave, and smooth bumps of about `ripple` dB."""
    octaves = np.log2(np.maximum(np.fft.rfftfreq(len(sound), 1 / RATE), 50) / 1000)
    bumps = np.interp(octaves, np.linspace(-4.5, 3, 9), rng.normal(0, ripple, 9))
    return np.fft.irfft(np.fft.rfft(sound) * 10 ** ((tilt * octaves + bumps) / 20), len(sound))


def _echo(rng: np.random.Generator) -> Samples:
    """Return a room's response: the direct sound, a few early reflections, and a fading tail."""
    seconds = rng.uniform(0.15, 0.75)
    times = np.arange(round(seconds * RATE)) / RATE
    tail = _filtered(rng.standard_normal(len(times)), rng, rng.uniform(-2.5, 0.5), 1)
    tail /= tail.std()
    tail[rng.integers(30, 600, 6)] += rng.normal(0, rng.uniform(0, 10), 6)
    tail *= 10 ** (-3 * times / seconds)
    tail[: rng.integers(1, RATE // 100)] = 0
    tail *= 10 ** (-rng.uniform(-3, 13) / 20) / np.linalg.norm(tail)
    tail[0] = 1
    return tail


def _noise(count: int, talk: list[Samples], rng: np.random.Generator) -> Samples:
    """Return hiss or rumble of unit power, sometimes with a hum, a flutter or distant talk."""
    times = np.arange(count) / RATE
    noise = _filtered(rng.standard_normal(count), rng, rng.uniform(-6, 0.5), rng.uniform(0, 4))
    noise /= noise.std()
    match rng.integers(7):
        case 0:
            pitch = rng.uniform(50, 300)
            noise += sum(np.sin(2 * np.pi * n * pitch * times) / n for n in range(1, 7))
        case 1:
            noise *= 1 + 0.5 * np.sin(2 * np.pi * rng.uniform(0.3, 10) * times)
        case 2:
            some = (talk[at] for at in rng.integers(len(talk), size=6))
            babble = sum(np.resize(np.roll(one, rng.integers(len(one))), count) for one in some)
            noise += 1.5 * babble / babble.std()
    return noise / noise.std()


def spoiled(sound: Samples, talk: list[Samples], rng: np.random.Generator) -> Samples:
    """Return a sound as some microphone in some room would hear it. One in eight is left alone."""
    if rng.random() < 1 / 8:
        return sound
    heard = fftconvolve(sound, _echo(rng))[: len(sound)] if rng.random() < 0.85 else sound
    heard = _filtered(heard, rng, rng.uniform(-1.5, 1.5), rng.uniform(0, 3))
    level = np.sqrt(np.sum(heard**2) / np.count_nonzero(sound))
    decibels = rng.triangular(-1, 5, 30)
    return (heard + _noise(len(sound), talk, rng) * level * 10 ** (-decibels / 20)).astype("f4")
