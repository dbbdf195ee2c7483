"""Applies a unified diff, Codex's patch, or SEARCH/REPLACE blocks."""

import json

from betools.calls.declaration import tool
from betools.errors import ArgumentError, SuspectError
from betools.fs.base import FileSystem
from betools.locate.chips import find_chip, is_insisted
from betools.messages import say
from betools.replies.edit_replies import compact_files_rows
from betools.requests import PatchText
from betools.results.edits import BatchResult
from betools.session.session import Session


@tool(compact_files_rows, example="--patch-file fix.diff", unlisted="brief")
def patch(
    session: Session,
    patch: PatchText = "",
    *,
    source: str | None = None,
    preview: bool = False,
    brief: bool = False,
    encoding: str | None = None,
    raw: bool = False,
    fs: FileSystem | None = None,
) -> BatchResult:
    """Apply all of a patch or none of it, as one undo step. A refusal counts its hunks as edits.

    `source` is the chip of a patch that failed, whose good hunks are then applied too. With no new
    patch, so are its suspect hunks.
    """
    from betools.editing import apply_steps
    from betools.plan.kept import with_kept
    from betools.plan.plan import Planning
    from betools.plan.steps.patching import patch_steps

    insists = is_insisted(patch)
    chip = find_chip(session, source).chip if source else None
    if chip and chip.reason == SuspectError.code and [part.text for part in chip.parts] == [patch]:
        # The caller insists by repeating the patch beside its chip, so this is that call again.
        insists, source = True, json.loads(chip.arguments).get("from")
    if not patch and not source:
        raise ArgumentError(say("argument.missing", name="patch"))
    steps, numbers = patch_steps(session, patch, encoding) if patch else ([], [])
    if source:
        steps, places = with_kept(session, source, steps)
        numbers = [numbers[place - 1] if place <= len(numbers) else place for place in places]
    # The caller has just typed the new text, so only a preview shows it again.
    outcome = apply_steps(
        session,
        "patch",
        steps,
        preview=preview,
        diff="none" if brief else "plain" if preview else "glimpse",
        planning=Planning(insists=insists),
        numbers=numbers,
    )
    return BatchResult(results=outcome.reports, event_id=outcome.event_id, preview=preview)
