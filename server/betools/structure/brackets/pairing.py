"""Pairs openers with closers, and blames the one at fault when they don't add up."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from betools.structure.base.clock import check_time
from betools.structure.base.lines import indent_of, trimmed_end
from betools.structure.brackets.tokens import Role, Token

OptionalEnds = Mapping[str, Set[str]]
"""For each opener whose closer may be left out, the openers that end it."""


class Pair(NamedTuple):
    opener: Token
    end: int
    depth: int
    kind: str
    """"paired", "self_closing", "void", "implied" or "unclosed"."""

    def moved(self, distance: int) -> "Pair":
        return Pair(self.opener.moved(distance), self.end + distance, self.depth, self.kind)


class Pairing(NamedTuple):
    pairs: list[Pair]
    faults: list[Token]


def pair(tokens: Sequence[Token], data: bytes, optional_ends: OptionalEnds | None = None) -> Pairing:
    """Pair each opener with its closer, and list the tokens that have none.

    A plain stack blames the outermost opener for an inner one's fault, so indentation gets a say.
    """
    plain = _Matcher(tokens, data, optional_ends or {}).run()
    if not plain.faults:
        return plain
    guided = _IndentationMatcher(tokens, data, optional_ends or {}).run()
    return guided if len(guided.faults) <= len(plain.faults) else plain


class _Matcher:
    def __init__(self, tokens: Sequence[Token], data: bytes, optional_ends: OptionalEnds) -> None:
        self._tokens = tokens
        self._data = data
        self._optional_ends = optional_ends
        self._stack: list[Token] = []
        self._open: Counter[str] = Counter()
        self._surplus = Counter(token.name for token in tokens if token.role is Role.OPEN)
        self._surplus.subtract(token.name for token in tokens if token.role is Role.CLOSE)
        self._result = Pairing([], [])

    def run(self) -> Pairing:
        for token in self._tokens:
            check_time()
            if token.role is Role.CLOSE:
                self._close(token)
            elif token.role is Role.QUOTE:
                self._result.faults.append(token)
            else:
                self._begin(token)
        while self._stack:
            self._abandon(len(self._data))
        self._result.faults.sort(key=lambda token: token.start)
        return self._result

    def _begin(self, token: Token) -> None:
        stack = self._stack
        while (
            stack
            and token.name in self._optional_ends.get(stack[-1].name, ())
            and self._surplus[stack[-1].name] > 0
        ):
            self._abandon(token.start)
        if token.role is Role.OPEN:
            stack.append(token)
            self._open[token.name] += 1
        else:
            self._result.pairs.append(Pair(token, token.end, len(stack) + 1, token.role.name.lower()))

    def _close(self, closer: Token) -> None:
        if not self._open[closer.name] or (self._surplus[closer.name] < 0 and not self._fits_top(closer)):
            self._surplus[closer.name] += 1
            self._result.faults.append(closer)
            return
        while self._stack[-1].name != closer.name or self._belongs_further_out(closer):
            self._abandon(closer.start)
        self._finish(closer.end, "paired")

    def _fits_top(self, closer: Token) -> bool:
        return self._stack[-1].name == closer.name or self._stack[-1].name in self._optional_ends

    def _belongs_further_out(self, closer: Token) -> bool:
        return False

    def _abandon(self, before: int) -> None:
        check_time()
        opener = self._stack[-1]
        self._surplus[opener.name] -= 1
        implied = opener.name in self._optional_ends
        if not implied:
            self._result.faults.append(opener)
        self._finish(trimmed_end(self._data, before), "implied" if implied else "unclosed")

    def _finish(self, end: int, kind: str) -> None:
        opener = self._stack.pop()
        self._open[opener.name] -= 1
        self._result.pairs.append(Pair(opener, end, len(self._stack) + 1, kind))


class _IndentationMatcher(_Matcher):
    """A closer that starts its line belongs to the opener whose statement is indented alike."""

    def __init__(self, tokens: Sequence[Token], data: bytes, optional_ends: OptionalEnds) -> None:
        super().__init__(tokens, data, optional_ends)
        # In one pass: searching back from each token would be quadratic on a minified file.
        self._line_of: dict[int, int] = {}
        line = previous = 0
        for token in tokens:
            check_time()
            line = self._line_of[token.start] = data.rfind(b"\n", previous, token.start) + 1 or line
            previous = token.start
        self._continued: dict[int, int] = {}

    def _level(self, opener: Token) -> int:
        line = self._line_of[opener.start]
        return self._continued.get(line, indent_of(self._data, line))

    def _leading_indent(self, closer: Token) -> int | None:
        line = self._line_of[closer.start]
        indent = indent_of(self._data, line)
        return indent if line + indent == closer.start else None

    def _fits_top(self, closer: Token) -> bool:
        indent = self._leading_indent(closer)
        return super()._fits_top(closer) and (indent is None or indent <= self._level(self._stack[-1]))

    def _belongs_further_out(self, closer: Token) -> bool:
        if self._surplus[closer.name] <= 0 or self._open[closer.name] < 2:
            return False
        indent = self._leading_indent(closer)
        if indent is None or indent >= self._level(self._stack[-1]):
            return False
        return any(each.name == closer.name and self._level(each) == indent for each in self._stack[-8:-1])

    def _finish(self, end: int, kind: str) -> None:
        # In `if (a &&\n    b) {`, the brace belongs to the statement that began a line earlier.
        line = self._line_of.get(end - 1)
        if kind == "paired" and line is not None and line != self._line_of[self._stack[-1].start]:
            self._continued[line] = self._level(self._stack[-1])
        super()._finish(end, kind)
