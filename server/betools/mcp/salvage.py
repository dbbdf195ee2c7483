"""Reads what can be read of a request that is not valid JSON. None of it is ever acted on."""

import json
import re
from contextlib import suppress
from typing import NamedTuple

_ID = r'"id"\s*:\s*(-?[0-9]{1,18}|"[^"\\\x00-\x1f]{0,200}")\s*(?=[,}])'
_EDGE_CHARACTERS = 500
_CONTENT_START = re.compile(
    r'"(?:content|new_string|new_str|newText|patch)"\s*:\s*"|\[\s*"[0-9]+(?:-[0-9]+|\+)?"\s*,\s*"'
)
_FILE = re.compile(r'"(?:file|path|file_path)"\s*:\s*"((?:[^"\\]|\\.){0,4096})"')
_TOOL = re.compile(r'"name"\s*:\s*"(?:be-)?([a-z-]{1,20})"')
_ARGUMENT = (
    "file|op|old|old_text|target|viewed_code_id|preview|brief|format|exact|encoding|start|end|after_line"
    "|view|path|file_path|old_string|old_str|oldText|regex|word|ignore_case|count"
)
_ENVELOPE = "name|_meta|id|jsonrpc|method|preview|brief|exact"
# The content may hold unescaped quotes, so a quote ends it only where the request visibly goes on.
_CONTENT_TOKEN = re.compile(
    rf'\\.|(?P<end>"(?=\s*,\s*"(?:{_ARGUMENT})"\s*:'
    rf'|\s*,?\s*\}}\s*,\s*\{{\s*"(?:op|file|content)"\s*:'
    r'|\s*\]\s*,\s*\[\s*"[0-9]+(?:-[0-9]+|\+)?"\s*,\s*"'
    rf'|\s*\]\s*\][\s}}]{{0,40}},\s*"(?:file|view|encoding|{_ENVELOPE})"\s*:'
    rf'|\s*,?\s*\}}[\s\]}}]{{0,40}},\s*"(?:{_ENVELOPE})"\s*:'
    r'|[\s\]}]{0,40}(?:,\s*(?:"\w{0,20}"?)?)?[\s\]}]{0,40}\Z))',
    re.DOTALL,
)
_ESCAPES = re.compile(r'(?:\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4}))+')


class Salvage(NamedTuple):
    tool: str
    contents: list[tuple[str, str]]
    """Pairs of a file's name, which is empty if it could not be read, and the text meant for it."""
    complete: bool


def request_id(head: bytes, tail: bytes) -> int | str | None:
    """Find the id before `params` or at the end, where clients put it. One in between may be content."""
    before_params = head[:_EDGE_CHARACTERS].decode(errors="replace").partition('"params"')[0]
    ending = tail[-_EDGE_CHARACTERS:].decode(errors="replace")
    last = re.search(
        rf'\}}\s*,(?:\s*"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*,)*\s*{_ID}(?:,[^{{}}]*)?\}}\s*\Z', ending
    )
    if found := re.search(_ID, before_params) or last:
        with suppress(ValueError):
            identifier: int | str = json.loads(found[1])
            return identifier
    return None


def salvage(line: bytes) -> Salvage:
    text = line.decode(errors="replace")
    contents, between, position, complete = [], [], 0, True
    while start := _CONTENT_START.search(text, position):
        end = next(
            (token.start() for token in _CONTENT_TOKEN.finditer(text, start.end()) if token["end"]), None
        )
        between.append(text[position : start.start()])
        position = len(text) if end is None else end
        contents.append(_unescape(text[start.end() : position]))
        # A quote at the very end may be one inside the content, where the line was cut.
        complete = end is not None and end < len(text) - 1
    between.append(text[position:])

    files = [_unescape(name) for piece in between for name in _FILE.findall(piece)]
    if len(files) != len(contents):
        files = (files if len(files) == 1 else [""]) * len(contents)
    tool = _TOOL.search(" ".join(between))
    lost_characters = sum(content.count("\ufffd") for content in contents) > line.count("\ufffd".encode())
    return Salvage(
        tool[1] if tool else "", list(zip(files, contents, strict=True)), complete and not lost_characters
    )


def _unescape(text: str) -> str:
    """Decode JSON's escapes. One that JSON lacks, such as `\\d`, stays as it was typed."""
    decoded = _ESCAPES.sub(lambda run: str(json.loads(f'"{run[0]}"')), text)
    return re.sub("[\ud800-\udfff]", "\ufffd", decoded)
