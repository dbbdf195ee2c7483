"""Chooses the lines of one file or chip that a read means: ranges, a target, or the enclosing function."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from betools.budget import Room
from betools.errors import InvalidError
from betools.locate.addresses import Address, Numbers
from betools.locate.chips import find_chip
from betools.locate.targets import candidates, find_target, lines_with_doc
from betools.messages import say
from betools.navigate.excerpts import Excerpt, is_tail, page_of, spans_of
from betools.navigate.pages import Page
from betools.results.reading import ReadResult
from betools.session.files import Source, document_of
from betools.session.session import Session
from betools.structure.results import GaveUp
from betools.text.document import Span
from betools.text.line_sets import union

CHIP = re.compile(r"(chip://[\w/]+)(?::(.+))?")


class Wanted(NamedTuple):
    """What a read asks of one file."""

    address: Address
    ranges: Sequence[Numbers] = ()
    is_open_ended: bool = False
    """Whether only a first line was given, which means the function around it."""

    def narrowed(self, start: int | None, end: int | None) -> "Wanted":
        """Apply the arguments `start` and `end`, and list the address's own range under `ranges`."""
        address = self.address
        if self.ranges:
            if start or end or address.target:
                raise InvalidError(say("read.ranges_alone"))
            return self
        first, last = address.numbers or (None, None)
        first = first if start is None else start
        if end is not None and end > 0:
            first, last = 1 if first is None else first, end
        elif first is None:
            return self
        elif end is not None or last is None:
            return Wanted(address.with_numbers((first, first)), [(first, first)], is_open_ended=True)
        return Wanted(address.with_numbers((first, last)), [(first, last)])


def open_chip(session: Session, chip_id: str) -> Source:
    found = find_chip(session, chip_id)
    parts = found.chip.parts
    if found.number is not None or len(parts) == 1:
        text = found.part().text
    else:
        texts = (f"{found.heading(number)}\n{part.text}" for number, part in enumerate(parts, 1))
        text = "".join(each.removesuffix("\n") + "\n" for each in texts) or found.chip.arguments
    return Source(chip_id, document_of(text.encode(errors="replace")))


def lines_page(session: Session, wanted: Wanted, source: Source, view: str, *, brief: bool = False) -> Page:
    """Make the page for a file, or for a chip, which has no view."""
    name, document = wanted.address.file.name, source.document
    blank = ReadResult(file=name, total=document.total, viewed_code_id=view)
    spans = _chosen(session, wanted, source, blank.warnings)
    if not document.decodes:
        blank.warnings.append(say("read.undecodable", file=name, encoding=document.codec.name))
    note_shown = partial(session.note_shown, source) if view else None
    if not brief:
        return page_of(
            blank, [Excerpt(span, document, keeps_end=is_tail(wanted.ranges)) for span in spans], note_shown
        )

    def show(room: Room) -> ReadResult:
        blank.start, blank.end = min(spans[0].start + 1, spans[-1].end), spans[-1].end
        if note_shown and wanted.address.target:
            note_shown(spans)
        return blank

    return Page(0, show)


def _chosen(session: Session, wanted: Wanted, source: Source, warnings: list[str]) -> list[Span]:
    address, ranges, is_open_ended = wanted
    name, total = address.file.name, source.document.total
    spans = spans_of(ranges, name, total, warnings.append) if ranges else [Span(0, total)]
    if is_open_ended:
        spans = [Span(spans[0].start, total)]
        with suppress(GaveUp):
            if function := session.parser.syntax(source).function_at(spans[0].start + 1):
                spans = [Span(function.start - 1, function.end)]
    if address.target is None:
        return spans
    first, *others = matches = find_target(session, source, name, address.target)
    found = lines_with_doc(first)
    if (ranges or address.whole) and spans[0] not in (found, Span(first.start - 1, first.end)):
        raise InvalidError(say("address.disagree", first=spans[0], second=found))
    if address.target.is_address and not ranges and all(each.name == first.name for each in others):
        # Overloads, or a property's getter and setter, have no fuller name to tell them apart.
        return union(map(lines_with_doc, matches))
    if others:
        listed = candidates(session, source, matches)
        warnings.append(say("read.first_match", value=address.target.value, candidates=listed))
    return [found]
