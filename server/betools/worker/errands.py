"""Work that the caller could do itself, and therefore never waits for."""

from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar, cast

from betools.structure.results import GaveUp
from betools.worker.channel import Job
from betools.worker.protocol import Call, Message
from betools.worker.supervisor import Supervisor

_R = TypeVar("_R")

_SECONDS = 3.0


class Errand(Generic[_R]):
    def __init__(self, supervisor: Supervisor, function: Callable[..., _R], *arguments: object) -> None:
        """Have the worker call a function that stands at the top of a module."""
        self._job: Job | None = None
        with suppress(GaveUp):
            self._job = supervisor.submit(Message(Call(function, arguments), "", b"", b"", _SECONDS))

    def cancel(self) -> None:
        """Spare the worker the errand, unless it has begun. It then ends without a result."""
        if self._job:
            self._job.is_wanted = False

    @property
    def has_ended(self) -> bool:
        return self._job is None or self._job.done.is_set()

    @property
    def has_failed(self) -> bool:
        return self._job is None or (self.has_ended and isinstance(self._job.answer, Exception))

    @property
    def result(self) -> _R | None:
        """It is None until the errand has ended, and after any failure."""
        if self._job is None or isinstance(self._job.answer, Exception):
            return None
        return cast("_R | None", self._job.answer)
