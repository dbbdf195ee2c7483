"""Applies a unified diff, Codex's patch, or SEARCH/REPLACE blocks."""

from betools.calls.declaration import tool
from betools.editing import apply_steps
from betools.fs.base import FileSystem
from betools.plan.kept import with_kept
from betools.replies.edit_replies import compact_files_rows
from betools.requests import PatchText
from betools.results.edits import BatchResult
from betools.session.session import Session


@tool(compact_files_rows, example="--patch-file fix.diff", unlisted="brief encoding")
def patch(
    session: Session,
    patch: PatchText,
    *,
    source: str | None = None,
    preview: bool = False,
    brief: bool = False,
    encoding: str | None = None,
    fs: FileSystem | None = None,
) -> BatchResult:
    """Applies all of a patch or none of it, as one undo step. A refusal counts its hunks as edits.

    `source` is the chip of a patch that failed, whose good hunks are then applied too.
    """
    from betools.plan.steps.patching import patch_steps, remove_emptied_folders

    steps = patch_steps(session, patch, encoding)
    numbers = list(range(1, len(steps) + 1))
    if source:
        steps, numbers = with_kept(session, source, steps)
    # The caller has just typed the new text, so only a preview shows it again.
    outcome = apply_steps(
        session,
        "patch",
        steps,
        preview=preview,
        diff="none" if brief else "plain" if preview else "glimpse",
        numbers=numbers,
    )
    if outcome.event_id:
        remove_emptied_folders(session, steps)
    return BatchResult(results=outcome.reports, event_id=outcome.event_id, preview=preview)
