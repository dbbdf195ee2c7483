"""The time limit of the call in progress. Every loop whose length depends on the file looks at it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

from betools.structure.results import GaveUp

_deadline: ContextVar[float] = ContextVar("deadline")


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    previous = _deadline.set(monotonic() + seconds)
    try:
        yield
    finally:
        _deadline.reset(previous)


def is_overdue() -> bool:
    return monotonic() >= _deadline.get()


def check_time() -> None:
    if monotonic() >= _deadline.get():
        raise GaveUp("time")
