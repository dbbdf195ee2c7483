"""A server's file system, which every name passes, and every byte but those that a search skims."""

import errno
import os
import re
import stat
from collections.abc import Sequence

from betools.fs.base import Kind
from betools.fs.real import RootedFileSystem
from betools.privacy.flags import Flags
from betools.privacy.private_files import PrivateFiles

_NEEDED_BY_WALKS = re.compile(r"[/\\](?:\.git(?:[/\\]|$)|\.gitignore$|\.gitmodules$)")


class GuardedFileSystem(RootedFileSystem):
    """Refuses to resolve, read or list what `privacy` hides.

    A hidden folder's name still resolves, because addresses are parsed by way of their folders.
    """

    def __init__(self, roots: Sequence[str], flags: Flags, *, folder: str = os.curdir) -> None:
        super().__init__(*roots, folder=folder)
        self.privacy = PrivateFiles(self._folder, self._roots, flags)

    def resolve(self, name: str) -> str:
        path = super().resolve(name)
        # A glob is no name, though a rule may match its spelling. Its walk is judged file by file.
        is_glob = ("*" in name or "?" in name) and not os.path.lexists(path)
        return path if is_glob else self._checked(name, path)

    def resolve_entry(self, name: str) -> str:
        return self._checked(name, super().resolve_entry(name))

    def read_link(self, path: str) -> bytes:
        self._check_visible(path)
        return super().read_link(path)

    def peek(self, path: str, size: int) -> bytes:
        if os.path.isfile(path):
            self._check_read(path, os.stat(path))
        return super().peek(path, size)

    def holds(self, path: str, data: bytes) -> bool:
        self._check_visible(path)
        return super().holds(path, data)

    def list_folder(self, path: str) -> dict[str, Kind]:
        entries = super().list_folder(path)
        self._check_visible(path, is_folder=True)
        self.privacy.note_listing(path, entries)
        return entries

    def _check_read(self, path: str, status: os.stat_result) -> None:
        if self.privacy.hides(path):
            self._check_visible(path, is_folder=stat.S_ISDIR(status.st_mode))
        if status.st_nlink > 1 and self._is_guarded(path):
            self.privacy.check_hard_links(path, status)

    def _check_visible(self, path: str, *, is_folder: bool = False) -> None:
        if self.privacy.hides(path, is_folder=is_folder) and self._is_guarded(path):
            self.privacy.check_read(path, is_folder=is_folder)

    def _is_guarded(self, path: str) -> bool:
        """Tell whether the rules hold for reading the path, and not only for naming it.

        A walk consults git's own files, and git's config outside the roots, and shows none of them.
        """
        return not _NEEDED_BY_WALKS.search(path) and self._under_root(path) is not None

    def _checked(self, name: str, path: str) -> str:
        """Judge both the path and the name, which differ where the name leads through a symlink."""
        if name == os.curdir:
            return path
        try:
            status = os.lstat(path)
        except OSError as error:
            if error.errno == errno.ENAMETOOLONG:
                # No file has this name, and a look for rules in each of its folders could take minutes.
                raise
            status = None
        is_folder = stat.S_ISDIR(status.st_mode) if status else os.path.basename(name) == os.curdir
        if not is_folder:
            self.privacy.check_read(path)
            if status:
                self.privacy.check_hard_links(path, status)
        expanded = os.path.expanduser(name) if name.startswith("~/") else name
        spelled = os.path.normpath(os.path.join(self._folder, expanded))
        if spelled != path:
            self.privacy.check_other_name(path, spelled, is_folder=is_folder)
        return path
