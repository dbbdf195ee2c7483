"""The short edit: line numbers from a view, and the new text."""

import os
from collections.abc import Sequence

from betools.calls.declaration import tool
from betools.errors import ArgumentError
from betools.fs.base import FileSystem
from betools.locate.addresses import Addresses
from betools.messages import say
from betools.replies.edit_replies import edit_rows
from betools.requests import Content, Edit, Id, StrPath
from betools.results.edits import EditResult
from betools.session.session import Session


@tool(
    edit_rows,
    bare="file lines",
    example="""app.py --view 482913 --edits '[["12-14", "    return total"], ["0+", "import os"]]'""",
    unlisted="brief",
)
def edit(
    session: Session,
    file: StrPath,
    view: Id,
    edits: Sequence[tuple[str | int, Content]],
    *,
    preview: bool = False,
    brief: bool = False,
    encoding: str | None = None,
    raw: bool = False,
    fs: FileSystem | None = None,
) -> EditResult:
    """Edit by pairs of lines and new text: "12", "12-14", "12+" to insert, or "$+" to append.

    Empty text deletes. The numbers mean the file as `view` showed it, and must have been shown.
    """
    from betools.editing import apply_steps
    from betools.plan.steps.by_number import EditByNumber

    for name, value in (("view", view), ("edits", edits)):
        if not value:
            raise ArgumentError(say("argument.missing", name=name))
    addresses = Addresses(session)
    # One step for each pair, so that each fails or is kept by itself.
    pairs = (Edit("edit", os.fspath(file), view=view, encoding=encoding, edits=[pair]) for pair in edits)
    steps = [EditByNumber(pair, addresses, needs_shown=True) for pair in pairs]
    # The caller has just typed the new text, so only a preview shows it again.
    outcome = apply_steps(
        session,
        "edit",
        steps,
        preview=preview,
        diff="none" if brief else "plain" if preview else "glimpse",
        numbers=range(1, len(edits) + 1),
    )
    return EditResult(**outcome.edit_fields())
