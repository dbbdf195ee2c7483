"""A cheap test that rules out most files before a pattern is run on them."""

import re
from collections.abc import Callable

from betools.limits import MIB
from betools.search.engine import Program
from betools.search.regex_syntax import Piece, quoted, required_text

_CHARACTERS = 32
"""A longer clue would rule out no more."""
_HAS_OTHER_FORMS = re.compile("[ks]", re.IGNORECASE)
"""Where case is ignored, the Kelvin sign matches the one, and the long s the other."""
_RARE_CHARACTERS = "zqjxkvw_ybghmup"
"""Each makes up under 2% of source code, and the rarest come first."""
_SHORTEST_TAIL = 4
_COPIED_BYTES = MIB
"""Seeking the tail may take a copy of the text, which is not worth the memory for a large one."""


class Clue:
    """Some ASCII text of one line that every match holds. It is sought in either case.

    A file without it then has no match under other switches either, which spares a second walk when a
    search finds nothing.
    """

    def __init__(self, typed: str, pieces: list[Piece]) -> None:
        """`pieces` are those of the expression that the typed text stands for."""
        required = required_text([each._replace(flags="") for each in pieces])
        # The clue must also stand in the typed text, in case that was meant literally.
        parts = re.findall(r"[\t -~]+" if required in typed else r"\w+", required, re.ASCII)
        self.text = max((each for each in parts if each in typed), key=len, default="")[:_CHARACTERS]
        ignores_case = any("i" in each.flags for each in pieces)
        self._needs_ascii = ignores_case and bool(_HAS_OTHER_FORMS.search(self.text))
        self._whole = _seeker(f"(?i:{quoted(self.text)})")
        # RE2 leaps from one occurrence of an exact first character to the next, and else looks at every byte.
        tail = _rare_tail(self.text.lower())
        self._tail = _seeker(f"{tail[0]}(?i:{quoted(tail[1:])})") if tail else None
        self._cases = (tail[0].upper().encode(), tail[0].encode()) if tail[:1].isalpha() else None

    def rules_out(self, data: bytes) -> bool:
        """Tell whether some UTF-8, with any line endings, surely has no match."""
        if self._needs_ascii and not data.isascii():
            return False
        if self._tail and len(data) <= _COPIED_BYTES:
            folded = data.replace(*self._cases) if self._cases else data
            if self._tail(folded) < 0:
                return True
        return self._whole(data) < 0


def _rare_tail(clue: str) -> str:
    """Give the clue from its rarest character on, or nothing if it has no rare one."""
    tails = (clue[clue.index(each) :] for each in _RARE_CHARACTERS if each in clue)
    return next((tail for tail in tails if len(tail) >= _SHORTEST_TAIL), "")


def _seeker(expression: str) -> Callable[[bytes], int]:
    return Program(expression.encode(), spans_lines=False, by_bytes=True).first_start
