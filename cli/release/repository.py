"""A static extension repository: any web server or shared folder then serves updates."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from .archive import manifest
from .wheels import Target


def write_index(zips: Mapping[Target, Path], folder: Path) -> Path:
    """Write the listing that Blender reads, for zips that lie in `folder`."""
    entries = []
    for target, path in zips.items():
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        entries.append(
            manifest(target)
            | {
                "python_versions": [target.python],
                "archive_url": f"./{path.name}",
                "archive_size": path.stat().st_size,
                "archive_hash": f"sha256:{digest}",
            }
        )
    index = folder / "index.json"
    listing = {"version": "v1", "blocklist": [], "data": entries}
    index.write_text(json.dumps(listing, indent=2) + "\n", encoding="utf-8")
    return index
