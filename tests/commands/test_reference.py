"""The command reference comes from the verb files."""

from pathlib import Path

from bishop_voice.bishop.commands.reference import COMMAND, reference
from bishop_voice.lexicon.verbs import load_grammar


def test_the_page_is_current():
    page = Path(__file__).parents[2] / "docs" / "commands.md"
    assert page.read_text("utf-8") == reference(), f"Run: {COMMAND}"


def test_every_verb_has_a_summary():
    assert [v.name for v in load_grammar().verbs.values() if not v.summary] == []
