"""Finds the signs that new text is not what its author meant. Such text is refused, and never repaired.

A refusal of right work is a fault too, so `benchmarks.slips` replays real commits against these rules.
"""

import re
from collections.abc import Iterator

from betools.messages import say
from betools.plan.markers import lost_markers
from betools.plan.omissions import PROSE_FILES, stand_in_comment
from betools.session.files import is_shown_as_cells
from betools.text.document import Document, Span

_LINES_EXAMINED = 50
_WIDTH_EXAMINED = 500
_NUMBERED = re.compile(r"[ +]{0,6}([0-9]{1,9})-?[\t→]")
_ROW_OF_A_REPLY = re.compile(r"[ +-]{0,6}([0-9]{1,9})-?\t(\s*+[^\r]+)\r?")
_CUT_MARK = re.compile(r"…\[(?:\+[0-9]+ characters|另有 [0-9]+ 个字符)\]")
"""What a reply puts in place of the rest of a long line, in either language."""
_CHIP_LINE = re.compile(r"^[ \t`]*+(chip://[0-9a-f]{6}(?:/[0-9]+)?)[ \t`]*+\r?$", re.MULTILINE)
_OUTPUT_ROW = re.compile(r"^\tout: ", re.MULTILINE)
"""How a read of a notebook sums up a cell's outputs."""
_PATCH = re.compile(
    r"\ufeff?\s*(?:```.*\n)?(?:diff --git |(?:diff .*\n|Index: .*\n=+\r?\n)?--- .*\n\+\+\+ "
    r"|@@ -[0-9]+(?:,[0-9]+)? \+|@@(?: .*|\r)?\n(?: .*\n)*+[-+]"
    r"|\*\*\* (?:Begin Patch|(?:Update|Add|Delete) File)|(?:.*\n){0,2}<{5,9} SEARCH)"
)
_PATCH_FILES = (".patch", ".diff", ".rej")


def slips_in(name: str, document: Document, span: Span, content: str, *, is_function: bool) -> Iterator[str]:
    """Give a reason for each doubt about content that is to take the place of these lines."""
    # Content that is exactly a chip's name has become its text by now, unless it is a hunk's.
    if "chip://" in content and (chip := _CHIP_LINE.search(content)) and not _holds(document, span, chip[1]):
        yield say("suspect.chip", file=name, chip=chip[1])
    if _has_pasted_numbers(document, span, content, name):
        yield say("suspect.numbers", file=name)
    if (mark := _CUT_MARK.search(content)) and not _holds(document, span, mark[0]):
        yield say("suspect.cut_mark", file=name, mark=mark[0])
    is_notebook = is_shown_as_cells(name, None)
    if is_notebook and _OUTPUT_ROW.search(content) and not _OUTPUT_ROW.search(document.text(span)):
        yield say("suspect.outputs", file=name)
    is_example = name.lower().endswith(PROSE_FILES) and content.lstrip().startswith("```")
    if _PATCH.match(content) and not name.lower().endswith(_PATCH_FILES) and not is_example:
        yield say("suspect.patch", file=name)
    if comment := stand_in_comment(name, document, span, content):
        yield say("suspect.omission", file=name, comment=comment)
    if is_function and (lost := lost_markers(document, span, content)):
        yield say("suspect.dropped", file=name, lost=", ".join(lost))


def _holds(document: Document, span: Span, text: str) -> bool:
    return text in document.codec.show(document.slice(span))


def _has_pasted_numbers(document: Document, span: Span, content: str, name: str) -> bool:
    if not ("\t" in content or "→" in content) or name.lower().endswith((".tsv", ".tab")):
        return False
    lines = [line for line in content.split("\n", _LINES_EXAMINED)[:_LINES_EXAMINED] if line.strip()]
    numbers = [int(found[1]) for found in map(_NUMBERED.match, lines) if found]
    # A table whose rows begin with a number looks the same, but then so do its neighbours.
    neighbours = document.lines(Span(max(0, span.start - 1), min(document.total, span.start + 2)))
    if not lines or any(map(_NUMBERED.match, neighbours)):
        return False
    is_listing = _NUMBERED.match(lines[0]) and 2 * len(numbers) > len(lines)
    return bool(is_listing and numbers == sorted(set(numbers))) or any(
        _is_row_of(document, each) for each in lines
    )


def _is_row_of(document: Document, line: str) -> bool:
    """Tell whether a line is one of the document's own, under its number, as a reply shows it."""
    row = _ROW_OF_A_REPLY.fullmatch(line[:_WIDTH_EXAMINED])
    number = int(row[1]) if row else 0
    return (
        row is not None
        and 0 < number <= document.total
        and document.lines(Span(number - 1, number)) == [row[2]]
    )
