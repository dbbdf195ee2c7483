"""From the checkout to this machine's archive."""

import tempfile
from pathlib import Path

from packaging.version import Version

from betools_installer.errors import InstallError
from betools_installer.target import this_target
from release import elf
from release.archive import pack, write_checksums
from release.freeze import freeze
from release.project import BUILD_TIME, ReleaseError, run, version


def build(out: Path, oldest_glibc: str | None = None) -> Path:
    """Writes the archive and checksums.txt into `out`, and returns the archive."""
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
