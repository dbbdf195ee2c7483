"""The machine's files, whole or confined to some folders."""

import errno
import os
import stat
import sys
from collections.abc import Collection
from contextlib import AbstractContextManager, suppress

from betools.errors import InvalidError, NotFoundError, OutsideRootError, TooLargeError
from betools.fs.base import FileSystem, Kind
from betools.fs.locks import lock_files
from betools.limits import FILE_BYTES, MIB
from betools.messages import say

_PIECE_BYTES = 64 * 1024


class RealFileSystem(FileSystem):
    """Every file that the user can reach. Relative names start at `folder`, by default the working one."""

    def __init__(self, folder: str | os.PathLike[str] = ".") -> None:
        self._folder = os.path.realpath(folder)

    @property
    def workspace(self) -> str:
        folder = self._folder
        while not os.path.exists(os.path.join(folder, ".git")):
            if folder == os.path.dirname(folder):
                return self._folder
            folder = os.path.dirname(folder)
        return folder

    def resolve(self, name: str) -> str:
        if name.startswith("~/"):
            name = os.path.expanduser(name)
        return os.path.realpath(os.path.join(self._folder, name))

    def exists(self, path: str) -> bool:
        return os.path.lexists(path)

    def read(self, path: str) -> bytes:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            raise IsADirectoryError(errno.EISDIR, path)
        if not stat.S_ISREG(status.st_mode):
            raise InvalidError(say("file.special", file=path))
        if status.st_size > FILE_BYTES:
            raise TooLargeError(say("file.too_large", file=path, limit=FILE_BYTES // MIB))
        with open(path, "rb", buffering=0) as file:
            return file.readall()

    def holds(self, path: str, data: bytes) -> bool:
        """In pieces, since fresh memory for a whole copy costs more than reading it does."""
        if not os.path.isfile(path):
            return False
        position = 0
        with open(path, "rb", buffering=0) as file:
            while piece := file.read(_PIECE_BYTES):
                if not data.startswith(piece, position):
                    return False
                position += len(piece)
        return position == len(data)

    def list_folder(self, path: str) -> dict[str, Kind]:
        with os.scandir(path) as entries:
            return {entry.name: _kind_of(entry) for entry in entries}

    def is_read_only(self, path: str) -> bool:
        # The mode counts for root too, whom `access` lets write anything.
        return not (os.stat(path).st_mode & 0o222 and os.access(path, os.W_OK))

    def lock(self, paths: Collection[str]) -> AbstractContextManager[object]:
        return lock_files(paths)

    def stage(self, path: str, data: bytes, token: str) -> None:
        try:
            status = os.stat(path)
        except FileNotFoundError:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            _write_new(_staged(path, token), data, 0o666)
            return
        if status.st_nlink == 1:
            try:
                _write_new(_staged(path, token), data, 0o600)
                _copy_attributes(path, status, _staged(path, token))
                return
            except PermissionError:
                self.discard(path, token)
        # A rename would lose a hard link or the owner, so the file is written in place. The marker
        # tells recovery that it may be half written. A read-only folder takes not even that.
        with suppress(PermissionError):
            _write_new(_marker(path, token), b"", 0o600)

    def is_staged(self, path: str, token: str) -> bool:
        return os.path.exists(_staged(path, token)) or os.path.exists(_marker(path, token))

    def publish(self, path: str, data: bytes, token: str) -> None:
        try:
            os.replace(_staged(path, token), path)
        except OSError as error:
            # No copy was staged, a file mounted into a container, or one that Windows holds open.
            if error.errno not in (errno.ENOENT, errno.EBUSY, errno.EACCES, errno.EPERM, errno.EROFS):
                raise
            _overwrite(path, data)
            self.discard(path, token)
        else:
            _sync_folder(os.path.dirname(path))

    def discard(self, path: str, token: str) -> None:
        for leftover in filter(os.path.exists, (_staged(path, token), _marker(path, token))):
            os.unlink(leftover)

    def remove(self, path: str) -> None:
        os.unlink(path)
        _sync_folder(os.path.dirname(path))

    def remove_empty_folder(self, path: str) -> None:
        with suppress(OSError):
            os.rmdir(path)


class RootedFileSystem(RealFileSystem):
    """Only the files under the roots, symlinks resolved.

    Relative names start at the working folder if that is under a root, and else at the first root.
    """

    def __init__(self, root: str | os.PathLike[str], *more_roots: str | os.PathLike[str]) -> None:
        self._roots = [os.path.realpath(each) for each in (root, *more_roots)]
        for each in self._roots:
            if not os.path.isdir(each):
                raise NotFoundError(say("file.bad_root", root=each))
        super().__init__("." if self._is_inside(os.path.realpath(".")) else self._roots[0])

    def resolve(self, name: str) -> str:
        path = super().resolve(name)
        if not self._is_inside(path):
            raise OutsideRootError(say("file.outside_root", file=name, roots=", ".join(self._roots)))
        return path

    def _is_inside(self, path: str) -> bool:
        spelled = os.path.normcase(os.path.join(path, ""))
        return any(spelled.startswith(os.path.normcase(os.path.join(root, ""))) for root in self._roots)


def _kind_of(entry: os.DirEntry[str]) -> Kind:
    if entry.is_file(follow_symlinks=False):
        return "file"
    if entry.is_symlink():
        return "link"
    if not entry.is_dir(follow_symlinks=False):
        return "other"
    if sys.platform == "win32":
        # A junction leads elsewhere as a symlink does, though it calls itself a folder.
        is_junction = entry.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
        return "link" if is_junction else "folder"
    return "folder"


def _staged(path: str, token: str) -> str:
    return os.path.join(os.path.dirname(path), f".better-edit-{token}.tmp")


def _marker(path: str, token: str) -> str:
    return _staged(path, f"{token}-in-place")


def _write_new(path: str, data: bytes, mode: int) -> None:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _overwrite(path: str, data: bytes) -> None:
    with open(path, "r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())


def _copy_attributes(source: str, status: os.stat_result, copy: str) -> None:
    if sys.platform != "win32":
        made = os.stat(copy)
        if (made.st_uid, made.st_gid) != (status.st_uid, status.st_gid):
            os.chown(copy, status.st_uid, status.st_gid)
    if sys.platform == "linux":
        # These hold ACLs and security labels; not every file system has them.
        with suppress(OSError):
            for name in os.listxattr(source):
                os.setxattr(copy, name, os.getxattr(source, name))
    os.chmod(copy, stat.S_IMODE(status.st_mode))


def _sync_folder(folder: str) -> None:
    # Windows and some network file systems cannot, and the change has been made either way.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
