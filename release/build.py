"""From the checkout to this machine's archive."""

import sqlite3
import tempfile
from pathlib import Path

from packaging.version import Version

from betools.state.sqlite_versions import has_wal_fault
from betools_installer.errors import InstallError
from betools_installer.target import this_target
from release import elf
from release.archive import pack, write_checksums
from release.freeze import freeze
from release.project import BUILD_TIME, ReleaseError, run, version


def build(out: Path, oldest_glibc: str | None = None, *, publishable: bool = False) -> Path:
    """Write the archive and checksums.txt into `out`, and return the archive."""
    if publishable:
        require_sound_sqlite()
    out.mkdir(parents=True, exist_ok=True)
    try:
        archive = out / this_target().archives[0]
    except InstallError as error:
        raise ReleaseError(str(error)) from None
    with tempfile.TemporaryDirectory() as work_folder:
        executable = freeze(Path(work_folder))
        reported = run(executable, "--version").strip()
        if reported != version():
            raise ReleaseError(f"The frozen program reports version {reported!r}, not {version()}.")
        if oldest_glibc:
            elf.check_glibc(executable.parent, Version(oldest_glibc))
        pack(executable.parent, archive, BUILD_TIME)
    write_checksums(out, [archive])
    return archive


def require_sound_sqlite() -> None:
    """Check this Python's SQLite, which is the one that the frozen program ships."""
    if has_wal_fault(sqlite3.sqlite_version_info):
        raise ReleaseError(
            f"This Python has SQLite {sqlite3.sqlite_version}, whose write-ahead log can lose data. "
            "Publish only a build from a Python with SQLite 3.51.3 or newer."
        )
