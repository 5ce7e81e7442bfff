"""The user's own words, from `lexicon.toml` in their data folder."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

VERSION = 1
MAX_BYTES = 2**20
MAX_WORDS = 6
TABLES = ("same", "kinds", "phrases", "colours")


@dataclass(frozen=True)
class Additions:
    """Each table maps words, in lower case, to what they mean."""

    path: Path | None = None
    same: Mapping[str, list[str]] = field(default_factory=dict)  # nouns for one thing
    kinds: Mapping[str, list[str]] = field(default_factory=dict)  # a wider noun, narrower ones
    phrases: Mapping[str, str] = field(default_factory=dict)  # a new phrase, a known one
    colours: Mapping[str, str] = field(default_factory=dict)  # a name, "#rrggbb"


def _words(text: Any, place: str) -> str:
    words = re.findall(r"[^\W_]+", text.casefold()) if isinstance(text, str) else []
    if not 0 < len(words) <= MAX_WORDS:
        raise ValueError(f"{place}: {text!r:.60} should be one to {MAX_WORDS} words, in quotes.")
    return " ".join(words)


def _list(value: Any, place: str) -> list[str]:
    items = value.rstrip(", ").split(",") if isinstance(value, str) else value
    return [_words(item, place) for item in (items if isinstance(items, list) else [items])]


def _colour(value: Any, place: str) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"#?[0-9a-fA-F]{6}", value.strip()):
        raise ValueError(f'{place}: {value!r:.60} should be a colour like "#ff8800".')
    return "#" + value.strip().lstrip("#")


def read_additions(path: Path) -> Additions:
    """Read and check the user's file. A fault raises ValueError, naming its place."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is larger than {MAX_BYTES >> 20} MB.")
    try:
        data = tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not valid TOML: {error}") from None
    if (version := data.pop("version", VERSION)) != VERSION:
        raise ValueError(f"{path} has version {version!r}, and this Bishop reads {VERSION}.")
    readers = dict(zip(TABLES, (_list, _list, _words, _colour), strict=True))
    tables: dict[str, Any] = {}
    for name, table in data.items():
        if name not in readers or not isinstance(table, dict):
            raise ValueError(f"{path}: {name!r} is not one of the tables {', '.join(TABLES)}.")
        place = f"{path}, [{name}]"
        tables[name] = {_words(key, place): readers[name](v, place) for key, v in table.items()}
    return Additions(path, **tables)
