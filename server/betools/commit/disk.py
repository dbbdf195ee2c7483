"""Takes the content at one path from one state to another."""

from typing import NamedTuple

from betools.fs.base import LINK_MODE, Attributes, FileSystem, is_installed_package


class Stored(NamedTuple):
    """What a path holds. A missing file is None instead."""

    data: bytes
    mode: int | None = None
    """None where it plays no part."""
    attributes: Attributes | None = None

    @property
    def is_link(self) -> bool:
        return self.mode == LINK_MODE


class Transfer(NamedTuple):
    """A stored `Rewrite`, with its contents."""

    path: str
    token: str
    before: Stored | None
    after: Stored | None
    is_entry: bool = False
    """Whether the file or link is replaced as a whole, and not only its content."""

    def reversed(self) -> "Transfer":
        return self._replace(before=self.after, after=self.before)

    @property
    def changes_mode_alone(self) -> bool:
        # A package's file gets a copy of its own first, or the mode would change in the store too.
        if self.is_entry or is_installed_package(self.path):
            return False
        return bool(self.before and self.after and self.before.data == self.after.data)


def read_stored(fs: FileSystem, path: str) -> Stored | None:
    """Read a file or link. With a folder at the path, or a file above it, there is none."""
    mode = fs.mode(path)
    try:
        return Stored(fs.read_link(path) if mode == LINK_MODE else fs.read(path), mode)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        return None


def is_obstructed(fs: FileSystem, path: str) -> bool:
    """Tell whether there is a folder at the path, or a file above it."""
    try:
        fs.read(path)
    except OSError as error:
        return isinstance(error, IsADirectoryError | NotADirectoryError)
    return False


def is_as_before(fs: FileSystem, transfer: Transfer) -> bool:
    path, before = transfer.path, transfer.before
    if fs.mode(path) == LINK_MODE:
        return before is not None and before.is_link and before.data == fs.read_link(path)
    if before:
        return not before.is_link and fs.holds(path, before.data)
    try:
        fs.read(path)
    except FileNotFoundError:
        return True
    return False


def stage(fs: FileSystem, transfer: Transfer) -> None:
    path, after = transfer.path, transfer.after
    if after is None or transfer.changes_mode_alone:
        return
    if after.attributes:
        fs.stage_with_attributes(path, after.data, transfer.token, after.mode, after.attributes)
    elif transfer.is_entry or (transfer.before is None and after.mode is not None):
        fs.stage_entry(path, after.data, transfer.token, after.mode, None)
    else:
        fs.stage(path, after.data, transfer.token)


def publish(fs: FileSystem, transfer: Transfer) -> None:
    path, before, after = transfer.path, transfer.before, transfer.after
    if after is None:
        fs.remove(path)
        return
    if not transfer.changes_mode_alone:
        fs.publish(path, after.data, transfer.token)
    # When a refused change of mode is taken back, setting the old mode would be refused too.
    changes_mode = before and not transfer.is_entry and after.mode != before.mode
    if changes_mode and after.mode is not None and after.mode != fs.mode(path):
        fs.set_mode(path, after.mode)
