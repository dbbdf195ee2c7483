"""Deletes lines, a target, or a piece of text."""

import os

from betools.calls.declaration import tool
from betools.fs.base import FileSystem
from betools.replies.edit_replies import edit_rows
from betools.requests import Edit, Format, Id, OldText, StrPath, Target
from betools.results.edits import DeleteResult
from betools.session.session import Session


@tool(edit_rows, example="-f app.py --target function:main", unlisted="start end format brief")
def delete(
    session: Session,
    file: StrPath,
    *,
    old: OldText | None = None,
    target: Target | None = None,
    view: Id | None = None,
    preview: bool = False,
    brief: bool = False,
    format: Format = "plain",
    start: int | None = None,
    end: int | None = None,
    encoding: str | None = None,
    raw: bool = False,
    viewed_code_id: Id | None = None,
    fs: FileSystem | None = None,
) -> DeleteResult:
    """Remove a range, a target, or the one occurrence of `old`, and save the text as a chip."""
    from betools.editing import apply_edits

    edit = Edit("delete", os.fspath(file), old=old, target=target, encoding=encoding, start=start, end=end)
    outcome = apply_edits(session, "delete", [edit], preview=preview, brief=brief, format=format, view=view)
    return DeleteResult(**outcome.edit_fields(), chip=outcome.chip)
