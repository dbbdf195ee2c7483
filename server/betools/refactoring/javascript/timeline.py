"""Finds what a module reads while it loads, and when it binds each name. It runs in the worker."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tree_sitter import Node

from betools.refactoring.javascript.imports import imports_of
from betools.refactoring.javascript.scopes import Declared, Scopes, Space
from betools.refactoring.javascript.structures import Structures, is_only_a_type
from betools.refactoring.javascript.syntax import (
    CLASSES,
    FUNCTION_DECLARATIONS,
    FUNCTIONS,
    Syntax,
    children,
    field,
    first,
    has_token,
    unwrapped,
)
from betools.refactoring.records import Ref

_NEVER_RUN = frozenset(
    {
        *("import_statement", "export_clause", "ambient_declaration", "function_signature"),
        *("interface_declaration", "type_alias_declaration", "type_annotation", "type_query"),
        *("nested_type_identifier", "implements_clause", "type_arguments", "type_parameters"),
    }
)


class Read(NamedTuple):
    start: int
    ref: Ref
    """A top-level name, or an export of another module."""
    is_called: bool


class Timeline(NamedTuple):
    reads: Sequence[Read]
    calls: Mapping[str, Sequence[Read]]
    """What each top-level function or class reads when it is called."""
    bound_at: Mapping[str, int]
    """Where each top-level name gets its value. A function's is there from the start, at -1."""
    erased: frozenset[str]
    """The imports that TypeScript drops, since only types use them."""


def timeline_of(path: str, text: bytes) -> Timeline:
    """Read a file that has no syntax error."""
    syntax = Syntax(path, text)
    scopes = Scopes(syntax, imports_of(syntax))
    reader = _Reader(syntax, scopes)
    values = {
        name: each for name, each in scopes.top.items() if not each[0].imported and not is_only_a_type(each)
    }
    imported = (name for name, each in scopes.top.items() if each[0].imported and syntax.is_typescript)
    return Timeline(
        reads=reader.reads([syntax.root]),
        calls={name: reader.reads([*_run_by_call(syntax, values[name])]) for name in values},
        bound_at={name: min(_bound_at(syntax, each) for each in values[name]) for name in values},
        erased=frozenset(name for name in imported if not reader.is_used_as_value(name)),
    )


def _bound_at(syntax: Syntax, declared: Declared) -> int:
    node = declared.node
    is_ambient = any(each.type == "ambient_declaration" for each, _ in syntax.around(node))
    if is_ambient or node.type in FUNCTION_DECLARATIONS:
        return -1
    # A class's static fields, and an enum's members, may name it.
    return node.end_byte if node.type == "variable_declarator" else node.start_byte


def _run_by_call(syntax: Syntax, declarations: Sequence[Declared]) -> Iterator[Node]:
    for each in declarations:
        node = unwrapped(field(each.node, "value") or each.node)
        if node.type in FUNCTIONS:
            yield from children(node)
        for member in children(field(node, "body")) if node.type in CLASSES else ():
            name = field(member, "name")
            if member.type == "public_field_definition" or syntax.word(name) == "constructor":
                yield from children(member)


class _Reader:
    def __init__(self, syntax: Syntax, scopes: Scopes) -> None:
        self._syntax, self._scopes, self._refs = syntax, scopes, Structures(syntax, scopes).refs

    def reads(self, nodes: list[Node]) -> list[Read]:
        """List what some code reads at once, which leaves out the bodies of its functions."""
        found: list[Read] = []
        for node in nodes:
            if node.type in ("identifier", "shorthand_property_identifier"):
                found += self._read(node)
            elif node.type in _NEVER_RUN:
                continue
            elif self._is_deferred(node):
                nodes += (
                    each for each in children(node) if each.type in ("decorator", "computed_property_name")
                )
            else:
                nodes += node.named_children
        return found

    def is_used_as_value(self, name: str) -> bool:
        syntax = self._syntax
        for found in re.finditer(rb"(?<![\w$])%b(?![\w$])" % re.escape(name.encode()), syntax.text):
            node = syntax.at(found.start())
            is_name = node.type in ("identifier", "shorthand_property_identifier")
            if is_name and not syntax.is_in_type(node) and "import" not in syntax.parent(node).type:
                return True
        return syntax.is_component

    def _is_deferred(self, node: Node) -> bool:
        if node.type == "public_field_definition":
            return not has_token(node, "static")
        return node.type in FUNCTIONS and not self._is_called(node)

    def _is_called(self, node: Node) -> bool:
        holder, whole = self._syntax.holder(node)
        return holder.type == "decorator" or field(holder, "function", "constructor") == whole

    def _read(self, node: Node) -> Iterator[Read]:
        syntax, word = self._syntax, self._syntax.word(node)
        if word not in self._scopes.top:
            return
        found = self._scopes.find(word, node, Space.VALUE)
        is_declared_here = any(each.name == node for each in found.declarations)
        if found.scopes[-1] or not found.declarations or is_declared_here:
            return
        parent = syntax.parent(node)
        if parent.type == "assignment_expression" and first(parent) == node:
            return
        module = self._refs.module_of(node) if parent.type == "member_expression" else None
        if module:
            name = syntax.word(field(parent, "property"))
            yield Read(node.start_byte, Ref(module, (name,)), self._is_called(parent))
        else:
            yield Read(node.start_byte, Ref(None, (word,)), self._is_called(node))
