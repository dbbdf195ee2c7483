"""The results of find."""

import msgspec

from betools.results.base import Result


class FoundLine(msgspec.Struct, omit_defaults=True):
    line: int
    text: str
    context: bool = False
    """True for a line that is only near a match."""
    within: str = ""
    """The name of the innermost definition around the line. It is empty outside any."""


class FoundFile(msgspec.Struct, kw_only=True, omit_defaults=True):
    file: str
    viewed_code_id: str | None = None
    """None where no line is shown: in a listing, and for a secret."""
    matches: list[FoundLine]
    link: bool = False
    unshown: int = 0
    """The number of this file's matching lines for which the reply had no room."""
    rest: str | None = None
    """The `path` at which a search finds those lines."""


class MoreFile(msgspec.Struct):
    file: str
    """In a listing, this may be a folder, whose name ends in a slash."""
    count: int
    """Its matching lines or, in a listing, its files."""


class FindResult(Result, kw_only=True):
    results: list[FoundFile]
    """In the order of their paths."""
    total: int
    """The matching lines, shown or not. With no text to find, the files."""
    truncated: bool
    more: list[MoreFile] = []
    """The files for which the reply had no room."""
