"""Updating: an install from the recorded source, made only if it is newer."""

import tempfile
from pathlib import Path

from betools_installer.actions.report import report
from betools_installer.actions.request import record_signer, request_for
from betools_installer.actions.staging import stage
from betools_installer.errors import disk_errors
from betools_installer.folder.choosing import installed_folder
from betools_installer.folder.layout import InstallFolder
from betools_installer.folder.prune import changing
from betools_installer.folder.receipt import Build
from betools_installer.folder.switch import switch_to
from betools_installer.messages import say
from betools_installer.paths import StrPath
from betools_installer.results import Progress, Updated
from betools_installer.verify.gate import admit
from betools_installer.verify.release import Release
from betools_installer.versions import is_newer


def update(
    *, directory: StrPath | None = None, check_only: bool = False, progress: Progress | None = None
) -> Updated:
    """Installs the latest release from the install's own source, if that release is newer.

    A tag in `BETTER_EDIT_TOOLS_VERSION` takes the place of the latest.
    """
    folder = installed_folder(directory)
    current = _running_build(folder)
    request = request_for(folder, source=folder.receipt.source)
    release = admit(request)
    latest = _version_of(release, current, folder)
    changed = False
    if is_newer(latest, current.version) and not check_only:
        with changing(folder):
            # Another update may have had its turn meanwhile.
            current = _running_build(folder)
            if is_newer(latest, current.version):
                current, changed = stage(folder, release, release.source, progress), True
                record_signer(folder.receipt, request, release)
                switch_to(folder, current)
    warnings = list(release.warnings)
    if request.tag:
        key = "install.pinned_lower" if is_newer(current.version, latest) else "install.pinned"
        warnings.append(say(key, tag=request.tag))
    result = report(folder, current, warnings, changed=changed)
    return Updated(**vars(result), latest=latest, update_available=is_newer(latest, current.version))


def _running_build(folder: InstallFolder) -> Build:
    with disk_errors(folder.path):
        folder.take_over()
    return folder.require_current()


def _version_of(release: Release, current: Build, folder: InstallFolder) -> str:
    if release.known_tag:
        return release.known_tag.removeprefix("v")
    if release.sha256 == current.sha256:
        return current.version
    # Without a tag only the program can tell. It is asked elsewhere, since a check changes nothing here.
    with disk_errors(Path(tempfile.gettempdir())), tempfile.TemporaryDirectory() as elsewhere:
        return stage(InstallFolder(Path(elsewhere), folder.target), release, release.source, None).version
