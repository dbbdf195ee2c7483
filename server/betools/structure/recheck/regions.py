"""The lines that edits touched, before and after, and which faults are new."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from betools.structure.base.spans import text_of
from betools.structure.brackets.tokens import Token
from betools.structure.results import ByteEdit

_REACH_BYTES = 400
"""How far a region grows towards the ends of its lines, which in a minified file are far away."""
_TAG_MARK = re.compile(rb"</?[\w.:-]*|/>")


class Region(NamedTuple):
    old: range
    new: range


def regions_of(old: bytes, new: bytes, edits: Sequence[ByteEdit]) -> list[Region]:
    regions: list[Region] = []
    shift = 0
    for edit in edits:
        floor = max(0, edit.start - _REACH_BYTES)
        start = old.rfind(b"\n", floor, edit.start) + 1 or floor
        new_start = start + shift
        new_end = edit.new_end + shift
        shift += edit.new_end - edit.old_end
        end = edit.old_end
        if not (_starts_line(old, end) and _starts_line(new, new_end)):
            end = old.find(b"\n", end, end + _REACH_BYTES) + 1 or min(len(old), end + _REACH_BYTES)
        if regions and start <= regions[-1].old.stop:
            previous = regions.pop()
            start, new_start, end = previous.old.start, previous.new.start, max(end, previous.old.stop)
        regions.append(Region(range(start, end), range(new_start, end + shift)))
    return regions


def _starts_line(data: bytes, offset: int) -> bool:
    return offset == 0 or data[offset - 1 : offset] == b"\n"


def surviving(tokens: Iterable[Token], regions: Sequence[Region]) -> list[Token]:
    """List the tokens that lie outside the edited regions, at their new offsets."""
    starts = [region.old.start for region in regions]
    kept = []
    for token in tokens:
        index = bisect_right(starts, token.start) - 1
        if index < 0:
            kept.append(token)
        elif token.start >= regions[index].old.stop:
            kept.append(token.moved(regions[index].new.stop - regions[index].old.stop))
    return kept


def new_faults(before: Sequence[Token], after: Sequence[Token], regions: Sequence[Region]) -> list[Token]:
    """List the faults that the edits added.

    They are counted by kind, since an edit can move the blame for an old fault without adding one.
    """
    added = Counter((token.name, token.role) for token in after)
    added.subtract((token.name, token.role) for token in before)
    known = set(surviving(before, regions))
    faults = []
    for token in after:
        if token not in known and added[token.name, token.role] > 0:
            added[token.name, token.role] -= 1
            faults.append(token)
    return faults


def tags_differ(old: bytes, new: bytes, region: Region) -> bool:
    return _TAG_MARK.findall(text_of(old, region.old)) != _TAG_MARK.findall(text_of(new, region.new))
