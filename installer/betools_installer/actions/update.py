"""Updating: an install from the recorded source, made only if it is newer."""

import tempfile
from pathlib import Path

from betools_installer.actions.report import report
from betools_installer.actions.staging import stage, usual_source
from betools_installer.errors import disk_errors
from betools_installer.fetch.choosing import source_at
from betools_installer.folder.choosing import installed_folder
from betools_installer.folder.layout import InstallFolder
from betools_installer.folder.prune import changing
from betools_installer.folder.receipt import Build
from betools_installer.folder.switch import switch_to
from betools_installer.paths import StrPath
from betools_installer.results import Progress, Updated
from betools_installer.verify.gate import admit
from betools_installer.verify.release import Release, Request
from betools_installer.versions import is_newer


def update(
    *, directory: StrPath | None = None, check_only: bool = False, progress: Progress | None = None
) -> Updated:
    """Installs the latest release from the install's own source, if that release is newer."""
    folder = installed_folder(directory)
    current = _running_build(folder)
    release = admit(Request(source_at(folder.receipt.source or usual_source(folder)), folder.target))
    latest = _version_of(release, current, folder)
    changed = False
    if is_newer(latest, current.version) and not check_only:
        with changing(folder):
            # Another update may have had its turn meanwhile.
            current = _running_build(folder)
            if is_newer(latest, current.version):
                current, changed = stage(folder, release, release.source, progress), True
                switch_to(folder, current)
    result = report(folder, current, changed=changed)
    return Updated(**vars(result), latest=latest, update_available=is_newer(latest, current.version))


def _running_build(folder: InstallFolder) -> Build:
    with disk_errors(folder.path):
        folder.take_over()
    return folder.require_current()


def _version_of(release: Release, current: Build, folder: InstallFolder) -> str:
    if release.tag:
        return release.tag.removeprefix("v")
    if release.sha256 == current.sha256:
        return current.version
    # Without a tag only the program can tell. It is asked elsewhere, since a check changes nothing here.
    with disk_errors(Path(tempfile.gettempdir())), tempfile.TemporaryDirectory() as elsewhere:
        return stage(InstallFolder(Path(elsewhere), folder.target), release, release.source, None).version
