"""A regular expression in RE2's syntax that means what it does to Python, in any text."""

from functools import cached_property

from betools.search.alphabet import Alphabet
from betools.search.engine import Finder, Program
from betools.search.regex_syntax import Piece, pieces_of, required_text
from betools.text.codec import codec_for

_UTF8 = codec_for(None, b"")


class Regex:
    def __init__(self, expression: str, *, ignore_case: bool, spans_lines: bool | None = None) -> None:
        """Unless `spans_lines` is given, a match spans lines only if the expression names a newline."""
        self.pieces = pieces = pieces_of(expression, ignore_case=ignore_case)
        self._ignore_case = ignore_case
        self.spans_lines = any(each.names_newline for each in pieces) if spans_lines is None else spans_lines
        self.program = self._compile(pieces)
        self.required = required_text(pieces).encode()
        """Text that every match holds."""
        self._has_boundary = any(each.kind == "boundary" for each in pieces)
        self.is_literal = all(each.literal for each in pieces)

    def is_plain_for(self, text: bytes) -> bool:
        """Tell whether `program` reads the text rightly as it is."""
        return self.is_literal or text.isascii() or (not self._has_boundary and _UTF8.decodes(text))

    def finder(self, text: bytes, *, is_anchored: bool = False) -> Finder:
        if self.is_plain_for(text):
            return self.program.finder(text, is_anchored=is_anchored)
        # Rewriting a text costs far more than searching it does.
        if _UTF8.decodes(text) and not self._without_boundaries.finder(text)(0):
            return lambda position: None
        return self._alphabet.finder(text, is_anchored=is_anchored)

    @cached_property
    def _alphabet(self) -> Alphabet:
        return Alphabet(self.pieces, spans_lines=self.spans_lines)

    @cached_property
    def _without_boundaries(self) -> Program:
        empty = Piece("group", "(?:)", "", 0)
        return self._compile([empty if each.kind == "boundary" else each for each in self.pieces])

    def _compile(self, pieces: list[Piece]) -> Program:
        source = "".join(each.spelled for each in pieces).encode()
        return Program(source, ignore_case=self._ignore_case, spans_lines=self.spans_lines)
