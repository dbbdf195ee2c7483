"""Counts matching lines with `re`, which does it several times as fast as a loop over RE2's matches.

`re` may backtrack and cannot be stopped. So it only gets expressions on which it takes linear time: literal
text, and then characters whose repeats never have to give anything back, as in `def \\w+\\(`.
"""

import re
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from betools.search.engine import Program
from betools.search.regex_syntax import Piece

_MOST_PIECES = 60
"""The worst time of `re` grows with the length of the expression."""
_IN_NAMES = r"[\w$]"
_IN_A_LINE = bytes(code for code in range(128) if code != ord("\n"))


class LineCounter:
    def __init__(self, source: str, *, needs_ascii: bool, folds: bool) -> None:
        self._needs_ascii, self._folds = needs_ascii, folds
        # With an empty group, `findall` copies no text.
        self._to_line_end = re.compile(f"{source}().*".encode())

    def suits(self, text: bytes) -> bool:
        """Tell whether the answers would be right. It knows case, names and classes only in ASCII."""
        return not self._needs_ascii or text.isascii()

    def occurs_in(self, text: bytes) -> bool:
        return self._to_line_end.search(text.lower() if self._folds else text) is not None

    def count(self, text: bytes) -> int:
        return len(self._to_line_end.findall(text.lower() if self._folds else text))


class _Run(NamedTuple):
    """One piece of an expression, with its repeat."""

    characters: frozenset[str]
    """Those in ASCII that it matches."""
    repeat: str


def counter_for(pieces: list[Piece], *, word: bool, ignore_case: bool) -> LineCounter | None:
    """Return a counter for the expression, if it is of a kind that is safe."""
    if not 0 < len(pieces) <= _MOST_PIECES or any(each.names_newline for each in pieces):
        return None
    start = "".join(takewhile(bool, (each.literal for each in pieces)))
    rest = pieces[len(start) :]
    if ignore_case:
        if not start.isascii():
            return None
        start = start.lower()
    if not rest:
        source = _as_word(start) if word else re.escape(start)
        return LineCounter(source, needs_ascii=word or ignore_case, folds=ignore_case)
    runs = _runs(rest, ignore_case) if start and not word else None
    if not runs or not _is_linear(start, runs):
        return None
    return LineCounter(re.escape(start) + "".join(map(_spelled, runs)), needs_ascii=True, folds=ignore_case)


def _as_word(text: str) -> str:
    # The literal comes first, since `re` then skips ahead to it.
    source = literal = re.escape(text)
    if re.match(_IN_NAMES, text[0]):
        source += f"(?<!{_IN_NAMES}{literal})"
    if re.match(_IN_NAMES, text[-1]):
        source += f"(?!{_IN_NAMES})"
    return source


def _runs(pieces: list[Piece], ignore_case: bool) -> list[_Run] | None:
    """Return None unless each piece is a character, or a `*` or a `+` after one."""
    runs: list[_Run] = []
    for piece in pieces:
        if piece.typed in ("*", "+") and runs and not runs[-1].repeat:
            runs[-1] = runs[-1]._replace(repeat=piece.typed)
        elif piece.kind == "character" and (characters := _matched_by(piece, ignore_case)):
            runs.append(_Run(characters, ""))
        else:
            return None
    return runs


@lru_cache(maxsize=256)
def _matched_by(piece: Piece, ignore_case: bool) -> frozenset[str]:
    """Ask RE2, so that the piece means the same to both."""
    program = Program(piece.spelled.encode(), ignore_case=ignore_case, spans_lines=False)
    return frozenset(chr(code) for code in _IN_A_LINE if program.first_start(bytes([code])) == 0)


def _is_linear(start: str, runs: list[_Run]) -> bool:
    """Tell whether each repeat stops before what follows it, and before it has passed another start."""
    if any(run.repeat and run.characters.issuperset(start) for run in runs[:-1]):
        return False
    return all(
        following.repeat != "*" and run.characters.isdisjoint(following.characters)
        for run, following in pairwise(runs)
        if run.repeat
    )


def _spelled(run: _Run) -> str:
    # A second `+` makes the repeat possessive.
    return f"[{re.escape(''.join(sorted(run.characters)))}]{run.repeat and run.repeat + '+'}"
