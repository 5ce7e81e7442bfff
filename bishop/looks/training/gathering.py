"""All the examples that training uses, and a file to keep them in between experiments."""

import json
import zipfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from ..encoder import EDITION, Encoder
from .examples import MADE, Example, Mention, Specimen, alone, paired
from .made import made_specimens

VERSION = 1


def gather(
    specimens: Sequence[Specimen],
    encoder: Encoder,
    shown: Callable[[list[Specimen]], Iterable[Specimen]] = iter,
) -> list[Example]:
    """Draw and encode the named models and the made ones. `shown` may add a progress bar."""
    examples: list[Example] = []
    for specimen in shown([*specimens, *made_specimens()]):
        examples += alone(specimen, encoder)
        if specimen.author != MADE:
            examples += paired(specimen, specimens, encoder)
    return examples


def save_examples(examples: Sequence[Example], path: Path) -> None:
    """Write examples, so that another run need not draw them again."""
    labels = [(e.author, e.figure, e.variation, e.angle, e.relation, e.ground) for e in examples]
    with path.open("wb") as file:
        vectors = np.array([example.vector for example in examples], np.float32)
        np.savez(file, vectors=vectors, labels=json.dumps([VERSION, EDITION, labels]).encode())


def read_examples(path: Path) -> list[Example]:
    """Read what `save_examples` wrote."""

    def mention(noun: str, qualifiers: list[str], adjectives: list[str]) -> Mention:
        return Mention(noun, tuple(qualifiers), tuple(adjectives))

    try:
        with np.load(path) as stored:
            *version, labels = json.loads(stored["labels"].item())
            if version != [VERSION, EDITION]:
                raise ValueError("it is of another version")
            return [
                Example(
                    author,
                    vector,
                    mention(*figure),
                    how,
                    angle,
                    relation,
                    ground and mention(*ground),
                )
                for vector, (author, figure, how, angle, relation, ground) in zip(
                    stored["vectors"], labels, strict=True
                )
            ]
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"{path} holds no usable examples ({error}). Name another file."
        ) from error
