"""Compares two large documents only around their differences, so that the cost follows the change."""

from bisect import bisect_right
from collections.abc import Iterator

from betools.text.change import Hunk
from betools.text.comparison import Comparison
from betools.text.document import Document, Span, split_lines
from betools.text.sequences import run_length, run_length_before

_WHOLE_LINES = 10_000
"""Up to this size all lines are compared, which also follows a block that has moved far."""
_MARGIN = 200
"""Unchanged lines on each side of a difference that are compared with it."""


class WindowedComparison:
    """Answers as a `Comparison` of the two documents would. A window is a stretch that holds differences."""

    def __init__(self, old: Document, new: Document, within: Hunk | None = None) -> None:
        self._old, self._new = old, new
        self._whole = within or Hunk(Span(0, old.total), Span(0, new.total))
        self._windows = list(self._divide(self._whole))
        self._comparisons: dict[Hunk, Comparison] = {}

    def locate(self, span: Span) -> Span | None:
        """Find where a span is now. An empty one is a gap, which is found only if nothing came into it."""
        shifts, position = set(), span.start
        for window in self._windows:
            top = window.old.start
            part = Span(max(span.start, top) - top, min(span.end, window.old.end) - top)
            if part.start > part.end or (part.start == part.end and span.start < span.end):
                continue
            found = self._comparison(window).locate(part)
            if found is None:
                return None
            shifts.add(window.new.start + found.start - top - part.start)
            if position < top:
                shifts.add(window.new.start - top)
            position = window.old.end
        if position < span.end or not shifts:
            shifts.add(self._shift_outside(position))
        shift = shifts.pop()
        return None if shifts else Span(span.start + shift, span.end + shift)

    def estimate(self, line: int) -> int:
        for window in self._windows:
            if window.old.start <= line < window.old.end:
                return window.new.start + self._comparison(window).estimate(line - window.old.start)
        return line + self._shift_outside(line)

    def _shift_outside(self, line: int) -> int:
        above = bisect_right(self._windows, line, key=lambda window: window.old.end)
        if not above:
            return self._whole.new.start - self._whole.old.start
        return self._windows[above - 1].new.end - self._windows[above - 1].old.end

    def _comparison(self, window: Hunk) -> Comparison:
        if window not in self._comparisons:
            sides = _lines(self._old, window.old), _lines(self._new, window.new)
            self._comparisons[window] = Comparison(*sides)
        return self._comparisons[window]

    def _divide(self, part: Hunk) -> Iterator[Hunk]:
        if _size(part) > _WHOLE_LINES:
            part = self._trimmed(part)
        middle = self._common_middle(part) if _size(part) > _WHOLE_LINES else None
        if middle is None:
            yield part
        else:
            yield from self._divide(Hunk(Span(part.old.start, middle[0]), Span(part.new.start, middle[1])))
            yield from self._divide(Hunk(Span(middle[0], part.old.end), Span(middle[1], part.new.end)))

    def _trimmed(self, part: Hunk) -> Hunk:
        old, new = self._old, self._new
        (top, bottom), (new_top, new_bottom) = map(old.offset, part.old), map(new.offset, part.new)
        size = min(bottom - top, new_bottom - new_top)
        head = min(size, run_length(old.data, top, new.data, new_top))
        tail = run_length_before(old.data, bottom, new.data, new_bottom, size)
        # Where the two runs overlap, as among identical lines, the change may be anywhere in the overlap.
        head, tail = min(head, size - tail), min(tail, size - head)
        above = max(0, old.line_at(top + head) - part.old.start - _MARGIN)
        below = max(0, part.old.end - old.line_at(bottom - tail) - 1 - _MARGIN)
        before, after = (Span(side.start + above, side.end - below) for side in (part.old, part.new))
        return Hunk(before, after)

    def _common_middle(self, part: Hunk) -> tuple[int, int] | None:
        """Find a line of each side, amid a long stretch that both have once and in about the same place."""
        old, new = self._old, self._new
        if part.old.end - part.old.start < 4 * _MARGIN:
            return None
        line = (part.old.start + part.old.end) // 2
        stretch = Span(line - _MARGIN, line + _MARGIN)
        data = old.slice(stretch)
        found = _only_place(new, part.new, data)
        if found is None or _only_place(old, part.old, data) is None:
            return None
        place = new.line_at(found) + _MARGIN
        drift = abs((place - part.new.start) - (line - part.old.start))
        return (line, place) if 8 * drift < _size(part) else None


def _size(part: Hunk) -> int:
    return max(part.old.end - part.old.start, part.new.end - part.new.start)


def _only_place(document: Document, span: Span, data: bytes) -> int | None:
    start, end = map(document.offset, span)
    found = document.data.find(data, start, end)
    return found if found >= 0 and document.data.find(data, found + 1, end) < 0 else None


def _lines(document: Document, span: Span) -> list[str]:
    """Give lines to compare, as bytes where possible, so that a wrong `encoding` makes no difference."""
    if document.codec.is_wide:
        return split_lines(document.text(span))
    return split_lines(document.slice(span).decode("latin-1"))
