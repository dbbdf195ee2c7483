"""Fills one reply with the lines that match, shared fairly among the files, and counts the rest."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from betools.budget import Room
from betools.errors import OutOfRangeError, TooLargeError
from betools.limits import FIND_LINES, LINE_CHARACTERS, MIB
from betools.locate.addresses import spell
from betools.locate.left_out import listed
from betools.locate.locator import Locator
from betools.locate.matchers import Matcher
from betools.locate.scope import Scope
from betools.messages import say
from betools.navigate.names_around import NamesAround
from betools.navigate.overflow import more_files, room_for_results, spelled
from betools.replies.rendering import json_bytes
from betools.results.search import FindResult, FoundFile, FoundLine
from betools.session.files import FileName, Source
from betools.session.session import Session
from betools.text.document import Document, Span
from betools.text.search import PlainText

_FILE_FIELDS_BYTES = 120
_EXCERPT_CHARACTERS = 400
_WITHIN_BYTES = 40
_WITHIN_CHARACTERS = 200
_LARGEST_SHARE = FIND_LINES // 4
_SMALLEST_SHARE = FIND_LINES // 20
"""The lines that each file may show, where a reply cannot hold all."""
_KEPT_BYTES = 4 * MIB
"""How much text may wait in memory until it is shown."""


_Counted = tuple[str, int]
"""A file's path, and the number of its matching lines."""


class _Matches(NamedTuple):
    first: list[int]
    """The first matching lines, counted from 0."""
    total: int
    end: int
    """The last line that was searched, counted from 1."""

    def reach(self, count: int) -> bool:
        """Tell whether `first` holds this many lines, or all."""
        return len(self.first) >= min(count, self.total)


class _Searched(NamedTuple):
    document: Document
    matches: _Matches


class Finding:
    """Counts the matches of all files first, since each file's share of the reply depends on the others."""

    def __init__(self, session: Session, scope: Scope, matcher: Matcher, context: int) -> None:
        self._session, self._scope, self._matcher = session, scope, matcher
        self._context = min(context, FIND_LINES // 2)
        self._room = room_for_results(session)
        self._share = _LARGEST_SHARE
        """The most lines that one file may show, where not all fit. It falls as more files are counted."""
        self._names = NamesAround(session)
        self._searched: dict[str, _Searched] = {}
        """The files that were looked at before their turn to be shown."""
        self._bytes_to_keep = _KEPT_BYTES
        self._result = FindResult(results=[], total=0, truncated=False)

    def run(self) -> FindResult:
        result, session = self._result, self._session
        if self._scope.address:
            # A named file is counted as it is shown, since its address may name only some lines.
            [(file, _)] = self._matcher.files()
            self._show(file, FIND_LINES)
        else:
            self._show_all(self._count())
        if result.more or any(each.unshown for each in result.results):
            result.truncated = True
            session.warn(say("search.more", total=result.total))
        self._scope.report(with_left_out=not result.total)
        if not result.total and not result.truncated and (cause := self._matcher.explain_no_match()):
            session.warn(cause)
        return result

    def _count(self) -> list[_Counted]:
        counted: list[_Counted] = []
        needs: list[int] = []
        # Which lines these files show depends on the share, which is not settled until the reply is full.
        unsettled: list[str] = []
        is_full = False
        try:
            for path, lines in self._matcher.line_counts():
                counted.append((path, lines))
                if not is_full:
                    needs.append(lines * (2 * self._context + 1))
                    while _taken(needs, self._share) > FIND_LINES and self._share > _SMALLEST_SHARE:
                        self._share -= 1
                    is_full = _taken(needs, self._share) > FIND_LINES
                    if needs[-1] > _SMALLEST_SHARE:
                        unsettled.append(path)
                    else:
                        self._name_ahead(path)
                    while is_full and unsettled:
                        self._name_ahead(unsettled.pop(0))
            for path in unsettled:
                self._name_ahead(path)
        except TooLargeError as error:
            self._result.truncated = True
            self._session.warn(f"{error.message} {say('search.partial')}")
            # What was found is still to be shown.
            self._matcher.sieve.time_limit.renew()
        return counted

    def _name_ahead(self, path: str) -> None:
        """Let the worker find a file's `within` while the walk goes on."""
        file = self._scope.file_at(path)
        if self._session.privacy.hides_lines(path) or not (searched := self._search(file, self._share)):
            return
        document, matches = searched
        if len(document.data) <= self._bytes_to_keep:
            self._bytes_to_keep -= len(document.data)
            self._searched[path] = searched
            lines = [index + 1 for index in islice(self._indexes(document, matches.first), self._share)]
            self._names.ask_ahead(Source(path, document), lines)

    def _show_all(self, counted: list[_Counted]) -> None:
        share = FIND_LINES if len(counted) == 1 or self._all_fit(counted) else self._share
        secrets, rest = [], []
        for index, (path, lines) in enumerate(counted):
            file = self._scope.file_at(path)
            if not self._session.privacy.hides_lines(file.path):
                has_room = self._show(file, share)
            elif has_room := _take_heading(self._room, file):
                secrets.append(file.name)
                self._result.total += lines
                self._result.results.append(FoundFile(file=file.name, matches=[]))
            if not has_room:
                rest = counted[index:]
                break
        if secrets:
            self._session.warn(say("search.secret", files=listed(secrets)))
        self._result.total += sum(lines for _, lines in rest)
        named = ((self._session.name_of(path), lines) for path, lines in rest)
        self._result.more = more_files(self._session, named, len(rest))

    def _all_fit(self, counted: list[_Counted]) -> bool:
        if sum(lines for _, lines in counted) > FIND_LINES:
            return False
        room = room_for_results(self._session)
        for path, _ in counted:
            file = self._scope.file_at(path)
            searched = self._searched.get(path)
            if not searched or not searched.matches.reach(FIND_LINES):
                searched = self._search(file, FIND_LINES)
            if searched:
                rows = map(_as_sent, self._lines(searched.document, searched.matches.first))
                if not _take_heading(room, file) or not all(map(room.take, rows)):
                    return False
        return True

    def _show(self, file: FileName, share: int) -> bool:
        """Add a file's lines to the reply. Return False if there is no room for even one."""
        session = self._session
        if self._room.lines <= 0 or not _take_heading(self._room, file):
            return False
        # A view must be of what the file held while no edit was under way.
        with session.fs.lock([file.path]):
            if not (searched := self._search(file, share)):
                return True
            document, matches = searched
            source = Source(file.path, document)
            lines = self._fitting(document, matches.first, share)
            if not lines:
                return not matches.total
            view = session.view_of(source, [Span(each.line - 1, each.line) for each in lines])
        self._name_definitions(source, lines)
        found = FoundFile(file=file.name, viewed_code_id=view, matches=lines)
        shown = {each.line - 1 for each in lines if not each.context}
        if unshown := matches.total - len(shown):
            first = next((line for line in matches.first if line not in shown), max(shown) + 1)
            found.unshown, found.rest = unshown, f"{file.name}:{spell((first + 1, matches.end))}"
        self._result.results.append(found)
        self._result.total += matches.total
        if not document.decodes:
            session.warn(say("read.undecodable", file=file.name, encoding=document.codec.name))
        return True

    def _search(self, file: FileName, share: int) -> _Searched | None:
        """Read a file as it is now, and find the matches that fill its share, and the next one."""
        most, known = share + self._context + 1, self._searched.get(file.path)
        if not (document := self._scope.open(file)):
            return None
        if known and known.document.stored.data == document.stored.data and known.matches.reach(most):
            return known
        span, plain = self._span(file, document), PlainText(document)
        lines, count = self._matcher.lines(file, plain.data, most, plain.part(span))
        return _Searched(document, _Matches([span.start + line for line in lines], count, span.end))

    def _span(self, file: FileName, document: Document) -> Span:
        address = self._scope.address
        if address and address.target:
            return Locator(self._session, file, Source(file.path, document)).lines(address, None)
        if not address or not address.numbers:
            return Span(0, document.total)
        first, last = address.numbers
        if not 1 <= first <= max(document.total, 1):
            values = {"file": file.name, "lines": spell(address.numbers), "total": document.total}
            raise OutOfRangeError(say("address.out_of_range", **values))
        return Span(first - 1, min(last, document.total))

    def _fitting(self, document: Document, matches: list[int], share: int) -> list[FoundLine]:
        """Return, in order, the lines that fit both the file's share and the reply."""
        own_room = Room(room_for_results(self._session).bytes * share // FIND_LINES, share)
        lines: list[FoundLine] = []
        for line in self._lines(document, matches):
            row = _as_sent(line)
            is_within_share = own_room.take(row) or not lines
            if not is_within_share or not self._room.take(row):
                break
            lines.append(line)
        return sorted(lines, key=lambda each: each.line)

    def _name_definitions(self, source: Source, lines: list[FoundLine]) -> None:
        """Fill in `within`. A long name is cut to its end once the reply has no bytes to spare."""
        names = self._names.of(source, [each.line for each in lines])
        for line, name in zip(lines, names, strict=True):
            data = name.encode(errors="replace")
            excess = len(json_bytes(name)) - _WITHIN_BYTES
            if excess > 0 and (excess > self._room.bytes or len(name) > _WITHIN_CHARACTERS):
                line.within = "…" + data[-_WITHIN_BYTES:].decode(errors="ignore")
            else:
                line.within = name
                self._room.bytes -= excess

    def _lines(self, document: Document, matches: list[int]) -> Iterator[FoundLine]:
        matching = set(matches)
        for index in self._indexes(document, matches):
            yield FoundLine(index + 1, self._text(document, index), context=index not in matching)

    def _indexes(self, document: Document, matches: list[int]) -> Iterator[int]:
        """Yield each match and then its neighbours, the nearest first, since the room may end at any line."""
        seen = set()
        for match in matches:
            for distance in range(self._context + 1):
                for index in (match - distance, match + distance):
                    if 0 <= index < document.total and index not in seen:
                        seen.add(index)
                        yield index

    def _text(self, document: Document, index: int) -> str:
        """Return a line. Of a long one, such as a minified file's, return the part around its first match."""
        line = "".join(document.lines(Span(index, index + 1)))
        if len(line) <= LINE_CHARACTERS:
            return line
        data = line.encode()
        match = self._matcher.sieve.first_match(data)
        start = len(data[: match[0][0]].decode(errors="ignore")) if match else 0
        start = max(0, start - _EXCERPT_CHARACTERS // 4)
        end = start + _EXCERPT_CHARACTERS
        before = say("text.cut", count=start) if start else ""
        return before + line[start:end] + (say("text.cut", count=len(line) - end) if end < len(line) else "")


def _taken(needs: list[int], share: int) -> int:
    return sum([need if need < share else share for need in needs])


def _take_heading(room: Room, file: FileName) -> bool:
    # The name stands a second time where the file is cut.
    room.bytes -= _FILE_FIELDS_BYTES + 2 * len(json_bytes(file.name))
    return room.bytes > 0


def _as_sent(line: FoundLine) -> str:
    """Return text as long as the line will be in a reply, with room for a `within` of the usual length."""
    fields: dict[str, object] = {"line": line.line, "text": line.text, "within": " " * _WITHIN_BYTES}
    return spelled(fields | {"context": True} if line.context else fields)
