"""Text, typed or recognised, as a list of words."""

import re

from ..scene.names import fold

STOP, COMMA = ".", ","

_CONTRACTIONS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"[\u2018\u2019\u02bc`]", "'"),
        (r"\u2212", "-"),
        (r"\b(?:can'?t|cannot)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"\b(do|does|did|is|are|was|were|has|have|should|would|could|must|need)n'?t\b", r"\1 not"),
        (r"\blet'?s\b", "let us"),
        (r"\b(it|that|there|what|which|who|here|where|how)'s\b", r"\1 is"),
        (r"\b(that|there|what)s\b", r"\1 is"),
        (r"'re\b", " are"),
        (r"'ll\b", " will"),
        (r"'ve\b", " have"),
        (r"\bi'm\b", "i am"),
        (r"\b(i|you|we|they)'d\b", r"\1 would"),
        (r"%", " percent "),
        (r"°", " degrees "),
        (r"&", " and "),
        (r"#", " number "),
        (r"(?<=\d),(?=\d{3}\b)", ""),
        (r"(?<=\d),(?=\d{1,2}\b)", "."),
    ]
]
_TOKEN = re.compile(
    r"""[0-9]+(?:st|nd|rd|th)\b
      | (?<![\w.])-?(?:[0-9]*\.[0-9]+|[0-9]+(?:/[0-9]+)?)  # a number, not the tail of "Cube.003"
      | [0-9]+
      | (?<=\w)'s\b
      | [^\W\d_]+
      | (?P<stop>[.!?;](?!\w))
      | (?P<comma>[,:()\u2013\u2014]|\s-+\s)""",
    re.VERBOSE,
)


def tokenize(text: str, marks: bool = False) -> list[str]:
    """Return lower-case words and numbers; with `marks`, also "." and "," for punctuation."""
    text = fold(text)
    for pattern, replacement in _CONTRACTIONS:
        text = pattern.sub(replacement, text)
    tokens: list[str] = []
    for match in _TOKEN.finditer(text):
        if not match.lastgroup:
            tokens.append(match.group())
        elif marks and tokens and tokens[-1] not in (STOP, COMMA):
            tokens.append(STOP if match.lastgroup == "stop" else COMMA)
    return tokens
