"""Valid code that a grammar rejects, and how to tell it from a real syntax error.

Each known gap has a pattern, whose first group is respelled in a copy of the file. An error counts
only if the grammar finds it in that copy too. The copy has the same offsets, and a later pattern
wins over an earlier one.
"""

import ast
import re
import warnings
from collections.abc import Sequence

Respelling = tuple[bytes, bytes]
"""A pattern, and the text for its first group, whose last character is repeated to fill it."""

_SCRIPT: list[Respelling] = [
    (rb"\bexport (type) \*", b" "),
    (rb"\b(interface)(?=\s*[.=,;)\[])", b"x"),
    (rb"\b(using)(?=[.,;()])", b"x"),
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
        (rb"(\(\([^()\n]*\)[\w ]*-> [^()\n]+\))\.self\b", b"x"),
        (rb"(?m)^[ \t]*(#(?:error|warning)\(.*)", b" "),
    ],
    "cpp": [(rb"\bnew [\w:<>]+ ?(\*+) ?\[", b" "), (rb"(?:->|\.)(\*)", b"x")],
    "kotlin": [
        (rb'(\$\$+)"', b" "),
        # These words are names too, wherever no declaration follows.
        (rb"\b(open|inner|data|value|actual|expect|final|sealed|operator)(?:\(|\s*[-+]?[=.])", b"x"),
        (rb"(?m)^[ \t]*([gs]et)\s*(?:[-+]?=|[.\[])", b"x"),
        (rb"(?m)^(import [\w.]+\w)\r?$", b" "),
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
        (rb"\$\{\w+(:?[-+=?](?:[^{}\n]|\$\{\w+\})*)\}", b"x"),
        (rb"""(?m)^[ \t]*\w+(=)(?:"[^"\n]*"|'[^'\n]*'|[^\s"'(])* \d?>""", b"x"),
        (rb"[)}] (<<)<", b" "),
        (rb"""<<-?['"\\]?\w+['"]?( (?:\|\||&&|\|))\r?\n""", b" "),
        (rb"\[\[ ([^\n]*?) \]\]", b"x"),
    ],
}
_OTHER_DIALECT = re.compile(
    rb"@(?:no)?flow\b|\A#!.*\b(?:zsh|bats)|^@test |^exec (?:wish|tclsh)"
    rb"|^@(?:interface|protocol|class) |\b(?:compdef|compctl|zstyle|setopt|zmodload) |\$\{\([a-zA-Z@]",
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
        return language in ("javascript", "bash", "cpp") and _OTHER_DIALECT.search(data) is not None
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(data)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
