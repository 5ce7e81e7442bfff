"""From what people say to what the shipped model can picture."""

import pytest
from bishop_voice.bishop.looks.model import shipped_model
from bishop_voice.bishop.looks.recognition import Recogniser
from bishop_voice.bishop.looks.vocabulary import findable, word_table
from bishop_voice.lexicon.loader import load_lexicon
from hypothesis import given
from hypothesis import strategies as st


@pytest.fixture(scope="module")
def recogniser():
    return Recogniser(shipped_model(), load_lexicon().nouns)


@pytest.mark.parametrize(
    ("said", "noun"),
    [
        ("couch", "sofa"), ("couches", "sofa"), ("tv", "television"), ("trash can", "bin"),
        ("book shelf", "bookcase"), ("bookshelves", "bookcase"), ("refrigerator", "fridge"),
        ("coffee table", "table"), ("bedside table", "nightstand"), ("standing lamp", "lamp"),
        ("mugs", "cup"), ("hot dog", "hot dog"), ("toilet roll", "toilet paper"),
        ("knives", "knife"), ("airplane", "aeroplane"), ("police car", "car"),
    ],
)  # fmt: skip
def test_everyday_words_reach_a_trained_noun(recogniser, said, noun):
    assert recogniser.vocabulary.senses(said)[0].noun == noun


def test_a_wide_word_covers_its_kinds(recogniser):
    food = {sense.noun for sense in recogniser.vocabulary.senses("food")}
    assert {"banana", "carrot", "pizza"} <= food and "chair" not in food


@pytest.mark.parametrize("said", ["piano", "gizmo", "fire hydrant", "zorbish chair", "the", ""])
def test_unknown_words_have_no_picture(recogniser, said):
    assert recogniser.idea(said) is None


def test_every_listed_word_has_a_picture(recogniser):
    listed = {*word_table("pictured"), *word_table("wider"), *findable(recogniser.nouns)}
    assert [word for word in listed if recogniser.idea(word) is None] == []


@given(
    st.lists(st.sampled_from(["chair", "s", "red", "<s>", "椅子", "hot", "dog", "'s"]), max_size=5)
)
def test_any_words_give_unit_prototypes_or_nothing(recogniser, words):
    if (idea := recogniser.idea(" ".join(words))) is not None:
        assert (idea.prototypes**2).sum(1) == pytest.approx(1, abs=1e-4)
