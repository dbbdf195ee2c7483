"""Makes many edits, all or none."""

from collections.abc import Sequence

from msgspec.structs import replace as with_fields

from betools.calls.declaration import tool
from betools.errors import ArgumentError
from betools.fs.base import FileSystem
from betools.messages import say
from betools.replies.edit_replies import files_rows
from betools.requests import Edit, Format, Id
from betools.results.edits import BatchResult
from betools.session.session import Session


@tool(
    files_rows,
    example="""--edits '[{"op": "move", "file": "app.py:3-9", "to": "util.py:ALL"}]'""",
    unlisted="view format",
)
def batch(
    session: Session,
    edits: Sequence[Edit] = (),
    *,
    source: str | None = None,
    view: Id | None = None,
    preview: bool = False,
    brief: bool = False,
    format: Format = "plain",
    encoding: str | None = None,
    raw: bool = False,
    viewed_code_id: Id | None = None,
    fs: FileSystem | None = None,
) -> BatchResult:
    """Make all the edits or none, as one undo step. Every number means the files before the batch.

    `source` is the chip of a call that failed, whose good edits are then made too.
    """
    from betools.editing import apply_steps
    from betools.plan.kept import with_kept
    from betools.plan.plan import Planning
    from betools.plan.steps.operations import steps_of
    from betools.replies.reporting import diff_for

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
        planning=Planning(view, trims=format == "trim"),
        numbers=numbers,
    )
    return BatchResult(results=outcome.reports, event_id=outcome.event_id, preview=preview)
