"""Makes Ctrl-C and a request to terminate wait."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_ENDING = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
]


@contextmanager
def signals_deferred() -> Iterator[None]:
    """They arrive when the block ends. Python lets only the main thread arrange that."""
    arrived: list[int] = []
    handlers = {}
    if threading.current_thread() is threading.main_thread():
        for number in _ENDING:
            # None is a handler that Python did not install, and could not put back.
            if signal.getsignal(number) is not None:
                handlers[number] = signal.signal(number, lambda number, _: arrived.append(number))
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number in arrived:
            signal.raise_signal(number)
