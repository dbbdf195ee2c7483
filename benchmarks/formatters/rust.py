"""Statements as rustc parses them, read from its dump of the syntax tree."""

import os
import re
import subprocess
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from benchmarks.formatters.judging import Found, Parsed

_SPAN = re.compile(r"span: \S+:(\d+):(\d+): (\d+):(\d+) ")
_LAYOUT = re.compile(r"\w+: (NodeId|AttrId)|.*\(#\d+\),$|tokens: (None|Some)|(Alone|Joint\w*),|.*Spacing \{")
_COMMENT = re.compile(
    rb"""\bb?r(#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.[^']*|[^'\\])'|(//[^\n]*|/\*.*?\*/)""", re.DOTALL
)


class _Node(NamedTuple):
    """A line of the dump, with those indented under it."""

    line: str
    children: list["_Node"]


def judge(paths: list[Path]) -> Iterator[Parsed]:
    for path in paths:
        dump = subprocess.run(
            ["rustc", "--edition=2021", "-Zunpretty=ast-tree", path.name],
            cwd=path.parent,
            env=os.environ | {"RUSTC_BOOTSTRAP": "1"},
            capture_output=True,
            encoding="utf-8",
        )
        if dump.returncode == 0:
            data = path.read_bytes()
            comments = [found.span() for found in _COMMENT.finditer(data) if found[2]]
            yield Parsed(str(path), _statements(_tree(dump.stdout), data), comments)


def _tree(dump: str) -> _Node:
    stack = [_Node("", [])]
    for line in dump.split("\n"):
        text = line.lstrip()
        if text and text[0] not in ")]}":
            del stack[(len(line) - len(text)) // 4 + 1 :]
            stack[-1].children.append(_Node(text, []))
            stack.append(stack[-1].children[-1])
    return stack[0]


def _statements(root: _Node, data: bytes) -> list[Found]:
    lines = data.split(b"\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]

    def offset(row: str, column: str) -> int:
        return starts[int(row) - 1] + len(lines[int(row) - 1].decode()[: int(column) - 1].encode())

    def visit(node: _Node, path: tuple[str, ...]) -> Iterator[Found]:
        kind = next((child.line for child in node.children if child.line.startswith("kind:")), "")
        if node.line in ("Item {", "Stmt {") and kind not in ("kind: Item(", "kind: Empty,"):
            span = next(filter(None, (_SPAN.match(child.line) for child in node.children)))
            is_import = kind in ("kind: Use(", "kind: ExternCrate(") or (
                kind == "kind: Mod(" and data[offset(*span.group(3, 4)) - 1 :].startswith(b";")
            )
            # Attributes stand outside the span.
            own = _Node(node.line, [child for child in node.children if not child.line.startswith("attrs:")])
            yield Found(offset(*span.group(1, 2)), offset(*span.group(3, 4)), str(_shape(own)), is_import)
        for child in node.children:
            # rustfmt adds and removes the braces around the one expression of an arm or a closure.
            if node.line == "stmts: [" and len(node.children) == 1 and _is_in_short_body(path):
                for part in child.children:
                    yield from visit(part, path)
            else:
                yield from visit(child, (*path[-5:], node.line))

    return list(visit(root, ()))


def _is_in_short_body(path: tuple[str, ...]) -> bool:
    return path[-2] == "kind: Block(" and (path[-5] == "Arm {" or path[-4] == "Closure {")


def _shape(node: _Node) -> int:
    """A digest without places, parentheses, a macro's trailing comma or the semicolon after a jump."""
    children = [child for child in node.children if not _LAYOUT.match(child.line)]
    for child in children:
        if child.line == "kind: Paren(":
            return _shape(child.children[0])
    if node.line == "[" and children and _is_comma(children[-1]):
        children.pop()
    line = node.line.rpartition(": ")[2] if node.line.endswith(": Expr {") else node.line
    if line == "kind: Semi(" and re.match(r"kind: (Ret|Break|Continue)\(", children[0].children[1].line):
        line = "kind: Expr("
    return hash((line, *map(_shape, children)))


def _is_comma(node: _Node) -> bool:
    return node.line == "Token(" and node.children[0].children[0].line == "kind: Comma,"
