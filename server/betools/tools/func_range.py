"""Finds the function around a line."""

from collections.abc import Iterator

from betools.calls.declaration import tool
from betools.errors import NotFoundError
from betools.fs.base import FileSystem
from betools.locate.one_line import open_at_line
from betools.locate.targets import ends_of, syntax_errors
from betools.messages import say
from betools.replies.rendering import Style
from betools.requests import Count, StrPath
from betools.results.reading import FuncRangeResult
from betools.session.session import Session


def _rows(result: FuncRangeResult, style: Style) -> Iterator[str]:
    yield f"{result.start}-{result.end} {result.kind} {result.name}".rstrip()


@tool(_rows, example="-f app.py -l 12", read_only=True)
def func_range(
    session: Session,
    file: StrPath,
    line: Count | None = None,
    *,
    encoding: str | None = None,
    raw: bool = False,
    fs: FileSystem | None = None,
) -> FuncRangeResult:
    """Find the innermost named function around a line; failing that, the class or `{}` block."""
    name, source, line = open_at_line(session, file, line, encoding)
    with syntax_errors(name):
        symbol = session.parser.syntax(source).enclosing(line)
    if symbol is None:
        raise NotFoundError(say("structure.no_function", file=name, line=line))
    session.note_shown(source, ends_of([symbol]))
    return FuncRangeResult(start=symbol.start, end=symbol.end, name=symbol.name, kind=symbol.kind)
