"""Where one hunk belongs: exactly, or else with trailing white space aside. Nothing looser."""

from collections.abc import Iterator
from typing import NamedTuple

from betools.patches.lines import MOST_PLACES, Lines, trim
from betools.patches.model import Format, Line, PatchHunk


class Places(NamedTuple):
    starts: list[int]
    hunk: PatchHunk
    """As it was matched, which may be without the empty lines at its end."""
    is_loose: bool = False


def places_of(hunk: PatchHunk, lines: Lines, format: Format, after: int) -> Places:
    """Where the old lines are, from line `after` on."""
    if not hunk.old:
        return Places(_gaps(hunk, lines, format, after), hunk)
    for each in _readings(hunk, format):
        wanted = texts_of(each.old)
        if starts := _starts(each, lines, wanted, after):
            return Places(starts, each)
        if starts := _starts(each, lines.trimmed, trim(wanted), after):
            return Places(starts, each, is_loose=True)
    return Places([], hunk)


def result_at(hunk: PatchHunk, lines: Lines, start: int | None) -> int | None:
    """Where the file already reads as the hunk would leave it. `start` is where the old lines fit."""
    old, new = texts_of(hunk.old), texts_of(hunk.new)
    if not new:
        return None
    # A removal with context on one side leaves only that, which proves nothing.
    leaves_trace = any(line.sign == "+" for line in hunk.lines) or hunk.lines[0].sign == hunk.lines[-1].sign
    if start is None:
        if not leaves_trace:
            return None
        found = [hunk.new_start] if lines.fits(new, hunk.new_start) else lines.places(new)
        return found[0] if len(found) == 1 else None
    if not old:
        place = hunk.new_start if hunk.new_start is not None else start - len(new)
        return place if lines.fits(new, place) else None
    if leaves_trace and start not in (hunk.old_start, hunk.new_start) and lines.fits(new, hunk.new_start):
        # The numbered place was changed, and what still fits is its twin elsewhere.
        return hunk.new_start
    # A hunk that only adds lines at an end of its context still fits afterwards.
    around = lines.places(new, max(0, start + len(old) - len(new)), start + 1) if len(new) > len(old) else []
    return around[0] if around else None


def texts_of(lines: list[Line]) -> list[str]:
    return [line.text for line in lines]


def sought(hunk: PatchHunk, lines: Lines, after: int) -> list[int]:
    """The lines that the hunk's last `@@` may name."""
    found: list[int] = []
    for text in hunk.seek:
        if not (found := lines.headings(text, found[0] + 1 if found else after)):
            break
    return found


def _readings(hunk: PatchHunk, format: Format) -> Iterator[PatchHunk]:
    yield hunk
    if format == "envelope":
        # An empty line is context, but one that ends a chunk may only part it from the next.
        kept = list(hunk.lines)
        while kept and kept[-1] == Line(" ", ""):
            kept.pop()
        if len(kept) < len(hunk.lines) and (shorter := hunk._replace(lines=tuple(kept))).old:
            yield shorter


def _gaps(hunk: PatchHunk, lines: Lines, format: Format, after: int) -> list[int]:
    total = len(lines.texts)
    if format != "diff" or not total:
        return [total] if not hunk.seek or sought(hunk, lines, after) else []
    if hunk.old_start is None:
        return [total] if hunk.at_end else [0, total]
    return [hunk.old_start] if hunk.old_start <= total else []


def _starts(hunk: PatchHunk, lines: Lines, wanted: list[str], after: int) -> list[int]:
    headings = sought(hunk, lines, after)
    if hunk.seek and not headings:
        return []
    if hunk.at_end:
        start = len(lines.texts) - len(wanted)
        return [start] if start >= after and lines.fits(wanted, start) else []
    if hunk.old_start is not None and hunk.old_start >= after and lines.fits(wanted, hunk.old_start):
        return [hunk.old_start]
    if not headings:
        return lines.places(wanted, after)
    # The context may repeat the line that `@@` names.
    first = headings[0] if lines.fits(wanted, headings[0]) else headings[0] + 1
    starts = lines.places(wanted, first)
    if len(starts) > 1 and len(headings) <= MOST_PLACES:
        # `@@ def f():` means within f, so the same lines in a later function are no rival.
        inside = {start for each in headings for start in lines.places(wanted, each, lines.block_end(each))}
        return sorted(inside) or starts
    return starts
