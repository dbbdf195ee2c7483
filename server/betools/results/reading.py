"""The results of the tools that show files and their syntax."""

from functools import cached_property
from typing import Literal, NamedTuple

import msgspec

from betools.results.base import Result
from betools.structure.results import Matched, Problem, QuoteWarning, Symbol, Unbalanced


class Image(NamedTuple):
    media_type: str
    data: bytes


class ReadResult(Result, kw_only=True, dict=True):
    """Lines of one file. For a folder, `content` is its tree and `total` the number of its files."""

    file: str = ""
    start: int = 0
    end: int = 0
    total: int = 0
    content: str = ""
    viewed_code_id: str = ""
    results: list["ReadResult"] = []
    """One for each of `files`, or for each definition where `::name` has several."""

    @cached_property
    def images(self) -> list[Image]:
        """List what a server sends beside the text. This is not a field, so that JSON leaves it out."""
        return []


class FailedRead(ReadResult, kw_only=True):
    """Stands in `results` for an address that could not be read."""

    status: Literal["error"] = "error"
    code: str
    message: str


class FuncRangeResult(Result, kw_only=True):
    start: int
    end: int
    name: str
    kind: str


class TagRangeResult(Result, kw_only=True):
    start: int
    end: int
    tag: str
    kind: str


class OutlinedFile(msgspec.Struct):
    file: str
    symbols: list[Symbol]


class OutlineResult(Result, kw_only=True):
    symbols: list[Symbol] = []
    viewed_code_id: str = ""
    results: list[OutlinedFile] = []
    """For a folder or a glob, which has neither of the fields above."""


class BalanceResult(Result, kw_only=True):
    balanced: bool
    unbalanced: list[Unbalanced]
    quote_warnings: list[QuoteWarning]
    errors: list[Problem] = []
    """All that the check after an edit would report, the brackets and quotes above included."""
    matched: list[Matched] | None
    """This is None unless `verbose` was given."""
    checked: bool = True
    """This is false if the file's language is unknown, or if the file is a template."""
