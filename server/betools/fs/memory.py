"""A file system that leaves nothing on disk."""

import errno
import os
import posixpath
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager, nullcontext

from betools.fs.base import FileSystem, Kind


class MemoryFileSystem(FileSystem):
    """Files in a dict. `fs[name]` gets and sets a file's bytes, as another program would."""

    def __init__(self, files: Mapping[str, bytes | str] | None = None) -> None:
        self._files: dict[str, bytes] = {}
        self._staged: set[tuple[str, str]] = set()
        for name, content in (files or {}).items():
            self[name] = content

    def __getitem__(self, name: str) -> bytes:
        return self._files[self.resolve(name)]

    def __setitem__(self, name: str, content: bytes | str) -> None:
        self._files[self.resolve(name)] = content.encode() if isinstance(content, str) else content

    def __contains__(self, name: str) -> bool:
        return self.resolve(name) in self._files

    @property
    def workspace(self) -> None:
        return None

    def resolve(self, name: str) -> str:
        return posixpath.normpath("/" + name.replace(os.sep, "/").lstrip("/"))

    def exists(self, path: str) -> bool:
        return path in self._files

    def read(self, path: str) -> bytes:
        if path not in self._files:
            self._check_place(path)
            raise FileNotFoundError(errno.ENOENT, path)
        return self._files[path]

    def list_folder(self, path: str) -> dict[str, Kind]:
        if path in self._files:
            raise NotADirectoryError(errno.ENOTDIR, path)
        prefix = posixpath.join(path, "")
        below = [each[len(prefix) :].partition("/") for each in self._files if each.startswith(prefix)]
        if not below and path != "/":
            raise FileNotFoundError(errno.ENOENT, path)
        return {name: "folder" if slash else "file" for name, slash, _ in below}

    def is_read_only(self, path: str) -> bool:
        return False

    def lock(self, paths: Collection[str]) -> AbstractContextManager[object]:
        return nullcontext()

    def stage(self, path: str, data: bytes, token: str) -> None:
        self._staged.add((path, token))

    def is_staged(self, path: str, token: str) -> bool:
        return (path, token) in self._staged

    def publish(self, path: str, data: bytes, token: str) -> None:
        if path not in self._files:
            self._check_place(path)
        self._files[path] = data
        self.discard(path, token)

    def discard(self, path: str, token: str) -> None:
        self._staged.discard((path, token))

    def remove(self, path: str) -> None:
        del self._files[path]

    def remove_empty_folder(self, path: str) -> None:
        """Folders exist here only as part of a file's path."""

    def _check_place(self, path: str) -> None:
        if path == "/" or any(other.startswith(path + "/") for other in self._files):
            raise IsADirectoryError(errno.EISDIR, path)
        if any(path.startswith(other + "/") for other in self._files):
            raise NotADirectoryError(errno.ENOTDIR, path)
