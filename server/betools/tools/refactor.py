"""Renames a definition, or moves definitions, a module or a folder."""

import os
from collections.abc import Iterator
from itertools import groupby

from betools.calls.declaration import tool
from betools.fs.base import FileSystem
from betools.messages import say
from betools.replies.edit_replies import compact_files_rows
from betools.replies.rendering import Style, view_label
from betools.requests import StrPath
from betools.results.refactoring import RefactorResult
from betools.session.session import Session


def _rows(result: RefactorResult, style: Style) -> Iterator[str]:
    yield f"files={len(result.results)} left={len(result.left)}"
    yield from compact_files_rows(result, style)
    if result.left:
        yield say("refactor.left")
    for (file, view), lines in groupby(result.left, lambda each: (each.file, each.viewed_code_id)):
        yield f"{file} {view_label(view)}"
        yield from (f"{each.line}\t{each.text}" for each in lines)


@tool(_rows, example="app.py::main --name run", unlisted="brief")
def refactor(
    session: Session,
    file: StrPath,
    *,
    name: str | None = None,
    to: StrPath | None = None,
    preview: bool = False,
    brief: bool = False,
    fs: FileSystem | None = None,
) -> RefactorResult:
    """Rename `path::definition` to `name`, or move definitions, a module or a folder to `to`.

    Uses and imports follow, as one undo step. `left` lists the mentions that were not sure and not changed.
    """
    from betools.editing import apply_steps
    from betools.plan.plan import Planning
    from betools.refactoring.left import left_lines
    from betools.refactoring.planning import plan_refactoring
    from betools.refactoring.steps import steps_for
    from betools.replies.reporting import Diff

    edits = plan_refactoring(session, os.fspath(file), name, os.fspath(to) if to else None)
    diff: Diff = "none" if brief else "plain" if preview else "compact"
    planning = Planning(checks_imports=False)
    outcome = apply_steps(
        session, "refactor", steps_for(edits), preview=preview, diff=diff, planning=planning
    )
    return RefactorResult(
        results=outcome.reports,
        event_id=outcome.event_id,
        preview=preview,
        left=left_lines(edits, preview=preview),
    )
