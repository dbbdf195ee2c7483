"""Completes a release: the six archives, each channel's files, the install scripts, one checksum list."""

from pathlib import Path

from betools_installer.fetch.source import ATTESTATION, CHECKSUMS
from betools_installer.origin import DEFAULT_SOURCE
from betools_installer.target import Target
from release.archive import write_checksums
from release.channels.listing import listing
from release.channels.mcpb import write_bundle
from release.channels.pypi import build_packages
from release.channels.registry import write_entry
from release.channels.skill import write_skill
from release.project import ROOT, ReleaseError

TARGETS = [Target(system, arch) for system in ("darwin", "linux", "windows") for arch in ("amd64", "arm64")]
ARCHIVES = [target.archives[0] for target in TARGETS]
INSTALL_SCRIPTS = ("install.sh", "install.ps1")


def assemble(folder: Path) -> None:
    """Add the rest of the release to a folder that holds the archives."""
    missing = [name for name in ARCHIVES if not (folder / name).is_file()]
    if missing:
        raise ReleaseError(f"{folder} lacks {', '.join(missing)}. Build each on its own platform.")
    project = listing()
    build_packages(folder, project)
    write_skill(folder)
    write_entry(folder, [write_bundle(folder, target, project) for target in TARGETS], project)
    for name in INSTALL_SCRIPTS:
        # A fork's scripts then install the fork.
        script = (ROOT / "installer" / name).read_bytes()
        releases = f"{project.repository_url}/releases"
        (folder / name).write_bytes(script.replace(DEFAULT_SOURCE.encode(), releases.encode()))
    write_checksums(folder, (path for path in folder.iterdir() if path.name not in (CHECKSUMS, ATTESTATION)))
