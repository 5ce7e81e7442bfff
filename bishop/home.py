"""Where the user's own data lives."""

import os
from pathlib import Path


def user_home(default: Path | None = None) -> Path:
    """Return `$BISHOP_HOME`, else `default` (the extension's folder), else the platform's."""
    if chosen := os.environ.get("BISHOP_HOME"):
        return Path(chosen)
    if default is not None:
        return default
    import platformdirs

    return platformdirs.user_data_path("bishop_voice", appauthor=False)
