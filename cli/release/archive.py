"""One extension zip: the code, its wheels, its models and their licences."""

import json
import tempfile
import tomllib
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...speech.models import ADAPTER
from .licences import notices
from .models import model_files
from .wheels import Target, fetch_wheels

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ("bishop", "blender_addon", "lexicon", "speech")
LARGEST = 160_000_000  # bytes


def manifest(target: Target) -> dict[str, Any]:
    """Return the manifest for one target, wheels aside."""
    fields = tomllib.loads((ROOT / "blender_manifest.toml").read_text(encoding="utf-8"))
    fields["platforms"] = [target.platform]
    if target.python == "3.11":
        fields["blender_version_max"] = "5.1.0"  # the first on Python 3.13; exclusive
    else:
        # Linux distributions pair older Blenders with a newer Python. From 4.3, Blender picks
        # from a repository by the version of Python.
        fields["blender_version_min"] = "4.3.0"
    return fields


def build_zip(target: Target, folder: Path, *, squeeze: bool = True) -> Path:
    """Write the target's zip into `folder`. Without `squeeze` it is larger, but made at once."""
    wheels = fetch_wheels(target)
    fields = manifest(target) | {"wheels": [f"./wheels/{wheel.name}" for wheel in wheels]}
    files = dict(_own_files()) | model_files() | {f"wheels/{w.name}": w for w in wheels}
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{fields['id']}-{fields['version']}-{target.platform}-py{target.python}.zip"
    method = zipfile.ZIP_DEFLATED if squeeze else zipfile.ZIP_STORED
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as scratch:
        draft = Path(scratch, path.name)
        with zipfile.ZipFile(draft, "w", method, strict_timestamps=False) as archive:
            archive.writestr("blender_manifest.toml", _toml(fields))
            for name, text in notices(wheels).items():
                archive.writestr(f"licences/{name}", text)
            for name, source in files.items():
                archive.write(source, name)
        if squeeze and (size := draft.stat().st_size) > LARGEST:
            raise ValueError(
                f"{path.name} would be {size / 1e6:.0f} MB, over the limit of {LARGEST / 1e6:.0f}."
            )
        draft.replace(path)
    return path


def _own_files() -> Iterator[tuple[str, Path]]:
    found = [ROOT / "__init__.py", ROOT / "LICENSE"]
    for package in PACKAGES:
        found += sorted((ROOT / package).rglob("*"))
    for path in found:
        name = path.relative_to(ROOT)
        is_wanted = path.is_file() and path != ADAPTER  # which the converted model already holds
        if is_wanted and not any(p.startswith((".", "__pycache__")) for p in name.parts):
            yield name.as_posix(), path


def _toml(fields: dict[str, Any]) -> str:
    """Write strings, lists of strings and tables of those, all of which JSON spells as TOML."""
    plain = [f"{k} = {json.dumps(v)}\n" for k, v in fields.items() if not isinstance(v, dict)]
    tables = [f"\n[{k}]\n{_toml(v)}" for k, v in fields.items() if isinstance(v, dict)]
    return "".join(plain + tables)
