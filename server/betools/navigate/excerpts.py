"""Numbers the chosen lines of one file, and says how to get those that do not fit."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from betools.budget import Room
from betools.errors import OutOfRangeError
from betools.limits import LINE_CHARACTERS
from betools.locate.addresses import Numbers, spell
from betools.messages import say
from betools.navigate.pages import Page
from betools.results.reading import ReadResult
from betools.text.document import Document, Span
from betools.text.line_sets import union
from betools.text.listing import list_lines, numbered

_GAP = "…"


class Excerpt(NamedTuple):
    """Lines that are asked for, and a document that holds some or all of them."""

    wanted: Span
    document: Document
    lines_above: int = 0
    """How many lines of the file come before the document, which is only a piece of a huge file."""
    keeps_end: bool = False
    """Whether the last lines are the ones to show if not all fit."""


def spans_of(ranges: Sequence[Numbers], name: str, total: int, warn: Callable[[str], None]) -> list[Span]:
    """Turn typed ranges into lines in order. A range may run past the end, but one must start before it."""
    spans, missing = [], []
    for first, last in ranges:
        if first < 0:
            spans.append(Span(max(total + first, 0), total))
        elif 1 <= first <= max(total, 1):
            spans.append(Span(first - 1, min(last, total)))
        else:
            missing.append(spell((first, last)))
    if missing:
        message = say("address.out_of_range", file=name, lines=",".join(missing), total=total)
        if not spans:
            raise OutOfRangeError(message)
        warn(message)
    return union(spans) or [Span(0, 0)]


def is_tail(ranges: Sequence[Numbers]) -> bool:
    return len(ranges) == 1 and ranges[0][0] < 0


def page_of(
    blank: ReadResult, excerpts: Sequence[Excerpt], note_shown: Callable[[list[Span]], None] | None = None
) -> Page:
    """Make the page that fills in `blank`, a result that has all but its lines."""

    def show(room: Room) -> ReadResult:
        texts, shown, cut, missing = [], [], [], []
        for excerpt in excerpts:
            wanted, document, above, _ = excerpt
            listing = list_lines(document, _part_to_list(excerpt, room), room, lines_above=above)
            span = Span(listing.shown.start + above, listing.shown.end + above)
            if listing.text:
                texts.append(listing.text)
                shown.append(span)
            if wanted.end - wanted.start > 1:
                cut += listing.cut
            missing += [Span(wanted.start, span.start), Span(span.end, wanted.end)]
        blank.content = f"\n{_GAP}\n".join(texts)
        if shown:
            blank.start, blank.end = shown[0].start + 1, shown[-1].end
        if rest := [str(span) for span in missing if 0 <= span.start < span.end]:
            blank.warnings.insert(0, say("read.more", file=blank.file, lines=",".join(rest)))
        if cut:
            blank.warnings.append(say("read.cut", file=blank.file, line=cut[0], count=len(cut)))
        if note_shown:
            note_shown(shown)
        return blank

    return Page(sum(map(_size, excerpts)), show)


def _held(excerpt: Excerpt) -> Span:
    """Find the wanted lines in the excerpt's document."""
    wanted, document, above, _ = excerpt
    return Span(max(wanted.start - above, 0), min(wanted.end - above, document.total))


def _size(excerpt: Excerpt) -> int:
    held = _held(excerpt)
    return excerpt.document.offset(held.end) - excerpt.document.offset(held.start)


def _part_to_list(excerpt: Excerpt, room: Room) -> Span:
    held = _held(excerpt)
    if not excerpt.keeps_end:
        return held
    trial, start = Room(room.bytes, room.lines), held.end
    for line in reversed(excerpt.document.lines(Span(max(held.start, held.end - room.lines), held.end))):
        if not trial.take(numbered(start - 1 + excerpt.lines_above, line, LINE_CHARACTERS)):
            break
        start -= 1
    return Span(start, held.end)
