"""Walks a Python tree once, noting what each scope binds and where the wanted words stand.

It enters an expression or a function only if that holds a wanted word, which makes most files cheap.
"""

from bisect import bisect_left
from collections.abc import Callable
from typing import Literal, NamedTuple

from tree_sitter import Node

from betools.refactoring.python.import_nodes import read_import
from betools.refactoring.python.nodes import CLAUSES, SEQUENCES, first_leaf, parts_of
from betools.refactoring.python.scopes import Binding, Refs, Scope
from betools.refactoring.python.templates import fields_of
from betools.refactoring.records import Import
from betools.structure.base.clock import check_time

Kind = Literal[
    "name", "binding", "deletion", "parameter", "member", "field", "keyword", "string", "annotation"
]


class Sighting(NamedTuple):
    """A wanted word, or a string that holds one, to be judged when all bindings are known."""

    kind: Kind
    node: Node
    scope: Scope
    around: Node | None = None
    """The node that makes it a member, or the call or statement that a string is in."""


class Visitor:
    def __init__(self, text: bytes, root: Node, offsets: list[int] | None) -> None:
        """Walk the tree. `offsets` are those of the wanted words, in order; None wants every word."""
        self._text, self._offsets, self.refs = text, offsets, Refs(text)
        self.module = Scope("module", root, None)
        self.classes: list[Binding] = []
        self.sightings: list[Sighting] = []
        self.imports: list[tuple[Import, Node, Scope]] = []
        """Each with its node: a dotted name, with or without an alias, or a star."""
        self.annotations: list[range] = []
        self.fields: list[range] = []
        self.template_fields: list[tuple[range, Scope]] = []
        self._statement = root
        self._around: Node | None = None
        self._handlers: dict[str, Callable[[Node, Scope], None]] = {
            "import_statement": self._import,
            "import_from_statement": self._import,
            "future_import_statement": self._import,
            "function_definition": self._function,
            "class_definition": self._class,
            "assignment": self._assignment,
            "augmented_assignment": self._assignment,
            "for_statement": self._loop,
            "as_pattern": self._as_pattern,
            "case_pattern": self._pattern,
            "type_alias_statement": self._type_alias,
            "global_statement": self._declaration,
            "nonlocal_statement": self._declaration,
            "delete_statement": self._deletion,
        }
        self._children(root, self.module)

    def holds_word(self, node: Node) -> bool:
        """Tell whether a wanted word stands inside a node."""
        if self._offsets is None:
            return True
        index = bisect_left(self._offsets, node.start_byte)
        return index < len(self._offsets) and self._offsets[index] < node.end_byte

    def _visit(self, node: Node | None, scope: Scope) -> None:
        if node is None:
            return
        kind = node.type
        if handler := self._handlers.get(kind):
            handler(node, scope)
        elif kind in CLAUSES:
            self._children(node, scope)
        elif self.holds_word(node) or self._text.find(b":=", node.start_byte, node.end_byte) >= 0:
            self._expression(node, scope)

    def _children(self, node: Node, scope: Scope) -> None:
        holds_statements = node.type in ("module", "block")
        for child in node.named_children:
            if holds_statements:
                check_time()
                self._statement = self._around = child
            self._visit(child, scope)

    def _expression(self, node: Node, scope: Scope) -> None:
        kind = node.type
        if kind == "identifier":
            self._note("name", node, scope)
        elif kind in ("attribute", "member_type"):
            self._visit(node.named_children[0], scope)
            self._note("member", node.named_children[-1], scope, node)
        elif kind == "keyword_argument":
            self._note("keyword", node.named_children[0], scope)
            self._visit(node.child_by_field_name("value"), scope)
        elif kind == "named_expression":
            home = next(each for each in scope.outwards() if each.kind != "comprehension")
            self._target(node.named_children[0], home, node.child_by_field_name("value"))
            self._visit(node.child_by_field_name("value"), scope)
        elif kind == "lambda":
            inner = Scope("function", node, scope)
            self._parameters(node.child_by_field_name("parameters"), scope, inner)
            self._visit(node.child_by_field_name("body"), inner)
        elif kind.endswith("_comprehension") or kind == "generator_expression":
            self._comprehension(node, scope)
        elif (fields := fields_of(node, self._text, is_top_level=scope is self.module)) is not None:
            self.template_fields += [(each, scope) for each in fields]
        else:
            around = self._around
            if kind == "string":
                self._note("string", node, scope, around)
            elif kind in ("call", "subscript", "generic_type"):
                self._around = node
            self._children(node, scope)
            self._around = around

    def _note(self, kind: Kind, node: Node, scope: Scope, around: Node | None = None) -> None:
        if self.holds_word(node):
            self.sightings.append(Sighting(kind, node, scope, around))

    def _bind(self, home: Scope, binding: Binding) -> None:
        name = self.refs.word(binding.name)
        if name in home.declared:
            home = home.chain(name)[-1]
        home.bindings[name].append(binding)

    def _target(
        self, node: Node, scope: Scope, value: Node | None = None, annotation: Node | None = None
    ) -> None:
        """Bind the names on the left of an assignment, a `for` or an `as`."""
        if node.type == "identifier":
            self._bind(scope, Binding("variable", node, self._statement, scope, value, annotation))
            self._note("binding", node, scope)
        elif node.type in SEQUENCES:
            for child in node.named_children:
                self._target(child, scope)
        elif node.type == "attribute":
            owner, name = node.named_children[0], node.named_children[-1]
            receiver = scope.chain(self.refs.word(owner))[-1].bindings.get(self.refs.word(owner))
            if receiver and receiver[0].kind in ("self", "cls"):
                field = Binding("variable", name, self._statement, scope, value, annotation)
                receiver[0].scope.fields[self.refs.word(name)].append(field)
            self._visit(owner, scope)
            self._note("field", name, scope, node)
        else:
            self._visit(node, scope)

    def _assignment(self, node: Node, scope: Scope) -> None:
        left, annotation, right = map(node.child_by_field_name, ("left", "type", "right"))
        if left:
            self._target(left, scope, right if node.type == "assignment" else None, annotation)
        self._annotation(annotation, scope)
        if annotation and scope.kind == "class":
            self.fields.append(range(*annotation.byte_range))
        if self.refs.word(annotation).endswith("TypeAlias") and right and self.holds_word(right):
            self.sightings.append(Sighting("annotation", right, scope))
        self._visit(right, scope)

    def _annotation(self, node: Node | None, scope: Scope) -> None:
        if node and self.holds_word(node):
            self.annotations.append(range(node.start_byte, node.end_byte))
            self.sightings.append(Sighting("annotation", node, scope))
            self._visit(node, scope)

    def _loop(self, node: Node, scope: Scope, first: Scope | None = None) -> None:
        left = node.child_by_field_name("left")
        for child in node.named_children:
            if child == left:
                self._target(child, scope)
            else:
                self._visit(child, first or scope)

    def _comprehension(self, node: Node, scope: Scope) -> None:
        inner = Scope("comprehension", node, scope)
        outer: Scope | None = scope
        for child in node.named_children:
            if child.type == "for_in_clause":
                # The first iterable is evaluated outside the comprehension.
                self._loop(child, inner, outer)
                outer = None
            else:
                self._visit(child, inner)

    def _as_pattern(self, node: Node, scope: Scope) -> None:
        self._visit(node.named_children[0], scope)
        self._target(node.named_children[-1], scope)

    def _pattern(self, node: Node, scope: Scope) -> None:
        for index, child in enumerate(node.named_children):
            names = child.named_children
            if child.type == "dotted_name" and len(names) == 1 and node.type != "class_pattern":
                self._target(names[0], scope)
            elif child.type == "dotted_name":
                self._note("name", names[0], scope)
                for name in names[1:]:
                    self._note("member", name, scope, child)
            elif child.type == "identifier" and node.type == "keyword_pattern" and not index:
                self._note("member", child, scope)
            elif child.type == "identifier":
                self._target(child, scope)
            else:
                self._pattern(child, scope)

    def _declaration(self, node: Node, scope: Scope) -> None:
        for name in node.named_children:
            if name.type == "identifier":
                scope.declared[self.refs.word(name)] = node.type.removesuffix("_statement")
                self._note("name", name, scope)

    def _deletion(self, node: Node, scope: Scope) -> None:
        for child in node.named_children:
            for each in child.named_children if child.type == "expression_list" else [child]:
                if each.type == "identifier":
                    self._note("deletion", each, scope)
                else:
                    self._visit(each, scope)

    def _type_alias(self, node: Node, scope: Scope) -> None:
        left, right = node.named_children[0].named_children[0], node.child_by_field_name("right")
        # The grammar also reads `type(x).name = 1` as an alias.
        if left.type not in ("identifier", "generic_type"):
            self._children(node, scope)
            return
        name, *parameters = left.named_children or [left]
        self._target(name, scope)
        inner = Scope("function", node, self._with_type_parameters(next(iter(parameters), None), scope))
        self._annotation(right, inner)

    def _with_type_parameters(self, node: Node | None, scope: Scope) -> Scope:
        if node is None:
            return scope
        inner = Scope("comprehension", node, scope)
        for parameter in parts_of(node):
            self._bind(inner, Binding("parameter", first_leaf(parameter), node, inner))
            self._visit(parameter, inner)
        return inner

    def _function(self, node: Node, scope: Scope) -> None:
        name, returned = node.named_children[0], node.child_by_field_name("return_type")
        statement = self._statement
        self._bind(scope, Binding("function", name, statement, scope, annotation=returned))
        self._note("binding", name, scope)
        # What `__init__` assigns tells the types of a class's fields.
        is_wanted = self.holds_word(node) or self.refs.word(name) == "__init__"
        may_bind_outside = any(
            self._text.find(word, node.start_byte, node.end_byte) >= 0 for word in (b"global ", b"import ")
        )
        if not is_wanted and not may_bind_outside:
            return
        outer = self._with_type_parameters(node.child_by_field_name("type_parameters"), scope)
        inner = Scope("function", node, outer)
        decorators = self._text[statement.start_byte : node.start_byte]
        receiver = None if scope.kind != "class" or b"staticmethod" in decorators else scope
        is_for_class = b"classmethod" in decorators or self.refs.word(name) in (
            "__new__",
            "__init_subclass__",
        )
        self._parameters(node.child_by_field_name("parameters"), outer, inner, receiver, is_for_class)
        self._annotation(returned, outer)
        self._visit(node.child_by_field_name("body"), inner)

    def _parameters(
        self,
        node: Node | None,
        outer: Scope,
        inner: Scope,
        owner: Scope | None = None,
        is_for_class: bool = False,
    ) -> None:
        for parameter in parts_of(node) if node else ():
            name, annotation = first_leaf(parameter), parameter.child_by_field_name("type")
            is_splat = self._text.startswith(b"*", parameter.start_byte)
            if name.type == "identifier" and owner and not is_splat:
                self._bind(inner, Binding("cls" if is_for_class else "self", name, parameter, owner))
            elif name.type == "identifier":
                told = None if is_splat else annotation
                self._bind(inner, Binding("parameter", name, parameter, outer, annotation=told))
            if name.type == "identifier":
                self._note("parameter", name, inner)
            self._annotation(annotation, outer)
            self._visit(parameter.child_by_field_name("value"), outer)
            owner = None

    def _class(self, node: Node, scope: Scope) -> None:
        name = node.named_children[0]
        outer = self._with_type_parameters(node.child_by_field_name("type_parameters"), scope)
        inner = Scope("class", node, outer)
        word = self.refs.word(name)
        is_local = scope.kind not in ("module", "class")
        inner.names = (f"{word}@{name.start_byte}",) if is_local else (*scope.names, word)
        binding = Binding("class", name, self._statement, inner)
        self._bind(scope, binding)
        if is_local:
            self.classes.append(binding)
        self._note("binding", name, scope)
        self._visit(node.child_by_field_name("superclasses"), outer)
        self._visit(node.child_by_field_name("body"), inner)

    def _import(self, node: Node, scope: Scope) -> None:
        for record, item, binding in read_import(node, scope, self.refs):
            self.imports.append((record, item, scope))
            if binding:
                self._bind(scope, binding)
            else:
                scope.has_star = True
