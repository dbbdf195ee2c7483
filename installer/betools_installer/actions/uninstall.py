"""Removing an install."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from betools_installer.errors import InstallError
from betools_installer.folder.choosing import installed_folder
from betools_installer.folder.link import path_link
from betools_installer.folder.packaged_apps import as_others_see_it
from betools_installer.folder.removal import remove_state, set_aside
from betools_installer.messages import say
from betools_installer.paths import StrPath, trust_cache
from betools_installer.results import Uninstalled


def uninstall(*, directory: StrPath | None = None, purge: Iterable[StrPath] = ()) -> Uninstalled:
    """Remove what the installer placed, and the files in `purge`, such as those of the edit history.

    After an `InstallError`, the program still runs.
    """
    folder = installed_folder(directory)
    if not any(map(os.path.lexists, (folder.state, folder.lock_file))):
        raise InstallError("not_found", "folder.no_install", path=folder.path)
    is_default = folder.path == as_others_see_it(folder.target.default_folder)
    with folder.locked():
        if folder.receipt_file.exists() and not folder.receipt.builds:
            folder.take_over()  # The receipt is damaged.
        is_ours = folder.receipt.current is not None or not os.path.lexists(folder.executable)
        with set_aside(folder):
            if is_ours:
                for file in purge:
                    Path(file).unlink(missing_ok=True)
                path_link(folder).remove()
        is_clean = remove_state(folder)
    if not is_ours:
        raise InstallError("not_found", "folder.no_install", path=folder.path)

    shutil.rmtree(trust_cache(), ignore_errors=True)
    own_folders = [folder.path, folder.path.parent] if is_default else []
    for path in (*own_folders, trust_cache().parent):
        with suppress(OSError):
            path.rmdir()  # Only an empty folder goes.
    return Uninstalled(folder.executable, [] if is_clean else [say("uninstall.leftover", path=folder.state)])
