"""Paths that come from outside: from a user, an archive or a receipt."""

import os
from pathlib import Path

from betools_installer.errors import InstallError
from betools_installer.target import PROGRAM

StrPath = str | os.PathLike[str]


def absolute(path: StrPath) -> Path:
    text = os.fspath(path)
    if not text or "\0" in text:
        raise InstallError("invalid", "path.invalid", path=repr(text))
    # Agents often start programs without a shell, which leaves `~` to us.
    return Path(os.path.abspath(os.path.expanduser(text)))


def is_safe_name(name: str) -> bool:
    """Whether a relative path stays inside a folder on every system, and clear of the installer's state."""
    return (
        all(part.rstrip(". ") and len(part) <= 255 for part in name.split("/"))
        and name.isprintable()
        and not {"\\", ":"} & set(name)
        and not name.lower().startswith(f".{PROGRAM}")
    )
