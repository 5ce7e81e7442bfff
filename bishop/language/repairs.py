"""Self-repairs: "the left, no, the right bookcase" is "the right bookcase"."""

from .lookup import Token
from .tokens import COMMA, STOP

# A repair replaces an earlier word of its own sort.
_SORTS = {
    "COLOUR": "colour", "SHADE": "shade", "ORD": "ordinal", "DIR": "place", "EXTREME": "place",
    "NEAREST": "place", "FARTHEST": "place", "COMPARATIVE": "place", "ADJ": "quality",
    "REL": "relation", "NUM": "number", "GROUP": "noun", "NOUN": "noun",
}  # fmt: skip
_NOMINAL = ("colour", "shade", "ordinal", "place", "quality", "number", "noun")


def _sort(token: Token) -> str:
    if token.is_a("ONE", "DET"):
        return ""
    return next((_SORTS[e.category] for e in token.entries if e.category in _SORTS), "")


def _last(tokens: list[Token], sort: str) -> int | None:
    return next((at for at in reversed(range(len(tokens))) if _sort(tokens[at]) == sort), None)


def _phrase_start(tokens: list[Token], at: int) -> int:
    while (
        at
        and not tokens[at].is_a("DET")
        and (tokens[at - 1].is_a("DET", "OTHER") or _sort(tokens[at - 1]) in _NOMINAL)
    ):
        at -= 1
    return at


def _mend(before: list[Token], after: list[Token]) -> list[Token]:
    content = [token for token in after if _sort(token)]
    if not content:
        return before + after
    if after[0].is_a("REL", "LOC"):  # "behind the sofa, no, on the left"
        starts = [at for at, token in enumerate(before) if token.is_a("REL", "LOC")]
        if starts and len(after) == 1:
            return before[: starts[-1]] + after + before[starts[-1] + 1 :]
        return before[: starts[-1] if starts else None] + after
    places = [_last(before, _sort(token)) for token in content]
    if all(_sort(token) in _NOMINAL or token.is_a("DET", "ONE") for token in after):
        names_afresh = after[0].is_a("DET") and _sort(content[-1]) == "noun"
        finished = any(_sort(token) == "noun" or token.is_a("ONE") for token in before)
        if finished and not names_afresh and None not in places:  # "the red cube, no, the blue one"
            swaps = dict(zip(places, content, strict=True))
            return [swaps.get(at, token) for at, token in enumerate(before)]
    anchor = next((place for place in places if place is not None), len(before) - 1)
    start = _phrase_start(before, anchor) if after[0].is_a("DET") else anchor
    noun = next((token for token in before[start:] if _sort(token) == "noun"), None)
    one = next((at for at, token in enumerate(after) if token.is_a("ONE")), None)
    if noun is not None and one is not None and "noun" not in map(_sort, after[:one]):
        after = [*after[:one], noun, *after[one + 1 :]]
    return before[:start] + after


def repaired(tokens: list[Token]) -> list[Token]:
    """Return the tokens with each repair put in the place of what it takes back."""
    pieces: list[list[Token]] = [[]]
    for token in tokens:
        if token.is_a("REPAIR"):
            pieces.append([])
        else:
            pieces[-1].append(token)
    result: list[Token] = []
    for piece in pieces:
        while piece and piece[-1].text in (STOP, COMMA):
            piece.pop()
        while piece and piece[0].text in (STOP, COMMA):
            piece.pop(0)
        result = _mend(result, piece) if result else piece
    return result
