"""Finds the declaration that a name means. It runs in the worker.

A look-up goes outwards from the name and reads each scope when it first meets it, so most of a tree is
never visited.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Flag, auto
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from betools.refactoring.javascript.syntax import (
    CLASSES,
    FUNCTION_DECLARATIONS,
    FUNCTIONS,
    NAMESPACES,
    VARIABLE_STATEMENTS,
    Syntax,
    children,
    declaration_in,
    field,
    first,
    has_token,
)
from betools.refactoring.records import Import


class Space(Flag):
    """TypeScript keeps three sets of names, so a value never hides a type of the same name."""

    VALUE = auto()
    TYPE = auto()
    NAMESPACE = auto()
    ANY = VALUE | TYPE | NAMESPACE


class Declared(NamedTuple):
    name: Node
    node: Node
    """The declaration, declarator or parameter."""
    spaces: Space
    imported: Import | None = None


class Found(NamedTuple):
    """What a look-up met. A name that nothing binds has no declarations."""

    scopes: tuple[int, ...]
    declarations: Sequence[Declared]
    home: Node


_SPACES = {
    **dict.fromkeys(FUNCTION_DECLARATIONS, Space.VALUE),
    **dict.fromkeys(CLASSES, Space.VALUE | Space.TYPE),
    **dict.fromkeys(NAMESPACES, Space.VALUE | Space.NAMESPACE),
    "interface_declaration": Space.TYPE,
    "type_alias_declaration": Space.TYPE,
    "enum_declaration": Space.ANY,
    "import_alias": Space.ANY,
}
_SIGNATURES = FUNCTIONS | {
    *("method_signature", "abstract_method_signature", "call_signature", "construct_signature"),
    *("function_type", "constructor_type"),
}
_SCOPES = {
    *(*_SIGNATURES, *CLASSES, "interface_declaration", "type_alias_declaration", "enum_body"),
    *("statement_block", "switch_body", "for_statement", "for_in_statement", "catch_clause"),
    *("index_signature", "conditional_type", "program"),
}
_HOLDS_VARS = FUNCTIONS | NAMESPACES | {"class_static_block", "ambient_declaration"}


class Scopes:
    def __init__(self, syntax: Syntax, imports: Sequence[Import]) -> None:
        self._syntax = syntax
        self._imports = [each for each in imports if each.local]
        self._required = {(each.details.statement.extent.start, each.local): each for each in self._imports}
        self._tables: dict[int, dict[str, list[Declared]]] = {}

    @property
    def top(self) -> dict[str, list[Declared]]:
        """The names that the top of the file declares."""
        return self.names_in(self._syntax.root)

    def find(self, word: str, place: Node, space: Space) -> Found:
        """Look a name up from a place in the tree."""
        chain, is_outside = [], False
        for node, child in self._syntax.around(place):
            # A decorator, a computed key and a declaration's own name are evaluated outside its parameters.
            is_outside |= (
                child.type in ("decorator", "computed_property_name") and node.type != "pair_pattern"
            )
            if node.type not in _SCOPES or not _is_seen_from(node, child):
                continue
            if is_outside and node.type == "method_definition":
                is_outside = False
                continue
            is_outside = False
            chain.append(0 if node.type == "program" else node.id)
            if declared := [each for each in self.names_in(node).get(word, ()) if each.spaces & space]:
                return Found(tuple(chain), declared, node)
        return Found(tuple(chain), (), self._syntax.root)

    def names_in(self, scope: Node) -> dict[str, list[Declared]]:
        """Give what a scope declares."""
        if scope.id not in self._tables:
            table = defaultdict(list)
            for each in (*self._declared_in(scope), *self._hoisted.get(scope.id, ())):
                table[self._syntax.word(each.name)].append(each)
            self._tables[scope.id] = dict(table)
        return self._tables[scope.id]

    def _declared_in(self, scope: Node) -> Iterator[Declared]:
        kind = scope.type
        for each in children(field(scope, "type_parameters")):
            yield from _named(each, Space.TYPE)
        if kind in _SIGNATURES:
            for each in children(field(scope, "parameters")):
                yield from self._variables(field(each, "pattern", "name"), each)
            yield from self._variables(field(scope, "parameter"), scope)
        if kind in ("function_expression", "generator_function", "class"):
            yield from _named(scope, _SPACES.get(kind, Space.VALUE))
        elif kind in ("program", "statement_block", "for_statement"):
            for statement in children(scope):
                yield from self._declared_by(statement)
        elif kind == "switch_body":
            for statement in (each for case in children(scope) for each in children(case)):
                yield from self._declared_by(statement)
        elif kind == "for_in_statement" and field(scope, "kind") and not has_token(scope, "var"):
            yield from self._variables(field(scope, "left"), scope)
        elif kind == "catch_clause":
            yield from self._variables(field(scope, "parameter"), scope)
        elif kind == "index_signature":
            yield from _named(scope, Space.VALUE)
            for each in (each for each in children(scope) if each.type == "mapped_type_clause"):
                yield from _named(each, Space.TYPE)
        elif kind == "enum_body":
            yield from (Declared(field(each, "name") or each, each, Space.VALUE) for each in children(scope))
        elif kind == "conditional_type":
            waiting = [each for each in [field(scope, "right")] if each]
            for node in waiting:
                waiting += children(node)
                if node.type == "infer_type":
                    yield from _named(node, Space.TYPE)

    def _declared_by(self, statement: Node) -> Iterator[Declared]:
        node = declaration_in(statement)
        if node.type == "import_statement":
            for record in (each for each in self._imports if each.start in range(*node.byte_range)):
                item = record.details
                end = item.statement.clause.stop if item.form == "whole" else item.extent.stop
                yield Declared(self._syntax.at(end - 1), node, Space.ANY, record)
        elif node.type == "lexical_declaration":
            for declarator in children(node):
                yield from self._variables(field(declarator, "name"), declarator)
        elif node.type in _SPACES:
            yield from _named(node, _SPACES[node.type])

    @cached_property
    def _hoisted(self) -> dict[int, list[Declared]]:
        """Each `var`, by the body of the function that it belongs to."""
        syntax = self._syntax
        hoisted: dict[int, list[Declared]] = defaultdict(list)
        for keyword in re.finditer(rb"\bvar\b", syntax.text):
            node = syntax.at(keyword.start())
            if node.type in VARIABLE_STATEMENTS:
                declared = [(field(each, "name"), each) for each in children(node)]
            elif node.type == "for_in_statement":
                declared = [(field(node, "left"), node)]
            else:
                continue
            body = next(
                (child for each, child in syntax.around(node) if _holds_vars(each, child)), syntax.root
            )
            for pattern, declarator in declared:
                hoisted[body.id] += self._variables(pattern, declarator)
        return hoisted

    def _variables(self, pattern: Node | None, node: Node) -> Iterator[Declared]:
        waiting = [pattern]
        for each in waiting:
            if each is None:
                continue
            if each.type in ("identifier", "shorthand_property_identifier_pattern"):
                record = self._required.get((node.start_byte, self._syntax.word(each)))
                yield Declared(each, node, Space.ANY if record else Space.VALUE, record)
            elif each.type in ("object_pattern", "array_pattern", "rest_pattern"):
                waiting += children(each)
            elif each.type.endswith("_pattern"):
                waiting.append(field(each, "left", "value"))


def _named(node: Node, spaces: Space) -> Iterator[Declared]:
    name = first(node) if node.type in ("import_alias", "infer_type") else field(node, "name")
    while name and name.type in ("nested_identifier", "member_expression"):
        name = first(name)
    if name and name.type != "string":
        yield Declared(name, node, spaces)


def _holds_vars(node: Node, child: Node) -> bool:
    return node.type in _HOLDS_VARS and child.type == "statement_block"


def _is_seen_from(scope: Node, child: Node) -> bool:
    if scope.type == "conditional_type":
        return child not in (field(scope, "left"), field(scope, "alternative"))
    return scope.type not in FUNCTION_DECLARATIONS or child != field(scope, "name")
