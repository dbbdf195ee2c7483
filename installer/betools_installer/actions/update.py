"""Updating: an install from the recorded source, made only if it is newer."""

import tempfile
from pathlib import Path

from betools_installer.actions.report import report
from betools_installer.actions.request import (
    is_gone,
    record_signer,
    release_address,
    request_for,
    source_in_variable,
)
from betools_installer.actions.staging import stage
from betools_installer.errors import InstallError, disk_errors
from betools_installer.folder.choosing import installed_folder
from betools_installer.folder.layout import InstallFolder
from betools_installer.folder.prune import changing
from betools_installer.folder.receipt import Build
from betools_installer.folder.switch import switch_to
from betools_installer.messages import say
from betools_installer.paths import StrPath
from betools_installer.results import Progress, Updated
from betools_installer.verify.gate import admit
from betools_installer.verify.original import OriginalNotNamedError
from betools_installer.verify.release import Release, Request
from betools_installer.versions import is_newer


def update(
    *, directory: StrPath | None = None, check_only: bool = False, progress: Progress | None = None
) -> Updated:
    """Install the latest release from the install's own source, if that release is newer.

    A tag in `BETTER_EDIT_TOOLS_VERSION` takes the place of the latest.
    """
    folder = installed_folder(directory)
    current = _running_build(folder)
    source = release_address() if folder.receipt.is_source_temporary else folder.receipt.source
    if source and is_gone(source):
        if source_in_variable() in (None, source):
            # The folder may be a share that is not mounted, so no other publisher takes its place unasked.
            warning = say("install.source_gone", source=source, releases=release_address())
            return _updated(folder, current, current.version, [warning])
        source = None
    request = request_for(folder.receipt, source=source)
    try:
        release = admit(request)
        latest = _version_of(request, release, current, folder)
    except OriginalNotNamedError as original:
        if is_newer(original.version, current.version):
            raise
        return _updated(folder, current, original.version, [])
    except InstallError as error:
        # A build from a clone may come before the first release, which is no failure.
        if error.code != "not_found" or request.tag or not folder.receipt.is_source_temporary:
            raise
        return _updated(folder, current, current.version, [say("install.no_release_yet", source=source)])

    changed = False
    if is_newer(latest, current.version) and not check_only:
        with changing(folder):
            # Another update may have had its turn meanwhile.
            current = _running_build(folder)
            if is_newer(latest, current.version):
                current, changed = stage(folder, request, release, release.source, progress), True
                record_signer(folder.receipt, request, release)
                switch_to(folder, current)
    warnings = list(release.warnings)
    if request.tag:
        key = "install.pinned_lower" if is_newer(current.version, latest) else "install.pinned"
        warnings.append(say(key, tag=request.tag))
    return _updated(folder, current, latest, warnings, changed=changed)


def _updated(
    folder: InstallFolder, current: Build, latest: str, warnings: list[str], *, changed: bool = False
) -> Updated:
    result = report(folder, current, warnings, changed=changed)
    return Updated(**vars(result), latest=latest, update_available=is_newer(latest, current.version))


def _running_build(folder: InstallFolder) -> Build:
    with disk_errors(folder.path):
        folder.take_over()
    return folder.require_current()


def _version_of(request: Request, release: Release, current: Build, folder: InstallFolder) -> str:
    if release.known_tag:
        return release.known_tag.removeprefix("v")
    if release.sha256 == current.sha256:
        return current.version
    # Without a tag only the program can tell. It is unpacked elsewhere, so that `--check` changes nothing.
    with disk_errors(Path(tempfile.gettempdir())), tempfile.TemporaryDirectory() as name:
        elsewhere = InstallFolder(Path(name), folder.target)
        return stage(elsewhere, request, release, release.source, None).version
