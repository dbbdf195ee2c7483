"""Shifts lines by whole levels of indentation."""

from collections import Counter
from collections.abc import Container
from itertools import pairwise

from betools.errors import InvalidError
from betools.messages import say
from betools.text.document import Document, Span, split_lines

_LINES_EXAMINED = 2000
_TAB_FILES = (".go", ".mk", "makefile")


def leading_space(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def indent_unit(document: Document, span: Span, name: str, staying: Container[int]) -> str:
    """Give one level of indentation, as these lines have it, or else as the file around them has."""
    around = Span(max(0, span.start - _LINES_EXAMINED), min(document.total, span.start + _LINES_EXAMINED))
    own, nearby = (_indents(document, each, staying) for each in (span, around))
    indented = list(filter(None, own)) or list(filter(None, nearby))
    if not indented:
        return "\t" if name.lower().endswith(_TAB_FILES) else "    "
    if 2 * sum(each.startswith("\t") for each in indented) > len(indented):
        return "\t"
    widths = [len(each) for each in nearby if "\t" not in each]
    steps = Counter(deeper - width for width, deeper in pairwise([0, *widths]) if 0 < deeper - width <= 8)
    # Continuation lines are often indented twice, so of two common steps the smaller is the level.
    common = [step for step, count in steps.items() if 2 * count >= max(steps.values())]
    return " " * min(common, key=lambda step: (step == 1, step), default=4)


def shifted(text: str, unit: str, levels: int, first_line: int, staying: Container[int]) -> str:
    """Shift each line of the text, but for blank ones and those whose numbers are in `staying`."""
    shift, lines = unit * abs(levels), []
    for number, line in enumerate(split_lines(text), first_line):
        if not line.strip() or number in staying:
            lines.append(line)
        elif levels > 0:
            lines.append(shift + line)
        elif line.startswith(shift):
            lines.append(line.removeprefix(shift))
        else:
            raise InvalidError(say("indent.too_shallow", line=number, levels=-levels, unit=unit))
    ending = "\r\n" if "\r\n" in text else "\n"
    return "".join(line + ending for line in lines)


def _indents(document: Document, span: Span, staying: Container[int]) -> list[str]:
    """List the lines' indentation. The stars of a block comment are aligned, so they do not count."""
    lines = (
        line for number, line in enumerate(document.lines(span), span.start + 1) if number not in staying
    )
    return [leading_space(line) for line in lines if line.strip() and not line.lstrip().startswith("*")]
