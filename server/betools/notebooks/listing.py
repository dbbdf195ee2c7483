"""A notebook as a document: each cell's lines, under a `# %%` line that is called its marker."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from weakref import WeakKeyDictionary

from betools.notebooks.code import blanked, code_of, suffix_of_language
from betools.notebooks.outputs import output_rows
from betools.notebooks.parsing import Cell, Notebook, parse_notebook
from betools.text.codec import codec_for
from betools.text.document import CELLS, Document, Landmark, Span

MARKER = re.compile(rb"# %%(?: +\[([^\]\n]*)\])?[ \t]*\r?\n")

_UTF8 = codec_for(None, b"")
_NEW_NOTEBOOK = b'{\n "cells": [],\n "metadata": {},\n "nbformat": 4,\n "nbformat_minor": 5\n}\n'
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.+?)[ \t#]*")
_FENCE = re.compile(r" {0,3}(?:```|~~~)")
_PARSED: WeakKeyDictionary[Document, Notebook | None] = WeakKeyDictionary()
"""A session keeps its recent documents, and so their parses, from one call to the next."""


class ListedCells(Document):
    """The text of a listing, with the place and the kind of each cell."""

    form = CELLS

    def __init__(self, data: bytes, marker_lines: list[int], kinds: list[str], language_suffix: str) -> None:
        super().__init__(data, _UTF8)
        self.marker_lines = marker_lines
        """The line of each cell's marker, and last the number of lines."""
        self.kinds, self.language_suffix = kinds, language_suffix

    @cached_property
    def utf8(self) -> bytes:
        """Give the code alone. All else is blanked out, so that every offset stays the listing's."""
        return b"".join(map(self.code_in, range(len(self.kinds))))

    def code_in(self, index: int) -> bytes:
        """Give a cell's lines, from its marker on, with all but the code blanked out."""
        marker, newline, body = self.slice(self.lines_of(index)).partition(b"\n")
        code = code_of(body, self.language_suffix) if self.kinds[index] == "code" else blanked(body)
        return blanked(marker) + newline + code

    def lines_of(self, index: int) -> Span:
        """Give a cell's lines, from its marker on."""
        return Span(self.marker_lines[index], self.marker_lines[index + 1])

    def is_frame(self, line: int) -> bool:
        return line == 0 or line in self._cells_by_end

    def landmarks(self) -> list[Landmark]:
        """List the cells and the headings. A heading's lines reach to the next one of its level."""
        found = [
            Landmark(f"cell {index + 1}", kind, self.lines_of(index)) for index, kind in enumerate(self.kinds)
        ]
        headings = list(self._headings())
        for index, (line, level, title) in enumerate(headings):
            end = next((other for other, rank, _ in headings[index + 1 :] if rank <= level), self.total)
            # The marker just above the next heading belongs to that one.
            ends_on_marker = end < self.total and self.is_frame(end - 1)
            found.append(Landmark(title, "heading", Span(line, end - 1 if ends_on_marker else end)))
        return found

    def earlier(self, document: Document) -> "ListedCells":
        """Read an earlier listing of this notebook. Only its text is kept, so its markers have to tell."""
        rows = (line + b"\n" for line in document.data.split(b"\n"))
        markers = [(number, found) for number, row in enumerate(rows) if (found := MARKER.fullmatch(row))]
        kinds = [(found[1] or b"code").decode(errors="replace") for _, found in markers]
        lines = [*(number for number, _ in markers), document.total]
        return ListedCells(document.data, lines, kinds, self.language_suffix)

    def _headings(self) -> Iterator[tuple[int, int, str]]:
        for index in (index for index, kind in enumerate(self.kinds) if kind == "markdown"):
            marker, end = self.lines_of(index)
            is_in_fence = False
            for number, line in enumerate(self.lines(Span(marker + 1, end)), marker + 1):
                is_in_fence ^= bool(_FENCE.match(line))
                if not is_in_fence and (heading := _HEADING.fullmatch(line[:1000])):
                    yield number, len(heading[1]), heading[2]

    @cached_property
    def _cells_by_end(self) -> dict[int, int]:
        return {line: index for index, line in enumerate(self.marker_lines[1:])}


class CellListing(ListedCells):
    """The listing of a notebook whose JSON is at hand."""

    def __init__(self, stored: Document, notebook: Notebook) -> None:
        texts = [_marker_of(cell) + body_of(cell) for cell in notebook.cells]
        marker_lines = list(accumulate((text.count(b"\n") for text in texts), initial=0))
        kinds = [cell.kind for cell in notebook.cells]
        super().__init__(b"".join(texts), marker_lines, kinds, suffix_of_language(notebook))
        self.exists, self._stored, self.notebook = stored.exists, stored, notebook
        self.origins: Sequence[int | None] = [None] * len(kinds)
        """After an edit, the cell of the listing before it that each one is."""

    @property
    def stored(self) -> Document:
        return self._stored

    def remarks_after(self, line: int) -> Sequence[str]:
        index = self._cells_by_end.get(line + 1)
        return () if index is None else output_rows(self.notebook, self.notebook.cells[index])


def listing_of(stored: Document) -> CellListing | None:
    """List a notebook of version 4, or give None."""
    if stored not in _PARSED:
        _PARSED[stored] = parse_notebook(stored.data)
    notebook = _PARSED[stored]
    return notebook and CellListing(stored, notebook)


def empty_listing(stored: Document) -> CellListing:
    """Give a notebook with no cells, which is to take the place of a missing file or of other text."""
    notebook = parse_notebook(_NEW_NOTEBOOK)
    assert notebook
    return CellListing(stored, notebook)


def body_of(cell: Cell) -> bytes:
    """Give a cell's lines as the listing has them. The newline after the last is not part of the source."""
    return cell.source.encode(errors="surrogatepass") + newline_of(cell) if cell.source else b""


def newline_of(cell: Cell) -> bytes:
    return b"\r\n" if "\r\n" in cell.source else b"\n"


def _marker_of(cell: Cell) -> bytes:
    label = "" if cell.kind == "code" else f" [{cell.kind}]"
    return f"# %%{label}".encode() + newline_of(cell)
