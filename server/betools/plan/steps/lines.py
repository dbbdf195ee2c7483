"""The operations on lines and text: replace, insert, delete, indent and move."""

from typing import ClassVar

from betools.errors import InvalidError
from betools.locate.addresses import Address, Addresses
from betools.locate.chips import is_insisted
from betools.locate.old_text import lines_of
from betools.messages import say
from betools.plan.draft import Draft
from betools.plan.hints import overwrite_hints
from betools.plan.plan import Plan
from betools.plan.step import Operation
from betools.requests import Edit
from betools.state.chips import Part
from betools.structure.results import GaveUp
from betools.text.content import Piece, byte_range, fit_lines, fit_within
from betools.text.document import Span
from betools.text.indentation import indent_unit, shifted
from betools.text.line_sets import union

_RANGE = ("old", "target", "start", "end")


class OnLines(Operation):
    """An operation whose `file` is an address."""

    def __init__(self, edit: Edit, addresses: Addresses) -> None:
        self.edit, self.address = edit, _address_of(edit, addresses)
        self.files, self.addresses = [self.address.file], [self.address]
        if not self.address.names_lines and edit.old is None:
            key = "address.no_range" if "old" in self.takes else "address.no_place"
            advice = " " + say("delete.whole_file") if edit.op == "delete" else ""
            raise InvalidError(say(key, file=edit.file) + advice)

    def open(self, plan: Plan) -> tuple[Draft, str | None]:
        draft = open_at(plan, self.address, self.edit.encoding)
        return draft, plan.view_for(draft.file, self.edit.view)

    def piece(self, plan: Plan, draft: Draft, view: str | None, content: str) -> Piece:
        """Fit the content into the place that the address and `old` name."""
        old = self.edit.old
        if not self.address.names_lines:
            return fit_within(draft.document, *draft.locator.text(old or "", view), content)
        span = draft.locator.lines(self.address.for_edit(content, old), view, old=old, new_text=content)
        return fit_lines(draft.document, span, content)


class Replace(OnLines):
    takes: ClassVar[tuple[str, ...]] = ("content", *_RANGE)
    needs: ClassVar[tuple[str, ...]] = ("content",)

    def plan(self, plan: Plan) -> None:
        draft, view = self.open(plan)
        content = plan.content_for(draft, self.edit.content or "")
        target = self.address.target
        piece = self.piece(plan, draft, view, content)
        put_content(plan, draft, piece, content, is_function=target is not None and target.kind == "function")


class Delete(Replace):
    takes = _RANGE
    needs = ()


class Insert(OnLines):
    takes = ("content", "target", "after_line")
    needs = ("content",)

    def plan(self, plan: Plan) -> None:
        draft, view = self.open(plan)
        content = plan.content_for(draft, self.edit.content or "")
        gap = draft.locator.gap_after(self.address, view, content)
        put_content(plan, draft, fit_lines(draft.document, gap, content), content)


class Indent(OnLines):
    takes = ("indent", *_RANGE)
    needs = ("indent",)

    def plan(self, plan: Plan) -> None:
        draft, view = self.open(plan)
        if self.address.names_lines:
            span = self.piece(plan, draft, view, "").span
        else:
            refuse_cr_only(draft)
            span = lines_of(draft.document, draft.locator.text(self.edit.old or "", view))
        text = draft.document.codec.carried(draft.document.slice(span))
        draft.put_lines(span, _indented(plan, draft, span, text, self.edit.indent or 0))


class Move(OnLines):
    takes = ("to", "indent", *_RANGE)
    needs = ("to",)

    def __init__(self, edit: Edit, addresses: Addresses) -> None:
        super().__init__(edit, addresses)
        self._to = addresses.parse(edit.to or "")
        self.files, self.addresses = [self.address.file, self._to.file], [self.address, self._to]
        if not self._to.names_lines:
            raise InvalidError(say("address.no_destination", file=edit.to))

    def plan(self, plan: Plan) -> None:
        edit, to = self.edit, self._to
        origin, view = self.open(plan)
        gone = self.piece(plan, origin, view, "")
        origin.put(gone)

        draft = open_at(plan, to, edit.encoding, may_be_new=to.whole)
        view = plan.view_for(to.file, edit.view if draft is origin else None)
        text = _cut(origin, gone).text_for(draft.document.codec)
        if draft is not origin:
            draft.check_content(_cut(origin, gone).text, is_typed=False)
        if edit.indent:
            text = _indented(plan, origin, gone.span, text, edit.indent)
        if to.whole:
            write_whole(plan, draft, view, text)
            return
        place = draft.locator.lines(to, view) if to.is_range else draft.locator.gap_after(to, view, text)
        is_same_lines = draft is origin and gone.is_whole_lines and not edit.indent
        draft.put_lines(place, text, gone.span.start if is_same_lines else None)


def open_at(plan: Plan, address: Address, encoding: str | None, *, may_be_new: bool = False) -> Draft:
    """Give the draft for an address. For an insertion at the top, the file need not exist yet."""
    draft = plan.text(address.file, encoding, may_be_new=may_be_new or address.numbers == (0, 0))
    if address.numbers or address.target:
        refuse_cr_only(draft)
    return draft


def refuse_cr_only(draft: Draft) -> None:
    if draft.document.ends_lines_with_cr:
        raise InvalidError(say("edit.cr_only", file=draft.file.name))


def put_content(plan: Plan, draft: Draft, piece: Piece, content: str, *, is_function: bool = False) -> None:
    """Put the caller's text into the draft. Text that goes, with nothing in its place, is saved."""
    draft.put(piece)
    plan.refuse_slips(draft, piece, content, is_function=is_function)
    if not content and (part := _cut(draft, piece)).data:
        plan.save_deleted(part)


def write_whole(plan: Plan, draft: Draft, view: str | None, text: str, *, exact: bool = False) -> None:
    """Give the file new content. A view proves that the caller has seen the old one."""
    if view:
        plan.check_unchanged(draft, view)
    else:
        plan.check_overwrite(draft)
    draft.write(text, exact=exact)
    if draft.document.form and not is_insisted(text):
        from betools.notebooks.storing import is_broken_json

        if is_broken_json(text):
            plan.doubt(say("suspect.no_notebook", file=draft.file.name))
    for hint in overwrite_hints(draft.file.name, draft.document, text):
        plan.session.warn(hint)


def _cut(draft: Draft, piece: Piece) -> Part:
    start, end = byte_range(draft.document, piece)
    return Part.cut_from(
        f"{draft.file.name}:{piece.span}", draft.document.codec, draft.document.data[start:end]
    )


def _indented(plan: Plan, draft: Draft, span: Span, text: str, levels: int) -> str:
    """Shift the text of these lines, without changing a string's value or a notebook's cells."""
    document, numbers = draft.document, range(span.start + 1, span.end + 1)
    frames = [number for number in numbers if document.form and document.is_frame(number - 1)]
    staying = {*frames, *_lines_in_strings(plan, draft, span)}
    unit = indent_unit(document, span, draft.file.name, staying)
    return shifted(text, unit, levels, numbers.start, staying)


def _lines_in_strings(plan: Plan, draft: Draft, span: Span) -> list[int]:
    """List the lines that must stay where they are for a string to keep its value, and tell the caller."""
    session, name = plan.session, draft.file.name
    try:
        rigid = session.parser.syntax(draft.source).rigid_lines(span.start + 1, span.end)
    except GaveUp:
        session.warn(say("indent.unchecked", file=name, lines=span))
        return []
    if rigid and len(rigid) == span.end - span.start:
        # The caller has named nothing but lines of a string, so it means to change that string.
        session.warn(say("indent.inside_string", file=name, lines=span))
        return []
    if rigid:
        runs = union(Span(number - 1, number) for number in rigid)
        session.warn(say("indent.string", file=name, lines=",".join(map(str, runs))))
    return rigid


def _address_of(edit: Edit, addresses: Addresses) -> Address:
    address = addresses.parse(edit.file).with_target(edit.target)
    if edit.after_line is not None:
        address = address.with_numbers((edit.after_line, edit.after_line))
    if edit.start is not None and edit.end is not None:
        return address.with_numbers((edit.start, edit.end))
    if edit.start is None and edit.end is None:
        return address
    if address.numbers is None:
        raise InvalidError(say("address.half"))
    first, last = address.numbers
    return address.with_numbers(
        (first if edit.start is None else edit.start, last if edit.end is None else edit.end)
    )
