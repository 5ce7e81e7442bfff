"""Agreement of learned trees with people's judgements, on scenes that were left out.

uv run python -m benchmarks.prepositions [FOLDER]
"""

import sys
from collections.abc import Callable
from pathlib import Path
from unittest import mock

import numpy as np
from bishop_voice.bishop.arrays import Floats
from bishop_voice.bishop.learning import hollows
from bishop_voice.bishop.learning.agreement import kappa
from bishop_voice.bishop.learning.growing import grow_word
from bishop_voice.bishop.learning.primitives import FOX, NAMES, answers_in
from bishop_voice.bishop.learning.shipping import Judged, grow_shipped, read_judged
from bishop_voice.bishop.learning.trees import Growth, grow
from tqdm import tqdm

SIZES = (2, 4, 6, 10, 20, 30, 50)
DRAWS = 30

# From a word, facts to learn from, their shares of yes, and facts to judge: scores.
Learner = Callable[[str, Floats, Floats, Floats], Floats]


def as_shipped(word: str, facts: Floats, shares: Floats, unseen: Floats) -> Floats:
    """Learn as the built-in words do: from people, and from made-up arrangements."""
    return grow_shipped(word, facts, shares).score(answers_in(unseen), len(unseen))


def as_taught(word: str, facts: Floats, shares: Floats, unseen: Floats) -> Floats:
    """Learn as a user's new word does: from the majority's yes or no, and nothing else."""
    clear = shares != 0.5
    return grow_word(facts[clear], shares[clear] > 0.5).score(answers_in(unseen), len(unseen))


def plain_id3(word: str, facts: Floats, shares: Floats, unseen: Floats) -> Floats:
    """Learn from yes-or-no answers to Fox's primitives, until the leaves are pure."""
    clear = shares != 0.5
    classes = np.column_stack([shares < 0.5, shares > 0.5])[clear] * 1.0
    costs = np.where(np.isin(NAMES, list(FOX)), 0.0, np.inf)
    tree = grow(facts[clear].round(), classes, Growth(NAMES, costs, depth=len(FOX)))
    return tree.score(answers_in(unseen.round()), len(unseen))


def leaving_scenes_out(judged: Judged, learner: Learner) -> dict[str, float]:
    """Return kappa for each word and for all, judging each scene by trees that never saw it."""
    scenes, verdicts = np.array(judged.scenes), {}
    for word, shares in tqdm(judged.shares.items(), leave=False, disable=None):
        scores = np.zeros(len(shares))
        for scene in set(judged.scenes):
            out = scenes == scene
            scores[out] = learner(word, judged.facts[~out], shares[~out], judged.facts[out])
        verdicts[word] = np.array([scores >= 0.5, shares > 0.5])[:, shares != 0.5]
    verdicts["all"] = np.hstack(list(verdicts.values()))
    return {word: kappa(*both) for word, both in verdicts.items()}


def after(size: int, judged: Judged, learner: Learner) -> float:
    """Return mean kappa after that many examples of each word, a third of them yes if possible."""
    random, scenes, found = np.random.default_rng(size), np.array(judged.scenes), []
    for _ in range(DRAWS):
        out = np.isin(scenes, random.permutation(np.unique(scenes))[: len(set(scenes)) // 3])
        verdicts = []
        for word, shares in judged.shares.items():
            yes, no = (
                random.permutation(np.flatnonzero(~out & s)) for s in (shares > 0.5, shares < 0.5)
            )
            taken = np.r_[yes[: -(-size // 3)], no][:size]
            test = out & (shares != 0.5)
            scores = learner(word, judged.facts[taken], shares[taken], judged.facts[test])
            verdicts.append([scores >= 0.5, shares[test] > 0.5])
        found.append(kappa(*np.hstack(verdicts)))
    return float(np.mean(found))


def main() -> None:
    """Print kappa for each word, and then the learning curve."""
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/data/prepositions")
    judged = read_judged(folder)
    with mock.patch.object(hollows, "_build", lambda _: hollows.SOLID):
        nameless = read_judged(folder)
    columns = {
        "as shipped": leaving_scenes_out(judged, as_shipped),
        "as taught": leaving_scenes_out(judged, as_taught),
        "taught, no names": leaving_scenes_out(nameless, as_taught),
        "plain ID3": leaving_scenes_out(judged, plain_id3),
    }
    print(f"{'kappa':10}" + "".join(f"{title:>18}" for title in columns))
    for word in columns["plain ID3"]:
        print(f"{word:10}" + "".join(f"{column[word]:18.2f}" for column in columns.values()))
    print(f"\n{'examples':10}" + "".join(f"{size:6}" for size in SIZES))
    for title, learner in (("as taught", as_taught), ("plain ID3", plain_id3)):
        print(f"{title:10}" + "".join(f"{after(size, judged, learner):6.2f}" for size in SIZES))


if __name__ == "__main__":
    main()
