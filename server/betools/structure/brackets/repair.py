"""Closes unclosed brackets and blanks other faults in a copy of the text, so that the rest of it parses."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from betools.structure.base.lines import indented_block_end, line_end
from betools.structure.brackets.tokens import Role, Token

_STATEMENT_END = re.compile(rb"[ \t]*[;:{][ \t]*\r?$", re.MULTILINE)


class Repair:
    def __init__(self, data: bytes, faults: Sequence[Token], blanked: Sequence[range] = ()) -> None:
        text = bytearray(data)
        blanks = list(blanked)
        insertions = []
        for fault in reversed(faults):
            if fault.role is Role.OPEN and not fault.is_tag:
                insertions.append(_closing(data, fault))
            else:
                blanks.append(range(fault.start, fault.end))
        for span in blanks:
            text[span.start : span.stop] = b" " * len(span)
        insertions.sort(key=lambda insertion: insertion[0])
        self._inserted: list[int] = []
        for offset, closer in insertions:
            at = offset + len(self._inserted)
            text[at:at] = closer
            self._inserted += range(at, at + len(closer))
        self.data = bytes(text)

    def original(self, offset: int) -> int:
        return offset - bisect_left(self._inserted, offset)


def _closing(data: bytes, opener: Token) -> tuple[int, bytes]:
    end_of_line = line_end(data, opener.start)
    closer = opener.closer.encode()
    if opener.name != "{" and (statement_end := _STATEMENT_END.search(data, opener.end, end_of_line)):
        return statement_end.start(), closer
    # On a line of its own, since the block's last line may end in a comment.
    return indented_block_end(data, opener.start, with_closer=False), b"\n" + closer
