"""Lists a file's classes, functions, headings or keys."""

import os
from collections.abc import Iterator
from itertools import accumulate

from betools.calls.declaration import tool
from betools.calls.rendering import Style, both_views
from betools.fs.base import FileSystem
from betools.limits import REPLY_BYTES, REPLY_LINES
from betools.messages import say
from betools.operations.locate.addresses import Addresses
from betools.operations.locate.targets import ends_of, syntax_errors
from betools.operations.session import Session
from betools.requests import StrPath
from betools.results import OutlineResult
from betools.structure.results import Symbol
from betools.text.listing import clipped

_NAME_BYTES = 500


def _rows(result: OutlineResult, style: Style) -> Iterator[str]:
    yield both_views(result.viewed_code_id, style)
    yield from map(_row, result.symbols)
    if not result.symbols:
        yield say("result.no_symbols")


@tool(_rows, example="-f app.py", read_only=True)
def outline(
    session: Session, file: StrPath, *, encoding: str | None = None, fs: FileSystem | None = None
) -> OutlineResult:
    """A file's classes, functions, headings or keys; with `path:A-B`, those that touch these lines."""
    address = Addresses(session).parse(os.fspath(file))
    source, view = session.open_with_view(address.file, encoding)
    with syntax_errors(address.file.name):
        found = session.parser.syntax(source).outline()
    first, last = address.numbers or (1, source.document.total)
    found = [symbol for symbol in found if symbol.start <= last and symbol.end >= first]
    symbols = [
        Symbol(clipped(each.name, _NAME_BYTES), each.kind, each.start, each.end)
        for each in found[:REPLY_LINES]
    ]
    sizes = accumulate(len(_row(symbol).encode(errors="replace")) + 1 for symbol in symbols)
    symbols = [symbol for symbol, size in zip(symbols, sizes, strict=True) if size <= REPLY_BYTES]
    if len(symbols) < len(found):
        session.warn(say("read.more", file=address.file.name, lines=f"{found[len(symbols)].start}-{last}"))
    session.note_shown(source, ends_of(symbols))
    return OutlineResult(symbols=symbols, viewed_code_id=view)


def _row(symbol: Symbol) -> str:
    return f"{symbol.start}-{symbol.end} {symbol.kind} {symbol.name}"
