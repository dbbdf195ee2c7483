"""Inserts lines."""

import os

from betools.calls.declaration import tool
from betools.fs.base import FileSystem
from betools.replies.edit_replies import edit_rows
from betools.requests import Content, Edit, Format, Id, StrPath, Target
from betools.results.edits import InsertResult
from betools.session.session import Session


@tool(edit_rows, example="-f app.py:0 -c 'import os'", unlisted="after_line format brief")
def insert(
    session: Session,
    file: StrPath,
    content: Content,
    *,
    target: Target | None = None,
    view: Id | None = None,
    preview: bool = False,
    brief: bool = False,
    format: Format = "plain",
    after_line: int | None = None,
    encoding: str | None = None,
    raw: bool = False,
    viewed_code_id: Id | None = None,
    fs: FileSystem | None = None,
) -> InsertResult:
    """Add lines after line N of `path:N` (0 is the top), or after a target."""
    from betools.editing import apply_edits

    edit = Edit("insert", os.fspath(file), content, target=target, encoding=encoding, after_line=after_line)
    outcome = apply_edits(session, "insert", [edit], preview=preview, brief=brief, format=format, view=view)
    return InsertResult(**outcome.edit_fields(), after=outcome.lines_above)
