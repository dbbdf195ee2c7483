"""The statements of a file, as its language's own parser sees them. A file that it rejects is left out."""

import ast
import re
import subprocess
import tokenize
import warnings
from collections.abc import Iterator
from io import BytesIO
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import msgspec

_AFTER_A_STATEMENT = re.compile(rb"[ \t]*;?[ \t]*(?:#.*|//.*|/\*.*\*/[ \t]*)?")


class Found(msgspec.Struct):
    start: int
    end: int
    """Both in bytes."""
    tree: str
    is_import: bool


class Parsed(msgspec.Struct):
    path: str
    statements: list[Found]
    comments: list[tuple[int, int]]


class Statement(NamedTuple):
    first: int
    last: int
    text: bytes
    """Its lines."""
    code: tuple[str | bytes, ...]
    """Its tree, and the comments on its lines."""
    is_import: bool
    fills_lines: bool

    @property
    def indentation(self) -> bytes:
        return self.text[: len(self.text) - len(self.text.lstrip())]


def statements_of(parsed: Parsed) -> list[Statement]:
    data, statements = Path(parsed.path).read_bytes(), []
    for found in sorted(parsed.statements, key=lambda each: each.start):
        top, bottom = data.rfind(b"\n", 0, found.start) + 1, data.index(b"\n", found.end)
        comments = (data[start:end].rstrip() for start, end in parsed.comments if top <= start < bottom)
        is_alone = not data[top : found.start].strip() and _AFTER_A_STATEMENT.fullmatch(
            data, found.end, bottom
        )
        first, last = data.count(b"\n", 0, top) + 1, data.count(b"\n", 0, bottom) + 1
        code = (found.tree, *comments)
        statements.append(Statement(first, last, data[top:bottom], code, found.is_import, bool(is_alone)))
    return statements


def ask(command: list[str], paths: list[Path]) -> Iterator[Parsed]:
    names = "".join(f"{path}\n" for path in paths).encode()
    answer = subprocess.run(command, input=names, stdout=subprocess.PIPE, check=True)
    return (msgspec.json.decode(line, type=Parsed) for line in answer.stdout.splitlines())


def python(paths: list[Path]) -> Iterator[Parsed]:
    for path in paths:
        data = path.read_bytes()
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(data)
        except SyntaxError:
            continue
        lines = data.split(b"\n")
        starts = [0, 0, *accumulate(len(line) + 1 for line in lines)]
        statements, comments = [], []
        for node in ast.walk(tree):
            if isinstance(node, ast.stmt) and not lines[node.lineno - 1].lstrip().startswith(b"elif"):
                start = starts[node.lineno] + node.col_offset
                if decorators := getattr(node, "decorator_list", None):
                    start = data.rindex(b"@", 0, starts[decorators[0].lineno] + decorators[0].col_offset)
                is_import = isinstance(node, ast.Import | ast.ImportFrom)
                end = starts[node.end_lineno] + node.end_col_offset
                statements.append(Found(start, end, ast.dump(node), is_import))
        for token in tokenize.tokenize(BytesIO(data).readline):
            if token.type == tokenize.COMMENT:
                end = starts[token.start[0] + 1] - 1
                comments.append((end - len(token.string.encode()), end))
        yield Parsed(str(path), statements, comments)
