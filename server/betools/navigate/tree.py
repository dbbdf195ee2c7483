"""Shows a folder as a tree with file counts. A level is opened only when all above it are."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress

from betools.budget import Room
from betools.errors import TooLargeError
from betools.fs.repositories import join
from betools.locate.scope import Scope
from betools.messages import say
from betools.navigate.pages import Page
from betools.results.reading import ReadResult
from betools.session.session import Session
from betools.text.sequences import common_ends

TREE_LINES = 150
_WARNING_LINES = 3
_ROW_CHARACTERS = 90
_TOP_FILE_ROWS = 8
"""The top folder's files get this many rows before anything deeper is opened, and then all that is left."""
_INNER_FILE_ROWS = 3
_INDENT = "  "


class _Folder:
    def __init__(self, label: str, name: str, depth: int) -> None:
        self.label, self.depth = label, depth
        self.name = name
        """The name under which it can be read."""
        self.files: list[str] = []
        self.folders: dict[str, _Folder] = {}
        self.count = 0
        self.is_open = False
        """Whether each of its folders has a row of its own."""
        self.rows: list[str] = []
        """The rows that name what else it holds, several to a row."""
        self.unnamed: list[str] = []
        """The entries for which those rows had no room."""

    def add(self, parts: list[str]) -> None:
        folder = self
        for part in parts[:-1]:
            folder.count += 1
            if part not in folder.folders:
                folder.folders[part] = _Folder(f"{part}/", f"{folder.name}{part}/", 0)
            folder = folder.folders[part]
        folder.count += 1
        folder.files.append(parts[-1])

    def settle_folders(self) -> list["_Folder"]:
        """Give its folders their depth. One that holds nothing but another is joined with it, as `a/b/`."""
        for key, folder in self.folders.items():
            while not folder.files and len(folder.folders) == 1:
                (inner,) = folder.folders.values()
                inner.label, folder = folder.label + inner.label, inner
            folder.depth = self.depth + 1
            self.folders[key] = folder
        return list(self.folders.values())

    @property
    def title(self) -> str:
        return f"{_spelled(self.label)} ({self.count or '?'})"


def tree_page(session: Session, scope: Scope) -> Page:
    name = scope.folder.name.replace(os.sep, "/").rstrip("/") + "/"
    top, warnings = _Folder(name, name, 0), []
    prefix = join(scope.folder.path, "")
    try:
        for entry in scope.entries():
            top.add(entry.path.removeprefix(prefix).replace(os.sep, "/").split("/"))
    except TooLargeError:
        warnings.append(say("tree.uncounted", folder=_add_unvisited(session, scope, top)))
    scope.report()

    def show(room: Room) -> ReadResult:
        limited = Room(room.bytes, min(room.lines, TREE_LINES - _WARNING_LINES))
        first_row = say("tree.top", folder=_spelled(name), count=top.count)
        limited.take(first_row)
        if example := _lay_out(top, limited):
            warnings.append(
                say("tree.more", example=example.removeprefix("./") if "*" not in example else example)
            )
        content = "\n".join([first_row, *_rows_under(top)])
        room.take(content)
        return ReadResult(file=scope.name, total=top.count, content=content, warnings=warnings)

    return Page(min(top.count, TREE_LINES) * _ROW_CHARACTERS // 2, show)


def _add_unvisited(session: Session, scope: Scope, top: _Folder) -> str:
    """Name the top entries that a walk did not reach before its limit. Returns where it stopped."""
    last = max([*(each.label for each in top.folders.values()), *top.files], default="")
    with suppress(OSError):
        for name, kind in sorted(session.fs.list_folder(scope.folder.path).items()):
            is_folder = kind == "folder"
            is_hidden = session.privacy.hides(join(scope.folder.path, name), is_folder=is_folder)
            if is_folder and f"{name}/" > last and not is_hidden and name != ".git":
                top.folders[name] = _Folder(f"{name}/", f"{top.name}{name}/", 0)
            elif not is_folder and name > last and not is_hidden:
                top.files.append(name)
    return top.name + last


def _lay_out(top: _Folder, room: Room) -> str:
    """Decide what is shown. Returns an address that shows more, or nothing if all is shown."""
    level = top.settle_folders()
    file_rows = min(_TOP_FILE_ROWS, room.lines // 4 + 1)
    if not _open(top, file_rows, room):
        _pack(top, room.lines, room)
        level = []
    opened = [top]
    closed: list[_Folder] = []
    while level and not closed:
        below = []
        # Large folders come first, and hidden ones last.
        for folder in sorted(level, key=lambda each: ("/." in each.name[len(top.name) - 1 :], -each.count)):
            inner = folder.settle_folders()
            if folder.count and _open(folder, 1, room):
                opened.append(folder)
                below += inner
            else:
                _pack(folder, _INNER_FILE_ROWS, room)
                closed.append(folder)
        level = below
    for folder in opened:
        if folder.unnamed:
            _pack(folder, len(folder.rows) + room.lines if folder is top else _INNER_FILE_ROWS, room)
    for folder in closed:
        # The packages of a monorepo may be too many for a row each, and are still what is asked about.
        if folder.unnamed and folder.count * 2 > top.count:
            _pack(folder, len(folder.rows) + room.lines, room)
    if closed:
        return closed[0].name
    cut = next((folder for folder in opened if folder.unnamed), None)
    if cut is top:
        return _glob_for(top)
    return cut.name if cut else ""


def _glob_for(top: _Folder) -> str:
    """Make a glob for the entries that start like the first unnamed one, and not like the last named one."""
    entries, first = _packed_entries(top), top.unnamed[0]
    before = entries[entries.index(first) - 1] if first != entries[0] else ""
    name = first.rpartition("/ (")[0] or first
    start = name[: common_ends(before, name)[0] + 1].strip('"')
    return f"{top.name}{start}*" + ("/" if name != first else "")


def _open(folder: _Folder, file_rows: int, room: Room) -> bool:
    """Give a row to each folder in it, and some to its files, if they all fit."""
    folder.is_open = True
    rows, unnamed = _packed(folder, file_rows)
    titles = [_INDENT * each.depth + each.title for each in folder.folders.values()]
    folder.is_open = room.take("\n".join([*titles, *rows]))
    if folder.is_open:
        folder.rows, folder.unnamed = rows, unnamed
    return folder.is_open


def _pack(folder: _Folder, most_rows: int, room: Room) -> None:
    """Give the folder's packed entries more rows: as many as fit, up to `most_rows`."""
    room.bytes += sum(len(row.encode(errors="replace")) + 1 for row in folder.rows)
    room.lines += len(folder.rows)
    for count in range(min(most_rows, room.lines, room.bytes // (_ROW_CHARACTERS // 2) + 1), -1, -1):
        folder.rows, folder.unnamed = _packed(folder, count)
        if not folder.rows or room.take("\n".join(folder.rows)):
            return


def _packed_entries(folder: _Folder) -> list[str]:
    titles = [] if folder.is_open else [each.title for each in folder.folders.values()]
    return [*titles, *map(_spelled, folder.files)]


def _packed(folder: _Folder, most_rows: int) -> tuple[list[str], list[str]]:
    """Put several names on each row. Also returns the names that are left over."""
    entries, indent = _packed_entries(folder), _INDENT * (folder.depth + 1)
    rows: list[str] = []
    for index, entry in enumerate(entries):
        if rows and len(rows[-1]) + len(entry) < _ROW_CHARACTERS:
            rows[-1] += f", {entry}"
        elif len(rows) < most_rows:
            rows.append(indent + entry)
        else:
            if rows:
                rows[-1] += ", " + say("tree.others", count=len(entries) - index)
            return rows, entries[index:]
    return rows, []


def _rows_under(folder: _Folder) -> Iterator[str]:
    for inner in folder.folders.values() if folder.is_open else ():
        yield _INDENT * inner.depth + inner.title
        yield from _rows_under(inner)
    yield from folder.rows


def _spelled(name: str) -> str:
    """Quote a name that could be taken for two names, or for two rows."""
    is_plain = name.isprintable() and ", " not in name and name == name.strip()
    return name if is_plain else json.dumps(name, ensure_ascii=False)
