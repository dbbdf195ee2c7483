"""The calls into RE2."""

from collections.abc import Callable, Sequence
from typing import Any

import re2

from betools.errors import InvalidError
from betools.limits import MIB
from betools.messages import say

Match = Sequence[tuple[int, int]]
"""The start and end of the whole match, and then of each group. A group that took no part has -1 for both."""

Finder = Callable[[int], Match | None]
"""Gives the first match in some text from a position on."""

_PROGRAM_BYTES = 32 * MIB
_ANYWHERE, _AT_START = re2._re2.RE2.Anchor.UNANCHORED, re2._re2.RE2.Anchor.ANCHOR_START


class Program:
    """A compiled expression, in which `^` and `$` are the ends of a line."""

    def __init__(
        self, source: bytes, *, ignore_case: bool = False, spans_lines: bool, by_bytes: bool = False
    ) -> None:
        options = _options()
        options.case_sensitive, options.never_nl = not ignore_case, not spans_lines
        if by_bytes:
            options.encoding = re2.Options.Encoding.LATIN1
        try:
            compiled = re2.compile(b"(?m)" + source, options)
        except re2.error as error:
            reason = error.args[0].decode(errors="replace").replace("(?m)", "", 1)
            raise InvalidError(say("search.bad_regex", reason=reason[:200])) from None
        self.size: int = compiled.programsize
        self.group_count: int = compiled.groups
        self.group_names: dict[str, int] = {name.decode(): at for name, at in compiled.groupindex.items()}
        self._match = _bare_match(compiled)

    def finder(self, text: bytes, *, is_anchored: bool = False) -> Finder:
        """With `is_anchored`, a match must start at the position itself."""
        run, anchor, end = self._match, _AT_START if is_anchored else _ANYWHERE, len(text)

        def find(position: int) -> Match | None:
            match: Match = run(anchor, text, position, end)
            return match if match[0][0] >= 0 else None

        return find

    def first_start(self, text: bytes) -> int:
        """Return where the first match starts, or -1."""
        start: int = self._match(_ANYWHERE, text, 0, len(text))[0][0]
        return start

    def count_lines(self, text: bytes, check_time: Callable[[], None]) -> int:
        """Count the lines that hold a match, for an expression whose matches stay within a line."""
        run, end = self._match, len(text)
        count = position = 0
        # No line begins after the final newline.
        last = end - 1 if text[-1:] in (b"", b"\n") else end
        while position <= last and 0 <= (stop := run(_ANYWHERE, text, position, end)[0][1]) <= last:
            count += 1
            position = text.find(b"\n", stop) + 1 or end + 1
            if not count % 16:
                check_time()
        return count


class CharacterTests:
    """Tells at once which of some expressions match a character."""

    def __init__(self, sources: Sequence[str]) -> None:
        self._set = re2.Set.FullMatchSet(_options())
        for source in sources:
            self._set.Add(source.encode())
        self._set.Compile()

    def passed_by(self, character: str) -> frozenset[int]:
        """Return their indexes. A lone surrogate, which stands for a stray byte, is a character too."""
        return frozenset(self._set.Match(character.encode(errors="surrogatepass")) or ())


def line_finder(compiled: Any) -> Callable[[bytes], list[int]]:
    """Give a function for the lines with a match, from 0. Each ends in a newline, and no match holds one."""
    run = _bare_match(compiled)

    def matching_lines(text: bytes) -> list[int]:
        lines: list[int] = []
        end, line, position = len(text), 0, 0
        while position < end and 0 <= (start := run(_ANYWHERE, text, position, end)[0][0]) < end:
            line += text.count(b"\n", position, start)
            lines.append(line)
            line, position = line + 1, text.index(b"\n", start) + 1
        return lines

    return matching_lines


def _bare_match(compiled: Any) -> Any:
    # The public `search` wraps this call, and takes four times as long for each match.
    return compiled._regexp.Match


def _options() -> Any:
    options = re2.Options()
    options.log_errors, options.max_mem = False, _PROGRAM_BYTES
    return options
