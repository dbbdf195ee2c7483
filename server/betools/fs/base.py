"""What the editor needs from a file system."""

import errno
import io
import stat
from abc import ABC, abstractmethod
from collections.abc import Collection
from contextlib import AbstractContextManager
from typing import BinaryIO, Literal

Kind = Literal["file", "folder", "link", "other"]

LINK_MODE = stat.S_IFLNK
"""The mode of a symlink, whose content is the name that it points to."""


class FileSystem(ABC):
    """Where files live. Views, chips and history belong to the instance or to its workspace.

    A `name` is what a caller typed, and a `path` is what `resolve` made of it. Methods raise
    `OSError` as the operating system would. Writing has two steps, so that everything that can
    run out of space happens for all files of a batch before any of them changes.

    The methods that are not abstract suit storage with no modes and no links.
    """

    @property
    @abstractmethod
    def workspace(self) -> str | None:
        """The folder whose stored state these files share; None keeps the state in memory."""

    @property
    def root_folders(self) -> list[str]:
        """The folders that the files are confined to. There are none where they are not confined."""
        return []

    @abstractmethod
    def resolve(self, name: str) -> str:
        """The one absolute spelling of a name, whether or not the file exists."""

    def resolve_entry(self, name: str) -> str:
        """As `resolve`, but a name that is a symlink means the link itself."""
        return self.resolve(name)

    def mode(self, path: str) -> int | None:
        """The permission bits, or `LINK_MODE`. None for a missing file, and where files have no modes."""
        return None

    def read_link(self, path: str) -> bytes:
        raise OSError(errno.EINVAL, f"{type(self).__name__} has no symlinks")

    @abstractmethod
    def exists(self, path: str) -> bool: ...

    @abstractmethod
    def read(self, path: str) -> bytes: ...

    def stream(self, path: str) -> BinaryIO:
        """Open a file to read parts of it. This must work even where `read` refuses it for its size."""
        return io.BytesIO(self.read(path))

    def peek(self, path: str, size: int) -> bytes:
        """The start of a file where that is cheaper than all of it, and else nothing."""
        return b""

    def holds(self, path: str, data: bytes) -> bool:
        """Whether the file exists with exactly these bytes."""
        return self.exists(path) and self.read(path) == data

    def list_folder(self, path: str) -> dict[str, Kind]:
        """A folder's entries by name, following no link. Without this, only single files can be searched."""
        raise OSError(errno.ENOTSUP, f"{type(self).__name__} has no list_folder")

    @abstractmethod
    def is_read_only(self, path: str) -> bool: ...

    @abstractmethod
    def lock(self, paths: Collection[str]) -> AbstractContextManager[object]:
        """Keeps other editors away from these files."""

    @abstractmethod
    def stage(self, path: str, data: bytes, token: str) -> None:
        """Prepares new content beside the file, making its folders."""

    def stage_entry(self, path: str, data: bytes, token: str, mode: int | None, source: str | None) -> None:
        """As `stage`, for a file or link that takes nothing from what is at `path`.

        `source` is the file that is being renamed to it, whose owner and attributes it should keep.
        """
        if mode == LINK_MODE:
            raise OSError(errno.ENOTSUP, f"{type(self).__name__} has no symlinks")
        self.stage(path, data, token)

    def writes_in_place(self, path: str, token: str) -> bool:
        """Whether publishing can still run out of space. Such files are published first."""
        return False

    def set_mode(self, path: str, mode: int) -> None:
        """Called only where `mode` gives one."""
        raise OSError(errno.ENOTSUP, f"{type(self).__name__} has no modes")

    @abstractmethod
    def is_staged(self, path: str, token: str) -> bool: ...

    @abstractmethod
    def publish(self, path: str, data: bytes, token: str) -> None:
        """Durably gives the file its staged content."""

    @abstractmethod
    def discard(self, path: str, token: str) -> None:
        """Drops staged content, if there is any."""

    @abstractmethod
    def remove(self, path: str) -> None: ...

    @abstractmethod
    def remove_empty_folder(self, path: str) -> None:
        """Does nothing if the folder is missing or holds something."""
