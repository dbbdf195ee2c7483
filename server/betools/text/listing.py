"""Numbered lines, within the size of one reply."""

from collections.abc import Sequence
from typing import NamedTuple

from betools.budget import Room
from betools.limits import LINE_CHARACTERS
from betools.messages import say
from betools.text.document import Document, Span

_WIDEST_CHARACTER = 4


class Listing(NamedTuple):
    text: str
    shown: Span
    cut: list[int]
    """The numbers of the lines that were too long to show whole."""


def numbered(index: int, line: str, width: int) -> str:
    if len(line) > width:
        line = line[:width] + say("text.cut", count=len(line) - width)
    return f"{index + 1}\t{line}"


def clipped(text: str, most_bytes: int) -> str:
    """Shorten long text by cutting out its middle, since advice comes last."""
    data = text.encode(errors="replace")
    if len(data) <= most_bytes:
        return text
    head, tail = (
        part.decode(errors="ignore") for part in (data[: most_bytes * 3 // 4], data[-most_bytes // 5 :])
    )
    return head + say("text.cut", count=len(text) - len(head) - len(tail)) + tail


def first_few(names: Sequence[str], most: int = 5) -> str:
    """Join the first names with commas, and end with an ellipsis if there are more."""
    return ", ".join([*names[:most], "…"] if len(names) > most else names)


def list_lines(document: Document, span: Span, room: Room, *, lines_above: int = 0) -> Listing:
    """Number the lines of a span, from its start for as long as there is room.

    `lines_above` is added to each number, for a document that is only a piece of its file.
    """
    width = LINE_CHARACTERS
    if span.end - span.start == 1:
        # A line that is asked for alone may fill the reply.
        width = max(width, room.bytes // _WIDEST_CHARACTER - 50)
    lines = document.lines(Span(span.start, min(span.end, span.start + room.lines)))
    rows, cut = [], []
    for index, line in enumerate(lines, span.start + lines_above):
        row = numbered(index, line, width)
        row = "\n".join([row, *document.remarks_after(index)])
        if not room.take(row):
            break
        rows.append(row)
        if len(line) > width:
            cut.append(index + 1)
    return Listing("\n".join(rows), Span(span.start, span.start + len(rows)), cut)
