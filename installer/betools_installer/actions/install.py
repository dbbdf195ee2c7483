"""Installing: verify, fetch, unpack, try, switch."""

from msgspec.structs import replace

from betools_installer.actions.check import require_sound
from betools_installer.actions.report import report
from betools_installer.actions.request import record_signer, request_for
from betools_installer.actions.staging import stage
from betools_installer.fetch.choosing import source_at
from betools_installer.folder.choosing import folder_to_install_in
from betools_installer.folder.layout import InstallFolder
from betools_installer.folder.probe import require_version
from betools_installer.folder.prune import changing
from betools_installer.folder.receipt import Build
from betools_installer.folder.switch import switch_to
from betools_installer.messages import say
from betools_installer.paths import StrPath
from betools_installer.results import Installed, Progress
from betools_installer.verify.gate import admit
from betools_installer.verify.release import Release, Request
from betools_installer.versions import is_newer


def install(
    tag: str | None = None,
    *,
    source: StrPath | None = None,
    mirror: StrPath | None = None,
    sha256: str | None = None,
    signer: str | None = None,
    directory: StrPath | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Installed:
    """Installs release `tag` (default: the latest) from a releases URL or a local folder.

    `mirror` supplies the archive and nothing that vouches for it. `sha256` is a digest that the archive
    must have as well. `signer` is the `OWNER/REPO` whose workflow must have built it. `force` places it
    even if it is there already, or if the latest is older than what is there. Raises `InstallError`,
    after which an earlier install still runs.
    """
    folder = folder_to_install_in(directory)
    request = request_for(folder, tag, source, sha256, signer)
    supplier = request.source if mirror is None else source_at(mirror)
    release = admit(request)
    may_go_back = force or request.tag is not None
    with changing(folder):
        current = folder.receipt.current
        if current and current.sha256 == release.sha256 and not force and not folder.damaged_files(current):
            return _keep_same(folder, current, request, release)
        folder.take_over()
        current = folder.receipt.current
        if current and not may_go_back and is_newer(current.version, release.known_tag or ""):
            return _keep_newer(folder, current, release.known_tag)
        build = stage(folder, release, supplier, progress)
        # Without a tag, only the program could tell its version.
        if current and not may_go_back and is_newer(current.version, build.version):
            return _keep_newer(folder, current, build.version)
        record_signer(folder.receipt, request, release)
        switch_to(folder, build)
        return report(folder, build, release.warnings, changed=True)


def _keep_same(folder: InstallFolder, current: Build, request: Request, release: Release) -> Installed:
    require_version(current.version, release.known_tag)
    build = replace(
        current, source=release.source.address, tag=release.tag or current.tag, signer=release.signer
    )
    folder.receipt.current = build
    record_signer(folder.receipt, request, release)
    folder.save()
    return report(folder, build, release.warnings, changed=False)


def _keep_newer(folder: InstallFolder, current: Build, latest: str | None) -> Installed:
    require_sound(folder, current)
    return report(
        folder, current, [say("install.older", latest=latest, version=current.version)], changed=False
    )
