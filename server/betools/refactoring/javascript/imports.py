"""Finds every place where a file names a module. It runs in the worker."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from betools.refactoring.javascript.details import ImportForm, Item, Statement
from betools.refactoring.javascript.syntax import (
    FUNCTIONS,
    Syntax,
    children,
    declaration_in,
    extent,
    field,
    first,
    has_token,
    listing_of,
)
from betools.refactoring.records import DEFAULT, Import

_LOADERS = re.compile(r"require|import|(?:jest|vi)\.(?:require|import)(?:Actual|Mock)")
_MOCKERS = re.compile(
    r"(?:jest|vi|vitest)\.(?:\w*[mM]ock|unstable_mockModule|createMockFromModule)|mock\.module"
    r"|(?:require|import\.meta)\.resolve|proxyquire|rewire|esmock"
)
_CALLEE_END = re.compile(rb"(?:require|import|Actual|[mM]ock|[mM]odule|resolve|quire|rewire)(?=\s*[(<])")
_TYPE_IMPORT = re.compile(rb"""import\(["']([^"'\n]*)["']\)""")


def loaded_by(syntax: Syntax, node: Node) -> str | None:
    """Give the module that a call such as `require("m")` or `import("m")` loads."""
    if node.type in ("identifier", "type_identifier"):
        # The grammar cannot read every `import("m")` in a type, so some are respelled as one long name.
        found = _TYPE_IMPORT.fullmatch(syntax.text, *node.byte_range)
        return found[1].decode(errors="replace") if found else None
    return _argument_of(syntax, node, _LOADERS)


def mocked_by(syntax: Syntax, node: Node) -> str | None:
    """Give the module that a call such as `jest.mock("m")` names without loading it."""
    return _argument_of(syntax, node, _MOCKERS)


def _argument_of(syntax: Syntax, node: Node, callees: re.Pattern[str]) -> str | None:
    if node.type != "call_expression" or not callees.fullmatch(syntax.word(_callee(node))):
        return None
    argument = first(field(node, "arguments"))
    return argument and (syntax.string(argument) or _argument_of(syntax, argument, _LOADERS))


def _callee(call: Node) -> Node | None:
    callee = field(call, "function")
    # The grammar reads `await f<T>()` as a call of `await f`.
    return first(callee) if callee and callee.type == "await_expression" else callee


def imports_of(syntax: Syntax) -> list[Import]:
    """List the imports in order. Each has an `Item` for details."""
    found = [each for statement in syntax.statements for each in _of_statement(syntax, statement, True)]
    for callee in _CALLEE_END.finditer(syntax.text):
        found += _at_callee(syntax, callee.start())
    return sorted(found, key=lambda each: each.start)


def _of_statement(syntax: Syntax, node: Node, is_top_level: bool) -> Iterator[Import]:
    ambient = declaration_in(node)
    if ambient.type == "module" and (name := field(ambient, "name")) and name.type == "string":
        yield _unbound(syntax, Statement("call", extent(node), _inside(name)), "mock", False)
        for inner in children(field(ambient, "body")):
            yield from _of_statement(syntax, inner, False)
    if node.type not in ("import_statement", "export_statement"):
        return
    clause = first(node)
    source = field(node, "source") or (clause and field(clause, "source"))
    if source is None or clause is None:
        return
    is_export = node.type == "export_statement"
    is_type = re.compile(rb"\w+\s+type(?:of)?\b(?!\s*(?:from\s*[\"']|[,=]))").match(
        syntax.text, node.start_byte
    )
    parts = children(clause) if clause.type == "import_clause" else [clause]
    braces = next((each for each in parts if each.type in ("named_imports", "export_clause")), None)
    statement = Statement(
        "export" if is_export else "import",
        extent(node),
        _inside(source),
        extent(children(clause)[0] if clause.type == "import_require_clause" else clause),
        braces and listing_of(braces),
        bool(is_type),
    )
    module, runs = syntax.key(source), is_top_level and not is_type

    def record(item: Node, form: ImportForm, name: str, bound: Node | None) -> Import:
        is_type = statement.is_type or has_token(item, "type")
        local, exported = ("", syntax.key(bound)) if is_export else (syntax.word(bound), "")
        details = Item(statement, form, extent(item), is_type, exported)
        return Import(module, name, local, item.start_byte, is_top_level, runs and not is_type, details)

    if clause == source:
        yield record(node, "star", "*", None) if is_export else record(node, "bare", "", None)
    elif braces and parts == [braces] and not children(braces):
        yield record(node, "bare", "", None)
    for part in parts:
        if part.type == "identifier":
            yield record(part, "default", DEFAULT, part)
        elif part.type in ("namespace_import", "namespace_export"):
            yield record(part, "namespace", "", first(part))
        elif part.type == "import_require_clause":
            yield record(part, "whole", "", first(part))
    for item in children(braces):
        yield record(item, "named", syntax.key(field(item, "name")), field(item, "alias", "name"))


def _at_callee(syntax: Syntax, offset: int) -> Iterator[Import]:
    node = syntax.at(offset)
    in_type = _TYPE_IMPORT.match(syntax.text, offset)
    if in_type and (node.type == "comment" or loaded_by(syntax, node)):
        statement = Statement("call", range(*in_type.span()), range(*in_type.span(1)), is_type=True)
        yield _unbound(syntax, statement, "inline", False)
        return
    if node.type not in ("identifier", "property_identifier", "import"):
        return
    call = next((each for each, _ in syntax.around(node) if each.type == "call_expression"), None)
    source = first(field(call, "arguments")) if call else None
    if call is None or source is None or source.start_byte < offset or not syntax.string(source):
        return
    if syntax.word(_callee(call)).endswith(syntax.word(node)):
        statement = Statement("call", extent(call), _inside(source))
        if mocked_by(syntax, call):
            yield _unbound(syntax, statement, "mock", False)
        elif loaded_by(syntax, call):
            runs = syntax.word(node) == "require" and not any(
                each.type in FUNCTIONS for each, _ in syntax.around(call)
            )
            bound = list(_of_declarator(syntax, call, statement, runs))
            yield from bound or [_unbound(syntax, statement, "inline", runs)]


def _of_declarator(syntax: Syntax, call: Node, inline: Statement, runs: bool) -> Iterator[Import]:
    """Read `const … = require("m")`, if all that it binds are plain names."""
    declarator, member = syntax.parent(call), None
    is_awaited = declarator.type == "await_expression"
    if is_awaited:
        declarator = syntax.parent(declarator)
    elif syntax.word(_callee(call)) != "require":
        return
    elif declarator.type == "member_expression":
        declarator, member = syntax.parent(declarator), field(declarator, "property")
    pattern = field(declarator, "name") if declarator.type == "variable_declarator" else None
    if pattern is None:
        return
    whole, items = syntax.parent(declarator), children(pattern)
    block = syntax.parent(whole)
    is_plain = pattern.type == "object_pattern" and items and not member and all(map(_is_plain, items))
    if block.type not in ("program", "statement_block") or not (is_plain or pattern.type == "identifier"):
        return
    statement = Statement(
        "require",
        extent(declarator),
        inline.specifier,
        extent(pattern),
        listing_of(pattern) if is_plain else None,
        declarators=listing_of(whole),
    )
    module, is_top_level = _spelling(syntax, statement), block.type == "program"

    def record(item: Node, form: ImportForm, name: Node | None, local: Node) -> Import:
        details = Item(statement, form, extent(item), scope=0 if is_top_level else block.id)
        start = (name or item).start_byte
        return Import(module, syntax.word(name), syntax.word(local), start, is_top_level, runs, details)

    if not is_plain:
        yield record(pattern, "member" if member else "namespace" if is_awaited else "whole", member, pattern)
    for item in items:
        yield record(item, "named", field(item, "key") or item, field(item, "value") or item)


def _is_plain(item: Node) -> bool:
    kinds = [each.type for each in children(item)] if item.type == "pair_pattern" else [item.type]
    return kinds in (["shorthand_property_identifier_pattern"], ["property_identifier", "identifier"])


def _unbound(syntax: Syntax, statement: Statement, form: ImportForm, runs: bool) -> Import:
    details = Item(statement, form, statement.extent, statement.is_type)
    return Import(_spelling(syntax, statement), "", "", statement.extent.start, False, runs, details)


def _spelling(syntax: Syntax, statement: Statement) -> str:
    return syntax.text[statement.specifier.start : statement.specifier.stop].decode(errors="replace")


def _inside(string: Node) -> range:
    return range(string.start_byte + 1, string.end_byte - 1)
