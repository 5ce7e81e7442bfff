"""The lesson files in the user's data folder: one for each profile, and which is in use."""

import json
import logging
import os
import sqlite3
import tempfile
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from .lessons import MAX_BYTES, VERSION, Lesson, Lessons, NewerFormat, decode, phrase_of

DEFAULT_PROFILE = "default"
_PREFIX = "profile-"  # also keeps a profile called "con" or "nul" from naming a Windows device
_PATIENCE = 3.0  # seconds to wait for another Blender to finish saving

_log = logging.getLogger(__name__)


def write_whole(path: Path, data: bytes) -> None:
    """Replace a file's contents in one step, so that a crash leaves the old or the new."""
    path = path.resolve()
    draft = path.parent / f".saving-{uuid.uuid4().hex}"
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise OSError(f"Could not write {path}: {error.strerror}. Nothing was changed.") from None


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses for as long as another program is reading the file."""
    for _ in range(10):
        try:
            return os.replace(draft, path)
        except PermissionError:
            time.sleep(0.02)
    os.replace(draft, path)


def _contents(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(min(os.fstat(file.fileno()).st_size, MAX_BYTES) + 1)


def _name(profile: str) -> str:
    return phrase_of(profile.replace("/", " "))  # a fraction is the one word that holds a slash


def _stamp(path: Path) -> tuple[object, ...]:
    try:
        status = os.stat(path)
    except OSError:
        return (path,)
    return path, status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


class LessonFile:
    """The lessons of the profile in use. Any number of programs may share them."""

    def __init__(self, home: Path) -> None:
        self.folder = Path(home) / "lessons"
        self.problem = ""  # why the lessons could not be read, until they can or it is dismissed
        self._choice = self.folder / "current.json"
        self._chosen: tuple[object, ...] = ()
        self._profile, self._path = DEFAULT_PROFILE, self._path_of(DEFAULT_PROFILE)
        self._stamp: tuple[object, ...] = ()
        self._data: bytes | None = None
        self._lessons = Lessons()

    def _path_of(self, profile: str) -> Path:
        return self.folder / f"{_PREFIX}{profile.replace(' ', '_')}.json"

    @property
    def profile(self) -> str:
        """The name of the profile in use."""
        if (stamp := _stamp(self._choice)) != self._chosen:
            try:
                profile = _name(json.loads(_contents(self._choice))["profile"])
            except (OSError, ValueError, LookupError, TypeError, RecursionError):
                profile = DEFAULT_PROFILE
            self._chosen, self._profile, self._path = stamp, profile, self._path_of(profile)
        return self._profile

    @property
    def path(self) -> Path:
        """The file of the profile in use, which may not exist yet."""
        _ = self.profile
        return self._path

    def profiles(self) -> list[str]:
        """Return the names of all profiles."""
        stems = (path.stem.removeprefix(_PREFIX) for path in self.folder.glob(f"{_PREFIX}*.json"))
        return sorted({DEFAULT_PROFILE, self.profile, *(stem.replace("_", " ") for stem in stems)})

    def use(self, profile: str) -> None:
        """Switch to a profile, which starts empty if it is new."""
        record = {"version": VERSION, "profile": _name(profile)}
        with self._locked():
            write_whole(self._choice, json.dumps(record).encode())
        self._chosen, self.problem = (), ""

    def read(self) -> Lessons:
        """Return the lessons: the same object until they change. Faults go to `problem`."""
        path = self.path
        if (stamp := _stamp(path)) == self._stamp:
            return self._lessons
        try:
            try:
                self._load(path)
            except ValueError:
                with self._locked():
                    self._load_or_set_aside(path)
        except (OSError, ValueError) as error:
            self._data, self._lessons = None, Lessons()
            self._report(str(error))
        self._stamp = stamp
        return self._lessons

    def add(self, *lessons: Lesson) -> None:
        """Store lessons."""
        self._change(lambda known: known.plus(lessons))

    def remove(self, ids: Iterable[str]) -> None:
        """Forget the lessons with these ids."""
        self._change(lambda known: known.minus(ids))

    def export_to(self, path: Path) -> int:
        """Write a copy of the lessons, and return how many there are."""
        if path.resolve().parent == self.folder.resolve():
            raise ValueError("That is Bishop's own folder of lessons. Choose another.")
        lessons = self.read()
        if not lessons.all():  # it might replace the export that would have restored them
            raise ValueError(self.problem or "This profile has no lessons to export yet.")
        write_whole(path, lessons.encode())
        return len(lessons.all())

    def import_from(self, path: Path) -> int:
        """Add the lessons in an exported file, and return how many were new."""
        try:
            brought = decode(_contents(path)).all()
        except OSError as error:
            raise OSError(f"Could not read {path}: {error.strerror}.") from None
        except ValueError as error:
            raise ValueError(f"Nothing was imported from {path.name}: {error}.") from None
        before = len(self.read().all())
        self.add(*brought)
        return len(self.read().all()) - before

    def _change(self, change: Callable[[Lessons], Lessons]) -> None:
        """Read, change and write under the lock, so that another program's lessons stay."""
        with self._locked():
            path = self.path
            self._load_or_set_aside(path)
            lessons = change(self._lessons)
            data = lessons.encode()
            write_whole(path, data)
            self._stamp, self._data, self._lessons = _stamp(path), data, lessons

    def _load(self, path: Path) -> None:
        try:
            data = _contents(path)
        except (FileNotFoundError, NotADirectoryError):
            data = None
        except OSError as error:
            raise OSError(f"Could not read the lessons in {path}: {error.strerror}.") from None
        if data != self._data:
            self._lessons = Lessons() if data is None else decode(data)
            self._data = data
            if data is not None:
                self.problem = ""

    def _load_or_set_aside(self, path: Path) -> None:
        try:
            self._load(path)
        except NewerFormat:
            raise ValueError(
                f"A newer Bishop wrote {path}. Update Bishop, or use another profile."
            ) from None
        except ValueError as error:
            prefix = f"damaged-{path.stem.removeprefix(_PREFIX)}-{time.strftime('%Y%m%d')}-"
            handle, aside = tempfile.mkstemp(".json", prefix, self.folder)
            os.close(handle)
            _replace(path, Path(aside))
            self._data, self._lessons = None, Lessons()
            self._report(
                f"Your lessons were damaged: {error}. The file is kept as {aside}. "
                "Mend it and import it, or import an export."
            )

    def _report(self, problem: str) -> None:
        self.problem = problem
        _log.warning(problem)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Hold the folder's lock. SQLite's works on every system and dies with its process."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise OSError(f"Could not make {self.folder}: {error.strerror}.") from None
        try:
            with closing(sqlite3.connect(self.folder / ".lock", timeout=_PATIENCE)) as lock:
                lock.execute("PRAGMA journal_mode = OFF")
                lock.execute("BEGIN EXCLUSIVE")
                yield
        except sqlite3.Error as error:
            raise OSError(
                f"Could not save in {self.folder} ({error}). Another Blender may be saving, or "
                "the folder may be read-only. Try again."
            ) from None
