"""The ways to start a worker, and which of them suit the program that we run in."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import nullcontext, suppress
from typing import NamedTuple, Protocol

from betools.worker import entry

_BOOTSTRAP = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from betools.worker.entry import run_spawned; run_spawned(int(sys.argv[1]))"
)


class Ends(NamedTuple):
    """One side's descriptors of the three pipes."""

    requests: int
    replies: int
    lifeline: int


class Process(Protocol):
    def end(self) -> None:
        """Kill the worker, and wait until it is gone. This is called once."""

    def disown(self) -> None:
        """Forget the worker in a fork of its parent, where it is not a child."""


Launcher = Callable[[Ends], Process]


def launchers(*, is_own_program: bool) -> list[Launcher]:
    """List the ways to start a worker that can work here, the best first."""
    spawn: list[Launcher] = [_Spawned] if _can_spawn(is_own_program) else []
    fork: list[Launcher] = []
    if sys.platform != "win32":
        fork.append(_Forked)
    # A fork is ready at once, and is of this release even after an upgrade has swapped the executable.
    # But it may inherit a lock that another thread holds, and another program's threads are unknown.
    if is_own_program and threading.active_count() == 1:
        return [*fork, *spawn, _InThread]
    return [*spawn, *fork, _InThread]


def launch(launcher: Launcher) -> tuple[Process, Ends]:
    """Start a worker, and return it with the caller's ends of its pipes."""
    opened: list[int] = []
    try:
        for _ in range(3):
            opened += _pipe()
        theirs, ours = Ends(opened[0], opened[3], opened[4]), Ends(opened[1], opened[2], opened[5])
        process = launcher(theirs)
        opened = list(theirs)
        return process, ours
    finally:
        for descriptor in opened:
            os.close(descriptor)


def _pipe() -> list[int]:
    ends = os.pipe()
    if sys.platform == "win32":
        return list(ends)
    import fcntl

    # In a daemon that has closed its standard streams, a new pipe would take their numbers.
    try:
        return [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 3) for end in ends]
    finally:
        for end in ends:
            os.close(end)


def _can_spawn(is_own_program: bool) -> bool:
    """Tell whether `sys.executable` starts a worker.

    In a frozen or embedding host it starts that host again.
    """
    if getattr(sys, "frozen", False):
        return is_own_program
    return os.path.basename(sys.executable or "").lower().startswith("python")


class _Spawned:
    def __init__(self, ends: Ends) -> None:
        import subprocess

        if getattr(sys, "frozen", False):
            command = [sys.executable, "--parser-worker", str(ends.lifeline)]
        else:
            # Never the working folder, where the user's own `re.py` would be run.
            folders = [each for each in sys.path if isinstance(each, str) and os.path.isabs(each)]
            home = os.path.abspath(os.path.join(entry.__file__, *[os.pardir] * 3))
            folders = folders if home in folders else [*folders, home]
            command = [sys.executable, "-P", "-c", _BOOTSTRAP, str(ends.lifeline), *folders]
        flags, inherited = 0, [ends.lifeline]
        if sys.platform == "win32":
            flags, inherited = subprocess.CREATE_NO_WINDOW, []
        self._process = subprocess.Popen(
            command,
            stdin=ends.requests,
            stdout=ends.replies,
            stderr=subprocess.DEVNULL,
            # Windows cannot remove a folder that a process works in.
            cwd=os.path.abspath(os.sep),
            pass_fds=inherited,
            creationflags=flags,
        )
        if sys.platform == "win32":
            from betools.worker.windows import end_with_this_process

            end_with_this_process(self._process.pid)

    def end(self) -> None:
        self._process.kill()
        self._process.wait()

    def disown(self) -> None:
        # Popen then learns that it has no such child, and does not warn of one left running.
        self._process.poll()


if sys.platform != "win32":

    class _Forked:
        def __init__(self, ends: Ends) -> None:
            self._pid = os.fork()
            if self._pid == 0:
                entry.run_forked(*ends)

        def end(self) -> None:
            # A host may collect its children itself, and then the number may be another process's.
            with suppress(ChildProcessError, ProcessLookupError):
                if os.waitpid(self._pid, os.WNOHANG)[0] == 0:
                    os.kill(self._pid, signal.SIGKILL)
                    os.waitpid(self._pid, 0)

        def disown(self) -> None:
            pass


class _InThread:
    """The last resort, where no process can be started. It answers, but a hang or a crash is the host's."""

    def __init__(self, ends: Ends) -> None:
        copies = os.dup(ends.requests), os.dup(ends.replies)
        threading.Thread(target=self._serve, args=copies, name="betools-parser", daemon=True).start()

    def _serve(self, requests: int, replies: int) -> None:
        with suppress(OSError), open(requests, "rb") as reader, open(replies, "wb") as writer:
            from betools.worker.service import serve

            serve(reader, writer, nullcontext)

    def end(self) -> None:
        """Do nothing, since the thread ends by itself when its requests do."""

    def disown(self) -> None:
        pass
