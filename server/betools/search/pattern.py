"""What is searched for. RE2 takes linear time for each match, and a clock bounds the rest."""

import re
import threading
from collections.abc import Callable, Iterator
from itertools import islice
from time import monotonic
from typing import Any, Protocol, TypeVar

from betools.errors import InvalidError, TooLargeError
from betools.limits import MIB, PATTERN_GROUPS, PATTERN_SECONDS
from betools.messages import say
from betools.search.words import NAME_END, is_whole

_T = TypeVar("_T")

_PIECE = re.compile(r"\\Q.*?(?:\\E|\Z)|\\.|\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*+\]|\(\?[imU]*s|\n", re.S)
"""Of a regular expression: quoted text, an escape, a set, the flag `s`, or a newline."""
_LETTERS = r"\pL\pN\pM_"
_REGEX_SIGNS = re.compile(r"\\[bdsw(.]|\.[*+]|\w\|\w|^\^\w")
_IN_NAMES = r"[\w$]"
_COUNTED_CHARACTERS = 60
"""`re` cannot be stopped, and its worst time grows with the length of the text sought."""
_SAFE_STEPS = 100_000_000
"""Instructions times bytes: under a second, even where RE2 has to give up its DFA."""


class Match(Protocol):
    def span(self, group: int = 0, /) -> tuple[int, int]: ...


class Pattern:
    """Matches in UTF-8 with LF endings. One is made for each call, whose time it limits."""

    def __init__(
        self, text: str, *, regex: bool = False, word: bool = False, ignore_case: bool = False
    ) -> None:
        import re2

        self.text = text = text.replace("\r\n", "\n")
        self.is_regex, self._word = regex, word
        self.spans_lines = any(map(_names_newline, _PIECE.findall(text))) if regex else "\n" in text
        options = re2.Options()
        options.log_errors, options.max_mem = False, 32 * MIB
        options.case_sensitive, options.never_nl = not ignore_case, not self.spans_lines
        try:
            source = _PIECE.sub(_with_all_letters, text).encode() if regex else re2.escape(text.encode())
            self._regex = re2.compile(b"(?m)" + source, options)
            # Of `load|loader`, the first fits `loader` too, but only the second as a word.
            self._to_name_end = (
                re2.compile(b"(?m)(%b)%b" % (source, NAME_END.encode()), options) if word and regex else None
            )
        except UnicodeEncodeError:
            raise InvalidError(say("edit.not_unicode")) from None
        except re2.error as error:
            reason = error.args[0].decode(errors="replace").replace("(?m)", "", 1)
            raise InvalidError(say("search.bad_regex", reason=reason[:200])) from None
        if self._regex.groups > PATTERN_GROUPS:
            # A match takes memory by the square of their number, and can end the process.
            raise TooLargeError(say("search.too_many_groups", limit=PATTERN_GROUPS))
        self._literal = b"" if regex or ignore_case else text.encode()
        is_simple = not regex and not self.spans_lines and 0 < len(text) <= _COUNTED_CHARACTERS
        self._counter = _LineCounter(text, word, ignore_case) if is_simple else None
        self._size: int = self._regex.programsize
        self._seconds_left = float(PATTERN_SECONDS)
        self._deadline = 0.0

    @property
    def seems_meant_as_regex(self) -> bool:
        return not self.is_regex and bool(_REGEX_SIGNS.search(self.text))

    @property
    def groups(self) -> dict[str, int]:
        """The groups by number and by name."""
        numbered = {str(number): number for number in range(self._regex.groups + 1)}
        return numbered | {name.decode(): number for name, number in self._regex.groupindex.items()}

    def renew_time(self) -> None:
        """Allow time again after a search has run out of it, so that what it found can be shown."""
        self._seconds_left = float(PATTERN_SECONDS)

    def occurs_in(self, text: bytes) -> bool:
        if self._literal and not self._word:
            return self._literal in text
        return self._literal in text and self._timed(text, lambda: self._next(text, 0) is not None)

    def first_offset(self, text: bytes) -> int:
        """0 if nothing matches."""
        match = self._timed(text, lambda: self._next(text, 0))
        return match.span()[0] if match else 0

    def matches(self, text: bytes, most: int | None = None) -> list[Match]:
        if self._literal and not self._word:
            # For plain text `re` is linear too, and costs far less for each match.
            return list(islice(re.finditer(re.escape(self._literal), text), most))
        return self._timed(text, lambda: list(islice(self._matches(text), most)))

    def lines(self, text: bytes, most: int) -> tuple[list[int], int]:
        """The first lines that hold part of a match, counted from 0, and the number of all such lines."""
        if self._counter and self._counter.suits(text):
            first = self._timed(text, lambda: self._lines(text, most, counts_all=False))[0] if most else []
            return first, self._counter.count(text)
        return self._timed(text, lambda: self._lines(text, most, counts_all=True))

    def _lines(self, text: bytes, most: int, *, counts_all: bool) -> tuple[list[int], int]:
        first: list[int] = []
        count = line = position = counted = 0
        """`counted` is where line number `line` starts, the first that no match has touched yet."""
        while (counts_all or count < most) and (match := self._next(text, position)):
            start, end = match.span()
            last = max(start, end - 1)
            if last >= counted:
                height = text.count(b"\n", max(start, counted), last) + 1
                if count < most:
                    line += text.count(b"\n", counted, start)
                    first += range(line, line + min(height, most - count))
                    line += height
                count += height
                counted = text.find(b"\n", last) + 1
                if not counted:
                    break
            position = end if self.spans_lines and end > start else counted
        return first, count

    def _matches(self, text: bytes) -> Iterator[Match]:
        position, previous_end = 0, -1
        while match := self._next(text, position):
            start, end = match.span()
            # As in sed, `.*` matches a line once, and not again at its end.
            if end > previous_end:
                yield match
            position, previous_end = end if end > start else _next_character(text, end), end

    def _next(self, text: bytes, position: int) -> Match | None:
        while position <= len(text) and (match := self._regex.search(text, position)):
            if monotonic() > self._deadline:
                raise _overdue()
            start, end = match.span()
            if start == len(text) and text[-1:] in (b"", b"\n"):
                # No line begins after the final newline.
                break
            if not self._word or is_whole(text, start, end):
                return match  # type: ignore[no-any-return]
            longer = self._to_name_end and self._to_name_end.match(text, start)
            if longer and is_whole(text, *longer.span(1)):
                return _Inner(longer)
            position = _next_character(text, start)
        return None

    def _timed(self, text: bytes, work: Callable[[], _T]) -> _T:
        self._deadline = monotonic() + self._seconds_left
        if self._seconds_left <= 0:
            raise _overdue()
        try:
            return work() if self._size * len(text) < _SAFE_STEPS else _aside(work, self._seconds_left)
        finally:
            self._seconds_left = self._deadline - monotonic()


class _LineCounter:
    """Counts the lines that hold some literal text, ten times as fast as a loop over RE2's matches."""

    def __init__(self, text: str, word: bool, ignore_case: bool) -> None:
        self._is_plain, self._is_ascii, self._folds = not (word or ignore_case), text.isascii(), ignore_case
        source = literal = re.escape(text.lower() if ignore_case else text)
        # The literal comes first, since `re` then skips ahead to it.
        if word and re.match(_IN_NAMES, text[0]):
            source += f"(?<!{_IN_NAMES}{literal})"
        if word and re.match(_IN_NAMES, text[-1]):
            source += f"(?!{_IN_NAMES})"
        self._to_line_end = re.compile(f"{source}().*".encode())

    def suits(self, text: bytes) -> bool:
        """It knows case and names only in ASCII."""
        return self._is_plain or (self._is_ascii and text.isascii())

    def count(self, text: bytes) -> int:
        return len(self._to_line_end.findall(text.lower() if self._folds else text))


class _Inner:
    """A match of a pattern that was wrapped in one more group."""

    def __init__(self, match: Match) -> None:
        self._match = match

    def span(self, group: int = 0, /) -> tuple[int, int]:
        return self._match.span(group + 1)


def _aside(work: Callable[[], _T], seconds: float) -> _T:
    """One call of RE2 cannot be interrupted, but it frees the GIL, so the caller can stop waiting."""
    from concurrent.futures import Future

    outcome: Future[Any] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        result: _T = outcome.result(seconds)
    except TimeoutError:
        raise _overdue() from None
    return result


def _overdue() -> TooLargeError:
    return TooLargeError(say("search.pattern_limit", seconds=PATTERN_SECONDS))


def _next_character(text: bytes, position: int) -> int:
    position += 1
    while position < len(text) and 0x80 <= text[position] < 0xC0:
        position += 1
    return position


def _names_newline(piece: str) -> bool:
    """Only then may a match span lines, so that `\\s+$` and `[^,]*` stay within one."""
    if not piece.startswith("["):
        return piece in ("\n", r"\n") or piece.startswith("(?")
    inside = set(_PIECE.findall(piece[1:]))
    return not piece.startswith("[^") and bool(inside & {"\n", r"\n"} or inside >= {r"\s", r"\S"})


def _with_all_letters(found: re.Match[str]) -> str:
    """RE2's `\\w` is ASCII alone. Python's and ripgrep's are not."""
    piece = found[0]
    if piece.startswith("["):
        return re.sub(r"\\.", lambda escape: _LETTERS if escape[0] == r"\w" else escape[0], piece)
    return {r"\w": f"[{_LETTERS}]", r"\W": f"[^{_LETTERS}]"}.get(piece, piece)
