"""Sums up a cell's outputs in a few rows, which have no numbers and cannot be edited."""

import re
from typing import Any

from betools.notebooks.parsing import Cell, Notebook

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
    rows = [row for output in shown for row in (["…"] if output is None else summary_of(output))]
    return [ROW_START + row for row in rows]


def outputs_of(notebook: Notebook, cell: Cell) -> list[dict[str, Any]]:
    outputs = notebook.value(cell.members, "outputs")
    return [each for each in outputs if isinstance(each, dict)] if isinstance(outputs, list) else []


def summary_of(output: dict[str, Any]) -> list[str]:
    """Give an error's last line, an image's size, or the start of a text. There is always one row."""
    if output.get("output_type") == "error":
        return [_shortened(f"{output.get('ename')}: {output.get('evalue')}".strip().rpartition("\n")[2])]
    data = output["data"] if isinstance(output.get("data"), dict) else {"text/plain": output.get("text")}
    image = next((kind for kind in data if kind.startswith("image/")), None)
    if image is None and (text := _joined(data.get("text/plain")).strip("\r\n")):
        lines = text[:_TEXT_EXAMINED].split("\n")[:_LINES_SHOWN]
        rows = [_shortened(line) for line in lines]
        return rows if sum(map(len, lines)) + len(lines) > len(text) else [*rows[:-1], f"{rows[-1]} …"]
    kind = image or next(iter(data), "")
    size = len(_joined(data.get(kind)))
    if image and not image.endswith("+xml"):
        # Base64 spells three bytes with four characters.
        size = size * 3 // 4
    return [f"{_shortened(kind)}, {max(1, round(size / 1000))} kB"]


def _joined(value: object) -> str:
    if isinstance(value, list):
        return "".join(map(str, value))
    return "" if value is None else str(value)


def _shortened(line: str) -> str:
    # A progress bar redraws its line after each CR, so the last drawing counts.
    line = _COLOUR.sub("", line).rstrip().rpartition("\r")[2]
    line = line.encode(errors="replace").decode()
    return line if len(line) <= _CHARACTERS_SHOWN else f"{line[:_CHARACTERS_SHOWN]}…"
