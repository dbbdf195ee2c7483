"""What the syntax engine answers. Lines and columns are 1-based, ranges inclusive, columns in characters."""

from typing import Literal

import msgspec

ProblemKind = Literal["unclosed", "unopened", "quote", "syntax", "duplicate", "comment", "conflict"]
MOST_PROBLEMS = 100


class Symbol(msgspec.Struct, frozen=True):
    name: str
    kind: str
    start: int
    end: int


class Element(msgspec.Struct, frozen=True):
    tag: str
    kind: str
    """One of "paired", "self_closing", "void", "unclosed", or "implied" where the end tag is left out."""
    start: int
    end: int


class NamedLines(msgspec.Struct, frozen=True):
    name: str
    start: int
    end: int
    crowded: bool
    """Whether other code shares its first or last line, or its statement."""
    doc_lines: int = 0
    """The number of lines, right above `start`, that hold its doc comment."""


class Unbalanced(msgspec.Struct, frozen=True):
    symbol: str
    line: int
    col: int
    expected: str
    """The partner that is missing."""


class Matched(msgspec.Struct, frozen=True):
    symbol: str
    open_line: int
    close_line: int
    depth: int


class QuoteWarning(msgspec.Struct, frozen=True):
    symbol: str
    line: int
    col: int


class Problem(msgspec.Struct, frozen=True):
    kind: ProblemKind
    symbol: str
    line: int


class Balance(msgspec.Struct, frozen=True):
    unbalanced: list[Unbalanced]
    quote_warnings: list[QuoteWarning]
    matched: list[Matched] | None
    """This is None unless the pairs were asked for."""
    checked: bool
    """This is false if the file's language is unknown, or if the file is a template."""
    errors: list[Problem]
    """All that is wrong, as the check after an edit words it."""


class EditCheck(msgspec.Struct, frozen=True):
    problems: list[Problem]
    depth: Literal["full", "partial", "skipped"]


class ByteEdit(msgspec.Struct, frozen=True):
    """`start` and `old_end` are offsets in the old data; `new_end` is `start` plus the new length."""

    start: int
    old_end: int
    new_end: int


class GaveUp(Exception):
    """The file is too large to parse, parsing it took too long, or the parser crashed."""

    def __init__(self, reason: Literal["size", "time", "crash"]) -> None:
        super().__init__(reason)
        self.reason = reason
