"""Puts the questions of `Syntax` to the worker, and holds the rule for questions about large files."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Concatenate, ParamSpec, TypeVar, cast

from msgspec.structs import replace

from betools.limits import MIB
from betools.structure.languages import language_of
from betools.structure.recheck.excerpts import top_level_around
from betools.structure.results import Balance, Element, GaveUp, NamedLines, Symbol
from betools.text.line_index import LineIndex
from betools.worker.channel import WorkerLost
from betools.worker.protocol import Message, Question
from betools.worker.supervisor import Supervisor
from betools.worker.text import SMALL_BYTES, WHOLE_BYTES, SourceText

_P = ParamSpec("_P")
_R = TypeVar("_R")

PARSE_BYTES = 16 * MIB
_SECONDS = 10.3
"""This is just over the engine's own limit, so that the engine gives up first and the worker lives on."""
_SECONDS_IF_SMALL = 3.0
_TOP_LEVEL_REACH_BYTES = MIB // 4
_MINIFIED_LINE_BYTES = 500
"""Where the mean line is longer, one holds many definitions, and the tree takes 150 times the text."""
_MINIFIED_LINE_MARKS = 10
"""With less punctuation than this, the long lines are strings, such as an embedded image."""


class RemoteSyntax:
    """Asks the worker about one text, as `Syntax` would be asked.

    A question raises GaveUp if the file is too large, or if the parser hangs or crashes.
    """

    def __init__(self, supervisor: Supervisor, text: SourceText) -> None:
        self._supervisor = supervisor
        self._text = text

    def is_minified(self) -> bool:
        data = self._text.data
        if len(data) <= SMALL_BYTES:
            return False
        lines = data.count(b"\n") + 1
        is_wide = len(data) > _MINIFIED_LINE_BYTES * lines
        return is_wide and sum(map(data.count, b",;{")) > _MINIFIED_LINE_MARKS * lines

    def outline(self) -> list[Symbol]:
        symbols = cast("list[Symbol]", self._ask("outline"))
        if landmarks := self._text.landmarks():
            symbols += [Symbol(name, kind, lines.start + 1, lines.end) for name, kind, lines in landmarks]
            symbols.sort(key=lambda each: (each.start, -each.end))
        return symbols

    def quick_outline(self) -> list[Symbol]:
        """Outline one file of many, giving up at once on a large or minified one."""
        if not self._is_quick_to_parse():
            raise GaveUp("size")
        return self.outline()

    def function_at(self, line: int) -> Symbol | None:
        return self._symbol_at("function_at", line)

    def enclosing(self, line: int) -> Symbol | None:
        return self._symbol_at("enclosing", line)

    def start_naming(self, lines: Sequence[int]) -> Callable[[], list[str]]:
        """Ask for the innermost definition around each line, counted from 1. The result waits for the names.

        It never raises. Names are only a help, so a large, minified or unparsable file gets empty ones, as
        does a line outside any definition.
        """
        if not lines or not self._is_quick_to_parse():
            return lambda: [""] * len(lines)
        message = self._message("names_around", [*lines])
        wait = self._supervisor.begin(message)

        def names() -> list[str]:
            with suppress(GaveUp):
                with suppress(WorkerLost):
                    return cast("list[str]", wait())
                return cast("list[str]", self._supervisor.ask(message))
            return [""] * len(lines)

        return names

    def element_at(self, line: int) -> Element | None:
        return cast("Element | None", self._ask("element_at", line))

    def find_functions(self, name: str) -> list[NamedLines]:
        return cast("list[NamedLines]", self._ask("find_functions", name)) or self._landmarks_named(name)

    def find_definitions(self, name: str) -> list[NamedLines]:
        return cast("list[NamedLines]", self._ask("find_definitions", name)) or self._landmarks_named(name)

    def search_definitions(self, name: str) -> list[NamedLines]:
        return cast("list[NamedLines]", self._ask("search_definitions", name)) or self._landmarks_named(name)

    def find_elements(self, tag: str) -> list[NamedLines]:
        return cast("list[NamedLines]", self._ask("find_elements", tag))

    def balance(self, verbose: bool = False) -> Balance:
        return cast("Balance", self._ask("balance", verbose))

    def rigid_lines(self, first_line: int, last_line: int) -> list[int]:
        return cast("list[int]", self._ask("rigid_lines", first_line, last_line))

    def relaid(
        self, old: bytes, ranges: Sequence[tuple[int, int]], guesses: Sequence[tuple[int, int] | None] = ()
    ) -> list[tuple[int, int] | None]:
        """Follow lines through a formatter. This never raises: if the parser gives up, the guesses stand."""
        if max(len(old), len(self._text.data)) <= WHOLE_BYTES and language_of(self._text.path, old):
            with suppress(GaveUp):
                return cast("list[tuple[int, int] | None]", self._ask("relaid", old, [*ranges], [*guesses]))
        return list(guesses or [None] * len(ranges))

    def run(
        self, function: Callable[Concatenate[str, bytes, _P], _R], /, *arguments: _P.args, **_: _P.kwargs
    ) -> _R:
        """Have the worker call `function(path, text, *arguments)`, for any job that parses.

        The function must stand at the top of a module. Its arguments and its result are pickled.
        """
        return cast("_R", self._ask("run", function, *arguments))

    def _landmarks_named(self, name: str) -> list[NamedLines]:
        named = (each.lines for each in self._text.landmarks() if each.name == name)
        return [NamedLines(name, lines.start + 1, lines.end, crowded=False) for lines in named]

    def _is_quick_to_parse(self) -> bool:
        path, data = self._text.path, self._text.data
        return len(data) <= WHOLE_BYTES and language_of(path, data) is not None and not self.is_minified()

    def _ask(self, method: str, *arguments: object) -> object:
        return self._supervisor.ask(self._message(method, *arguments))

    def _message(self, method: str, *arguments: object) -> Message:
        size = len(self._text.data)
        if size > PARSE_BYTES:
            raise GaveUp("size")
        seconds = _SECONDS_IF_SMALL if size <= SMALL_BYTES else _SECONDS
        return self._text.message(Question(method, arguments), seconds)

    def _symbol_at(self, method: str, line: int) -> Symbol | None:
        """Ask about one line. Of a large file, only the top-level code around that line is sent."""
        path, data = self._text.path, self._text.data
        language = language_of(path, data)
        piece = None
        if len(data) > WHOLE_BYTES and language and language.family in ("code", "json"):
            piece = top_level_around(data, LineIndex.of(data).bytes_of(line), _TOP_LEVEL_REACH_BYTES)
        if not piece:
            return cast("Symbol | None", self._ask(method, line))
        above = data.count(b"\n", 0, piece.start)
        question = Question(method, (line - above,))
        message = self._text.message_about(data[piece.start : piece.stop], question, _SECONDS)
        found = cast("Symbol | None", self._supervisor.ask(message))
        return found and replace(found, start=found.start + above, end=found.end + above)
