"""Takes an install's files away all together, or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from betools_installer.errors import InstallError
from betools_installer.folder.layout import InstallFolder
from betools_installer.folder.prune import remove_files


@contextmanager
def set_aside(folder: InstallFolder) -> Iterator[None]:
    """Move every recorded file into the scratch folder. If that or the block fails, move them all back.

    The scratch folder is on the same drive, where Windows can move even a running program's files.
    """
    names = _recorded_files(folder)
    moved: list[tuple[Path, Path]] = []
    try:
        for name in names:
            file, aside = folder.path / name, folder.scratch / os.urandom(8).hex()
            if os.path.islink(file) or os.path.isfile(file):
                folder.scratch.mkdir(exist_ok=True)
                moved.append((file, aside))
                os.replace(file, aside)
        yield
    except BaseException as error:
        for file, aside in reversed(moved):
            if os.path.lexists(aside):
                os.replace(aside, file)
        if not isinstance(error, OSError):
            raise
        path, reason = error.filename or folder.path, error.strerror or error
        raise InstallError("permission", "uninstall.blocked", path=path, reason=reason) from error
    # The files are gone by now, so this removes only their empty folders.
    remove_files(folder.path, names)


def remove_state(folder: InstallFolder) -> bool:
    """Delete the receipt and what was set aside. Return whether all of it went."""
    shutil.rmtree(folder.state, ignore_errors=True)
    # Windows cannot delete a running program's files. It can move them, but not to another drive.
    for file in list(folder.scratch.glob("*")):
        with suppress(OSError):
            os.replace(file, Path(tempfile.gettempdir(), f"{file.name}.tmp"))
    shutil.rmtree(folder.state, ignore_errors=True)
    return not os.path.lexists(folder.state)


def _recorded_files(folder: InstallFolder) -> list[str]:
    executable = folder.target.executable
    contents = sorted({name for build in folder.receipt.builds for name in build.files} - {executable})
    # The executable goes first and comes back last, so that it is never there without its contents.
    return [executable, *contents] if folder.receipt.current else contents
