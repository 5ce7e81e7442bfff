import hashlib
import io
import zipfile

import pytest
from bishop_voice.speech import fetching
from bishop_voice.speech.fetching import Pinned, fetch
from bishop_voice.speech.models import VOSK_NAME, download_vosk

BODY = bytes(range(256)) * 3000
SHA = hashlib.sha256(BODY).hexdigest()
MODEL = {f"{VOSK_NAME}/am/final.mdl": BODY, f"{VOSK_NAME}/conf/model.conf": b"--beam=10"}


def quiet(*_):
    pass


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_a_file_is_fetched_once_with_progress(serve, tmp_path):
    url, seen = serve(BODY), []
    path = fetch(Pinned(url, SHA, len(BODY)), tmp_path / "a" / "b", lambda *step: seen.append(step))
    assert path.read_bytes() == BODY
    assert len(seen) > 1 and seen[-1] == ("b", len(BODY), len(BODY))
    assert fetch(Pinned(url + "gone", SHA, len(BODY)), path) == path


@pytest.mark.parametrize(
    ("body", "promised", "suffix", "message"),
    [
        (BODY[:1000], len(BODY), "", "cut off"),
        (BODY[::-1], None, "", "not the expected file"),
        (BODY * 3, None, "", "not the expected file"),
        (BODY, None, "gone", "404"),
    ],
    ids=["cut off", "corrupt", "too long", "missing"],
)
def test_a_bad_download_leaves_nothing(serve, tmp_path, body, promised, suffix, message):
    with pytest.raises(OSError, match=message):
        fetch(Pinned(serve(body, promised) + suffix, SHA, len(BODY)), tmp_path / "model", quiet)
    assert not list(tmp_path.iterdir())


def test_the_vosk_model_is_unpacked(serve, tmp_path):
    folder = download_vosk(tmp_path / "José", quiet, Pinned(serve(zipped(MODEL)), None, 10**6))
    assert (folder / "am" / "final.mdl").read_bytes() == BODY
    assert list(folder.parent.iterdir()) == [folder]


GOOD = zipped(MODEL)
BAD = {
    "unsafe path": zipped(MODEL | {f"{VOSK_NAME}/../../escaped": b"x"}),
    "unsafe path '/": zipped(MODEL | {"/escaped": b"x"}),
    "unsafe path 'C": zipped(MODEL | {"C:\\escaped": b"x"}),
    "damaged": GOOD[:200] + bytes(100) + GOOD[300:],
    "not a zip": b"<html>Sign in to this network</html>",
    "no folder named": zipped({"other/readme": b""}),
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_archive_leaves_nothing_and_can_be_tried_again(serve, tmp_path, message):
    with pytest.raises(OSError, match=message):
        download_vosk(tmp_path / "vosk", quiet, Pinned(serve(BAD[message]), None, 10**6))
    assert not [path for path in tmp_path.rglob("*") if path.name != "vosk"]
    assert download_vosk(tmp_path / "vosk", quiet, Pinned(serve(GOOD), None, 10**6)).is_dir()


def test_an_archive_that_swells_past_the_limit_is_refused(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(fetching, "LARGEST_ARCHIVE", len(BODY) // 2)
    with pytest.raises(OSError, match="unpacks to more"):
        download_vosk(tmp_path, quiet, Pinned(serve(GOOD), None, 10**6))
