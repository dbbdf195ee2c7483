"""Finds runs of whole lines in a document, whatever their endings."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from betools.text.document import Document, Span, split_lines

Trim = Callable[[str], str]
"""What a comparison keeps of a line: `str` for all of it, `str.rstrip` or `str.strip`."""

COMMON = 200
"""A line that occurs this often says little about a place."""
_SCANS = 32
"""Listing every line by its text costs about as much as this many scans of the bytes."""


class LineSearch:
    """Scans the bytes for its first searches. After those, a search costs the same in a file of any size."""

    def __init__(self, document: Document) -> None:
        self.document, self.total = document, document.total
        # In other encodings a character may have two spellings, so the bytes are no guide.
        self._scans_left = _SCANS if document.codec.name == "utf-8" else 0
        self._all_lines: list[str] | None = None

    def lines(self, start: int, end: int) -> list[str]:
        """Give the lines without their endings. Bytes that do not decode are kept as surrogates."""
        if self._all_lines is not None:
            return self._all_lines[start:end]
        return split_lines(self.document.text(Span(start, end)))

    def fits(self, wanted: list[str], start: int | None, trim: Trim = str) -> bool:
        if start is None or not 0 <= start <= self.total - len(wanted):
            return False
        found = self.lines(start, start + len(wanted))
        return found == wanted or all(trim(a) == trim(b) for a, b in zip(found, wanted, strict=True))

    def places(self, wanted: list[str], trim: Trim = str, within: Span | None = None) -> Iterator[int]:
        """Yield, in order, each line at which the wanted lines start."""
        first, end = within or (0, self.total)
        offset, lines = self.anchor(dict(enumerate(wanted)))
        for index in range(bisect_left(lines, first + offset), bisect_left(lines, end + offset)):
            if self.fits(wanted, lines[index] - offset, trim):
                yield lines[index] - offset

    def anchor(self, choices: dict[int, str]) -> tuple[int, Sequence[int]]:
        """Choose a rare one of these texts. Return its key, and every line that may be that text."""
        if self._scans_left:
            self._scans_left -= 1
            longest = max(choices, key=lambda key: len(choices[key].strip()))
            if (lines := self._scan(choices[longest].strip())) is not None:
                return longest, lines
        rarest = min(choices, key=lambda key: len(self.lines_like(choices[key])))
        return rarest, self.lines_like(choices[rarest])

    def lines_like(self, text: str) -> Sequence[int]:
        """List the lines that equal the text, apart from white space at their ends."""
        return self._by_text.get(text.strip(), ())

    def _scan(self, text: str) -> list[int] | None:
        """List the lines that hold the text, or return None if there are too many."""
        document, offsets = self.document, [-1]
        needle = document.codec.encode(text)
        while needle and len(offsets) <= COMMON:
            offsets.append(document.data.find(needle, offsets[-1] + 1))
            if offsets[-1] < 0:
                return sorted({document.line_at(offset) for offset in offsets[1:-1]})
        return None

    @cached_property
    def _by_text(self) -> dict[str, list[int]]:
        self._all_lines, self._scans_left = self.lines(0, self.total), 0
        numbers = defaultdict(list)
        for number, line in enumerate(self._all_lines):
            numbers[line.strip()].append(number)
        return numbers
