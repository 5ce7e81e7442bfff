"""Sound as the pipeline takes it: mono, 16 kHz, 32-bit floats."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

RATE = 16_000
LONGEST_FILE = 4 * 3600  # seconds
_RATES = range(4_000, 768_001)


class Converter:
    """Turns blocks shaped (frames, channels), at any rate, into the pipeline's sound."""

    def __init__(self, rate: float) -> None:
        import soxr

        self._resampler = soxr.ResampleStream(rate, RATE, 1, quality="MQ")

    def __call__(self, block: Samples, last: bool = False) -> Samples:
        clean = np.clip(np.nan_to_num(block), -32768, 32768)  # float files may hold anything
        mono = clean.mean(axis=1, dtype=np.float32)
        if clean.shape[1] > 1 and len(mono) and mono.var() < clean.var() / 50:
            mono = clean[:, 0].copy()  # a balanced microphone in a stereo socket cancels itself
        return self._resampler.resample_chunk(mono, last)


def stream_audio(path: Path | str) -> Iterator[Samples]:
    """Yield a recording in blocks, so that a long one takes no more memory than a short one."""
    import soundfile

    name = Path(path).name
    try:
        with open(path, "rb") as file, soundfile.SoundFile(file) as sound:
            if sound.samplerate not in _RATES:
                raise ValueError(
                    f"{name} claims {sound.samplerate} samples a second. Re-export it."
                )
            if sound.frames > LONGEST_FILE * sound.samplerate:
                raise ValueError(f"{name} lasts over {LONGEST_FILE // 3600} hours. Split it up.")
            convert = Converter(sound.samplerate)
            while len(block := sound.read(sound.samplerate, "float32", always_2d=True)):
                yield convert(np.asarray(block, np.float32))
            yield convert(np.zeros((0, 1), np.float32), last=True)
    except soundfile.LibsndfileError as error:
        raise ValueError(
            f"{name} is not a recording that Bishop can read ({error.error_string.rstrip('.')}). "
            "Save it as WAV, FLAC, Ogg or MP3."
        ) from error


def read_audio(path: Path | str) -> Samples:
    """Return a whole recording."""
    return np.concatenate(list(stream_audio(path)))
