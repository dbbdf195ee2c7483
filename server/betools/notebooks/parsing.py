"""Finds the cells of a notebook, and where each part of them lies in the file's bytes."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

_SPACE = re.compile(r"[ \t\r\n]*")
_BOM = "\xef\xbb\xbf"
_read_value = json.JSONDecoder().raw_decode


class Member(NamedTuple):
    """The offsets of a key and its value."""

    start: int
    value: int
    end: int


class Cell(NamedTuple):
    start: int
    end: int
    members: dict[str, Member]
    kind: str
    """Its `cell_type`: "code", "markdown" or "raw"."""
    source: str

    def moved(self, shift: int) -> "Cell":
        members = {key: Member(*(at + shift for at in member)) for key, member in self.members.items()}
        return self._replace(start=self.start + shift, end=self.end + shift, members=members)


class Notebook(NamedTuple):
    data: bytes
    members: dict[str, Member]
    cells: list[Cell]

    def raw(self, member: Member) -> bytes:
        return self.data[member.value : member.end]

    def value(self, members: dict[str, Member], key: str) -> Any:
        """Decode one value of the notebook or of a cell. A missing one is None."""
        return json.loads(self.raw(members[key]).decode(errors="replace")) if key in members else None


def parse_notebook(data: bytes, known: Iterable[Cell] = ()) -> Notebook | None:
    """Parse a notebook of version 4, or give None. The `known` cells are in the data, and are skipped."""
    try:
        notebook = _Scanner(data, known).notebook()
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
    return notebook if notebook.value(notebook.members, "nbformat") == 4 else None


def array_items(raw: bytes) -> list[range]:
    """Give the offsets of the items in the JSON of an array."""
    scanner, items = _Scanner(raw), []

    def read_item() -> None:
        start = scanner.position
        scanner.skip_value()
        items.append(range(start, scanner.position))

    scanner.sequence("[]", read_item)
    return items


class _Scanner:
    """Walks the outer levels of the JSON, which no parser gives offsets for. `json` reads all the values."""

    def __init__(self, data: bytes, known: Iterable[Cell] = ()) -> None:
        self._data, self._known = data, {cell.start: cell for cell in known}
        # In Latin-1 each byte is one character, so positions in the text are offsets in the file.
        self._text = data.decode("latin-1")
        self.position = len(_BOM) if self._text.startswith(_BOM) else 0
        self._cells: list[Cell] = []

    def notebook(self) -> Notebook:
        members = self._object(has_cells=True)
        if self._next() or "cells" not in members:
            raise ValueError("no notebook")
        return Notebook(self._data, members, self._cells)

    def sequence(self, brackets: str, read_item: Callable[[], None]) -> None:
        self._take(brackets[0])
        is_first = True
        while self._next() != brackets[1]:
            if not is_first:
                self._take(",")
                self._next()
            read_item()
            is_first = False
        self.position += 1

    def skip_value(self) -> object:
        value, self.position = _read_value(self._text, self.position)
        return value

    def _object(self, *, has_cells: bool = False) -> dict[str, Member]:
        members: dict[str, Member] = {}

        def read_member() -> None:
            start, key = self.position, self.skip_value()
            if not isinstance(key, str) or key in members:
                raise ValueError("no key, or a repeated one")
            self._take(":")
            self._next()
            value = self.position
            if has_cells and key == "cells":
                self.sequence("[]", self._read_cell)
            else:
                self.skip_value()
            members[key] = Member(start, value, self.position)

        self.sequence("{}", read_member)
        return members

    def _read_cell(self) -> None:
        if cell := self._known.get(self.position):
            self._cells.append(cell)
            self.position = cell.end
            return
        start, members = self.position, self._object()
        kind, source = (self._text_of(members[key]) for key in ("cell_type", "source"))
        if not re.fullmatch(r"\w+", kind):
            raise ValueError("no cell type")
        self._cells.append(Cell(start, self.position, members, kind, source))

    def _text_of(self, member: Member) -> str:
        """Read a string, or a list of strings as one."""
        value = json.loads(self._data[member.value : member.end].decode())
        if not isinstance(value, str | list):
            raise TypeError("no text")
        return value if isinstance(value, str) else "".join(value)

    def _next(self) -> str:
        """Pass over white space, and give the character after it."""
        space = _SPACE.match(self._text, self.position)
        self.position = space.end() if space else self.position
        return self._text[self.position : self.position + 1]

    def _take(self, character: str) -> None:
        if self._next() != character:
            raise ValueError(f"no {character}")
        self.position += 1
