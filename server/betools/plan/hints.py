"""Warnings about edits that are made as given. Right work often looks like this, so none is a refusal."""

import re
from collections import Counter
from collections.abc import Iterator

from betools.messages import say
from betools.plan.markers import lost_markers, rewrites_function
from betools.text.content import Piece
from betools.text.document import Document, Span, split_lines

_LINES_EXAMINED = 50


def hints(name: str, document: Document, piece: Piece, content: str) -> Iterator[str]:
    """Give the warnings about content that is to replace a piece's lines."""
    span = piece.span
    if not piece.head and _brings_spaces_to_tabs(document, span, content):
        yield say("hint.spaces", file=name)
    is_function = piece.is_whole_lines and rewrites_function(document, span, content)
    if is_function and (lost := lost_markers(document, span, content)):
        yield say("hint.dropped", file=name, lost=", ".join(lost))


def overwrite_hints(name: str, document: Document, content: str) -> Iterator[str]:
    if not document.total:
        return
    gone = Counter(document.lines(Span(0, document.total))) - Counter(split_lines(content.lstrip("\ufeff")))
    if gone:
        yield say("hint.overwrote", file=name, total=document.total, count=gone.total())


def _brings_spaces_to_tabs(document: Document, span: Span, content: str) -> bool:
    # One space, or three before a star, is the alignment of a block comment.
    if not re.search(r"^ {2,}[^\s*]", content, re.MULTILINE) or re.search(r"^\t", content, re.MULTILINE):
        return False
    around = Span(max(0, span.start - 2), min(document.total, span.end + 2, span.start + _LINES_EXAMINED))
    lines = document.lines(around)
    return any(line.startswith("\t") for line in lines) and not any(line.startswith("  ") for line in lines)
