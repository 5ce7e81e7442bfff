"""Which model files the recognisers need, and getting them."""

import tempfile
import zipfile
from pathlib import Path

from .fetching import Pinned, Progress, cache_folder, fetch, fetch_wheel, hub_file, staged, unpack

BUNDLED = Path(__file__).parent / "weights"  # present only in a built extension
ADAPTER = Path(__file__).parent / "moonshine" / "adapter.npz"  # for the base size
FORMAT = 3  # of the converted files; part of their folder's name
DEFAULT_SIZE = "base"

_TOKENS = ("7b913404bdd039af4756783218af4440bc07fb7d6d8258d677e34f95b3ec416f", 3_761_754)
_MOONSHINE = {  # revision, encoder, decoder
    "tiny": (
        "a6da1241cd305dcd64eab1edbd615f2bb9aabb95",
        ("cbbf580f703b2af2137e0f6d14cd87f31cc67bd858bfd8715403a9489982d1a5", 30_882_331),
        ("4131cef00b62942e9cdef691101f2cc7dbbcd828d71eee8c6c46c28fd051d6cb", 78_227_550),
    ),
    "base": (
        "b1e9b6aae3c3c7298f10c3798393fdf38e8fbbad",
        ("153e128e7abd64a74ee47f2c3f585c3171c4d46cbb368b032827934c4e01e779", 80_818_781),
        ("58778763ca8438963190244d6b26572bdca2cedec56a4b91e828f3f2d69ef3c5", 166_211_345),
    ),
}
_SILERO = ("silero-vad==6.3", "4ac390372ab796e13051684f3f61bb87e2ee49ed947626285f4d55a19e6a3b90")
_SILERO_FILES = {
    "silero.onnx": "silero_vad/data/silero_vad_16k_sequence.onnx",
    "LICENSE-silero.txt": "silero_vad-6.3.dist-info/licenses/LICENSE",
}

VOSK_NAME = "vosk-model-small-en-us-0.15"
VOSK_ENGLISH = Pinned(f"https://alphacephei.com/vosk/models/{VOSK_NAME}.zip", None, 60_000_000)


def published_moonshine(size: str, progress: Progress | None = None) -> list[Path]:
    """Fetch Moonshine as published: its encoder, its decoder and its tokens."""
    revision, *networks = _MOONSHINE[size]
    paths = ("onnx/encoder_model.onnx", "onnx/decoder_model_merged.onnx", "tokenizer.json")
    repo = f"onnx-community/moonshine-{size}-ONNX"
    folder = cache_folder() / f"moonshine-{size}"
    return [
        fetch(hub_file(repo, revision, path, *pin), folder / Path(path).name, progress)
        for path, pin in zip(paths, (*networks, _TOKENS), strict=True)
    ]


def speech_folder(progress: Progress | None = None, size: str = DEFAULT_SIZE) -> Path:
    """Return the folder that holds Moonshine and Silero, ready to load; fetch them if need be."""
    if BUNDLED.is_dir():
        return BUNDLED
    folder = cache_folder() / f"speech-{size}-{FORMAT}"
    if folder.is_dir():
        return folder
    try:
        from .moonshine.convert import convert
    except ImportError as error:
        raise OSError("The speech model is missing. Install Bishop again.") from error
    with staged(folder) as draft:
        draft.mkdir()
        with zipfile.ZipFile(fetch_wheel(*_SILERO, cache_folder())) as wheel:
            for name, member in _SILERO_FILES.items():
                (draft / name).write_bytes(wheel.read(member))
        # Both are under the MIT licence; Moonshine's repository names it but holds no copy.
        terms = (draft / "LICENSE-silero.txt").read_text("utf-8").partition("Permission")
        notice = "Moonshine speech models\n\nMIT License\n\nCopyright (c) 2024 Useful Sensors\n\n"
        (draft / "LICENSE-moonshine.txt").write_text(notice + "".join(terms[1:]), "utf-8")
        encoder, decoder, tokenizer = published_moonshine(size, progress)
        convert(encoder, decoder, tokenizer, draft, ADAPTER if size == "base" else None)
    return folder


def download_vosk(
    parent: Path, progress: Progress | None = None, pinned: Pinned = VOSK_ENGLISH
) -> Path:
    """Download Vosk's small English model into `parent`, and return the model's folder."""
    folder = parent / VOSK_NAME
    if not folder.is_dir():
        with tempfile.TemporaryDirectory() as scratch:
            unpack(fetch(pinned, Path(scratch, f"{VOSK_NAME}.zip"), progress), folder, VOSK_NAME)
    return folder
