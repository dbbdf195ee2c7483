"""The entry to this package: questions about a text, warm-ups, the checks after an edit, and errands."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from betools.structure.languages import is_never_checked
from betools.worker.checks import Checks, EarlierChecks, Edited
from betools.worker.errands import Errand
from betools.worker.protocol import Question
from betools.worker.questions import RemoteSyntax
from betools.worker.supervisor import Supervisor
from betools.worker.text import WHOLE_BYTES, SourceText

_R = TypeVar("_R")

_WARM_UP_SECONDS = 1.5
"""An edit may have to wait this long for a warm-up that hangs, and then for its own check."""


class Parser:
    """The caller's side of the worker. Threads may share it, and it starts no process until one is needed."""

    def __init__(self, *, is_own_program: bool = False) -> None:
        """Start nothing yet.

        `is_own_program` is false in the library, which runs inside an unknown program.
        """
        self._supervisor = Supervisor(is_own_program=is_own_program)
        self._earlier = EarlierChecks({}, {})

    def start(self) -> None:
        """Start the worker now. A server calls this early, while a fork has little memory to keep."""
        self._supervisor.start()

    def syntax(self, text: SourceText) -> RemoteSyntax:
        return RemoteSyntax(self._supervisor, text)

    def warm(self, text: SourceText) -> None:
        """Have a text parsed before an edit needs it. For a large one, only the grammar is loaded."""
        if is_never_checked(text.path):
            return
        prepare = Question("prepare")
        if len(text.data) <= WHOLE_BYTES:
            self._supervisor.tell(text.message(prepare, _WARM_UP_SECONDS))
        else:
            self._supervisor.tell(text.message_about(b"", prepare, _WARM_UP_SECONDS))

    def start_checks(self, files: Sequence[Edited]) -> Checks:
        return Checks(self._supervisor, files, self._earlier)

    def start_errand(self, function: Callable[..., _R], *arguments: object) -> Errand[_R]:
        return Errand(self._supervisor, function, *arguments)

    def close(self) -> None:
        self._supervisor.close()
