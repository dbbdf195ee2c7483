"""Reads files without dropping the locks that this process holds on them.

POSIX drops a process's `fcntl` locks on a file when it closes any descriptor of that file. A search
would do so to a SQLite database that the library's host has open, which can corrupt it. So the descriptor
of a locked file is kept and reused until the lock is gone. Only Linux can tell us of our own locks.
"""

import io
import os
import sys
import threading

READING = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)
_kept: list[int] = []
opening = threading.RLock()
"""Held while a lasting descriptor is opened or closed, and during a fork."""


def open_to_read(path: str) -> int:
    if _kept:
        status = os.stat(path)
        with opening:
            for descriptor in list(_kept):
                if os.path.samestat(os.fstat(descriptor), status):
                    _kept.remove(descriptor)
                    os.lseek(descriptor, 0, os.SEEK_SET)
                    return descriptor
    return os.open(path, READING)


def release(descriptor: int) -> None:
    """Close a descriptor from `open_to_read`, unless its file is locked."""
    if not _is_locked(descriptor):
        os.close(descriptor)
        return
    with opening:
        _kept.append(descriptor)


def close_unlocked() -> None:
    """Close the kept descriptors whose locks are gone."""
    with opening:
        for descriptor in [each for each in _kept if not _is_locked(each)]:
            _kept.remove(descriptor)
            os.close(descriptor)


def close_inherited() -> None:
    """Close the kept descriptors in a fork, which holds no locks and would share their positions."""
    while _kept:
        os.close(_kept.pop())


class Reader(io.FileIO):
    """An unbuffered binary file that is opened and closed by the functions above."""

    def __init__(self, path: str) -> None:
        super().__init__(open_to_read(path), closefd=False)

    def close(self) -> None:
        if not self.closed:
            descriptor = self.fileno()
            super().close()
            release(descriptor)


if sys.platform == "linux":
    import fcntl

    # A `struct flock` starts with its type. With zeros after that, it means the whole file.
    _WHOLE_FILE = fcntl.F_WRLCK.to_bytes(2, sys.byteorder).ljust(32, b"\0")
    _UNLOCKED = fcntl.F_UNLCK.to_bytes(2, sys.byteorder)

    def _is_locked(descriptor: int) -> bool:
        """Tell whether any process has a lock on the file. Another's can hide ours from this question."""
        try:
            return not fcntl.fcntl(descriptor, fcntl.F_OFD_GETLK, _WHOLE_FILE).startswith(_UNLOCKED)
        except OSError:
            return False

else:

    def _is_locked(descriptor: int) -> bool:
        return False
