"""Python's scopes, and the `Ref` that an expression has in one."""

import builtins
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from tree_sitter import Node

from betools.refactoring.python.nodes import parts_of
from betools.refactoring.records import BUILT_IN, CALL, INSTANCE, SUPER, Ref

_LITERALS = frozenset(
    {
        *("string", "concatenated_string", "integer", "float", "true", "false", "list", "tuple", "set"),
        *("dictionary", "list_comprehension", "set_comprehension", "dictionary_comprehension"),
    }
)
_BUILT_IN_OBJECT = BUILT_IN.then("object", INSTANCE)
_ANYTHING = BUILT_IN.then("object", CALL)
"""What outside code returns, which may be an object of the project or not."""
_CONTAINERS = frozenset({"list", "dict", "set", "frozenset", "tuple", "str", "bytes", "bytearray", "open"})
_TRANSPARENT = frozenset({"Optional", "Final", "ClassVar", "Annotated", "Union"})
_VAGUE = frozenset({"Any", "object", "Self", "Callable", "ModuleType", "type", "Type", "Final", "ClassVar"})


class Binding(NamedTuple):
    """One place where a scope binds a name."""

    kind: Literal["function", "class", "variable", "parameter", "import", "self", "cls"]
    name: Node
    statement: Node
    scope: "Scope"
    """The scope in which `value` and `annotation` are read. For a class, that of its body."""
    value: Node | None = None
    annotation: Node | None = None
    imported: Ref | None = None


class Scope:
    def __init__(
        self,
        kind: Literal["module", "class", "function", "comprehension"],
        node: Node,
        parent: "Scope | None",
    ) -> None:
        self.kind, self.node, self.parent = kind, node, parent
        self.id: int = node.start_byte << 32 | node.end_byte if parent else 0
        """The same in every survey of a file, as the id of a node is not."""
        self.module: Scope = parent.module if parent else self
        self.runs_on_load: bool = kind != "function" and (parent is None or parent.runs_on_load)
        self.bindings: dict[str, list[Binding]] = defaultdict(list)
        self.fields: dict[str, list[Binding]] = defaultdict(list)
        """For a class, what its methods assign to `self`."""
        self.declared: dict[str, str] = {}
        """The names that are `global` or `nonlocal` here."""
        self.names: tuple[str, ...] = ()
        """For a class, the names under which the survey holds it."""
        self.has_star = False

    def chain(self, name: str, offset: int | None = None) -> list["Scope"]:
        """List the scopes in which a name is looked for, up to the one that binds it.

        A class body sees only what it has bound before `offset`, and its methods do not see into it.
        """
        searched: list[Scope] = []
        for scope in self.outwards():
            if scope.kind == "class" and scope is not self:
                continue
            searched.append(scope)
            if scope.declared.get(name) == "global" and scope.parent:
                return [*searched, self.module]
            bindings = scope.bindings.get(name)
            if bindings and (scope.kind != "class" or offset is None or _is_bound(bindings, offset)):
                break
        return searched

    def means_built_in(self, name: str, offset: int) -> bool:
        """Tell whether a name is read before the module binds it, as in `filter = filter`."""
        bindings = self.module.bindings.get(name)
        if not bindings or not self.runs_on_load or self.module.has_star or not hasattr(builtins, name):
            return False
        return all(
            offset < (each.value.end_byte if each.value else each.name.start_byte) for each in bindings
        )

    def outwards(self) -> Iterator["Scope"]:
        """Go from this scope to the module's."""
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent


def _is_bound(bindings: list[Binding], offset: int) -> bool:
    return any(each.statement.end_byte <= offset or each.name.start_byte == offset for each in bindings)


class Refs:
    """Gives expressions their `Ref`, once all the bindings of a file are known."""

    def __init__(self, text: bytes) -> None:
        self._text = text
        self._following: set[tuple[int, str]] = set()

    def word(self, node: Node | None) -> str:
        """Give a node's text."""
        return self._text[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def of_name(self, name: str, scope: Scope, offset: int) -> Ref | None:
        """Tell what a name holds. For a local, that is its value if all its bindings agree on one."""
        home = scope.chain(name, offset)[-1]
        if home.kind == "module":
            is_built_in = name not in home.bindings and not home.has_star and hasattr(builtins, name)
            return BUILT_IN.then(name) if is_built_in else Ref(None, (name,))
        if home.kind == "class" and home.bindings[name][0].kind != "import":
            return Ref(None, (*home.names, name))
        if (home.id, name) in self._following:
            return None
        self._following.add((home.id, name))
        ref = self.of_bindings(home.bindings[name])
        self._following.remove((home.id, name))
        return ref

    def of_bindings(self, bindings: list[Binding]) -> Ref | None:
        """Tell what a variable holds: what its annotation says, or else what it is always given."""
        annotated = [each for each in bindings if each.annotation and each.kind != "function"]
        if annotated and (ref := self.of_annotation(annotated[0].annotation, annotated[0].scope)):
            return ref
        given = [each for each in bindings if not (each.value and each.value.type == "none")]
        refs = {self._of_binding(each) for each in given}
        return refs.pop() if len(refs) == 1 else None

    def of(self, node: Node | None, scope: Scope) -> Ref | None:
        """Tell what an expression means."""
        if node is None:
            return None
        if node.type == "identifier":
            return self.of_name(self.word(node), scope, node.start_byte)
        if node.type in ("attribute", "member_type", "dotted_name"):
            first, *rest = parts_of(node)
            owner = self.of(first, scope)
            if owner and [*map(self.word, rest)] == ["__class__"] and owner.steps[-1:] == (INSTANCE,):
                return Ref(owner.module, owner.steps[:-1])
            return owner and owner.then(*map(self.word, rest))
        if node.type in ("parenthesized_expression", "await", "type") and node.named_child_count == 1:
            return self.of(node.named_children[0], scope)
        if node.type == "assignment":
            return self.of(node.child_by_field_name("right"), scope)
        if node.type == "call":
            return self._of_call(node, scope)
        return _BUILT_IN_OBJECT if node.type in _LITERALS else None

    def of_annotation(self, node: Node | None, scope: Scope) -> Ref | None:
        """Tell what a value with this annotation is, if the annotation names one class."""
        if node is None:
            return None
        parts = parts_of(node)
        if node.type == "type":
            return self.of_annotation(parts[0], scope)
        if node.type == "string":
            names = self.word(node).strip("\"'").removesuffix(" | None").partition("[")[0].split(".")
            if not all(map(str.isidentifier, names)) or names[-1] in _VAGUE | _TRANSPARENT:
                return None
            owner = self.of_name(names[0], scope, node.start_byte)
            return owner and owner.then(*names[1:], INSTANCE)
        if node.type in ("union_type", "binary_operator"):
            return self._of_only(parts, scope)
        head = self.word(parts[0] if node.type in ("generic_type", "subscript") else node).rpartition(".")[2]
        if node.type in ("generic_type", "subscript"):
            arguments = parts[1].named_children if node.type == "generic_type" else parts[1:]
            if head in _TRANSPARENT:
                return self._of_only(arguments if head == "Union" else arguments[:1], scope)
            if head in ("type", "Type"):
                ref = self._of_only(arguments, scope)
                return ref and Ref(ref.module, ref.steps[:-1])
            node = parts[0]
        if head == "Self" and (owner_scope := enclosing_class(scope)):
            return Ref(None, (*owner_scope.names, INSTANCE))
        ref = None if head in _VAGUE else self.of(node, scope)
        return ref and ref.then(INSTANCE)

    def _of_only(self, annotations: list[Node], scope: Scope) -> Ref | None:
        others = [each for each in annotations if self.word(each) != "None"]
        return self.of_annotation(others[0], scope) if len(others) == 1 else None

    def _of_binding(self, binding: Binding) -> Ref | None:
        if binding.kind == "import":
            return binding.imported
        if binding.kind == "class":
            return Ref(None, binding.scope.names)
        if binding.kind in ("self", "cls"):
            owner = Ref(None, binding.scope.names)
            return owner.then(INSTANCE) if binding.kind == "self" else owner
        ref = self.of(binding.value, binding.scope) if binding.kind == "variable" else None
        # In a class's body, a literal is often only a default that other code replaces.
        return _ANYTHING if ref == _BUILT_IN_OBJECT and binding.scope.kind == "class" else ref

    def _of_call(self, node: Node, scope: Scope) -> Ref | None:
        function, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        first = arguments.named_children[0] if arguments and arguments.named_child_count else None
        if self.word(function).endswith("import_module") and first and first.type == "string":
            module = self.word(first)[1:-1]
            return Ref(module) if all(map(str.isidentifier, module.split("."))) else None
        if self.word(function) in ("cast", "typing.cast"):
            return self.of_annotation(first, scope)
        if self.word(function) == "super":
            owner_scope = enclosing_class(scope)
            owner = self.of(first, scope) if first else owner_scope and Ref(None, owner_scope.names)
            return owner.then(SUPER) if owner else None
        called = self.of(function, scope)
        if called and called.module == BUILT_IN.module:
            return _BUILT_IN_OBJECT if called.steps[-1] in _CONTAINERS and len(called.steps) == 1 else None
        return called and called.then(CALL)


def enclosing_class(scope: Scope) -> Scope | None:
    """Find the class in whose body or methods a scope lies."""
    return next((each for each in scope.outwards() if each.kind == "class"), None)
