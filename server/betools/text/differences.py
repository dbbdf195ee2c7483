"""The blocks in which two lists of lines differ."""

from collections.abc import Sequence

from betools.text.change import Hunk
from betools.text.document import Span
from betools.text.sequences import common_ends, unique_pairs

_MOST_LINES_TO_MATCH = 4000
"""difflib is quadratic. A larger block is split at a line that both sides have once, or else stays whole."""


def differences(old: Sequence[str], new: Sequence[str], old_start: int = 0, new_start: int = 0) -> list[Hunk]:
    head, tail = common_ends(old, new)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    i, j = old_start + head, new_start + head
    blocks = [(0, len(old), 0, len(new))] if old or new else []
    if old and new and not set(old).isdisjoint(new):
        if len(old) + len(new) <= _MOST_LINES_TO_MATCH:
            from difflib import SequenceMatcher

            opcodes = SequenceMatcher(None, old, new).get_opcodes()
            blocks = [opcode[1:] for opcode in opcodes if opcode[0] != "equal"]
        elif anchors := list(unique_pairs(old, new).items()):
            a, c = anchors[len(anchors) // 2]
            return differences(old[:a], new[:c], i, j) + differences(old[a:], new[c:], i + a, j + c)
    return [Hunk(Span(i + a, i + b), Span(j + c, j + d)) for a, b, c, d in blocks]


def lines_with_endings(text: str) -> list[str]:
    *lines, last = text.split("\n")
    return [line + "\n" for line in lines] + ([last] if last else [])
