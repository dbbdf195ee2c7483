"""Telling whether an install is sound."""

import sys

from betools_installer.errors import InstallError, disk_errors
from betools_installer.folder.choosing import executable_to_name, folder_to_install_in, installed_folder
from betools_installer.folder.layout import InstallFolder
from betools_installer.folder.probe import reported_version, require_handshake, require_version
from betools_installer.folder.receipt import Build
from betools_installer.folder.surroundings import warnings_about
from betools_installer.messages import say
from betools_installer.paths import StrPath
from betools_installer.results import Checked

_NAMES_SHOWN = 10


def check(*, directory: StrPath | None = None) -> Checked:
    """Hash the installed files again, then run `--version` and an MCP handshake. Nothing is changed."""
    folder = installed_folder(directory)
    if folder.receipt.current is None and getattr(sys, "frozen", False):
        folder = folder_to_install_in(executable_to_name(directory).parent)
    with disk_errors(folder.path):
        if folder.is_unpacked_by_hand():
            # This raises if the program does not start, which `take_over` would treat as no install.
            reported_version(folder.executable)
            folder.take_over()
        current = folder.require_current()
        require_sound(folder, current)
        require_version(reported_version(folder.executable), current.version)
        require_handshake(folder.executable)
    warnings = [] if current.sha256 else [say("check.by_hand")]
    warnings += warnings_about(folder, current)
    return Checked(folder.executable, current.version, len(current.files), warnings)


def require_sound(folder: InstallFolder, build: Build) -> None:
    if damaged := folder.damaged_files(build):
        names = ", ".join(damaged[:_NAMES_SHOWN])
        if len(damaged) > _NAMES_SHOWN:
            names += ", ..."
        values = {"count": len(damaged), "names": names, "path": folder.path, "version": build.version}
        raise InstallError("checksum_mismatch", "check.damaged", **values)
