"""Installing: verify, fetch, unpack, try, switch."""

import os

from msgspec.structs import replace

from betools_installer.actions.report import report
from betools_installer.actions.staging import stage, usual_source
from betools_installer.digests import digest_from
from betools_installer.fetch.choosing import source_at
from betools_installer.folder.choosing import folder_to_install_in
from betools_installer.folder.probe import require_version
from betools_installer.folder.prune import changing
from betools_installer.folder.switch import switch_to
from betools_installer.paths import StrPath
from betools_installer.results import Installed, Progress
from betools_installer.verify.gate import admit
from betools_installer.verify.release import Request
from betools_installer.versions import tag_from


def install(
    tag: str | None = None,
    *,
    source: StrPath | None = None,
    mirror: StrPath | None = None,
    sha256: str | None = None,
    directory: StrPath | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Installed:
    """Installs release `tag` (default: the latest) from a releases URL or a local folder.

    `mirror` supplies the archive but never the checksums. `sha256` is a digest that the archive must
    have as well. `force` fetches and places it even if it is there already. Raises `InstallError`,
    after which an earlier install still runs.
    """
    folder = folder_to_install_in(directory)
    tag = tag_from(tag or os.environ.get("BETTER_EDIT_TOOLS_VERSION", ""))
    pin = None if sha256 is None else digest_from(sha256)
    origin = source_at(usual_source(folder) if source is None else source)
    supplier = origin if mirror is None else source_at(mirror)

    release = admit(Request(origin, folder.target, tag, pin))
    with changing(folder):
        current = folder.receipt.current
        if current and current.sha256 == release.sha256 and not force and not folder.damaged_files(current):
            require_version(current.version, release.tag)
            folder.receipt.current = current = replace(
                current, source=origin.address, tag=release.tag or current.tag
            )
            folder.save()
            return report(folder, current, changed=False)
        build = stage(folder, release, supplier, progress)
        folder.take_over()
        switch_to(folder, build)
        return report(folder, build, changed=True)
