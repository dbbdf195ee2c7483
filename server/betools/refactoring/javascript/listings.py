"""Takes items out of a list between commas and adds others, and removes whole statements."""

import re
from collections.abc import Collection, Sequence

from betools.refactoring.edits import Edits
from betools.refactoring.javascript.details import Listing
from betools.refactoring.project import File
from betools.structure.base.lines import line_start

_COMMA_ENDS_LINE = re.compile(rb"[ \t]*,[ \t]*(?://.*)?\r?\n")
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
    last = kept[-1]
    for item, following in zip(items, [*items[1:], None], strict=True):
        if item in kept:
            continue
        rest = _COMMA_ENDS_LINE.match(text, item.stop)
        if rest and indent_before(text, item.start) is not None:
            edits.replace(path, line_start(text, item.start), rest.end(), "")
        elif following and item.start < last.start:
            edits.replace(path, item.start, following.start, "")
        else:
            edits.replace(path, last.stop, item.stop, "")
    indent, rest = indent_before(text, last.start), _COMMA_ENDS_LINE.match(text, last.stop)
    if added and indent is not None and rest and _COMMA_ENDS_LINE.match(text, items[-1].stop):
        edits.insert(path, rest.end(), "".join(f"{indent}{each},\n" for each in added))
    elif added:
        separator = ", " if indent is None else f",\n{indent}"
        edits.insert(path, last.stop, "".join(separator + each for each in added))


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
