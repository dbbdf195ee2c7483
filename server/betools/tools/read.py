"""Shows numbered lines of a file or a chip."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from betools.calls.arguments import Arguments
from betools.calls.declaration import tool
from betools.errors import InvalidError, OutOfRangeError
from betools.fs.base import FileSystem
from betools.locate.addresses import Address, Addresses, spell
from betools.locate.chips import find_chip
from betools.locate.targets import candidates, find_target, lines_with_doc
from betools.messages import say
from betools.replies.rendering import Style, view_label
from betools.requests import StrPath, Target
from betools.results.reading import ReadResult
from betools.session.files import FileName, Source, document_of
from betools.session.session import Session
from betools.structure.results import GaveUp
from betools.text.document import Span
from betools.text.listing import list_lines

_CHIP = re.compile(r"(chip://[\w/]+)(?::([0-9]{1,18})(?:-([0-9]{1,18}))?|:ALL)?")


def _rows(result: ReadResult, style: Style) -> Iterator[str]:
    view = result.viewed_code_id and view_label(result.viewed_code_id)
    yield f"{result.file}:{result.start}-{result.end} total={result.total} {view}".rstrip()
    yield result.content


@tool(_rows, example="-f app.py:10-40", read_only=True, unlisted="start end")
def read(
    session: Session,
    file: StrPath,
    *,
    target: Target | None = None,
    brief: bool = False,
    start: int | None = None,
    end: int | str | None = None,
    encoding: str | None = None,
    raw: bool = False,
    fs: FileSystem | None = None,
) -> ReadResult:
    """Numbered lines of a file, and the id of this view of it. For `chip://ID`, that id is empty.

    `start` alone, or with an `end` of 0, less or "auto", gives the function around that line.
    """
    last = Arguments("read").simple("end", int | None, 0 if end == "auto" else end)
    if named := _CHIP.fullmatch(os.fspath(file)):
        address, source = _open_chip(session, named)
        return _listed(session, *_with_range(address.with_target(target), start, last), source, brief=brief)

    address = Addresses(session).parse(os.fspath(file)).with_target(target)
    address, is_open_ended = _with_range(address, start, last)
    source, view = session.open_with_view(address.file, encoding)
    result = _listed(session, address, is_open_ended, source, brief=brief)
    if address.target or not brief:
        session.note_shown(source, [Span(max(result.start - 1, 0), result.end)])
    result.viewed_code_id = view
    session.parser.warm(source)
    return result


def _open_chip(session: Session, named: re.Match[str]) -> tuple[Address, Source]:
    found = find_chip(session, named[1])
    parts = found.chip.parts
    if found.number is not None or len(parts) == 1:
        text = found.part().text
    else:
        texts = (f"{found.heading(number)}\n{part.text}" for number, part in enumerate(parts, 1))
        text = "".join(each.removesuffix("\n") + "\n" for each in texts) or found.chip.arguments
    address = Address(FileName(named[1], named[1]))
    if named[2]:
        address = address.with_numbers((int(named[2]), int(named[3] or named[2])))
    return address, Source(named[1], document_of(text.encode(errors="replace")))


def _listed(
    session: Session, address: Address, is_open_ended: bool, source: Source, *, brief: bool
) -> ReadResult:
    name, document, content = address.file.name, source.document, ""
    span = _lines_to_read(session, source, address, is_open_ended)
    if not brief:
        content, shown, cut = list_lines(document, span, session.budget.page())
        if shown != span:
            session.warn(say("read.more", file=name, lines=Span(shown.end, span.end)))
        if cut and span.end - span.start > 1:
            session.warn(say("read.cut", file=name, line=cut[0], count=len(cut)))
        span = shown
    if not document.decodes:
        session.warn(say("read.undecodable", file=name, encoding=document.codec.name))
    first = min(span.start + 1, span.end)
    return ReadResult(
        file=name, start=first, end=span.end, total=document.total, content=content, viewed_code_id=""
    )


def _with_range(address: Address, start: int | None, end: int | None) -> tuple[Address, bool]:
    """Also says whether the end was left for us to find."""
    first, last = address.numbers or (None, None)
    first = first if start is None else start
    if end is not None and end > 0:
        return address.with_numbers((1 if first is None else first, end)), False
    if first is None or (end is None and last is not None):
        return (address if first is None or last is None else address.with_numbers((first, last))), False
    return address.with_numbers((first, first)), True


def _lines_to_read(session: Session, source: Source, address: Address, is_open_ended: bool) -> Span:
    name, total = address.file.name, source.document.total
    span = Span(0, total)
    if address.numbers:
        first, last = address.numbers
        if not 1 <= first <= max(total, 1):
            raise OutOfRangeError(
                say("address.out_of_range", file=name, lines=spell(address.numbers), total=total)
            )
        span = Span(first - 1, total if is_open_ended else min(last, total))
        if is_open_ended:
            with suppress(GaveUp):
                if function := session.parser.syntax(source).function_at(first):
                    span = Span(function.start - 1, function.end)
    if target := address.target:
        matches = find_target(session, source, name, target)
        found = lines_with_doc(matches[0])
        if (address.numbers or address.whole) and span not in (found, Span(matches[0].start - 1, found.end)):
            raise InvalidError(say("address.disagree", first=span, second=found))
        if len(matches) > 1:
            session.warn(
                say("read.first_match", value=target.value, candidates=candidates(session, source, matches))
            )
        return found
    return span
