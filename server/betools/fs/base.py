"""What the editor needs from a file system."""

import errno
import io
import re
import stat
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import BinaryIO, Literal, NamedTuple

Kind = Literal["file", "folder", "link", "other"]

LINK_MODE = stat.S_IFLNK
"""The mode of a symlink, whose content is the name that it points to."""

_PACKAGE_FOLDER = re.compile(r"[/\\](?:node_modules|site-packages)[/\\]")


class Attributes(NamedTuple):
    """What a file, link or folder has besides its content and its mode."""

    user: int
    group: int
    extended: dict[bytes, bytes]
    """Its extended attributes, which on Linux include its ACLs."""


def is_installed_package(path: str) -> bool:
    """Tell whether a package manager put the file there, so that a hard link to it is a package store."""
    return _PACKAGE_FOLDER.search(path) is not None


class FileSystem(ABC):
    """Where files live. Views, chips and history belong to the instance or to its workspace.

    A `name` is what a caller typed, and a `path` is what `resolve` made of it. Methods raise
    `OSError` as the operating system would.

    A file is written in two steps, `stage` and `publish`, so that everything that can run out of
    space happens for all files of a batch before any of them changes. A `token` is a short text
    that tells one staged content from every other.

    A subclass needs only the abstract methods. The others suit storage that has no modes and no
    links. Add `list_folder` to search, rename, copy and remove whole folders.
    """

    @property
    @abstractmethod
    def workspace(self) -> str | None:
        """The folder whose stored state these files share. None keeps the state in memory."""

    @property
    def root_folders(self) -> list[str]:
        """The folders that the files are confined to. There are none where they are not confined."""
        return []

    @abstractmethod
    def resolve(self, name: str) -> str:
        """Give the one absolute spelling of a name, whether or not the file exists."""

    def resolve_entry(self, name: str) -> str:
        """Resolve a name as `resolve` does, but let the name of a symlink mean the link itself."""
        return self.resolve(name)

    def kind_at(self, path: str) -> Kind | None:
        """Tell what is at the path, following no link. None means that nothing is."""
        if self.mode(path) == LINK_MODE:
            return "link"
        with suppress(OSError):
            if self.list_folder(path):
                return "folder"
        if not self.exists(path):
            return None
        try:
            self.read(path)
        except OSError:
            return "folder"
        return "file"

    def mode(self, path: str) -> int | None:
        """Give the permission bits, or `LINK_MODE`. Give None if the file is missing or has no mode."""
        return None

    def new_file_mode(self) -> int:
        """Give the permission bits that a new file gets."""
        return 0o644

    def attributes_at(self, path: str) -> Attributes | None:
        """Give what an undo must restore along with the content and the mode, if there is any such thing."""
        return None

    def shared_identity(self, path: str) -> Hashable | None:
        """Give a value that all names of one file share, if an edit under this name changes the others."""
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
        """Give the start of a file where that is cheaper than reading all of it, and else nothing."""
        return b""

    def holds(self, path: str, data: bytes) -> bool:
        """Tell whether the file exists with exactly these bytes."""
        return self.exists(path) and self.read(path) == data

    def list_folder(self, path: str) -> dict[str, Kind]:
        """Give a folder's entries by name, following no link."""
        raise OSError(errno.ENOTSUP, f"{type(self).__name__} has no list_folder")

    @abstractmethod
    def is_read_only(self, path: str) -> bool: ...

    @abstractmethod
    def lock(self, paths: Collection[str]) -> AbstractContextManager[object]:
        """Keep other editors away from these files."""

    def syncing_together(self) -> AbstractContextManager[object]:
        """Give a block whose changes need to be durable only when it ends."""
        return nullcontext()

    @abstractmethod
    def stage(self, path: str, data: bytes, token: str) -> None:
        """Prepare new content beside the file, making its folders."""

    def stage_entry(self, path: str, data: bytes, token: str, mode: int | None, source: str | None) -> None:
        """Stage a file or link that takes nothing from what is at `path`.

        `source` is the file that is being renamed to it, whose owner and attributes it should keep.
        """
        if mode == LINK_MODE:
            raise OSError(errno.ENOTSUP, f"{type(self).__name__} has no symlinks")
        self.stage(path, data, token)

    def stage_with_attributes(
        self, path: str, data: bytes, token: str, mode: int | None, attributes: Attributes
    ) -> None:
        """Stage a file or link as `stage_entry` does, with what `attributes_at` once gave."""
        self.stage_entry(path, data, token, mode, None)

    def writes_in_place(self, path: str, token: str) -> bool:
        """Tell whether publishing can still run out of space. Such files are published first."""
        return False

    def set_mode(self, path: str, mode: int) -> None:
        """Change the permission bits. This is called only where `mode` gives some."""
        raise OSError(errno.ENOTSUP, f"{type(self).__name__} has no modes")

    def delay_freeing(self, path: str) -> Callable[[], None]:
        """Keep a file's space in use after it is replaced, until the function that this gives is called.

        Freeing it takes time, which a server prefers to spend after its reply.
        """
        return lambda: None

    @abstractmethod
    def is_staged(self, path: str, token: str) -> bool: ...

    @abstractmethod
    def publish(self, path: str, data: bytes, token: str) -> None:
        """Give the file its staged content, durably."""

    @abstractmethod
    def discard(self, path: str, token: str) -> None:
        """Drop staged content, if there is any."""

    def move_entry(self, source: str, target: str, token: str) -> None:
        """Rename a file, link or folder to a path at which nothing is.

        This version copies a file and then removes it. For a folder it raises `EXDEV`, as a disk does
        that cannot rename one, and the folder's files are then moved one by one.
        """
        kind = self.kind_at(source)
        if kind == "folder":
            raise OSError(errno.EXDEV, f"{type(self).__name__} cannot rename a folder")
        data = self.read_link(source) if kind == "link" else self.read(source)
        with self.syncing_together():
            self.stage_entry(target, data, token, self.mode(source), source)
        with self.syncing_together():
            self.publish(target, data, token)
        self.remove(source)

    @abstractmethod
    def remove(self, path: str) -> None: ...

    def make_folder(self, path: str, mode: int | None, attributes: Attributes | None) -> None:  # noqa: B027
        """Make a folder if it is missing, and give it the mode and the attributes.

        This version does nothing, which suits storage whose folders exist only through their files.
        """

    @abstractmethod
    def remove_empty_folder(self, path: str) -> None:
        """Remove a folder. Do nothing if it is missing or holds something."""
