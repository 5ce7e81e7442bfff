"""The messages, and the parent's end of the pipes against children that misbehave."""

import contextlib
import json
import sys
import time
from typing import get_args

import pytest
from bishop_voice.speech.ear import Report
from bishop_voice.speech.process import messages as m
from bishop_voice.speech.process.client import Child
from bishop_voice.speech.recogniser import Hypothesis
from hypothesis import given
from hypothesis import strategies as st

NUMBERS = st.floats(allow_nan=False, allow_infinity=False)
HYPOTHESES = st.lists(st.builds(Hypothesis, st.text(), NUMBERS, NUMBERS, st.integers())).map(tuple)
MESSAGES = (
    st.builds(Report, NUMBERS, glimpse=st.text(), open=st.booleans(), hypotheses=HYPOTHESES)
    | st.builds(m.Listen, st.text(), st.text())
    | st.builds(m.Expect, st.lists(st.lists(st.text()).map(tuple)).map(tuple))
    | st.builds(m.Fault, st.text(), st.booleans())
)
JSON = st.recursive(st.none() | st.booleans() | st.floats() | st.integers() | st.text(), st.lists)
NAMES = [kind.__name__ for kind in get_args(m.Message)]


@given(MESSAGES)
def test_a_message_is_one_line_and_arrives_as_sent(message):
    line = m.encode(message)
    assert line.index(b"\n") == len(line) - 1
    assert m.decode(line) == message


@given(st.binary() | st.tuples(st.just(1), st.sampled_from(NAMES), JSON).map(json.dumps))
def test_any_line_is_refused_or_is_a_sound_message(line):
    with contextlib.suppress(ValueError):
        message = m.decode(line)
        assert json.loads(m.encode(message), parse_constant=pytest.fail)[1] in NAMES


@pytest.mark.parametrize(
    "line",
    [
        b"[" * 100_000,
        b'[2,"Ready",["x"]]',
        b'[1,"Ready",[1]]',
        b'[1,"Fetching",[NaN]]',
        b"[1,[],[]]",
    ],
    ids=["nested", "version", "type", "nan", "name"],
)
def test_garbled_lines_are_refused(line):
    with pytest.raises(ValueError, match="garbled"):
        m.decode(line)


def all_from(code, *first):
    child = Child([sys.executable, "-I", "-c", f"import os, sys, time\n{code}"], *first)
    found, deadline = [], time.monotonic() + 60
    while not child.ended and time.monotonic() < deadline:
        found += child.poll()
        time.sleep(0.001)
    child.close()
    return found


def test_a_message_larger_than_the_pipe_crosses_it_both_ways():
    big = m.Finished(("José " * 100_000,))
    assert all_from("sys.stdout.buffer.write(sys.stdin.buffer.readline())", big) == [big]


def test_a_child_that_neither_reads_nor_writes_blocks_nothing():
    child = Child([sys.executable, "-c", "import time; time.sleep(600)"], m.Notice("x" * 10**6))
    assert child.poll() == []
    child.close()
    assert child.ended and child.poll() == []


@pytest.mark.parametrize(
    ("then", "fault"),
    [
        ("os._exit(3)", "stopped unexpectedly"),
        ("os.write(1, b'[1, \"Rea')", "stopped unexpectedly"),
        ("os.write(1, b'ALSA lib pcm.c\\n'); time.sleep(600)", "garbled"),
        ("while True: os.write(1, b'x' * 65536)", "endless"),
    ],
)
def test_a_broken_child_ends_in_a_fault_and_what_came_before_is_kept(then, fault):
    first, last = all_from(f"os.write(1, {m.encode(m.Ready('mic'))!r})\n{then}")
    assert first == m.Ready("mic")
    assert last.passing and fault in last.message
