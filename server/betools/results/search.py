"""The results of find."""

import msgspec

from betools.results.base import Result


class FoundLine(msgspec.Struct, omit_defaults=True):
    line: int
    text: str
    context: bool = False
    """True for a line that is only near a match."""


class FoundFile(msgspec.Struct, kw_only=True):
    file: str
    viewed_code_id: str
    matches: list[FoundLine]


class FindResult(Result, kw_only=True):
    results: list[FoundFile]
    """In the order of their paths."""
    total: int
    """The matching lines, shown or not. With no text to find, the files."""
    truncated: bool
