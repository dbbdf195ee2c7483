"""Finds the other names of a hard-linked file, which only a look at every folder can do."""

import os
import stat
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

SCANNED_ENTRIES = 200_000

PACKAGE_FOLDERS = frozenset({"node_modules", "site-packages"})
"""Package managers fill these with hard links, to their stores and to a project's own sources."""
_STAGED = ".better-edit-"
"""A file that is being renamed has a second name like this for a moment."""


class HardLinks:
    """Scans the folders at most once, and only when it is asked about a file that has several names."""

    def __init__(self, folders: Sequence[str]) -> None:
        self._folders = folders

    def other_names(self, path: str, status: os.stat_result) -> list[str]:
        if status.st_nlink < 2 or not stat.S_ISREG(status.st_mode):
            return []
        if not PACKAGE_FOLDERS.isdisjoint(path.split(os.sep)):
            return []
        names = []
        for name in self._by_inode.get(status.st_ino, ()):
            # Another disk may use the same number.
            with suppress(OSError):
                if name != path and os.path.samestat(os.lstat(name), status):
                    names.append(name)
        return names

    @cached_property
    def _by_inode(self) -> dict[int, list[str]]:
        by_inode: dict[int, list[str]] = {}
        for entry in islice(entries_under(self._folders, PACKAGE_FOLDERS), SCANNED_ENTRIES):
            with suppress(OSError):
                if not entry.name.startswith(_STAGED):
                    by_inode.setdefault(entry.inode(), []).append(entry.path)
        return by_inode


def entries_under(
    folders: Sequence[str], skipped: frozenset[str] = frozenset()
) -> Iterator[os.DirEntry[str]]:
    """Yield all that the folders hold, the shallowest first, and follow no symlink."""
    waiting = deque(folders)
    while waiting:
        with suppress(OSError), os.scandir(waiting.popleft()) as entries:
            for entry in entries:
                yield entry
                if entry.is_dir(follow_symlinks=False) and entry.name not in skipped:
                    waiting.append(entry.path)
