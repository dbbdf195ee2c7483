"""Bounds the time that one call spends on matching."""

import threading
from collections.abc import Callable
from time import monotonic
from typing import Any, TypeVar

from betools.errors import TooLargeError
from betools.limits import PATTERN_SECONDS
from betools.messages import say

_T = TypeVar("_T")

_SAFE_STEPS = 100_000_000
"""Instructions times bytes. So many take under a second, even where RE2 has to give up its DFA."""


class TimeLimit:
    def __init__(self) -> None:
        self._deadline = 0.0
        self.renew()

    def renew(self) -> None:
        self._seconds_left = float(PATTERN_SECONDS)

    def run(self, steps: int, work: Callable[..., _T], *arguments: object) -> _T:
        """Do the work and charge its time. `steps` is the most that one call of RE2 in it can take."""
        if self._seconds_left <= 0:
            raise _overdue()
        self._deadline = monotonic() + self._seconds_left
        try:
            if steps < _SAFE_STEPS:
                return work(*arguments)
            return _in_thread(lambda: work(*arguments), self._seconds_left)
        finally:
            self._seconds_left = self._deadline - monotonic()

    def check(self) -> None:
        """Raise `TooLargeError` if the work in progress has used up the time."""
        if monotonic() > self._deadline:
            raise _overdue()


def _in_thread(work: Callable[[], _T], seconds: float) -> _T:
    """Wait for the work no longer than this. A call of RE2 cannot be interrupted, but it frees the GIL."""
    from concurrent.futures import Future

    outcome: Future[Any] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        result: _T = outcome.result(seconds)
    except TimeoutError:
        raise _overdue() from None
    return result


def _overdue() -> TooLargeError:
    return TooLargeError(say("search.pattern_limit", seconds=PATTERN_SECONDS))
