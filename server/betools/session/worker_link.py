"""The editor's way to the parser, which runs in another process."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from betools.session.files import Source
from betools.structure.results import ByteEdit

if TYPE_CHECKING:
    from betools.worker.checks import Checks
    from betools.worker.parser import Parser
    from betools.worker.questions import RemoteSyntax
    from betools.worker.text import SourceText


class WorkerLink:
    """Imports nothing until asked, since a read on the command line needs none of it."""

    def __init__(self, host: str) -> None:
        self._host = host

    def syntax(self, source: Source) -> "RemoteSyntax":
        return parser_for(self._host).syntax(_text(source))

    def warm(self, source: Source) -> None:
        """After a read, so that the file is parsed while the model thinks."""
        if self._host == "server":
            self.prepare(source)

    def prepare(self, source: Source) -> None:
        parser_for(self._host).warm(_text(source))

    def start_checks(self, files: Sequence[tuple[Source, Source, Sequence[ByteEdit]]]) -> "Checks":
        from betools.worker.checks import Edited

        edited = [Edited(_text(before), _text(after), edits) for before, after, edits in files]
        return parser_for(self._host).start_checks(edited)


@cache
def parser_for(host: str) -> "Parser":
    """One worker serves all sessions of a process."""
    from betools.worker.parser import Parser

    return Parser(is_own_program=host != "library")


def _text(source: Source) -> "SourceText":
    from betools.worker.text import SourceText

    document = source.document
    identity = document.digest + document.codec.name.encode()
    return SourceText(source.syntax_name, identity, document.utf8, document.landmarks)
