"""The results of the tools that show files and their syntax."""

from betools.results.base import Result
from betools.structure.results import Matched, Problem, QuoteWarning, Symbol, Unbalanced


class ReadResult(Result, kw_only=True):
    file: str
    start: int
    end: int
    total: int
    content: str
    viewed_code_id: str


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


class OutlineResult(Result, kw_only=True):
    symbols: list[Symbol]
    viewed_code_id: str


class BalanceResult(Result, kw_only=True):
    balanced: bool
    unbalanced: list[Unbalanced]
    quote_warnings: list[QuoteWarning]
    errors: list[Problem] = []
    """All that the check after an edit would report, the brackets and quotes above included."""
    matched: list[Matched] | None
    """None unless `verbose`."""
    checked: bool = True
    """False where the file's syntax is unknown, or is a template's."""
