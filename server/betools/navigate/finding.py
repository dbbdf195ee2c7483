"""Fills one reply with the lines that match, and counts the rest."""

from collections.abc import Iterator

import msgspec

from betools.errors import OutOfRangeError, TooLargeError
from betools.limits import FIND_LINES, LINE_CHARACTERS
from betools.locate.addresses import spell
from betools.locate.scope import Scope, text_of
from betools.locate.targets import only_match
from betools.messages import say
from betools.results.search import FindResult, FoundFile, FoundLine
from betools.search.pattern import Pattern
from betools.search.replacing import plain_text
from betools.session.files import FileName, Source
from betools.session.session import Session
from betools.text.document import Document, Span

_FILE_FIELDS_BYTES = 85
_EXCERPT_CHARACTERS = 400


class Finding:
    def __init__(self, session: Session, scope: Scope, pattern: Pattern | None, context: int) -> None:
        self._session, self._scope, self._pattern = session, scope, pattern
        self._context = min(context, FIND_LINES // 2)
        self._result = FindResult(results=[], total=0, truncated=False)
        self._lines_left, self._bytes_left = FIND_LINES, session.budget.page_bytes
        self._is_full = False

    def run(self) -> FindResult:
        result, session = self._result, self._session
        try:
            for file, text in self._scope:
                if self._is_full:
                    result.total += self._pattern.lines(text, 0)[1] if self._pattern else 1
                else:
                    self._show(file)
        except TooLargeError as error:
            if self._scope.address:
                raise
            result.truncated = True
            session.warn(f"{error.message} {say('search.partial')}")
        if self._is_full:
            result.truncated = True
            session.warn(say("search.more" if self._pattern else "search.more_files", total=result.total))
        if not result.total and self._pattern and self._pattern.seems_meant_as_regex:
            session.warn(say("search.literal"))
        self._scope.report()
        return result

    def _show(self, file: FileName) -> None:
        session = self._session
        with session.fs.lock([file.path]):
            # A view must be of what the file held while no edit was under way.
            if not (document := self._scope.open(file)):
                return
            matches, count = self._matches(document, self._lines_left + self._context + 1)
            self._result.total += count
            if not count or not self._take(_FILE_FIELDS_BYTES + _json_size(file.name), not self._pattern):
                return
            lines = self._lines(document, matches)
            if lines or not self._pattern:
                shown = [Span(each.line - 1, each.line) for each in lines]
                view = session.view_of(Source(file.path, document), shown)
                self._result.results.append(FoundFile(file=file.name, viewed_code_id=view, matches=lines))
        if lines and self._pattern and not document.decodes:
            session.warn(say("read.undecodable", file=file.name, encoding=document.codec.name))

    def _matches(self, document: Document, most: int) -> tuple[list[int], int]:
        """The first matching lines, and their number. With no pattern, the file counts as one."""
        address = self._scope.address
        if self._pattern is None:
            return [], 1
        if address and address.target:
            match = only_match(
                self._session, Source(address.file.path, document), address.file.name, address.target
            )
            address = address.with_numbers((match.start - match.doc_lines, match.end))
        if not address or not address.numbers:
            return self._pattern.lines(text_of(document), most)
        first, last = address.numbers
        if not 1 <= first <= max(document.total, 1):
            values = {"file": address.file.name, "lines": spell(address.numbers), "total": document.total}
            raise OutOfRangeError(say("address.out_of_range", **values))
        span = Span(first - 1, min(last, document.total))
        lines, count = self._pattern.lines(plain_text(document.slice(span), document.codec), most)
        return [span.start + line for line in lines], count

    def _lines(self, document: Document, matches: list[int]) -> list[FoundLine]:
        shown: dict[int, FoundLine] = {}
        for index in self._with_context(matches, document.total):
            if index not in shown:
                line = FoundLine(index + 1, self._text(document, index), context=index not in matches)
                if not self._take(len(msgspec.json.encode(line)) + 1, True):
                    break
                shown[index] = line
        return [shown[index] for index in sorted(shown)]

    def _with_context(self, matches: list[int], total: int) -> Iterator[int]:
        """Each match before its neighbours, the nearest first, since the reply may fill at any line."""
        for match in matches:
            for distance in range(self._context + 1):
                yield from (line for line in (match - distance, match + distance) if 0 <= line < total)

    def _text(self, document: Document, index: int) -> str:
        """Of a long line, such as a minified file's, the part around its first match."""
        line = "".join(document.lines(Span(index, index + 1)))
        if len(line) <= LINE_CHARACTERS or not self._pattern:
            return line
        data = line.encode()
        start = len(data[: self._pattern.first_offset(data)].decode(errors="ignore"))
        start = max(0, start - _EXCERPT_CHARACTERS // 4)
        end = start + _EXCERPT_CHARACTERS
        before = say("text.cut", count=start) if start else ""
        return before + line[start:end] + (say("text.cut", count=len(line) - end) if end < len(line) else "")

    def _take(self, size: int, is_line: bool) -> bool:
        self._bytes_left -= size
        self._lines_left -= 1 if is_line else 0
        self._is_full = self._bytes_left < 0 or self._lines_left < 0
        return not self._is_full


def _json_size(text: str) -> int:
    return len(msgspec.json.encode(text.encode(errors="replace").decode()))
