"""Removing an install."""

import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from betools_installer.errors import InstallError
from betools_installer.folder.choosing import installed_folder
from betools_installer.folder.prune import remove_files
from betools_installer.paths import StrPath
from betools_installer.results import Uninstalled


def uninstall(*, directory: StrPath | None = None) -> Uninstalled:
    """Removes what the installer placed, and nothing else."""
    folder = installed_folder(directory)
    if not any(map(os.path.lexists, (folder.state, folder.lock_file))):
        raise InstallError("not_found", "folder.no_install", path=folder.path)
    with folder.locked():
        if folder.receipt_file.exists() and not folder.receipt.builds:
            folder.take_over()  # The receipt is damaged.
        names = {name for build in folder.receipt.builds for name in build.files}
        names.discard(folder.target.executable)
        # The executable goes first, so that it is never there without its contents.
        files = [folder.target.executable, *names] if folder.receipt.current else list(names)
        if sys.platform == "win32":
            running = remove_files(folder.path, files) + list(folder.scratch.glob("*"))
            _move_to_temporary_folder(running)
        remaining = remove_files(folder.path, files)
        if remaining:
            # The receipt stays, so that another uninstall can finish the job.
            raise InstallError("permission", "uninstall.remaining", count=len(remaining), path=min(remaining))
        with suppress(FileNotFoundError):
            shutil.rmtree(folder.state)
    if os.path.lexists(folder.executable):
        raise InstallError("not_found", "folder.no_install", path=folder.path)
    if folder.path == folder.target.default_folder:
        with suppress(OSError):
            folder.path.rmdir()
            folder.path.parent.rmdir()
    return Uninstalled(folder.executable)


def _move_to_temporary_folder(files: list[Path]) -> None:
    """Windows cannot delete the files of a running program, such as this one, but it can move them."""
    for file in files:
        with suppress(OSError):
            os.replace(file, Path(tempfile.gettempdir(), f"{file.name}.{os.urandom(8).hex()}.tmp"))
