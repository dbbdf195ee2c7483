"""Tells whether a formatter has changed the lines around a place so that new text no longer fits there.

Each function takes the place twice: in the file as the caller saw it, and in the file as it is now.
"""

import re

from betools.text.document import Document, Span
from betools.text.indentation import leading_space

_LINES_SEARCHED = 200
_QUOTED_OR_COMMENT = re.compile(
    r"""(?P<quoted>\\.|(["'`])(?:\\.|(?!\2)[^\\\n])*+\2)|//.*|/\*(?s:.*?\*/|.*)|(?<!\S)(?:#|--)(?!\S).*"""
)
_CONTINUES_A_STATEMENT = tuple("([{`+-*/<.,'\"")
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
    """Tell whether the code above has lost its semicolon or comma, and the new text would go on with it."""
    had, has = _last_character_above(viewed, then), _last_character_above(present, now)
    if had not in (";", ",") or has in (";", ","):
        return False
    code = _code_in(new_text)
    always_joins = had == "," or name.lower().endswith(_STYLE_SHEETS)
    return code[:1] not in ("", ")", "]", "}") if always_joins else code.startswith(_CONTINUES_A_STATEMENT)


def _last_character_above(document: Document, place: Span) -> str:
    return _code_in("\n".join(reversed(_lines_above(document, place))))[-1:]


def _code_in(text: str) -> str:
    """Take out the comments, and the white space at both ends."""
    return _QUOTED_OR_COMMENT.sub(lambda found: found["quoted"] or "", text).strip()


def _lines_above(document: Document, place: Span) -> list[str]:
    """Give the nearest line first."""
    return document.lines(Span(max(0, place.start - _LINES_SEARCHED), place.start))[::-1]


def _lines_below(document: Document, place: Span) -> list[str]:
    return document.lines(Span(place.end, min(document.total, place.end + _LINES_SEARCHED)))
