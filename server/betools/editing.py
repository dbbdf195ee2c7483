"""The one path of every edit: lock, plan, describe, record, write, check."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec.structs import asdict

from betools.commit.commit import Commit
from betools.commit.rehearsal import Alteration, FileChange
from betools.errors import BinaryFileError, EditError, Failure
from betools.messages import say
from betools.plan.changes import Planned, changes_of
from betools.plan.plan import Plan, Planning
from betools.plan.removals import removals_in
from betools.plan.step import Step
from betools.plan.steps.operations import steps_of
from betools.replies.reporting import (
    Diff,
    balance_text,
    describe,
    diff_for,
    lines_in_diff,
    numbered_lines,
    parts_to_check,
)
from betools.requests import Edit, Format
from betools.results.edits import FileEdit
from betools.session.files import Source, as_text, is_shown_as_cells
from betools.session.session import Session
from betools.state.chips import Chip
from betools.text.line_sets import intersection, unmoved
from betools.text.listing import clipped

_FILES_IN_SUMMARY = 5
_FAILURES_SHOWN = 100
_FAILURES_LISTED = 1000


class Outcome(NamedTuple):
    reports: list[FileEdit]
    files: list[Planned]
    lines_above: int
    """How many lines came before the first edit, in its file as it was."""
    event_id: str | None = None
    """None after a preview."""
    chip: str | None = None

    def edit_fields(self) -> dict[str, Any]:
        """Give the fields for the result of an edit of one file."""
        return {**asdict(self.reports[0]), "event_id": self.event_id, "preview": self.event_id is None}


def apply_edits(
    session: Session,
    tool: str,
    edits: Sequence[Edit],
    *,
    preview: bool,
    brief: bool,
    format: Format = "plain",
    view: str | None = None,
) -> Outcome:
    """Make the edits of a tool whose arguments are those of an `Edit`."""
    planning = Planning(view, trims=format == "trim")
    steps = steps_of(session, edits)
    return apply_steps(session, tool, steps, preview=preview, diff=diff_for(format, brief), planning=planning)


def apply_steps(
    session: Session,
    tool: str,
    steps: Sequence[Step],
    *,
    preview: bool,
    diff: Diff,
    planning: Planning = Planning(),  # noqa: B008 (it is immutable)
    numbers: Sequence[int] | None = None,
) -> Outcome:
    """Make all the steps or none.

    With `numbers`, a refusal lists its failures under them, and its chip keeps the good steps.
    """
    paths = {file.path for step in steps for file in step.files}
    with session.fs.lock(paths), session.warnings.unless_refused():
        plan = Plan(session, steps, planning)
        plan.run()
        if plan.errors:
            raise _refusal(plan, numbers)
        files, changes = changes_of(plan)
        commit = Commit(session)
        for step in changes:
            commit.add(step)
        # The parser works while the disk syncs, and is waited for only once the locks are free.
        parts = [parts_to_check(each) if planning.checks_syntax else [] for each in files]
        checks = session.parser.start_checks([part for own in parts for part in own])
        outcome = Outcome(describe(session, files, diff), files, plan.lines_above())
        if all(_changes_nothing(each) for each in changes):
            session.warn(say("edit.no_change"))
        if not preview and changes:
            outcome = _commit(session, tool, plan, commit, outcome)
        else:
            for each, report in zip(files, outcome.reports, strict=True):
                if shown := lines_in_diff(report, "-"):
                    session.note_shown(Source(each.old_path, each.change.before), shown)

    results = iter(checks.results())
    for own, report in zip(parts, outcome.reports, strict=True):
        report.balance = balance_text([next(results) for _ in own])
    if planning.checks_imports and (removals := removals_in(files)):
        # Few edits remove a definition, and the others never load the refactoring code.
        from betools.refactoring.broken_imports import warn_of_broken_imports

        warn_of_broken_imports(session, removals)
    return outcome


def _commit(session: Session, tool: str, plan: Plan, commit: Commit, outcome: Outcome) -> Outcome:
    store = session.store
    with store.database.transaction(durable=True):
        commit.store_entries()
        for each, report in zip(outcome.files, outcome.reports, strict=True):
            if report.exists and not report.is_folder:
                version = commit.version_of(each.file.path, each.stored_change.after)
                report.viewed_code_id = _view_after(session, each, report, version)
        event = commit.record(tool, _summary(outcome.reports))
    chip = _save_deleted(session, tool, plan)
    missed = [each for each in outcome.files if _passes_over_unseen_change(session, each)]
    commit.publish(event)

    if chip:
        session.warn(say("chip.deleted", chip=chip))
    for each in outcome.files:
        _note_seen(session, each)
    for each in missed:
        session.seen.note_missed_change(Source(each.file.path, each.change.after).key)
    return outcome._replace(event_id=event.id, chip=chip)


def _passes_over_unseen_change(session: Session, planned: Planned) -> bool:
    """Tell whether an edit keeps another program's change that the caller has not seen."""
    old = Source(planned.old_path, planned.change.before)
    return not planned.is_overwrite and session.seen.has_missed_change(old.key, old.document.digest)


def _note_seen(session: Session, planned: Planned) -> None:
    """Record that the caller knows the text that it wrote."""
    if planned.is_text_edit:
        new = Source(planned.file.path, planned.change.after)
        session.files.remember(new)
        session.seen.note_shown(new.key, new.document.digest)


def _save_deleted(session: Session, tool: str, plan: Plan) -> str | None:
    if not plan.deleted:
        return None
    parts, paths = [part for _, part in plan.deleted], list(map(os.fsencode, plan.drafts))
    return session.store.save_chip(
        Chip(tool, "deleted", time.time(), parts, owner=session.owner, paths=paths)
    )


def _view_after(session: Session, planned: Planned, report: FileEdit, version: int) -> str:
    """Issue the reply's view. Numbers that the caller had seen stay good if the edit did not move them."""
    views, timeline, change = session.store.views, session.store.timeline, planned.change
    old, new = Source(planned.old_path, change.before), Source(planned.file.path, change.after)
    if change.after.form:
        # A listing has versions of its own. New outputs are none of them, so a view outlasts a run.
        if old.key == new.key:
            timeline.observe(old.key, change.before)
            timeline.append(new.key, change)
        version = timeline.observe(new.key, change.after)
    elif not planned.is_text_edit and is_shown_as_cells(new.path, None):
        # A notebook that was renamed or copied has not been opened, but its next edit will mean its cells.
        with suppress(BinaryFileError):
            listing = Source(new.path, as_text(change.after, new.path, None))
            version = timeline.observe(listing.key, listing.document)
    view = views.issue(version)
    still_good = intersection(views.shown(old.key, change.before.digest).lines, unmoved(change.hunks))
    views.add_shown(new.key, change.after.digest, [*still_good, *numbered_lines(planned, report)], view)
    return view


def _refusal(plan: Plan, numbers: Sequence[int] | None) -> EditError:
    """Give the first failure, with a message that tells of them all."""
    count = len(plan.steps)
    by_number = {numbers[index] if numbers else index + 1: error for index, error in plan.errors.items()}
    failed = sorted(by_number.items())
    room = max(200, plan.session.budget.page_bytes // (2 * len(failed)))
    failures = [Failure(number, error.code, clipped(error.message, room)) for number, error in failed]
    first = failed[0][1]
    first.paths = list(plan.drafts)
    if count > 1:
        rows = [
            say("edit.numbered", number=each.edit, count=count, message=each.message) for each in failures
        ]
        if len(rows) > _FAILURES_SHOWN:
            rows[_FAILURES_SHOWN:] = [say("edit.more_failures", count=len(rows) - _FAILURES_SHOWN)]
        first.message = "\n".join(rows)
    if numbers:
        from betools.plan.kept import pack

        first.failures, first.kept = failures[:_FAILURES_LISTED], pack(plan)
    return first


def _changes_nothing(each: Alteration) -> bool:
    if not isinstance(each, FileChange):
        return False
    before, after = each.change.before, each.change.after
    return before.exists and after.exists and before.data == after.data and each.old_mode == each.new_mode


def _summary(reports: list[FileEdit]) -> str:
    def told(report: FileEdit) -> str:
        name = f"{report.renamed_from} → {report.file}" if report.renamed_from else report.file
        if not report.exists:
            return f"{name} ({say('result.removed')})"
        return f"{name} -{report.removed} +{report.added} ({report.affected})" if report.affected else name

    shown = list(map(told, reports[:_FILES_IN_SUMMARY]))
    return "; ".join([*shown, "…"] if len(reports) > _FILES_IN_SUMMARY else shown)
