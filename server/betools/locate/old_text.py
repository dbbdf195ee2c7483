"""Checks the `old` argument against lines, or searches for it. It is never matched loosely."""

from itertools import islice

from betools.errors import AmbiguousError, InvalidError, MismatchError, NotFoundError
from betools.locate.near_misses import NearMisses, difference
from betools.locate.targets import CANDIDATES_SHOWN, candidates, match_of
from betools.messages import say
from betools.session.files import Source
from betools.session.session import Session
from betools.text.document import Document, Span, split_lines
from betools.text.search import Search

ByteRange = tuple[int, int]


def check_old(session: Session, source: Source, name: str, span: Span, old: str) -> None:
    document = source.document
    expected, found = split_lines(old) or [""], document.lines(span) or [""]
    # "a\n" is the line "a", or the lines "a" and "" with the optional final newline left out.
    if found in (expected, [*expected, ""] if old.endswith("\n") else expected):
        return
    sentences = [say("old.mismatch", file=name, lines=span), difference(expected, found, span.start)]
    elsewhere = occurrences(document, old)
    if len(elsewhere) == 1:
        place = lines_of(document, elsewhere[0])
        if span.start <= place.start and place.end <= span.end:
            sentences.append(say("old.partial"))
        else:
            sentences.append(say("old.elsewhere", lines=place))
            session.note_shown(source, [place])
    sentences.append(_encoding_advice(document, name, old))
    raise MismatchError(" ".join(filter(None, sentences)) + "\n" + NearMisses(session, source).listed(span))


def find_old(session: Session, source: Source, name: str, old: str, misses: NearMisses) -> ByteRange:
    """Find the only occurrence of the text."""
    if not old:
        raise InvalidError(say("old.empty"))
    document = source.document
    found = occurrences(document, old)
    if len(found) == 1:
        return found[0]
    if found:
        matches = [match_of(document, start, end) for start, end in found]
        raise AmbiguousError(say("old.ambiguous", file=name, candidates=candidates(session, source, matches)))
    sentences = say("old.missing", file=name), _encoding_advice(document, name, old), misses.explain(old)
    raise NotFoundError(" ".join(filter(None, sentences)))


def occurrences(document: Document, old: str) -> list[ByteRange]:
    """List the first few places where the text occurs."""
    return list(islice(Search(document, old).occurrences(), CANDIDATES_SHOWN + 1)) if old else []


def lines_of(document: Document, found: ByteRange) -> Span:
    match = match_of(document, *found)
    return Span(match.start - 1, match.end)


def _encoding_advice(document: Document, name: str, old: str) -> str:
    if old.isascii():
        return ""
    if not document.decodes:
        return say("old.undecodable", file=name, encoding=document.codec.name)
    return say("old.is_utf8", file=name) if document.is_misread_utf8 else ""
