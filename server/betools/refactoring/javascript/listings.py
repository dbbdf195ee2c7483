"""Takes items out of a list between commas and adds others, and removes whole statements."""

import re
from collections.abc import Collection, Sequence

from betools.refactoring.edits import Edits
from betools.refactoring.javascript.details import Listing
from betools.refactoring.project import File
from betools.structure.base.lines import line_start

_COMMA = re.compile(rb"\s*,")
_ITEM_ENDS_LINE = re.compile(rb"[ \t]*,?[ \t]*(?://.*)?\r?\n")
_LINE_ENDS = re.compile(rb"[ \t]*(?://.*)?(?:\r?\n|\Z)")
_ABOUT_NEXT_LINE = re.compile(rb"[ \t]*// *(?:eslint-disable-next-line|@ts-ignore|@ts-expect-error).*\n")


def edit_listing(
    edits: Edits, file: File, listing: Listing, dropped: Collection[range], added: Sequence[str] = ()
) -> None:
    """Change a list in the layout that it has. Only a list in braces may lose all its items."""
    text, path, items = file.text, file.path, listing.items
    kept = [each for each in items if each not in dropped]
    if not kept:
        inner = f" {', '.join(added)} " if added else ""
        edits.replace(path, listing.extent.start + 1, listing.extent.stop - 1, inner)
        return
    last, end = kept[-1], _end_of_item_line(text, kept[-1])
    for item, following in zip(items, [*items[1:], None], strict=True):
        if item in kept:
            continue
        if line_end := _end_of_item_line(text, item):
            edits.replace(path, line_start(text, item.start), line_end, "")
        elif following and item.start < last.start:
            edits.replace(path, item.start, following.start, "")
        else:
            edits.replace(path, last.stop, item.stop, "")
    comma, has_closing_comma = _COMMA.match(text, last.stop), _COMMA.match(text, items[-1].stop)
    if added and end:
        indent = indent_before(text, last.start)
        lines = ",\n".join(f"{indent}{each}" for each in added)
        edits.insert(path, last.stop, "" if comma else ",")
        edits.insert(path, end, lines + (",\n" if has_closing_comma else "\n"))
        return
    edits.insert(path, last.stop, "".join(f", {each}" for each in added))
    if comma and not has_closing_comma:
        edits.replace(path, comma.end() - 1, comma.end(), "")


def _end_of_item_line(text: bytes, item: range) -> int | None:
    """Give the start of the line after an item, if the item has its lines to itself."""
    rest = _ITEM_ENDS_LINE.match(text, item.stop)
    return rest.end() if rest and indent_before(text, item.start) is not None else None


def remove_statement(edits: Edits, file: File, statement: range) -> None:
    """Remove a statement, with its lines if it has them to itself."""
    text = file.text
    end = end_of_lines(text, statement)
    if end is None:
        spaces = re.compile(rb"[ \t]*").match(text, statement.stop)
        edits.replace(file.path, statement.start, spaces.end() if spaces else statement.stop, "")
        return
    start = line_start(text, statement.start)
    above = line_start(text, start - 1) if start else start
    edits.remove_lines(
        file.path, range(above if _ABOUT_NEXT_LINE.fullmatch(text, above, start) else start, end)
    )


def end_of_lines(text: bytes, statement: range) -> int | None:
    """Give the start of the line after a statement, if the statement has its lines to itself."""
    rest = _LINE_ENDS.match(text, statement.stop)
    return rest.end() if rest and indent_before(text, statement.start) is not None else None


def indent_before(text: bytes, offset: int) -> str | None:
    """Give the indentation before an offset, or None if code stands there."""
    before = text[line_start(text, offset) : offset]
    return None if before.strip() else before.decode()
