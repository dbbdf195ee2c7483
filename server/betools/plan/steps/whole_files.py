"""The operations on whole files: write, rename and remove."""

import os
from contextlib import suppress

from betools.errors import ConflictError, InvalidError, TooLargeError
from betools.fs.base import FileSystem
from betools.limits import MIB, SNAPSHOT_BYTES
from betools.locate.addresses import Address, Addresses
from betools.messages import say
from betools.plan import actions
from betools.plan.draft import Draft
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
        self._view, self.files = edit.view, [addresses.entry(edit.file)]

    def plan(self, plan: Plan) -> None:
        draft = plan.entry(self.files[0])
        if view := plan.view_for(draft.file, self._view):
            draft.locator.lines(Address(draft.file, whole=True), view)
        remove(draft)


class RenameEntry(Operation):
    takes = needs = ("to",)

    def __init__(self, edit: Edit, addresses: Addresses) -> None:
        self.files = [addresses.entry(edit.file), addresses.entry(edit.to or "")]

    def plan(self, plan: Plan) -> None:
        refuse_change_of_case(plan, *self.files)
        rename(plan, *self.files)


def remove(draft: Draft) -> None:
    _check_restorable(draft)
    draft.add(actions.Remove())


def remove_emptied_folders(draft: Draft) -> None:
    """Have the same edit remove the folders that this removed or renamed file leaves empty, as git does.

    The folder where relative names start always stays.
    """
    draft.add(actions.RemoveEmptiedFolders())


def rename(plan: Plan, file: FileName, to: FileName, *, overwrites: bool = False) -> None:
    origin = plan.entry(file)
    try:
        destination = plan.entry(to, may_be_new=True)
    except InvalidError as error:
        if isinstance(error.__cause__, IsADirectoryError):
            raise ConflictError(say("rename.onto_folder", file=to.name)) from None
        raise
    if overwrites:
        _check_restorable(destination)
    origin.add(actions.Rename.of(to, overwrites=overwrites))


def refuse_change_of_case(plan: Plan, file: FileName, to: FileName) -> None:
    """Where a disk ignores case, removing the old name would remove the renamed file."""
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


def _check_restorable(draft: Draft) -> None:
    if len(draft.document.data) > SNAPSHOT_BYTES:
        raise TooLargeError(say("remove.too_large", file=draft.file.name, limit=SNAPSHOT_BYTES // MIB))
