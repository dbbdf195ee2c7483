"""From a plan's drafts to what is committed, and to what is reported of each file."""

import re
from typing import NamedTuple

from betools.commit.commit import FileChange
from betools.fs.base import LINK_MODE
from betools.messages import say
from betools.plan.actions import Put, Remove, RemoveEmptiedFolders, Write
from betools.plan.draft import Draft
from betools.plan.plan import Plan
from betools.session.files import FileName, document_of
from betools.text.change import Change, rewrite
from betools.text.document import Document


class Planned(NamedTuple):
    """What happens to one file, seen by the caller."""

    file: FileName
    """Its name afterwards."""
    change: Change
    stored_change: Change
    """The same, unless the file is shown otherwise than it is stored."""
    is_text_edit: bool
    is_overwrite: bool
    origin: FileName | None = None
    """Its name before, if it is renamed."""

    @property
    def old_path(self) -> str:
        return (self.origin or self.file).path


def changes_of(plan: Plan) -> tuple[list[Planned], list[FileChange]]:
    """Renamed files arrive last, so that one may take the name that another gives up."""
    planned: list[Planned] = []
    steps: list[FileChange] = []
    arrivals: list[FileChange] = []
    for draft in plan.drafts.values():
        if not draft.actions:
            continue
        file, before, to = draft.file, draft.document.stored, draft.new_name
        shown, change = draft.changes()
        needs_mode = draft.has(Remove) or to or draft.new_mode is not None or file.may_be_link
        mode = plan.session.fs.mode(file.path) if needs_mode and before.exists else None
        new_mode = draft.new_mode
        if before.exists and mode is None and new_mode != LINK_MODE:
            # The file system has no modes.
            new_mode = None
        is_edited = draft.has(Write) or draft.has(Put)
        if draft.has(Remove):
            steps.append(_whole(file, before, document_of(None), mode, None))
            if not draft.has(Write):
                removal = rewrite(before, document_of(None))
                planned.append(Planned(file, removal, removal, False, False))
                continue
            before, mode = document_of(None), None
        is_link = LINK_MODE in (mode, new_mode)
        if is_link and is_edited:
            steps.append(_whole(file, before, change.after, mode, new_mode or mode))
        elif is_edited or new_mode not in (None, mode):
            own = rewrite(before, change.after) if draft.has(Remove) else change
            steps.append(FileChange(file, own, None if new_mode is None else mode, new_mode))
        if to:
            mode = mode if new_mode is None else new_mode
            steps.append(_whole(file, change.after, document_of(None), mode, None, to.path))
            arrivals += _arrival(plan, plan.drafts[to.path], change.after, mode, file.path)
        is_overwrite = draft.has(Write) or not before.exists
        planned.append(
            Planned(to or file, shown, change, is_edited and not is_link, is_overwrite, file if to else None)
        )
    pruning = {path for path, draft in plan.drafts.items() if draft.has(RemoveEmptiedFolders)}
    steps = [each._replace(prunes=each.file.path in pruning) for each in steps]
    for each in (*steps, *arrivals):
        if re.search(r"[/\\]\.git[/\\]", each.file.path):
            plan.session.warn(say("hint.git", file=each.file.name))
    return planned, steps + arrivals


def _arrival(
    plan: Plan, destination: Draft, document: Document, mode: int | None, source: str
) -> list[FileChange]:
    file, missing = destination.file, document_of(None)
    arrival = _whole(file, missing, document, None, mode, source)
    if not destination.document.exists or destination.actions:
        return [arrival]
    return [_whole(file, destination.document, missing, plan.session.fs.mode(file.path), None), arrival]


def _whole(
    file: FileName,
    before: Document,
    after: Document,
    old_mode: int | None,
    new_mode: int | None,
    partner: str | None = None,
) -> FileChange:
    return FileChange(file, Change(before, after, [], []), old_mode, new_mode, whole=True, partner=partner)
