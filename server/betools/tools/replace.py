"""Replaces lines, a target, or a piece of text."""

import os

from betools.calls.declaration import tool
from betools.fs.base import FileSystem
from betools.replies.edit_replies import edit_rows
from betools.requests import Content, Edit, Format, Id, OldText, StrPath, Target
from betools.results.edits import ReplaceResult
from betools.session.session import Session


@tool(edit_rows, example="-f app.py:12 -c '    return total' --old '    return 0'", unlisted="start end")
def replace(
    session: Session,
    file: StrPath,
    content: Content,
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
) -> ReplaceResult:
    """Put `content` in place of a range, a target, or the one occurrence of `old`."""
    from betools.editing import apply_edits

    edit = Edit("replace", os.fspath(file), content, old, target, encoding=encoding, start=start, end=end)
    outcome = apply_edits(session, "replace", [edit], preview=preview, brief=brief, format=format, view=view)
    return ReplaceResult(**outcome.edit_fields())
