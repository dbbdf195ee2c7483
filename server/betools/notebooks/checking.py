"""Picks out what the syntax check looks at after an edit: each code cell that changed, by itself."""

from collections.abc import Iterator

from betools.notebooks.listing import CellListing, ListedCells
from betools.text.change import Change, rewrite
from betools.text.document import Document


def changed_code(before: Document, after: Document) -> Iterator[Change]:
    """Blank lines stand above each cell's code, so that a problem gets its line's number in the listing."""
    assert isinstance(after, CellListing)
    old_code = (
        [before.code_in(index) for index in range(len(before.kinds))]
        if isinstance(before, ListedCells)
        else []
    )
    known = set(old_code)
    for index, origin in enumerate(after.origins):
        code = after.code_in(index)
        if code.strip() and code not in known:
            above = b"\n" * after.marker_lines[index]
            sides = b"" if origin is None else old_code[origin], code
            yield rewrite(*(Document(above + each, after.codec) for each in sides))
