"""Where lines start, without a list of them all: one count of newlines for each block of bytes."""

from bisect import bisect_left, bisect_right
from itertools import accumulate, pairwise
from typing import NamedTuple

_BLOCK = 1024


class LineIndex(NamedTuple):
    data: bytes
    starts: list[int]
    """The offset of each block, followed by the length of the data."""
    counts: list[int]
    """The number of newlines before each of those offsets."""

    @classmethod
    def of(cls, data: bytes) -> "LineIndex":
        return cls(data, *_count_blocks(data, 0, len(data), 0))

    def edited(self, data: bytes, start: int, end: int) -> "LineIndex":
        """Index new data that replaces the bytes from `start` to `end`. Only that part is counted again."""
        first, last = bisect_right(self.starts, start) - 1, bisect_left(self.starts, end)
        growth = len(data) - len(self.data)
        starts, counts = _count_blocks(
            data, self.starts[first], self.starts[last] + growth, self.counts[first]
        )
        more = counts[-1] - self.counts[last]
        starts += [each + growth for each in self.starts[last + 1 :]]
        counts += [each + more for each in self.counts[last + 1 :]]
        return LineIndex(data, self.starts[:first] + starts, self.counts[:first] + counts)

    def after_newline(self, number: int) -> int:
        """Find the offset after a newline, counted from 1. With fewer newlines, it is the data's end."""
        data, starts, counts = self
        if number > counts[-1]:
            return len(data)
        block = bisect_left(counts, number)
        return starts[block] - len(
            data[starts[block - 1] : starts[block]].split(b"\n", number - counts[block - 1])[-1]
        )

    def bytes_of(self, line: int) -> range:
        """Find the bytes of a line, counted from 1. The range is empty if there is no such line."""
        return range(
            self.after_newline(line - 1) if line > 1 else 0, self.after_newline(line) if line > 0 else 0
        )

    def newlines_before(self, offset: int) -> int:
        block = bisect_right(self.starts, offset) - 1
        return self.counts[block] + self.data.count(b"\n", self.starts[block], offset)


def _count_blocks(data: bytes, start: int, end: int, before: int) -> tuple[list[int], list[int]]:
    starts = [*range(start, end, _BLOCK), end]
    return starts, list(accumulate([data.count(b"\n", *block) for block in pairwise(starts)], initial=before))
