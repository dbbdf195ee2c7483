"""Fits the outline of a file, or of many, into one reply. Outer names come before those nested in them."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from betools.budget import Room
from betools.errors import TooLargeError
from betools.locate.addresses import Address
from betools.locate.targets import ends_of, find_target, syntax_errors
from betools.messages import say
from betools.results.reading import OutlinedFile, OutlineResult
from betools.session.files import Source
from betools.session.session import Session
from betools.structure.languages import language_of
from betools.structure.results import GaveUp, Symbol
from betools.text.listing import clipped, first_few
from betools.text.sequences import common_ends

if TYPE_CHECKING:
    from betools.locate.scope import Entry, Scope

OUTLINED_FILES = 200
_FIRST_SHARE = 100
"""The names that a file may show before the others have their turn, so that no data file fills a reply."""
_HIDDEN = re.compile(r"(?:^|/)\.\w")
_NAME_BYTES = 500
_PLACES_LISTED = 20


def symbol_row(symbol: Symbol) -> str:
    return f"{symbol.start}-{symbol.end} {symbol.kind} {symbol.name}"


class _Outline:
    """The symbols of one file, from which a reply takes one level of nesting after another."""

    def __init__(self, name: str, source: Source, symbols: Sequence[Symbol]) -> None:
        self.name, self.source = name, source
        self._symbols = [replace(each, name=clipped(each.name, _NAME_BYTES)) for each in symbols]
        self._depths = list(_depths(symbols))
        self._order = sorted(range(len(symbols)), key=self._depths.__getitem__)
        self._taken = 0

    def __len__(self) -> int:
        return len(self._symbols)

    @property
    def next_depth(self) -> int | None:
        """The depth of the first symbol that is not shown; None if all are."""
        return self._depths[self._order[self._taken]] if self._taken < len(self._order) else None

    @property
    def next_symbol(self) -> Symbol:
        return self._symbols[self._order[self._taken]]

    @property
    def shown(self) -> list[Symbol]:
        return [self._symbols[index] for index in sorted(self._order[: self._taken])]

    def take(self, depth: int, room: Room, most: int | None = None) -> bool:
        """Show the symbols of one depth, up to `most` of them. Returns false if the room ran out."""
        while self.next_depth == depth and self._taken != most:
            if not room.take(symbol_row(self.next_symbol)):
                return False
            self._taken += 1
        return True

    def first_unopened(self) -> Symbol | None:
        """Find the first symbol that is shown without those in it, and that stands before `next_symbol`."""
        shown = set(self._order[: self._taken])
        first_hidden = min(self._order[self._taken :])
        is_earlier = first_hidden != self._order[self._taken] and first_hidden - 1 in shown
        return self._symbols[first_hidden - 1] if is_earlier else None


def outline_file(session: Session, address: Address, encoding: str | None) -> OutlineResult:
    name = address.file.name
    source, view = session.open_with_view(address.file, encoding)
    with syntax_errors(name):
        symbols = session.parser.syntax(source).outline()
    first, last = address.numbers or (1, source.document.total)
    if address.target:
        match = find_target(session, source, name, address.target)[0]
        first, last = match.start, match.end
    outline = _Outline(name, source, [each for each in symbols if each.start <= last and each.end >= first])
    _take_by_depth([outline], session.budget.page())
    if outline.next_depth is not None:
        session.warn(say("read.more", file=name, lines=f"{outline.next_symbol.start}-{last}"))
        if outer := outline.first_unopened():
            session.warn(say("outline.nested", example=f"{name}:{outer.start}-{outer.end}"))
    session.note_shown(source, ends_of(outline.shown))
    return OutlineResult(symbols=outline.shown, viewed_code_id=view)


def outline_files(session: Session, scope: "Scope") -> OutlineResult:
    """Outline what a walk sees. No file gets a view, since that would copy each into the state."""
    room = session.budget.page()
    outlines: list[_Outline] = []
    unparsed: list[str] = []
    entries = iter(sorted(_outlinable(session, scope), key=_rank))
    unvisited: list[Entry] = []
    for entry in entries:
        if len(outlines) + len(unparsed) == OUTLINED_FILES or not room.take(entry.name):
            unvisited = [entry, *entries]
            break
        if (document := scope.open(entry.file)) is None:
            continue
        source = Source(entry.path, document)
        try:
            outlines.append(_Outline(entry.name, source, session.parser.syntax(source).quick_outline()))
        except GaveUp:
            unparsed.append(entry.name)
            continue
        if not outlines[-1].take(0, room, _FIRST_SHARE):
            unvisited = list(entries)
            break
    if not unvisited:
        _take_by_depth(outlines, room)

    outlines.sort(key=lambda each: each.name)
    if unvisited:
        places = _places(unvisited)
        session.warn(say("outline.more_files", count=len(unvisited), places=places))
    if cut := [each.name for each in outlines if each.next_depth is not None]:
        session.warn(say("outline.cut_files", count=len(cut), example=cut[0]))
    if unparsed:
        session.warn(say("definitions.unparsed", files=first_few(unparsed)))
    scope.report(with_left_out=not outlines)
    with session.store.best_effort():
        for each in outlines:
            session.note_shown(each.source, ends_of(each.shown))
    return OutlineResult(results=[OutlinedFile(each.name, each.shown) for each in outlines])


def _outlinable(session: Session, scope: "Scope") -> Iterator["Entry"]:
    """Yield the files that have names. If most have none, say so, since the reply would mislead."""
    others, total = Counter[str](), 0
    try:
        for entry in scope.entries():
            language = language_of(entry.path, b"")
            has_names = language is not None and language.name not in ("xml", "html")
            total += 1
            if not has_names:
                others[os.path.splitext(entry.name)[1] or os.path.basename(entry.name)] += 1
            elif entry.kind == "file" and not session.privacy.hides_lines(entry.path):
                yield entry
    except TooLargeError as error:
        session.warn(f"{error.message} {say('search.partial')}")
    if others.total() * 2 > total:
        kinds = first_few([f"{suffix} ({count})" for suffix, count in others.most_common()])
        session.warn(say("outline.no_grammar", kinds=kinds))


def _rank(entry: "Entry") -> tuple[bool, bool]:
    """Put code before documents and settings, and what is hidden last, in case not all files fit."""
    language = language_of(entry.path, b"")
    is_code = language is not None and language.family in ("code", "markup") and language.name != "css"
    return not is_code, _HIDDEN.search(entry.name) is not None


def _take_by_depth(outlines: Sequence[_Outline], room: Room) -> None:
    while depths := [each.next_depth for each in outlines if each.next_depth is not None]:
        # The files with the fewest names go first, so that most are whole.
        if not all(each.take(min(depths), room) for each in sorted(outlines, key=len)):
            return


def _depths(symbols: Sequence[Symbol]) -> Iterator[int]:
    """Count the symbols around each one, but not a namespace or a title, which often holds a whole file."""
    outer: list[Symbol] = []
    for symbol in symbols:
        while outer and not (outer[-1].start <= symbol.start <= symbol.end <= outer[-1].end):
            outer.pop()
        yield len(outer)
        if symbol.kind not in ("namespace", "module", "h1") and symbol.start < symbol.end:
            outer.append(symbol)


def _places(entries: Sequence["Entry"]) -> str:
    """Sum up files under the widest folders that tell them apart, the largest first."""
    first, last = min(each.name for each in entries), max(each.name for each in entries)
    start = first.rfind("/", 0, common_ends(first, last)[0]) + 1
    counts = Counter("".join((each.name[:start], *each.name[start:].partition("/")[:2])) for each in entries)
    rows = [f"{name} ({count})" if name.endswith("/") else name for name, count in counts.most_common()]
    return first_few(rows, _PLACES_LISTED)
