"""Says what an expression or a type means, as far as one file can tell. It runs in the worker."""

import re
from collections.abc import Callable, Sequence

from tree_sitter import Node

from betools.refactoring.javascript.built_ins import GLOBAL_OBJECTS, GLOBALS, SEALED_TYPES, WRAPPING_TYPES
from betools.refactoring.javascript.details import GLOBAL, SELF
from betools.refactoring.javascript.imports import loaded_by
from betools.refactoring.javascript.scopes import Declared, Found, Scopes, Space
from betools.refactoring.javascript.syntax import (
    CLASSES,
    FUNCTIONS,
    MEMBERS,
    NAMESPACES,
    Syntax,
    children,
    field,
    first,
    has_token,
    unwrapped,
)
from betools.refactoring.records import BUILT_IN, CALL, DEFAULT, INSTANCE, SUPER, Import, Ref

BUILT_IN_OBJECT = BUILT_IN.then(INSTANCE)
STRUCTURES = CLASSES | {"object", "object_type", "interface_declaration"}
_LITERALS = ("string", "template_string", "number", "array", "regex", "array_type", "tuple_type")
_DEEPEST = 40
"""A longer chain of calls or of variables is given up."""


def imported_as(record: Import) -> Ref:
    """Give what an import binds its name to."""
    name = DEFAULT if record.details.form == "whole" else record.name
    return Ref(record.module, (name,) if name else ())


def global_named(word: str) -> Ref:
    """Give the way to a name that no scope of its file binds."""
    return BUILT_IN if word in GLOBALS else Ref(GLOBAL + word, (word,))


class Refs:
    def __init__(self, syntax: Syntax, scopes: Scopes, structure: Callable[[Node], Ref]) -> None:
        """`structure` gives the way to a class, an object or an interface, which may have no name."""
        self._syntax, self._scopes, self._structure = syntax, scopes, structure
        self._active: set[int] = set()

    def of(self, node: Node | None) -> Ref | None:
        """Follow an expression."""
        if node is None or node.id in self._active or len(self._active) > _DEEPEST:
            return None
        self._active.add(node.id)
        found = self._of(node)
        self._active.remove(node.id)
        return found

    def member(self, owner: Node | None, name: str) -> Ref | None:
        """Follow a member of an expression."""
        if owner and (module := self.module_of(owner)):
            return Ref(module, (name,))
        if owner and self._syntax.word(unwrapped(owner)) in GLOBAL_OBJECTS and self._is_global(owner):
            return global_named(name)
        found = self.of(owner)
        return found and found.then(name)

    def module_of(self, node: Node) -> str | None:
        """Give the module whose exports an expression stands for."""
        syntax, node = self._syntax, unwrapped(node)
        if node.type == "await_expression":
            return loaded_by(syntax, unwrapped(children(node)[0]))
        if module := loaded_by(syntax, node):
            return module
        if node.end_byte - node.start_byte < 20 and syntax.word(node) in ("exports", "module.exports"):
            return SELF if self._is_global(first(node) or node) else None
        if node.type != "identifier":
            return None
        declared = self._scopes.find(syntax.word(node), node, Space.VALUE | Space.NAMESPACE).declarations
        record = declared[0].imported if declared else None
        return record.module if record and record.details.form in ("namespace", "whole") else None

    def of_binding(self, word: str, found: Found) -> Ref | None:
        """Give what a name is bound to, if other files can reach that too."""
        syntax, home = self._syntax, found.home
        if not found.declarations:
            return global_named(word)
        if home.type == "program":
            return Ref(None, (word,))
        if record := found.declarations[0].imported:
            return imported_as(record)
        namespace = syntax.parent(home)
        if namespace.type not in NAMESPACES:
            return None
        if module := syntax.string(field(namespace, "name")):
            return Ref(module, (word,))
        return self._structure(namespace).then(word) if self.is_offered(found.declarations[0]) else None

    def is_offered(self, declared: Declared) -> bool:
        """Tell whether a declaration in a namespace is one of its members."""
        for node, _ in self._syntax.around(declared.name):
            if node.type in ("export_statement", "ambient_declaration"):
                return True
            if node.type == "statement_block":
                return any(each.type == "ambient_declaration" for each, _ in self._syntax.around(node))
        return False

    def value_of(self, declarations: Sequence[Declared], scope: Node) -> Ref | None:
        """Tell what a variable or a parameter holds."""
        if len(declarations) > 1:
            return None
        name, node = declarations[0].name, declarations[0].node
        holder = self._syntax.parent(name)
        if holder != node:
            if name.type == "identifier" and holder.type != "pair_pattern":
                return None
            is_pair = holder.type == "pair_pattern"
            key = self._syntax.key(field(holder, "key") if is_pair else name)
            return self.member_in_pattern(self._syntax.parent(holder) if is_pair else holder, key)
        if annotation := field(node, "type"):
            return self.instance(annotation)
        if node.type != "variable_declarator":
            return self._loaded_for(node)
        is_constant = has_token(self._syntax.parent(node), "const")
        return self.of(field(node, "value")) if is_constant or self._is_set_once(name, scope) else None

    def member_in_pattern(self, pattern: Node, name: str) -> Ref | None:
        """Follow a member that an object pattern takes."""
        holder = self._syntax.parent(pattern)
        if holder.type == "pair_pattern":
            owner = self.member_in_pattern(
                self._syntax.parent(holder), self._syntax.key(field(holder, "key"))
            )
        elif annotation := field(holder, "type"):
            owner = self.instance(annotation)
        elif holder.type in ("variable_declarator", "assignment_expression"):
            return self.member(field(holder, "value", "right"), name)
        else:
            owner = self._loaded_for(holder)
        return owner and owner.then(name)

    def member_of_type(self, owner: Node, name: str) -> Ref | None:
        """Follow a member that a type looks up, as in `Cart["add"]` or `(typeof util)["load"]`."""
        if owner.type == "parenthesized_type":
            return self.member_of_type(children(owner)[0], name)
        if owner.type == "type_query":
            return self.member(first(owner), name)
        found = self.instance(owner)
        return found and found.then(name)

    def instance(self, annotation: Node | None) -> Ref | None:
        """Give a value of a type."""
        found = self.type(annotation)
        if found is None or found == BUILT_IN_OBJECT:
            return found
        # A type from outside may wrap one of the project's, as `Mocked<Cart>` does. A call is doubted so.
        return found.then(CALL)

    def type(self, node: Node | None) -> Ref | None:
        """Follow a type to the class or interface that has its members."""
        if node is None:
            return None
        kind, parts, word = node.type, children(node), self._syntax.word
        if kind in ("type_annotation", "parenthesized_type", "constraint", "readonly_type"):
            return self.type(first(node))
        if kind == "generic_type":
            is_wrapper = word(parts[0]) in WRAPPING_TYPES and self._is_global(parts[0])
            return self.type(first(parts[1]) if is_wrapper else parts[0])
        if kind == "union_type":
            present = [each for each in parts if word(each) not in ("null", "undefined")]
            return self.type(present[0]) if len(present) == 1 else None
        if kind in _LITERALS or (kind == "predefined_type" and word(node) in ("string", "number")):
            return BUILT_IN_OBJECT
        if kind == "type_identifier" and word(node) in SEALED_TYPES and self._is_global(node):
            return BUILT_IN_OBJECT
        return self.of(node) if kind in ("type_identifier", "object_type", *MEMBERS) else None

    def _of(self, node: Node) -> Ref | None:
        kind, syntax = node.type, self._syntax
        if module := loaded_by(syntax, node):
            return Ref(module, (DEFAULT,) if "require" in syntax.word(node).partition("(")[0] else ())
        if kind in ("identifier", "type_identifier", "shorthand_property_identifier"):
            return self._of_name(node)
        if kind in MEMBERS:
            return self.member(first(node), syntax.word(children(node)[-1]))
        if kind in ("call_expression", "new_expression"):
            callee = field(node, "function", "constructor")
            if callee and syntax.word(callee) in SEALED_TYPES and self._is_global(callee):
                return BUILT_IN_OBJECT
            called = self.of(callee)
            return called and called.then(CALL)
        if kind == "as_expression" and len(parts := children(node)) > 1:
            return self.instance(parts[1]) or self.of(parts[0])
        if kind == "await_expression":
            module = self.module_of(node)
            return Ref(module) if module else None
        if kind in ("this", "super"):
            found = self._this(node)
            return found and (found.then(SUPER) if kind == "super" else found)
        if kind in STRUCTURES:
            return self._structure(node)
        if kind in _LITERALS:
            return BUILT_IN_OBJECT
        return None if unwrapped(node) == node else self.of(first(node))

    def _of_name(self, node: Node) -> Ref | None:
        word = self._syntax.word(node)
        space = Space.TYPE if node.type == "type_identifier" else Space.VALUE | Space.NAMESPACE
        found = self._scopes.find(word, node, space)
        if bound := self.of_binding(word, found):
            return bound
        declaration = found.declarations[0].node
        if declaration.type in STRUCTURES:
            return self._structure(declaration)
        if declaration.type in ("type_parameter", "type_alias_declaration"):
            return self.type(
                field(declaration, "constraint" if declaration.type == "type_parameter" else "value")
            )
        return None if space == Space.TYPE else self.value_of(found.declarations, found.home)

    def _this(self, node: Node) -> Ref | None:
        syntax = self._syntax
        for each, _ in syntax.around(node):
            if each.type == "class_body":
                return self._structure(syntax.parent(each))
            if each.type not in FUNCTIONS or each.type == "arrow_function":
                continue
            parameter, holder = first(field(each, "parameters")), syntax.parent(each)
            if parameter and syntax.word(field(parameter, "pattern")) == "this":
                return self.instance(field(parameter, "type"))
            holder = syntax.parent(holder) if holder.type == "pair" else holder
            if holder.type == "object":
                is_exports = syntax.word(field(syntax.parent(holder), "left")) == "module.exports"
                return Ref(SELF) if is_exports else self._structure(holder)
            if holder.type == "assignment_expression":
                owner = first(field(holder, "left"))
                return self.of(first(owner)) if syntax.word(owner).endswith(".prototype") else None
            if holder.type != "class_body":
                return None
        return None

    def _loaded_for(self, parameter: Node) -> Ref | None:
        """Give the module that a parameter takes in `import("m").then(parameter => …)`."""
        syntax = self._syntax
        function = parameter if parameter.type in FUNCTIONS else syntax.parent(syntax.parent(parameter))
        arguments = syntax.parent(function)
        callee = field(syntax.parent(arguments), "function")
        if callee is None or first(arguments) != function or syntax.word(field(callee, "property")) != "then":
            return None
        module = loaded_by(syntax, children(callee)[0])
        return Ref(module) if module else None

    def _is_global(self, name: Node) -> bool:
        return not self._scopes.find(self._syntax.word(unwrapped(name)), name, Space.ANY).declarations

    def _is_set_once(self, name: Node, scope: Node) -> bool:
        word = re.escape(self._syntax.word(name).encode())
        assignment = re.compile(rb"(?<![\w$.])%b\s*(?:\?\?|\|\||&&)?=(?![=>])" % word)
        return len(assignment.findall(self._syntax.text, *scope.byte_range)) == 1
