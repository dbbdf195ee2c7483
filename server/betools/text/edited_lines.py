"""A document's lines that can be searched and changed by turns, at a cost that its size does not affect."""

from bisect import bisect_left, insort
from collections.abc import Sequence
from fractions import Fraction
from typing import cast

from betools.text.differences import lines_with_endings
from betools.text.document import Document, Span, split_lines
from betools.text.line_search import LineSearch
from betools.text.sequences import common_ends

_Rank = int | Fraction
"""Orders the lines. A new line gets a rank between its neighbours', so that no other line's changes."""


class EditedLines(LineSearch):
    """To change lines, take an excerpt, edit it like any document, and put the result in its place."""

    _all_lines: list[str]

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._codec = document.codec
        self._rows = lines_with_endings(self._codec.carried(document.slice(Span(0, self.total))))
        # At first each line's rank is its number, so the search's own index serves.
        self._ranks: list[_Rank] = list(range(self.total))
        self._ranks_by_text = cast("dict[str, list[_Rank]]", self._by_text)

    def lines_like(self, text: str) -> Sequence[int]:
        return _Numbers(self._ranks_by_text.get(text.strip(), []), self._ranks)

    def excerpt(self, span: Span) -> Document:
        codec = self._codec._replace(bom=b"") if span.start else self._codec
        return Document(codec.bom + codec.encode("".join(self._rows[span.start : span.end])), codec)

    def put(self, span: Span, excerpt: Document) -> None:
        data = excerpt.data if span.start else excerpt.data.removeprefix(self._codec.bom)
        self._rows[span.start : span.end] = lines_with_endings(self._codec.carried(data))
        old, new = self.lines(*span), split_lines(self._codec.decode(data))
        head, tail = common_ends(old, new)
        self._replace(span.start + head, span.end - tail, new[head : len(new) - tail])

    def _replace(self, start: int, end: int, lines: list[str]) -> None:
        ranks = self._ranks
        for rank, line in zip(ranks[start:end], self._all_lines[start:end], strict=True):
            alike = self._ranks_by_text[line.strip()]
            del alike[bisect_left(alike, rank)]
        above = ranks[start - 1] if start else ranks[0] - 1 if ranks else 0
        step = Fraction(ranks[end] - above, len(lines) + 1) if end < len(ranks) else 1
        fresh = [above + step * (index + 1) for index in range(len(lines))]
        for rank, line in zip(fresh, lines, strict=True):
            insort(self._ranks_by_text[line.strip()], rank)
        ranks[start:end], self._all_lines[start:end] = fresh, lines
        self.total = len(ranks)


class _Numbers(Sequence[int]):
    """The present numbers of some lines. Each is worked out when it is asked for, since few ever are."""

    def __init__(self, wanted: list[_Rank], ranks: list[_Rank]) -> None:
        self._wanted, self._ranks = wanted, ranks

    def __len__(self) -> int:
        return len(self._wanted)

    def __getitem__(self, index: int) -> int:  # type: ignore[override]
        return bisect_left(self._ranks, self._wanted[index])
