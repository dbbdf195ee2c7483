"""Tells which lines belong to which top-level statement. It runs in the worker."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from betools.refactoring.javascript.scopes import Declared
from betools.refactoring.javascript.syntax import Syntax, children, declaration_in, extent, field, first
from betools.refactoring.records import Import
from betools.structure.base.lines import is_crowded, line_start, trimmed_end
from betools.structure.definitions.comments import doc_comment_start
from betools.structure.definitions.definition import Definition
from betools.text.doc_comments import is_about_the_file, is_marked_as_doc

_PRAGMA = re.compile(rb"""["']use |\W*@(?:ts-nocheck|ts-check|flow|jsx)""")
_REST_OF_LINE = re.compile(rb"[ \t;]*(?://.*|/\*.*\*/[ \t]*)?(?:\r?\n|\Z)")


class Layout:
    def __init__(self, syntax: Syntax, imports: Sequence[Import]) -> None:
        self._syntax, self._text = syntax, syntax.text
        self._bound_by_require = [each.start for each in imports if each.local]
        self.pragmas: list[range] = []
        self.body = self._read_head()

    def statement_of(self, declared: Declared) -> Node | None:
        """Find the top-level statement of a declaration, unless that stands in a block or a loop."""
        *_, (_, statement) = self._syntax.around(declared.name)
        declaration = declaration_in(statement)
        is_plain = declaration.type != "for_in_statement" and (
            declaration == declared.node or declaration == self._syntax.parent(declared.node)
        )
        return statement if is_plain else None

    def lines_of(self, statements: Sequence[Node | None]) -> list[range]:
        """Give the lines of some statements, if each has its lines to itself and imports nothing."""
        parts = []
        for node in statements:
            rest = node and _REST_OF_LINE.match(self._text, extent(node).stop)
            if node is None or not rest or any(each in extent(node) for each in self._top_imports(node)):
                return []
            if self._text[line_start(self._text, node.start_byte) : node.start_byte].strip():
                return []
            parts.append(range(self._first_line(node), rest.end()))
        return parts

    def end(self, exports_object: Node | None) -> int:
        """Find where new definitions go: at the end, but before a closing `module.exports = { … }`."""
        last = self._syntax.statements[-1:]
        if exports_object and exports_object.start_byte >= last[0].start_byte and self.lines_of(last):
            return self._first_line(last[0])
        return len(self._text)

    def _top_imports(self, statement: Node) -> Iterator[int]:
        """List the starts of the `require` calls that a statement binds beside its definitions."""
        for declarator in children(statement) if statement.type.endswith("_declaration") else ():
            name, value = field(declarator, "name"), field(declarator, "value")
            if name and value and self._text.startswith(b"require(", value.start_byte):
                yield from (each for each in self._bound_by_require if each in extent(declarator))

    def _first_line(self, node: Node) -> int:
        """Find the start of a statement's lines, with the comments that describe it."""
        text, start = self._text, node.start_byte
        end = trimmed_end(text, start)
        above = self._syntax.at(max(end - 1, 0))
        comment = text[above.start_byte : end] if above.type == "comment" else b""
        # The compiler gives a doc comment to the next statement across a blank line too.
        is_doc = is_marked_as_doc(comment) and not is_about_the_file(comment)
        if is_doc and above.start_byte >= self.body and not is_crowded(text, above.start_byte, end):
            start = above.start_byte
        start = doc_comment_start(self._syntax.root, text, Definition("", "statement", start, node.end_byte))
        return max(line_start(text, start), self.body)

    def _read_head(self) -> int:
        """Find the end of the comments and directives that speak of the whole file."""
        text, body, is_licence = self._text, 0, False
        for node in self._syntax.root.named_children:
            words = text[node.start_byte : node.end_byte]
            is_directive = node.type == "expression_statement" and (first(node) or node).type == "string"
            if not is_directive and node.type not in ("comment", "hash_bang_line"):
                break
            end = text.find(b"\n", extent(node).stop) + 1 or len(text)
            is_licence = words.startswith(b"//") and (is_licence or b"opyright" in words)
            stands_apart = re.compile(rb"[ \t]*\r?\n").match(text, end) is not None
            if _PRAGMA.match(words):
                self.pragmas.append(extent(node))
            if is_directive or is_licence or stands_apart or is_about_the_file(words) or _PRAGMA.match(words):
                body = end
            is_licence &= not stands_apart
        return body
