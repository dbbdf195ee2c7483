"""Sets of line numbers, as sorted spans that do not touch."""

import sys
from bisect import bisect_right
from collections.abc import Iterable, Sequence

from betools.text.change import Hunk
from betools.text.document import Span


def union(spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for span in sorted(spans):
        if joined and span.start <= joined[-1].end:
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, span.end))
        elif span.start < span.end:
            joined.append(span)
    return joined


def intersection(first: Sequence[Span], second: Sequence[Span]) -> list[Span]:
    common = []
    for span in first:
        index = bisect_right(second, span.start, key=lambda other: other.end)
        while index < len(second) and second[index].start < span.end:
            common.append(Span(max(span.start, second[index].start), min(span.end, second[index].end)))
            index += 1
    return common


def contains(spans: Sequence[Span], line: int) -> bool:
    return bool(intersection([Span(line, line + 1)], spans))


def unmoved(hunks: Iterable[Hunk]) -> list[Span]:
    """The lines that a change neither touched nor gave another number."""
    spans, start, shift = [], 0, 0
    for old, new, _ in hunks:
        if shift == 0:
            spans.append(Span(start, old.start))
        start, shift = old.end, new.end - old.end
    return union([*spans, Span(start, sys.maxsize)] if shift == 0 else spans)
