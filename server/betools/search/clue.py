"""A cheap test that rules out most files before a pattern is run on them."""

import re

from betools.search.engine import Program
from betools.search.regex_syntax import Piece, quoted, required_text

_CHARACTERS = 32
"""A longer clue would rule out no more."""
_HAS_OTHER_FORMS = re.compile("[ks]", re.IGNORECASE)
"""Where case is ignored, the Kelvin sign matches the one, and the long s the other."""


class Clue:
    """Some ASCII text of one line that every match holds. It is sought in either case.

    RE2 does that as quickly as Python finds exact text. A file without it then has no match under
    other switches either, which spares a second walk when a search finds nothing.
    """

    def __init__(self, typed: str, pieces: list[Piece]) -> None:
        """`pieces` are those of the expression that the typed text stands for."""
        required = required_text([each._replace(flags="") for each in pieces])
        # The clue must also stand in the typed text, in case that was meant literally.
        parts = re.findall(r"[\t -~]+" if required in typed else r"\w+", required, re.ASCII)
        self.text = max((each for each in parts if each in typed), key=len, default="")[:_CHARACTERS]
        ignores_case = any("i" in each.flags for each in pieces)
        self._needs_ascii = ignores_case and bool(_HAS_OTHER_FORMS.search(self.text))
        source = quoted(self.text).encode()
        self._first_start = Program(source, ignore_case=True, spans_lines=False, by_bytes=True).first_start

    def rules_out(self, data: bytes) -> bool:
        """Tell whether some UTF-8, with any line endings, surely has no match."""
        return self._first_start(data) < 0 and (not self._needs_ascii or data.isascii())
