"""Zip files that depend on nothing but their members."""

import stat
import time
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from release.project import BUILD_TIME

_UNIX = 3


def write_zip(path: Path, members: Iterable[tuple[str, int, bytes]]) -> None:
    """Write a zip file. Each member is a name, a mode and the content."""
    with ZipFile(path, "w") as zipped:
        for name, mode, content in members:
            entry = ZipInfo(name, time.gmtime(BUILD_TIME)[:6])
            entry.create_system, entry.external_attr = _UNIX, (stat.S_IFREG | mode) << 16
            zipped.writestr(entry, content, ZIP_DEFLATED)
