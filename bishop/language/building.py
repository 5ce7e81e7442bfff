"""The meaning of a constituent, built from its parts as the grammar's roles say."""

from collections.abc import Collection
from typing import Any

from .chart import Chart, Edge
from .meaning import Phrase, Term

Features = dict[str, Any]
_JOINED = ("value", "ranks", "noun", "numbers", "terms", "grounds", "also")
_LANDMARKS = ("NP", "DEFINITE")
_IT = Phrase(pronoun="it", said="it")


def _merge(into: Features, features: Any) -> None:
    for key, value in features.items():
        if key in _JOINED:
            into[key] = into.get(key, ()) + value
        elif key == "negated":
            into[key] = into.get(key, False) != value
        else:
            into[key] = value


class Builder:
    """Builds, once each, the meanings of the edges that a reading uses."""

    def __init__(self, chart: Chart, nominal: Collection[str]) -> None:
        self.chart, self.nominal = chart, nominal
        self.built: dict[int, Any] = {}

    def words(self, start: int, end: int) -> str:
        """Return the words of a span."""
        text = " ".join(token.text for token in self.chart.tokens[start:end])
        return text.replace(" 's", "'s").replace(" ,", ",")

    def phrase(self, edge: Edge) -> Phrase:
        """Return the meaning of a nominal edge."""
        if id(edge) not in self.built:
            said = self.words(edge.start, edge.end)
            self.built[id(edge)] = Phrase(**self._features(edge), said=said)
        return self.built[id(edge)]

    def term(self, edge: Edge) -> Term:
        """Return the meaning of a modifying edge. In its words, "{}" stands for the landmarks."""
        if id(edge) not in self.built:
            self.built[id(edge)] = Term(**self._features(edge), said=self._template(edge))
        return self.built[id(edge)]

    def _template(self, edge: Edge) -> str:
        if not edge.parts:
            return self.words(edge.start, edge.end)
        return " ".join(
            "{}" if part.entry.category in _LANDMARKS and not role else self._template(part)
            for part, role in zip(edge.parts, edge.roles, strict=True)
        ).replace(" 's", "'s")

    def _features(self, edge: Edge) -> Features:
        features: Features = {}
        nominal = edge.entry.category in self.nominal
        for part, role in zip(edge.parts, edge.roles, strict=True):
            _merge(features, self._placed(part, role, nominal))
        _merge(features, edge.entry.features)
        return features

    def _placed(self, part: Edge, role: str, in_phrase: bool) -> Features:
        """Return what a part adds to the phrase or the term that holds it."""
        category = part.entry.category
        if role == "drop":
            return {}
        if role == "also":
            return {"also": (self.term(part)._replace(said=""),)}
        if role == "earlier":
            earlier = self._features(part)
            return {"ranks": (*earlier.get("ranks", ()), earlier["rank"])}
        if role == "landmark":
            return {"grounds": (_IT,)}
        if role == "whole":
            whole = _IT if category == "ITS" else self.phrase(part)
            return {"terms": (Term("of", grounds=(whole,)),)}
        if role == "holding":
            return {"terms": (Term(value=("with",), grounds=(self.phrase(part),), inverse=True),)}
        if role == "members":
            features = self._features(part)
            features.pop("plural", None)
            if "count" in features:
                features["size"] = features.pop("count")
            return features
        if in_phrase and category == "PRE":
            return {"terms": (self.term(part),)}
        if not in_phrase and category in _LANDMARKS:
            return {"grounds": (self.phrase(part),)}
        return self._features(part)
