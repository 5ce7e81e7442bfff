"""Putting the detector and a recogniser together."""

from pathlib import Path

from .detector import Detector
from .ear import Ear
from .fetching import Progress
from .models import speech_folder
from .recogniser import Recogniser


def load_ear(
    vosk_model: Path | None = None,
    pause: float = 0.6,
    window: float = 4.0,
    progress: Progress | None = None,
) -> Ear:
    """Return an ear that uses the Vosk model in a folder, or else Moonshine."""
    folder = speech_folder(progress)
    recogniser: Recogniser
    if vosk_model is None:
        from .moonshine.recogniser import Moonshine

        recogniser = Moonshine(folder)
    else:
        from .vosk_adapter import Vosk

        recogniser = Vosk(vosk_model)
    return Ear(Detector(folder), recogniser, pause, window)
