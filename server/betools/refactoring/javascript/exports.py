"""Reads what a module offers to others, in ES syntax and in CommonJS. It runs in the worker."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from betools.refactoring.javascript.details import SELF, Export, ExportForm, Format, Listing
from betools.refactoring.javascript.imports import loaded_by
from betools.refactoring.javascript.refs import imported_as
from betools.refactoring.javascript.scopes import Scopes
from betools.refactoring.javascript.structures import Structures
from betools.refactoring.javascript.syntax import (
    VARIABLE_STATEMENTS,
    Syntax,
    children,
    declaration_in,
    extent,
    field,
    first,
    has_token,
    listing_of,
    unwrapped,
)
from betools.refactoring.records import DEFAULT, Definition, Import, Ref

_TARGET = re.compile(r"module\.exports|exports|(?:module\.)?exports\.([\w$]+)")


class Exports:
    def __init__(
        self, syntax: Syntax, scopes: Scopes, structures: Structures, imports: Sequence[Import]
    ) -> None:
        self._syntax, self._scopes, self._structures = syntax, scopes, structures
        self.refs: dict[str, Ref] = {}
        self.stars: list[str] = []
        self.records: list[Export] = []
        self.definitions: dict[str, Definition] = {}
        """What is exported without being bound to a name of the file."""
        self.statements: dict[str, list[Node]] = {}
        """For those of them that have one, the statement of their own."""
        self.object: Node | None = None
        """The object of `module.exports = { … }`."""
        self.replaces_exports = False
        for record in (each for each in imports if each.is_top_level):
            if record.name == "*":
                self.stars.append(record.module)
            elif record.details.exported:
                self.refs[record.details.exported] = imported_as(record)
        for statement in syntax.statements:
            if statement.type == "export_statement":
                self._read_export(statement)
            elif statement.type == "expression_statement":
                self._read_assignment(statement, first(statement))
            elif statement.type in VARIABLE_STATEMENTS:
                for declarator in children(statement):
                    self._read_assignment(statement, field(declarator, "value"), field(declarator, "name"))
        self.format = self._format()

    def _format(self) -> Format:
        syntax = self._syntax
        has_statements = any(each.type.startswith(("import_", "export_")) for each in syntax.statements)
        if has_statements or syntax.is_component:
            return "module"
        assigns = re.search(rb"\bmodule\.exports\b|\bexports\.[\w$]+ *=|\brequire\(", syntax.text)
        return "commonjs" if assigns else "script"

    def _add(self, export: Export) -> None:
        self.records.append(export)
        self.refs[export.name] = Ref(None, (export.local,))

    def _read_export(self, statement: Node) -> None:
        syntax, whole = self._syntax, extent(statement)
        if field(statement, "source"):
            return
        declaration, value = field(statement, "declaration"), first(statement)
        if declaration:
            keyword = next(each for each in statement.children if each.type == "export")
            keywords = range(keyword.start_byte, declaration.start_byte)
            for name in self._declared_by(declaration_in(statement)):
                exported = DEFAULT if has_token(statement, "default") else name
                self._add(Export(exported, name, "declared", whole, keywords))
        elif value and value.type == "export_clause":
            listing = listing_of(value)
            for item in children(value):
                name, local = syntax.key(field(item, "alias", "name")), syntax.key(field(item, "name"))
                is_type = has_token(statement, "type") or has_token(item, "type")
                self._add(Export(name, local, "listed", whole, extent(item), listing, is_type))
        elif value and has_token(statement, "default"):
            self._offer(DEFAULT, children(statement)[-1], "default", statement, statement)
        elif value and has_token(statement, "="):
            self._replace_exports(statement, value)

    def _declared_by(self, declaration: Node) -> list[str]:
        if declaration.type not in VARIABLE_STATEMENTS:
            return [self._syntax.word(field(declaration, "name") or first(declaration)).partition(".")[0]]
        declarators = children(declaration)
        if all((field(each, "name") or each).type == "identifier" for each in declarators):
            return [self._syntax.word(field(each, "name")) for each in declarators]
        return [name for name, declared in self._scopes.top.items() if declared[0].node in declarators]

    def _read_assignment(self, statement: Node, value: Node | None, variable: Node | None = None) -> None:
        """Read `exports.a = …` and `module.exports = …`, which may stand in a chain of assignments."""
        targets = []
        while value and (value := unwrapped(value)).type == "assignment_expression":
            targets.append(children(value)[0])
            value = field(value, "right")
        for target in targets:
            found = _TARGET.fullmatch(self._syntax.word(target))
            if found is None or value is None or self._syntax.word(value) == "void 0":
                continue
            if found[1]:
                form: ExportForm = "whole" if variable or len(targets) > 1 else "assigned"
                self._offer(found[1], variable or value, form, statement, children(target)[-1])
            elif found[0] != "exports":
                self._replace_exports(statement, variable or value)

    def _replace_exports(self, statement: Node, value: Node) -> None:
        self.replaces_exports = True
        if value.type != "object":
            self._offer(DEFAULT, value, "whole", statement, statement)
            if module := self._structures.refs.module_of(value):
                self.stars.append(module)
            return
        self.object = value
        listing = listing_of(value)
        for item in children(value):
            if item.type == "spread_element":
                self.stars += filter(None, [self._structures.refs.module_of(children(item)[0])])
            else:
                name = self._syntax.key(field(item, "key", "name") or item)
                self._offer(name, field(item, "value") or item, "property", statement, item, listing)

    def _offer(
        self,
        name: str,
        value: Node,
        form: ExportForm,
        statement: Node,
        item: Node,
        listing: Listing | None = None,
    ) -> None:
        """Export a name of the file, something of another module, or a definition of its own."""
        syntax, refs = self._syntax, self._structures.refs
        if value.type.endswith("identifier") and syntax.word(value) in self._scopes.top:
            self._add(Export(name, syntax.word(value), form, extent(statement), extent(item), listing))
            return
        owner = first(value) if value.type == "member_expression" else None
        is_passed_on = loaded_by(syntax, value) or (owner and refs.module_of(owner) not in (None, SELF))
        if is_passed_on and (ref := refs.of(value)):
            self.refs[name] = ref
            return
        is_free = name != DEFAULT and name not in self._scopes.top
        key = name if is_free else f"{name}@{item.start_byte}"
        if value.type == "method_definition":
            self.definitions[key] = Definition("function", item.start_byte)
        else:
            self.definitions.setdefault(key, self._structures.member(item.start_byte, value))
        self._add(Export(name, key, "own", extent(statement), extent(item)))
        if is_free and form == "assigned":
            self.statements.setdefault(key, []).append(statement)
