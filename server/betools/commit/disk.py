"""Takes paths from one state to another, in an order in which no content is ever in memory alone."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from betools.fs.base import LINK_MODE, FileSystem
from betools.session.files import FileName, is_nested


class Stored(NamedTuple):
    """What a path holds. A missing file is None instead."""

    data: bytes
    mode: int | None = None
    """None where it plays no part."""

    @property
    def is_link(self) -> bool:
        return self.mode == LINK_MODE


class Transfer(NamedTuple):
    file: FileName
    token: str
    before: Stored | None
    after: Stored | None
    is_entry: bool = False
    """The file or link as a whole is replaced, not its content."""
    source: str | None = None
    """The path that it is renamed from."""

    def reversed(self) -> "Transfer":
        return self._replace(before=self.after, after=self.before)

    @property
    def changes_mode_alone(self) -> bool:
        before, after = self.before, self.after
        return bool(before and after and before.data == after.data and not self.is_entry)


def read_stored(fs: FileSystem, path: str) -> Stored | None:
    """With a folder at the path, or a file above it, there is no file."""
    mode = fs.mode(path)
    try:
        return Stored(fs.read_link(path) if mode == LINK_MODE else fs.read(path), mode)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        return None


def is_obstructed(fs: FileSystem, path: str) -> bool:
    """Whether there is a folder at the path, or a file above it."""
    try:
        fs.read(path)
    except OSError as error:
        return isinstance(error, IsADirectoryError | NotADirectoryError)
    return False


def is_as_before(fs: FileSystem, transfer: Transfer) -> bool:
    path, before = transfer.file.path, transfer.before
    if fs.mode(path) == LINK_MODE:
        return before == Stored(fs.read_link(path), LINK_MODE)
    if before:
        return not before.is_link and fs.holds(path, before.data)
    try:
        fs.read(path)
    except FileNotFoundError:
        return True
    return False


def in_phases(transfers: Sequence[Transfer]) -> tuple[list[Transfer], list[Transfer], list[Transfer]]:
    """Writes; then removals; then the writes that a removed file or folder was blocking."""
    removals = [each for each in transfers if each.after is None]
    early: list[Transfer] = []
    late: list[Transfer] = []
    for each in transfers:
        if each.after is not None:
            is_blocked = not each.before and any(
                is_nested(each.file.path, gone.file.path) for gone in removals
            )
            (late if is_blocked else early).append(each)
    return early, removals, late


def stage(fs: FileSystem, transfer: Transfer) -> None:
    path, after = transfer.file.path, transfer.after
    if after is None or transfer.changes_mode_alone:
        return
    if transfer.is_entry or (transfer.before is None and after.mode is not None):
        fs.stage_entry(path, after.data, transfer.token, after.mode, transfer.source)
    else:
        fs.stage(path, after.data, transfer.token)


def publish(fs: FileSystem, transfer: Transfer) -> None:
    path, before, after = transfer.file.path, transfer.before, transfer.after
    if after is None:
        fs.remove(path)
        return
    if not transfer.changes_mode_alone:
        fs.publish(path, after.data, transfer.token)
    if transfer.is_entry:
        # Renaming one name of a file onto another of its names leaves both.
        fs.discard(path, transfer.token)
    elif before and after.mode is not None and after.mode != before.mode:
        fs.set_mode(path, after.mode)


def clear_way(fs: FileSystem, transfer: Transfer, removals: Sequence[Transfer]) -> None:
    """Removes the emptied folders where a file is to be."""
    path = transfer.file.path
    for gone in sorted((each.file.path for each in removals), key=len, reverse=True):
        while is_nested(path, gone) and len(gone) > len(path):
            fs.remove_empty_folder(gone := os.path.dirname(gone))
