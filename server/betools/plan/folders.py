"""The folders that a call renames, removes or copies, and what that means for the files in them."""

import os
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import chain, islice
from typing import AnyStr, NamedTuple

from betools.errors import ConflictError, InvalidError, OutsideRootError, TooLargeError, os_errors
from betools.fs.base import FileSystem, Kind
from betools.fs.folders import everything_under
from betools.fs.state_files import state_folder
from betools.limits import MIB, SNAPSHOT_BYTES
from betools.messages import say
from betools.plan.actions import Copy, MakeFolder, Put, Remove, RemoveFolderIfEmpty, Rename, Write
from betools.plan.draft import Draft
from betools.session.files import FileName, document_of
from betools.session.session import Session
from betools.text.document import Document

FOLDER_BYTES = 128 * MIB
FOLDER_ENTRIES = 50_000
"""The most that the folders which one call removes or copies may hold. Undo keeps a copy of it all."""

_LOCKED_FOLDERS = 256
_REPOSITORY_NAMES = {".git", ".hg", ".svn", ".jj"}
_BARE_REPOSITORY = {"HEAD", "objects", "refs"}


class Held(NamedTuple):
    """Something under a folder."""

    rest: str
    """What its path adds to the folder's."""
    document: Document | None
    """None for a folder."""

    def under(self, folder: FileName) -> FileName:
        return _under(folder, self.rest)


def is_folder(draft: Draft) -> bool:
    """Tell whether the draft is about a folder. Only then is a missing file renamed, removed or copied."""
    if draft.document.exists:
        return False
    if draft.has(MakeFolder) or draft.has(RemoveFolderIfEmpty):
        return not draft.has(Write)
    return draft.has(Rename) or draft.has(Remove) or draft.has(Copy)


def folders_above(path: AnyStr) -> Iterator[AnyStr]:
    """Give the path's folder, then that one's, and so on."""
    while (folder := os.path.dirname(path)) != path:
        yield folder
        path = folder


def files_to_lock(fs: FileSystem, folder: str) -> list[FileName]:
    """Give one path in a folder and in each below it, since a file's lock covers its whole folder."""
    found: dict[str, FileName] = {}
    for path, _ in everything_under(fs, folder, strict=False):
        if (parent := os.path.dirname(path)) not in found:
            if len(found) == _LOCKED_FOLDERS:
                break
            found[parent] = FileName(path, path, may_be_link=True)
    return list(found.values())


def may_take_folder(fs: FileSystem, path: str) -> bool:
    """Tell whether a folder may go. Neither a root may, nor the folder where relative names start."""
    base = fs.resolve(os.curdir)
    if path == base or path in folders_above(base):
        return False
    try:
        fs.resolve(os.path.dirname(path))
    except OutsideRootError:
        return False
    return True


class Folders:
    """Ask it only when all steps have been planned."""

    def __init__(self, session: Session, drafts: Mapping[str, Draft]) -> None:
        self._session, self._drafts = session, drafts
        self._contents: dict[str, list[Held]] = {}
        self._bytes = self._entries = 0

    def check(self, draft: Draft) -> None:
        """Refuse what a draft does to a folder, or puts into one, if it cannot be done."""
        arrivals = [each.to for each in (*draft.of_kind(Rename), *draft.of_kind(Copy))]
        gets_text = draft.has(Write) or any(each.piece.data for each in draft.of_kind(Put))
        for file in [*arrivals, draft.file] if gets_text and not draft.has(Rename) else arrivals:
            self._check_not_lost(self.final_name(file), file)
        if is_folder(draft):
            with os_errors(draft.file.name):
                self._check_folder(draft)

    def final_name(self, file: FileName, passed: tuple[str, ...] = ()) -> FileName:
        """Give the name that a file has once the folders above it are renamed."""
        for folder in folders_above(file.path) if self._leaving else ():
            if (draft := self._leaving.get(folder)) and (to := draft.new_name):
                if folder in passed:
                    raise InvalidError(say("folder.into_itself", file=draft.file.name, to=to.name))
                return _under(self.final_name(to, (*passed, folder)), file.path.removeprefix(folder))
        return file

    def contents(self, folder: FileName) -> list[Held]:
        """Read all that a folder holds, parents first. Refuse more than an undo could restore."""
        if folder.path not in self._contents:
            listed = []
            for path, kind in everything_under(self._session.fs, folder.path):
                listed.append((path, kind))
                self._entries += 1
                self._check_size(folder)
            self._contents[folder.path] = [self._read(folder, path, kind) for path, kind in listed]
        return self._contents[folder.path]

    def removed_with(self, folder: FileName) -> list[Held]:
        """Give what goes with a removed folder: all that the call does not rename or remove by itself."""
        apart: set[str] = set()
        gone = []
        for held in self.contents(folder):
            path = held.under(folder).path
            draft = self._drafts.get(path)
            if os.path.dirname(path) in apart or (draft and (draft.has(Rename) or draft.has(Remove))):
                apart.add(path)
            else:
                gone.append(held)
        return gone

    def is_removed_with_folder(self, path: str) -> bool:
        above = (self._leaving.get(folder) for folder in folders_above(path)) if self._leaving else ()
        nearest = next(filter(None, above), None)
        return nearest is not None and nearest.has(Remove)

    @cached_property
    def _leaving(self) -> dict[str, Draft]:
        folders = (each for each in self._drafts.values() if is_folder(each))
        return {each.file.path: each for each in folders if each.has(Rename) or each.has(Remove)}

    def _check_not_lost(self, final: FileName, file: FileName) -> None:
        if self.is_removed_with_folder(file.path) or self.is_removed_with_folder(final.path):
            raise ConflictError(say("folder.removed", file=file.name))

    def _check_folder(self, draft: Draft) -> None:
        session, file = self._session, draft.file
        if draft.has(Put) or (draft.has(Write) and not draft.has(Remove)):
            raise InvalidError(say("file.is_folder", file=file.name))
        if file.path in self._leaving and not may_take_folder(session.fs, file.path):
            raise InvalidError(say("folder.needed", file=file.name))
        if session.fs.workspace and file.path in (state_folder(), *folders_above(state_folder())):
            raise InvalidError(say("folder.holds_state", file=file.name))
        for copy in draft.of_kind(Copy):
            if file.path in folders_above(copy.to.path):
                raise InvalidError(say("folder.into_itself", file=file.name, to=copy.to.name))
        if draft.has(Remove):
            self._refuse_repository(file)
        if draft.has(Remove) or draft.has(Copy):
            session.privacy.check_folder(file.path, changes=draft.has(Remove))
            self.contents(file)

    def _refuse_repository(self, folder: FileName) -> None:
        """Refuse to remove a repository, whose history may be nowhere else."""
        fs = self._session.fs
        under = islice(everything_under(fs, folder.path), FOLDER_ENTRIES)
        for path in chain([folder.path], (path for path, _ in under)):
            parent, name = os.path.split(path)
            is_bare = name == "HEAD" and fs.list_folder(parent).keys() >= _BARE_REPOSITORY
            if name in _REPOSITORY_NAMES or is_bare:
                found = _under(folder, path.removeprefix(folder.path))
                raise ConflictError(say("folder.repository", file=folder.name, found=found.name))

    def _read(self, folder: FileName, path: str, kind: Kind) -> Held:
        fs, rest = self._session.fs, path.removeprefix(folder.path)
        if kind == "folder":
            return Held(rest, None)
        name = _under(folder, rest).name
        with os_errors(name):
            document = document_of(fs.read_link(path) if kind == "link" else fs.read(path))
        check_restorable(name, document)
        self._bytes += len(document.data)
        self._check_size(folder)
        return Held(rest, document)

    def _check_size(self, folder: FileName) -> None:
        if self._bytes > FOLDER_BYTES or self._entries > FOLDER_ENTRIES:
            limits = {"limit": FOLDER_BYTES // MIB, "count": FOLDER_ENTRIES}
            raise TooLargeError(say("folder.too_large", file=folder.name, **limits))


def check_restorable(name: str, document: Document) -> None:
    if len(document.stored.data) > SNAPSHOT_BYTES:
        raise TooLargeError(say("remove.too_large", file=name, limit=SNAPSHOT_BYTES // MIB))


def _under(folder: FileName, rest: str) -> FileName:
    return FileName(folder.name + rest.replace(os.sep, "/"), folder.path + rest, may_be_link=True)
