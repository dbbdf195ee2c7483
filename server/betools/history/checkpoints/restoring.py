"""The action `restore`, which is an edit like any other."""

from contextlib import suppress
from typing import NamedTuple

from betools.commit.disk import Stored
from betools.editing import apply_steps
from betools.errors import ConflictError, EditError, PermissionDeniedError, os_errors
from betools.fs.base import LINK_MODE
from betools.fs.repositories import join
from betools.history.checkpoints.authors import Authors
from betools.history.checkpoints.comparing import Comparison
from betools.history.checkpoints.survey import identity_of
from betools.history.total_diff import capped_diff
from betools.locate.left_out import listed
from betools.messages import say
from betools.plan.actions import MakeFolder, RemoveFolderIfEmpty, SetMode, Write
from betools.plan.draft import Draft
from betools.plan.folders import folders_above, may_take_folder
from betools.plan.plan import Plan, Planning
from betools.plan.step import Step
from betools.plan.steps.whole_files import remove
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
    step = _Restore(session, comparison)
    if step.protected:
        session.warn(say("restore.protected", files=listed(step.protected)))
    if not step.files:
        return Restored([], None, "")
    planning = Planning(insists=True, checks_syntax=False)
    outcome = apply_steps(session, "restore", [step], preview=preview, diff="none", planning=planning)
    if step.by_other_programs:
        names = listed(step.by_other_programs)
        session.warn(say("restore.other_programs", count=len(step.by_other_programs), files=names))
    backwards = ((path, now, path, then) for path, then, _, now in comparison.differences(step.changed))
    diff = capped_diff(session, backwards) if preview else ""
    return Restored(step.names(), outcome.event_id, diff)


class _Restore(Step):
    def __init__(self, session: Session, comparison: Comparison) -> None:
        self._session, self._comparison = session, comparison
        self.protected: list[str] = []
        self.by_other_programs: list[str] = []
        self.changed = [each for each in comparison.changed if self._may_change(each.path)]
        self._to_make = list(filter(self._may_change, comparison.missing_folders()))
        self._to_remove = self._emptied(comparison.new_folders())
        paths = [*(each.path for each in self.changed), *self._to_make, *self._to_remove]
        self._files = {path: self._file(path) for path in paths}
        self.files = list(self._files.values())

    def names(self) -> list[str]:
        """Name the files, and the folders that come or go with nothing in them."""
        files = {each.path for each in self.changed}
        implied = files | {folder for path in self._files for folder in folders_above(path)}
        names = [self._session.name_of(path) for path in files]
        return sorted(names + [f"{self._session.name_of(path)}/" for path in self._files.keys() - implied])

    def plan(self, plan: Plan) -> None:
        # This is asked under the files' locks, so that no other server's edit can slip in.
        session, authors = self._session, Authors(self._session, self._comparison.checkpoint)
        if theirs := [each.path for each in self.changed if authors.include_another_server(each)]:
            raise ConflictError(say("restore.another_server", files=listed([*map(session.name_of, theirs)])))
        self.by_other_programs = [
            session.name_of(each.path) for each in self.changed if authors.include_another_program(each)
        ]
        for path in self._to_remove:
            plan.entry(self._files[path], may_be_new=True, may_be_folder=True).add(RemoveFolderIfEmpty())
        for changed in self.changed:
            file = self._files[changed.path]
            with os_errors(file.name):
                draft = plan.entry(file, may_be_new=True)
                if wanted := self._comparison.stored(changed.then):
                    self._bring_back(draft, wanted)
                elif draft.document.exists:
                    remove(draft)
        for path in self._to_make:
            then = self._comparison.entries[path]
            plan.entry(self._files[path], may_be_new=True).add(MakeFolder(then.mode, then.attributes))

    def _bring_back(self, draft: Draft, wanted: Stored) -> None:
        fs, file = self._session.fs, draft.file
        mode = fs.mode(file.path) if draft.document.exists else None
        is_other_kind = draft.document.exists and (mode == LINK_MODE) != wanted.is_link
        needs_writing = is_other_kind or not draft.document.exists or draft.document.data != wanted.data
        is_plain_file = draft.document.exists and mode != LINK_MODE
        is_locked = needs_writing and is_plain_file and fs.is_read_only(file.path)
        # Writing through a hard link that was made since would change a file that the restore must keep.
        identity_then = self._comparison.entries[file.path].identity
        is_newly_linked = is_plain_file and identity_of(fs, file.path) not in ("", identity_then)
        if is_other_kind or is_locked or is_newly_linked:
            remove(draft)
            mode, needs_writing = None, True
        if needs_writing:
            draft.add(Write(wanted.data))
        if wanted.mode is not None and (wanted.mode != mode or wanted.is_link):
            draft.add(SetMode(wanted.mode, wanted.attributes))

    def _may_change(self, path: str) -> bool:
        try:
            self._session.privacy.check_change(path)
        except PermissionDeniedError:
            self.protected.append(self._session.name_of(path))
            return False
        return True

    def _emptied(self, folders: list[str]) -> list[str]:
        """Give those of the folders that the restore leaves empty. Others hold ignored files."""
        fs, emptied = self._session.fs, []
        leaving = {each.path for each in self.changed if each.then is None}
        for folder in sorted(folders, reverse=True):
            with suppress(OSError, EditError):
                is_emptied = all(join(folder, name) in leaving for name in fs.list_folder(folder))
                if is_emptied and may_take_folder(fs, folder) and self._may_change(folder):
                    leaving.add(folder)
                    emptied.append(folder)
        return emptied

    def _file(self, path: str) -> FileName:
        session, files = self._session, self._comparison.survey.files
        if link := next((folder for folder in folders_above(path) if files.get(folder) == "link"), None):
            raise ConflictError(say("restore.link_in_the_way", link=session.name_of(link)))
        name = session.name_of(path)
        # An odd name that a file really had is no slip.
        return FileName(insisting(name) if slip_in(name, "") else name, path, may_be_link=True)
