"""The operations on whole files: write, rename, remove, copy and chmod."""

import os
from contextlib import suppress

from betools.errors import ConflictError, InvalidError
from betools.fs.base import FileSystem
from betools.locate.addresses import Addresses
from betools.messages import say
from betools.plan import actions
from betools.plan.draft import Draft
from betools.plan.folders import check_restorable, files_to_lock
from betools.plan.plan import Plan
from betools.plan.step import Operation
from betools.plan.steps.lines import write_whole
from betools.requests import Edit
from betools.session.files import FileName
from betools.text.content import Piece
from betools.text.document import Span


class WriteFile(Operation):
    takes = ("content", "exact")
    needs = ("content",)

    def __init__(self, edit: Edit, addresses: Addresses) -> None:
        address = addresses.parse(edit.file)
        if address.numbers or address.target:
            raise InvalidError(say("address.write_range", file=edit.file))
        self._edit, self.files = edit, [address.file]

    def plan(self, plan: Plan) -> None:
        edit, (file,) = self._edit, self.files
        draft = plan.text(file, edit.encoding, may_be_new=True, any_bytes=edit.exact)
        view = plan.view_for(file, edit.view)
        document = draft.document
        replaces_all = edit.exact or document.is_misread_utf8
        content = plan.content_for(draft, edit.content or "", replaces_all=replaces_all)
        write_whole(plan, draft, view, content, exact=edit.exact)
        plan.refuse_slips(draft, Piece(Span(0, document.total), b""), content)


class RemoveEntry(Operation):
    def __init__(self, edit: Edit, addresses: Addresses) -> None:
        self._view, self._file = edit.view, _file_or_folder(addresses, edit.file)
        self.files = [self._file, *_locks_under(addresses, self._file)]

    def plan(self, plan: Plan) -> None:
        draft = plan.entry(self._file, may_be_folder=True)
        if draft.document.exists and (view := plan.view_for(draft.file, self._view)):
            plan.check_unchanged(draft, view)
        remove(draft)


class _ToNewName(Operation):
    """An operation that takes a file, link or folder to a name at which nothing is."""

    takes = needs = ("to",)

    def __init__(self, edit: Edit, addresses: Addresses) -> None:
        self._file, to = _file_or_folder(addresses, edit.file), edit.to or ""
        is_folder = addresses.session.fs.kind_at(self._file.path) == "folder"
        self._to = addresses.entry(_without_slash(to) if is_folder else to)
        self.files = [self._file, self._to, *_locks_under(addresses, self._file)]


class RenameEntry(_ToNewName):
    def plan(self, plan: Plan) -> None:
        refuse_change_of_case(plan, self._file, self._to)
        rename(plan, self._file, self._to)


class CopyEntry(_ToNewName):
    def plan(self, plan: Plan) -> None:
        origin = plan.entry(self._file, may_be_folder=True)
        check_restorable(origin.file.name, origin.document)
        plan.destination(self._to)
        origin.add(actions.Copy.of(self._to))


class ChangeMode(Operation):
    takes = needs = ("executable",)

    def __init__(self, edit: Edit, addresses: Addresses) -> None:
        # As for the shell's chmod, the name of a link means the file that it leads to.
        self._is_executable, self.files = bool(edit.executable), [addresses.whole(edit.file)]

    def plan(self, plan: Plan) -> None:
        draft = plan.entry(self.files[0], may_be_new=True)
        if draft.document.exists and plan.session.fs.mode(draft.file.path) is None:
            raise InvalidError(say("chmod.no_modes", file=draft.file.name))
        draft.add(actions.SetExecutable(self._is_executable))


def remove(draft: Draft) -> None:
    check_restorable(draft.file.name, draft.document)
    draft.add(actions.Remove())


def remove_emptied_folders(draft: Draft) -> None:
    """Have the same edit remove the folders that this removed or renamed file leaves empty, as git does.

    The folder where relative names start always stays.
    """
    draft.add(actions.RemoveEmptiedFolders())


def rename(plan: Plan, file: FileName, to: FileName, *, overwrites: bool = False) -> None:
    """Rename a file, link or folder. Only a file can be overwritten, and only by a file."""
    origin = plan.entry(file, may_be_folder=not overwrites)
    destination = plan.destination(to)
    if overwrites:
        check_restorable(to.name, destination.document)
    origin.add(actions.Rename.of(to, overwrites=overwrites))


def refuse_change_of_case(plan: Plan, file: FileName, to: FileName) -> None:
    """Refuse a rename that changes only case, on a disk to which both names are one."""
    if _is_one_file_in_two_cases(plan.session.fs, file, to):
        raise ConflictError(say("rename.case", file=file.name, to=to.name))


def _is_one_file_in_two_cases(fs: FileSystem, file: FileName, to: FileName) -> bool:
    if file.path.casefold() != to.path.casefold() or not (fs.exists(file.path) and fs.exists(to.path)):
        return False
    # Windows resolves both to the disk's spelling, and macOS to the caller's.
    if file.path == to.path:
        return file.name != to.name and file.name.casefold() == to.name.casefold()
    # Not commonpath, which ignores case on Windows.
    folder = os.path.dirname(os.path.commonprefix([file.path, to.path]))  # noqa: RUF071
    names = {os.path.relpath(each.path, folder).split(os.sep)[0] for each in (file, to)}
    with suppress(OSError):
        return not names <= fs.list_folder(folder).keys()
    return False


def _file_or_folder(addresses: Addresses, text: str) -> FileName:
    """Parse a name that may end in a slash, if it is a folder's."""
    file = addresses.entry(_without_slash(text))
    if text != _without_slash(text) and addresses.session.fs.kind_at(file.path) in ("file", "link"):
        raise InvalidError(say("folder.not_one", file=file.name))
    return file


def _without_slash(text: str) -> str:
    return text.rstrip(f"/{os.sep}") or text


def _locks_under(addresses: Addresses, file: FileName) -> list[FileName]:
    fs = addresses.session.fs
    return files_to_lock(fs, file.path) if fs.kind_at(file.path) == "folder" else []
