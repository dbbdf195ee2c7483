"""The machine's files, whole or confined to some folders."""

import errno
import io
import os
import stat
import sys
from collections.abc import Callable, Collection, Hashable
from contextlib import AbstractContextManager, suppress
from functools import partial
from typing import BinaryIO

from betools.errors import InvalidError, NotFoundError, OutsideRootError, TooLargeError
from betools.fs import attributes as file_attributes, descriptors, durable, staging
from betools.fs.base import LINK_MODE, Attributes, FileSystem, Kind
from betools.fs.locks import lock_files
from betools.fs.repositories import checkout_of
from betools.fs.state_files import refuse_state_file
from betools.limits import FILE_BYTES, MIB
from betools.messages import say

_PIECE_BYTES = 64 * 1024
_NO_EMPTY_FOLDER = (errno.ENOENT, errno.ENOTDIR, errno.ENOTEMPTY, errno.EEXIST)
_KINDS: dict[int, Kind] = {stat.S_IFREG: "file", stat.S_IFDIR: "folder", stat.S_IFLNK: "link"}

_LONGEST_PATH = 32_000
"""No system takes more. On Windows, Python would raise a `ValueError`."""


class RealFileSystem(FileSystem):
    """Every file that the user can reach. Relative names start at `folder`, by default the working one."""

    def __init__(self, folder: str | os.PathLike[str] = ".") -> None:
        self._folder = os.path.realpath(folder)

    @property
    def workspace(self) -> str:
        checkout = checkout_of(self, self._folder)
        return checkout.top if checkout else self._folder

    def resolve(self, name: str) -> str:
        if name.startswith("~/"):
            name = os.path.expanduser(name)
        path = os.path.join(self._folder, name)
        if len(path) > _LONGEST_PATH:
            raise OSError(errno.ENAMETOOLONG, os.strerror(errno.ENAMETOOLONG))
        path = os.path.realpath(path)
        refuse_state_file(path)
        return path

    def resolve_entry(self, name: str) -> str:
        folder, last = os.path.split(name)
        if last not in ("", os.curdir, os.pardir):
            path = os.path.join(self.resolve(os.path.join(folder, os.curdir)), last)
            if os.path.islink(path):
                return path
        return self.resolve(name)

    def kind_at(self, path: str) -> Kind | None:
        status = _status_at(path)
        return _kind_of_status(status) if status else None

    def mode(self, path: str) -> int | None:
        status = _status_at(path)
        if status is None:
            return None
        return LINK_MODE if stat.S_ISLNK(status.st_mode) else stat.S_IMODE(status.st_mode)

    def new_file_mode(self) -> int:
        return 0o666 & ~file_attributes.umask()

    def attributes_at(self, path: str) -> Attributes | None:
        return file_attributes.read(path)

    def shared_identity(self, path: str) -> Hashable | None:
        status = os.lstat(path)
        return (status.st_dev, status.st_ino) if staging.is_shared(path, status) else None

    def read_link(self, path: str) -> bytes:
        return os.fsencode(os.readlink(path))

    def exists(self, path: str) -> bool:
        return os.path.lexists(path)

    def read(self, path: str) -> bytes:
        status = self._readable_status(path)
        if status.st_size > FILE_BYTES:
            raise TooLargeError(say("file.too_large", file=path, limit=FILE_BYTES // MIB))
        # A file object would double the time that a search spends on reading.
        descriptor = descriptors.open_to_read(path)
        try:
            data = os.read(descriptor, status.st_size + 1)
            if len(data) != status.st_size:
                with open(descriptor, "rb", buffering=0, closefd=False) as file:
                    data += file.readall()
            return data
        finally:
            descriptors.release(descriptor)

    def stream(self, path: str) -> BinaryIO:
        self._readable_status(path)
        return io.BufferedReader(descriptors.Reader(path))

    def _readable_status(self, path: str) -> os.stat_result:
        refuse_state_file(path)
        status = os.stat(path)
        self._check_read(path, status)
        if stat.S_ISDIR(status.st_mode):
            raise IsADirectoryError(errno.EISDIR, path)
        if not stat.S_ISREG(status.st_mode):
            raise InvalidError(say("file.special", file=path))
        return status

    def _check_read(self, path: str, status: os.stat_result) -> None:
        """Let a subclass refuse a read, without asking the disk about the file again."""

    def peek(self, path: str, size: int) -> bytes:
        if not os.path.isfile(path):
            return b""
        with descriptors.Reader(path) as file:
            return file.read(size)

    def holds(self, path: str, data: bytes) -> bool:
        """Compare in pieces, since fresh memory for a whole copy costs more than reading it does."""
        if not os.path.isfile(path):
            return False
        position = 0
        with descriptors.Reader(path) as file:
            while piece := file.read(_PIECE_BYTES):
                if not data.startswith(piece, position):
                    return False
                position += len(piece)
        return position == len(data)

    def list_folder(self, path: str) -> dict[str, Kind]:
        with os.scandir(path) as entries:
            return {
                each.name: "file" if each.is_file(follow_symlinks=False) else _kind_of(each)
                for each in entries
            }

    def is_read_only(self, path: str) -> bool:
        # The mode counts for root too, whom `access` lets write anything.
        return not (os.stat(path).st_mode & 0o222 and os.access(path, os.W_OK))

    def lock(self, paths: Collection[str]) -> AbstractContextManager[object]:
        return lock_files(paths)

    def syncing_together(self) -> AbstractContextManager[object]:
        return durable.syncs_together()

    def stage(self, path: str, data: bytes, token: str) -> None:
        staging.stage(path, data, token)

    def stage_entry(self, path: str, data: bytes, token: str, mode: int | None, source: str | None) -> None:
        staging.stage_new(path, data, token, mode, self.attributes_at(source) if source else None)

    def stage_with_attributes(
        self, path: str, data: bytes, token: str, mode: int | None, attributes: Attributes
    ) -> None:
        staging.stage_new(path, data, token, mode, attributes)

    def writes_in_place(self, path: str, token: str) -> bool:
        return staging.writes_in_place(path, token)

    def set_mode(self, path: str, mode: int) -> None:
        file_attributes.set_mode(path, mode)

    def delay_freeing(self, path: str) -> Callable[[], None]:
        if sys.platform == "linux":
            with suppress(OSError):
                # Closing this kind of descriptor drops none of the process's locks on the file.
                return partial(os.close, os.open(path, os.O_PATH))
        return super().delay_freeing(path)

    def is_staged(self, path: str, token: str) -> bool:
        return staging.is_staged(path, token)

    def publish(self, path: str, data: bytes, token: str) -> None:
        staging.publish(path, data, token)

    def discard(self, path: str, token: str) -> None:
        staging.discard(path, token)

    def move_entry(self, source: str, target: str, token: str) -> None:
        try:
            os.rename(source, target)
        except OSError as error:
            # The target is on another disk, or the folder comes from a container's image.
            if error.errno != errno.EXDEV:
                raise
            super().move_entry(source, target, token)
        else:
            durable.sync_folder(os.path.dirname(source))
            durable.sync_folder(os.path.dirname(target))

    def remove(self, path: str) -> None:
        durable.unlink(path)
        durable.sync_folder(os.path.dirname(path))

    def make_folder(self, path: str, mode: int | None, attributes: Attributes | None) -> None:
        if self.kind_at(path) != "folder":
            os.mkdir(path, 0o777 if mode is None or sys.platform == "win32" else 0o700)
            durable.sync_folder(os.path.dirname(path))
        file_attributes.give(path, mode, attributes)

    def remove_empty_folder(self, path: str) -> None:
        try:
            os.rmdir(path)
        except OSError as error:
            if error.errno not in _NO_EMPTY_FOLDER:
                raise
        else:
            durable.sync_folder(os.path.dirname(path))


class RootedFileSystem(RealFileSystem):
    """Only the files under the roots, symlinks resolved.

    Relative names start at `folder`, by default the working one, if that is under a root, and else at
    the first root. Any root but the first may be a single file.
    """

    def __init__(
        self,
        root: str | os.PathLike[str],
        *more_roots: str | os.PathLike[str],
        folder: str | os.PathLike[str] = ".",
    ) -> None:
        self._roots = [os.path.realpath(_with_home(os.fspath(each))) for each in (root, *more_roots)]
        for each in self._roots:
            if not os.path.isdir(each) and (each == self._roots[0] or not os.path.isfile(each)):
                raise NotFoundError(say("file.bad_root", root=each))
        super().__init__(self._under_root(os.path.realpath(folder)) or self._roots[0])
        self._unconfined = RealFileSystem(self._folder)

    @property
    def root_folders(self) -> list[str]:
        return list(filter(os.path.isdir, self._roots))

    def resolve(self, name: str) -> str:
        path = self._under_root(super().resolve(name))
        if path is None:
            raise self._outside(name)
        return path

    def resolve_entry(self, name: str) -> str:
        path = self._under_root(self._unconfined.resolve_entry(name))
        if path is None:
            raise self._outside(name)
        return path

    def _outside(self, name: str) -> OutsideRootError:
        return OutsideRootError(say("file.outside_root", file=name, roots=", ".join(self._roots)))

    def _under_root(self, path: str) -> str | None:
        """Give the path as its root spells it, or None if it is under no root."""
        spelled = os.path.normcase(os.path.join(path, ""))
        if any(spelled.startswith(os.path.normcase(os.path.join(root, ""))) for root in self._roots):
            return path
        # Only the disk knows whether it tells case, or composed and decomposed accents, apart.
        parts = path.split(os.sep)
        for root in self._roots:
            depth = len(root.split(os.sep))
            with suppress(OSError):
                if os.path.samefile(os.sep.join(parts[:depth]), root):
                    return os.path.join(root, *parts[depth:])
        return None


def _with_home(root: str) -> str:
    """Expand `~`, since no shell does that for a client's config."""
    return root if os.path.isdir(root) else os.path.expanduser(root)


def _status_at(path: str) -> os.stat_result | None:
    """Give None if nothing is there, as under a file or under a link that leads to itself."""
    try:
        return os.lstat(path)
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP):
            return None
        raise


def _kind_of(entry: os.DirEntry[str]) -> Kind:
    """Give the kind of an entry that is no file."""
    if entry.is_symlink():
        return "link"
    if sys.platform == "win32":
        return _kind_of_status(entry.stat(follow_symlinks=False))
    return "folder" if entry.is_dir(follow_symlinks=False) else "other"


def _kind_of_status(status: os.stat_result) -> Kind:
    if sys.platform == "win32" and status.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT:
        # A junction leads elsewhere as a symlink does, though it calls itself a folder.
        return "link"
    return _KINDS.get(stat.S_IFMT(status.st_mode), "other")
