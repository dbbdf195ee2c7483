"""Describes a change: where it is, its diff, and what it broke."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Literal

from betools.budget import Room
from betools.messages import say
from betools.plan.changes import Planned
from betools.requests import Format
from betools.results.edits import FileEdit
from betools.session.files import Source, is_binary
from betools.session.session import Session
from betools.structure.results import ByteEdit, EditCheck, Problem
from betools.text.change import BytePatch, Change
from betools.text.diff import glimpse_of_removed, plain_diff, unified_diff
from betools.text.differences import lines_with_endings
from betools.text.document import Span
from betools.text.git_diff import CUT_MARK
from betools.text.sequences import common_ends

Diff = Literal["none", "plain", "unified", "glimpse", "compact"]
"""A glimpse is the start of what was replaced. A compact diff is a plain one that soon stops."""

_PLACES_SHOWN = 20
_PROBLEMS_SHOWN = 5
_COMPACT_BYTES = 2000


def diff_for(format: Format, brief: bool) -> Diff:
    if brief:
        return "none"
    return "unified" if format == "diff" else "plain"


def describe(session: Session, files: Sequence[Planned], diff: Diff) -> list[FileEdit]:
    """Report on each file, still without its view and its check. The diffs share the room of one reply."""
    room = Room(_COMPACT_BYTES) if diff == "compact" else session.budget.changes()
    reports, is_full = [], False
    for each in files:
        parts = [each] if each.held is None else _shown_of(session, each.held)
        pieces = [] if is_full else [piece for part in parts for piece in _diff_pieces(part, diff)]
        shown = list(takewhile(room.take, pieces))
        if len(shown) < len(pieces):
            is_full = True
            if diff == "unified":
                session.warn(say("diff.too_long", file=each.file.name))
                shown.append(f"{CUT_MARK}\n")
            else:
                shown.append("…")
        reports.append(_report(each, "".join(shown)))
    return reports


def numbered_lines(planned: Planned, report: FileEdit) -> list[Span]:
    """List the new lines whose numbers a report gives."""
    places = [] if planned.is_overwrite else [hunk.new for hunk in planned.change.hunks[:_PLACES_SHOWN]]
    return [*places, *lines_in_diff(report, "+")]


def lines_in_diff(report: FileEdit, sign: Literal["+", "-"]) -> list[Span]:
    """List the lines that a report's diff shows under their numbers. A unified diff numbers none."""
    if report.diff.startswith("--- "):
        return []
    numbers = re.findall(rf"^[{sign}]([0-9]+)\t", report.diff, re.MULTILINE)
    return [Span(number - 1, number) for number in map(int, numbers)]


def byte_edits(change: Change) -> list[ByteEdit]:
    """List a change's edits, narrowed to the bytes that differ, so that the parser can keep the rest."""
    before, after, patches = change.before, change.after, change.patches
    if before.utf8 is not before.data or after.utf8 is not after.data:
        patches = [BytePatch(0, before.utf8, after.utf8)]
    edits = []
    for offset, old, new in patches:
        head, tail = common_ends(old, new)
        edits.append(ByteEdit(offset + head, offset + len(old) - tail, offset + len(new) - tail))
    return edits


def parts_to_check(planned: Planned) -> list[tuple[Source, Source, list[ByteEdit]]]:
    """Give the text before and after, and the edits between them. A notebook has these for each cell."""
    before, after = planned.change.before, planned.change.after
    changes = [planned.change] if planned.is_text_edit else []
    if changes and after.form:
        from betools.notebooks.checking import changed_code

        changes = list(changed_code(before, after))
    name = Source(planned.file.path, after).syntax_name
    return [(Source(name, each.before), Source(name, each.after), byte_edits(each)) for each in changes]


def balance_text(checks: Sequence[EditCheck]) -> str:
    problems = [problem for check in checks for problem in check.problems]
    notes = [problem_text(each) for each in problems[:_PROBLEMS_SHOWN]]
    notes += {say(f"balance.{check.depth}") for check in checks if check.depth != "full"}
    return "; ".join(notes)


def problem_text(problem: Problem) -> str:
    return say(f"balance.{problem.kind}", symbol=problem.symbol[:100], line=problem.line)


def _shown_of(session: Session, held: Sequence[Planned]) -> list[Planned]:
    """Leave out a folder's secrets, which the caller has not named."""
    return [each for each in held if not session.privacy.hides_lines(each.file.path)]


def _report(planned: Planned, diff: str) -> FileEdit:
    hunks, after = planned.change.hunks, planned.change.after
    counted = [hunk for each in planned.held or [planned] for hunk in each.change.hunks]
    places = [
        str(new) if new.start < new.end else say("edit.gap", line=new.start)
        for _, new, _ in hunks[:_PLACES_SHOWN]
    ]
    if len(hunks) > _PLACES_SHOWN:
        places.append("…")
    return FileEdit(
        file=planned.file.name,
        removed=sum(old.end - old.start for old, _, _ in counted),
        added=sum(new.end - new.start for _, new, _ in counted),
        total=after.total,
        affected=",".join(places) if after.exists else "",
        diff=diff,
        balance="",
        viewed_code_id=None,
        exists=after.exists,
        renamed_from=planned.origin.name if planned.origin else None,
        is_folder=planned.held is not None,
        files=len(planned.held or ()),
    )


def _diff_pieces(planned: Planned, diff: Diff) -> list[str]:
    """Cut between these, a diff is still well formed."""
    change = planned.change
    if diff == "none":
        return []
    if not planned.is_text_edit and (diff != "unified" or is_binary(change.before, planned.file.name)):
        return []
    if diff == "unified":
        return unified_diff(planned.stored_change, planned.file.name)
    if diff == "glimpse":
        return [glimpse_of_removed(change)]
    return lines_with_endings(plain_diff(change))
