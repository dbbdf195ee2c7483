"""A change as people and `patch` read it."""

from collections.abc import Iterable, Iterator

from betools.text.change import Change, Hunk
from betools.text.differences import differences, lines_with_endings
from betools.text.document import Document, Span
from betools.text.listing import numbered

_CONTEXT = 3
_MOST_LINES_SHOWN = 40
_SHOWN_CHARACTERS = 200
_GLIMPSES = 3
_GLIMPSE_CHARACTERS = 48


def plain_diff(change: Change) -> str:
    """List removed lines under their old numbers, and added ones under their new. Long blocks are cut."""
    before, after = change.before, change.after
    rows: list[str] = []
    for old, new, _ in change.hunks:
        removed, added = before.lines(old), after.lines(new)
        for block in differences(removed, added):
            rows += _signed("-", removed, block.old, old.start)
            rows += _signed("+", added, block.new, new.start)
            if len(rows) > 10 * _MOST_LINES_SHOWN:
                return "\n".join([*rows, "…"])
    return "\n".join(rows)


def glimpse_of_removed(change: Change) -> str:
    """Show how the first replaced ranges began, which is enough to notice a wrong number."""
    rows = []
    for old in [hunk.old for hunk in change.hunks if hunk.old.start < hunk.old.end][:_GLIMPSES]:
        line = change.before.lines(Span(old.start, old.start + 1))[0].strip()
        ending = "…" if len(line) > _GLIMPSE_CHARACTERS or old.end - old.start > 1 else ""
        rows.append(f"-{old.start + 1}\t{line[:_GLIMPSE_CHARACTERS]}{ending}")
    return "\n".join(rows)


def unified_diff(change: Change, name: str) -> list[str]:
    """Give a unified diff as a list of its hunks. The first has the header too."""
    # A tab ends the name, so that `patch` reads one with spaces whole.
    label = f"{name}\t" if " " in name else name
    old, new = (label if side.exists else "/dev/null" for side in (change.before, change.after))
    hunks = list(unified_hunks(change.before, change.after, change.hunks))
    return [f"--- {old}\n+++ {new}\n{hunks[0]}", *hunks[1:]] if hunks else []


def unified_hunks(before: Document, after: Document, hunks: Iterable[Hunk]) -> Iterator[str]:
    for old, new in _with_context(hunks, before.total):
        removed, added = exact_lines(before, old), exact_lines(after, new)
        # `patch` takes uneven context to mean that the hunk touches an end of the file, so among
        # identical lines the difference must not slide into the context.
        above = _CONTEXT if old.start > 0 else 0
        below = _CONTEXT if old.end < before.total else 0
        blocks = differences(
            removed[above : len(removed) - below], added[above : len(added) - below], above, above
        )
        if not blocks:
            continue
        first = max(0, blocks[0].old.start - _CONTEXT)
        spare = max(0, len(removed) - blocks[-1].old.end - _CONTEXT)
        old = Span(old.start + first, old.start + len(removed) - spare)
        new = Span(new.start + first, new.start + len(added) - spare)
        rows = [f"@@ -{_extent(old)} +{_extent(new)} @@\n"]
        position = first
        for block in blocks:
            rows += _marked(" ", removed[position : block.old.start])
            rows += _marked("-", removed[block.old.start : block.old.end])
            rows += _marked("+", added[block.new.start : block.new.end])
            position = block.old.end
        rows += _marked(" ", removed[position : len(removed) - spare])
        yield "".join(rows)


def exact_lines(document: Document, span: Span) -> list[str]:
    """Give the lines with their endings, and the first with the BOM."""
    start = document.offset(span.start) if span.start else 0
    return lines_with_endings(document.codec.show(document.data[start : document.offset(span.end)]))


def _signed(sign: str, lines: list[str], block: Span, shift: int) -> Iterator[str]:
    def rows(start: int, end: int) -> Iterator[str]:
        return (
            sign + numbered(shift + index, lines[index], _SHOWN_CHARACTERS) for index in range(start, end)
        )

    if block.end - block.start <= _MOST_LINES_SHOWN:
        yield from rows(block.start, block.end)
    else:
        yield from rows(block.start, block.start + _CONTEXT)
        yield sign + "…"
        yield from rows(block.end - _CONTEXT, block.end)


def _with_context(hunks: Iterable[Hunk], total: int) -> list[tuple[Span, Span]]:
    """Widen the changes by their context, and join those that then overlap."""
    # One more than is shown, because the line above changes too when a final newline moves.
    reach = _CONTEXT + 1
    windows: list[tuple[Span, Span]] = []
    for old, new, _ in hunks:
        above, below = min(reach, old.start), min(reach, total - old.end)
        starts = old.start - above, new.start - above
        if windows and starts[0] <= windows[-1][0].end:
            joined = windows.pop()
            starts = joined[0].start, joined[1].start
        windows.append((Span(starts[0], old.end + below), Span(starts[1], new.end + below)))
    return windows


def _extent(span: Span) -> str:
    count = span.end - span.start
    return f"{span.start + 1 if count else span.start},{count}"


def _marked(mark: str, lines: list[str]) -> list[str]:
    return [
        mark + line + ("" if line.endswith("\n") else "\n\\ No newline at end of file\n") for line in lines
    ]
