"""Makes Ctrl-C and a request to terminate wait until a commit is over."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

_ENDING = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
]
_may_swap_handlers = True


def leave_handlers_alone() -> None:
    """Note that the process is another program's. Python cannot put back a handler that was set from C."""
    global _may_swap_handlers
    _may_swap_handlers = False


def signals_deferred() -> AbstractContextManager[None]:
    """Hold back the signals that end a process. They arrive when the block ends."""
    if _may_swap_handlers and threading.current_thread() is threading.main_thread():
        return _handlers_swapped()
    return _blocked_in_this_thread()


@contextmanager
def _handlers_swapped() -> Iterator[None]:
    arrived: list[int] = []
    handlers = {number: signal.signal(number, lambda number, _: arrived.append(number)) for number in _ENDING}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number in arrived:
            signal.raise_signal(number)


if sys.platform == "win32":
    _blocked_in_this_thread = nullcontext
else:

    @contextmanager
    def _blocked_in_this_thread() -> Iterator[None]:
        """Another of the host's threads may still take a signal. The commit is then undone or recovered."""
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [])
        try:
            # This call may raise for a signal that came just before it, so it is inside the `try`.
            signal.pthread_sigmask(signal.SIG_BLOCK, _ENDING)
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
