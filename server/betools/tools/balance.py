"""Finds unmatched brackets, quotes and tags."""

import os
from collections.abc import Iterator

from betools.calls.declaration import tool
from betools.errors import InvalidError
from betools.fs.base import FileSystem
from betools.locate.addresses import Addresses
from betools.locate.targets import syntax_errors
from betools.messages import say
from betools.replies.rendering import Style
from betools.replies.reporting import problem_text
from betools.requests import StrPath
from betools.results.reading import BalanceResult
from betools.session.session import Session

_PROBLEMS_LISTED = 500


def _rows(result: BalanceResult, style: Style) -> Iterator[str]:
    if result.balanced:
        yield say("result.balanced")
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
    fs: FileSystem | None = None,
) -> BalanceResult:
    """The brackets, quotes and tags of a whole file that lack their partner."""
    address = Addresses(session).parse(os.fspath(file))
    name = address.file.name
    if address.numbers or address.target:
        raise InvalidError(say("structure.whole_file", file=name))
    with syntax_errors(name):
        found = session.parser.syntax(session.open(address.file, encoding)).balance(verbose)
    if not found.checked:
        session.warn(say("structure.unchecked", file=name))
    for problem in found.errors:
        session.warn(problem_text(problem))
    if len(found.matched or ()) > session.budget.page_lines:
        session.warn(say("structure.cut", count=session.budget.page_lines))
    if max(len(found.unbalanced), len(found.quote_warnings)) > _PROBLEMS_LISTED:
        session.warn(say("structure.cut_problems", count=_PROBLEMS_LISTED))
    return BalanceResult(
        balanced=not (found.unbalanced or found.quote_warnings or found.errors),
        unbalanced=found.unbalanced[:_PROBLEMS_LISTED],
        quote_warnings=found.quote_warnings[:_PROBLEMS_LISTED],
        matched=found.matched and found.matched[: session.budget.page_lines],
        checked=found.checked,
    )
