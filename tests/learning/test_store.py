"""The lesson file: nothing that a user has taught is lost, whatever happens to it."""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from bishop_voice.bishop.learning import lessons, store
from bishop_voice.bishop.learning.lessons import Example, Lessons, Look, decode
from bishop_voice.bishop.learning.memory import Memory
from bishop_voice.bishop.learning.primitives import NAMES
from bishop_voice.bishop.learning.store import LessonFile
from hypothesis import given
from hypothesis import strategies as st


def example(word="aan", **more):
    return Example(**{"figure": "Tür", "ground": "扉", "facts": {"hanging": 1}} | more, word=word)


LOOK = Look(word="gizmo", thing="Cube.003", model="encoder", vector=(0.25, -1.0))
SOUND = Lessons((example(), example("op", holds=False)), (LOOK,))

_examples = st.builds(
    example,
    st.sampled_from(["aan", "on top of", "über", "上"]),
    holds=st.booleans(),
    figure=st.text(),
    facts=st.dictionaries(
        st.sampled_from([*NAMES, "from a later day"]), st.floats(0, 1), max_size=4
    ),
)
_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)


@given(st.lists(_examples, max_size=4))
def test_lessons_come_back_as_they_were_saved(examples):
    saved = Lessons(tuple(examples), (LOOK,))
    assert decode(saved.encode()) == saved


def reads_or_is_kept_aside(data):
    with tempfile.TemporaryDirectory() as home:
        memory = Memory(Path(home))
        memory.file.folder.mkdir()
        memory.file.path.write_bytes(data)
        for word in memory.phrases():
            assert memory.tree(word)
        assert all(lesson.sentence for lesson in memory.file.read().all())
        assert data in [path.read_bytes() for path in memory.file.folder.glob("*.json")]
        assert memory.file.path.exists() or "kept as" in memory.file.problem


@given(st.data())
def test_any_value_in_any_field_is_read_or_kept_aside(data):
    document = json.loads(SOUND.encode())
    record = data.draw(st.sampled_from([document, document["examples"][0], document["looks"][0]]))
    record[data.draw(st.sampled_from(sorted(record)))] = data.draw(_json)
    reads_or_is_kept_aside(json.dumps(document).encode())


@given(st.integers(0, 500), st.integers(0, 40), st.binary(max_size=4))
def test_any_damage_to_the_bytes_is_read_or_kept_aside(start, length, junk):
    data = SOUND.encode()
    reads_or_is_kept_aside(data[:start] + junk + data[start + length :])


@pytest.mark.parametrize("data", [b"", SOUND.encode()[:-30], b"[" * 100_000, b"\xff\xfe\x00"])
def test_a_damaged_file_is_kept_aside_and_reported_and_teaching_goes_on(home, data):
    file = LessonFile(home)
    for _ in range(2):
        file.add(example())
        file.path.write_bytes(data)
        file.add(example("op"))
        assert [one.word for one in LessonFile(home).read().examples] == ["op"]
    aside = list(file.folder.glob("damaged-*"))
    assert [path.read_bytes() for path in aside] == [data, data]
    assert any(str(path) in file.problem for path in aside)


def test_a_file_from_a_newer_bishop_is_left_as_it_is(home):
    file = LessonFile(home)
    file.add(example())
    file.path.write_text('{"version": 2, "words": []}')
    assert file.read() == Lessons()
    assert "Update Bishop" in file.problem
    with pytest.raises(ValueError, match="Update Bishop"):
        file.add(example())
    assert file.path.read_text() == '{"version": 2, "words": []}'


def test_answers_to_questions_that_this_version_lacks_are_kept(home):
    LessonFile(home).add(example(facts={"hanging": 1, "glued": 1}))
    memory = Memory(home)
    memory.file.add(example("op"))
    assert memory.tree("aan").asks == "hanging"
    assert '"glued"' in memory.file.path.read_text("utf-8")


def test_a_failed_write_leaves_the_old_lessons_and_no_litter(home, monkeypatch):
    file = LessonFile(home)
    file.add(first := example())

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space left"):
        file.add(example("op"))
    assert file.read().examples == LessonFile(home).read().examples == (first,)
    assert {path.name for path in file.folder.iterdir()} == {".lock", file.path.name}


def test_programs_that_teach_at_once_lose_nothing(home):
    code = """
import sys
from bishop_voice.bishop.learning.lessons import Example
from bishop_voice.bishop.learning.store import LessonFile
file = LessonFile(sys.argv[1])
print(flush=True)
input()
for n in range(25):
    file.add(Example(word=sys.argv[2], figure=str(n), ground="b", facts={}))
"""
    watcher, pipes = Memory(home), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    watcher.phrases()
    words = ("op", "aan", "bij")
    children = [subprocess.Popen([sys.executable, "-c", code, home, w], **pipes) for w in words]
    for child in children:
        child.stdout.readline()
    for child in children:
        child.stdin.write(b"\n")
        child.stdin.flush()
    for child in children:
        child.communicate(timeout=60)
    assert [len(watcher.examples(word)) for word in words] == [25] * 3


def test_a_lock_that_is_never_released_gets_a_message(home, monkeypatch):
    file = LessonFile(home)
    file.add(example())
    monkeypatch.setattr(store, "_PATIENCE", 0.01)
    other = sqlite3.connect(file.folder / ".lock")
    other.execute("BEGIN EXCLUSIVE")
    with pytest.raises(OSError, match="Another Blender may be saving"):
        file.add(example())
    other.close()
    file.add(example())
    assert len(file.read().examples) == 2


def test_export_and_import_merge_without_doubling(home, tmp_path):
    file, other = LessonFile(home), LessonFile(tmp_path / "José")
    file.add(*SOUND.all())
    other.add(example("bij"))
    assert file.export_to(tmp_path / "out.json") == 3
    assert [other.import_from(tmp_path / "out.json") for _ in range(2)] == [3, 0]
    assert len(other.read().all()) == 4
    with pytest.raises(ValueError, match="no lessons"):
        LessonFile(tmp_path / "new").export_to(tmp_path / "out.json")
    with pytest.raises(ValueError, match="own folder"):
        other.export_to(other.folder / "profile-dutch.json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_reads_the_same(encoding):
    text = json.dumps(json.loads(SOUND.encode()), indent="\t", sort_keys=True, ensure_ascii=False)
    assert decode(text.replace("\n", "\r\n").encode(encoding)) == SOUND


def test_a_typed_lesson_needs_no_id_and_can_be_forgotten(home):
    typed = {"word": " AAN ", "holds": True, "figure": "a", "ground": "b", "facts": {}}
    file = LessonFile(home)
    file.folder.mkdir(parents=True)
    file.path.write_text(json.dumps({"version": 1, "examples": [typed, typed]}))
    LessonFile(home).remove([file.read().examples[0].id])
    assert [one.word for one in file.read().examples] == ["aan"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"false", b'"no"', 'entry 2 of "examples", "holds" must be true or false'),
        (b'"hanging": 1', b'"hanging": NaN', '"facts" must hold numbers from 0 to 1'),
        (b'"looks"', b'"loks"', "does not know, 'loks'"),
        (b"},\n", b"}\n", "line 4 is not valid JSON"),
    ],
)
def test_a_faulty_import_names_the_fault_and_adds_nothing(home, tmp_path, old, new, message):
    (tmp_path / "in.json").write_bytes(SOUND.encode().replace(old, new))
    with pytest.raises(ValueError, match=message):
        LessonFile(home).import_from(tmp_path / "in.json")
    assert LessonFile(home).read() == Lessons()


def test_limits_refuse_and_lose_nothing(home, tmp_path, monkeypatch):
    with (tmp_path / "huge.json").open("wb") as huge:
        huge.truncate(lessons.MAX_BYTES * 2)
    file = LessonFile(home)
    with pytest.raises(ValueError, match="larger than"):
        file.import_from(tmp_path / "huge.json")
    monkeypatch.setattr(lessons, "MAX_LESSONS", 1)
    file.add(example())
    with pytest.raises(ValueError, match="up to 1 lessons"):
        file.add(example())
    assert len(LessonFile(home).read().examples) == 1


@pytest.mark.parametrize("name", ["../../etc", "CON", "a/b", "日本語", "set 1/2"])
def test_a_profile_name_stays_text(home, name):
    file = LessonFile(home)
    file.use(name)
    file.add(example())
    assert file.path.parent == file.folder
    assert file.profiles() == sorted(["default", file.profile])
