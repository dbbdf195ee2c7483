"""Lists the classes, functions, headings or keys of a file, a folder or a glob."""

import os
from collections.abc import Iterator

from betools.calls.declaration import tool
from betools.fs.base import FileSystem
from betools.locate.addresses import Addresses
from betools.messages import say
from betools.navigate.folders import scope_of
from betools.navigate.outlining import outline_file, outline_files, symbol_row
from betools.replies.rendering import Style, view_label
from betools.requests import StrPath
from betools.results.reading import OutlineResult
from betools.session.session import Session


def _rows(result: OutlineResult, style: Style) -> Iterator[str]:
    if result.viewed_code_id:
        yield view_label(result.viewed_code_id)
    yield from map(symbol_row, result.symbols)
    for each in result.results:
        yield each.file
        yield from map(symbol_row, each.symbols)
    if not (result.symbols or result.results):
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
    """List a file's classes, functions, headings or keys; with `path:A-B`, those that touch these lines.

    For a folder or a glob, each file is in `results`.
    """
    addresses = Addresses(session)
    name = addresses.plain_name(os.fspath(file) or os.curdir)
    if not addresses.is_many(name):
        return outline_file(session, addresses.parse(name), encoding)
    return outline_files(session, scope_of(addresses, name, encoding))
