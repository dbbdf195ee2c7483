"""SHA-256 digests: of files, and as users give them."""

import hashlib
import re
from pathlib import Path

from betools_installer.errors import InstallError

DIGEST_PATTERN = "[0-9A-Fa-f]{64}"


def digest_of(path: Path) -> str | None:
    """Hash a file. Return None if `path` is not a readable file."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except PermissionError:
        return None


def digest_from(text: str) -> str:
    # GitHub's release pages show digests with this prefix.
    digest = text.strip().lower().removeprefix("sha256:")
    if not re.fullmatch(DIGEST_PATTERN, digest):
        raise InstallError("invalid", "checksum.bad_pin", value=text)
    return digest
