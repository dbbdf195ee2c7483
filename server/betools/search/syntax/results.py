"""What the worker finds for a syntax pattern. Every position is a byte offset."""

import re
from typing import NamedTuple

Range = tuple[int, int]

VARIABLE = re.compile(r"(?<!\$)\$(?P<many>\$\$)?(?P<name>(?(many)(?:[A-Z_][A-Z0-9_]*)?|[A-Z_][A-Z0-9_]*))")
"""`$X` for one node, and `$$$XS` or `$$$` for any number."""


class Frame(NamedTuple):
    """The layout just inside the brackets of a list: line breaks, comments and a last comma."""

    after_opener: Range
    before_closer: Range


class Capture(NamedTuple):
    """The code that a variable stands for."""

    code: Range
    with_comments: Range
    """The same, with the comments before and after it, if the variable takes several nodes."""
    frame: Frame | None = None
    block_owner: int | None = None
    """Where the statement starts whose indented block this is."""
    is_generator: bool = False
    """A generator's code includes its parentheses, which it does not need when it is alone in others."""


class TreeMatch(NamedTuple):
    start: int
    end: int
    captures: dict[str, Capture]
    comments: list[Range]
    """Those in the match that are in no variable's code."""


class TreeMatches(NamedTuple):
    matches: list[TreeMatch]
    """By their starts. One that holds another comes before it."""
    newlines_in_strings: list[int]
    """Those inside the matches, in order. To indent after one would change a value."""
    unread: list[int]
    """Where the pattern's longest token stands in code that does not parse, and in no match."""
