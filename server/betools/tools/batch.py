"""Makes many edits, all or none."""

from collections.abc import Sequence

from msgspec.structs import replace as with_fields

from betools.calls.declaration import tool
from betools.calls.edit_replies import files_rows
from betools.errors import ArgumentError
from betools.fs.base import FileSystem
from betools.messages import say
from betools.operations.editing import apply_steps
from betools.operations.plan.operations import steps_of
from betools.operations.plan.plan import Planning
from betools.operations.reporting import diff_for
from betools.operations.saved_text import with_kept
from betools.operations.session import Session
from betools.requests import Edit, Format, Id
from betools.results import BatchResult


@tool(
    files_rows,
    example="""--edits '[{"op": "move", "file": "app.py:3-9", "to": "util.py:ALL"}]'""",
    unlisted="viewed_code_id format encoding",
)
def batch(
    session: Session,
    edits: Sequence[Edit] = (),
    *,
    source: str | None = None,
    viewed_code_id: Id | None = None,
    preview: bool = False,
    brief: bool = False,
    format: Format = "plain",
    encoding: str | None = None,
    fs: FileSystem | None = None,
) -> BatchResult:
    """Makes all the edits or none, as one undo step. Every number means the files before the batch.

    `source` is the chip of a call that failed, whose good edits are then made too.
    """
    if not edits and not source:
        raise ArgumentError(say("argument.missing", name="edits"))
    if encoding:
        edits = [edit if edit.encoding else with_fields(edit, encoding=encoding) for edit in edits]
    steps, numbers = steps_of(session, edits), list(range(1, len(edits) + 1))
    if source:
        steps, numbers = with_kept(session, source, steps)
    outcome = apply_steps(
        session,
        "batch",
        steps,
        preview=preview,
        diff=diff_for(format, brief),
        planning=Planning(viewed_code_id, trims=format == "trim"),
        numbers=numbers,
    )
    return BatchResult(results=outcome.reports, event_id=outcome.event_id, preview=preview)
