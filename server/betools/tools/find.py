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
from betools.results.search import FindResult, FoundFile
from betools.session.session import Session


def _rows(result: FindResult, style: Style) -> Iterator[str]:
    for found in result.results:
        yield from _file_rows(found)
    if result.more:
        yield say("search.row.more", files=", ".join(f"{each.file} ({each.count})" for each in result.more))
    yield f"total={result.total}"


def _file_rows(found: FoundFile) -> Iterator[str]:
    if found.viewed_code_id:
        yield f"{found.file} {view_label(found.viewed_code_id)}"
    else:
        yield say("search.row.link", file=found.file) if found.link else found.file
    within = ""
    for line in found.matches:
        # The first line of a top-level definition needs no heading, since it holds the name.
        says_so = line.within in line.text and not line.text[:1].isspace()
        if (name := "" if says_so else line.within) != within:
            within = name
            yield say("search.row.within", name=within) if within else say("search.row.top_level")
        yield f"{line.line}{'-' if line.context else ''}\t{line.text}"
    if found.rest:
        yield say("search.row.rest", count=found.unshown, path=found.rest)


@tool(
    _rows,
    example="load_config 'src/**/*.py' -w -C 2",
    bare="text path",
    read_only=True,
)
def find(
    session: Session,
    text: str | None = None,
    path: StrPath | None = None,
    *,
    exclude: str | None = None,
    regex: bool = False,
    word: bool = False,
    ignore_case: bool = False,
    syntax: bool = False,
    context: int = 0,
    encoding: str | None = None,
    raw: bool = False,
    fs: FileSystem | None = None,
) -> FindResult:
    """Show the lines that hold `text`, with a view of each file shown. With no text, list the files.

    `path` is a file, perhaps with a range, or a folder or a glob, whose ignored files are left out.
    """
    from betools.locate.matcher_choice import matcher_for
    from betools.locate.scope import Scope
    from betools.navigate.file_list import list_files
    from betools.navigate.finding import Finding

    if context < 0:
        raise ArgumentError(say("argument.negative", name="context"))
    scope = Scope(Addresses(session), os.fspath(path or os.curdir), exclude=exclude, encoding=encoding)
    if not text:
        return list_files(session, scope)
    matcher = matcher_for(
        session, scope, text, regex=regex, word=word, ignore_case=ignore_case, syntax=syntax
    )
    return Finding(session, scope, matcher, context).run()
