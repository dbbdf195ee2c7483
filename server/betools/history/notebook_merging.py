"""Takes one edit out of a notebook that has been run or saved since, keeping its new outputs."""

from collections import Counter
from contextlib import closing

from betools.history.merging import take_out
from betools.locate.layouts import Layouts
from betools.notebooks.listing import MARKER, CellListing, listing_of
from betools.notebooks.pairing import cells_after
from betools.notebooks.storing import store_cells
from betools.session.files import Source, document_of
from betools.session.session import Session
from betools.state.opening import open_in_memory
from betools.state.timeline import Timeline
from betools.state.tracking import Tracker
from betools.text.change import Change, rewrite
from betools.text.document import Document


class CellEdit:
    """An edit of a notebook's cells, as their listing before and after it."""

    def __init__(self, old: CellListing, new: CellListing) -> None:
        self._old, self._new = old, new

    @classmethod
    def between(cls, before: Document | None, after: Document | None) -> "CellEdit | None":
        """Give None unless both are notebooks, and their listings show all that differs between them."""
        old, new = (listing_of(each) if each else None for each in (before, after))
        if old is None or new is None or _around_cells(old) != _around_cells(new):
            return None
        with_same_text = Counter(_texts(old)) & Counter(_texts(new))
        untouched = Counter(_json_of_cells(old)) & Counter(_json_of_cells(new))
        return cls(old, new) if with_same_text.total() == untouched.total() else None

    @classmethod
    def of_abridged(cls, abridged: tuple[bytes, bytes]) -> "CellEdit | None":
        """Read what the history kept of a large notebook's edit, which was always one of its cells."""
        old, new = (listing_of(document_of(each)) for each in abridged)
        return cls(old, new) if old and new else None

    def take_out(self, session: Session, path: str, stored: Document) -> Change | None:
        """Undo the edit in the present listing, as in any text, and store that."""
        old, new, present = self._old, self._new, listing_of(stored)
        if present is None:
            return None
        # The history holds versions of the JSON. Following lines needs those of the listing.
        with closing(open_in_memory()) as database:
            timeline, edit = Timeline(database), rewrite(old, new)
            before = timeline.version(timeline.observe(path, old))
            after = timeline.version(timeline.append(path, edit))
            timeline.observe(path, present)
            if before is None or after is None:
                return None
            tracker = Tracker(timeline, path, after.id, present)
            layouts = Layouts(session, Source(path, present).syntax_name)
            change = take_out(tracker, layouts, before, after, edit.hunks, present)
        if change is None:
            return None
        if change.after.data == old.data:
            cells = cells_after(present, change, was_text=lambda line: not old.is_frame(line))
        elif _lines_like_markers(old) <= _lines_like_markers(new):
            cells = cells_after(present, change)
        else:
            # Nothing tells which of the returning lines start a cell.
            return None
        survivors = set(_json_of_cells(new))
        gone = [
            cell
            for cell, data in zip(old.notebook.cells, _json_of_cells(old), strict=True)
            if data not in survivors
        ]
        return store_cells(present, cells, change, spares=old.notebook._replace(cells=gone)).stored


def _around_cells(listing: CellListing) -> tuple[bytes, bytes]:
    data, members, _ = listing.notebook
    return data[: members["cells"].value], data[members["cells"].end :]


def _texts(listing: CellListing) -> list[tuple[str, str]]:
    return [(cell.kind, cell.source) for cell in listing.notebook.cells]


def _json_of_cells(listing: CellListing) -> list[bytes]:
    return [listing.notebook.data[cell.start : cell.end] for cell in listing.notebook.cells]


def _lines_like_markers(listing: CellListing) -> int:
    """Count the lines inside cells that look like markers."""
    rows = (line + b"\n" for line in listing.data.split(b"\n"))
    return sum(MARKER.fullmatch(row) is not None for row in rows) - len(listing.kinds)
