"""Changes which build runs, so that at every moment one of the two works.

A build's contents folder has a name of its own, so it can be placed beside the running one.
Replacing the executable is then the one step that switches.
"""

import os
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

from betools_installer import limits
from betools_installer.digests import digest_of
from betools_installer.errors import InstallError
from betools_installer.folder.layout import InstallFolder
from betools_installer.folder.receipt import Build
from betools_installer.target import PROGRAM


def switch_to(folder: InstallFolder, build: Build) -> None:
    """Make `build` the one that runs. Each of its files must be in place already, or in `folder.staged`."""
    _refuse_to_overwrite_strangers(folder, build)
    _keep_displaced(folder, build)
    folder.receipt.pending = build
    folder.save()

    name = folder.target.executable
    for entry in list(folder.staged.iterdir()):
        if entry.name != name:
            _merge(entry, folder.path / entry.name, folder.scratch)
    if (folder.staged / name).exists():
        _replace(folder.staged / name, folder.executable, folder.scratch)

    folder.promote(build)
    folder.save()


def _refuse_to_overwrite_strangers(folder: InstallFolder, build: Build) -> None:
    ours = {entry for known in folder.receipt.builds for entry in known.entries}
    strangers = [folder.path / entry for entry in build.entries - ours if not entry.startswith(PROGRAM)]
    if folder.executable.is_dir():
        strangers.append(folder.executable)
    for path in strangers:
        if os.path.lexists(path):
            raise InstallError("invalid", "folder.in_the_way", path=path)


def _keep_displaced(folder: InstallFolder, build: Build) -> None:
    current = folder.receipt.current
    for name, digest in current.files.items() if current else ():
        if build.files.get(name, digest) != digest and digest_of(folder.path / name) == digest:
            folder.displaced.mkdir(exist_ok=True)
            os.replace(shutil.copy(folder.path / name, folder.scratch / digest), folder.displaced / digest)


def _merge(new: Path, place: Path, scratch: Path) -> None:
    """Move `new` into place. In a folder that exists, replace only what differs: a server may use it."""
    if new.is_dir() and place.is_dir():
        for entry in list(new.iterdir()):
            _merge(entry, place / entry.name, scratch)
    elif new.is_dir() or digest_of(new) != digest_of(place):
        _replace(new, place, scratch)


def _replace(new: Path, place: Path, scratch: Path) -> None:
    if not os.path.lexists(place):
        _rename(new, place)
        return
    try:
        os.replace(new, place)
    except (PermissionError, IsADirectoryError, NotADirectoryError):
        # Windows cannot replace a running program, but it can move one.
        aside = scratch / os.urandom(8).hex()
        _rename(place, aside)
        try:
            _rename(new, place)
        except BaseException:
            _rename(aside, place)
            raise


def _rename(old: Path, new: Path) -> None:
    # On Windows a virus scanner holds new files open for a moment, which blocks renaming their folder.
    for pause in limits.BACKOFF_SECONDS if sys.platform == "win32" else ():
        with suppress(PermissionError):
            return os.replace(old, new)
        time.sleep(pause)
    return os.replace(old, new)
