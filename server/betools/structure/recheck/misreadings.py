"""Valid code that a grammar rejects, and how to tell it from a real syntax error.

Each known gap has a pattern, whose first group is respelled in a copy of the file. An error counts
only if the grammar finds it in that copy too. The copy has the same offsets, and a later pattern
wins over an earlier one.
"""

import ast
import re
import warnings
from collections.abc import Sequence

from tree_sitter import Node

from betools.structure.base.lines import indent_of, line_end, line_start, trimmed_end

Respelling = tuple[bytes, bytes]
"""A pattern, and the text for its first group, whose last character is repeated to fill it."""

MACRO = re.compile(
    rb"\b[A-Z][A-Z0-9]*_[A-Z0-9_]*\b|\b[A-Z]{3,}\b(?<!NULL)|\b_[_A-Z]|^[ \t]*#|\\\r?$", re.MULTILINE
)
_INDENTED_CODE = re.compile(rb"[ \t]+\*?[\w(]")
_CONDITION = re.compile(rb"^[ \t]*#[ \t]*if", re.MULTILINE)
_NEXT_CODE = re.compile(rb"\s*")
_CALL = re.compile(rb"\b(?!(?:if|for|while|switch|return|sizeof)\b)\w+\s*\((?!\s*(?:void\s*)?\))")
_ROW_OF_WORDS = re.compile(
    rb"\w[\s*&]+\w+[\s*&]+\w|\b(?:template|typename|operator|friend|using|requires)\b|::"
)

_SCRIPT: list[Respelling] = [
    (rb"\bexport (type) \*", b" "),
    (rb"\b(interface)(?=\s*[.=,;)\[])", b"x"),
    (rb"(?m)(?:^|[<,])\s*(in out|in|out) [A-Z]", b" "),
    (rb"\bexport (default function )\(", b"function x"),
    (rb"\b((?:with|assert) \{[^{}\n]*\})", b" "),
    (rb"""\btypeof (import\(["'][^"'\n]*["']\))""", b"x"),
    (rb"""(?<!await )\b(import\(["'][^"'\n]*["']\))(?=\.\w)""", b"x"),
    # Without a semicolon, the grammar joins the next line to an arrow function's body.
    (rb"\}\s*\n[ \t]*([ \t\n])[\[(`]", b";"),
]
_CALL_SIGNATURE = (rb"[\w>\]}]\r?\n(?:\s*(?://.*|/\*(?s:.*?)\*/))*+\s*([ \t])<(?:const )?[A-Z\r\n]", b";")
_RESPELLINGS: dict[str, list[Respelling]] = {
    "javascript": _SCRIPT,
    "tsx": _SCRIPT,
    "typescript": [*_SCRIPT, _CALL_SIGNATURE],
    "json": [(rb"\d[eE](\+)\d", b"0")],
    "css": [
        (rb"""\burl\(([^"'()\n]+)\)""", b"x"),
        (rb"(!\s+important)", b" "),
        (rb"(&[-_]+)\w", b"x"),
        (rb"""\[[^][\n]+=[^][\n]+( [isIS])\]""", b" "),
        (rb"@(?:media|container|supports|layer|scope|custom-media|page|import)\s([^{};]+)[{;]", b"x"),
        (rb"(?<=[{;\s])(--[\w-]+:[^{};]*)(?=[;}])", b"x:x"),
        (rb"[{;]\s*([*])[a-z-]+\s*:", b" "),
        (rb"(\\9)\s*[;!}]", b" "),
        (rb"(?:filter|unicode-range):([^{};]+)", b"x"),
        (rb"\d(\.\d+)%", b"0"),
        (rb"(@[a-z-]+ [^{};\n]+;)", b" "),
    ],
    "swift": [
        (rb"(?:[(,:=]\s*|\breturn )(\(\))(?!\s*(?:->|async|throws))", b"x"),
        (rb"(?m)^[ \t]*(#(?:error|warning)\(.*)", b" "),
    ],
    "cpp": [(rb"\bnew [\w:<>]+ ?(\*+) ?\[", b" "), (rb"(?:->|\.)(\*)", b"x")],
    "kotlin": [
        (rb'(\$\$+)"', b" "),
        (rb"(?<!fun )\b(open|inner|data|value|actual|expect)\(", b"x"),
        (rb"(@\w+(?:\([^()\n]*\))?\s+)(?:private )?[gs]et\(", b" "),
        (
            rb"[\w>](\r?\n(?:\s*@\w+(?:\([^()\n]*\))?)*\s*)(?:(?:internal|private|public) )?constructor\(",
            b" ",
        ),
    ],
    "bash": [
        (rb"(@[A-Z_]+@)", b"x"),
        (rb"\s('')\s", b"x"),
        (rb"\d<(>)", b" "),
        (rb"(?m)^[ \t]*[?*]+('[^'\n]*'[?*]*)\)", b"x"),
        (rb"\$\{\w+([^\w{}\n][^{}\n]*)\}", b"x"),
        (rb"\[\[ ([^\n]*?) \]\]", b"x"),
    ],
}
_OTHER_DIALECT = re.compile(
    rb"@(?:no)?flow\b|\A#!.*\b(?:zsh|bats)|^@test |^exec (?:wish|tclsh)"
    rb"|\b(?:compdef|compctl|zstyle|setopt|zmodload) |\$\{\([a-zA-Z@]",
    re.MULTILINE,
)


def respelled(data: bytes, language: str, more: Sequence[Respelling] = ()) -> bytes:
    text = bytearray(data)
    for pattern, filler in [*_RESPELLINGS.get(language, ()), *more]:
        for found in re.finditer(pattern, data):
            if found[1]:
                text[found.start(1) : found.end(1)] = filler.ljust(len(found[1]), filler[-1:])
    return bytes(text)


def is_vouched_for(data: bytes, language: str) -> bool:
    """Tell whether to ignore the grammar: Python itself accepts the text, or it is another dialect."""
    if language != "python":
        return language in ("javascript", "bash") and _OTHER_DIALECT.search(data) is not None
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(data)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def sure_among_macros(root: Node, data: bytes, errors: list[range], language: str) -> list[range]:
    """Keep the errors that no macro or `#if` can explain. C# has only the latter."""
    if not (_CONDITION if language == "csharp" else MACRO).search(data):
        return errors
    return [
        error for error in errors if _is_in_plain_body(root, data, error) and _is_on_plain_line(data, error)
    ]


def _is_in_plain_body(root: Node, data: bytes, error: range) -> bool:
    """Tell whether an error is in the body of a function without `#if`, but not in a call's arguments."""
    node = root.descendant_for_byte_range(error.start, error.stop)
    body = None
    while node and node.type != "argument_list":
        body = node if node.type in ("compound_statement", "block") else body
        node = node.parent
    if node or not body or _CONDITION.search(data, *body.byte_range):
        return False
    # The grammar takes `class EXPORTED Name {` for a function, but that has no parameters.
    return data.endswith((b")", b"const", b"noexcept", b"override"), 0, trimmed_end(data, body.start_byte))


def _is_on_plain_line(data: bytes, error: range) -> bool:
    """Tell whether an error lies within one indented line, with no macro on it or on its neighbours."""
    start, end = line_start(data, error.start), line_end(data, error.start)
    following = _NEXT_CODE.match(data, end)
    if error.stop > end or not following or not _INDENTED_CODE.match(data, start):
        return False
    above = line_start(data, trimmed_end(data, start))
    if MACRO.search(data, above, end) or MACRO.match(data, following.end()):
        return False
    if data.count(b"(", start, end) != data.count(b")", start, end):
        return False
    if not error and not data[error.stop : end].partition(b"//")[0].strip():
        # A semicolon is missing, unless this is the head of a loop that a macro defines.
        is_level = indent_of(data, line_start(data, following.end())) <= indent_of(data, start)
        return is_level and not data.startswith(b"{", following.end())
    # A call may be that of a macro in lower case, and a row of words may hold an attribute.
    return _CALL.search(data, above, end) is None and _ROW_OF_WORDS.search(data, start, end) is None
