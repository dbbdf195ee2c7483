"""What a step can do to a file or folder.

These are plain records, since a failed batch keeps them in its chip. Their names and fields are
therefore part of the state's format.
"""

import os

import msgspec

from betools.fs.base import Attributes
from betools.session.files import FileName
from betools.text.content import Piece


class Put(msgspec.Struct, frozen=True, tag=True):
    piece: Piece


class Write(msgspec.Struct, frozen=True, tag=True):
    """The whole content. Several on a new file follow one another."""

    data: bytes
    encoding: str | None = None


class FinalNewline(msgspec.Struct, frozen=True, tag=True):
    """Goes with a `Put` at the end of the file, which would otherwise keep or lack one as before."""

    is_present: bool


class SetMode(msgspec.Struct, frozen=True, tag=True):
    """With `LINK_MODE`, what is written is the name that a symlink points to."""

    mode: int
    attributes: Attributes | None = None
    """For a file that is made. One that exists keeps its own."""


class SetExecutable(msgspec.Struct, frozen=True, tag=True):
    """Sets or clears the run bits, and leaves the rest of the mode as it then is."""

    is_executable: bool


class Remove(msgspec.Struct, frozen=True, tag=True):
    """With a `Write` after it, a new file takes the old one's place."""


class ToNewName(msgspec.Struct, frozen=True):
    name: bytes
    path: bytes

    @property
    def to(self) -> FileName:
        return FileName(os.fsdecode(self.name), os.fsdecode(self.path), may_be_link=True)


class Rename(ToNewName, frozen=True, tag=True):
    overwrites: bool = False

    @classmethod
    def of(cls, to: FileName, *, overwrites: bool = False) -> "Rename":
        return cls(os.fsencode(to.name), os.fsencode(to.path), overwrites)


class Copy(ToNewName, frozen=True, tag=True):
    """Copies the file or folder as it is before the call."""

    @classmethod
    def of(cls, to: FileName) -> "Copy":
        return cls(os.fsencode(to.name), os.fsencode(to.path))


class MakeFolder(msgspec.Struct, frozen=True, tag=True):
    """Makes a folder where none is. With a `Remove` before it, the folder takes a file's place."""

    mode: int | None
    attributes: Attributes | None = None


class RemoveFolderIfEmpty(msgspec.Struct, frozen=True, tag=True):
    """Removes a folder once the call has emptied it. With a `Write` after it, a file takes its place."""


class RemoveEmptiedFolders(msgspec.Struct, frozen=True, tag=True):
    """Goes with a `Remove` or a `Rename`, and takes along the folders that the file leaves empty."""


Action = (
    Put
    | Write
    | FinalNewline
    | SetMode
    | SetExecutable
    | Remove
    | Rename
    | Copy
    | MakeFolder
    | RemoveFolderIfEmpty
    | RemoveEmptiedFolders
)
