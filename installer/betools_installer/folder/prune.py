"""Removes what the installer placed and no longer needs, and never anything else."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from betools_installer.errors import InstallError
from betools_installer.folder.layout import InstallFolder
from betools_installer.in_use import is_in_use


@contextmanager
def changing(folder: InstallFolder) -> Iterator[None]:
    """Lock the folder, and tidy it before and after the block. The first tidying cleans up a killed run."""
    with folder.locked():
        _tidy(folder)
        try:
            folder.staged.mkdir(parents=True, exist_ok=True)
            yield
        finally:
            # A failure to tidy must not hide the block's own outcome. The next run tries again.
            with suppress(OSError, InstallError):
                folder.reload()
                _tidy(folder)


def remove_files(folder: Path, names: Iterable[str]) -> list[Path]:
    """Remove files, and the folders that this empties. Return the files that could not be removed."""
    remaining, parents = [], set[PurePosixPath]()
    for name in names:
        parents.update(PurePosixPath(name).parents[:-1])
        try:
            (folder / name).unlink()
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            pass
        except OSError:
            remaining.append(folder / name)
    for parent in sorted(parents, reverse=True):
        with suppress(OSError):
            (folder / parent).rmdir()
    return remaining


def drop_downloads(folder: InstallFolder, but: Path | None = None) -> None:
    for file in folder.downloads.glob("*"):
        if file != but:
            file.unlink()


def _tidy(folder: InstallFolder) -> None:
    receipt = folder.receipt
    shutil.rmtree(folder.scratch, ignore_errors=True)
    wanted = {folder.target.executable}
    busy = [build for build in receipt.retired if any(is_in_use(folder.path / e) for e in build.entries)]
    for build in filter(None, (receipt.current, receipt.previous, *busy)):
        wanted.update(build.files)
    retired = []
    for build in receipt.retired:
        # A build stays on the list until all of its files are gone.
        if build in busy or remove_files(folder.path, build.files.keys() - wanted):
            retired.append(build)
    if retired != receipt.retired:
        receipt.retired = retired
        if receipt.builds:
            folder.save()
        else:
            folder.forget()

    needed = set(receipt.previous.files.values()) if receipt.previous else set()
    remove_files(folder.displaced, [f.name for f in folder.displaced.glob("*") if f.name not in needed])
    for emptied in (folder.scratch, folder.displaced, folder.downloads, folder.state):
        with suppress(OSError):
            os.rmdir(emptied)
