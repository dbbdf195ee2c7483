"""Finds the cells of a notebook, and where each part of them lies in the file's bytes.

No parser gives offsets. But msgspec gives each value undecoded, and their lengths lead from one to the next.
"""

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import msgspec

_T = TypeVar("_T")

_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*")
_BEFORE_ITEM = re.compile(rb"\s*[\[,]\s*")
_KEY = re.compile(rb'\s*[{,]\s*("(?:[^"\\]|\\.)*+")\s*:\s*')
_OBJECT_END = re.compile(rb"\{?\s*\}\s*")
_split_object = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_split_array = msgspec.json.Decoder(list[msgspec.Raw]).decode
_STAND_INS = {b"NaN": b"0e0", b"Infinity": b"0e000000", b"\\ud": b"\\u0", b"\\uD": b"\\u0"}
"""Jupyter may write these numbers, and half a surrogate pair. Each has strict JSON of the same length."""


class Member(NamedTuple):
    """The offsets of a key and its value."""

    start: int
    value: int
    end: int

    @property
    def span(self) -> range:
        return range(self.value, self.end)


class Cell(NamedTuple):
    start: int
    end: int
    members: dict[str, Member]
    kind: str
    """Its `cell_type`: "code", "markdown" or "raw"."""
    source: str


class Notebook(NamedTuple):
    data: bytes
    members: dict[str, Member]
    cells: list[Cell]

    def raw(self, member: Member) -> bytes:
        return self.data[member.value : member.end]

    def value(self, members: dict[str, Member], key: str) -> Any:
        """Decode one value of the notebook or of a cell. A missing one is None."""
        return json.loads(self.raw(members[key]).decode(errors="replace")) if key in members else None


def parse_notebook(data: bytes) -> Notebook | None:
    """Parse a notebook of version 4, or give None."""
    try:
        start = _START.match(data)
        members = object_members(data, range(start.end() if start else 0, len(data)))
        cells = [_cell(data, each) for each in array_items(data, members["cells"].span)]
        notebook = Notebook(data, members, cells)
        return notebook if notebook.value(members, "nbformat") == 4 else None
    except (ValueError, KeyError, TypeError, RecursionError, msgspec.DecodeError):
        return None


def object_members(data: bytes, span: range) -> dict[str, Member]:
    """Find the members of the object that these bytes hold."""
    members, position = {}, span.start
    for value in _split(_split_object, data, span).values():
        if not (key := _KEY.match(data, position)):
            break
        position = key.end() + len(value)
        members[json.loads(key[1].decode())] = Member(key.start(1), key.end(), position)
    if not _OBJECT_END.fullmatch(data, position, span.stop):
        raise ValueError("a repeated key")
    return members


def array_items(data: bytes, span: range) -> list[range]:
    """Find the items of the array that these bytes hold."""
    items, position = [], span.start
    for value in _split(_split_array, data, span):
        before = _BEFORE_ITEM.match(data, position)
        assert before
        position = before.end() + len(value)
        items.append(range(before.end(), position))
    return items


def _split(decode: Callable[[bytes | memoryview], _T], data: bytes, span: range) -> _T:
    try:
        return decode(memoryview(data)[span.start : span.stop])
    except msgspec.DecodeError:
        strict = data[span.start : span.stop]
        for lax, stand_in in _STAND_INS.items():
            strict = strict.replace(lax, stand_in)
        return decode(strict)


def _cell(data: bytes, span: range) -> Cell:
    members = object_members(data, span)
    kind, source = (_text_of(data[members[key].value : members[key].end]) for key in ("cell_type", "source"))
    if not re.fullmatch(r"\w+", kind):
        raise ValueError("no cell type")
    return Cell(span.start, span.stop, members, kind, source)


def _text_of(raw: bytes) -> str:
    """Read a string, or a list of strings as one."""
    value = json.loads(raw.decode())
    if not isinstance(value, str | list):
        raise TypeError("no text")
    return value if isinstance(value, str) else "".join(value)
