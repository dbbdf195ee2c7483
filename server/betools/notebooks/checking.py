"""Picks out what the syntax check looks at in a notebook: each code cell, by itself.

Blank lines stand above a cell's code, so that a problem gets its line's number in the listing.
"""

from collections.abc import Iterator

from betools.notebooks.listing import CellListing, ListedCells
from betools.text.change import Change, rewrite
from betools.text.document import Document

_CONFLICT_MARKS = (b"\n<<<<<<<", b"\n>>>>>>>")


def code_cells(listing: Document) -> Iterator[Document]:
    """Yield the code of each cell that has any."""
    assert isinstance(listing, ListedCells)
    for index, code in enumerate(_codes(listing)):
        if code.strip():
            yield _in_place(listing, index, code)


def changed_code(before: Document, after: Document) -> Iterator[Change]:
    """Yield the change of each cell whose code is new, or still holds the markers of a conflict."""
    assert isinstance(after, CellListing)
    old_codes = _codes(before)
    known = set(old_codes)
    for index, (code, origin) in enumerate(zip(_codes(after), after.origins, strict=True)):
        if code.strip() and (code not in known or any(mark in code for mark in _CONFLICT_MARKS)):
            old_code = b"" if origin is None else old_codes[origin]
            yield rewrite(_in_place(after, index, old_code), _in_place(after, index, code))


def _codes(listing: Document) -> list[bytes]:
    return list(map(listing.code_in, range(len(listing.kinds)))) if isinstance(listing, ListedCells) else []


def _in_place(listing: ListedCells, index: int, code: bytes) -> Document:
    return Document(b"\n" * listing.marker_lines[index] + code, listing.codec)
