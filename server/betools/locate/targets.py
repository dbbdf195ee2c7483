"""Finds the lines that a target names."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from betools.errors import AmbiguousError, NotFoundError, TooLargeError
from betools.messages import say
from betools.requests import Target
from betools.session.files import Source
from betools.session.session import Session
from betools.structure.results import Element, GaveUp, NamedLines, Symbol
from betools.text.document import Document, Span
from betools.text.listing import numbered
from betools.text.search import Search

CANDIDATES_SHOWN = 10


@contextmanager
def syntax_errors(file: str) -> Iterator[None]:
    try:
        yield
    except GaveUp as error:
        raise TooLargeError(say(f"syntax.gave_up.{error.reason}", file=file)) from None


def find_target(session: Session, source: Source, name: str, target: Target) -> list[NamedLines]:
    """At least one match, the likeliest first."""
    value = str(target.value)
    with syntax_errors(name):
        if target.kind == "marker":
            matches = _marked_lines(source.document, value)
        elif target.kind == "tag":
            matches = session.parser.syntax(source).find_elements(value)
        else:
            matches = session.parser.syntax(source).find_functions(value)
        if matches:
            return matches
        names = (
            [symbol.name for symbol in session.parser.syntax(source).outline()]
            if target.kind == "function"
            else []
        )
    raise NotFoundError(
        say("target.missing", kind=target.kind, value=value, file=name) + suggestion(value, names)
    )


def only_target(session: Session, source: Source, name: str, target: Target) -> Span:
    """The lines for an edit, which must be the target's and nothing else's."""
    first, *others = matches = find_target(session, source, name, target)
    span = Span(first.start - 1, first.end)
    if others:
        listed = candidates(session, source, matches)
        raise AmbiguousError(
            say("target.ambiguous", kind=target.kind, value=target.value, file=name, candidates=listed)
        )
    if first.crowded:
        session.note_shown(source, ends_of(matches))
        raise AmbiguousError(
            say("target.crowded", kind=target.kind, value=target.value, file=name, lines=span)
        )
    return span


def candidates(session: Session, source: Source, matches: list[NamedLines]) -> str:
    session.note_shown(source, ends_of(matches[:CANDIDATES_SHOWN]))
    rows = []
    for match in matches[:CANDIDATES_SHOWN]:
        first_line = source.document.lines(Span(match.start - 1, match.start))[0]
        label = f"{match.name} ({Span(match.start - 1, match.end)}): " if match.name else ""
        rows.append(label + numbered(match.start - 1, first_line, 120))
    return "\n".join([*rows, "…"] if len(matches) > CANDIDATES_SHOWN else rows)


def ends_of(ranges: Iterable[NamedLines | Symbol | Element]) -> list[Span]:
    """The lines whose numbers a reply gives when it names these."""
    return [Span(line - 1, line) for each in ranges for line in (each.start, each.end)]


def match_of(document: Document, start: int, end: int) -> NamedLines:
    """The lines that a byte range lies on."""
    return NamedLines("", document.line_at(start) + 1, document.line_at(end - 1) + 1, False)


def suggestion(word: str, choices: list[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(word, choices, 3)
    return " " + say("suggestion", choices=", ".join(close)) if close else ""


def _marked_lines(document: Document, text: str) -> list[NamedLines]:
    matches: list[NamedLines] = []
    search, line = Search(document, text), 0
    while len(matches) <= CANDIDATES_SHOWN and (found := next(search.occurrences(line), None)):
        matches.append(match_of(document, *found))
        line = matches[-1].start
    return matches
