"""A file's syntax tree without its layout, so that two files differ in it only where their code does."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from betools.structure.base.clock import check_time
from betools.structure.base.trees import parse
from betools.structure.languages import Language
from betools.structure.layout import literals
from betools.structure.layout.dialects import Dialect
from betools.structure.layout.literals import Token
from betools.structure.layout.punctuation import optional_marks, optional_parentheses

_QUOTE_OR_ESCAPE = re.compile(rb"['\"\\]")
_NOT_SPACE = re.compile(rb"(?:[^\s\\]|\\(?!\n))+")


class Unit(NamedTuple):
    """A token, or a node with its tokens."""

    kind: str
    digest: int
    """Equal for units that hold the same code."""
    first: int
    stop: int
    children: Sequence["Unit"] = ()
    head_stop: int | None = None
    """If it has a body, the end of the tokens that identify it: after its name, or else before the body."""


class Enclosure(NamedTuple):
    """A pair of optional parentheses, or of quotes. An edit must not replace one half with another style."""

    start: int
    end: int
    style: bytes


class Code:
    def __init__(self, data: bytes, language: Language, dialect: Dialect) -> None:
        self.data, self._language, self._dialect = data, language, dialect
        self.tokens: list[Token] = []
        self.enclosures: list[Enclosure] = []
        self.indented: set[int] = set()
        """The tokens whose indentation means something."""
        root = parse(language.grammar, data).root_node
        # Text that the parser skipped at either end is kept too.
        self.units = [
            *self._units_of(self._loose(0, root.start_byte), ""),
            *self._children(root, ""),
            *self._units_of(self._loose(root.end_byte, len(data)), ""),
        ]

    def _token(self, text: Token, kind: str = "") -> Unit:
        self.tokens.append(text)
        return Unit(kind, hash(text.meaning), len(self.tokens) - 1, len(self.tokens))

    def _units_of(self, parts: Iterable[Token | Node], parent: str) -> list[Unit]:
        units: list[Unit] = []
        for part in parts:
            units += [self._token(part)] if isinstance(part, Token) else self._units(part, parent)
        return units

    def _units(self, node: Node, parent: str) -> list[Unit]:
        """Give the node's unit, between any comments that the grammar put at its ends."""
        kind, start, end = node.type, node.start_byte, node.end_byte
        if self._has_quote_style(node) and (opening := literals.opening_of(node, self.data)):
            return [self._string(node, opening, parent)]
        if "comment" in kind:
            text = self.data[start:end].rstrip()
            return [self._token(Token(start, start + len(text), text), "comment")]
        if not node.child_count or self._is_verbatim(node):
            text = self.data[start:end]
            is_space = kind == "line_continuation" or not (text if node.is_named else text.strip())
            return [] if is_space else [self._token(Token(start, end, text))]

        children = self._children(node, parent)
        if children and (kind in self._dialect.blocks or self._is_brace(children[0])):
            return [_joined(kind, children, children[0].first)]
        code = [index for index, child in enumerate(children) if child.kind != "comment"]
        if len(code) < 2:
            return children
        inner = children[code[0] : code[-1] + 1]
        unit = _joined(self._kind_of(node), inner, self._head(node, inner))
        return [*children[: code[0]], unit, *children[code[-1] + 1 :]]

    def _is_brace(self, unit: Unit) -> bool:
        return not unit.children and self.tokens[unit.first].meaning == b"{"

    def _has_quote_style(self, node: Node) -> bool:
        if node.type in self._dialect.plain_strings:
            return not _QUOTE_OR_ESCAPE.search(self.data, node.start_byte + 1, node.end_byte - 1)
        return node.type in self._dialect.strings and not node.has_error

    def _is_verbatim(self, node: Node) -> bool:
        if node.has_error and (node.is_error or any(child.is_missing for child in node.children)):
            return True
        return node.type in self._dialect.verbatim or _is_literal(node.type)

    def _string(self, node: Node, opening: re.Match[bytes], parent: str) -> Unit:
        start, end = node.start_byte, node.end_byte
        has_bare_keys = parent == "pair" and self._dialect.bare_keys
        if has_bare_keys and (name := literals.plain_key(node, self.data)):
            return self._token(Token(start, end, name))
        self._enclose(start, end, opening[0])
        parts = self._units_of(literals.string_parts(node, opening, parent), node.type)
        return _joined(self._kind_of(node), parts)

    def _kind_of(self, node: Node) -> str:
        return "synonym" if node.type in self._dialect.synonyms else node.type

    def _children(self, node: Node, parent: str) -> list[Unit]:
        check_time()
        kind = node.type
        parts = literals.jsx_parts(node, self.data) if kind == "jsx_element" else self._parts(node, parent)
        # What is in parentheses is judged by where they stand.
        children = self._units_of(parts, parent if kind == "parenthesized_expression" else kind)
        if kind in self._dialect.indented:
            self.indented.update(child.first for child in children if child.kind != "comment")
        return children

    def _parts(self, node: Node, parent: str) -> Iterator[Token | Node]:
        children = node.children
        optional: set[Node] = set()
        if code := [child for child in children if not child.is_extra]:
            optional.update(optional_marks(node, parent, code, self._dialect))
            if pair := optional_parentheses(node, parent, code, self._dialect):
                optional.update(pair)
                self._enclose(pair[0].start_byte, pair[1].end_byte, b"(")
        position = node.start_byte
        for child in children:
            if position < child.start_byte:
                yield from self._loose(position, child.start_byte)
            if child not in optional:
                yield child
            position = child.end_byte
        if position < node.end_byte:
            yield from self._loose(position, node.end_byte)

    def _loose(self, start: int, end: int) -> Iterator[Token]:
        """Yield the tokens of text for which the grammar has no node."""
        for found in _NOT_SPACE.finditer(self.data, start, end):
            if found[0] != b";" or not self._dialect.optional_semicolons:
                yield Token(*found.span(), found[0])

    def _enclose(self, start: int, end: int, style: bytes) -> None:
        if self.data.find(b"\n", start, end) >= 0:
            self.enclosures.append(Enclosure(start, end, style))

    def _head(self, node: Node, children: Sequence[Unit]) -> int | None:
        stop = next((child.head_stop for child in children if child.head_stop is not None), None)
        is_definition = stop is not None and node.type in self._language.definitions
        if is_definition and (name := node.child_by_field_name("name")):
            return next(
                (child.first for child in children if self.tokens[child.first].start >= name.end_byte), stop
            )
        return stop


def _joined(kind: str, children: Sequence[Unit], head_stop: int | None = None) -> Unit:
    digest = hash((kind, *(child.digest for child in children)))
    return Unit(kind, digest, children[0].first, children[-1].stop, children, head_stop)


@cache
def _is_literal(kind: str) -> bool:
    return kind != "concatenated_string" and any(word in kind for word in ("string", "char", "heredoc"))
