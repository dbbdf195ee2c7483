"""What would keep a sound install from serving its user. Each check returns a warning, or None."""

import os
import shlex
import shutil
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from betools_installer.folder.layout import InstallFolder
from betools_installer.folder.link import path_link
from betools_installer.folder.packaged_apps import owning_app
from betools_installer.folder.receipt import Build
from betools_installer.messages import say
from betools_installer.target import PROGRAM
from betools_installer.versions import is_of_the_original


def is_the_original(folder: InstallFolder, build: Build) -> str | None:
    if len(build.files) == 1 and is_of_the_original(build.version):
        return say("machine.original", version=build.version)
    return None


def is_hidden_on_path(folder: InstallFolder, build: Build) -> str | None:
    # The other copy is not asked for its version: nothing has verified it.
    found = shutil.which(PROGRAM)
    if found and not is_on_path(folder):
        return say("machine.shadowed", other=os.path.abspath(found), folder=folder.path)
    return None


def is_private_to_an_app(folder: InstallFolder, build: Build) -> str | None:
    app = owning_app(folder.path)
    return say("machine.packaged", app=app) if app else None


def is_closed_to_other_users(folder: InstallFolder, build: Build) -> str | None:
    if sys.platform == "win32" or _is_in_home(folder) or folder.executable.stat().st_mode & stat.S_IXOTH:
        return None
    command = _command("chmod -R a+rX", _own_entries(folder, build))
    closed = [path for path in (folder.path, *folder.path.parents) if not path.stat().st_mode & stat.S_IXOTH]
    if closed:
        command += " && " + _command("chmod a+x", closed)
    return say("machine.umask", command=command)


def belongs_to_root(folder: InstallFolder, build: Build) -> str | None:
    if sys.platform == "win32" or os.geteuid() != 0 or not _is_in_home(folder):
        return None
    home = Path.home()
    owner = home.stat()
    if owner.st_uid == 0:
        return say("machine.roots_home") if os.environ.get("SUDO_UID", "0") != "0" else None
    folders = [folder.path, *folder.path.parents]
    if link := path_link(folder).place():
        folders += Path(link).parents
    above = [path for path in dict.fromkeys(folders) if home in path.parents]
    roots = [path for path in (*_own_entries(folder, build), *above) if path.stat().st_uid == 0]
    topmost = [path for path in roots if path.parent not in roots]
    command = _command(f"sudo chown -R {owner.st_uid}:{owner.st_gid}", topmost)
    return say("machine.sudo", command=command) if topmost else None


CHECKS: tuple[Callable[[InstallFolder, Build], str | None], ...] = (
    is_the_original,
    is_hidden_on_path,
    is_private_to_an_app,
    is_closed_to_other_users,
    belongs_to_root,
)


def warnings_about(folder: InstallFolder, build: Build) -> list[str]:
    warnings = []
    for check in CHECKS:
        # The program is in place by now, so a check that fails must not make the install look failed.
        with suppress(OSError):
            if warning := check(folder, build):
                warnings.append(warning)
    return warnings


def is_on_path(folder: InstallFolder) -> bool:
    """Tell whether the bare name runs this install's program."""
    found = shutil.which(PROGRAM)
    return found is not None and os.path.samefile(found, folder.executable)


def _is_in_home(folder: InstallFolder) -> bool:
    return folder.path.is_relative_to(os.path.expanduser("~"))


def _own_entries(folder: InstallFolder, build: Build) -> list[Path]:
    paths = [*(folder.path / name for name in sorted(build.entries)), folder.state, folder.lock_file]
    return [path for path in paths if path.exists()]


def _command(program: str, paths: list[Path]) -> str:
    return f"{program} {shlex.join(map(str, paths))}"
