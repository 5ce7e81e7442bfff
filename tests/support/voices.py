"""Synthetic speech, rooms and noise for tests and benchmarks. Speech is cached on disk."""

import hashlib
import subprocess
import wave
from dataclasses import dataclass
from functools import cache

import numpy as np
import soundfile
import soxr
from bishop_voice.speech.audio import RATE, read_audio
from bishop_voice.speech.fetching import cache_folder, fetch, hub_file, staged

_PIPER_REVISION = "787e2bde51f316fdd6727dbe37b765f37c766413"
_PIPER_FILES = {  # the checksum and size of the model and of its settings
    "en_GB-cori-high": (
        ("470b4dd634c98f8a4850d7626ffc3dfc90774628eeef6605a6dd8f88f30a5903", 114219352),
        ("9e7fb5b5671612c22f3c81cbe46c1ae87b031a4632bcb509e499dad6f1e2adec", 4963),
    ),
    "en_US-bryce-medium": (
        ("dc9caa6c313199ffb5ac698b6e542fa6cba388aeaf2731e25262e33b9810aef1", 63531379),
        ("7ceb1bc4af6d4e41b6d1edbb86c67e91e01eaa71f66db4cd0ae92ac704d415be", 4966),
    ),
    "en_US-john-medium": (
        ("789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988", 63531379),
        ("af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a", 4965),
    ),
    "en_US-kristin-medium": (
        ("5849957f929cbf720c258f8458692d6103fff2f0e3d3b19c8259474bb06a18d4", 63531379),
        ("5681426d4aead22195de70531eeeeddb46493cfaffc5764b2ea3db73428b651c", 4968),
    ),
    "en_US-ljspeech-medium": (
        ("6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22", 63531379),
        ("141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860", 4972),
    ),
    "en_US-norman-medium": (
        ("b9739443232a80a59c7d18810dd856899bf16a7964725f5ab81ea49b1351cb71", 63531379),
        ("6c2db7f558a4a8deb9fe822583c1c5105f6c4e834dd0f9de8ad17a888ee9fe1d", 4968),
    ),
}


@dataclass(frozen=True)
class Voice:
    engine: str
    speaker: str
    pitch: float = 1.0  # scales pitch and formants together, like a smaller or larger person
    pace: float = 1.0


VOICES = {
    "john": Voice("piper", "en_US-john-medium"),
    "ljspeech": Voice("piper", "en_US-ljspeech-medium"),
    "bryce": Voice("piper", "en_US-bryce-medium", pace=1.25),
    "rms": Voice("flite", "rms"),
    "kal": Voice("flite", "kal16"),
    "espeak-us": Voice("espeak", "en-us"),
    "cori": Voice("piper", "en_GB-cori-high"),
    "kristin": Voice("piper", "en_US-kristin-medium"),
    "kristin-low": Voice("piper", "en_US-kristin-medium", pitch=0.88, pace=1.15),
    "norman": Voice("piper", "en_US-norman-medium"),
    "norman-high": Voice("piper", "en_US-norman-medium", pitch=1.12, pace=0.9),
    "slt": Voice("flite", "slt"),
    "awb": Voice("flite", "awb"),
    "espeak-gb": Voice("espeak", "en-gb+f3"),
}
TUNING_VOICES = tuple(VOICES)[:6]  # every constant of the recogniser was chosen on these
REPORTING_VOICES = tuple(VOICES)[6:]  # other speakers, for the published figures
TEST_VOICES = ("rms", "slt", "awb", "john", "ljspeech")


@cache
def _piper(name):
    import onnxruntime
    from piper import PiperVoice

    region, speaker, quality = name.split("-")
    for suffix, (sha256, size) in zip((".onnx", ".onnx.json"), _PIPER_FILES[name], strict=True):
        path = f"en/{region}/{speaker}/{quality}/{name}{suffix}"
        pinned = hub_file("rhasspy/piper-voices", _PIPER_REVISION, path, sha256, size)
        fetch(pinned, cache_folder() / "piper" / f"{name}{suffix}")
    model = cache_folder() / "piper" / f"{name}.onnx"
    voice = PiperVoice.load(model)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    onnxruntime.set_seed(0)  # Piper draws noise, and the same test should hear the same sound
    voice.session = onnxruntime.InferenceSession(model, options)
    return voice


def _synthesise(text, voice, path):
    stretch = voice.pitch / voice.pace  # the change of pitch will shorten it again
    if voice.engine == "piper":
        from piper import SynthesisConfig

        with wave.open(str(path), "wb") as file:
            _piper(voice.speaker).synthesize_wav(text, file, SynthesisConfig(length_scale=stretch))
    elif voice.engine == "flite":
        options = ["-voice", voice.speaker, "--setf", f"duration_stretch={stretch}"]
        subprocess.run(["flite", *options, "-t", text, "-o", path], check=True)
    else:
        options = ["-v", voice.speaker, "-s", str(round(160 / stretch)), "-w", path]
        subprocess.run(["espeak-ng", *options, "--", text], check=True)


def trimmed(samples):
    """Cut the silence from both ends: all that is 40 dB below the peak."""
    loud = np.flatnonzero(np.abs(samples) > np.abs(samples).max() / 100)
    return samples[loud[0] : loud[-1] + 1]


def speak(text, voice="rms"):
    """Return `text` as sound that starts with its first sound and ends with its last."""
    voice = VOICES.get(voice, voice)
    key = hashlib.sha256(f"{voice}{text}".encode()).hexdigest()[:24]
    path = cache_folder() / "spoken" / f"{key}.wav"
    if not path.exists():
        with staged(path) as draft:
            _synthesise(text, voice, draft)
            samples = trimmed(soxr.resample(read_audio(draft), RATE * voice.pitch, RATE))
            write_wav(draft, samples * (0.5 / np.abs(samples).max()))
    return read_audio(path)


def joined(*parts):
    """Join sounds. A number stands for that many seconds of silence."""
    sounds = [np.zeros(round(part * RATE)) if np.isscalar(part) else part for part in parts]
    return np.concatenate(sounds).astype(np.float32)


def noise(count, seed=0):
    """Return pink noise of unit power, like a fan's."""
    spectrum = np.fft.rfft(np.random.default_rng(seed).standard_normal(count))
    hertz = np.fft.rfftfreq(count, 1 / RATE)
    sound = np.fft.irfft(spectrum / np.sqrt(np.maximum(hertz, 50)), count)
    return (sound / sound.std()).astype(np.float32)


def in_room(samples, snr_db, seed=0):
    """Add a room's echo (0.4 s to fade by 60 dB, 6 dB below the direct sound) and a fan's noise.

    `snr_db` compares the noise with the speech alone, not with the pauses around it.
    """
    from scipy.signal import fftconvolve

    times = np.arange(round(0.4 * RATE)) / RATE
    echo = np.random.default_rng(seed).standard_normal(len(times)) * 10 ** (-3 * times / 0.4)
    echo[: RATE // 200] = 0
    echo *= 0.5 / np.linalg.norm(echo)
    echo[0] = 1
    wet = fftconvolve(samples, echo)[: len(samples)]
    level = np.sqrt(np.sum(wet**2) / np.count_nonzero(samples))
    return (wet + noise(len(wet), seed) * level * 10 ** (-snr_db / 20)).astype(np.float32)


def write_wav(path, samples):
    soundfile.write(path, np.clip(samples, -1, 1), RATE, subtype="PCM_16")
    return path
