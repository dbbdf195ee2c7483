"""Finds a comment that stands in place of omitted code, such as `# ... rest unchanged`."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from betools.text.comparison import has_words
from betools.text.document import Document, Span, split_lines

PROSE_FILES = (".md", ".markdown", ".mdx", ".txt", ".rst", ".adoc")
"""Their examples of code are often shortened on purpose."""

_COMMENT = re.compile(
    r"(?<![^\s{(\[;,>])(#|//|/\*|<!--|--)[ \t]*+(.{1,100}?)[ \t]*+(?:\*/|-->|\r?$)", re.MULTILINE
)
_DOTS = r"(?:\.\.\.|…)"
_KEPT = (
    r"(?:\b(?:rest|existing|remaining|unchanged|same|previous|other|omitted|as before)\b"
    r"|其余|其他|原有|不变|省略|同上)"
)
_OMISSION_WORDS = "|".join(
    (
        rf"^\W*{_DOTS}.*{_KEPT}",
        rf"{_KEPT}.{{0,40}}{_DOTS}\W*$",
        r"^\W*(?:the )?rest of (?:the )?(?:code|file|function|class|method|implementation)\b"
        r"(?:\W*$|.*(?:same|unchanged|here))",
        r"^\W*(?:existing|previous|other) (?:code|methods|imports) (?:goes |remains? |stays? )?"
        r"(?:here|unchanged|the same)\W*$",
        r"omitted for brevity",
        r"^\W*(?:此处省略|(?:其余|其他|原有)(?:代码|部分|内容)(?:保持)?(?:不变|省略))",
    )
)
_OPENER = rf"""(?:#|//|\{{?/\*|<!--|--|["']{{3}}|{_DOTS})"""
_BARE_REMARK = "|".join(
    (
        rf"{_OPENER}\W*(?:(?:keep|the) )*(?:(?:rest|remainder|remaining|existing|other)(?: \w+){{0,3}} )?"
        r"(?:(?:is|are|stays?|remains?) )?(?:unchanged|(?:the )?same as (?:before|above)|as before|不变)\W*",
        rf"{_OPENER}\W*(?:keep )?(?:the )?(?:rest of (?:the )?\w+|existing code)\W*",
        rf"(?:#|//|\{{?/\*|<!--) *{_DOTS} *(?:\*/\}}?|-->)?",
    )
)
"""A line that says no more than "unchanged". It may be a true remark, so it counts only where lines go."""
_REMARKS_IN_CODE = ("#", "//", "/*", "{/*", "<!--", "--", ";", "%", "...", "…")
_REMARKS_IN_PROSE = ("<!--", "...", "…")
_DIRECTIVE = re.compile(
    r"#(?:!|\[|(?:include|define|undef|line |error |if|else|elif|endif|pragma|import|region|endregion))"
)
_BLOCK_COMMENT = re.compile(r"^[ \t]*/\*.{0,300}?\*/", re.MULTILINE | re.DOTALL)
_FEW_LINES, _SOME_LINES, _MANY_LINES = 2, 4, 8


def stand_in_comment(name: str, document: Document, span: Span, content: str) -> str | None:
    """Find a new comment that stands for omitted code, going by its words or else by its place."""
    is_prose = name.lower().endswith(PROSE_FILES)
    lines_lost = span.end - span.start - content.count("\n")
    is_shorter = lines_lost >= _SOME_LINES
    for mark, comment in _omissions_by_words(content):
        is_example = is_prose and mark != "<!--" and not is_shorter
        if not is_example and comment not in document.codec.show(document.slice(span)):
            return comment
    if lines_lost < _FEW_LINES:
        return None
    old, new = _lines(document.codec.show(document.slice(span))), _lines(content)
    if not is_prose and (remark := _bare_remark(old, new)):
        return remark
    return _lone_remark(old, new, _REMARKS_IN_PROSE if is_prose else _REMARKS_IN_CODE) if is_shorter else None


def _bare_remark(old: list[str], new: list[str]) -> str | None:
    known = set(old)
    fresh = (text for text in new if len(text) < 100 and text not in known)
    return next((text for text in fresh if re.fullmatch(_BARE_REMARK, text, re.IGNORECASE)), None)


def _omissions_by_words(text: str) -> Iterator[tuple[str, str]]:
    """Give each such comment's opening mark, and the whole of it."""
    for found in _COMMENT.finditer(text):
        if re.search(_OMISSION_WORDS, found[2], re.IGNORECASE):
            before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
            is_in_string = any(before.count(quote) % 2 for quote in "\"'`")
            if not is_in_string:
                yield found[1], found[0].strip()


def _lone_remark(old: list[str], new: list[str], remarks: tuple[str, ...]) -> str | None:
    """Find a new comment that no new code follows, where many lines of code went and few came."""

    def is_remark(text: str) -> bool:
        return text.startswith(remarks) and not _DIRECTIVE.match(text)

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


def _lines(text: str) -> list[str]:
    """Give the lines that are not blank, without their indentation. A short block comment counts as one."""
    joined = _BLOCK_COMMENT.sub(lambda found: " ".join(found[0].split()), text)
    return [line.strip() for line in split_lines(joined) if line.strip()]
