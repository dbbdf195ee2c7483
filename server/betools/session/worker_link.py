"""The editor's way to the parser, which runs in another process."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from betools.session.files import Source
from betools.structure.results import ByteEdit

if TYPE_CHECKING:
    from betools.worker.checks import Checks
    from betools.worker.errands import Errand
    from betools.worker.parser import Parser
    from betools.worker.questions import RemoteSyntax
    from betools.worker.text import SourceText

_R = TypeVar("_R")


class WorkerLink:
    """Gives a session its parser. It imports the worker only when asked, since a plain read needs none."""

    def __init__(self, host: str) -> None:
        self._host = host

    def syntax(self, source: Source) -> "RemoteSyntax":
        return parser_for(self._host).syntax(_text(source))

    def warm(self, source: Source) -> None:
        """Have a server parse a file that was just read, so that it is ready while the model thinks."""
        if self._host == "server":
            self.prepare(source)

    def prepare(self, source: Source) -> None:
        parser_for(self._host).warm(_text(source))

    def start_checks(self, files: Sequence[tuple[Source, Source, Sequence[ByteEdit]]]) -> "Checks":
        from betools.worker.checks import Edited

        edited = [Edited(_text(before), _text(after), edits) for before, after, edits in files]
        return parser_for(self._host).start_checks(edited)

    def start_errand(self, function: Callable[..., _R], *arguments: object) -> "Errand[_R]":
        return parser_for(self._host).start_errand(function, *arguments)


@cache
def parser_for(host: str) -> "Parser":
    """Give the one parser that serves all sessions of this process."""
    from betools.worker.parser import Parser

    return Parser(is_own_program=host != "library")


def _text(source: Source) -> "SourceText":
    from betools.worker.text import SourceText

    document = source.document
    identity = document.digest + document.codec.name.encode()
    return SourceText(source.syntax_name, identity, document.utf8, document.landmarks)
