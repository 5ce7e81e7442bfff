"""Simple models made from solids, for everyday things that the named models lack or stint.

They include plain walls, floors and blocks, so that those are not taken for doors and fridges.
"""

from functools import cache

from ...form import joined
from ..examples import MADE, Specimen
from . import fittings, outdoors, props
from .kit import MAKERS, Dice

__all__ = ["fittings", "made_specimens", "outdoors", "props"]  # importing lists their makers

EACH = 4  # models from each maker


@cache
def made_specimens() -> tuple[Specimen, ...]:
    """Return the same models every time."""
    return tuple(
        Specimen(MADE, f"{qualifier} {noun} {at}", noun, joined(maker(Dice([*noun.encode(), at]))))
        for noun, qualifier, maker in MAKERS
        for at in range(EACH)
    )
