"""Finds the owners of parts that have no parent, such as "Table_leg.002" beside "Table"."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ...bishop.arrays import Bools, Floats, Ints
from .boxes import touching
from .labels import FIXTURES, OWNERS, PARTS, SURE_PARTS, Label

CONTACT = 0.04  # as a share of the part's size
# Without a parent these are things of their own, whatever they are named for.
_FREE = {"shelf", "mirror", "keyboard", "screen", "display", "cable", "tire", "tyre", "key"}
_FREE |= {"cushion", "pillow", "blanket", "sheet"}
_COPY = re.compile(r"\.\d+$")


@dataclass(frozen=True)
class Kin:
    """Parts whose names point to the same kind of owner, and everything of that kind."""

    parts: Ints
    owners: Ints
    words: str  # what the parts make up together, if their names say


def _owner_words(name: Label) -> tuple[str, ...] | None:
    """Return the words for what this is a part of; none for a bare part; None for no part."""
    if name.collision:
        return name.words or None
    if name.head not in PARTS or name.head in _FREE:
        return None
    words = tuple(word for word in name.words[: name.words.index(name.head)] if word not in PARTS)
    if not words:
        return () if name.head in OWNERS else None
    return None if words[-1] in FIXTURES else words


def find_kin(labels: list[Label]) -> list[Kin]:
    """Group rows by what their names alone suggest."""
    rows: defaultdict[int, list[int]] = defaultdict(list)
    for row, name in enumerate(labels):
        rows[id(name)].append(row)
    parts: defaultdict[tuple[bool, tuple[str, ...]], list[int]] = defaultdict(list)
    by_head: defaultdict[str, list[list[int]]] = defaultdict(list)
    for same in rows.values():
        name = labels[same[0]]
        words = _owner_words(name)
        if words is not None:
            parts[bool(words), words or (name.head,)] += same
        if not words and not name.collision:
            by_head[name.head].append(same)
    found = []
    for (named, words), members in sorted(parts.items()):
        owners = [
            row
            for head in (set(words) if named else OWNERS[words[0]])
            for same in by_head.get(head, ())
            if not named or set(words) <= set(labels[same[0]].words)
            for row in same
        ]
        if owners or (named and len(members) > 1):
            found.append(
                Kin(np.sort(members), np.sort(owners).astype(int), " ".join(words) * named)
            )
    return found


def _grown(span: Floats) -> Floats:
    margin = CONTACT * np.linalg.norm(span[:, 3:] - span[:, :3], axis=1, keepdims=True)
    return span + margin * np.array([-1, -1, -1, 1, 1, 1])


def _best(first: Ints, second: Ints, span_a: Floats, span_b: Floats) -> tuple[Ints, Ints]:
    """Keep for each of `first` the one of `second` whose middle is nearest, for its size."""
    a, b = span_a[first], span_b[second]
    offset = np.linalg.norm(a[:, :3] + a[:, 3:] - b[:, :3] - b[:, 3:], axis=1)
    order = np.lexsort((offset / (np.linalg.norm(b[:, 3:] - b[:, :3], axis=1) + 1e-12), first))
    kept = order[np.unique(first[order], return_index=True)[1]]
    return first[kept], second[kept]


def _series(name: str) -> tuple[str, ...]:
    """Return the numbers before a name's last word, which tell "Chair1_leg" from "Chair2_leg"."""
    return tuple(re.findall(r"\d+(?=[\W_]*[^\W\d_]{2})", _COPY.sub("", name)))


def _clusters(count: int, i: Ints, j: Ints) -> Ints:
    """Return for each item the lowest-numbered one that it is linked to, however indirectly."""
    leader = np.arange(count)
    while (leader[i] != leader[j]).any():
        np.minimum.at(leader, leader[i], leader[j])
        leader = leader[leader]
    return leader


def adopt(
    kin: Kin, free: Bools, solid: Bools, span: Floats, names: list[str], labels: list[Label]
) -> tuple[Ints, Ints]:
    """Return stray parts and the row that each belongs to. Only `free` rows are not parts yet."""
    parts, owners = kin.parts[free[kin.parts]], kin.owners[(free & solid)[kin.owners]]
    sizes = np.linalg.norm(span[parts, 3:] - span[parts, :3], axis=1)
    parts = parts[np.argsort(-sizes.round(4), kind="stable")]
    grown, owner = _grown(span[parts]), np.full(len(parts), -1)
    i, j = _best(*touching(grown, span[owners]), grown, span[owners])
    owner[i] = owners[j]
    rest = np.flatnonzero((owner < 0) & solid[parts])
    if kin.words and len(rest):
        # A backrest may touch only another stray part, and the whole may have no object at all.
        series = np.array([hash(_series(names[row])) for row in parts.tolist()])
        i, j = touching(grown[rest], grown)
        linked = (series[rest[i]] == series[j]) & solid[parts[j]]
        i, j = rest[i[linked]], j[linked]
        among = owner[j] < 0
        leader = _clusters(len(parts), i[among], j[among])
        owner[leader[i[~among]]] = owner[j[~among]]
        heads = defaultdict(set)
        for item, lead in zip(parts[rest].tolist(), leader[rest].tolist(), strict=True):
            heads[lead].add(labels[item].head)
        for lead, said in heads.items():
            whole = (len(said) > 1 and said & SURE_PARTS) or said & {"pt", "part"}
            if owner[lead] < 0 and whole:
                owner[lead] = parts[lead]
        owner[rest] = owner[leader[rest]]
    found = (owner >= 0) & (owner != parts)
    return parts[found], owner[found]
