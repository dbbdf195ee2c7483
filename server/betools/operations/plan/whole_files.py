"""The operations on whole files: write, rename and remove."""

from betools.errors import InvalidError, TooLargeError
from betools.limits import MIB, SNAPSHOT_BYTES
from betools.messages import say
from betools.operations.files import FileName
from betools.operations.locate.addresses import Address, Addresses
from betools.operations.plan import actions
from betools.operations.plan.draft import Draft
from betools.operations.plan.hints import hints, overwrite_hints
from betools.operations.plan.lines import warn_if_changed_unseen, write_whole
from betools.operations.plan.plan import Plan
from betools.operations.plan.step import Operation
from betools.requests import Edit
from betools.text.content import Piece
from betools.text.document import Span


class Write(Operation):
    takes = ("content", "exact")
    needs = ("content",)

    def __init__(self, edit: Edit, addresses: Addresses) -> None:
        address = addresses.parse(edit.file)
        if address.numbers:
            raise InvalidError(say("address.write_range", file=edit.file))
        self._edit, self.files = edit, [address.file]

    def plan(self, plan: Plan) -> None:
        edit, (file,) = self._edit, self.files
        draft = plan.text(file, edit.encoding, may_be_new=True, any_bytes=edit.exact)
        view = plan.view_for(file, edit.viewed_code_id)
        if not view:
            warn_if_changed_unseen(plan, draft)
        document = draft.document
        replaces_all = edit.exact or document.is_misread_utf8
        content = plan.content_for(draft, edit.content or "", replaces_all=replaces_all)
        write_whole(plan, draft, view, content, exact=edit.exact)
        everything = Piece(Span(0, document.total), b"")
        for hint in (
            *hints(file.name, document, everything, content),
            *overwrite_hints(file.name, document, content),
        ):
            plan.session.warn(hint)


class Remove(Operation):
    def __init__(self, edit: Edit, addresses: Addresses) -> None:
        self._view, self.files = edit.viewed_code_id, [addresses.entry(edit.file)]

    def plan(self, plan: Plan) -> None:
        draft = plan.entry(self.files[0])
        if view := plan.view_for(draft.file, self._view):
            draft.locator.lines(Address(draft.file, whole=True), view)
        remove(draft)


class Rename(Operation):
    takes = needs = ("to",)

    def __init__(self, edit: Edit, addresses: Addresses) -> None:
        self.files = [addresses.entry(edit.file), addresses.entry(edit.to or "")]

    def plan(self, plan: Plan) -> None:
        rename(plan, self.files[0], self.files[1])


def remove(draft: Draft) -> None:
    _check_restorable(draft)
    draft.add(actions.Remove())


def rename(plan: Plan, file: FileName, to: FileName, *, overwrites: bool = False) -> None:
    origin, destination = plan.entry(file), plan.entry(to, may_be_new=True)
    if overwrites:
        _check_restorable(destination)
    origin.add(actions.Rename.of(to, overwrites=overwrites))


def _check_restorable(draft: Draft) -> None:
    if len(draft.document.data) > SNAPSHOT_BYTES:
        raise TooLargeError(say("remove.too_large", file=draft.file.name, limit=SNAPSHOT_BYTES // MIB))
