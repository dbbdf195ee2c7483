"""Installing: verify, fetch, unpack, try, switch."""

import dataclasses
from typing import NamedTuple

from msgspec.structs import replace

from betools_installer.actions.check import require_sound
from betools_installer.actions.report import report
from betools_installer.actions.request import record_signer, request_for
from betools_installer.actions.staging import stage
from betools_installer.fetch.choosing import source_at
from betools_installer.fetch.source import Source
from betools_installer.folder.choosing import folder_to_install_in
from betools_installer.folder.layout import InstallFolder
from betools_installer.folder.link import path_link
from betools_installer.folder.probe import require_version
from betools_installer.folder.prune import changing
from betools_installer.folder.receipt import Build
from betools_installer.folder.surroundings import is_on_path
from betools_installer.folder.switch import switch_to
from betools_installer.messages import say
from betools_installer.paths import StrPath
from betools_installer.results import Installed, Progress
from betools_installer.verify.gate import admit
from betools_installer.verify.original import OriginalNotNamedError, refuse_unnamed_original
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
    link: bool = False,
    once: bool = False,
    progress: Progress | None = None,
) -> Installed:
    """Install release `tag` (default: the latest) from a releases URL or a local folder.

    `mirror` supplies the archive and nothing that vouches for it. `sha256` is a digest that the archive
    must have as well. `signer` is the `OWNER/REPO` whose workflow must have built it. `force` places it
    even if it is there already, or if the latest is older than what is there. `link` puts the program
    on `PATH`. With `once`, updates will come from the release address and not from `source`.

    After an `InstallError`, an earlier install still runs.
    """
    folder = folder_to_install_in(directory)
    request = request_for(folder.receipt, tag, source, sha256, signer)
    if source is None and request.source.address == folder.receipt.source:
        once = once or folder.receipt.is_source_temporary
    mirror_source = None if mirror is None else source_at(mirror)
    if link:
        path_link(folder).require_free()
    try:
        release = admit(request)
    except OriginalNotNamedError as original:
        # A build from a clone has no release to install again, and should get its link all the same.
        if force or not link or not _is_newer_than(folder, original.version):
            raise
        with changing(folder):
            return _finish(folder, _keep_newer(folder, original.version), link=link)
    with changing(folder):
        placing = _Placing(folder, request, release, force, once)
        return _finish(folder, placing.run(mirror_source or release.source, progress), link=link)


class _Outcome(NamedTuple):
    build: Build
    """The one that now runs."""
    warnings: list[str]
    changed: bool = False


def _finish(folder: InstallFolder, outcome: _Outcome, *, link: bool) -> Installed:
    link_warnings = path_link(folder).make() if link else []
    result = report(folder, outcome.build, [*outcome.warnings, *link_warnings], changed=outcome.changed)
    if link or result.link or is_on_path(folder):
        return result
    return dataclasses.replace(result, hint=say("link.hint"))


def _is_newer_than(folder: InstallFolder, latest: str | None) -> bool:
    current = folder.receipt.current
    return current is not None and is_newer(current.version, latest or "")


def _keep_newer(folder: InstallFolder, latest: str | None) -> _Outcome:
    current = folder.require_current()
    require_sound(folder, current)
    return _Outcome(current, [say("install.older", latest=latest, version=current.version)])


@dataclasses.dataclass
class _Placing:
    """Puts an admitted release into a locked folder, unless what is there should stay."""

    folder: InstallFolder
    request: Request
    release: Release
    force: bool
    once: bool

    def run(self, supplier: Source, progress: Progress | None) -> _Outcome:
        folder, release = self.folder, self.release
        current = folder.receipt.current
        is_same = current is not None and current.sha256 == release.sha256
        if current and is_same and not self.force and not folder.damaged_files(current):
            return _Outcome(self._record_again(current), list(release.warnings))

        folder.take_over()
        may_go_back = self.force or self.request.tag is not None
        if not may_go_back and _is_newer_than(folder, release.known_tag):
            return _keep_newer(folder, release.known_tag)
        build = replace(stage(folder, self.request, release, supplier, progress), once=self.once)
        # Where the source names no tag, the version is known only now.
        if not may_go_back and _is_newer_than(folder, build.version):
            return _keep_newer(folder, build.version)
        record_signer(folder.receipt, self.request, release)
        switch_to(folder, build)
        return _Outcome(build, list(release.warnings), changed=True)

    def _record_again(self, current: Build) -> Build:
        """Note the source and signer, which may be new although the archive is not."""
        release = self.release
        require_version(current.version, release.known_tag)
        refuse_unnamed_original(current.version, self.request)
        tag, source = release.tag or current.tag, release.source.address
        build = replace(current, tag=tag, source=source, signer=release.signer, once=self.once)
        self.folder.receipt.current = build
        record_signer(self.folder.receipt, self.request, release)
        self.folder.save()
        return build
