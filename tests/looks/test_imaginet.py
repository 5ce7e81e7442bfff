"""The network, its training, and the files that they are kept in."""

import json
import random
import shutil
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from bishop_voice.bishop.looks import model as models
from bishop_voice.bishop.looks.encoder import WIDTH
from bishop_voice.bishop.looks.imaginet import Imaginet
from bishop_voice.bishop.looks.training.captions import caption
from bishop_voice.bishop.looks.training.descent import descend, loss_and_gradient, untrained
from bishop_voice.bishop.looks.training.examples import Example, Mention
from bishop_voice.bishop.looks.training.fitting import Settings, train
from bishop_voice.bishop.looks.training.gathering import read_examples, save_examples
from bishop_voice.cli.main import main
from bishop_voice.lexicon.loader import load_lexicon

WORDS = ("<s>", "<?>", "cat", "on", "mat")
NOUNS = ("chair", "table", "lamp", "bed", "door")
SMALL = Settings(steps=150, width=16, embedding=16, units=32, captions=2000)


def small_net(dtype=np.float32):
    net = untrained(WORDS, 3, np.random.default_rng(0), 6, 12)
    return Imaginet(net.words, {name: w.astype(dtype) for name, w in net.weights.items()})


def examples():
    """Each noun has a direction of its own, and each author a style."""
    rng = np.random.default_rng(0)
    kinds, styles = rng.normal(size=(len(NOUNS), WIDTH)), rng.normal(size=(3, WIDTH))
    return [
        Example(
            author,
            (kind + style + rng.normal(size=WIDTH)).astype(np.float32),
            Mention(noun),
            "turned",
        )
        for author, style in zip("abc", styles, strict=True)
        for noun, kind in zip(NOUNS, kinds, strict=True)
        for _ in range(4)
    ]


@pytest.mark.parametrize("alpha", [0, 0.1, 1])
def test_the_gradient_is_the_slope_of_the_loss(alpha):
    net, rng = small_net(float), np.random.default_rng(1)
    batch = rng.integers(len(WORDS), size=(4, 5)), rng.normal(size=(5, 3))
    gradient = loss_and_gradient(net, batch, alpha)[1]
    for name, weights in net.weights.items():
        nudge = 1e-7 * rng.normal(size=weights.shape)
        ends = [Imaginet(WORDS, net.weights | {name: weights + way * nudge}) for way in (1, -1)]
        higher, lower = (loss_and_gradient(end, batch, alpha)[0] for end in ends)
        expected = (gradient.get(name, 0) * nudge).sum()
        assert (higher - lower) / 2 == pytest.approx(expected, rel=1e-4, abs=1e-14), name


def test_both_pathways_learn_word_order():
    net, said = small_net(), [["cat", "on", "mat"], ["mat", "on", "cat"]]
    batch = np.array([net.tokens(words) for words in said]).T, np.eye(3, dtype=np.float32)[:2]
    descend(net, lambda: batch, 0.1, 600, iter)
    assert net.imagine(said) == pytest.approx(batch[1], abs=0.1)
    assert net.log_probability(said[0]) > net.log_probability(["on", "cat", "mat"]) + 3


def test_a_relation_is_told_truly_either_way_round():
    pair = Example("a", np.zeros(1), Mention("apple"), "relation", "", "on", Mention("plate"))
    rng, nouns = random.Random(0), load_lexicon().nouns
    said = {" ".join(caption(pair, nouns, rng, 0)) for _ in range(20)}
    assert said == {"apple on plate", "plate under apple"}


def test_a_trained_model_knows_a_new_author_and_survives_its_file(tmp_path):
    known, new = examples()[:40], examples()[40:]
    train(known, SMALL).save(tmp_path / "model.npz")
    model = models.read_model(tmp_path / "model.npz")
    guesses = model.guesses(model.sight(np.array([example.vector for example in new])))
    assert [noun for noun, _ in guesses] == [example.figure.noun for example in new]


def test_the_command_gives_the_same_weights_each_time(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("bishop_voice.cli.train.Settings", partial(replace, SMALL))
    save_examples(examples(), kept := tmp_path / "examples.npz")
    assert [e.figure for e in read_examples(kept)] == [e.figure for e in examples()]
    for name in ("one", "two"):
        arguments = ["--examples", str(kept), "--steps", "2", "--out", str(tmp_path / name)]
        assert main(["train", str(tmp_path), *arguments]) == 0
        assert json.loads(capsys.readouterr().out)["nouns"] == len(NOUNS)
    one, two = (models.read_model(tmp_path / name).prototypes for name in ("one", "two"))
    assert (one == two).all()


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--alpha", "1", "--alpha"),
        ("--steps", "0", "--steps"),
        ("--examples", __file__, "no usable"),
    ],
)
def test_a_failed_run_keeps_the_old_weights(tmp_path, capsys, option, value, cause):
    (out := tmp_path / "weights.npz").write_bytes(b"old")
    assert main(["train", str(tmp_path), "--out", str(out), option, value]) == 1
    assert cause in capsys.readouterr().err
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_damaged_weights_and_other_versions_are_named(tmp_path, monkeypatch):
    (cut := tmp_path / "cut.npz").write_bytes(models.SHIPPED.read_bytes()[:5000])
    with pytest.raises(OSError, match=r"cut\.npz cannot be used"):
        models.read_model(cut)
    monkeypatch.setattr(models, "VERSION", models.VERSION + 1)
    with pytest.raises(OSError, match="another version"):
        models.read_model(shutil.copy(models.SHIPPED, tmp_path))


def test_the_shipped_weights_are_small():
    assert models.SHIPPED.stat().st_size < 5_000_000
