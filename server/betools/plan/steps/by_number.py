"""The short edit: pairs of line numbers and new text, such as `["12-14", TEXT]`."""

import re

from betools.errors import ArgumentError
from betools.locate.addresses import Address, Addresses, Numbers
from betools.messages import say
from betools.plan.draft import Draft
from betools.plan.plan import Plan
from betools.plan.step import Operation
from betools.plan.steps.lines import put_content, refuse_cr_only
from betools.requests import Edit
from betools.text.content import fit_lines
from betools.text.document import Span

_LINES = re.compile(r"\s*([0-9]{1,18})\s*(?:-\s*([0-9]{1,18})|(\+))?\s*")
_AT_THE_END = "$+"


class EditByNumber(Operation):
    takes = needs = ("edits",)

    def __init__(self, edit: Edit, addresses: Addresses, *, needs_shown: bool = False) -> None:
        """Parse the numbers. With `needs_shown`, take only those that a reply has shown."""
        address = addresses.parse(edit.file)
        if address.names_lines:
            raise ArgumentError(say("edit.lines_in_file", file=address.file.name))
        self._edit, self._needs_shown = edit, needs_shown
        self.files = [address.file]
        typed = (_LINES.fullmatch(str(lines)) for lines, _ in edit.edits or ())
        self.addresses = [Address(address.file, _numbers_in(found)) for found in typed if found]

    def plan(self, plan: Plan) -> None:
        draft = plan.text(self.files[0], self._edit.encoding)
        refuse_cr_only(draft)
        view = plan.view_for(draft.file, self._edit.view)
        for lines, text in self._edit.edits or ():
            content = plan.content_for(draft, text)
            span = self._place(draft, str(lines), view, content)
            put_content(plan, draft, fit_lines(draft.document, span, content), content)

    def _place(self, draft: Draft, lines: str, view: str | None, content: str) -> Span:
        if lines.strip() == _AT_THE_END:
            return draft.locator.end(view, content)
        found = _LINES.fullmatch(lines)
        if not found:
            raise ArgumentError(say("edit.bad_lines", value=lines))
        numbers, is_insertion = _numbers_in(found), bool(found[3])
        address = Address(draft.file).with_numbers(numbers)
        if self._needs_shown and view and not (is_insertion and numbers == (0, 0)):
            draft.locator.open_view(view, numbers).require_shown(numbers)
        if is_insertion:
            return draft.locator.gap_after(address, view, content)
        return draft.locator.lines(address, view, new_text=content)


def _numbers_in(found: re.Match[str]) -> Numbers:
    return int(found[1]), int(found[2] or found[1])
