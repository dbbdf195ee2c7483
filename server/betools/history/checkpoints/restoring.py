"""The action `restore`, which is an edit like any other."""

import os
from functools import cached_property
from typing import NamedTuple

from betools.editing import apply_steps
from betools.errors import ConflictError, PermissionDeniedError, os_errors
from betools.fs.base import LINK_MODE
from betools.history.checkpoints.authors import Authors
from betools.history.checkpoints.comparing import Changed, Comparison
from betools.history.checkpoints.survey import folders_above
from betools.history.total_diff import capped_diff
from betools.locate.left_out import listed
from betools.messages import say
from betools.plan.actions import SetMode, Write
from betools.plan.plan import Plan, Planning
from betools.plan.step import Step
from betools.plan.steps.whole_files import remove, remove_emptied_folders
from betools.session.file_names import insisting, slip_in
from betools.session.files import FileName
from betools.session.session import Session


class Restored(NamedTuple):
    names: list[str]
    event_id: str | None
    """None after a preview, and if no file differed."""
    diff: str
    """Of a preview."""


def restore(session: Session, comparison: Comparison, *, preview: bool) -> Restored:
    changed = _changeable(session, comparison.changed)
    if not changed:
        return Restored([], None, "")
    step = _Restore(session, comparison, changed)
    planning = Planning(insists=True, checks_syntax=False)
    outcome = apply_steps(session, "restore", [step], preview=preview, diff="none", planning=planning)
    if step.by_other_programs:
        names = listed(step.by_other_programs)
        session.warn(say("restore.other_programs", count=len(step.by_other_programs), files=names))
    backwards = ((path, now, path, then) for path, then, _, now in comparison.differences(changed))
    diff = capped_diff(session, backwards) if preview else ""
    return Restored([session.name_of(each.path) for each in changed], outcome.event_id, diff)


def _changeable(session: Session, changed: list[Changed]) -> list[Changed]:
    allowed, protected = [], []
    for each in changed:
        try:
            session.privacy.check_change(each.path)
        except PermissionDeniedError:
            protected.append(session.name_of(each.path))
        else:
            allowed.append(each)
    if protected:
        session.warn(say("restore.protected", files=listed(protected)))
    return allowed


class _Restore(Step):
    def __init__(self, session: Session, comparison: Comparison, changed: list[Changed]) -> None:
        self._session, self._comparison, self._changed = session, comparison, changed
        self.files = [self._file(each.path) for each in changed]
        self.by_other_programs: list[str] = []

    def plan(self, plan: Plan) -> None:
        # This is asked under the files' locks, so that no other server's edit can slip in.
        session, authors = self._session, Authors(self._session, self._comparison.checkpoint)
        if theirs := [each.path for each in self._changed if authors.include_another_server(each)]:
            raise ConflictError(say("restore.another_server", files=listed([*map(session.name_of, theirs)])))
        self.by_other_programs = [
            session.name_of(each.path) for each in self._changed if authors.include_another_program(each)
        ]
        for file, changed in zip(self.files, self._changed, strict=True):
            with os_errors(file.name):
                if changed.then:
                    self._bring_back(plan, file, changed)
                else:
                    self._take_away(plan, file)

    def _bring_back(self, plan: Plan, file: FileName, changed: Changed) -> None:
        fs, wanted = self._session.fs, self._comparison.stored(changed.then)
        assert wanted is not None
        draft = plan.entry(file, may_be_new=True)
        mode = fs.mode(file.path) if draft.document.exists else None
        is_other_kind = draft.document.exists and (mode == LINK_MODE) != wanted.is_link
        needs_writing = is_other_kind or not draft.document.exists or draft.document.data != wanted.data
        is_plain_file = draft.document.exists and mode != LINK_MODE
        if is_other_kind or (needs_writing and is_plain_file and fs.is_read_only(file.path)):
            remove(draft)
            mode = None
        if needs_writing:
            draft.add(Write(wanted.data))
        if wanted.mode is not None and (wanted.mode != mode or wanted.is_link):
            draft.add(SetMode(wanted.mode))

    def _take_away(self, plan: Plan, file: FileName) -> None:
        draft = plan.entry(file, may_be_new=True)
        if draft.document.exists:
            remove(draft)
            if not self._would_empty_an_old_folder(file.path):
                remove_emptied_folders(draft)

    def _would_empty_an_old_folder(self, path: str) -> bool:
        entries = self._comparison.entries
        nearest = next((folder for folder in folders_above(path) if folder in entries), None)
        return nearest in self._empty_folders

    @cached_property
    def _empty_folders(self) -> set[str]:
        """Those that held no file at the checkpoint."""
        entries = self._comparison.entries
        filled = {
            folder
            for path, entry in entries.items()
            if entry.kind == "file"
            for folder in folders_above(path)
        }
        folders = {path for path, entry in entries.items() if entry.kind == "folder"}
        # The working folder always stays, so it needs no sparing.
        return folders - filled - {self._session.fs.resolve(os.curdir)}

    def _file(self, path: str) -> FileName:
        session, files = self._session, self._comparison.survey.files
        if link := next((folder for folder in folders_above(path) if files.get(folder) == "link"), None):
            raise ConflictError(say("restore.link_in_the_way", link=session.name_of(link)))
        name = session.name_of(path)
        # An odd name that a file really had is no slip.
        return FileName(insisting(name) if slip_in(name, "") else name, path, may_be_link=True)
