"""Checks the syntax of a whole file."""

import os
from collections.abc import Iterator

from betools.calls.declaration import tool
from betools.errors import InvalidError
from betools.fs.base import FileSystem
from betools.locate.addresses import Addresses
from betools.locate.targets import syntax_errors
from betools.messages import say
from betools.replies.rendering import Style
from betools.requests import StrPath
from betools.results.reading import BalanceResult
from betools.session.files import Source
from betools.session.session import Session
from betools.structure.results import MOST_PROBLEMS, Balance

_LISTED_WITH_COLUMNS = ("unclosed", "unopened", "quote")


def _rows(result: BalanceResult, style: Style) -> Iterator[str]:
    from betools.replies.reporting import problem_text

    if result.balanced:
        yield say("result.balanced")
    yield from (problem_text(each) for each in result.errors if each.kind not in _LISTED_WITH_COLUMNS)
    for each in result.unbalanced:
        yield say(
            "result.unbalanced", line=each.line, col=each.col, symbol=each.symbol, expected=each.expected
        )
    for quote in result.quote_warnings:
        yield say("result.open_quote", line=quote.line, col=quote.col, symbol=quote.symbol)
    for pair in result.matched or ():
        yield f"{pair.open_line}-{pair.close_line} {pair.symbol} depth={pair.depth}"


@tool(_rows, example="-f app.py", read_only=True)
def balance(
    session: Session,
    file: StrPath,
    *,
    verbose: bool = False,
    encoding: str | None = None,
    raw: bool = False,
    fs: FileSystem | None = None,
) -> BalanceResult:
    """Check a whole file for syntax errors, conflict markers, and unmatched brackets, quotes and tags."""
    address = Addresses(session).parse(os.fspath(file))
    name = address.file.name
    if address.numbers or address.target:
        raise InvalidError(say("structure.whole_file", file=name))
    source = session.open(address.file, encoding)
    with syntax_errors(name):
        found = _joined([session.parser.syntax(each).balance(verbose) for each in _parts_of(source)])
    if not found.checked:
        session.warn(say("structure.unchecked", file=name))
    if len(found.matched or ()) > session.budget.page_lines:
        session.warn(say("structure.cut", count=session.budget.page_lines))
    if (
        len(found.unbalanced) + len(found.quote_warnings) >= MOST_PROBLEMS
        or len(found.errors) >= MOST_PROBLEMS
    ):
        session.warn(say("structure.cut_problems", count=MOST_PROBLEMS))
    return BalanceResult(
        balanced=not found.errors,
        unbalanced=found.unbalanced,
        quote_warnings=found.quote_warnings,
        errors=found.errors,
        matched=found.matched and found.matched[: session.budget.page_lines],
        checked=found.checked,
    )


def _parts_of(source: Source) -> list[Source]:
    """Give the texts to check. As after an edit, each code cell of a notebook is checked by itself."""
    if not source.document.form:
        return [source]
    from betools.notebooks.checking import code_cells

    return [Source(source.syntax_name, code) for code in code_cells(source.document)] or [source]


def _joined(parts: list[Balance]) -> Balance:
    return Balance(
        [each for part in parts for each in part.unbalanced],
        [each for part in parts for each in part.quote_warnings],
        None if parts[0].matched is None else [each for part in parts for each in part.matched or ()],
        parts[0].checked,
        [each for part in parts for each in part.errors],
    )
