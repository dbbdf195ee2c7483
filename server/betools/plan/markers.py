"""Finds the decorators, attributes and `export` that a function loses when it is replaced."""

import re

from betools.text.document import Document, Span, split_lines
from betools.text.indentation import leading_space

_LINES_EXAMINED = 50
_MARKER = re.compile(r"\s*(@[\w.]+|#\[[\w:]+|\[[A-Z][\w.]*(?=.*\]\s*$))")
_HEADING = re.compile(r".{0,200}?\b(?!pub\b|function\b|async\b)(\w+)(?:\(|<| = )")
_EXPORT = re.compile(r"\s*(export default|export|pub)\b")


def rewrites_function(document: Document, span: Span, content: str) -> bool:
    """Tell whether the lines are a marked function, with some of its body, and the content names it too."""
    old = _first_lines(document, span)
    if not old or not (_MARKER.match(old[0]) or _EXPORT.match(old[0])):
        return False
    margin = leading_space(old[0])
    for line in old[:-1]:
        if leading_space(line) == margin and not _MARKER.match(line) and (found := _HEADING.match(line)):
            return re.search(rf"\b{found[1]}\b", content) is not None
    return False


def lost_markers(document: Document, span: Span, content: str) -> list[str]:
    """List the markers of the function on these lines that its replacement lacks."""
    old = _first_lines(document, span)
    margin = leading_space(old[0])
    own = [line for line in old if leading_space(line) == margin]
    new = split_lines(content)
    lost = []
    for pattern in (_MARKER, _EXPORT):
        kept = {found[1] for found in map(pattern.match, new) if found}
        lost += [found[1] for found in map(pattern.match, own) if found and found[1] not in kept]
    return lost


def _first_lines(document: Document, span: Span) -> list[str]:
    return document.lines(Span(span.start, min(span.end, span.start + _LINES_EXAMINED)))
