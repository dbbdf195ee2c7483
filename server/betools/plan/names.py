"""Checks the names that a call makes or takes away. That can be done only when all steps are known."""

import os
from collections.abc import Collection, Mapping
from functools import cached_property

from betools.errors import ConflictError, InvalidError
from betools.fs.base import LINK_MODE
from betools.messages import say
from betools.plan.actions import Copy, Put, Remove, Rename, Write
from betools.plan.draft import Draft
from betools.plan.folders import folders_above, is_folder
from betools.session.file_names import LookAlikes, insisting, slip_in
from betools.session.files import FileName
from betools.session.session import Session


class Names:
    def __init__(self, session: Session, drafts: Mapping[str, Draft], paths: Collection[str]) -> None:
        """`paths` are all that the call's steps name."""
        self._session, self._drafts, self._paths = session, drafts, paths
        self._taken: set[str] = set()
        self._look_alikes = LookAlikes(session.fs)

    def check(self, draft: Draft) -> None:
        if not draft.document.exists and not is_folder(draft):
            # One insertion alone is more likely meant for a file whose name was mistyped.
            if not draft.has(Write) and len(draft.of_kind(Put)) < 2:
                raise self._missing(draft.file)
            self._check_new_name(draft.file)
        for rename in draft.of_kind(Rename):
            self._check_destination(draft, self._drafts[rename.to.path], overwrites=rename.overwrites)
        for copy in draft.of_kind(Copy):
            self._check_destination(draft, self._drafts[copy.to.path], overwrites=False)
        other = self._named_under.get(draft.file.name) if draft.has(Remove) or draft.has(Rename) else None
        if other and self._session.fs.mode(draft.file.path) == LINK_MODE:
            raise ConflictError(say("edit.through_link", file=other, link=draft.file.name))

    def _missing(self, file: FileName) -> Exception:
        if any(path in self._destinations for path in (file.path, *folders_above(file.path))):
            return ConflictError(say("edit.not_yet", file=file.name))
        return self._session.files.missing(file)

    def _check_destination(self, origin: Draft, destination: Draft, *, overwrites: bool) -> None:
        file = destination.file
        is_leaving = destination.has(Remove) or destination.has(Rename)
        is_changed = any(not isinstance(action, Copy) for _, action in destination.actions)
        if (is_changed and not is_leaving) or (destination.has(Remove) and destination.has(Write)):
            raise ConflictError(say("edit.not_yet", file=file.name))
        if file.path in self._taken:
            raise ConflictError(say("rename.twice", file=file.name))
        self._taken.add(file.path)
        if not destination.document.exists:
            if is_folder(origin) and self._session.fs.kind_at(file.path):
                raise ConflictError(say("rename.onto_folder", file=file.name))
            self._check_new_name(file)
        elif destination is origin or not overwrites:
            raise ConflictError(say("rename.exists", file=file.name))
        elif not is_leaving:
            self._session.warn(say("rename.overwrote", file=file.name))

    def _check_new_name(self, file: FileName) -> None:
        fs = self._session.fs
        # What is put there may be a link, through which this file would leave the roots.
        if any(folder in self._filled for folder in folders_above(file.path)):
            raise InvalidError(say("file.under_file", file=file.name))
        slip = slip_in(file.name, self._base)
        # A folder that is already there under such a name was meant.
        if slip and (slip_in(os.path.basename(file.name), "") or not fs.exists(os.path.dirname(file.path))):
            raise InvalidError(say("slip.refused", slip=slip, insisting=insisting(file.name)))
        twin = self._look_alikes.of(file.name, file.path)
        if twin and fs.resolve_entry(twin) not in self._paths:
            self._session.warn(say("file.twin", file=file.name, twin=twin))

    @cached_property
    def _base(self) -> str:
        return self._session.fs.resolve(os.curdir)

    @cached_property
    def _destinations(self) -> dict[str, Draft]:
        """The draft that is renamed or copied to each path."""
        return {
            action.to.path: draft
            for draft in self._drafts.values()
            for action in (*draft.of_kind(Rename), *draft.of_kind(Copy))
        }

    @cached_property
    def _filled(self) -> set[str]:
        """The paths at which the call leaves a file or link."""
        written = {path for path, draft in self._drafts.items() if draft.has(Write) and not draft.has(Rename)}
        return written | {path for path, origin in self._destinations.items() if not is_folder(origin)}

    @cached_property
    def _named_under(self) -> dict[str, str]:
        """For each folder in the names as they were typed, one name under it."""
        names = (draft.file.name for draft in self._drafts.values())
        return {folder: name for name in names for folder in folders_above(name)}
