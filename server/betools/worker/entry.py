"""A worker process from start to end. It holds nothing of its parent's, and does not outlive it."""

import faulthandler
import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn


def run_spawned(lifeline: int) -> NoReturn:
    """Serve in a new interpreter, whose standard streams are the pipes."""
    _run(os.dup(0), os.dup(1), lifeline)


def run_forked(requests: int, replies: int, lifeline: int) -> NoReturn:
    try:
        # The parent's garbage must not be finalised here, where its descriptors are gone or mean other files.
        gc.freeze()
        # An inherited descriptor would keep a folder locked, or a client's pipe open.
        for descriptor in set(map(int, os.listdir("/dev/fd"))) - {0, 1, 2, requests, replies, lifeline}:
            with suppress(OSError):  # One of them was the listing's own.
                os.close(descriptor)
        _run(requests, replies, lifeline)
    finally:
        os._exit(1)


def _run(requests: int, replies: int, lifeline: int) -> NoReturn:
    try:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):
            os.dup2(nowhere, standard)
        faulthandler.disable()
        if sys.platform != "win32":
            _take_default_signals()
            _die_with_parent(lifeline)
        # Ctrl-C reaches the whole process group, and is the parent's to act on.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        gc.enable()

        from betools.worker.service import serve

        with open(requests, "rb") as reader, open(replies, "wb") as writer:
            serve(reader, writer, _watchdog)
    finally:
        # Never back into the parent's code or exit handlers. Nobody reads the status.
        os._exit(0)


@contextmanager
def _watchdog(seconds: float) -> Iterator[None]:
    """End the process if a request takes too long, even while a grammar holds the interpreter's lock."""
    if sys.platform == "win32":
        # This timer is a thread in C. Where all cores are busy, starting and ending it is slow.
        faulthandler.dump_traceback_later(seconds, exit=True, file=2)
        yield
        faulthandler.cancel_dump_traceback_later()
    else:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        yield
        signal.setitimer(signal.ITIMER_REAL, 0)


if sys.platform != "win32":
    import fcntl
    import resource

    def _take_default_signals() -> None:
        signal.set_wakeup_fd(-1)
        for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGIO, signal.SIGALRM):
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        # A crash must not leave a core file in the user's project.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    def _die_with_parent(lifeline: int) -> None:
        """Have the system kill this process when its parent ends.

        Nobody writes to the lifeline, so its only event is the parent's end, and on Linux SIGIO is fatal.
        Elsewhere an idle worker ends when its requests do, and a spinning one at its time limit.
        """
        with suppress(OSError):
            fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
            fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
