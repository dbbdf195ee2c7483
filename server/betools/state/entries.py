"""What an edit did to files, links and folders. Its entries are in order, and each can be reversed alone."""

from collections.abc import Iterable, Iterator

import msgspec

from betools.fs.base import Attributes


class FileEntry(msgspec.Struct, frozen=True, omit_defaults=True, tag="file"):
    """The file or link at a path went from one version to a later one. It may have come or gone."""

    path: bytes
    before: int
    after: int
    old_mode: int | None = None
    new_mode: int | None = None
    """Both modes are None where the mode played no part."""
    whole: bool = False
    """Whether it came or went as a whole, so that its content is in a snapshot and not in patches."""
    attributes: Attributes | None = None
    """Those of the file that went."""


class MoveEntry(msgspec.Struct, frozen=True, omit_defaults=True, tag="move"):
    """One half of a rename: something left the path, or arrived at it.

    The halves are apart so that files can trade names, and a file can move into a folder of its own name.
    """

    path: bytes
    partner: bytes
    """The path of the other half."""
    arrives: bool
    version: int
    """The file's content at the time, as a version of this path. A folder's only says when it moved."""
    is_folder: bool = False


class FolderEntry(msgspec.Struct, frozen=True, omit_defaults=True, tag="folder"):
    """An empty folder was made or removed."""

    path: bytes
    is_made: bool
    mode: int | None = None
    attributes: Attributes | None = None


Entry = FileEntry | MoveEntry | FolderEntry


def with_versions(entries: Iterable[Entry]) -> Iterator[FileEntry]:
    """Give the entries of files. A renamed one counts as staying at its version."""
    for entry in entries:
        if isinstance(entry, FileEntry):
            yield entry
        elif isinstance(entry, MoveEntry):
            yield FileEntry(entry.path, entry.version, entry.version)
