"""Hearing the name that the user has given Bishop."""

import re
from difflib import SequenceMatcher

_GREETING = re.compile(r"\W*(?:(?:hey|hi|ok|okay|um|uh|so)\b\W*)*", re.IGNORECASE)
_LIKENESS = 0.75  # a recogniser spells a name as it pleases: Jarvis, Jervis


def addressed(text: str, name: str) -> str | None:
    """Return what follows the name at the start of `text`, or None if it does not start so."""
    wanted = re.sub(r"\W", "", name.casefold())
    greeting = _GREETING.match(text)
    if not wanted or not greeting:
        return None
    for start in (0, greeting.end()):
        said, endings = "", []
        for word in list(re.finditer(r"(\w+)\W*", text[start:]))[: len(name.split()) + 1]:
            said += word[1].casefold()
            endings.append((SequenceMatcher(None, said, wanted).ratio(), -word.end()))
        likeness, end = max(endings, default=(0.0, 0))
        if likeness >= _LIKENESS:
            return text[start - end :]
    return None
