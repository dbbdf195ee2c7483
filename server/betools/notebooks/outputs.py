"""Sums up a cell's outputs in a few rows, which have no numbers and cannot be edited."""

import re
from contextlib import suppress

from betools.notebooks.parsing import Cell, Member, Notebook, array_items, object_members

ROW_START = "\tout: "
_OUTPUTS_SHOWN = 4
_LINES_SHOWN = 3
_CHARACTERS_SHOWN = 120
_TEXT_EXAMINED = 4000
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def output_rows(notebook: Notebook, cell: Cell) -> list[str]:
    outputs = outputs_of(notebook, cell)
    # An error matters most, and comes last.
    shown = outputs if len(outputs) <= _OUTPUTS_SHOWN else [*outputs[: _OUTPUTS_SHOWN - 1], None, outputs[-1]]
    rows = [row for output in shown for row in (["…"] if output is None else summary_of(notebook, output))]
    return [ROW_START + row for row in rows]


def outputs_of(notebook: Notebook, cell: Cell) -> list[dict[str, Member]]:
    """Find the members of each output. They are decoded only as far as needed, since plots are large."""
    data, outputs = notebook.data, cell.members.get("outputs")
    items = array_items(data, outputs.span) if outputs and data.startswith(b"[", outputs.value) else []
    return [members for item in items if (members := _members(data, item))]


def summary_of(notebook: Notebook, output: dict[str, Member]) -> list[str]:
    """Give an error's last line, an image's size, or the start of a text. There is always one row."""
    if notebook.value(output, "output_type") == "error":
        name, value = (notebook.value(output, key) for key in ("ename", "evalue"))
        return [_shortened(f"{name}: {value}".strip().rpartition("\n")[2])]
    data = _members(notebook.data, output["data"].span) if "data" in output else {}
    if "text" in output:
        data.setdefault("text/plain", output["text"])
    image = next((kind for kind in data if kind.startswith("image/")), None)
    if image is None and (text := _joined(notebook.value(data, "text/plain")).strip("\r\n")):
        lines = text[:_TEXT_EXAMINED].split("\n")[:_LINES_SHOWN]
        rows = [_shortened(line) for line in lines]
        return rows if sum(map(len, lines)) + len(lines) > len(text) else [*rows[:-1], f"{rows[-1]} …"]
    if image is None:
        kind = next(iter(data), "")
        size = len(data[kind].span) if data else 0
    else:
        kind, size = image, len(_joined(notebook.value(data, image)))
        # Base64 spells three bytes with four characters.
        size = size if image.endswith("+xml") else size * 3 // 4
    return [f"{_shortened(kind)}, {max(1, round(size / 1000))} kB"]


def _members(data: bytes, span: range) -> dict[str, Member]:
    """Find an object's members. Any other value has none."""
    with suppress(ValueError):
        return object_members(data, span) if data.startswith(b"{", span.start) else {}
    return {}


def _joined(value: object) -> str:
    if isinstance(value, list):
        return "".join(map(str, value))
    return "" if value is None else str(value)


def _shortened(line: str) -> str:
    # A progress bar redraws its line after each CR, so the last drawing counts.
    line = _COLOUR.sub("", line).rstrip().rpartition("\r")[2]
    line = line.encode(errors="replace").decode()
    return line if len(line) <= _CHARACTERS_SHOWN else f"{line[:_CHARACTERS_SHOWN]}…"
