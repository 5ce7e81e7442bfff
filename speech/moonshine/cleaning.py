"""Making sound easier for Moonshine, which has heard little noise and no very short clips."""

import numpy as np

from ..audio import RATE, Samples

LOUDNESS = 0.06  # root mean square
SHORTEST = 1.0  # seconds
TAIL = 0.1  # seconds of silence added, without which the last word is clipped
FLOOR = 0.3  # the least gain; cutting noise any harder harms the words more than it helps
MEMORY = 0.9  # the share of a frame's signal-to-noise ratio that is taken from the frame before
_SIZE, _HOP = 512, 256
_WINDOW = np.sin(np.pi * (np.arange(_SIZE) + 0.5) / _SIZE)  # its squares overlap to exactly 1


def denoised(samples: Samples) -> Samples:
    """Turn down steady noise, with a decision-directed Wiener filter (Ephraim and Malah).

    The noise is measured in the quietest tenth of the sound.
    """
    padded = np.pad(samples, (_HOP, _SIZE + -len(samples) % _HOP))
    spectra = np.fft.rfft(np.lib.stride_tricks.sliding_window_view(padded, _SIZE)[::_HOP] * _WINDOW)
    power = np.abs(spectra) ** 2
    inner = power[1:-3]
    if len(inner) < 10:
        return samples
    quietest = np.argsort(inner[:, 8:128].sum(axis=1))[: len(inner) // 10]
    noise = np.convolve(np.pad(inner[quietest].mean(axis=0), 2, "edge"), np.ones(5) / 5, "valid")
    ratios = power / (noise + 1e-12)
    gains, speech = (1 - MEMORY) * np.maximum(ratios - 1, 0), 0.0
    for gain, ratio in zip(gains, ratios, strict=True):
        gain += MEMORY * speech
        gain /= 1 + gain
        speech = gain * gain * ratio
    frames = np.fft.irfft(spectra * np.maximum(gains, FLOOR)) * _WINDOW
    return (frames[1:, :_HOP] + frames[:-1, _HOP:]).ravel()[: len(samples)].astype(np.float32)


def prepared(samples: Samples) -> Samples:
    """Return the sound at the level and length that Moonshine hears best."""
    samples = denoised(samples - samples.mean())
    samples = samples * (LOUDNESS / max(float(samples.std()), 1e-6))
    missing = max(0, round((SHORTEST - TAIL) * RATE) - len(samples))
    return np.pad(samples, (missing // 2, missing // 2 + round(TAIL * RATE))).astype(np.float32)
