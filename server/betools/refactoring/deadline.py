"""Limits the time that the warning for broken imports may take."""

import math
from time import monotonic

_STEP_SECONDS = 0.0001
"""About how long it takes to list or to read one file."""
_SURE_SHARE = 0.2


class OutOfTime(Exception):
    """The work that an edit's warning may take is used up."""


class Deadline:
    """Always allows a little work, so that a small project gets its answer on a busy machine too."""

    def __init__(self, seconds: float = math.inf) -> None:
        self._end = monotonic() + seconds
        self._sure_seconds = seconds * _SURE_SHARE

    def check(self, needed: float = _STEP_SECONDS) -> None:
        """Raise `OutOfTime` if there is no time for a step that usually takes so many seconds."""
        self._sure_seconds -= needed
        if self._sure_seconds < 0 and monotonic() + needed > self._end:
            raise OutOfTime
