"""Telling whether an install is sound."""

from betools_installer.errors import InstallError, disk_errors
from betools_installer.folder.choosing import installed_folder
from betools_installer.folder.probe import reported_version, require_handshake, require_version
from betools_installer.paths import StrPath
from betools_installer.results import Checked

_NAMES_SHOWN = 10


def check(*, directory: StrPath | None = None) -> Checked:
    """Re-hashes the installed files, then runs `--version` and an MCP handshake."""
    folder = installed_folder(directory)
    current = folder.require_current()
    with disk_errors(folder.path):
        if damaged := folder.damaged_files(current):
            names = ", ".join(damaged[:_NAMES_SHOWN])
            if len(damaged) > _NAMES_SHOWN:
                names += ", ..."
            values = {"count": len(damaged), "names": names, "path": folder.path, "version": current.version}
            raise InstallError("checksum_mismatch", "check.damaged", **values)
        require_version(reported_version(folder.executable), current.version)
        require_handshake(folder.executable)
    return Checked(folder.executable, current.version, len(current.files))
