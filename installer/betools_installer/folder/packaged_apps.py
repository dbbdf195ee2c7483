"""Windows gives a packaged app, such as Claude Desktop or the store's Python, a private `%LOCALAPPDATA%`.

A folder that the app or its children make there really lies under `Packages\\NAME\\LocalCache`.
Other programs find it only by that real path.
"""

import os
import re
from pathlib import Path

_PRIVATE = re.compile(r"/Packages/([^/]+)/LocalCache/", re.IGNORECASE)


def owning_app(path: Path) -> str | None:
    """Return the package in whose private storage `path` lies, if any."""
    match = _PRIVATE.search(path.as_posix())
    return match[1] if match else None


def as_others_see_it(path: Path) -> Path:
    """Undo that redirection. Any other link or junction in `path` stays as the user gave it."""
    real = Path(os.path.realpath(path))
    return real if owning_app(real) else path
