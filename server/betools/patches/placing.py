"""Finds where hunks belong in a document: exactly, or else with trailing white space aside."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Literal, NamedTuple

from betools.patches.model import FilePatch, Format, Line, PatchHunk
from betools.text.document import Span
from betools.text.indentation import leading_space
from betools.text.line_search import LineSearch, Trim

MOST_PLACES = 8
"""How many places are named when a hunk fits several."""


class Placed(NamedTuple):
    hunk: PatchHunk
    """The hunk as it was matched, which may be without the empty lines at its end."""
    start: int
    is_loose: bool = False


class Missed(NamedTuple):
    reason: Literal["absent", "ambiguous", "applied", "no_heading", "no_context"]
    starts: Sequence[int] = ()
    """The first few places of an ambiguous hunk."""


class Placer:
    def __init__(self, search: LineSearch, definition_end: Callable[[int], int | None]) -> None:
        """Take `definition_end`, which gives the end of the definition that a line opens, or else None."""
        self._search, self._total = search, search.total
        self._scope_end = cache(lambda heading: definition_end(heading) or self._total)
        self._block_end = cache(self._end_by_indentation)

    def place(self, part: FilePatch, *, is_certain: bool) -> list[Placed | Missed]:
        """Place each hunk of a part. `is_certain` says that it was made from this very content."""
        outcomes: list[Placed | Missed] = []
        after = 0
        for hunk in part.hunks:
            outcomes.append(outcome := self._place(hunk, part.format, after))
            if part.format == "envelope" and isinstance(outcome, Placed) and (hunk.old or hunk.headings):
                after = outcome.start + len(outcome.hunk.old)
        # One hunk that is surely new shows that the others only repeat lines of the file.
        placed = [each for each in outcomes if isinstance(each, Placed) and each.hunk.texts("+-")]
        if placed and not is_certain and all(self._is_applied(each.hunk, each.start) for each in placed):
            return [Missed("applied") if isinstance(each, Placed) else each for each in outcomes]
        return outcomes

    def _place(self, hunk: PatchHunk, format: Format, after: int) -> Placed | Missed:
        # A second chunk in one definition may repeat its heading.
        headings = self._headings(hunk.headings, after) or self._headings(hunk.headings, 0)
        # In a diff, the text after `@@` may be a mere remark.
        if hunk.headings and not headings and format == "envelope":
            return Missed("no_heading")
        starts: list[int] = []
        for reading, trim in _readings(hunk, format):
            starts = (
                self._starts(reading, trim, headings, after)
                if hunk.old
                else self._gaps(hunk, format, headings)
            )
            if len(starts) == 1:
                return Placed(reading, starts[0], is_loose=trim is not str)
            if starts:
                break
        if len(hunk.new) > 1 and self._search.fits(hunk.new, hunk.new_start):
            return Missed("applied")
        if starts:
            return Missed("ambiguous", starts)
        is_gone = bool(hunk.old) and not _first_few(self._search.places(hunk.old))
        return Missed("applied" if is_gone and self._is_applied(hunk, None) else "absent")

    def _gaps(self, hunk: PatchHunk, format: Format, headings: list[int]) -> list[int]:
        """List the places for a hunk that has only new lines."""
        if hunk.at_end or not self._total:
            return [self._total]
        if hunk.old_start is not None:
            return [hunk.old_start] if hunk.old_start <= self._total else []
        return [line + 1 for line in headings] or ([0, self._total] if format == "diff" else [self._total])

    def _starts(self, hunk: PatchHunk, trim: Trim, headings: list[int], after: int) -> list[int]:
        search, wanted = self._search, hunk.old
        named = self._total - len(wanted) if hunk.at_end else hunk.old_start
        if headings:
            within = Span(max(after, named or 0) if hunk.at_end else after, self._total)
            starts = _first_few(self._under(headings, self._scope_end, wanted, trim, within))
            # Where the language does not tell, the indentation still settles a tie.
            nearer = self._under(headings, self._block_end, wanted, trim, within)
            is_untold = any(self._scope_end(line) == self._total for line in headings[:1])
            return _first_few(nearer) or starts if len(starts) > 1 and is_untold else starts
        if named is not None and named >= after and search.fits(wanted, named, trim):
            return [named]
        return [] if hunk.at_end else _first_few(search.places(wanted, trim, Span(after, self._total)))

    def _headings(self, texts: tuple[str, ...], after: int) -> list[int]:
        """List the lines that the last `@@` may name, each of which lies under the one before."""
        found: list[int] = []
        for text in texts:
            within = Span(found[0] + 1 if found else after, self._total)
            # Models often leave out the indentation.
            exact, stripped = (
                self._under(found, self._scope_end, [text], trim, within)
                if found
                else self._search.places([text], trim, within)
                for trim in (str, str.strip)
            )
            if not (found := list(exact) or list(stripped)):
                break
        return found

    def _under(
        self, headings: list[int], end_of: Callable[[int], int], wanted: list[str], trim: Trim, within: Span
    ) -> Iterator[int]:
        """Yield the places that begin under one of the headings, or that quote it."""
        reach = len(wanted) - 1
        span = Span(max(within.start, headings[0] - reach), end_of(headings[-1]))
        for start in self._search.places(wanted, trim, span):
            if start < end_of(headings[bisect_right(headings, start + reach) - 1]):
                yield start

    def _end_by_indentation(self, heading: int) -> int:
        """Find the first later line that is not indented more, apart from the rest of a signature."""
        depth = len(leading_space(self._search.lines(heading, heading + 1)[0]))
        for number in range(heading + 1, self._total):
            [line] = self._search.lines(number, number + 1)
            if line.strip() and len(leading_space(line)) <= depth and line.lstrip()[0] not in "){":
                return number
        return self._total

    def _is_applied(self, hunk: PatchHunk, start: int | None) -> bool:
        """Tell whether the file already reads as the hunk would leave it. Its old lines fit at `start`."""
        search, old, new = self._search, hunk.old, hunk.new
        if not new:
            return False
        # A removal with context on one side leaves only that context, which proves nothing.
        leaves_trace = bool(hunk.texts("+")) or hunk.lines[0].sign == hunk.lines[-1].sign
        is_at_its_number = leaves_trace and search.fits(new, hunk.new_start)
        if start is None:
            return is_at_its_number or (leaves_trace and len(_first_few(search.places(new))) == 1)
        if not old and hunk.headings:
            return search.fits(new, start)
        if not old:
            return is_at_its_number if hunk.new_start is not None else search.fits(new, start - len(new))
        if is_at_its_number and start not in (hunk.old_start, hunk.new_start):
            # The numbered place was changed, and what still fits is its twin elsewhere.
            return True
        # A hunk that only adds lines at an end of its context still fits afterwards.
        around = search.lines(max(0, start + len(old) - len(new)), start + len(new))
        return len(new) > len(old) and "\n".join(["", *new, ""]) in "\n".join(["", *around, ""])


def _readings(hunk: PatchHunk, format: Format) -> list[tuple[PatchHunk, Trim]]:
    """List the ways to match a hunk, the strictest first."""
    kept = list(hunk.lines)
    # An empty line is context, but one that ends a chunk may only part it from the next.
    while format == "envelope" and kept and kept[-1] == Line(" ", ""):
        kept.pop()
    shorter = hunk._replace(lines=tuple(kept))
    hunks = [hunk, shorter] if shorter != hunk and shorter.old else [hunk]
    trims: tuple[Trim, ...] = (str, str.rstrip)
    return [(each, trim) for each in hunks for trim in trims]


def _first_few(places: Iterator[int]) -> list[int]:
    return list(islice(places, MOST_PLACES + 1))
