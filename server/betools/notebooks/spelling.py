"""Spells new cells and sources in JSON, in the style of the notebook that they go into."""

import json
import os
import re
from functools import cached_property

from betools.notebooks.parsing import Cell, Notebook, array_items
from betools.text.differences import lines_with_endings

Members = dict[str, bytes]
"""The JSON of each value of a cell, by its key."""

_FIRST_MINOR_WITH_IDS = 5
_ESCAPED_NON_ASCII = re.compile(rb"\\u(?<!\\\\u)(?!00[0-7])")
"""It starts with plain text, which `re` finds many times faster among megabytes of plots."""
_LINE_OF_A_STRING = re.compile(rb"(?:[^\\]|\\[^n])*+\\n|(?:[^\\]|\\[^n])++", re.DOTALL)
_CELL_DEPTH = 2


class Speller:
    def __init__(self, notebook: Notebook) -> None:
        self._notebook = notebook
        data = notebook.data
        first, second = list(notebook.members.values())[:2]
        lead = data[data.index(b"{") + 1 : first.start]
        self._indent = lead.lstrip(b"\r\n") if b"\n" in lead else b""
        self._newline = b"" if b"\n" not in lead else b"\r\n" if b"\r" in lead else b"\n"
        self._colon = data[data.rindex(b'"', 0, first.value) + 1 : first.value]
        self._comma = b"," if self._newline else data[first.end : second.start]

    @property
    def between_cells(self) -> bytes:
        cells = self._notebook.cells
        if len(cells) > 1:
            return self._notebook.data[cells[0].end : cells[1].start]
        return self._comma + self._break(_CELL_DEPTH)

    def all_cells(self, cells: list[bytes]) -> bytes:
        return self._enclosed(b"[]", cells, _CELL_DEPTH - 1)

    def cell(self, members: Members, kind: str) -> bytes:
        """Spell a cell from the members that it keeps, with just the others that its kind needs."""
        members = members | {"cell_type": self.value(kind), "metadata": members.get("metadata", b"{}")}
        if kind == "code":
            members = {"execution_count": b"null", "outputs": b"[]"} | members
            members.pop("attachments", None)
        else:
            members = {key: raw for key, raw in members.items() if key not in ("execution_count", "outputs")}
        if not self._has_ids:
            members.pop("id", None)
        elif "id" not in members:
            members["id"] = self.value(os.urandom(4).hex())
        order = self._key_order
        keys = sorted(members, key=lambda key: (order.index(key) if key in order else len(order), key))
        return self._enclosed(
            b"{}", [self.value(key) + self._colon + members[key] for key in keys], _CELL_DEPTH
        )

    def source(self, text: str, old: Cell | None) -> bytes:
        """Spell a cell's source. Lines that the old one had keep their very bytes."""
        raw = self._notebook.raw(old.members["source"]) if old else b""
        if raw.startswith(b'"') or (not old and self._has_plain_strings):
            return self._as_string(text, raw)
        items = array_items(raw, range(len(raw))) if raw else []
        spelled = self._as_items(text, [raw[each.start : each.stop] for each in items])
        if not items or not spelled:
            return self._enclosed(b"[]", spelled, _CELL_DEPTH + 1)
        opening, closing = raw[: items[0].start], raw[items[-1].stop :]
        if len(items) > 1:
            between = raw[items[0].stop : items[1].start]
        else:
            between = b"," + opening[1:] if b"\n" in opening else b", " if self._newline else self._comma
        return opening + between.join(spelled) + closing

    def value(self, value: object, depth: int = _CELL_DEPTH + 1) -> bytes:
        if isinstance(value, dict):
            members = [
                self.value(key) + self._colon + self.value(each, depth + 1) for key, each in value.items()
            ]
            return self._enclosed(b"{}", members, depth)
        spelled = json.dumps(value, ensure_ascii=False)
        if not spelled.isascii() and self._escapes_non_ascii:
            spelled = json.dumps(value)
        # Half of a surrogate pair can only be written as an escape.
        return spelled.encode(errors="backslashreplace")

    def _as_string(self, text: str, old: bytes) -> bytes:
        known = {json.loads(b'"%b"' % line): line for line in _LINE_OF_A_STRING.findall(old[1:-1])}
        lines = (known.get(line) or self.value(line)[1:-1] for line in lines_with_endings(text))
        return b'"%b"' % b"".join(lines)

    def _as_items(self, text: str, old: list[bytes]) -> list[bytes]:
        """Give one item for each line, unless the old source had all its lines in one."""
        if len(old) == 1 and text and "\n" in json.loads(old[0])[:-1]:
            return [self._as_string(text, old[0])]
        known = _items_by_line(old)
        items = [item for line in lines_with_endings(text) for item in known.get(line) or [self.value(line)]]
        return items + known.get("", []) if text.endswith("\n") else items

    def _enclosed(self, brackets: bytes, items: list[bytes], depth: int) -> bytes:
        if not items:
            return brackets
        inner = self._break(depth + 1)
        return brackets[:1] + inner + (self._comma + inner).join(items) + self._break(depth) + brackets[1:]

    def _break(self, depth: int) -> bytes:
        return self._newline + self._indent * depth

    @cached_property
    def _escapes_non_ascii(self) -> bool:
        data = self._notebook.data
        return data.isascii() and _ESCAPED_NON_ASCII.search(data) is not None

    @cached_property
    def _has_plain_strings(self) -> bool:
        """Tell whether most sources are strings, where Jupyter would write lists of lines."""
        data, _, cells = self._notebook
        strings = sum(data.startswith(b'"', cell.members["source"].value) for cell in cells)
        return 2 * strings > len(cells)

    @cached_property
    def _has_ids(self) -> bool:
        minor = self._notebook.value(self._notebook.members, "nbformat_minor")
        return isinstance(minor, int) and minor >= _FIRST_MINOR_WITH_IDS

    @cached_property
    def _key_order(self) -> list[str]:
        """Give the order of a cell's keys. It is empty where they are sorted, as Jupyter has them."""
        keys = max((list(cell.members) for cell in self._notebook.cells), key=len, default=[])
        return [] if keys == sorted(keys) else keys


def _items_by_line(items: list[bytes]) -> dict[str, list[bytes]]:
    """Group a source's items by the line that they spell. Some programs spread a line over several."""
    known: dict[str, list[bytes]] = {}
    line, group = "", []
    for item in items:
        line += json.loads(item)
        group.append(item)
        if line.endswith("\n"):
            known[line] = group
            line, group = "", []
    return known | {line: group} if group else known
