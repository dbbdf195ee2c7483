"""The short edit: line numbers from a view, and the new text."""

import os
from collections.abc import Iterator, Sequence

from betools.calls.declaration import tool
from betools.calls.edit_replies import edit_fields, edit_rows
from betools.calls.rendering import Style, short_view
from betools.errors import ArgumentError
from betools.fs.base import FileSystem
from betools.messages import say
from betools.operations.editing import apply_steps
from betools.operations.locate.addresses import Addresses
from betools.operations.plan.plan import Planning
from betools.operations.plan.seen_lines import seen_steps
from betools.operations.session import Session
from betools.requests import Content, Id, StrPath
from betools.results import EditResult


def _rows(result: EditResult, style: Style) -> Iterator[str]:
    return edit_rows(result, style, short_view)


@tool(
    _rows,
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
    fs: FileSystem | None = None,
) -> EditResult:
    """Each edit is lines and their new text: "12", "12-14", or "12+" to insert. Empty text deletes.

    The numbers mean the file as `view` showed it, and must have been shown.
    """
    for name, value in (("view", view), ("edits", edits)):
        if not value:
            raise ArgumentError(say("argument.missing", name=name))
    address = Addresses(session).parse(os.fspath(file))
    if address.names_lines:
        raise ArgumentError(say("edit.lines_in_file", file=address.file.name))
    # The caller has just typed the new text, so only a preview shows it again.
    outcome = apply_steps(
        session,
        "edit",
        seen_steps(address.file, view, encoding, edits),
        preview=preview,
        diff="none" if brief else "plain" if preview else "glimpse",
        planning=Planning(short_views=True),
        numbers=range(1, len(edits) + 1),
    )
    return EditResult(**edit_fields(outcome))
