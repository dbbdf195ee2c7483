"""Names the definitions around the lines that a search shows."""

from collections.abc import Callable
from typing import NamedTuple

from betools.session.files import Source
from betools.session.session import Session


class _Asked(NamedTuple):
    digest: bytes
    lines: list[int]
    wait: Callable[[], list[str]]


class NamesAround:
    """Parsing can cost as much as the search, so the worker starts on a file as soon as it is found."""

    def __init__(self, session: Session) -> None:
        self._parser = session.parser
        self._asked: dict[str, _Asked] = {}

    def ask_ahead(self, source: Source, lines: list[int]) -> None:
        """Start on the lines that will probably be shown. The text stays in memory until then."""
        wait = self._parser.syntax(source).start_naming(lines)
        self._asked[source.path] = _Asked(source.document.digest, lines, wait)

    def of(self, source: Source, lines: list[int]) -> list[str]:
        """Give a name for each line, counted from 1. It is empty outside any definition."""
        asked = self._asked.pop(source.path, None)
        if asked and asked.digest == source.document.digest and set(lines) <= set(asked.lines):
            names = dict(zip(asked.lines, asked.wait(), strict=True))
            return [names[line] for line in lines]
        return self._parser.syntax(source).start_naming(lines)()
