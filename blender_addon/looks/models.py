"""The picture encoder's file, and getting it. Nothing here needs Blender."""

from pathlib import Path

from ...bishop.looks import encoder
from ...speech.fetching import Progress, cache_folder, fetch, hub_file, staged
from ...speech.runtime import load_network

BUNDLED = Path(encoder.__file__).parent / "encoder_files"  # present only in a built extension
_FILE = "dinov2-small.onnx"
_PUBLISHED = (
    "facebook/dinov2-small",
    "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "model.safetensors",
    "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    88_249_960,
)


def encoder_folder(progress: Progress | None = None) -> Path:
    """Return the folder that holds the encoder, ready to load; fetch it if need be."""
    if BUNDLED.is_dir():
        return BUNDLED
    folder = cache_folder() / f"looks-{encoder.EDITION}"
    if folder.is_dir():
        return folder
    try:
        from ...bishop.looks.conversion import convert, read_safetensors
    except ImportError as error:
        raise OSError("The picture encoder is missing. Install Bishop again.") from error
    published = fetch(hub_file(*_PUBLISHED), cache_folder() / "dinov2-small.safetensors", progress)
    with staged(folder) as draft:
        draft.mkdir()
        (draft / _FILE).write_bytes(convert(read_safetensors(published)))
    return folder


def load_encoder(progress: Progress | None = None) -> encoder.Encoder:
    """Return the encoder. Never call this inside a user's Blender, where it would add threads."""
    return encoder.Encoder(load_network(encoder_folder(progress) / _FILE, threads=2))
