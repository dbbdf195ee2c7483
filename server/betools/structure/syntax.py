"""Answers questions about the syntax of one version of one file, in line numbers."""

from collections.abc import Callable, Sequence
from functools import cached_property

from msgspec.structs import replace

from betools.structure.base.clock import time_limit
from betools.structure.base.lines import indent_of, is_crowded, line_start, trimmed_end
from betools.structure.brackets.pairing import Pair
from betools.structure.brackets.tokens import Role
from betools.structure.definitions.definition import (
    FUNCTION_KINDS,
    TYPE_KINDS,
    Definition,
    functions_first,
    whole_names_first,
)
from betools.structure.languages import BY_NAME, Language, Trait, is_never_checked, language_of
from betools.structure.readers.choice import read_as
from betools.structure.readers.reading import Reading
from betools.structure.recheck.conflicts import conflict_markers
from betools.structure.recheck.damage import Damage
from betools.structure.results import (
    MOST_PROBLEMS,
    Balance,
    ByteEdit,
    EditCheck,
    Element,
    GaveUp,
    Matched,
    NamedLines,
    Problem,
    ProblemKind,
    QuoteWarning,
    Symbol,
    Unbalanced,
)
from betools.text.line_index import LineIndex

QUESTION_SECONDS = 10.0
CHECK_SECONDS = 2.0
PREPARE_SECONDS = 1.3
_BLOCK_NAME_BYTES = 60
_PROBLEM_KINDS: dict[Role, ProblemKind] = {
    Role.OPEN: "unclosed",
    Role.CLOSE: "unopened",
    Role.QUOTE: "quote",
    Role.DUPLICATE: "duplicate",
    Role.COMMENT: "comment",
}


class Syntax:
    """Parses nothing until it is asked. A question that takes too long raises GaveUp.

    It parses all the data that it is given. The `worker` package decides when to give it only an excerpt.
    """

    def __init__(self, name: str, data: bytes, head: bytes | None = None) -> None:
        """Take a file's name and text. If `data` is only an excerpt, `head` is the start of its file."""
        self._name = name
        self._head = head
        self.data = data

    @cached_property
    def _language(self) -> Language | None:
        return language_of(self._name, self._head or self.data)

    @cached_property
    def _reading(self) -> Reading:
        return read_as(self._language, self._name, self.data)

    @cached_property
    def _lines(self) -> LineIndex:
        return LineIndex.of(self.data)

    @time_limit(PREPARE_SECONDS)
    def prepare(self) -> None:
        """Do ahead of time what the check of an edit will need."""
        self._reading.prepare()

    @time_limit(QUESTION_SECONDS)
    def outline(self) -> list[Symbol]:
        return [self._symbol(each) for each in self._reading.definitions(range(len(self.data)))]

    @time_limit(QUESTION_SECONDS)
    def function_at(self, line: int) -> Symbol | None:
        functions = [each for each in self._definitions_at(line) if each.kind in FUNCTION_KINDS]
        return self._symbol(functions[-1]) if functions else None

    @time_limit(QUESTION_SECONDS)
    def enclosing(self, line: int) -> Symbol | None:
        """Find the innermost function around a line, or else the class, or else any other block."""
        around = self._definitions_at(line)
        for kinds in (FUNCTION_KINDS, TYPE_KINDS):
            if found := [each for each in around if each.kind in kinds]:
                return self._symbol(found[-1])
        block = self._block_at(line)
        if around and (block is None or around[-1].end <= block.end + 1):
            block = around[-1]
        return self._symbol(block) if block else None

    @time_limit(QUESTION_SECONDS)
    def names_around(self, lines: Sequence[int]) -> list[str]:
        """Name the innermost definition around each line. The name is empty for a line outside any."""
        spans = {line: self._code_on(line) for line in sorted(lines)}
        end = spans[max(lines)].stop if lines else 0
        waiting = self._reading.enough_for(end).definitions(*spans.values())[::-1]
        begun: list[Definition] = []
        names = {}
        for line, span in spans.items():
            while waiting and waiting[-1].start < span.stop:
                begun.append(waiting.pop())
            while begun and begun[-1].end <= span.start:
                begun.pop()
            names[line] = begun[-1].name if begun else ""
        return [names[line] for line in lines]

    @time_limit(QUESTION_SECONDS)
    def element_at(self, line: int) -> Element | None:
        """Find the innermost element that holds the whole line or, failing that, the first one on it."""
        span = self._code_on(line)
        touching = [
            each for each in self._elements() if each.opener.start < span.stop and span.start < each.end
        ]
        holding = [each for each in touching if each.opener.start <= span.start and span.stop <= each.end]
        found = holding[-1] if holding else touching[0] if touching else None
        if found is None:
            return None
        return Element(found.opener.name[1:-1], found.kind, *self._line_range(found.opener.start, found.end))

    @time_limit(QUESTION_SECONDS)
    def find_functions(self, name: str) -> list[NamedLines]:
        """Find what a `function` target names, the likeliest first."""
        return self._documented(functions_first(self._reading.find(name), name), self._reading)

    @time_limit(QUESTION_SECONDS)
    def find_definitions(self, name: str) -> list[NamedLines]:
        """Find the functions, classes, variables, keys or sections that `path::name` names."""
        found = whole_names_first(self._reading.find(name), name, with_longer_names=False)
        return self._documented(found, self._reading)

    @time_limit(QUESTION_SECONDS)
    def search_definitions(self, name: str) -> list[NamedLines]:
        """Find them in one file of many, with `A.name` beside `name`. What follows them is not parsed."""
        places = self._reading.places_of(name)
        reading = self._reading.enough_for(places[-1].stop, with_ends=True) if places else self._reading
        return self._documented(whole_names_first(reading.find(name), name, with_longer_names=True), reading)

    @time_limit(QUESTION_SECONDS)
    def find_elements(self, tag: str) -> list[NamedLines]:
        name = f"<{tag.strip('</> ')}>"
        elements = self._elements()
        found = [each for each in elements if each.opener.name == name]
        if not found and self._language and Trait.CASELESS_TAGS in self._language.traits:
            found = [each for each in elements if each.opener.name == name.lower()]
        return [self._match(each.opener.name[1:-1], each.opener.start, each.end) for each in found]

    @time_limit(QUESTION_SECONDS)
    def balance(self, verbose: bool = False) -> Balance:
        matched = None
        if verbose:
            pairs, faults = self._reading.pairing()
            matched = [
                Matched(
                    each.opener.name + each.opener.closer,
                    *self._line_range(each.opener.start, each.end),
                    each.depth,
                )
                for each in sorted(pairs, key=lambda each: each.opener.start)
                if each.kind == "paired"
            ]
        else:
            faults = self._reading.faults()
        placed = [
            (each, self._line_at(each.start), self._column_at(each.start)) for each in faults[:MOST_PROBLEMS]
        ]
        return Balance(
            [
                Unbalanced(each.symbol, line, col, each.partner)
                for each, line, col in placed
                if each.role is not Role.QUOTE
            ],
            [QuoteWarning(each.symbol, line, col) for each, line, col in placed if each.role is Role.QUOTE],
            matched,
            self._reading.is_understood(),
            [
                *conflict_markers(self._name, self.data),
                *self._problems(Damage(faults) if faults else self._reading.errors()),
            ],
        )

    @time_limit(QUESTION_SECONDS)
    def rigid_lines(self, first_line: int, last_line: int) -> list[int]:
        """List those of these lines whose indentation is part of a string's value."""
        last = self._lines.bytes_of(last_line)
        within = range(self._lines.bytes_of(first_line).start, last.stop if last else len(self.data))
        found: set[int] = set()
        for inside in filter(None, self._reading.rigid_strings(within)):
            # These are the lines that start inside the string.
            above, final = (self._lines.newlines_before(at) + 1 for at in (inside.start - 1, inside.stop - 1))
            found.update(range(max(above + 1, first_line), min(final, last_line) + 1))
        return sorted(found)

    def relaid(
        self, old: bytes, ranges: Sequence[tuple[int, int]], guesses: Sequence[tuple[int, int] | None] = ()
    ) -> list[tuple[int, int] | None]:
        """Find where a formatter has put each range of lines of an older version. None marks one in doubt."""
        from betools.structure.layout import relaid

        return relaid(self._name, old, self.data, ranges, guesses)

    @time_limit(QUESTION_SECONDS)
    def run(self, function: Callable[..., object], *arguments: object) -> object:
        """Call another package's function with the file's name and text, within the time limit."""
        return function(self._name, self.data, *arguments)

    @time_limit(CHECK_SECONDS)
    def after_edit(self, data: bytes, edits: Sequence[ByteEdit]) -> tuple["Syntax", EditCheck]:
        """Give the syntax of the edited data, and what the edits broke. This never raises GaveUp.

        This object stays valid for the old data.
        """
        after = Syntax(self._name, data, self._head)
        before = self
        if after._language is not self._language:
            # The edit changed the shebang, or wrote a script's first lines.
            before = Syntax(self._name, self.data)
            before._language = after._language
        if is_never_checked(self._name):
            return after, EditCheck([], "full")
        try:
            after._reading, damage = before._reading.edited(data, edits)
        except GaveUp:
            return after, EditCheck([], "skipped")
        return after, EditCheck(after._problems(damage), "full")

    def _definitions_at(self, line: int) -> list[Definition]:
        span = self._lines.bytes_of(line)
        return [
            each
            for each in self._reading.definitions(span)
            if each.start < span.stop and span.start < each.end
        ]

    def _block_at(self, line: int) -> Definition | None:
        """Find the innermost braces around a line, preferring those that span several lines."""
        span = self._lines.bytes_of(line)
        around = [
            each
            for each in self._reading.pairing().pairs
            if each.opener.name == "{" and each.opener.start < span.stop and span.start < each.end
        ]
        if not around:
            return None
        tall = [each for each in around if each.opener.start < span.start or each.end > span.stop]
        block = (
            max(tall, key=lambda each: each.opener.start)
            if tall
            else min(around, key=lambda each: each.opener.start)
        )
        # A brace on a line of its own belongs to the line above.
        header_end = trimmed_end(self.data, block.opener.start)
        if self.data[header_end - 1 : header_end] in (b"", b";", b",", b"{", b"}", b"["):
            header_end = block.opener.start
        start = line_start(self.data, header_end)
        header = self.data[start:header_end].strip()[:_BLOCK_NAME_BYTES]
        return Definition(header.decode(errors="ignore"), "block", start, block.end)

    def _elements(self) -> list[Pair]:
        """List the elements in order. A template in any language may hold HTML, so it is read as that."""
        elements = self._reading.elements()
        if elements is None:
            elements = read_as(BY_NAME["html"], self._name, self.data).elements() or []
            if self._language and self._language.family in ("code", "json") and self._language.name != "php":
                # Here "<T>" is more likely a type argument than a tag.
                elements = [each for each in elements if each.kind != "unclosed"]
        return sorted(elements, key=lambda each: each.opener.start)

    def _code_on(self, line: int) -> range:
        span = self._lines.bytes_of(line)
        start = span.start + indent_of(self.data, span.start)
        end = trimmed_end(self.data, span.stop)
        return range(start, end) if start < end else span

    def _line_at(self, offset: int) -> int:
        return self._lines.newlines_before(offset) + 1

    def _column_at(self, offset: int) -> int:
        return len(self.data[line_start(self.data, offset) : offset].decode(errors="replace")) + 1

    def _line_range(self, start: int, end: int) -> tuple[int, int]:
        return self._line_at(start), self._line_at(max(start, end - 1))

    def _symbol(self, definition: Definition) -> Symbol:
        return Symbol(definition.name, definition.kind, *self._line_range(definition.start, definition.end))

    def _match(self, name: str, start: int, end: int) -> NamedLines:
        return NamedLines(name, *self._line_range(start, end), is_crowded(self.data, start, end))

    def _documented(self, definitions: list[Definition], reading: Reading) -> list[NamedLines]:
        matches = []
        for each in definitions:
            match = self._match(each.name, each.start, each.end)
            doc_lines = match.start - self._line_at(reading.doc_comment_start(each))
            matches.append(replace(match, crowded=match.crowded or each.is_shared, doc_lines=doc_lines))
        return matches

    def _problems(self, damage: Damage) -> list[Problem]:
        # After an unclosed quote, other faults are only its echo.
        faults = [each for each in damage.faults if each.role is Role.QUOTE] or damage.faults
        found = [(_PROBLEM_KINDS[each.role], each.symbol, each.start) for each in faults[:MOST_PROBLEMS]]
        found += [("syntax", "", offset) for offset in damage.syntax_errors[:MOST_PROBLEMS]]
        last_byte = len(self.data) - 1
        return [
            Problem(kind, symbol, self._line_at(max(0, min(offset, last_byte))))
            for kind, symbol, offset in found
        ]
