"""A file's lines while a patch changes them, and which of them are still the file's own."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from betools.patches.lines import Lines, trim
from betools.patches.model import FilePatch, Line, PatchHunk
from betools.patches.placing import Places, places_of, result_at, texts_of
from betools.patches.refusals import Refusal, Refusals
from betools.text.document import Document, Span
from betools.text.git_diff import blob_id

_BOM = "\ufeff"


class Rewritten(NamedTuple):
    """Lines of the document, and the exact bytes that take their place."""

    span: Span
    data: bytes


class _Row(NamedTuple):
    text: str
    ending: str
    origin: int | None = None
    """Its line in the document, while it is unchanged."""


class _Run(NamedTuple):
    """Adjacent `-` and `+` lines of a hunk, placed."""

    span: Span
    rows: list[_Row]


class _Placed(NamedTuple):
    hunk: PatchHunk
    start: int
    runs: list[_Run]


class Draft:
    def __init__(self, name: str, document: Document) -> None:
        self.document = document
        self.is_loose = False
        """Whether some hunk fitted only with trailing white space aside."""
        self.has_bom = bool(document.codec.bom)
        *whole, last = document.text(Span(0, document.total)).split("\n")
        self._rows = [
            _Row(text[:-1], "\r\n", index) if text.endswith("\r") else _Row(text, "\n", index)
            for index, text in enumerate(whole)
        ]
        if last:
            self._rows.append(_Row(last, "", len(whole)))
        self._original = Lines([row.text for row in self._rows])
        self._refusals = Refusals(name, self._original)

    @property
    def data(self) -> bytes:
        return self.document.codec.encode(_BOM if self.has_bom else "") + self._encoded(self._rows)

    def changes(self) -> Iterator[Rewritten]:
        """From the document to the draft, its BOM aside."""
        line = 0
        added: list[_Row] = []
        for row in [*self._rows, _Row("", "", self.document.total)]:
            if row.origin is None:
                added.append(row)
                continue
            if added or row.origin > line:
                yield Rewritten(Span(line, row.origin), self._encoded(added))
            line, added = row.origin + 1, []

    def has_blob(self, start: str) -> bool:
        return bool(start.strip("0")) and has_blob(self.data, start)

    def check_whole(self, hunk: PatchHunk) -> Refusal | None:
        """For a deletion, whose hunk must be all of the file."""
        wanted = [line.text.removeprefix(_BOM) for line in hunk.old]
        found = [row.text.removeprefix(_BOM) for row in self._rows] or [""] * self.has_bom
        if trim(wanted) == trim(found):
            self.is_loose = self.is_loose or wanted != found
            return None
        return self._refusals.not_whole(hunk)

    def apply(self, patch: FilePatch) -> list[Refusal | None]:
        """Applies the hunks that fit the lines as they are now, and says why each other one does not."""
        if patch.old_blob != patch.new_blob and self.has_blob(patch.new_blob):
            return [self._refusals.applied(None) for _ in patch.hunks]
        is_certain = self.has_blob(patch.old_blob)
        # To git a BOM is part of the first line.
        first_lines = [line.text for hunk in patch.hunks for line in hunk.old[:1]]
        spells_bom = self.has_bom and any(text.startswith(_BOM) for text in first_lines)
        rows = self._rows
        if spells_bom:
            first = rows[0] if rows else _Row("", "")
            rows = [first._replace(text=_BOM + first.text), *rows[1:]]
        lines = Lines([row.text for row in rows])

        outcomes = list(self._place(patch, rows, lines, is_certain))
        placed = [each for each in outcomes if isinstance(each, _Placed) and each.runs]
        runs = sorted((run for each in placed for run in each.runs), key=lambda run: run.span)
        new_rows = _spliced(rows, runs, is_terminated=_ends_in_newline([each.hunk for each in placed], rows))
        # One hunk that is surely new shows that the others only repeat lines of the file.
        is_applied = not is_certain and (
            all(result_at(each.hunk, lines, each.start) is not None for each in placed)
            or _read_alike(new_rows, rows, runs[0].span.start)
        )
        if is_applied:
            outcomes = [
                self._refusals.applied(None) if isinstance(each, _Placed) and each.runs else each
                for each in outcomes
            ]
        elif placed:
            self._take(new_rows, spells_bom)
        return [each if isinstance(each, Refusal) else None for each in outcomes]

    def _place(
        self, patch: FilePatch, rows: list[_Row], lines: Lines, is_certain: bool
    ) -> Iterator[_Placed | Refusal]:
        taken: set[int] = set()
        after = 0
        for hunk in patch.hunks:
            places = places_of(hunk, lines, patch.format, after)
            if len(places.starts) != 1:
                yield self._refusal(places, lines)
                continue
            hunk, start = places.hunk, places.starts[0]
            keeps_endings = patch.format == "diff" and _spells_endings(hunk, rows, start, is_certain)
            runs = _runs(hunk, rows, start, keeps_endings)
            # Outside a diff, a hunk with no old lines appends, and any number of them may.
            if hunk.old or patch.format == "diff":
                claims = {claim for run in runs for claim in _claims(run.span)}
                if not taken.isdisjoint(claims):
                    yield self._refusals.overlapping()
                    continue
                taken |= claims
                after = start + len(hunk.old) if patch.format == "envelope" else 0
            self.is_loose = self.is_loose or places.is_loose
            yield _Placed(hunk, start, runs)

    def _take(self, rows: list[_Row], spells_bom: bool) -> None:
        codec = self.document.codec
        starts_with_bom = bool(rows) and rows[0].text.startswith(_BOM) and codec.name.startswith("utf-")
        self.has_bom = starts_with_bom or (self.has_bom and not spells_bom)
        if starts_with_bom:
            rows[0] = _Row(rows[0].text[1:], rows[0].ending)
        if spells_bom:
            # The first line takes its BOM along if lines are put before it.
            rows = [row._replace(origin=None) if row.origin == 0 else row for row in rows]
        self._rows = rows if not rows or rows[-1].text or rows[-1].ending else rows[:-1]

    def _refusal(self, places: Places, lines: Lines) -> Refusal:
        hunk = places.hunk
        if (
            hunk.new_start is not None
            and len(hunk.new) > 1
            and lines.fits(texts_of(hunk.new), hunk.new_start)
        ):
            return self._refusals.applied(self._line_before_patch(hunk.new_start))
        if places.starts:
            return self._refusals.ambiguous(hunk, [self._line_before_patch(each) for each in places.starts])
        old = texts_of(hunk.old)
        if old and not self._original.places(old) and (line := result_at(hunk, lines, None)) is not None:
            return self._refusals.applied(self._line_before_patch(line))
        return self._refusals.missing(hunk)

    def _line_before_patch(self, line: int) -> int:
        origins = (self._rows[index].origin for index in range(min(line, len(self._rows) - 1), -1, -1))
        return next((origin for origin in origins if origin is not None), 0)

    def _encoded(self, rows: list[_Row]) -> bytes:
        return self.document.codec.encode(_joined(rows))


def has_blob(data: bytes, start: str) -> bool:
    """Whether git's hash of the content starts so."""
    return any(blob_id(data, kind).startswith(start) for kind in ("sha1", "sha256"))


def _joined(rows: list[_Row]) -> str:
    return "".join(row.text + row.ending for row in rows)


def _read_alike(new: list[_Row], old: list[_Row], first_change: int) -> bool:
    lines = range(max(0, first_change - 1), len(old))
    return len(new) == len(old) and all(new[line][:2] == old[line][:2] for line in lines)


def _spells_endings(hunk: PatchHunk, rows: list[_Row], start: int, is_certain: bool) -> bool:
    """Git's hunks have the file's true line endings. A model's have LF whatever the file has."""
    old = hunk.old
    pairs = zip(old, rows[start : start + len(old)], strict=True)
    agreements = [line.ending == row.ending for line, row in pairs if line.ending]
    return all(agreements) if agreements else is_certain or any(line.ending == "\r\n" for line in hunk.lines)


def _runs(hunk: PatchHunk, rows: list[_Row], start: int, keeps_own: bool) -> list[_Run]:
    """New lines end as the lines in their place do, unless they keep their own endings."""
    runs, position = [], start
    for is_context, group in groupby(hunk.lines, key=lambda line: line.sign == " "):
        lines = list(group)
        added = [line for line in lines if line.sign == "+"]
        end = position + len(lines) - len(added)
        if not is_context:
            first = position if end > position else position - 1
            new = [
                _Row(line.text, _ending(line, rows, min(first + index, end - 1), keeps_own))
                for index, line in enumerate(added)
            ]
            runs.append(_Run(Span(position, end), new))
        position = end
    return runs


def _ending(line: Line, rows: list[_Row], neighbour: int, keeps_own: bool) -> str:
    if keeps_own and line.ending:
        return line.ending
    return _ending_near(rows, neighbour) or line.ending or "\n"


def _ending_near(rows: list[_Row], line: int) -> str:
    line = max(0, min(line, len(rows) - 1))
    return next((row.ending for row in reversed(rows[max(0, line - 1) : line + 1]) if row.ending), "")


def _claims(span: Span) -> range:
    """The odd numbers are lines, and the even ones the gaps between them."""
    return range(2 * span.start + 1, 2 * span.end) or range(2 * span.start, 2 * span.start + 1)


def _ends_in_newline(hunks: list[PatchHunk], rows: list[_Row]) -> bool:
    """As the file did, unless a diff says otherwise."""
    for hunk in hunks:
        if any(not line.ending for line in hunk.lines):
            return not hunk.new or bool(hunk.new[-1].ending)
    return not rows or bool(rows[-1].ending)


def _spliced(rows: list[_Row], runs: list[_Run], *, is_terminated: bool) -> list[_Row]:
    old = rows
    if rows and not rows[-1].ending:
        old = [*rows[:-1], _Row(rows[-1].text, _ending_near(rows, len(rows)) or "\n")]
    new, position = [], 0
    for span, added in runs:
        new += old[position : span.start]
        new += added
        position = span.end
    new += old[position:]
    # A blank last line exists only through its newline.
    if new and not is_terminated and new[-1].text:
        is_as_before = old is not rows and new[-1] is old[-1]
        new[-1] = rows[-1] if is_as_before else _Row(new[-1].text, "")
    return new
