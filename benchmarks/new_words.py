"""How well made-up words are learned from a handful of examples, some of them wrong."""

import random
import sys

import numpy as np
from bishop_voice.bishop.learning.growing import grow_word
from bishop_voice.bishop.learning.primitives import Pairs, answers_in
from bishop_voice.tests.learning.places import PLACES, placed

SIDES = ("left", "right", "front", "behind")
# The places where each word holds, and those where people could differ, which are left out.
MEANINGS = {
    "on top of or inside": (("on top", "inside"), ("adrift inside",)),
    "on top of or adrift inside": (("on top", "adrift inside"), ("inside",)),
    "on top of": (("on top",), ()),
    "inside": (("inside", "adrift inside"), ()),
    "over, not touching": (("over",), ()),
    "over or on top of": (("over", "on top"), ()),
    "beneath": (("beneath",), ()),
    "touching a side": (("touching",), ()),
    "far from": (("far",), ()),
    "left of": (("left",), ("far", "touching")),
    "behind": (("behind",), ("far", "touching")),
    "left or right of": (("left", "right"), ("far", "touching")),
    "beside, not touching": (SIDES, ()),
}
LESSONS = ((2, 4, 0), (4, 8, 0), (6, 10, 1))  # examples for, against, and wrongly labelled
TRIALS, SCENES = 40, 40


def measured(draw: random.Random, scales: tuple[float, ...]) -> dict[str, np.ndarray]:
    """Return the facts of many scenes for each place."""
    one, other = np.array([0]), np.array([1])
    return {
        place: np.concatenate(
            [
                Pairs(placed(place, draw, draw.choice(scales)), one, other).facts()
                for _ in range(SCENES)
            ]
        )
        for place in PLACES
    }


def main() -> None:
    """Print, for each meaning, how often the right thing is picked from one in each place."""
    draw = random.Random(0)
    taught, fresh = measured(draw, (1,)), measured(draw, (0.1, 5))
    print(f"{'meaning':28}" + "".join(f"{f'{a}+{b}, {c} wrong':>16}" for a, b, c in LESSONS))
    table = []
    for meaning, (holds, unclear) in MEANINGS.items():
        fails = [place for place in PLACES if place not in (*holds, *unclear)]
        row = []
        for positives, negatives, wrong in LESSONS:
            picked = []
            for _ in range(TRIALS):
                places = [*(holds * positives)[:positives]]
                places += (draw.sample(fails, len(fails)) * 3)[:negatives]
                slips = draw.sample([*holds, *fails], wrong)
                labels = [p in holds for p in places] + [p not in holds for p in slips]
                facts = np.array([draw.choice(taught[place]) for place in places + slips])
                tree = grow_word(facts, np.array(labels))
                scores = {p: tree.score(answers_in(fresh[p]), SCENES) for p in PLACES}
                rival = np.max([scores[place] for place in fails], axis=0)
                picked += [(scores[p] >= 0.5) & (scores[p] > rival + 0.2) for p in holds]
            row.append(np.mean(picked))
        table.append(row)
        print(f"{meaning:28}" + "".join(f"{share:16.0%}" for share in row))
        sys.stdout.flush()
    print(f"{'mean':28}" + "".join(f"{share:16.0%}" for share in np.mean(table, axis=0)))


if __name__ == "__main__":
    main()
