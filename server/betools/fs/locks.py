"""Locks that every process agrees on, whatever its workspace, and that leave no file in the project."""

import os
import stat
import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import partial

from betools.errors import ConflictError
from betools.fs.descriptors import open_to_read, opening, release
from betools.limits import LOCK_SECONDS
from betools.messages import say

confirm_wanted: ContextVar[Callable[[], None]] = ContextVar("confirm_wanted", default=lambda: None)
"""Called during a wait for a lock. It raises to end the wait, as for a call that was cancelled."""

_descriptors: dict[object, int] = {}
"""Those that hold a lock or wait for one."""


def close_inherited() -> None:
    """Close the parent's descriptors in a fork, which would otherwise keep its locks alive."""
    while _descriptors:
        os.close(_descriptors.popitem()[1])


def _wait_for(try_lock: Callable[[], bool], path: str, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not try_lock():
        if time.monotonic() >= deadline:
            raise ConflictError(say("file.locked", file=path, seconds=seconds))
        confirm_wanted.get()()
        time.sleep(0.001)


if sys.platform == "win32":

    @contextmanager
    def lock_files(paths: Collection[str], seconds: float = LOCK_SECONDS) -> Iterator[None]:
        """Lock some of a fixed set of files in the temporary folder, since Windows cannot lock a folder."""
        import tempfile
        import zlib

        import filelock

        def try_lock(lock: filelock.BaseFileLock) -> bool:
            try:
                held.enter_context(lock.acquire(blocking=False))
            except filelock.Timeout:
                return False
            return True

        slots = {zlib.crc32(os.fsencode(os.path.normcase(path))) % 16: path for path in paths}
        with ExitStack() as held:
            for slot, path in sorted(slots.items()):
                lock_path = os.path.join(tempfile.gettempdir(), f"better-edit-tools-{slot}.lock")
                _wait_for(partial(try_lock, filelock.FileLock(lock_path)), path, seconds)
            yield

else:
    import fcntl

    _SPARE_DESCRIPTORS = 128

    @contextmanager
    def lock_files(paths: Collection[str], seconds: float = LOCK_SECONDS) -> Iterator[None]:
        """Lock each file's folder: a lock on the file itself would not outlive the rename."""
        targets = _lock_targets(paths)
        while True:
            with ExitStack() as held:
                _lock_all(targets, held, seconds)
                # Whoever held a lock may have made or removed a folder.
                locked, targets = targets, _lock_targets(paths)
                if targets == locked:
                    yield
                    return

    def _lock_targets(paths: Collection[str]) -> set[str]:
        targets = set()
        for path in paths:
            folder = os.path.dirname(path)
            while not os.path.isdir(folder):
                folder = os.path.dirname(folder)
            targets.add(folder)
            # Its other names may be in other folders, and it is written in place, so its own lock holds.
            with suppress(OSError):
                if (status := os.stat(path)).st_nlink > 1 and stat.S_ISREG(status.st_mode):
                    targets.add(path)
        return targets

    def _lock_all(targets: set[str], held: ExitStack, seconds: float) -> None:
        if len(targets) > _SPARE_DESCRIPTORS:
            _allow_open_files(len(targets) + _SPARE_DESCRIPTORS)
        descriptors = {}
        for target in targets:
            # A folder that cannot be listed cannot be locked; the check before each write remains.
            with suppress(PermissionError, FileNotFoundError):
                descriptor = held.enter_context(_opened(target))
                status = os.fstat(descriptor)
                descriptors[status.st_dev, status.st_ino] = descriptor, target
        for _, (descriptor, target) in sorted(descriptors.items()):
            _wait_for(partial(_try_lock, descriptor), target, seconds)

    def _allow_open_files(count: int) -> None:
        """Raise the limit on open files. On macOS it is 256, which a batch over many folders exceeds."""
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, count), hard))

    def _try_lock(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        except OSError:
            pass  # Some network file systems have no locks on folders.
        return True

    @contextmanager
    def _opened(target: str) -> Iterator[int]:
        # Not the descriptor itself, whose number may mean another file once a child has closed it.
        key = object()
        with opening:
            descriptor = _descriptors[key] = open_to_read(target)
        try:
            yield descriptor
        finally:
            with opening:
                if _descriptors.pop(key, None) is not None:
                    # Closing alone would leave the lock to a child that was forked from C.
                    with suppress(OSError):
                        fcntl.flock(descriptor, fcntl.LOCK_UN)
                    release(descriptor)
