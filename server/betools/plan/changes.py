"""Turns a plan's drafts into the changes to commit, and into what is reported of each file."""

import os
import re
import stat
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from betools.commit.rehearsal import Alteration, FileChange, FolderChange, HalfMove
from betools.errors import ConflictError
from betools.fs.base import LINK_MODE
from betools.messages import say
from betools.plan.actions import (
    Copy,
    FinalNewline,
    MakeFolder,
    Put,
    Remove,
    RemoveEmptiedFolders,
    RemoveFolderIfEmpty,
    SetExecutable,
    SetMode,
    Write,
)
from betools.plan.draft import Draft
from betools.plan.folders import folders_above, is_folder, may_take_folder
from betools.plan.plan import Plan
from betools.session.files import FileName, document_of
from betools.text.change import Change, rewrite
from betools.text.document import Document

_RUN_BITS, _READ_BITS = 0o111, 0o444
_MISSING = document_of(None)


class Planned(NamedTuple):
    """What happens to one file or folder, as the caller sees it."""

    file: FileName
    """Its name afterwards."""
    change: Change
    stored_change: Change
    """The same, unless the file is shown otherwise than it is stored."""
    is_text_edit: bool
    is_overwrite: bool
    origin: FileName | None = None
    """Its name before, if it is renamed."""
    held: Sequence["Planned"] | None = None
    """For a folder, the files that come or go with it. A rename lists none."""

    @property
    def old_path(self) -> str:
        return (self.origin or self.file).path


def changes_of(plan: Plan) -> tuple[list[Planned], list[Alteration]]:
    drafts = [draft for draft in plan.drafts.values() if draft.actions]
    _join_names_of_one_file(plan, drafts)
    changes = _Changes(plan)
    for draft in drafts:
        changes.add(draft)
    steps = changes.in_order()
    # A server refuses such a change, unless its user has allowed it.
    for each in steps if plan.session.host != "server" else ():
        if not isinstance(each, FolderChange) and re.search(r"[/\\]\.git[/\\]", each.file.path):
            plan.session.warn(say("hint.git", file=each.file.name))
    return changes.planned, steps


def with_run_bits(mode: int, is_executable: bool) -> int:
    """Set or clear the run bits. Whoever may read a program may run it."""
    if mode == LINK_MODE:
        return mode
    return mode | stat.S_IXUSR | (mode & _READ_BITS) >> 2 if is_executable else mode & ~_RUN_BITS


class _Changes:
    """Orders the changes so that every name in the call means the files as they were before it."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._fs, self._folders = plan, plan.session.fs, plan.folders
        self.planned: list[Planned] = []
        self._in_place: list[FileChange] = []
        self._departures: list[HalfMove | FolderChange] = []
        self._arrivals: list[Alteration] = []
        self._emptied: set[str] = set()

    def in_order(self) -> list[Alteration]:
        """Edit and remove files where they are. Then let all leave that moves, and only then arrive."""
        departures = sorted(self._departures, key=_depth, reverse=True)
        arrivals = sorted(self._arrivals, key=_depth)
        emptied = [
            FolderChange(FileName(path, path), is_made=False, is_optional=True)
            for path in sorted(self._emptied, reverse=True)
        ]
        return [*self._in_place, *departures, *arrivals, *emptied]

    def add(self, draft: Draft) -> None:
        for copy in draft.of_kind(Copy):
            add_copy = self._copy_folder if is_folder(draft) else self._copy_file
            self.planned.append(add_copy(draft, self._folders.final_name(copy.to)))
        if draft.has(RemoveFolderIfEmpty):
            self._departures.append(FolderChange(draft.file, is_made=False, is_optional=True, unlocks=True))
            self.planned.append(_folder_report(draft.file, exists=False))
        if is_folder(draft):
            self._add_folder(draft)
        elif any(not isinstance(action, Copy) for _, action in draft.actions):
            self._add_file(draft)
        for make in draft.of_kind(MakeFolder):
            self._arrivals.append(FolderChange(draft.file, True, make.mode, make.attributes))
            self.planned.append(_folder_report(draft.file, exists=True))
        if draft.has(RemoveEmptiedFolders):
            self._note_emptied(draft.file.path)

    def _add_file(self, draft: Draft) -> None:
        file, before = draft.file, draft.document.stored
        if draft.has(Remove):
            self._in_place.append(_removal(file, before))
        if draft.has(Remove) and not draft.has(Write):
            self.planned.append(_removal_report(file, before))
        elif draft.has(Remove) or not before.exists:
            self._create(draft)
        elif draft.new_name or not self._folders.is_removed_with_folder(file.path):
            self._change(draft)

    def _create(self, draft: Draft) -> None:
        shown, change = draft.changes()
        file, mode = self._folders.final_name(draft.file), draft.new_mode
        if flags := draft.of_kind(SetExecutable):
            mode = with_run_bits(self._fs.new_file_mode(), True) if flags[-1].is_executable else None
        is_link = mode == LINK_MODE
        attributes = next((each.attributes for each in reversed(draft.of_kind(SetMode))), None)
        made = FileChange(
            file, rewrite(_MISSING, change.after), None, mode, is_link, new_attributes=attributes
        )
        self._arrivals.append(made)
        self.planned.append(Planned(file, shown, change, not is_link, True))

    def _change(self, draft: Draft) -> None:
        shown, change = draft.changes()
        file, new_mode, flags = draft.file, draft.new_mode, draft.of_kind(SetExecutable)
        mode = self._fs.mode(file.path) if flags or new_mode is not None or file.may_be_link else None
        if mode is None and new_mode != LINK_MODE:
            # The file system has no modes.
            new_mode = None
        elif mode is not None and flags:
            new_mode = with_run_bits(mode, flags[-1].is_executable)
        is_edited, is_link = draft.has(Write) or draft.has(Put), LINK_MODE in (mode, new_mode)
        if is_link and is_edited:
            self._in_place.append(FileChange(file, change, mode, new_mode or mode, whole=True))
        elif is_edited or new_mode not in (None, mode):
            self._in_place.append(FileChange(file, change, None if new_mode is None else mode, new_mode))
        final = self._folders.final_name(draft.new_name or file)
        if to := draft.new_name:
            self._move(file, final, change.after)
            overwritten = self._plan.drafts[to.path]
            if overwritten.document.exists and not overwritten.actions:
                self._in_place.append(_removal(to, overwritten.document.stored))
        origin = file if draft.new_name or final.path != file.path else None
        self.planned.append(
            Planned(final, shown, change, is_edited and not is_link, draft.has(Write), origin)
        )

    def _add_folder(self, draft: Draft) -> None:
        folder = draft.file
        if draft.new_name:
            final = self._folders.final_name(draft.new_name)
            self._move(folder, final, None)
            self.planned.append(_folder_report(final, exists=True, origin=folder))
        elif draft.has(Remove):
            self._remove_folder(folder)
            if draft.has(Write):
                self._create(draft)

    def _remove_folder(self, folder: FileName) -> None:
        files = []
        self._departures.append(FolderChange(folder, is_made=False))
        for held in self._folders.removed_with(folder):
            file = held.under(folder)
            if held.document is None:
                self._departures.append(FolderChange(file, is_made=False))
            else:
                self._in_place.append(_removal(file, held.document))
                files.append(_removal_report(file, held.document))
        self.planned.append(_folder_report(folder, exists=False, held=files))

    def _copy_file(self, draft: Draft, to: FileName) -> Planned:
        return self._copy(draft.file.path, draft.document.stored, to)

    def _copy_folder(self, draft: Draft, to: FileName) -> Planned:
        fs, folder, files = self._fs, draft.file, []
        self._arrivals.append(FolderChange(to, True, fs.mode(folder.path), fs.attributes_at(folder.path)))
        for held in self._folders.contents(folder):
            source, target = held.under(folder).path, held.under(to)
            if held.document is None:
                self._arrivals.append(FolderChange(target, True, fs.mode(source), fs.attributes_at(source)))
            else:
                files.append(self._copy(source, held.document, target))
        return _folder_report(to, exists=True, held=files)

    def _copy(self, source: str, document: Document, to: FileName) -> Planned:
        change = rewrite(_MISSING, document)
        mode, attributes = self._fs.mode(source), self._fs.attributes_at(source)
        self._arrivals.append(FileChange(to, change, None, mode, whole=True, new_attributes=attributes))
        return Planned(to, change, change, False, True)

    def _move(self, source: FileName, target: FileName, document: Document | None) -> None:
        self._departures.append(HalfMove(source, target.path, arrives=False, document=document))
        self._arrivals.append(HalfMove(target, source.path, arrives=True))

    def _note_emptied(self, path: str) -> None:
        """Note the folders above a path, up to the workspace or the folder where relative names start."""
        tops = {self._fs.workspace, self._fs.resolve(os.curdir)}
        above = list(folders_above(path))
        for folder in above if tops.intersection(above) else ():
            if folder in tops or folder in self._emptied or not may_take_folder(self._fs, folder):
                return
            self._emptied.add(folder)


def _depth(step: Alteration) -> int:
    return step.file.path.replace(os.sep, "/").count("/")


def _removal(file: FileName, document: Document) -> FileChange:
    return FileChange(file, Change(document, _MISSING, [], []), whole=True)


def _removal_report(file: FileName, document: Document) -> Planned:
    change = rewrite(document, _MISSING)
    return Planned(file, change, change, False, False)


def _folder_report(
    folder: FileName, *, exists: bool, origin: FileName | None = None, held: Sequence[Planned] = ()
) -> Planned:
    nothing = document_of(b"") if exists else _MISSING
    change = Change(nothing, nothing, [], [])
    return Planned(folder, change, change, False, False, origin, held)


def _join_names_of_one_file(plan: Plan, drafts: list[Draft]) -> None:
    """Give each name of a hard-linked file the edits of all its names, so that they end up the same."""
    edited = [each for each in drafts if each.document.exists and (each.has(Put) or each.has(Write))]
    groups: dict[Hashable, list[Draft]] = defaultdict(list)
    for draft in edited if len(edited) > 1 else ():
        if not draft.has(Remove) and (identity := plan.session.fs.shared_identity(draft.file.path)):
            groups[identity].append(draft)
    for group in groups.values():
        if len({draft.change().after.data for draft in group}) == 1:
            continue
        clash = ConflictError(say("edit.one_file", file=group[0].file.name, other=group[1].file.name))
        if any(draft.has(Write) or not _read_alike(draft, group[0]) for draft in group):
            raise clash
        own = [[each for each in draft.actions if isinstance(each[1], Put | FinalNewline)] for draft in group]
        joined = list(own[0])
        for actions in own[1:]:
            known = {action for _, action in joined}
            joined += [each for each in actions if each[1] not in known]
        for draft in group:
            draft.withdraw(Put, FinalNewline)
            for step, action in sorted(joined, key=lambda each: each[0]):
                draft.step = step
                draft.add(action)
            if draft.overlaps():
                raise clash


def _read_alike(first: Draft, second: Draft) -> bool:
    return first.document.codec == second.document.codec and first.document.data == second.document.data
