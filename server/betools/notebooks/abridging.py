"""Shortens the two sides of a large notebook's edit to what its undo needs after the notebook is run.

The history keeps these in place of a copy of the file, whose plots would make the edit slow.
"""

from betools.notebooks.listing import CellListing
from betools.notebooks.parsing import Notebook

_LARGE_BYTES = 4_000_000
_SAVING = 8
"""Each edit stores its own pair, while a copy serves many. So the pair must be this many times shorter."""


def abridged(before: CellListing, after: CellListing) -> tuple[bytes, bytes] | None:
    """Give both notebooks with only the text of each cell that stayed, or None if little is saved."""
    old, new = before.notebook, after.notebook
    if len(old.data) < _LARGE_BYTES:
        return None
    stayed = {index: origin for index, origin in enumerate(after.origins) if origin is not None}
    if list(after.origins) != list(range(len(old.cells))) or after.kinds != before.kinds:
        # Cells came or went. An undo may pair the changed ones otherwise, and need any of them whole.
        stayed = {
            index: origin
            for index, origin in stayed.items()
            if (after.kinds[index], new.cells[index].source)
            == (before.kinds[origin], old.cells[origin].source)
        }
    pair = _shortened(old, set(stayed.values())), _shortened(new, set(stayed))
    return pair if sum(map(len, pair)) * _SAVING < len(old.data) else None


def _shortened(notebook: Notebook, stayed: set[int]) -> bytes:
    cells = (
        b'{"cell_type":%b,"source":%b}'
        % tuple(notebook.raw(cell.members[key]) for key in ("cell_type", "source"))
        if index in stayed
        else notebook.data[cell.start : cell.end]
        for index, cell in enumerate(notebook.cells)
    )
    return b'{"nbformat":4,"cells":[%b]}' % b",".join(cells)
