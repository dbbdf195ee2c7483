"""Tells whether a formatter has changed the lines around a place so that new text no longer fits there.

Each function takes the place twice: in the file as the caller saw it, and in the file as it is now.
"""

import re

from betools.text.document import Document, Span
from betools.text.indentation import leading_space

_LINES_SEARCHED = 50
_COMMENT_LINE = re.compile(r"\s*(?://|/\*|\*|--|#\s)")
_ENDS_IN_SEMICOLON = re.compile(r";\s*(?:(?://|/\*|--|#).*)?$")
_CONTINUES_A_STATEMENT = re.compile(r"\s*[(\[{`+\-*/<.,'\"]")
_STYLE_SHEETS = (".css", ".scss", ".less", ".pcss")
"""In these, whatever follows a declaration without its semicolon is part of it."""


def is_indented_otherwise(viewed: Document, then: Span, present: Document, now: Span) -> bool:
    """Compare the indentation of the nearest lines with text, above and below."""

    def margins(document: Document, place: Span) -> list[str]:
        sides = _lines_above(document, place), _lines_below(document, place)
        return [leading_space(next(filter(str.strip, lines), "")) for lines in sides]

    return margins(viewed, then) != margins(present, now)


def would_join_statement(
    name: str, viewed: Document, then: Span, present: Document, now: Span, new_text: str
) -> bool:
    """Tell whether the statement above has lost its semicolon, and the new text would go on with it."""
    first_code = _first_code(new_text.split("\n", _LINES_SEARCHED))
    if not first_code or not (
        name.lower().endswith(_STYLE_SHEETS) or _CONTINUES_A_STATEMENT.match(first_code)
    ):
        return False
    had_semicolon = _ENDS_IN_SEMICOLON.search(_first_code(_lines_above(viewed, then)))
    return bool(had_semicolon) and not _ENDS_IN_SEMICOLON.search(_first_code(_lines_above(present, now)))


def _first_code(lines: list[str]) -> str:
    return next((line for line in lines if line.strip() and not _COMMENT_LINE.match(line)), "")


def _lines_above(document: Document, place: Span) -> list[str]:
    """Give the nearest line first."""
    return document.lines(Span(max(0, place.start - _LINES_SEARCHED), place.start))[::-1]


def _lines_below(document: Document, place: Span) -> list[str]:
    return document.lines(Span(place.end, min(document.total, place.end + _LINES_SEARCHED)))
