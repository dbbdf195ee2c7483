"""Ranges of bytes."""

from bisect import bisect_right
from collections.abc import Iterable


class Spans:
    """Ascending, disjoint byte ranges."""

    def __init__(self, spans: Iterable[range]) -> None:
        self._spans = list(spans)
        self._stops = [span.stop for span in self._spans]

    def overlap(self, start: int, end: int) -> bool:
        index = bisect_right(self._stops, start)
        return index < len(self._spans) and self._spans[index].start < end

    def touch(self, start: int, end: int) -> bool:
        return self.overlap(start - 1, end + 1)

    def hold(self, offset: int) -> bool:
        return self.overlap(offset, offset + 1)


def text_of(data: bytes, span: range) -> bytes:
    return data[span.start : span.stop]
