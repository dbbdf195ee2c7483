"""Takes one edit out of a file that has changed since. The result is exact, or there is none."""

from itertools import pairwise
from typing import NamedTuple

from betools.locate.layouts import Layouts
from betools.state.timeline import Version
from betools.state.tracking import Tracker
from betools.text.change import Change, Hunk, Splice, splice
from betools.text.comparison import has_words
from betools.text.differences import differences, lines_with_endings
from betools.text.document import Document, Span

_CONTEXT_LINES = 12
"""How far a statement may reach beyond the lines that an edit changed in it."""
_MOST_SEARCHES = 50
"""How many of an edit's blocks may need that search, which asks the parser about many ranges."""


class _Placed(NamedTuple):
    block: Hunk
    now: Span
    """Where the block's new lines are."""


def take_out(
    tracker: Tracker, layouts: Layouts, before: Version, after: Version, hunks: list[Hunk], present: Document
) -> Change | None:
    """Put back the lines that the edit really changed, if only a formatter has touched them since."""
    old, new = tracker.document(before.id), tracker.document(after.id)
    if old is None or new is None or not (old.exists and present.exists):
        return None
    if (old.codec.bom, old.codec.lf) != (new.codec.bom, new.codec.lf) and old.data and new.data:
        # It changed the BOM or the width of a character, which no lines can put back.
        return None
    blocks = [block for hunk in hunks for block in _blocks_of(hunk, old, new)]
    placed = _Follower(tracker, layouts, new, present).place_all(blocks)
    if placed is None or any(_would_misindent(each, old, new, present) for each in placed):
        return None
    if tracker.crosses_foreign_change and any(_is_back(each, old, new, present) for each in placed):
        return None
    splices = sorted(
        Splice(now, old.whole_lines(block.old), block.old.end - block.old.start) for block, now in placed
    )
    if any(
        second.span.start < first.span.end or first.span == second.span for first, second in pairwise(splices)
    ):
        return None
    moved_final_newline = old.unterminated != new.unterminated and bool(new.total)
    return splice(present, splices, unterminated=(old if moved_final_newline else present).unterminated)


def is_only_reformatted(tracker: Tracker, layouts: Layouts, version: Version, present: Document) -> bool:
    """Tell whether the file holds the same code as at that version, in another layout."""
    then = tracker.document(version.id)
    if then is None or not present.exists or not tracker.crosses_foreign_change:
        return False
    code = _without_blank_ends(then, Span(0, then.total))
    now = tracker.follow(code, layouts.place) if code.start < code.end else None
    return now is not None and now == _without_blank_ends(present, Span(0, present.total))


class _Follower:
    """Finds the lines of `new`, which is the file as the edit left it, in the present file."""

    def __init__(self, tracker: Tracker, layouts: Layouts, new: Document, present: Document) -> None:
        self._tracker, self._layouts, self._new, self._present = tracker, layouts, new, present

    def place_all(self, blocks: list[Hunk]) -> list[_Placed] | None:
        self._prepare([block.new for block in blocks])
        places = [self._follow(block.new) for block in blocks]
        placed = [_Placed(block, now) for block, now in zip(blocks, places, strict=True) if now]
        if len(placed) == len(blocks):
            return placed
        lost = self._lost_with_room(blocks, places)
        if not self._tracker.crosses_foreign_change or len(lost) > _MOST_SEARCHES:
            return None
        for block, room in lost:
            found = self._between_neighbours(block, room) or self._with_context(block, room)
            if found is None:
                return None
            placed.append(found)
        return placed

    def _prepare(self, spans: list[Span]) -> None:
        """Let the parser be asked about all these spans at once."""
        if self._tracker.crosses_foreign_change:
            for span in spans:
                if span.start < span.end:
                    self._tracker.follow(span, self._layouts.note)

    def _follow(self, span: Span) -> Span | None:
        """Give the place of the same lines, or of the same code in another layout."""
        if span.start == span.end:
            return self._tracker.follow(span)
        self._layouts.found_reformatted = False
        place = self._tracker.follow(span, self._layouts.place)
        if place is None:
            return None
        then, now = self._new.whole_lines(span), self._present.whole_lines(place)
        crlf = self._present.codec.crlf
        keeps_endings = then.endswith(crlf) == now.endswith(crlf)
        return place if then == now or (self._layouts.found_reformatted and keeps_endings) else None

    def _first_found(self, spans: list[Span]) -> tuple[Span, Span] | None:
        self._prepare(spans)
        return next(((span, now) for span in spans if (now := self._follow(span))), None)

    def _lost_with_room(self, blocks: list[Hunk], places: list[Span | None]) -> list[tuple[Hunk, Span]]:
        """Give each block that was not found, with the lines around it that belong to no other.

        Lost blocks with no blank line between them are joined, since they may be in one statement.
        """
        joined: list[tuple[Hunk, bool]] = []
        for block, place in zip(blocks, places, strict=True):
            if place is None and joined and joined[-1][1] and self._are_close(joined[-1][0], block):
                first = joined.pop()[0]
                block = Hunk(Span(first.old.start, block.old.end), Span(first.new.start, block.new.end))
            joined.append((block, place is None))
        starts = [block.new.start for block, _ in joined[1:]] + [self._new.total]
        ends = [0] + [block.new.end for block, _ in joined[:-1]]
        return [
            (block, Span(top, bottom))
            for (block, is_lost), top, bottom in zip(joined, ends, starts, strict=True)
            if is_lost
        ]

    def _are_close(self, first: Hunk, second: Hunk) -> bool:
        between = Span(first.new.end, second.new.start)
        return between.end - between.start <= _CONTEXT_LINES and all(map(str.strip, self._new.lines(between)))

    def _between_neighbours(self, block: Hunk, room: Span) -> _Placed | None:
        """Place deleted lines between the code above and below them, whatever a formatter made of that."""
        new, present = self._new, self._present
        gap = block.new
        if not _is_blank(new, gap):
            return None
        while gap.start > room.start and _is_blank(new, Span(gap.start - 1, gap.start)):
            gap = Span(gap.start - 1, gap.end)
        while gap.end < room.end and _is_blank(new, Span(gap.end, gap.end + 1)):
            gap = Span(gap.start, gap.end + 1)
        sizes = range(1, _CONTEXT_LINES + 1)
        above = self._first_found([Span(gap.start - size, gap.start) for size in sizes if size <= gap.start])
        below = self._first_found(
            [Span(gap.end, gap.end + size) for size in sizes if gap.end + size <= new.total]
        )
        if (gap.start and not above) or (gap.end < new.total and not below) or not (above or below):
            return None
        now = Span(above[1].end if above else 0, below[1].start if below else present.total)
        both = Span(above[0].start if above else 0, below[0].end if below else new.total)
        if (
            now.start > now.end
            or not _is_blank(present, now)
            or not self._follow(_without_blank_ends(new, both))
        ):
            return None
        return _Placed(_widened(block, gap), now)

    def _with_context(self, block: Hunk, room: Span) -> _Placed | None:
        """Place a part of a statement that a formatter has joined with the rest, by taking the rest along."""
        starts = range(block.new.start, max(room.start, block.new.start - _CONTEXT_LINES) - 1, -1)
        ends = range(block.new.end, min(room.end, block.new.end + _CONTEXT_LINES) + 1)
        spans = [Span(start, end) for start in starts for end in ends]
        if block.new.start == block.new.end:
            # A gap is known only by the lines on both its sides.
            spans = [span for span in spans if span.start < block.new.start < span.end]
        found = self._first_found(sorted(spans, key=lambda span: span.end - span.start))
        if found is None or not self._layouts.found_reformatted:
            return None
        return _Placed(_widened(block, found[0]), found[1])


def _blocks_of(hunk: Hunk, old: Document, new: Document) -> list[Hunk]:
    old_lines, new_lines = lines_with_endings(old.text(hunk.old)), lines_with_endings(new.text(hunk.new))
    return differences(old_lines, new_lines, hunk.old.start, hunk.new.start)


def _widened(block: Hunk, span: Span) -> Hunk:
    """Give the block with the unchanged lines around it that the span of new lines takes in."""
    above, below = block.new.start - span.start, span.end - block.new.end
    return Hunk(Span(block.old.start - above, block.old.end + below), span)


def _is_blank(document: Document, span: Span) -> bool:
    return not document.text(span).strip()


def _without_blank_ends(document: Document, span: Span) -> Span:
    start, end = span
    while start < end and _is_blank(document, Span(start, start + 1)):
        start += 1
    while start < end and _is_blank(document, Span(end - 1, end)):
        end -= 1
    return Span(start, end)


def _would_misindent(placed: _Placed, old: Document, new: Document, present: Document) -> bool:
    """Tell whether an indented line would come back beside one that has been indented anew."""
    (old_span, new_span, _), now = placed
    if old_span.start == old_span.end:
        return False
    sides = (old_span.start, new_span.start - 1, now.start - 1), (old_span.end - 1, new_span.end, now.end)
    for returning, was, stands in sides:
        if 0 <= was < new.total and 0 <= stands < present.total:
            line, then, today = _line(old, returning), _line(new, was), _line(present, stands)
            is_reindented = then.strip() and then.lstrip() == today.lstrip() and then != today
            if is_reindented and line.strip() and _margin(line) and _margin(line) == _margin(then):
                return True
    return False


def _line(document: Document, index: int) -> str:
    return document.lines(Span(index, index + 1))[0]


def _margin(line: str) -> str:
    return line.removesuffix(line.lstrip())


def _is_back(placed: _Placed, old: Document, new: Document, present: Document) -> bool:
    """Tell whether lines that the edit left nowhere in the file are in it again, as after `git checkout`."""
    block, now = placed
    lines = old.lines(block.old)
    if not any(map(has_words, lines)):
        return False

    def holds(document: Document, span: Span) -> bool:
        text = document.codec.show(document.slice(span)).replace("\r\n", "\n")
        return "\n".join(["", *lines, ""]) in f"\n{text}\n"

    # A formatter may turn the new lines back into the old ones, and the undo replaces those.
    is_reformatted = new.lines(block.new) != present.lines(now)
    parts = [Span(0, now.start), Span(now.end, present.total)] if is_reformatted else [Span(0, present.total)]
    return any(holds(present, part) for part in parts) and not holds(new, Span(0, new.total))
