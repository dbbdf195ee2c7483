"""Paths that come from outside: from a user, an archive, a receipt or the system."""

import os
from pathlib import Path

import platformdirs

from betools_installer.errors import InstallError
from betools_installer.target import PROGRAM

StrPath = str | os.PathLike[str]


def absolute(path: StrPath) -> Path:
    text = os.fspath(path)
    if not text or "\0" in text:
        raise InstallError("invalid", "path.invalid", path=repr(text))
    # Agents often start programs without a shell, which leaves `~` to us.
    return Path(os.path.abspath(os.path.expanduser(text)))


def trust_cache() -> Path:
    """Return the folder for what was fetched from Sigstore. All of a user's installs share it."""
    return platformdirs.user_cache_path(PROGRAM, appauthor=False, opinion=False) / "sigstore"


def is_safe_name(name: str) -> bool:
    """Tell whether a relative path stays inside a folder on every system, and out of our own state."""
    return (
        all(part.rstrip(". ") and len(part) <= 255 for part in name.split("/"))
        and name.isprintable()
        and not {"\\", ":"} & set(name)
        and not name.lower().startswith(f".{PROGRAM}")
    )
