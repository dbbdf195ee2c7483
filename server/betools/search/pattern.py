"""Text or a regular expression to search for. Each match takes linear time, and a clock bounds them all."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from betools.errors import InvalidError, TooLargeError
from betools.limits import PATTERN_GROUPS
from betools.messages import say
from betools.search.clue import Clue
from betools.search.counting import LineCounter, counter_for
from betools.search.engine import Finder, Match
from betools.search.regex import Regex
from betools.search.regex_syntax import pieces_of, quoted
from betools.search.time_limit import TimeLimit
from betools.search.words import NAME_END, is_whole

_WIDEST_CHARACTER = 4


class Pattern:
    """Matches in UTF-8 with LF endings. Make one for each call, since it limits that call's time."""

    def __init__(
        self, text: str, *, regex: bool = False, word: bool = False, ignore_case: bool = False
    ) -> None:
        if re.search("[\ud800-\udfff]", text):
            raise InvalidError(say("edit.not_unicode"))
        self.text = text = text.replace("\r\n", "\n")
        self.is_regex, self.word, self.ignore_case = regex, word, ignore_case
        self.time_limit = TimeLimit()
        self._regex = Regex(text if regex else quoted(text), ignore_case=ignore_case)
        self._program = self._regex.program
        if self._program.group_count > PATTERN_GROUPS:
            # A match takes memory by the square of their number, and can end the process.
            raise TooLargeError(say("search.too_many_groups", limit=PATTERN_GROUPS))
        self.required = self._regex.required
        """Text that every match holds. It may be empty."""
        self._is_exact = self._regex.is_literal and bool(self.required) and not word
        """Whether a match is just an occurrence of the required text."""
        self._to_name_end = self._followed_by_name_end() if word and not self._regex.is_literal else None

    @cached_property
    def clue(self) -> Clue:
        return Clue(self.text, self._regex.pieces)

    @cached_property
    def _counter(self) -> LineCounter | None:
        return counter_for(self._regex.pieces, word=self.word, ignore_case=self.ignore_case)

    @property
    def groups(self) -> dict[str, int]:
        """The number of each group, by its number as text and by its name."""
        numbered = {str(number): number for number in range(self._program.group_count + 1)}
        return numbered | self._program.group_names

    def occurs_in(self, text: bytes) -> bool:
        if self._counter and self._counter.suits(text):
            return self._counter.occurs_in(text)
        if self.required not in text:
            return False
        if self._is_exact:
            return True
        # Most texts have no match, which one bare call can tell.
        steps = self._program.size * len(text)
        if self._regex.is_plain_for(text):
            start = self.time_limit.run(steps, self._program.first_start, text)
            if start < 0 or (start < len(text) and not self.word):
                return start >= 0
        return self.first_match(text) is not None

    def first_match(self, text: bytes) -> Match | None:
        return self.time_limit.run(self._program.size * len(text), lambda: self._finder(text)(0))

    def matches(self, text: bytes, most: int | None = None) -> list[Match]:
        if self._is_exact:
            # For plain text `re` is linear too, and costs less for each match.
            return [[each.span()] for each in islice(re.finditer(re.escape(self.required), text), most)]
        steps = self._program.size * len(text)
        return self.time_limit.run(steps, lambda: list(islice(self._matches(text), most)))

    def count_lines(self, text: bytes) -> int:
        """Return the number of lines that hold part of a match."""
        if self._counter and self._counter.suits(text):
            return self._counter.count(text)
        return self.lines(text, 0)[1] if self.occurs_in(text) else 0

    def lines(self, text: bytes, most: int) -> tuple[list[int], int]:
        """Return the first lines that hold part of a match, counted from 0, and the number of all such."""
        count = self._counter.count(text) if self._counter and self._counter.suits(text) else None
        return self.time_limit.run(self._program.size * len(text), self._lines, text, most, count)

    def _lines(self, text: bytes, most: int, count: int | None) -> tuple[list[int], int]:
        if count is None:
            if self.word or self._regex.spans_lines or not self._regex.is_plain_for(text):
                return lines_touched(text, self._spans_by_line(text), most)
            count = self._program.count_lines(text, self.time_limit.check)
        first = lines_touched(text, islice(self._spans_by_line(text), most), most)[0] if most else []
        return first, count

    def _spans_by_line(self, text: bytes) -> Iterator[tuple[int, int]]:
        """Yield matches, and pass over those that cannot touch a further line."""
        find, position = self._finder(text), 0
        while match := find(position):
            start, end = match[0]
            yield start, end
            if self._regex.spans_lines and end > start:
                position = end
            else:
                position = text.find(b"\n", end) + 1 or len(text) + 1

    def _matches(self, text: bytes) -> Iterator[Match]:
        find = self._finder(text)
        position, previous_end = 0, -1
        while match := find(position):
            start, end = match[0]
            # As in sed, `.*` matches a line once, and not again at its end.
            if end > previous_end:
                yield match
            position, previous_end = end if end > start else _next_character(text, end), end

    def _finder(self, text: bytes) -> Finder:
        find = self._regex.finder(text)
        find_to_name_end = self._to_name_end and self._to_name_end.finder(text, is_anchored=True)

        def find_next(position: int) -> Match | None:
            while position <= len(text) and (match := find(position)):
                self.time_limit.check()
                start, end = match[0]
                if start == len(text) and text[-1:] in (b"", b"\n"):
                    # No line begins after the final newline.
                    break
                if not self.word or is_whole(text, start, end):
                    return match
                longer = find_to_name_end and find_to_name_end(start)
                if longer and is_whole(text, *longer[1]):
                    return longer[1:]
                position = _next_character(text, start)
            return None

        return find_next

    def _followed_by_name_end(self) -> Regex:
        """Compile the expression again, in a group. Of `load|loader`, only this finds `loader` as a word."""
        expression = "".join(each.typed for each in pieces_of(self.text, ignore_case=False))
        spans_lines = self._regex.spans_lines
        return Regex(f"({expression}){NAME_END}", ignore_case=self.ignore_case, spans_lines=spans_lines)


def lines_touched(text: bytes, spans: Iterator[tuple[int, int]], most: int) -> tuple[list[int], int]:
    """Return the first lines that the spans touch, and the number of all such. They come by their starts."""
    first: list[int] = []
    count = 0
    # The first line that no span has touched yet, and its offset.
    line = line_start = 0
    for start, end in spans:
        last = max(start, end - 1)
        if last < line_start:
            continue
        height = text.count(b"\n", max(start, line_start), last) + 1
        if count < most:
            line += text.count(b"\n", line_start, start)
            first += range(line, line + min(height, most - count))
            line += height
        count += height
        line_start = text.find(b"\n", last) + 1 or len(text) + 1
    return first, count


def _next_character(text: bytes, position: int) -> int:
    character = text[position : position + _WIDEST_CHARACTER].decode(errors="surrogateescape")[:1]
    return position + (len(character.encode(errors="surrogateescape")) or 1)
