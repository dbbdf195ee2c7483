"""Shows numbered lines, a definition, a folder, an image or a chip."""

import os
from collections.abc import Iterator, Sequence

from betools.calls.arguments import Arguments
from betools.calls.declaration import tool
from betools.errors import ArgumentError
from betools.fs.base import FileSystem
from betools.messages import say
from betools.navigate.pages import heading
from betools.navigate.reading import Narrowing, Reading
from betools.replies.rendering import Style, with_warnings
from betools.requests import StrPath, Target
from betools.results.reading import FailedRead, ReadResult
from betools.session.session import Session


def _rows(result: ReadResult, style: Style) -> Iterator[str]:
    if isinstance(result, FailedRead):
        yield f"{heading(result)} {result.message}"
        return
    yield heading(result)
    yield result.content
    for each in result.results:
        yield with_warnings(_rows(each, style), each.warnings)


@tool(_rows, example="app.py:10-40 util.py::a", read_only=True, bare="file | files...", unlisted="start end")
def read(
    session: Session,
    file: StrPath | None = None,
    *,
    files: Sequence[StrPath] | None = None,
    target: Target | None = None,
    brief: bool = False,
    start: int | None = None,
    end: int | str | None = None,
    encoding: str | None = None,
    raw: bool = False,
    fs: FileSystem | None = None,
) -> ReadResult:
    """Give numbered lines of a file, and the id of this view of it. For `chip://ID`, that id is empty.

    With `files`, each address has an entry in `results`. A folder gives a tree, and `::name` the definitions.
    `start` alone, or with an `end` of 0, less or "auto", gives the function around that line.
    """
    last = Arguments("read").simple("end", int | None, 0 if end == "auto" else end)
    reading = Reading(session, encoding, brief=brief)
    addresses = [os.fspath(each) for each in (file, *(files or ())) if each]
    if not addresses:
        raise ArgumentError(say("argument.missing", name="file"))
    narrowing = Narrowing(target, start, last)
    if not any(files or ()):
        return reading.one(addresses[0], narrowing)
    if file and addresses[0] in addresses[1:]:
        # A model that must fill in every argument repeats an address.
        del addresses[0]
    if len(addresses) > 1 and any(narrowing):
        raise ArgumentError(say("read.files_alone"))
    return reading.several(addresses, narrowing)
