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
    """Takes the folder's lock. Tidies first, which frees room after a killed run, and last."""
    with folder.locked():
        _tidy(folder)
        try:
            folder.staged.mkdir(parents=True, exist_ok=True)
            yield
        finally:
            # Litter must not hide the outcome, and the next run tries again.
            with suppress(OSError, InstallError):
                folder.reload()
                _tidy(folder)


def remove_files(folder: Path, names: Iterable[str]) -> list[Path]:
    """Also removes the folders that this empties. Returns the files that are still there."""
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
    retired = [b for b in receipt.retired if b in busy or remove_files(folder.path, b.files.keys() - wanted)]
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
