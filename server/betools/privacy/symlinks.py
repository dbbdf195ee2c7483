"""Finds the symlinks under the roots, so that a rule with a wildcard can cover their targets too."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from betools.privacy.hard_links import PACKAGE_FOLDERS

SEARCHED_FOLDERS = 300
"""Each costs a system call in every call of a server that has rules."""

_SKIPPED = PACKAGE_FOLDERS | {".git", ".hg", ".svn", ".jj", "__pycache__"}
_CLOCK_STEP_NS = 2_000_000_000
"""The coarsest of the disks' clocks. A folder can change twice within one step and keep its time."""


class _Listing(NamedTuple):
    stamp: tuple[int, int] | None
    """The folder's inode and time of change, or None if that time is too recent to be trusted."""
    links: list[str]
    subfolders: list[str]


class Symlinks:
    """Lasts from call to call, and lists a folder again only if it has changed."""

    def __init__(self, folders: Sequence[str]) -> None:
        self._folders = folders
        self._listings: dict[str, _Listing] = {}

    def find(self) -> list[str]:
        """Give the links that the shallowest folders hold now."""
        listings, folders = {}, list(self._folders)
        for folder in islice(folders, SEARCHED_FOLDERS):
            with suppress(OSError):
                listings[folder] = self._listing(folder)
                folders += listings[folder].subfolders[:SEARCHED_FOLDERS]
        self._listings = listings
        return [link for listing in listings.values() for link in listing.links]

    def _listing(self, folder: str) -> _Listing:
        status = os.stat(folder)
        # Tools such as tar set the first time back. On Windows, the second is the time of creation.
        changed = max(status.st_mtime_ns, status.st_ctime_ns)
        known = self._listings.get(folder)
        if known and known.stamp == (status.st_ino, changed):
            return known
        is_settled = time.time_ns() - changed > _CLOCK_STEP_NS
        links, subfolders = [], []
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_symlink():
                    links.append(entry.path)
                elif entry.is_dir() and entry.name not in _SKIPPED:
                    subfolders.append(entry.path)
        return _Listing((status.st_ino, changed) if is_settled else None, links, sorted(subfolders))
