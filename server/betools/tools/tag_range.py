"""Finds the element around a line."""

from collections.abc import Iterator

from betools.calls.declaration import tool
from betools.errors import NotFoundError
from betools.fs.base import FileSystem
from betools.locate.one_line import open_at_line
from betools.locate.targets import ends_of, syntax_errors
from betools.messages import say
from betools.replies.rendering import Style
from betools.requests import Count, StrPath
from betools.results.reading import TagRangeResult
from betools.session.session import Session


def _rows(result: TagRangeResult, style: Style) -> Iterator[str]:
    yield f"{result.start}-{result.end} {result.kind} <{result.tag}>"


@tool(_rows, example="-f index.html -l 3", read_only=True)
def tag_range(
    session: Session,
    file: StrPath,
    line: Count | None = None,
    *,
    encoding: str | None = None,
    raw: bool = False,
    fs: FileSystem | None = None,
) -> TagRangeResult:
    """Find the innermost HTML, XML or JSX element around a line."""
    name, source, line = open_at_line(session, file, line, encoding)
    with syntax_errors(name):
        element = session.parser.syntax(source).element_at(line)
    if element is None:
        raise NotFoundError(say("structure.no_tag", file=name, line=line))
    session.note_shown(source, ends_of([element]))
    return TagRangeResult(start=element.start, end=element.end, tag=element.tag, kind=element.kind)
