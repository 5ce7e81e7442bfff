"""Pinned, checksummed downloads that leave either the whole thing or nothing."""

import hashlib
import http.client
import os
import shutil
import subprocess
import sys
import tempfile
import urllib.request
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

Progress = Callable[[str, int, int], None]  # what, bytes done, bytes in all

LARGEST_ARCHIVE = 8 << 30  # unpacked bytes; the largest Vosk models hold under half of this
_TIMEOUT = 120


@dataclass(frozen=True)
class Pinned:
    """A file on the web, and how to know it."""

    url: str
    sha256: str | None  # None only for an archive whose publisher gives no checksum
    size: int  # in bytes; without a checksum, the most that is accepted


def hub_file(repo: str, revision: str, path: str, sha256: str, size: int) -> Pinned:
    """Pin one file of one revision of a Hugging Face repository."""
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    return Pinned(f"{hub}/{repo}/resolve/{revision}/{path}", sha256, size)


def cache_folder() -> Path:
    """Return where downloads are kept: `$BISHOP_CACHE`, else the platform's cache folder."""
    if chosen := os.environ.get("BISHOP_CACHE"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("bishop_voice", appauthor=False)


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Yield a place to build a file or folder, which becomes `path` only if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        yield draft
        try:
            draft.replace(path)
        except OSError:
            if not path.exists():  # else another process finished the same job first
                raise


@contextmanager
def _reporting(
    label: str, total: int, progress: Progress | None
) -> Iterator[Callable[[int], object]]:
    if progress:
        yield lambda done: progress(label, done, total)
        return
    from tqdm import tqdm

    with tqdm(desc=label, total=total, unit="B", unit_scale=True, mininterval=0.5) as bar:
        yield lambda done: bar.update(done - bar.n)


def fetch(pinned: Pinned, path: Path, progress: Progress | None = None) -> Path:
    """Download a file to `path`, unless it is there already."""
    if path.is_file() and path.stat().st_size == pinned.size:
        return path
    digest, done = hashlib.sha256(), 0
    with staged(path) as draft:
        try:
            with urllib.request.urlopen(pinned.url, timeout=_TIMEOUT) as reply:
                total = pinned.size if pinned.sha256 else reply.length or pinned.size
                with draft.open("wb") as file, _reporting(path.name, total, progress) as report:
                    while done <= pinned.size and (block := reply.read(1 << 18)):
                        file.write(block)
                        digest.update(block)
                        report(done := done + len(block))
                if reply.length and done <= pinned.size:
                    raise ConnectionError("the download was cut off")
        except (OSError, http.client.HTTPException) as error:
            raise OSError(
                f"Could not download {pinned.url} ({error}). Check the connection and try again."
            ) from error
        if done > pinned.size or pinned.sha256 not in (None, digest.hexdigest()):
            raise OSError(f"{pinned.url} is not the expected file, so it was discarded. Try again.")
    return path


def fetch_wheel(requirement: str, sha256: str, folder: Path) -> Path:
    """Download one wheel, without its dependencies, from the package index that pip is set to."""
    path = folder / f"{sha256[:16]}.whl"
    if path.is_file():
        return path
    with staged(path) as draft:
        command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
        pip = subprocess.run(
            [*command, "--dest", str(draft.parent), requirement],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
        )
        wheel = next(draft.parent.glob("*.whl"), None)
        if wheel is None:
            cause = pip.stderr.strip().rpartition("\n")[2]
            raise OSError(f"Could not download {requirement} ({cause}). Check the connection.")
        if hashlib.sha256(wheel.read_bytes()).hexdigest() != sha256:
            raise OSError(f"{requirement} is not the expected file, so it was discarded.")
        wheel.rename(draft)
    return path


def unpack(archive: Path, folder: Path, inside: str = "") -> Path:
    """Unpack a zip, or only its sub-folder `inside`, as the new folder `folder`."""
    try:
        with zipfile.ZipFile(archive) as zipped, staged(folder) as draft:
            members = zipped.infolist()
            for member in members:
                name = PureWindowsPath(member.filename)  # knows both kinds of slash, and drives
                if name.anchor or ".." in name.parts:
                    raise OSError(f"{archive.name} holds the unsafe path {member.filename!r}.")
            if sum(member.file_size for member in members) > LARGEST_ARCHIVE:
                raise OSError(f"{archive.name} unpacks to more than {LARGEST_ARCHIVE >> 30} GB.")
            whole = draft.with_name(draft.name + ".all")
            zipped.extractall(whole)
            if not (whole / inside).is_dir():
                raise OSError(f"{archive.name} has no folder named {inside!r}.")
            shutil.move(whole / inside, draft)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise OSError(f"{archive.name} is damaged ({error}). Download it again.") from error
    return folder
