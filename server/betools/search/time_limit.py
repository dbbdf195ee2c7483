"""Bounds the time that one call spends on matching."""

import atexit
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
_EXIT_SECONDS = 2
"""How long the library holds up its host's exit for a match that was given up."""

_abandoned: set[threading.Thread] = set()
"""The threads whose result nobody waits for any more. One may still be inside RE2."""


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
        if monotonic() > self._deadline or (_abandoned and threading.current_thread() in _abandoned):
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

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        result: _T = outcome.result(seconds)
    except TimeoutError:
        raise _overdue() from None
    finally:
        if not outcome.done():
            _abandoned.difference_update([each for each in list(_abandoned) if not each.is_alive()])
            _abandoned.add(thread)
    return result


def is_still_matching() -> bool:
    """Tell whether a match that was given up still runs.

    Python ends a thread that wakes while it shuts down. If that happens inside RE2, the process aborts.
    """
    return any(thread.is_alive() for thread in list(_abandoned))


@atexit.register
def _wait_for_abandoned() -> None:
    """Most stop within moments, which is just when a short script would be shutting down."""
    deadline = monotonic() + _EXIT_SECONDS
    for thread in list(_abandoned):
        thread.join(max(deadline - monotonic(), 0))


def _overdue() -> TooLargeError:
    return TooLargeError(say("search.pattern_limit", seconds=PATTERN_SECONDS))
