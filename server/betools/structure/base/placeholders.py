"""What Helm, Jinja, ERB and the like leave in a configuration file, which is only valid once they have run.

A placeholder stands for one value. Logic may stand for anything, or choose between whole lines.
"""

import re
from zlib import crc32

# GitHub's `${{ }}` is neither: a workflow has to be valid as it stands.
_TAG = re.compile(
    rb"(?<!\$)\{\{.{0,2000}?\}\}|\{%.{0,2000}?%\}|\{#.{0,2000}?#\}|<%.{0,2000}?%>"
    rb"|\$\{\w[^{}\n]*\}|(?<=[ \t])@[\w.-]+@",
    re.DOTALL,
)
_LOGIC = re.compile(
    rb"\A(?:\{[%#]|<%[^=]|\{\{(?:-|\s*(?:[/#^]|(?:if|else|end|range|with|define|block|template|include|tpl)\b)))"
    rb"|\bto_?(?:nice_)?[yY]aml|indent\b|:=|\n"
)
_TO_LINE_END = re.compile(rb"[ \t]*(?:\r?$|\{[{%]|<%)", re.MULTILINE)
_NOT_NEWLINE = re.compile(rb"[^\n]")


def logic_in(data: bytes) -> list[range]:
    return [range(*tag.span()) for tag in _TAG.finditer(data) if _is_logic(tag)]


def without_placeholders(data: bytes) -> bytes:
    """Replace each placeholder by a stand-in value of the same length, so that offsets are kept."""
    return _TAG.sub(lambda tag: tag[0] if _is_logic(tag) else _stand_in(tag[0]), data)


def without_tags(data: bytes) -> bytes:
    """Replace placeholders and blank out logic, keeping the offsets and the lines of every branch."""
    return _TAG.sub(lambda tag: _stand_in(tag[0]) if _is_inline(tag) else blanked(tag[0]), data)


def blanked(text: bytes) -> bytes:
    return _NOT_NEWLINE.sub(b" ", text)


def _is_logic(tag: re.Match[bytes]) -> bool:
    return not _is_inline(tag) or bool(_LOGIC.search(tag[0]))


def _is_inline(tag: re.Match[bytes]) -> bool:
    """Tell whether a tag stands within one line, beside other text."""
    data, start = tag.string, tag.start()
    while start and data[start - 1] in b" \t":
        start -= 1
    starts_line = start == 0 or data[start - 1 : start] == b"\n"
    return b"\n" not in tag[0] and not (starts_line and _TO_LINE_END.match(data, tag.end()))


def _stand_in(tag: bytes) -> bytes:
    """Make digits to stand in for a tag, since they pass for a key, a value or a piece of a string.

    They differ from tag to tag, so that two different tags do not look like a repeated key.
    """
    return (b"1%d" % crc32(tag)).ljust(len(tag), b"0")[: len(tag)]
