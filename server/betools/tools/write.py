"""Creates or overwrites files."""

import os
from collections.abc import Sequence

from betools.calls.declaration import tool
from betools.errors import ArgumentError
from betools.fs.base import FileSystem
from betools.messages import say
from betools.replies.edit_replies import files_rows
from betools.requests import Edit, FileContent, Id, StrPath, WholeText
from betools.results.edits import WriteResult, WrittenFile
from betools.session.session import Session


@tool(files_rows, example="-f docs/notes.md --content-file draft.md", unlisted="view brief")
def write(
    session: Session,
    file: StrPath | None = None,
    content: WholeText | None = None,
    *,
    files: Sequence[FileContent] | None = None,
    exact: bool = False,
    view: Id | None = None,
    preview: bool = False,
    brief: bool = False,
    encoding: str | None = None,
    raw: bool = False,
    viewed_code_id: Id | None = None,
    fs: FileSystem | None = None,
) -> WriteResult:
    """Create or overwrite one file, or all of `files` or none. Unless `exact`, a BOM and CRLF stay."""
    from betools.editing import apply_edits

    if files and (file or content):
        raise ArgumentError(say("write.both"))
    if not files:
        if file is None or content is None:
            raise ArgumentError(say("argument.missing", name="file" if file is None else "content"))
        files = [FileContent(os.fspath(file), content)]
    edits = [
        Edit("write", each.file, each.content, encoding=each.encoding or encoding, exact=exact)
        for each in files
    ]
    # The caller has just typed the content, so only a preview shows it again.
    outcome = apply_edits(session, "write", edits, preview=preview, brief=brief or not preview, view=view)
    written = [
        WrittenFile(
            file=report.file,
            lines=report.total,
            bytes=len(planned.stored_change.after.data),
            diff=report.diff,
            balance=report.balance,
            viewed_code_id=report.viewed_code_id,
        )
        for report, planned in zip(outcome.reports, outcome.files, strict=True)
    ]
    return WriteResult(files=len(written), results=written, event_id=outcome.event_id, preview=preview)
