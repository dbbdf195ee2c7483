"""From matched tokens to whole lines. A break is counted by the lines above it, so break 0 is the top."""

import re
from bisect import bisect_left, bisect_right

from betools.structure.layout.matching import Matches
from betools.structure.layout.units import Code
from betools.text.codec import codec_for
from betools.text.document import Document

# A semicolon that opens a line of JavaScript ends the statement above, and must not be replaced unawares.
_MARGIN = re.compile(rb"(?:[ \t]*\n)*([ \t]*;?)")


class Page:
    """Code as it lies on its lines."""

    def __init__(self, code: Code) -> None:
        """Take code that ends in a newline."""
        self.code = code
        lines = Document(code.data, codec_for("latin-1", b""))
        self.offset, self.line_of, self.total = lines.offset, lines.line_at, lines.total
        self.starts = [token.start for token in code.tokens]
        self.ends = [token.end for token in code.tokens]

    def tokens_on(self, first: int, last: int) -> range:
        return range(
            bisect_right(self.ends, self.offset(first - 1)), bisect_left(self.starts, self.offset(last))
        )

    def breaks_before(self, token: int, surroundings: object) -> list[int]:
        """List the line breaks just before a token that have these surroundings."""
        first = self.line_of(self.ends[token - 1] - 1) + 1 if token else 0
        last = self.line_of(self.starts[token]) if token < len(self.starts) else self.total
        return [each for each in range(first, last + 1) if self.surroundings(each) == surroundings]

    def surroundings(self, line_break: int) -> object:
        """Give the optional syntax that is open at a break, with the tokens that it holds on each side."""
        offset = self.offset(line_break)
        here = bisect_left(self.starts, offset)
        return self.code.data.endswith(b"\\\n", 0, offset), [
            (style, bisect_left(self.starts, start) - here, bisect_left(self.starts, end) - here)
            for start, end, style in self.code.enclosures
            if start < offset < end
        ]

    def margin(self, line: int) -> bytes:
        """Give the indentation of the first line from here on that is not blank."""
        found = _MARGIN.match(self.code.data, self.offset(line))
        return found[1] if found else b""

    def indentation_of(self, token: int) -> bytes | None:
        """Give the indentation before a token, or None if the token does not start its line."""
        start = self.starts[token]
        before = self.code.data[self.offset(self.line_of(start)) : start]
        return None if before.strip() else before


class Placing:
    def __init__(self, old: Page, new: Page, matches: Matches) -> None:
        self._old, self._new = old, new
        self._matches = {-1: -1, **matches.tokens, len(old.starts): len(new.starts)}
        self._lost, self._twinned = matches.lost, matches.twinned

    def allows(self, lines: tuple[int, int], guess: tuple[int, int]) -> bool:
        """Tell whether the same text at `guess` may be the lines themselves, and not a twin of them."""
        old, new = self._old, self._new
        if not (1 <= lines[0] <= lines[1] <= old.total and guess[1] <= new.total):
            return True
        tokens, there = old.tokens_on(*lines), new.tokens_on(*guess)
        if any(unit.first in tokens and unit.stop - 1 in tokens for unit in self._lost):
            return False
        # An insertion after a statement names only its last line, which is as doubtful as the whole.
        # A line of mere brackets could be the last of any statement.
        has_words = re.search(rb"\w", old.code.data[old.offset(lines[0] - 1) : old.offset(lines[1])])
        if any(unit.stop - 1 in tokens for unit in (self._twinned if has_words else self._lost)):
            return False
        places = [self._matches[token] for token in tokens if token in self._matches]
        return not places or any(place in there for place in places)

    def place(self, first: int, last: int) -> tuple[int, int] | None:
        old, new = self._old, self._new
        if not 1 <= first <= last <= old.total:
            return None
        tokens = old.tokens_on(first, last)
        # Lines with no token are known by the tokens on both sides.
        shift = self._shift(tokens or range(tokens.start - 1, tokens.start + 1))
        if shift is None or not self._keep_indentation(tokens, shift):
            return None
        top = self._break(first - 1, tokens.start, shift, is_top=True)
        bottom = self._break(last, tokens.stop, shift, is_top=False)
        if top is None or bottom is None or top >= bottom:
            return None
        is_blank = not old.code.data[old.offset(first - 1) : old.offset(last)].strip()
        if is_blank:
            return None if new.code.data[new.offset(top) : new.offset(bottom)].strip() else (top + 1, bottom)
        return (top + 1, bottom) if old.margin(first - 1) == new.margin(top) else None

    def _shift(self, tokens: range) -> int | None:
        """Measure how far the tokens moved, if they all still stand in a row."""
        if tokens.start not in self._matches:
            return None
        shift = self._matches[tokens.start] - tokens.start
        return shift if all(self._matches.get(token) == token + shift for token in tokens) else None

    def _keep_indentation(self, tokens: range, shift: int) -> bool:
        for token in self._old.code.indented.intersection(tokens):
            before, after = self._old.indentation_of(token), self._new.indentation_of(token + shift)
            if before is not None and after is not None and before != after:
                return False
        return True

    def _break(self, line_break: int, following: int, shift: int, *, is_top: bool) -> int | None:
        """Find the new place of the line break at one end of a range."""
        old, new = self._old, self._new
        offset, surroundings = old.offset(line_break), old.surroundings(line_break)
        cut = bisect_right(old.ends, offset)
        if cut < len(old.starts) and old.starts[cut] < offset:
            place = line_break + new.line_of(new.starts[cut + shift]) - old.line_of(old.starts[cut])
            return place if new.surroundings(place) == surroundings else None

        before = old.breaks_before(following, surroundings)
        after = new.breaks_before(following + shift, surroundings)
        if not after:
            return None
        innermost = -1 if is_top else 0
        if line_break == before[innermost]:
            return after[innermost]
        # The range takes blank lines with it, which are the same ones only if what lies beyond them is.
        if self._shift(range(following - 1, following + 1)) != shift:
            return None
        return after[-1] if line_break == before[-1] else after[min(before.index(line_break), len(after) - 1)]
