"""Writing that lasts through a power cut."""

import errno
import os
import stat
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

_MOST_OPEN_FILES = 64
_MOST_THREADS = 8
_FILES_PER_THREAD = 4
"""Starting a thread costs as much as one sync on a fast disk."""
_CREATING = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)


class _Syncs:
    """Syncs that may wait for each other. A folder is then synced once, and files side by side."""

    def __init__(self) -> None:
        self.descriptors: list[int] = []
        self.folders: dict[str, None] = {}

    def flush(self) -> None:
        try:
            _side_by_side(_sync, self.descriptors)
        finally:
            self.close()
        while self.folders:
            _sync_folder_now(self.folders.popitem()[0])

    def close(self) -> None:
        while self.descriptors:
            os.close(self.descriptors.pop())


_waiting: ContextVar[_Syncs | None] = ContextVar("waiting syncs", default=None)


@contextmanager
def syncs_together() -> Iterator[None]:
    """Let the syncs of the block wait until its end."""
    syncs = _Syncs()
    token = _waiting.set(syncs)
    try:
        yield
        syncs.flush()
    finally:
        syncs.close()
        _waiting.reset(token)


def write_new(path: str, data: bytes, mode: int) -> None:
    syncs = _waiting.get()
    if syncs is None:
        with syncs_together():
            write_new(path, data, mode)
        return
    descriptor = os.open(path, _CREATING, mode)
    syncs.descriptors.append(descriptor)
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(descriptor, rest) :]
    # Windows can neither rename nor remove a file that is open.
    if len(syncs.descriptors) >= _MOST_OPEN_FILES or sys.platform == "win32":
        syncs.flush()


def overwrite(path: str, data: bytes) -> None:
    with open(path, "r+b") as file:
        file.write(data)
        file.truncate()
        _sync(file.fileno())


def unlink(path: str) -> None:
    try:
        os.unlink(path)
    except PermissionError:
        if sys.platform != "win32" or os.access(path, os.W_OK):
            raise
        # Windows does not remove a read-only file.
        os.chmod(path, stat.S_IWRITE)
        try:
            os.unlink(path)
        except OSError:
            os.chmod(path, stat.S_IREAD)
            raise


def replace(staged: str, path: str) -> None:
    if sys.platform == "win32" and all(map(_is_plain_file, (staged, path))):
        import ctypes

        replace_with_backup(staged, path, ctypes.windll.kernel32.ReplaceFileW)
        return
    os.replace(staged, path)
    sync_folder(os.path.dirname(path))


def replace_with_backup(staged: str, path: str, replace_file: Callable[..., int]) -> None:
    """Call Windows' `ReplaceFileW`, which unlike a rename keeps the file's ACL and named streams.

    Without a backup it can fail after deleting the file. With one, the file can always be put back,
    and the `PermissionError` makes the caller write it in place.
    """
    is_replaced = replace_file(path, staged, _backup_of(staged), 0, None, None)
    drop_backup(staged, path)
    if not is_replaced:
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    # The function's own flag for this is not supported. The file is replaced either way.
    with suppress(OSError), open(path, "r+b") as file:
        _sync(file.fileno())


def drop_backup(staged: str, path: str) -> None:
    """Remove the backup that `replace_with_backup` made, or put it back if the file is missing."""
    backup = _backup_of(staged)
    if os.path.exists(backup):
        if os.path.lexists(path):
            unlink(backup)
        else:
            os.rename(backup, path)


def sync_folder(folder: str) -> None:
    if syncs := _waiting.get():
        syncs.folders[folder] = None
    else:
        _sync_folder_now(folder)


def _backup_of(staged: str) -> str:
    return staged.removesuffix(".tmp") + "-backup.tmp"


def _is_plain_file(path: str) -> bool:
    return os.path.isfile(path) and not os.path.islink(path)


def _sync_folder_now(folder: str) -> None:
    # Windows and some network file systems cannot, and the change has been made either way.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _side_by_side(job: Callable[[int], None], descriptors: list[int]) -> None:
    """Run the job on each descriptor, in several threads. A disk serves syncs that overlap as one."""
    count = min(len(descriptors) // _FILES_PER_THREAD, _MOST_THREADS) or 1
    errors: list[OSError] = []

    def run_share(number: int) -> None:
        try:
            for descriptor in descriptors[number::count]:
                job(descriptor)
        except OSError as error:
            errors.append(error)

    threads = []
    for number in range(1, count):
        thread = threading.Thread(target=run_share, args=(number,))
        try:
            thread.start()
            threads.append(thread)
        except RuntimeError:
            # The system allows no more threads, or the interpreter is shutting down.
            run_share(number)
    run_share(0)
    for thread in threads:
        thread.join()
    if errors:
        raise errors[0]


def _sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # There, fsync stops at the drive's cache. Not every file system offers more.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)
