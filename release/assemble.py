"""Completes a release: the six archives, the Python packages, the install scripts, one checksum list."""

import sys
from pathlib import Path

from release.archive import CHECKSUMS, write_checksums
from release.project import PROGRAM, ROOT, ReleaseError, run, version, workflow_releases

ARCHIVES = [
    f"{PROGRAM}-{system}-{arch}.tar.gz"
    for system in ("darwin", "linux", "windows")
    for arch in ("amd64", "arm64")
]
INSTALL_SCRIPTS = ("install.sh", "install.ps1")


def check_tag(tag: str) -> None:
    if tag != f"v{version()}":
        raise ReleaseError(
            f"The tag is {tag} but the version is {version()}. "
            f"Tag this commit v{version()}, or change server/betools/_version.py."
        )


def assemble(folder: Path) -> None:
    """Adds the rest of the release to a folder that holds the archives."""
    # Not at the top: the other steps start on a Python without the project.
    from betools_installer.origin import DEFAULT_SOURCE

    missing = [name for name in ARCHIVES if not (folder / name).is_file()]
    if missing:
        raise ReleaseError(f"{folder} lacks {', '.join(missing)}. Build each on its own platform.")
    build_packages(folder)
    for name in INSTALL_SCRIPTS:
        # A fork's scripts then install the fork.
        script = (ROOT / "installer" / name).read_bytes()
        (folder / name).write_bytes(
            script.replace(DEFAULT_SOURCE.encode(), (workflow_releases() or DEFAULT_SOURCE).encode())
        )
    write_checksums(folder, (path for path in folder.iterdir() if path.name != CHECKSUMS))


def build_packages(folder: Path) -> None:
    """Writes the sdist, and the wheel made from it. Without isolation, the pinned backend is used."""
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder.resolve())
