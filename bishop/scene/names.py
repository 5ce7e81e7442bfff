"""The words that things answer to."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..arrays import Ints

_BORDER = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[\d_\W]+")
_DIGITS = "0123456789"


def fold(text: str) -> str:
    """Return text in the one form in which names and speech are compared."""
    return unicodedata.normalize("NFKC", text).casefold()


@lru_cache(maxsize=65536)
def name_words(name: str) -> tuple[str, ...]:
    """Split a name into words: "IKEA_lowTable.001" gives ikea, low, table."""
    return tuple(fold(word) for word in _BORDER.split(unicodedata.normalize("NFC", name)) if word)


def name_numbers(name: str) -> tuple[int, ...]:
    """Return the numbers in a name: "Table_2.001" gives 2 and 1."""
    return tuple(int(digits) for digits in re.findall(r"\d{1,9}", name))


def _group(texts: Sequence[str]) -> dict[tuple[str, ...], Ints]:
    """Group rows by their words. Numbered copies share a stem, which is split only once."""
    stems: defaultdict[str, list[int]] = defaultdict(list)
    for row, text in enumerate(texts):
        stems[text.rstrip(_DIGITS)].append(row)
    groups: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for stem, rows in stems.items():
        if words := name_words(stem):
            groups[words] += rows
    return {words: np.array(rows) for words, rows in groups.items()}


@dataclass(frozen=True, eq=False)
class Names:
    """A name, a kind and hints for each row.

    Indexing them is the costly part of a snapshot, so successive snapshots share one `Names`
    until a name changes.
    """

    names: Sequence[str]  # as Blender shows them
    kinds: Sequence[str]  # what it is, whatever its name: "cone", "area light", "camera", or ""
    hints: Sequence[str]  # weaker evidence: names of its data, materials and collections, or ""

    @cached_property
    def by_name(self) -> dict[tuple[str, ...], Ints]:
        """Rows, grouped by the words of their name."""
        return _group(self.names)

    @cached_property
    def by_kind(self) -> dict[tuple[str, ...], Ints]:
        """Rows, grouped by the words of their kind."""
        return _group(self.kinds)

    @cached_property
    def by_hint(self) -> dict[tuple[str, ...], Ints]:
        """Rows, grouped by the words of their hints."""
        return _group(self.hints)

    @cached_property
    def words(self) -> frozenset[str]:
        """Each word of a name or a kind."""
        return frozenset(word for words in (*self.by_name, *self.by_kind) for word in words)
