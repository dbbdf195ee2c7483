"""Describes what has members: classes, interfaces, objects, namespaces and enums. It runs in the worker."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from betools.refactoring.javascript.refs import STRUCTURES, Refs
from betools.refactoring.javascript.scopes import Declared, Scopes, Space
from betools.refactoring.javascript.syntax import (
    CLASSES,
    FUNCTION_DECLARATIONS,
    FUNCTION_VALUES,
    FUNCTIONS,
    NAMESPACES,
    Syntax,
    children,
    field,
    first,
    has_token,
    unwrapped,
)
from betools.refactoring.records import Definition, Ref

_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_PROPERTY_MARKS = ("accessibility_modifier", "readonly", "override_modifier")


class Structures:
    """An object literal counts as a class that others can stand in for, so its keys are members."""

    def __init__(self, syntax: Syntax, scopes: Scopes) -> None:
        self._syntax, self._scopes = syntax, scopes
        self.refs = Refs(syntax, scopes, self.ref)
        self._names = {
            body.id: name for name, declared in scopes.top.items() for body in self._bodies(declared)
        }
        self._nameless: list[Node] = []

    def ref(self, node: Node) -> Ref:
        """Give the way to a structure. One that is no top-level name gets a key such as "object@120"."""
        if node.id not in self._names:
            self._names[node.id] = f"{node.type}@{node.start_byte}"
            self._nameless.append(node)
        return Ref(None, (self._names[node.id],))

    def nameless(self) -> dict[str, Definition]:
        """Describe the structures that have been given keys, and those that they lead to."""
        # The list grows while it is read.
        return {self._names[node.id]: self._of_bodies([node], node.start_byte) for node in self._nameless}

    def definition(self, declarations: Sequence[Declared], scope: Node) -> Definition:
        """Describe one name from all its declarations, such as a function's overloads."""
        start, nodes = declarations[0].name.start_byte, [each.node for each in declarations]
        functions = [each for each in nodes if each.type in FUNCTION_DECLARATIONS]
        if functions:
            return self._function(functions, start)
        if bodies := self._bodies(declarations):
            if scope.type == "program":
                return self._of_bodies(bodies, start)
            return Definition("variable", start, self.ref(bodies[0]))
        if len(nodes) == 1 and nodes[0].type == "type_alias_declaration":
            return Definition("variable", start, self.refs.type(field(nodes[0], "value")))
        value = field(nodes[0], "value") if len(nodes) == 1 else None
        if value and value.type in FUNCTION_VALUES:
            return self._function([value], start)
        return Definition("variable", start, self.refs.value_of(declarations, scope))

    def member(self, start: int, value: Node | None, annotation: Node | None = None) -> Definition:
        """Describe a field, a key or an assigned export."""
        typed = first(annotation)
        function = next((each for each in (typed, value) if each and "function" in each.type), None)
        if function:
            return self._function([function], start)
        return Definition("variable", start, self.refs.instance(typed) if typed else self.refs.of(value))

    def _bodies(self, declarations: Sequence[Declared]) -> list[Node]:
        """Find the structures that a name stands for. A variable that is also a type stands for none."""
        bodies = []
        for each in declarations:
            node, value = each.node, field(each.node, "value")
            if node.type in STRUCTURES or node.type in NAMESPACES or node.type == "enum_declaration":
                bodies.append(node)
            elif len(declarations) > 1 or value is None or field(node, "name") != each.name:
                return []
            elif node.type == "type_alias_declaration" and value.type in ("object_type", "intersection_type"):
                bodies.append(value)
            elif has_token(self._syntax.parent(node), "const") and unwrapped(value).type in STRUCTURES:
                bodies.append(unwrapped(value))
        return bodies

    def _function(self, overloads: Sequence[Node], start: int) -> Definition:
        returned = {self.refs.instance(field(each, "return_type")) for each in overloads}
        is_accessor = has_token(overloads[0], "get") or has_token(overloads[0], "set")
        value = returned.pop() if len(returned) == 1 else None
        return Definition("property" if is_accessor else "function", start, value)

    def _of_bodies(self, bodies: Sequence[Node], start: int) -> Definition:
        members: dict[str, Definition] = {}
        for name, member in (each for body in bodies for each in self._members(body)):
            known = members.setdefault(name, member)
            if known.kind == member.kind == "function" and known.value != member.value:
                members[name] = known._replace(value=None)
        kinds = {each.type for each in bodies}
        return Definition(
            "class",
            start,
            bases=[base for body in bodies for base in self._bases(body)],
            members=members,
            is_structural=kinds.isdisjoint({*CLASSES, *NAMESPACES, "enum_declaration"}),
        )

    def _members(self, node: Node) -> Iterator[tuple[str, Definition]]:
        syntax, body = self._syntax, field(node, "body") or node
        if node.type in NAMESPACES:
            for name, declared in self._scopes.names_in(body).items() if body != node else ():
                if self.refs.is_offered(declared[0]):
                    yield name, self.definition(declared, body)
            return
        if node.type == "intersection_type":
            return
        constructor = None
        for each in children(body):
            key = first(each) if each.type == "jsx_attribute" else field(each, "name", "key") or each
            if key is None or not key.type.endswith(("property_identifier", "string")):
                continue
            if each.type not in _METHODS:
                value = each if each.type == "shorthand_property_identifier" else field(each, "value")
                yield syntax.key(key), self.member(key.start_byte, value, field(each, "type"))
            elif syntax.word(key) == "constructor":
                constructor = each
            else:
                yield syntax.key(key), self._function([each], key.start_byte)
        if constructor:
            yield from self._fields(constructor, body)

    def _fields(self, constructor: Node, body: Node) -> Iterator[tuple[str, Definition]]:
        """Find the fields that a constructor declares by its parameters, or assigns."""
        syntax = self._syntax
        for each in children(field(constructor, "parameters")):
            if _is_property(each):
                member = self.member(each.start_byte, field(each, "value"), field(each, "type"))
                yield syntax.word(field(each, "pattern")), member._replace(kind="variable")
        for assignment in filter(None, map(first, children(field(constructor, "body")))):
            target = field(assignment, "left") if assignment.type == "assignment_expression" else None
            if target and (found := re.fullmatch(r"this\.([#\w$]+)", syntax.word(target))):
                is_only = syntax.text.count(f"{found[0]} = ".encode(), *body.byte_range) == 1
                value = self.refs.of(field(assignment, "right")) if is_only else None
                yield found[1], Definition("variable", target.start_byte, value)

    def _bases(self, node: Node) -> Iterator[Ref | None]:
        if node.type == "intersection_type":
            for part in children(node):
                yield self.ref(part) if part.type == node.type else self.refs.type(part)
        elif node.type == "object":
            yield from map(self.refs.type, self._expected_types(node))
        heritage = [each for each in children(node) if each.type == "class_heritage"]
        for clause in children(heritage[0] if heritage else node):
            if clause.type == "extends_clause":
                yield self.refs.of(field(clause, "value"))
            elif clause.type in ("implements_clause", "extends_type_clause"):
                yield from map(self.refs.type, children(clause))

    def _expected_types(self, node: Node) -> Iterator[Node]:
        """Find the types that the code around an object says it has."""
        syntax = self._syntax
        holder, whole = syntax.holder(node)
        while whole != node:
            yield from children(whole)[1:]
            whole = children(whole)[0]
        if holder.type == "return_statement":
            holder = next((each for each, _ in syntax.around(holder) if each.type in FUNCTIONS), holder)
        if annotation := field(holder, "return_type" if holder.type in FUNCTIONS else "type"):
            yield annotation


def _is_property(parameter: Node) -> bool:
    """Tell whether a constructor's parameter declares a field too."""
    return any(each.type in _PROPERTY_MARKS for each in parameter.children)


def is_only_a_type(declarations: Sequence[Declared]) -> bool:
    """Tell whether a name is gone when the program runs."""
    return all(each.spaces == Space.TYPE for each in declarations)
