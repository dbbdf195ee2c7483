"""Reports the mentions that a refactoring left, each with a view in which its line counts as shown."""

from betools.budget import Room
from betools.errors import EditError
from betools.limits import LINE_CHARACTERS
from betools.messages import say
from betools.refactoring.edits import Edits
from betools.results.refactoring import LeftLine
from betools.session.files import FileName, Source, as_text
from betools.session.session import Session
from betools.structure.languages import is_never_checked
from betools.text.codec import wide_encoding_of
from betools.text.document import Span
from betools.text.listing import clipped

_FIELDS = 70 * " "
"""Stands for an entry's other fields when its size is counted."""


def left_lines(edits: Edits, *, preview: bool) -> list[LeftLine]:
    """List the lines as they are now. Where a reply cannot hold them all, code comes before documents."""
    project, session = edits.project, edits.project.session
    room = session.budget.changes()
    # The changed files need room too.
    room = Room(room.bytes // 2, room.lines // 2)
    listed: list[LeftLine] = []
    unlisted = 0
    for path in sorted({*edits.paths, *edits.left_lines}, key=lambda path: (is_never_checked(path), path)):
        if path in edits.left_lines:
            lines = edits.left_lines[path]
        elif preview:
            document = project.file_or_new(path).document
            lines = {document.line_at(len(document.codec.bom) + at) for at in edits.left.get(path, ())}
        else:
            lines = set(edits.result(path).left)
        if lines:
            name = project.name_of(path if preview else edits.new_path(path))
            entries = _entries(session, name, sorted(lines), room)
            listed += entries
            unlisted += len(lines) - len(entries)
    if unlisted:
        session.warn(say("refactor.more_left", count=unlisted))
    return sorted(listed, key=lambda each: (each.file, each.line))


def _entries(session: Session, name: FileName, lines: list[int], room: Room) -> list[LeftLine]:
    try:
        with session.fs.lock([name.path]):
            document = session.files.read(name)
            document = as_text(document, name.name, wide_encoding_of(document.data))
            texts = {}
            for line in (line for line in lines if line < document.total):
                text = clipped(document.lines(Span(line, line + 1))[0], LINE_CHARACTERS)
                if not room.take(name.name + _FIELDS + text):
                    break
                texts[line] = text
            if not texts:
                return []
            view = session.view_of(Source(name.path, document), [Span(line, line + 1) for line in texts])
    except EditError:
        # The edit has been made, so a file that another program has just spoiled must not fail the call.
        return []
    return [LeftLine(name.name, line + 1, text, view) for line, text in texts.items()]
