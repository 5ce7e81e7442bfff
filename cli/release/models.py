"""The pretrained models that ship inside a zip."""

from pathlib import Path

from ...blender_addon.looks.models import encoder_folder
from ...speech.models import speech_folder


def model_files() -> dict[str, Path]:
    """Return each model's files by their place in the zip, downloading them the first time."""
    folders = {"speech/weights": speech_folder(), "bishop/looks/encoder_files": encoder_folder()}
    return {
        f"{place}/{path.name}": path
        for place, folder in folders.items()
        for path in sorted(folder.iterdir())
    }
