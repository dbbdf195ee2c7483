"""Which install a call is about."""

import os
import sys
from pathlib import Path

from betools_installer.errors import InstallError
from betools_installer.folder.layout import InstallFolder
from betools_installer.folder.packaged_apps import as_others_see_it
from betools_installer.paths import StrPath, absolute
from betools_installer.target import this_machine


def running_folder() -> Path:
    return Path(sys.executable if getattr(sys, "frozen", False) else sys.argv[0]).absolute().parent


def folder_to_install_in(directory: StrPath | None) -> InstallFolder:
    target = this_machine()
    return InstallFolder(absolute(target.default_folder if directory is None else directory), target)


def installed_folder(directory: StrPath | None) -> InstallFolder:
    """Choose `directory`, else the running program's own install if this user made it, else the default.

    Running a copy that someone else installed must not update or remove theirs.
    """
    if directory is None and getattr(sys, "frozen", False):
        own = folder_to_install_in(running_folder())
        if own.receipt.home == os.path.expanduser("~"):
            return own
    return folder_to_install_in(directory)


def executable_to_name(directory: StrPath | None) -> Path:
    """Return the installed program or else the running one, which pip or a tool manager may have placed."""
    folder = installed_folder(directory)
    places = [folder.path, running_folder()] if directory is None else [folder.path]
    for place in places:
        if os.path.isfile(place / folder.target.executable):
            return as_others_see_it(place / folder.target.executable)
    raise InstallError("not_found", "folder.no_install", path=folder.path)
