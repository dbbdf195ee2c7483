"""Reads the cells off an edited listing, and tells which of the old cells each one is.

A cell that is known again keeps its outputs, its id and its metadata.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from betools.errors import InvalidError
from betools.messages import say
from betools.notebooks.listing import MARKER, CellListing, body_of
from betools.text.change import Change, Hunk
from betools.text.differences import differences
from betools.text.document import Document, Span
from betools.text.words import shared_words, words_of

_KINDS = {None: "code", b"code": "code", b"markdown": "markdown", b"md": "markdown", b"raw": "raw"}
_ALIKE = 0.4
_MOST_COMPARISONS = 40_000


@dataclass
class NewCell:
    kind: str
    lines: list[bytes] = field(default_factory=list)
    old_marker: int | None = None
    """The old cell whose marker it stands under, if the edit left that line alone."""
    hunk: Hunk | None = None
    """Otherwise, the part of the edit that brought its marker."""
    origin: int | None = None
    """The old cell that it is. None for one that is new."""

    @property
    def body(self) -> bytes:
        return b"".join(self.lines)


def cells_after(
    before: CellListing, change: Change, was_text: Callable[[int], bool] = lambda _: False
) -> list[NewCell]:
    """Split the changed listing into cells. `was_text` tells of a new line that it is no marker."""
    old_cells = {line: index for index, line in enumerate(before.marker_lines[:-1])}
    lines = _lines(change.after, Span(0, change.after.total))
    cells: list[NewCell] = []
    for number, (line, (old_line, hunk)) in enumerate(zip(lines, _origins(before, change), strict=True)):
        if old_line in old_cells:
            index = old_cells[old_line]
            cells.append(NewCell(before.notebook.cells[index].kind, old_marker=index))
        elif old_line is None and (marker := MARKER.fullmatch(line)) and not was_text(number):
            if marker[1] not in _KINDS:
                raise InvalidError(say("notebook.bad_marker", line=line.decode(errors="replace").strip()))
            cells.append(NewCell(_KINDS[marker[1]], hunk=hunk))
        elif cells:
            cells[-1].lines.append(line)
        elif line.strip():
            # Text above the first marker needs a cell of its own.
            cells.append(NewCell("code", [line], hunk=hunk))
    _pair(before, cells)
    return cells


def _origins(before: CellListing, change: Change) -> Iterator[tuple[int | None, Hunk | None]]:
    """Yield for each new line the old line that it is, or else the hunk that brought it."""
    position = 0
    for hunk in change.hunks:
        yield from ((line, None) for line in range(position, hunk.old.start))
        if hunk.origin is not None:
            yield from ((hunk.origin + index, None) for index in range(hunk.new.end - hunk.new.start))
        else:
            own_lines = _retyped_own_lines(before, change.after, hunk)
            yield from ((own_lines.get(line), hunk) for line in range(*hunk.new))
        position = hunk.old.end
    yield from ((line, None) for line in range(position, before.total))


def _retyped_own_lines(before: CellListing, after: Document, hunk: Hunk) -> dict[int, int]:
    """Find the lines of a cell's own that look like markers, and that the hunk wrote again as they were."""
    old, new = _lines(before, hunk.old), _lines(after, hunk.new)
    own = [
        index
        for index, line in enumerate(old)
        if MARKER.fullmatch(line) and not before.is_frame(hunk.old.start + index)
    ]
    if not own:
        return {}
    blocks = differences(before.lines(hunk.old), after.lines(hunk.new))
    found = {}
    for index in own:
        above = [block for block in blocks if block.old.start <= index]
        if not above or above[-1].old.end <= index:
            place = index + (above[-1].new.end - above[-1].old.end if above else 0)
            if place < len(new):
                found[hunk.new.start + place] = hunk.old.start + index
    return found


def _pair(before: CellListing, cells: list[NewCell]) -> None:
    """Go from the strongest evidence to the weakest. Each old cell is given out once."""
    bodies = [body_of(cell) for cell in before.notebook.cells]
    free = set(range(len(bodies)))

    def give(cell: NewCell, index: int | None) -> None:
        if cell.origin is None and index in free:
            cell.origin = index
            free.remove(index)

    for cell in cells:
        if cell.old_marker is not None and cell.body == bodies[cell.old_marker]:
            give(cell, cell.old_marker)
    with_body: dict[bytes, list[int]] = defaultdict(list)
    for index in sorted(free):
        with_body[bodies[index]].append(index)
    for cell in cells:
        if cell.origin is None and cell.lines and (twins := with_body[cell.body]):
            give(cell, twins.pop(0))
    for cell in cells:
        give(cell, cell.old_marker)

    brought: dict[Hunk, list[NewCell]] = defaultdict(list)
    for cell in cells:
        if cell.origin is None and cell.hunk:
            brought[cell.hunk].append(cell)
    for hunk, new in brought.items():
        first, end = (bisect_right(before.marker_lines, line - 1) for line in hunk.old)
        old = [index for index in range(first, end) if index in free]
        for cell, index in _most_alike_first(new, old, bodies):
            give(cell, index)
        new, old = [cell for cell in new if cell.origin is None], [index for index in old if index in free]
        # One cell written over another is that cell, edited. Among several, only their number tells.
        if len(new) == len(old):
            for cell, index in zip(new, old, strict=True):
                if cell.kind == before.notebook.cells[index].kind or len(new) == 1:
                    give(cell, index)


def _most_alike_first(new: list[NewCell], old: list[int], bodies: list[bytes]) -> list[tuple[NewCell, int]]:
    if len(new) * len(old) > _MOST_COMPARISONS:
        return []
    old_words = {index: words_of(bodies[index].decode(errors="replace")) for index in old}
    scored = []
    for cell in new:
        words = words_of(cell.body.decode(errors="replace"))
        scored += [(shared_words(words, old_words[index]), cell, index) for index in old]
    scored.sort(key=lambda each: -each[0])
    return [(cell, index) for score, cell, index in scored if score >= _ALIKE]


def _lines(document: Document, span: Span) -> list[bytes]:
    return [line + b"\n" for line in document.whole_lines(span).split(b"\n")[:-1]]
