"""A reading in plain words, with the landmarks that it used."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..language.meaning import Phrase, Term
from .concept import Concept, Link

MOST_NAMED = 3


@dataclass(frozen=True)
class Explanation:
    """How one referent came to be chosen."""

    said: str  # the words that were used, in their order of attachment
    reading: str  # the same, with each landmark's name
    landmarks: tuple[int, ...]
    relations: tuple[tuple[str, int, int], ...]
    failure: str
    unmet: tuple[str, ...]
    by_looks: bool

    @classmethod
    def joining(cls, parts: Sequence["Explanation"]) -> "Explanation":
        """Return the explanation of "this and that"."""
        return cls(
            " and ".join(part.said for part in parts),
            " and ".join(part.reading for part in parts),
            tuple(row for part in parts for row in part.landmarks),
            tuple(relation for part in parts for relation in part.relations),
            next((part.failure for part in parts if part.failure), ""),
            tuple(word for part in parts for word in part.unmet),
            any(part.by_looks for part in parts),
        )


def _followed(concept: Concept, index: int, frame: int) -> Iterator[tuple[int, Link, int]]:
    """Yield (figure's row, link, ground's index) for each landmark behind one referent."""
    row = int(concept.referents.members(index)[0])
    for link in concept.links:
        ground = int(link.index[min(frame, len(link.index) - 1), index])
        if 0 <= ground < len(link.ground):
            yield row, link, ground
            yield from _followed(link.ground, ground, frame)
    if (members := concept.members) is not None:
        yield from _followed(members, int((members.referents.rows == row).argmax()), frame)


def _words(phrase: Phrase, names: Mapping[Term, str]) -> str:
    text = phrase.said or "the one"
    for count, term in enumerate(term for term in phrase.terms if term.late and term.said):
        grounds = " and ".join(_words(ground, names) for ground in term.grounds)
        text += ("," if count else "") + " " + term.said.replace("{}", grounds)
        text += f" ({names[term]})" if term in names else ""
    return text


def explain(phrase: Phrase, concept: Concept, index: int, frame: int) -> Explanation:
    """Return the account of one of a concept's referents, in one frame of reference."""
    scene, concepts = concept.referents.scene, [concept]
    used: dict[Term, dict[int, None]] = {}
    relations = []
    for row, link, ground in _followed(concept, index, frame):
        concepts.append(link.ground)
        if link.term.negated:
            continue
        rows = link.ground.referents.members(ground).tolist()
        used.setdefault(link.term, {}).update(dict.fromkeys(rows))
        if link.sense:
            figure, other = (rows[0], row) if link.term.inverse else (row, rows[0])
            relations.append((link.sense, figure, other))
    names = {
        term: ", ".join(map(scene.name, rows)) if len(rows) <= MOST_NAMED else f"{len(rows)} things"
        for term, rows in used.items()
    }
    return Explanation(
        said=_words(phrase, {}),
        reading=_words(phrase, names),
        landmarks=tuple(dict.fromkeys(row for rows in used.values() for row in rows)),
        relations=tuple(dict.fromkeys(relations)),
        failure=concept.failure,
        unmet=tuple(dict.fromkeys(word for one in concepts for word in one.unmet)),
        by_looks=any(one.by_looks for one in concepts),
    )
