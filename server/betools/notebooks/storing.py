"""Turns a change of a notebook's listing into the smallest change of its JSON."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from betools.errors import EncodingError
from betools.messages import say
from betools.notebooks.abridging import abridged
from betools.notebooks.listing import MARKER, CellListing, body_of, empty_listing, listing_of, newline_of
from betools.notebooks.outputs import outputs_of, summary_of
from betools.notebooks.pairing import NewCell, cells_after
from betools.notebooks.parsing import Cell, Notebook, parse_notebook
from betools.notebooks.spelling import Members, Speller
from betools.text.change import BytePatch, Change, Hunk, apply_patches, rewrite
from betools.text.codec import codec_for
from betools.text.differences import differences
from betools.text.document import Document, Span
from betools.text.sequences import common_ends

_OUTPUTS_NAMED = 3
_FALSE_MARKER = re.compile(rb"^# ?%%(?!\S).*", re.MULTILINE)


class NotebookChange(NamedTuple):
    shown: Change
    """The change of the listing, which replies describe and views follow."""
    stored: Change
    warnings: list[str]
    """Each starts with the lines that it is about, such as those of a cell whose outputs went."""


def is_json(data: bytes) -> bool:
    """Tell whether content for a whole notebook is its JSON. A listing never starts like that."""
    return data.removeprefix(b"\xef\xbb\xbf").lstrip().startswith((b"{", b"<<<<<<<"))


def is_broken_json(text: str) -> bool:
    """Tell whether content for a whole notebook is neither a listing nor the JSON of a notebook."""
    data = text.encode(errors="replace")
    return is_json(data) and parse_notebook(data) is None


def store(change: Change, *, is_whole: bool) -> NotebookChange:
    """Store a change of a listing. A write of the whole file may overwrite anything, and may be JSON."""
    before = change.before
    if is_json(change.after.data) and ((listing := listing_of(change.after)) or is_whole):
        shown = rewrite(before, listing or change.after)
        return NotebookChange(shown, rewrite(before.stored, change.after), [])
    if not isinstance(before, CellListing):
        before = empty_listing(before)
        change = rewrite(before, change.after)
    return store_cells(before, cells_after(before, change), change)


def store_cells(
    before: CellListing, cells: list[NewCell], change: Change, spares: Notebook | None = None
) -> NotebookChange:
    """Write these cells. A cell that comes back after an undo is taken whole from `spares`."""
    notebook, old = before.notebook, before.stored
    writer = _CellWriter(notebook, cells, spares)
    patches = list(writer.patches())
    data = apply_patches(notebook.data, patches)
    new = Document(data, codec_for(None, data))
    after = listing_of(new)
    assert after
    after.origins = [cell.origin for cell in cells]
    if notebook.data is old.data:
        hunk = Hunk(Span(0, old.total), Span(0, new.total))
        stored = Change(old, new, [hunk], patches, abridged(before, after))
    else:
        stored = rewrite(old, new)
    if after.data != change.after.data:
        # The listing is not quite what was typed: text above the first marker has got one, for instance.
        blocks = differences(before.lines(Span(0, before.total)), after.lines(Span(0, after.total)))
        change = rewrite(before, after)._replace(hunks=blocks)
    warnings = [*_losses(before, cells), *_false_markers(before, after)]
    return NotebookChange(change._replace(after=after), stored, warnings)


def _false_markers(before: CellListing, after: CellListing) -> Iterator[str]:
    """Warn of new lines that start a cell in other programs, but stay text here."""
    known = set(_FALSE_MARKER.findall(before.data))
    for found in _FALSE_MARKER.finditer(after.data):
        if found[0] not in known and not MARKER.fullmatch(found[0] + b"\n"):
            number, text = after.line_at(found.start()) + 1, found[0].decode(errors="replace").rstrip()
            yield say("notebook.false_marker", number=number, line=text)


class _CellWriter:
    def __init__(self, notebook: Notebook, cells: list[NewCell], spares: Notebook | None) -> None:
        self._notebook, self._cells, self._speller = notebook, cells, Speller(notebook)
        self._spares = spares
        self._spare_cells = list(spares.cells) if spares else []

    def patches(self) -> Iterator[BytePatch]:
        """Rewrite each run of cells that came, went or moved, and patch the others where they stand."""
        old_ids = [str(index) for index in range(len(self._notebook.cells))]
        new_ids = [
            f"new {index}" if cell.origin is None else str(cell.origin)
            for index, cell in enumerate(self._cells)
        ]
        position = 0
        for old, new, _ in differences(old_ids, new_ids):
            yield from self._patches_in_place(self._cells[position : new.start])
            yield self._run_replaced(old, [self._json_of(cell) for cell in self._cells[new.start : new.end]])
            position = new.end
        yield from self._patches_in_place(self._cells[position:])

    def _patches_in_place(self, cells: Sequence[NewCell]) -> Iterator[BytePatch]:
        for cell in cells:
            old = self._notebook.cells[cell.origin or 0]
            if (cell.kind, cell.body) != (old.kind, body_of(old)):
                was, now = self._notebook.data[old.start : old.end], self._json_of(cell)
                head, tail = common_ends(was, now)
                yield BytePatch(old.start + head, was[head : len(was) - tail], now[head : len(now) - tail])

    def _run_replaced(self, run: Span, cells: list[bytes]) -> BytePatch:
        old, comma = self._notebook.cells, self._speller.between_cells
        if run.end < len(old):
            start, end = old[run.start].start, old[run.end].start
            new = b"".join(each + comma for each in cells)
        elif run.start:
            start, end, new = old[run.start - 1].end, old[-1].end, b"".join(comma + each for each in cells)
        elif old and cells:
            start, end, new = old[0].start, old[-1].end, comma.join(cells)
        else:
            array = self._notebook.members["cells"]
            start, end, new = array.value, array.end, self._speller.all_cells(cells)
        return BytePatch(start, self._notebook.data[start:end], new)

    def _json_of(self, cell: NewCell) -> bytes:
        notebook = self._notebook
        old = None if cell.origin is None else notebook.cells[cell.origin]
        if old and (cell.kind, cell.body) == (old.kind, body_of(old)):
            return notebook.data[old.start : old.end]
        if (not old or old.kind != cell.kind) and (spare := self._take_spare(cell)):
            others = (each.members for each in notebook.cells if each is not old)
            if any("id" in each and notebook.raw(each["id"]) == spare.get("id") for each in others):
                del spare["id"]
            return self._speller.cell(spare, cell.kind)
        text = _source_of(cell, old)
        changed = {"source": self._speller.source(text, old)} | self._attachments_for(cell, text, old)
        if old and old.kind == cell.kind and len(changed) == 1:
            source = old.members["source"]
            return (
                notebook.data[old.start : source.value]
                + changed["source"]
                + notebook.data[source.end : old.end]
            )
        return self._speller.cell((_members_of(notebook, old) if old else {}) | changed, cell.kind)

    def _take_spare(self, cell: NewCell) -> Members | None:
        for spare in self._spare_cells:
            if self._spares and (spare.kind, body_of(spare)) == (cell.kind, cell.body):
                self._spare_cells.remove(spare)
                return _members_of(self._spares, spare)
        return None

    def _attachments_for(self, cell: NewCell, text: str, old: Cell | None) -> Members:
        """Let an image follow its line to another cell, since a pasted image is stored with its cell."""
        if cell.kind == "code" or "attachment:" not in text:
            return {}
        own = _attachments(self._notebook, old) if old else {}
        others = (
            item for each in self._notebook.cells for item in _attachments(self._notebook, each).items()
        )
        lacking = {name: image for name, image in others if f"attachment:{name}" in text and name not in own}
        return {"attachments": self._speller.value(own | lacking)} if lacking else {}


def _source_of(cell: NewCell, old: Cell | None) -> str:
    body = cell.body
    ends_in_crlf = body.endswith(b"\r\n") and not (
        old and old.source.endswith("\r") and newline_of(old) == b"\n"
    )
    try:
        return body[: -2 if ends_in_crlf else -1].decode(errors="surrogatepass")
    except UnicodeDecodeError:
        raise EncodingError(say("edit.not_unicode")) from None


def _members_of(notebook: Notebook, cell: Cell) -> Members:
    return {key: notebook.raw(member) for key, member in cell.members.items()}


def _attachments(notebook: Notebook, cell: Cell) -> dict[str, Any]:
    attachments = notebook.value(cell.members, "attachments")
    return attachments if isinstance(attachments, dict) else {}


def _losses(before: CellListing, cells: list[NewCell]) -> Iterator[str]:
    notebook, kinds = before.notebook, {cell.origin: cell.kind for cell in cells}
    prose = b"".join(cell.body for cell in cells if cell.kind != "code")
    for index, old in enumerate(notebook.cells):
        if index in kinds and (kinds[index] == "code") == (old.kind == "code"):
            continue
        gone = [summary_of(notebook, output)[0] for output in outputs_of(notebook, old)]
        gone += [
            name
            for name in _attachments(notebook, old)
            if f"attachment:{name}".encode(errors="replace") not in prose
        ]
        if gone:
            named = [*gone[:_OUTPUTS_NAMED], "…"] if len(gone) > _OUTPUTS_NAMED else gone
            yield say("notebook.outputs_gone", lines=before.lines_of(index), outputs="; ".join(named))
