"""The pattern language, and the verb files that are written in it."""

import random

import pytest
from bishop_voice.bishop.commands.matcher import Matcher
from bishop_voice.bishop.commands.sampling import generate, sample_verb
from bishop_voice.bishop.commands.words import read_words
from bishop_voice.lexicon.patterns import parse_pattern
from bishop_voice.lexicon.verbs import load_grammar, read_grammar
from hypothesis import given
from hypothesis import strategies as st

VERB = 'version = 1\n[verbs.wave]\ntitle = "Wave"\n'


def matches(source, text):
    pattern = parse_pattern(source, load_grammar().rules.__getitem__)
    words = tuple(text.split())
    found = Matcher(words).match(pattern, 0)
    return [{b.name: b.value for b in bindings} for end, bindings in found if end == len(words)]


@pytest.mark.parametrize(
    ("source", "text", "values"),
    [
        ("a [b] c", "a c", [{}]),
        ("a (b|c)", "a d", []),
        ("(a; b; [c])", "b a", [{}]),
        ("(a; b; [c])", "c b", []),
        ("(a; b)", "a a", []),
        ("go (up {z=1}|down {z=-1.5} {slow=true})", "go down", [{"z": -1.5, "slow": True}]),
        ("go {way:direction}", "go to the left", [{"way": "left"}]),
        ("(a; [b] {seen=true})", "a", [{"seen": True}]),
    ],
)
def test_patterns_match_what_they_say(source, text, values):
    assert matches(source, text) == values


_patterns = st.recursive(
    st.sampled_from("abc"),
    lambda inner: st.builds(
        str.format, st.sampled_from(["{} {}", "({}|{})", "[{}] {}", "({}; {})"]), inner, inner
    ),
    max_leaves=7,
)


@given(_patterns, st.integers())
def test_a_pattern_matches_whatever_it_generates(source, seed):
    words = generate(parse_pattern(source, None), (), random.Random(seed))
    assert matches(source, " ".join(words))


@given(st.text("ab()[]|;{}<>:= A", max_size=12))
def test_a_damaged_pattern_is_read_or_named(source):
    def rule(name):
        raise ValueError(f"no rule in the pattern {source!r}")

    try:
        parse_pattern(source, rule)
    except ValueError as error:
        assert repr(source) in str(error)


@pytest.mark.parametrize("verb", load_grammar().verbs.values(), ids=lambda verb: verb.name)
def test_every_generated_command_parses_as_its_verb(verb):
    chance = random.Random(0)
    for _ in range(12):
        text = sample_verb(verb, ["the sofa", "the red chair"], chance)
        parses = Matcher(read_words(text), lambda: frozenset({"on", "in", "against"})).parses
        assert any(parse.verb is verb for parse in parses), text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[verbs", "not valid TOML"),
        ("version = 2", "version = 1"),
        (VERB + 'patterns = ["wave <at>"]', "<at>"),
        (VERB + 'patterns = ["wave {n:size}"]', "'size'"),
        (VERB + 'patterns = ["wave (twice"]', "never closed"),
        (VERB + 'paterns = ["wave"]', "paterns"),
        (VERB + 'changes = "all"', "'changes'"),
        ('version = 1\n[rules]\nloop = "a <loop>"', "contains itself"),
    ],
)
def test_a_faulty_verb_file_names_its_fault(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(ValueError, match=cause):
        read_grammar(tmp_path)


def test_two_files_may_not_define_one_verb(tmp_path):
    for name in ("a.toml", "b.toml"):
        (tmp_path / name).write_text(VERB)
    with pytest.raises(ValueError, match="'wave'"):
        read_grammar(tmp_path)
