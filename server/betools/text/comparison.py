"""Where lines went in a change that we did not make. In doubt the answer is "nowhere".

The evidence is anchors: lines that occur exactly once before and once after, and the two ends of the
file. A span is attached to an anchor when everything from the anchor through the span is unchanged.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from functools import cached_property
from itertools import pairwise

from betools.text.alignment import Alignment
from betools.text.document import Span
from betools.text.sequences import run_length, unique_pairs

_CONVINCING_RUN = 6
"""Unchanged lines in a row that identify a place without an anchor. Fewer can be boilerplate."""


class Comparison:
    """Two versions of some lines, asked where each old line is in the new one."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        self._old, self._new = old, new
        inner = {index: place for index, place in unique_pairs(old, new).items() if has_words(old[index])}
        self._moved_to = {-1: -1, **inner, len(old): len(new)}
        self._came_from = {place: anchor for anchor, place in self._moved_to.items()}
        self._anchors, self._places = list(self._moved_to), sorted(self._came_from)
        self._cuts = [pair for pair in pairwise(self._anchors) if self._was_cut_between(*pair)]
        self._alignments: dict[tuple[int, int], Alignment] = {}

    def locate(self, span: Span) -> Span | None:
        start = self._locate_lines(span) if span.start < span.end else self._locate_gap(span.start)
        return None if start is None else Span(start, start + span.end - span.start)

    def estimate(self, line: int) -> int:
        """Guess roughly where a line would be now, for showing a caller its surroundings."""
        above, below = self._anchors_around(Span(line, line))
        nearest = above if line - above <= below - line else below
        return max(0, self._moved_to[nearest] + line - nearest)

    @cached_property
    def _in_old(self) -> Counter[str]:
        return Counter(self._old)

    @cached_property
    def _in_new(self) -> Counter[str]:
        return Counter(self._new)

    def _locate_gap(self, line: int) -> int | None:
        """Find a gap, if all between its anchors is unchanged.

        Among twins, a new line could be in the gap.
        """
        above, below = self._anchors_around(Span(line, line))
        top, bottom = self._moved_to[above], self._moved_to[below]
        if bottom - top != below - above or not self._is_at(Span(above + 1, below), top + 1):
            return None
        return top + line - above

    def _locate_lines(self, span: Span) -> int | None:
        place = self._likeliest_place(span)
        if place is None or not self._cuts:
            return place
        return None if self._has_rival(span, place) or self._may_be_copy(span, place) else place

    def _has_rival(self, span: Span, place: int) -> bool:
        """Tell whether other old lines claim the place too, as the blank lines around a block do."""
        end = place + span.end - span.start
        index = bisect_left(self._places, place)
        if self._places[index] < end:
            return False
        top, bottom = self._places[index - 1], self._places[index]
        for neighbour, stretch in ((top, Span(top + 1, end)), (bottom, Span(place, bottom))):
            shift = self._came_from[neighbour] - neighbour
            rival = Span(stretch.start + shift, stretch.end + shift)
            if place + shift != span.start and rival.start >= 0 and self._is_at(rival, stretch.start):
                return True
        return False

    def _may_be_copy(self, span: Span, place: int) -> bool:
        """Tell whether a block that seems to have moved has new text in its old place, like a rewrite."""
        after = bisect_right(self._cuts, span.start, key=lambda cut: cut[1])
        if not 0 < after < len(self._cuts):
            return False
        top, bottom = self._moved_to[self._cuts[after - 1][0]], self._moved_to[self._cuts[after][1]]
        if top < place < bottom or self._has_anchor_between(top, bottom):
            return False
        return any(line not in self._in_old for line in self._new[top + 1 : bottom])

    def _likeliest_place(self, span: Span) -> int | None:
        above, below = self._anchors_around(span)
        from_above = self._attached(above, Span(above + 1, span.end), span)
        from_below = self._attached(below, Span(span.start, below), span)
        attached = from_below if from_above is None else from_above
        if from_above is not None and from_below is not None:
            return attached if from_above == from_below else None

        own = self._anchors[bisect_left(self._anchors, span.start) : bisect_left(self._anchors, span.end)]
        if own:
            place = self._attached(own[0], span, span)
            if attached is not None or place is None or len(own) > 1:
                return place
            # One line alone may be a twin of a line that was changed, so it must be in its old
            # surroundings, or have left nothing behind there.
            top, bottom = self._moved_to[above], self._moved_to[below]
            closed_up = (
                self._new[top + 1 : bottom] == self._old[above + 1 : span.start] + self._old[span.end : below]
            )
            return place if top < place < bottom or closed_up else None

        if self._was_cut_between(above, below):
            lines = filter(has_words, self._old[span.start : span.end])
            was_copied = any(self._in_new[line] > self._in_old[line] for line in lines)
            return None if was_copied else attached
        place = self._align(span, above, below)
        if attached is not None:
            return attached if place == attached else None
        return place if place is not None and self._is_in_convincing_run(span, place) else None

    def _anchors_around(self, span: Span) -> tuple[int, int]:
        below = min(bisect_left(self._anchors, span.end), len(self._anchors) - 1)
        return self._anchors[bisect_left(self._anchors, span.start) - 1], self._anchors[below]

    def _attached(self, anchor: int, stretch: Span, span: Span) -> int | None:
        """Give the span's new start, if the stretch around it moved just as the anchor did."""
        shift = self._moved_to[anchor] - anchor
        return span.start + shift if self._is_at(stretch, stretch.start + shift) else None

    def _is_at(self, span: Span, place: int) -> bool:
        return (
            place >= 0
            and self._new[place : place + span.end - span.start] == self._old[span.start : span.end]
        )

    def _was_cut_between(self, above: int, below: int) -> bool:
        """Tell whether two anchors that were neighbours no longer are, as when a block has moved."""
        top, bottom = self._moved_to[above], self._moved_to[below]
        return top > bottom or self._has_anchor_between(top, bottom)

    def _has_anchor_between(self, top: int, bottom: int) -> bool:
        return bottom - top > 1 and self._places[bisect_right(self._places, top)] < bottom

    def _align(self, span: Span, above: int, below: int) -> int | None:
        top = self._moved_to[above] + 1
        if (above, below) not in self._alignments:
            stretches = self._old[above + 1 : below], self._new[top : self._moved_to[below]]
            self._alignments[above, below] = Alignment(*stretches)
        match = self._alignments[above, below].match
        first, last = match(span.start - above - 1), match(span.end - above - 2)
        if first is None or last != first + span.end - span.start - 1 or not self._is_at(span, top + first):
            return None
        return top + first

    def _is_in_convincing_run(self, span: Span, place: int) -> bool:
        reach = min(span.start, place, _CONVINCING_RUN)
        old_above, new_above = self._old[span.start - reach : span.start], self._new[place - reach : place]
        upward = run_length(old_above[::-1], 0, new_above[::-1], 0)
        return upward + run_length(self._old, span.start, self._new, place) >= _CONVINCING_RUN


def has_words(line: str) -> bool:
    """Tell whether text has a word. A lone brace is no evidence of a place, even if it is the only one."""
    return bool(line.strip(" \t{}[]();,"))
