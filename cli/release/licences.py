"""The licences of other people's work that ships inside a zip."""

import email
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

TEXTS = Path(__file__).with_name("texts")
_LICENCE_FILE = re.compile(r"(^|/)(licen[cs]e|copying|notice|thirdpartynotices)[^/]*$", re.I)


def notices(wheels: Sequence[Path]) -> dict[str, bytes]:
    """Return the files of the zip's `licences` folder, by name."""
    files = {path.name: path.read_bytes() for path in sorted(TEXTS.iterdir())}
    rows = []
    for wheel in wheels:
        with zipfile.ZipFile(wheel) as archive:
            names = archive.namelist()
            place = next(name for name in names if name.endswith(".dist-info/METADATA"))
            about = email.message_from_bytes(archive.read(place))
            texts = {
                f"{about['Name']}/{name.replace('/', '_')}": archive.read(name)
                for name in names
                if _LICENCE_FILE.search(name) and not name.endswith((".py", ".pyi"))
            }
        files |= texts
        where = f"{about['Name']}/" if texts else "see the table above"
        rows.append(f"| {about['Name']} | {about['Version']} | {where} |\n")
    files["README.md"] += "".join(rows).encode()
    return files
