"""Signs that content is not what its author meant. They warn; nothing is repaired."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from betools.messages import say
from betools.text.comparison import has_words
from betools.text.content import Piece
from betools.text.document import Document, Span, split_lines
from betools.text.indentation import leading_space

_LINES_EXAMINED = 50
_NUMBERED = re.compile(r"[ +]{0,6}([0-9]{1,9})\t")
_COMMENT = re.compile(
    r"^[ \t]*+(?:#|//|\{?/\*|<!--|--)[ \t]*+(.{1,100}?)[ \t]*+(?:\*/\}?|-->)?\r?$", re.MULTILINE
)
_ELLIPSIS = r"(?:\.\.\.|…)"
_KEPT = (
    r"(?:rest|existing|remaining|unchanged|same|previous|other|omitted|as before"
    r"|其余|其他|原有|不变|省略|同上)"
)
_OMISSION = (
    rf"{_ELLIPSIS}.*{_KEPT}|{_KEPT}.{{0,40}}{_ELLIPSIS}\W*$"
    r"|^\W*(?:the )?rest of (?:the )?(?:code|file|function|class|method|implementation)\b"
    r"(?:\W*$|.*(?:same|unchanged|here))"
    r"|^\W*(?:existing|previous|other) (?:code|methods|imports) (?:goes |remains? |stays? )?"
    r"(?:here|unchanged|the same)\W*$"
    r"|omitted for brevity|^\W*(?:此处省略|(?:其余|其他|原有)(?:代码|部分|内容)(?:保持)?(?:不变|省略))"
)
_PATCH = re.compile(
    r"\s*(?:```.*\n)?(?:diff --git |--- .*\n\+\+\+ |@@ -[0-9]+(?:,[0-9]+)? \+"
    r"|\*\*\* (?:Begin Patch|Update File)|(?:.*\n){0,2}<{5,9} SEARCH)"
)
_REMARK = ("#", "//", "/*", "{/*", "<!--", "--", ";", "%", "...", "…")
_DIRECTIVE = re.compile(r"#(?:!|\[|(?:include|define|if|else|elif|endif|pragma|import|region|endregion))")
_PROSE = (".md", ".markdown", ".mdx", ".txt", ".rst")
_MANY_LINES = 8
_MARKER = re.compile(r"\s*(@[\w.]+|#\[[\w:]+|\[[A-Z][\w.]*(?=.*\]\s*$))")
_HEADING = re.compile(r".{0,200}?\b(?!pub\b|function\b|async\b)(\w+)(?:\(|<| = )")
_BLOCK_COMMENT = re.compile(r"^[ \t]*/\*.{0,300}?\*/", re.MULTILINE | re.DOTALL)
_EXPORT = re.compile(r"\s*(export default|export|pub)\b")


def hints(
    name: str, document: Document, piece: Piece, content: str, *, is_function: bool = False
) -> Iterator[str]:
    """About content that is to replace a piece's lines."""
    span = piece.span
    if _has_pasted_numbers(document, span, content, name):
        yield say("hint.numbers", file=name)
    if _PATCH.match(content) and not name.lower().endswith((".patch", ".diff", ".rej")):
        yield say("hint.patch", file=name)
    if comment := _stand_in(name, document, span, content):
        yield say("hint.omission", file=name, comment=comment)
    if not piece.head and _brings_spaces_to_tabs(document, span, content):
        yield say("hint.spaces", file=name)
    old = document.lines(Span(span.start, min(span.end, span.start + _LINES_EXAMINED)))
    is_function = is_function or (piece.is_whole_lines and _rewrites_function(old, content))
    if is_function and (lost := _lost_markers(old, content)):
        yield say("hint.dropped", file=name, lost=", ".join(lost))


def overwrite_hints(name: str, document: Document, content: str) -> Iterator[str]:
    if not document.total:
        return
    gone = Counter(document.lines(Span(0, document.total))) - Counter(split_lines(content.lstrip("\ufeff")))
    if gone:
        yield say("hint.overwrote", file=name, total=document.total, count=gone.total())


def _stand_in(name: str, document: Document, span: Span, content: str) -> str | None:
    """A comment that stands for omitted code, by its words or by its place."""
    if omissions := _omissions(content):
        kept = set(_omissions(document.codec.show(document.slice(span))))
        if added := [comment for comment in omissions if comment not in kept]:
            return added[0]
    if span.end - span.start - content.count("\n") < _MANY_LINES // 2:
        return None
    remarks = ("<!--", "...", "…") if name.lower().endswith(_PROSE) else _REMARK
    old = document.codec.show(document.slice(span))
    return _lone_remark(_with_comments_joined(old), _with_comments_joined(content), remarks)


def _with_comments_joined(text: str) -> list[str]:
    """The lines, with a short block comment as one."""
    return split_lines(_BLOCK_COMMENT.sub(lambda found: " ".join(found[0].split()), text))


def _lone_remark(old: list[str], new: list[str], remarks: tuple[str, ...]) -> str | None:
    """Where many lines of code went and few came: a new comment that no new code follows."""

    def is_remark(text: str) -> bool:
        return text.startswith(remarks) and not _DIRECTIVE.match(text)

    old, new = ([text for line in lines if (text := line.strip())] for lines in (old, new))
    gone = Counter(text for text in old if not is_remark(text)) - Counter(new)
    known = set(old)
    fresh = [text for text in new if text not in known]
    if gone.total() < _MANY_LINES or 2 * len(fresh) > gone.total():
        return None
    for text, following in pairwise([*new, ""]):
        introduces_nothing = following in known or not has_words(following) or following.startswith("</")
        if text not in known and is_remark(text) and introduces_nothing:
            return text[:100]
    return None


def _brings_spaces_to_tabs(document: Document, span: Span, content: str) -> bool:
    # One space, or three before a star, is the alignment of a block comment.
    if not re.search(r"^ {2,}[^\s*]", content, re.MULTILINE) or re.search(r"^\t", content, re.MULTILINE):
        return False
    around = Span(max(0, span.start - 2), min(document.total, span.end + 2, span.start + _LINES_EXAMINED))
    lines = document.lines(around)
    return any(line.startswith("\t") for line in lines) and not any(line.startswith("  ") for line in lines)


def _rewrites_function(old: list[str], content: str) -> bool:
    """Whether the lines open with a marked function and go on into its body, and the content names it too."""
    if not old or not (_MARKER.match(old[0]) or _EXPORT.match(old[0])):
        return False
    margin = leading_space(old[0])
    for line in old[:-1]:
        if leading_space(line) == margin and not _MARKER.match(line) and (found := _HEADING.match(line)):
            return re.search(rf"\b{found[1]}\b", content) is not None
    return False


def _lost_markers(old: list[str], content: str) -> list[str]:
    """The decorators, attributes and export of a function that its replacement lacks."""
    margin = leading_space(old[0])
    own = [line for line in old if leading_space(line) == margin]
    new = split_lines(content)
    lost = []
    for pattern in (_MARKER, _EXPORT):
        kept = {found[1] for found in map(pattern.match, new) if found}
        lost += [found[1] for found in map(pattern.match, own) if found and found[1] not in kept]
    return lost


def _omissions(text: str) -> list[str]:
    return [
        each[0].strip() for each in _COMMENT.finditer(text) if re.search(_OMISSION, each[1], re.IGNORECASE)
    ]


def _has_pasted_numbers(document: Document, span: Span, content: str, name: str) -> bool:
    if not _NUMBERED.match(content) or name.lower().endswith((".tsv", ".tab")):
        return False
    lines = [line for line in content.split("\n", _LINES_EXAMINED)[:_LINES_EXAMINED] if line.strip()]
    numbers = [int(found[1]) for found in map(_NUMBERED.match, lines) if found]
    # A table whose rows begin with a number looks the same, but then so do its neighbours.
    neighbours = document.lines(Span(max(0, span.start - 1), min(document.total, span.start + 2)))
    return (
        2 * len(numbers) > len(lines)
        and numbers == sorted(set(numbers))
        and not any(map(_NUMBERED.match, neighbours))
    )
