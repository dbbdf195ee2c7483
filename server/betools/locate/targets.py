"""Finds the lines that a target names."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from betools.errors import AmbiguousError, NotFoundError, TooLargeError
from betools.locate.addresses import Sought
from betools.messages import say
from betools.session.files import Source
from betools.session.session import Session
from betools.structure.languages import language_of
from betools.structure.results import Element, GaveUp, NamedLines, Symbol
from betools.text.doc_comments import replaces_doc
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


def find_target(session: Session, source: Source, name: str, target: Sought) -> list[NamedLines]:
    """Find at least one match, the likeliest first."""
    value = str(target.value)
    with syntax_errors(name):
        if target.kind == "marker":
            matches = _marked_lines(source.document, value)
        elif target.kind == "tag":
            matches = session.parser.syntax(source).find_elements(value)
        elif target.is_address:
            matches = session.parser.syntax(source).find_definitions(value)
        else:
            matches = session.parser.syntax(source).find_functions(value)
        if matches:
            return matches
        names = (
            [symbol.name for symbol in session.parser.syntax(source).outline()]
            if target.kind == "function"
            else []
        )
    advice = suggestion(value, names)
    if target.kind == "function" and not names and not language_of(source.syntax_name, source.document.data):
        advice = " " + say("target.no_grammar")
    raise NotFoundError(say("target.missing", kind=_kind_of(target), value=value, file=name) + advice)


def only_match(session: Session, source: Source, name: str, target: Sought) -> NamedLines:
    first, *others = matches = find_target(session, source, name, target)
    if others:
        listed = candidates(session, source, matches)
        raise AmbiguousError(
            say("target.ambiguous", kind=_kind_of(target), value=target.value, file=name, candidates=listed)
        )
    return first


def only_target(session: Session, source: Source, name: str, target: Sought) -> Span:
    """Find the lines for an edit, which must be the target's and nothing else's."""
    first = only_match(session, source, name, target)
    span = Span(first.start - 1, first.end)
    if first.crowded:
        session.note_shown(source, ends_of([first]))
        raise AmbiguousError(
            say("target.crowded", kind=_kind_of(target), value=target.value, file=name, lines=span)
        )
    return lines_with_doc(first) if _means_doc_too(source.document, first, target) else span


def lines_with_doc(match: NamedLines) -> Span:
    return Span(match.start - 1 - match.doc_lines, match.end)


def _means_doc_too(document: Document, match: NamedLines, target: Sought) -> bool:
    if target.first_line is not None:
        return target.first_line < match.start
    if not target.text or not match.doc_lines:
        return True
    doc = "\n".join(document.lines(Span(lines_with_doc(match).start, match.start - 1)))
    return replaces_doc(target.text.encode(errors="replace"), doc.encode())


def _kind_of(target: Sought) -> str:
    return say("target.definition") if target.is_address else target.kind


def candidates(session: Session, source: Source, matches: list[NamedLines]) -> str:
    session.note_shown(source, ends_of(matches[:CANDIDATES_SHOWN]))
    rows = []
    for match in matches[:CANDIDATES_SHOWN]:
        first_line = source.document.lines(Span(match.start - 1, match.start))[0]
        label = f"{match.name} ({Span(match.start - 1, match.end)}): " if match.name else ""
        rows.append(label + numbered(match.start - 1, first_line, 120))
    return "\n".join([*rows, "…"] if len(matches) > CANDIDATES_SHOWN else rows)


def ends_of(ranges: Iterable[NamedLines | Symbol | Element]) -> list[Span]:
    """List the first and last line of each range. A reply that names the range shows these numbers."""
    return [Span(line - 1, line) for each in ranges for line in (each.start, each.end)]


def match_of(document: Document, start: int, end: int) -> NamedLines:
    """Find the lines that a byte range lies on."""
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
