"""What a step can do to a file. They are plain records, since a failed batch keeps them in its chip."""

import os

import msgspec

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


class Remove(msgspec.Struct, frozen=True, tag=True):
    """With a `Write` after it, a new file takes the old one's place."""


class Rename(msgspec.Struct, frozen=True, tag=True):
    name: bytes
    path: bytes
    overwrites: bool = False

    @classmethod
    def of(cls, to: FileName, *, overwrites: bool = False) -> "Rename":
        return cls(os.fsencode(to.name), os.fsencode(to.path), overwrites)

    @property
    def to(self) -> FileName:
        return FileName(os.fsdecode(self.name), os.fsdecode(self.path), may_be_link=True)


class RemoveEmptiedFolders(msgspec.Struct, frozen=True, tag=True):
    """Goes with a `Remove` or a `Rename`, and takes along the folders that the file leaves empty."""


Action = Put | Write | FinalNewline | SetMode | Remove | Rename | RemoveEmptiedFolders
