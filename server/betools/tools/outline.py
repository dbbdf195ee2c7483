"""Lists a file's classes, functions, headings or keys."""

import os
from collections.abc import Iterator
from itertools import takewhile

from betools.calls.declaration import tool
from betools.fs.base import FileSystem
from betools.locate.addresses import Addresses
from betools.locate.targets import ends_of, find_target, syntax_errors
from betools.messages import say
from betools.replies.rendering import Style, view_label
from betools.requests import StrPath
from betools.results.reading import OutlineResult
from betools.session.session import Session
from betools.structure.results import Symbol
from betools.text.listing import clipped

_NAME_BYTES = 500


def _rows(result: OutlineResult, style: Style) -> Iterator[str]:
    yield view_label(result.viewed_code_id)
    yield from map(_row, result.symbols)
    if not result.symbols:
        yield say("result.no_symbols")


@tool(_rows, example="-f app.py", read_only=True)
def outline(
    session: Session,
    file: StrPath,
    *,
    encoding: str | None = None,
    raw: bool = False,
    fs: FileSystem | None = None,
) -> OutlineResult:
    """A file's classes, functions, headings or keys; with `path:A-B`, those that touch these lines."""
    address = Addresses(session).parse(os.fspath(file))
    source, view = session.open_with_view(address.file, encoding)
    with syntax_errors(address.file.name):
        found = session.parser.syntax(source).outline()
    first, last = address.numbers or (1, source.document.total)
    if address.target:
        match = find_target(session, source, address.file.name, address.target)[0]
        first, last = match.start, match.end
    found = [symbol for symbol in found if symbol.start <= last and symbol.end >= first]
    room = session.budget.page()
    shortened = (Symbol(clipped(each.name, _NAME_BYTES), each.kind, each.start, each.end) for each in found)
    symbols = list(takewhile(lambda symbol: room.take(_row(symbol)), shortened))
    if len(symbols) < len(found):
        session.warn(say("read.more", file=address.file.name, lines=f"{found[len(symbols)].start}-{last}"))
    session.note_shown(source, ends_of(symbols))
    return OutlineResult(symbols=symbols, viewed_code_id=view)


def _row(symbol: Symbol) -> str:
    return f"{symbol.start}-{symbol.end} {symbol.kind} {symbol.name}"
