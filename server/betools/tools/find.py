"""Searches a project, or lists its files."""

import os
from collections.abc import Iterator

from betools.calls.declaration import tool
from betools.errors import ArgumentError
from betools.fs.base import FileSystem
from betools.locate.addresses import Addresses
from betools.messages import say
from betools.replies.rendering import Style, view_label
from betools.requests import StrPath
from betools.results.search import FindResult
from betools.session.session import Session


def _rows(result: FindResult, style: Style) -> Iterator[str]:
    for found in result.results:
        yield f"{found.file} {view_label(found.viewed_code_id)}"
        yield from (f"{each.line}{'-' if each.context else ''}\t{each.text}" for each in found.matches)
    yield f"total={result.total}"


@tool(_rows, example="load_config --word --path 'src/**/*.py'", read_only=True, unlisted="encoding")
def find(
    session: Session,
    text: str | None = None,
    path: StrPath | None = None,
    *,
    regex: bool = False,
    word: bool = False,
    ignore_case: bool = False,
    context: int = 0,
    encoding: str | None = None,
    fs: FileSystem | None = None,
) -> FindResult:
    """The lines that hold `text`, and a view of each file shown. With no text, the files.

    `path` is a file, perhaps with a range, or a folder or a glob, whose ignored files are left out.
    """
    from betools.locate.scope import Scope
    from betools.navigate.finding import Finding
    from betools.search.pattern import Pattern

    if context < 0:
        raise ArgumentError(say("argument.negative", name="context"))
    pattern = Pattern(text, regex=regex, word=word, ignore_case=ignore_case) if text else None
    scope = Scope(Addresses(session), os.fspath(path or os.curdir), encoding, pattern)
    return Finding(session, scope, pattern, context).run()
