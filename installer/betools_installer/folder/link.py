"""Puts the program on `PATH`, and takes it off again."""

import os
import shlex
import sys
from abc import ABC, abstractmethod
from pathlib import Path

from betools_installer.errors import InstallError
from betools_installer.folder.layout import InstallFolder
from betools_installer.messages import say
from betools_installer.target import PROGRAM

if sys.platform == "win32":
    from betools_installer.folder import windows_path


class PathLink(ABC):
    """What makes the bare name run one install's program."""

    def __init__(self, folder: InstallFolder) -> None:
        self.folder = folder

    @abstractmethod
    def place(self) -> str | None:
        """Return where the link is, or None if this install has none."""

    @abstractmethod
    def require_free(self) -> None:
        """Refuse now, before anything is installed, if the link cannot be made."""

    @abstractmethod
    def remove(self) -> None:
        """Take the link away, if this install has one."""

    def make(self) -> list[str]:
        """Make the link, and return the warnings. The program is in place by now, so a failure is one."""
        try:
            return self._make()
        except OSError as error:
            return [say("link.failed", reason=error, folder=self.folder.path)]

    @abstractmethod
    def _make(self) -> list[str]: ...


class _Symlink(PathLink):
    """A symbolic link in `~/.local/bin`."""

    def __init__(self, folder: InstallFolder) -> None:
        super().__init__(folder)
        self._path = Path(os.path.expanduser("~"), ".local", "bin", PROGRAM)

    def place(self) -> str | None:
        is_ours = os.path.islink(self._path) and self._leads_to_program()
        return str(self._path) if is_ours else None

    def require_free(self) -> None:
        if os.path.lexists(self._path) and not self._leads_to_program() and not self._may_be_replaced():
            raise InstallError("invalid", "link.in_the_way", path=self._path)

    def remove(self) -> None:
        if self.place():
            self._path.unlink()

    def _make(self) -> list[str]:
        if not self._leads_to_program():
            self._path.parent.mkdir(parents=True, exist_ok=True)
            if self._may_be_replaced():
                self._path.unlink()
            self._path.symlink_to(self.folder.executable)
        links = str(self._path.parent)
        if os.path.realpath(links) in map(os.path.realpath, os.get_exec_path()):
            return []
        return [say("link.not_on_path", folder=links, line=f'export PATH={shlex.quote(links)}:"$PATH"')]

    def _leads_to_program(self) -> bool:
        return os.path.realpath(self._path) == os.path.realpath(self.folder.executable)

    def _may_be_replaced(self) -> bool:
        """Tell whether a link is there that leads to another install of ours, or to one that is gone."""
        target = Path(os.path.realpath(self._path))
        is_installed = os.path.isdir(target.with_name(self.folder.state.name))
        leads_to_ours = target.name == PROGRAM and (is_installed or not os.path.exists(target))
        return os.path.islink(self._path) and leads_to_ours


if sys.platform == "win32":

    class _PathEntry(PathLink):
        """The install folder as an entry in the user's `Path`, since links need privileges on Windows."""

        def __init__(self, folder: InstallFolder) -> None:
            super().__init__(folder)
            self._entry = str(folder.path)
            # An entry that the user made must outlive an uninstall, so ours is marked. The mark is a
            # file, because an older program drops the receipt's unknown fields after a rollback.
            self._mark = folder.state / "on-path"

        def place(self) -> str | None:
            return self._entry if windows_path.has(self._entry) else None

        def require_free(self) -> None:
            if ";" in self._entry or os.path.expandvars(self._entry) != self._entry:
                raise InstallError("invalid", "link.unfit_name", path=self._entry)

        def remove(self) -> None:
            if self._mark.exists():
                windows_path.remove(self._entry)

        def _make(self) -> list[str]:
            if self.place():
                return []
            self._mark.touch()
            windows_path.add(self._entry)
            return [say("link.new_terminal")]


def path_link(folder: InstallFolder) -> PathLink:
    if sys.platform == "win32":
        return _PathEntry(folder)
    return _Symlink(folder)
