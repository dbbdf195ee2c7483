"""Turns a caller's text into the bytes that fit a document, and joins such pieces into splices."""

from collections.abc import Sequence
from typing import NamedTuple

from betools.text.change import Splice
from betools.text.document import Document, Span, split_lines

_BOM = "\ufeff"


class Piece(NamedTuple):
    """New bytes for a byte range, which is a span less `head` bytes at its start and `tail` at its end.

    Every line counts with a newline here, an unterminated last one too. So the data of a piece
    with no `tail` is empty or ends in a newline.
    """

    span: Span
    data: bytes
    head: int = 0
    tail: int = 0
    origin: int | None = None
    """The line where the same lines stood, when they are moved within the file."""

    @property
    def is_whole_lines(self) -> bool:
        return not self.head and not self.tail


def fit_lines(document: Document, span: Span, text: str) -> Piece:
    """Fit text into the place of a span, with the endings of the lines there."""
    codec, lines = document.codec, split_lines(text)
    if lines and codec.bom and span.start == 0:
        lines[0] = lines[0].lstrip(_BOM)
    ending = document.ending(span.start if span.end > span.start else span.start - 1)
    ending = ending or (codec.crlf if "\r\n" in text else codec.lf)
    replaced = document.slice(span) if span.end - span.start > 1 else b""
    if 0 < replaced.count(codec.crlf) < replaced.count(codec.lf):
        # Mixed endings stay where they were, line for line.
        endings = (document.ending(min(span.start + index, span.end - 1)) for index in range(len(lines)))
        data = b"".join(codec.encode(line) + own for line, own in zip(lines, endings, strict=True))
    else:
        data = codec.encode(codec.show(ending).join([*lines, ""])) if lines else b""
    return Piece(span, data)


def fit_file(before: Document, text: str) -> bytes:
    """Encode a whole file, with the BOM that it had, and with CRLF if most of its lines had that."""
    codec = before.codec
    if 2 * before.data.count(codec.crlf) > before.data.count(codec.lf):
        text = text.replace("\r\n", "\n").replace("\n", "\r\n")
    return codec.bom + codec.encode(text.lstrip(_BOM) if codec.bom else text)


def trim_lines(text: str) -> str:
    """Strip trailing white space. A line of nothing else stays, as a blank line."""
    lines = text.replace("\r\n", "\n").split("\n")
    trimmed = "\n".join(line.rstrip(" \t") for line in lines)
    return trimmed + "\n" if lines[-1] and not lines[-1].strip(" \t") else trimmed


def fit_within(document: Document, start: int, end: int, text: str) -> Piece:
    """Fit text into the place of a byte range. Where that ends a line, a final newline is optional."""
    codec = document.codec
    span = Span(document.line_at(start), document.line_at(end - 1) + 1)
    rest = document.whole_lines(span)[end - document.offset(span.start) :]
    ends_line = rest in (b"", codec.lf, codec.crlf)
    if start == document.offset(span.start) and ends_line:
        return fit_lines(document, span, text)

    if codec.bom and start == document.offset(0):
        text = text.lstrip(_BOM)
    ending = document.ending(span.start) or codec.lf
    lines = split_lines(text) if ends_line else text.replace("\r\n", "\n").split("\n")
    data = ending.join(map(codec.encode, lines))
    if text and not rest:
        data += document.ending(span.end - 1)
    return fit_bytes(document, start, end, data)


def fit_bytes(document: Document, start: int, end: int, data: bytes) -> Piece:
    """Make a piece of exactly these bytes for a byte range.

    If a newline goes, the next line joins this one.
    """
    span = Span(document.line_at(start), document.line_at(max(start, end - 1)) + 1)
    head = start - document.offset(span.start)
    tail = _terminated_offset(document, span.end) - end
    if not tail and (head or data) and not data.endswith(document.codec.lf):
        if span.end < document.total:
            span = Span(span.start, span.end + 1)
            tail = _terminated_offset(document, span.end) - end
        else:
            data += document.ending(span.end - 1)
    return Piece(span, data, head, tail)


def byte_range(document: Document, piece: Piece) -> tuple[int, int]:
    start, end = (_terminated_offset(document, line) for line in piece.span)
    return start + piece.head, end - piece.tail


def overlap(document: Document, first: Piece, second: Piece) -> bool:
    """Tell whether two pieces, in the order of their bytes, overlap. Only parts of lines may share a line."""
    if second.span.start >= first.span.end:
        return False
    if first.is_whole_lines or second.is_whole_lines:
        return True
    return byte_range(document, second)[0] < byte_range(document, first)[1]


def join_pieces(document: Document, pieces: Sequence[Piece]) -> list[Splice]:
    """Make one splice for each group of pieces that share lines. They are in order, and do not overlap."""
    groups: list[list[Piece]] = []
    for piece in pieces:
        if groups and piece.span.start < groups[-1][-1].span.end:
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return [_joined(document, group) for group in groups]


def _joined(document: Document, group: list[Piece]) -> Splice:
    span, data = Span(group[0].span.start, group[-1].span.end), group[0].data
    if not group[0].is_whole_lines:
        lines, base = document.whole_lines(span), document.offset(span.start)
        parts: list[bytes] = []
        position = 0
        for piece in group:
            start, end = byte_range(document, piece)
            parts += lines[position : start - base], piece.data
            position = end - base
        data = b"".join([*parts, lines[position:]])
    codec = document.codec
    added = codec.show(data).count("\n") if codec.is_wide else data.count(b"\n")
    return Splice(span, data, added, group[0].origin)


def _terminated_offset(document: Document, line: int) -> int:
    if line == document.total and document.unterminated:
        return len(document.data) + len(document.closing_newline)
    return document.offset(line)
