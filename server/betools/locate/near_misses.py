"""Says where text that was not found nearly is, and how it differs."""

from itertools import zip_longest

from betools.messages import say
from betools.text.document import Document, Span, split_lines
from betools.text.likeness import code_point, differ_in_composition, first_difference, lines_that_look_like

_LINES_TRIED = 30
_QUOTED_CHARACTERS = 200
_COMPARED_CHARACTERS = 2000
_LINES_FOLDED = 200_000


def nearest(document: Document, old: str) -> Span | None:
    """Lines worth showing: those that look the same, or else where the text's longest line is."""
    text, lines = document.codec.show(document.data), split_lines(old)
    if document.total <= _LINES_FOLDED and (span := lines_that_look_like(split_lines(text), old)):
        return span
    for index, line in sorted(enumerate(lines), key=lambda item: -len(item[1].strip()))[:_LINES_TRIED]:
        # Half a line finds the place of a one-line text with a slip in it.
        words = line.strip()
        for piece in (words, words[: len(words) // 2], words[len(words) // 2 :]):
            if len(piece.encode(errors="replace")) > 3 and (position := text.find(piece)) >= 0:
                start = max(0, text.count("\n", 0, position) - index)
                return Span(start, min(document.total, start + len(lines)))
    return None


def difference(expected: list[str], found: list[str], start: int) -> str:
    """A sentence about the first line that differs."""
    for number, (wanted, present) in enumerate(zip_longest(expected, found), start + 1):
        if wanted is None or present is None:
            return say("old.line_count", expected=len(expected), found=len(found))
        if wanted != present:
            quoted = {"expected": wanted[:_QUOTED_CHARACTERS], "found": present[:_QUOTED_CHARACTERS]}
            sentence = say(
                "old.differs", line=number, cause=say(f"old.cause.{_cause(wanted, present)}"), **quoted
            )
            return f"{sentence} {_code_points(wanted, present)}".rstrip()
    return ""


def _cause(wanted: str, present: str) -> str:
    if differ_in_composition(wanted, present):
        return "composition"
    wanted_ink, present_ink = "".join(wanted.split()), "".join(present.split())
    if wanted_ink != present_ink:
        if not wanted_ink or not present_ink:
            return "blank_line"
        return "spacing" if wanted_ink in present_ink and wanted not in present else "text"
    if wanted.rstrip() == present.rstrip():
        return "trailing"
    if ("\t" in wanted) != ("\t" in present):
        return "tabs"
    return "indent" if wanted.strip() == present.strip() else "spacing"


def _code_points(wanted: str, present: str) -> str:
    """Only where the eye may not tell the characters apart."""
    if wanted in present or (wanted.isascii() and present.isascii()):
        return ""
    ours, theirs = first_difference(wanted[:_QUOTED_CHARACTERS], present[:_COMPARED_CHARACTERS])
    if (ours + theirs).isascii():
        return ""
    return say("old.code_points", expected=code_point(ours), found=code_point(theirs))
