"""The steps of the short edit, which takes only line numbers that the caller has seen."""

import re
from collections.abc import Sequence

from betools.errors import ArgumentError, InvalidError
from betools.messages import say
from betools.operations.files import FileName
from betools.operations.locate.addresses import Numbers
from betools.operations.plan.lines import put_content, refuse_cr_only
from betools.operations.plan.plan import Plan
from betools.operations.plan.step import Step
from betools.text.content import fit_lines
from betools.text.document import Span

_LINES = re.compile(r"\s*([0-9]{1,18})\s*(?:-\s*([0-9]{1,18})|(\+))?\s*")


def seen_steps(
    file: FileName, view: str, encoding: str | None, edits: Sequence[tuple[str | int, str]]
) -> list[Step]:
    found = [_LINES.fullmatch(str(lines)) for lines, _ in edits]
    ranges = [(int(each[1]), int(each[2] or each[1])) for each in found if each]
    steps = [_SeenLines(file, view, encoding, str(lines), content) for lines, content in edits]
    if len(ranges) > 1:
        steps[0].all_ranges = ranges
    return [*steps]


class _SeenLines(Step):
    def __init__(self, file: FileName, view: str, encoding: str | None, lines: str, content: str) -> None:
        self.files, self._view, self._encoding, self._lines, self._content = (
            [file],
            view,
            encoding,
            lines,
            content,
        )
        self.all_ranges: Sequence[Numbers] = ()
        """Of the whole call, for its first step to announce."""

    def plan(self, plan: Plan) -> None:
        found = _LINES.fullmatch(self._lines)
        if not found:
            raise ArgumentError(say("edit.bad_lines", value=self._lines))
        first, last, is_insertion = int(found[1]), int(found[2] or found[1]), bool(found[3])
        if last < first:
            raise InvalidError(say("address.backwards", start=first, end=last))
        draft = plan.text(self.files[0], self._encoding)
        refuse_cr_only(draft)
        if self.all_ranges:
            draft.locator.prepare_seen_lines(self.all_ranges, self._view)
        content = plan.content_for(draft, self._content)
        if is_insertion and first == 0:
            draft.locator.open_view(self._view)
            span = Span(0, 0)
        else:
            span = draft.locator.seen_lines((first, last), self._view)
        if is_insertion:
            span = Span(span.end, span.end)
        put_content(plan, draft, fit_lines(draft.document, span, content), content)
