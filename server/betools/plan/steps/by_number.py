"""The short edit: pairs of line numbers and new text, such as `["12-14", TEXT]`."""

import re
from typing import NamedTuple

from betools.errors import ArgumentError, InvalidError
from betools.locate.addresses import Address, Addresses, Numbers
from betools.messages import say
from betools.plan.plan import Plan
from betools.plan.step import Operation
from betools.plan.steps.lines import put_content, refuse_cr_only
from betools.requests import Edit
from betools.text.content import fit_lines
from betools.text.document import Span

_LINES = re.compile(r"\s*([0-9]{1,18})\s*(?:-\s*([0-9]{1,18})|(\+))?\s*")
_AT_THE_END = "$+"


class _Place(NamedTuple):
    numbers: Numbers | None
    """None for the end of the file."""
    is_insertion: bool


class EditByNumber(Operation):
    takes = needs = ("edits",)

    def __init__(self, edit: Edit, addresses: Addresses, *, needs_shown: bool = False) -> None:
        """With `needs_shown`, only numbers that a reply has shown are taken."""
        address = addresses.parse(edit.file)
        if address.names_lines:
            raise ArgumentError(say("edit.lines_in_file", file=address.file.name))
        self._edit, self._address, self._needs_shown = edit, address, needs_shown
        self.files = [address.file]

    def plan(self, plan: Plan) -> None:
        pairs = [(_place_of(lines), text) for lines, text in self._edit.edits or ()]
        for (numbers, is_insertion), text in pairs:
            address = Address(self._address.file, numbers)
            draft = plan.text(address.file, self._edit.encoding)
            refuse_cr_only(draft)
            view = plan.view_for(draft.file, self._edit.view)
            content = plan.content_for(draft, text)
            if numbers is None:
                span = Span(draft.document.total, draft.document.total)
            elif is_insertion and numbers[0] == 0:
                span = Span(0, 0)
            else:
                span = draft.locator.seen_lines(numbers, view or "")
            put_content(
                plan,
                draft,
                fit_lines(draft.document, Span(span.end, span.end) if is_insertion else span, content),
                content,
            )


def _place_of(lines: str | int) -> _Place:
    if str(lines).strip() == _AT_THE_END:
        return _Place(None, is_insertion=True)
    found = _LINES.fullmatch(str(lines))
    if not found:
        raise ArgumentError(say("edit.bad_lines", value=str(lines)))
    first, last = int(found[1]), int(found[2] or found[1])
    if last < first:
        raise InvalidError(say("address.backwards", start=first, end=last))
    return _Place((first, last), is_insertion=bool(found[3]))
