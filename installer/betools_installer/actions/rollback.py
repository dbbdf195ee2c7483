"""Going back to the build before, without the network."""

import shutil

from betools_installer.actions.report import report
from betools_installer.digests import digest_of
from betools_installer.errors import InstallError
from betools_installer.folder.choosing import installed_folder
from betools_installer.folder.prune import changing
from betools_installer.folder.switch import switch_to
from betools_installer.paths import StrPath
from betools_installer.results import Installed


def rollback(*, directory: StrPath | None = None) -> Installed:
    """Go back to the version before. A second rollback undoes the first."""
    folder = installed_folder(directory)
    folder.require_current()
    with changing(folder):
        previous = folder.receipt.previous
        if previous is None:
            raise InstallError("not_found", "rollback.nothing", path=folder.path)
        for name, digest in previous.files.items():
            if digest_of(folder.path / name) == digest:
                continue
            if digest_of(folder.displaced / digest) != digest:
                raise InstallError(
                    "self_check_failed", "rollback.damaged", version=previous.version, name=name
                )
            (folder.staged / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(folder.displaced / digest, folder.staged / name)
        folder.take_over()
        switch_to(folder, previous)
        return report(folder, previous, changed=True)
