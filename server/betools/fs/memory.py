"""A file system that leaves nothing on disk."""

import errno
import os
import posixpath
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager, nullcontext

from betools.fs.base import Attributes, FileSystem, Kind

_FILE_MODE = 0o644
_FOLDER_MODE = 0o755


class MemoryFileSystem(FileSystem):
    """Files in a dict, with folders and modes but no links.

    `fs[name]` gets and sets a file's bytes, as another program would.
    """

    def __init__(self, files: Mapping[str, bytes | str] | None = None) -> None:
        self._files: dict[str, bytes] = {}
        self._folders: dict[str, dict[str, Kind]] = {"/": {}}
        self._modes: dict[str, int] = {}
        self._staged: dict[tuple[str, str], int | None] = {}
        """The mode that each staged file is to get, if it is to get one."""
        for name, content in (files or {}).items():
            self[name] = content

    def __getitem__(self, name: str) -> bytes:
        return self._files[self.resolve(name)]

    def __setitem__(self, name: str, content: bytes | str) -> None:
        self._store(self.resolve(name), content.encode() if isinstance(content, str) else content)

    def __contains__(self, name: str) -> bool:
        return self.resolve(name) in self._files

    @property
    def workspace(self) -> None:
        return None

    def resolve(self, name: str) -> str:
        return posixpath.normpath("/" + name.replace(os.sep, "/").lstrip("/"))

    def mode(self, path: str) -> int | None:
        if path in self._files:
            return self._modes.get(path, _FILE_MODE)
        return self._modes.get(path, _FOLDER_MODE) if path in self._folders else None

    def kind_at(self, path: str) -> Kind | None:
        if path in self._folders:
            return "folder"
        return "file" if self.exists(path) else None

    def exists(self, path: str) -> bool:
        return path in self._files or path in self._folders

    def read(self, path: str) -> bytes:
        if path not in self._files:
            self._check_place(path)
            raise FileNotFoundError(errno.ENOENT, path)
        return self._files[path]

    def list_folder(self, path: str) -> dict[str, Kind]:
        if path in self._files:
            raise NotADirectoryError(errno.ENOTDIR, path)
        if path not in self._folders:
            raise FileNotFoundError(errno.ENOENT, path)
        return dict(self._folders[path])

    def is_read_only(self, path: str) -> bool:
        return False

    def lock(self, paths: Collection[str]) -> AbstractContextManager[object]:
        return nullcontext()

    def stage(self, path: str, data: bytes, token: str) -> None:
        self._staged[path, token] = None

    def stage_entry(self, path: str, data: bytes, token: str, mode: int | None, source: str | None) -> None:
        super().stage_entry(path, data, token, mode, source)
        self._staged[path, token] = _FILE_MODE if mode is None else mode

    def set_mode(self, path: str, mode: int) -> None:
        self._modes[path] = mode

    def is_staged(self, path: str, token: str) -> bool:
        return (path, token) in self._staged

    def publish(self, path: str, data: bytes, token: str) -> None:
        self._store(path, data)
        if (mode := self._staged.get((path, token))) is not None:
            self._modes[path] = mode
        self.discard(path, token)

    def discard(self, path: str, token: str) -> None:
        self._staged.pop((path, token), None)

    def remove(self, path: str) -> None:
        del self._files[path]
        self._unlist(path)

    def make_folder(self, path: str, mode: int | None, attributes: Attributes | None) -> None:
        if path in self._files:
            raise FileExistsError(errno.EEXIST, path)
        if path not in self._folders:
            self._list(path, "folder")
            self._folders[path] = {}
        if mode is not None:
            self._modes[path] = mode

    def remove_empty_folder(self, path: str) -> None:
        if path != "/" and self._folders.get(path) == {}:
            del self._folders[path]
            self._unlist(path)

    def _store(self, path: str, data: bytes) -> None:
        if path not in self._files:
            self._list(path, "file")
        self._files[path] = data

    def _list(self, path: str, kind: Kind) -> None:
        """Enter a new path in its folder, making the folders that are missing."""
        self._check_place(path)
        while True:
            path, name = posixpath.split(path)
            is_known = path in self._folders
            self._folders.setdefault(path, {})[name] = kind
            if is_known:
                return
            kind = "folder"

    def _unlist(self, path: str) -> None:
        folder, name = posixpath.split(path)
        del self._folders[folder][name]
        self._modes.pop(path, None)

    def _check_place(self, path: str) -> None:
        if path in self._folders:
            raise IsADirectoryError(errno.EISDIR, path)
        folder = posixpath.dirname(path)
        while folder and folder not in self._folders:
            if folder in self._files:
                raise NotADirectoryError(errno.ENOTDIR, path)
            folder = posixpath.dirname(folder)
