"""Pieces of a very large file that can be read on their own."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from betools.structure.results import ByteEdit, GaveUp

_TOP_LEVEL = re.compile(rb"\n\r?\n(?=[A-Za-z_@#/<])")
"""An unindented line after a blank one."""
_TOP_LEVEL_CODE = re.compile(rb"\n\r?\n(?=[A-Za-z])")
_TOP_LEVEL_OR_METHOD = re.compile(rb"\n\r?\n(?=[A-Za-z]|[ \t]+def )")
_MARGIN_BYTES = 8192
_TOTAL_BYTES = 1024 * 1024


class Excerpt(NamedTuple):
    old: range
    new: range
    edits: list[ByteEdit]
    """The edits inside it, with offsets from the start of the excerpt."""


def top_level_around(data: bytes, span: range, margin: int) -> range | None:
    """Find the whole top-level statements that hold `span`, if they begin and end within `margin` of it."""
    start, end = _start_before(data, span.start, margin), _end_after(data, span.stop, margin)
    return None if start is None or end is None else range(start, end)


def end_of_next_statement(data: bytes, offset: int, *, with_methods: bool) -> int | None:
    """Find where the first top-level statement after the offset ends, unless it is the last.

    Comments and decorators do not count, since they may belong with the code on either side. Python's
    methods can count too, since its classes have no closer that a cut would lose.
    """
    starts = (_TOP_LEVEL_OR_METHOD if with_methods else _TOP_LEVEL_CODE).finditer(data, offset)
    return next((found.end() for found in islice(starts, 1, None)), None)


def excerpts_around(old: bytes, edits: Sequence[ByteEdit]) -> list[Excerpt]:
    groups: list[tuple[range, list[ByteEdit]]] = []
    for edit in edits:
        span = _surroundings(old, edit)
        members = [edit]
        if groups and span.start <= groups[-1][0].stop:
            previous, members = groups.pop()
            members.append(edit)
            span = range(previous.start, max(previous.stop, span.stop))
        groups.append((span, members))
    excerpts = []
    shift = 0
    for span, members in groups:
        growth = sum(edit.new_end - edit.old_end for edit in members)
        excerpts.append(
            Excerpt(
                span, range(span.start + shift, span.stop + shift + growth), edits_from(span.start, members)
            )
        )
        shift += growth
    if sum(max(len(excerpt.old), len(excerpt.new)) for excerpt in excerpts) > _TOTAL_BYTES:
        raise GaveUp("size")
    return excerpts


def edits_from(origin: int, edits: Sequence[ByteEdit]) -> list[ByteEdit]:
    return [ByteEdit(edit.start - origin, edit.old_end - origin, edit.new_end - origin) for edit in edits]


def _surroundings(data: bytes, edit: ByteEdit) -> range:
    start = _start_before(data, edit.start, _MARGIN_BYTES)
    if start is None:
        start = data.find(b"\n", edit.start - _MARGIN_BYTES, edit.start) + 1 or None
    end = _end_after(data, edit.old_end, _MARGIN_BYTES)
    if end is None:
        end = data.rfind(b"\n", edit.old_end, edit.old_end + _MARGIN_BYTES) + 1 or None
    if start is None or end is None:
        raise GaveUp("size")
    return range(start, end)


def _start_before(data: bytes, offset: int, margin: int) -> int | None:
    starts = [found.end() for found in _TOP_LEVEL.finditer(data, max(0, offset - margin), offset)]
    return starts[-1] if starts else 0 if offset <= margin else None


def _end_after(data: bytes, offset: int, margin: int) -> int | None:
    found = _TOP_LEVEL.search(data, offset, offset + margin)
    return found.end() if found else len(data) if offset + margin >= len(data) else None
