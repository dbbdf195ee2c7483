"""What the editor needs from a file system."""

import errno
from abc import ABC, abstractmethod
from collections.abc import Collection
from contextlib import AbstractContextManager
from typing import Literal

Kind = Literal["file", "folder", "link", "other"]


class FileSystem(ABC):
    """Where files live. Views, chips and history belong to the instance or to its workspace.

    A `name` is what a caller typed, and a `path` is what `resolve` made of it. Methods raise
    `OSError` as the operating system would. Writing has two steps, so that everything that can
    run out of space happens for all files of a batch before any of them changes.
    """

    @property
    @abstractmethod
    def workspace(self) -> str | None:
        """The folder whose stored state these files share; None keeps the state in memory."""

    @abstractmethod
    def resolve(self, name: str) -> str:
        """The one absolute spelling of a name, whether or not the file exists."""

    @abstractmethod
    def exists(self, path: str) -> bool: ...

    @abstractmethod
    def read(self, path: str) -> bytes: ...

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
