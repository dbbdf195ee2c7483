"""Turns a placed hunk into the pieces that a draft takes."""

from collections.abc import Iterator
from itertools import groupby

from betools.patches.model import Line
from betools.patches.placing import Placed
from betools.text.content import Piece, fit_lines
from betools.text.document import Document, Span


def pieces_of(document: Document, placed: Placed, *, keeps_endings: bool) -> Iterator[tuple[Piece, str]]:
    """Yield a piece and its new text for each run of `-` and `+` lines. Context keeps its own bytes."""
    position = placed.start
    for is_context, group in groupby(placed.hunk.lines, key=lambda line: line.sign == " "):
        lines = list(group)
        added = [line for line in lines if line.sign == "+"]
        span = Span(position, position + len(lines) - len(added))
        position = span.end
        if not is_context:
            text = "".join(line.text + _ending(document, line) for line in added)
            exact = keeps_endings and Piece(span, document.codec.encode(text))
            yield exact or fit_lines(document, span, text), text


def spells_endings(document: Document, placed: Placed, *, is_certain: bool) -> bool:
    """Tell whether a diff has the file's true line endings, as git's do. A model types LF for any."""
    old = [line for line in placed.hunk.lines if line.sign != "+"]
    rows = document.text(Span(placed.start, placed.start + len(old))).split("\n")[:-1]
    agreements = [
        (line.ending == "\r\n") == row.endswith("\r")
        for line, row in zip(old, rows, strict=False)
        if line.ending
    ]
    if agreements:
        return all(agreements)
    return is_certain or any(line.ending == "\r\n" for line in placed.hunk.lines)


def final_newline(placed: Placed) -> bool | None:
    """Tell whether the file is to end in a newline, or return None if the hunk does not say."""
    new = [line for line in placed.hunk.lines if line.sign != "-"]
    return None if all(line.ending for line in placed.hunk.lines) else not new or bool(new[-1].ending)


def _ending(document: Document, line: Line) -> str:
    """Give the newline that every line of a piece has, even a last line that is to lose it."""
    if line.text.endswith("\r"):
        return "\r\n"
    return line.ending or document.codec.show(document.closing_newline)
