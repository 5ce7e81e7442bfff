"""Colour names, and the samples that say what they look like."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .additions import Additions

Rgb = tuple[float, float, float]
_SHADES = ("dark", "light", "pale", "deep", "bright", "pastel", "vivid", "very")


@dataclass(frozen=True, eq=False)
class Palette:
    """The colour survey, sorted under the basic colour words."""

    rgb: Mapping[str, Rgb]  # every name
    basic: tuple[str, ...]
    samples: Mapping[str, list[Rgb]]  # for each basic word
    family: Mapping[str, str]  # the basic word that a name falls under
    spoken: Mapping[str, str]  # the wordings that a description may use, to their names


def _rgb(code: str) -> Rgb:
    red, green, blue = (value / 255 for value in bytes.fromhex(code[1:]))
    return red, green, blue


def load_palette(data: Mapping[str, Any], survey: Path, additions: Additions) -> Palette:
    """Index the survey by the contents of colours.toml, and add the user's own colours."""
    rows = (line.split("\t") for line in survey.read_text("utf-8").splitlines()[1:])
    rgb = {name: _rgb(code) for name, code in rows}
    heads = {word: word for word in data["basic"]} | data["named"]
    family = {name: heads[name.split()[-1]] for name in rgb if name.split()[-1] in heads}
    samples = {
        word: [_rgb(code) for code in data["samples"].get(word, [])] for word in data["basic"]
    }
    for name, word in family.items():
        samples[word].append(rgb[name])
    # Shades are composed by the grammar. Two basic words are two colours, with a lost "and".
    plain = [n for n in family if n.replace(" ", "").isalpha() and not n.startswith(_SHADES)]
    spoken = {n: n for n in plain if n in heads or n.split()[0] not in data["basic"]}
    spoken |= data["spellings"] | {name: name for name in additions.colours}
    rgb |= {name: _rgb(code) for name, code in additions.colours.items()}
    family = {name: word for name, word in family.items() if name not in additions.colours}
    return Palette(rgb, tuple(data["basic"]), samples, family, spoken)
