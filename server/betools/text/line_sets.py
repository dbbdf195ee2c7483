"""Sets of line numbers, as sorted spans that do not touch."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import attrgetter

from betools.text.change import Hunk
from betools.text.document import Span

_START, _END = attrgetter("start"), attrgetter("end")


def union(spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for span in sorted(spans):
        if joined and span.start <= joined[-1].end:
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, span.end))
        elif span.start < span.end:
            joined.append(span)
    return joined


def intersection(many: Sequence[Span], few: Iterable[Span]) -> list[Span]:
    common = []
    for start, end in few:
        inside = list(many[bisect_right(many, start, key=_END) : bisect_left(many, end, key=_START)])
        if inside:
            inside[0] = Span(max(start, inside[0].start), inside[0].end)
            inside[-1] = Span(inside[-1].start, min(end, inside[-1].end))
        common += inside
    return common


def contains(spans: Sequence[Span], line: int) -> bool:
    return bool(intersection(spans, [Span(line, line + 1)]))


def unmoved(hunks: Iterable[Hunk]) -> list[Span]:
    """List the lines that a change neither touched nor gave another number."""
    spans, start, shift = [], 0, 0
    for old, new, _ in hunks:
        if shift == 0:
            spans.append(Span(start, old.start))
        start, shift = old.end, new.end - old.end
    return union([*spans, Span(start, sys.maxsize)] if shift == 0 else spans)
