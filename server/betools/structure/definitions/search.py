"""Finds the functions and classes in a syntax tree."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from tree_sitter import Node

from betools.structure.base.clock import check_time
from betools.structure.base.lines import indent_of, indented_block_end, line_start, trimmed_end
from betools.structure.base.spans import Spans
from betools.structure.base.trees import end_of_code
from betools.structure.definitions.definition import FUNCTION_KINDS, TYPE_KINDS, VARIABLE, Definition
from betools.structure.definitions.names import bound_name, bound_value, own_name, plain_name, variable_names
from betools.structure.languages import Language, Trait

_DECORATORS = frozenset(["decorator", "attribute_item"])
"""Node types that stand before the definition they belong to, and not in it."""
_NEED_A_BODY = frozenset(
    [
        "class_specifier",
        "struct_specifier",
        "union_specifier",
        "enum_specifier",
        "mod_item",
        "namespace_definition",
    ]
)
_LOCAL_SCOPES = frozenset(
    [
        "do_block",
        "static_initializer",
        "class_static_block",
        "anonymous_initializer",
        "command",
        "for_statement",
    ]
)
"""Node types, besides functions, whose variables cannot be named from outside."""
_NAME_PARTS = 16


def definitions_in(root: Node, data: bytes, language: Language, within: Sequence[range]) -> list[Definition]:
    """List the definitions that overlap one of the ascending ranges, with plain names and in no order."""
    return list(_Search(data, language, within).under(root))


def variables_in(root: Node, data: bytes, language: Language, within: Sequence[range]) -> list[Definition]:
    """List the variables outside functions in the same way."""
    return list(_Search(data, language, within).variables_under(root))


def qualified(definitions: list[Definition], language: Language) -> list[Definition]:
    """Sort the definitions, and prefix each name with the names of those that enclose it."""
    result: list[Definition] = []
    outer: list[Definition] = []
    for each in sorted(definitions, key=lambda each: (each.start, -each.end)):
        while outer and outer[-1].end <= each.start:
            outer.pop()
        in_type = bool(outer) and (
            outer[-1].kind in TYPE_KINDS or (outer[-1].kind, language.name) == ("module", "ruby")
        )
        owners = [] if Trait.FLAT_NAMES in language.traits else [owner.name for owner in outer[-_NAME_PARTS:]]
        kind = "method" if in_type and each.kind == "function" else each.kind
        result.append(each._replace(name=".".join([*owners, each.name]), kind=kind))
        if each.kind != VARIABLE:
            outer.append(each)
    return result


class _Search:
    def __init__(self, data: bytes, language: Language, within: Sequence[range]) -> None:
        self._data = data
        self._language = language
        self._within = Spans(within)
        self._stop = within[-1].stop if within else 0
        self._bindings = frozenset(language.bindings.split())
        self._wrappers = frozenset(language.wrappers.split())

    def under(self, root: Node) -> Iterator[Definition]:
        stack = [(root, root.start_byte, root.end_byte)]
        while stack:
            check_time()
            node, start, end = stack.pop()
            if node.is_error:
                yield from self._salvaged(node)
            if found := self._defined_by(node):
                name, kind, body = found
                yield Definition(name, kind, start, self._end(node, start, end))
                if kind != "array":
                    stack += self._children(body, body.start_byte, body.end_byte)
            else:
                stack += self._children(node, start, end)

    def variables_under(self, root: Node) -> Iterator[Definition]:
        language = self._language
        declarations = frozenset(language.variables.split())
        kinds = {**language.values, **language.definitions}
        local = _LOCAL_SCOPES | {node_type for node_type, kind in kinds.items() if kind in FUNCTION_KINDS}
        stack = [(root, root.start_byte, root.end_byte)]
        while stack:
            check_time()
            node, start, end = stack.pop()
            if node.type in declarations and not self._defined_by(node):
                names = variable_names(node, self._data)
                is_chain = any(child.type == node.type for child in node.named_children)
                for name in names:
                    yield Definition(
                        name, VARIABLE, start, trimmed_end(self._data, end), is_chain or len(names) > 1
                    )
            if node.type not in local:
                stack += self._children(node, start, end)

    def _defined_by(self, node: Node) -> tuple[str, str, Node] | None:
        """Give the name and kind that a node defines, and the node that may hold nested definitions."""
        language, node_type = self._language, node.type
        if node_type in self._bindings:
            value = bound_value(node, self._data)
            if (
                value
                and value.type in language.values
                and _has_body(value)
                and (name := bound_name(node, self._data))
            ):
                return name, language.values[value.type], value
        if node_type in language.definitions and _has_body(node) and (name := own_name(node, self._data)):
            keyword = node.child_by_field_name("declaration_kind")
            return name, keyword.type if keyword else language.definitions[node_type], node
        return None

    def _children(self, node: Node, start: int, end: int) -> Iterator[tuple[Node, int, int]]:
        """Yield each child with its range as a definition, decorators and wrapper included."""
        children = node.named_children
        wrapped = self._wrapped_child(node, children)
        decorated_from = None
        for child in children:
            if child.type in _DECORATORS:
                decorated_from = child.start_byte if decorated_from is None else decorated_from
            if child == wrapped:
                first, last = start, end
            elif decorated_from is None or child.type in _DECORATORS:
                first, last = child.start_byte, child.end_byte
            elif child.is_extra:
                continue
            else:
                first, last, decorated_from = decorated_from, child.end_byte, None
            # In broken code, a definition may reach further than its node.
            if (
                first < self._stop
                and (self._within.overlap(first, last) or child.has_error)
                and child.child_count
            ):
                yield child, first, last

    def _wrapped_child(self, node: Node, children: list[Node]) -> Node | None:
        if node.type not in self._wrappers:
            return None
        code = [child for child in children if not child.is_extra]
        alone = code and all(child.type != code[-1].type for child in code[:-1])
        return code[-1] if alone else None

    def _end(self, node: Node, start: int, end: int) -> int:
        data = self._data
        if Trait.INDENTATION in self._language.traits:
            end = end_of_code(node, data)
        end = trimmed_end(data, end)
        if (
            node.has_error
            and Trait.PREPROCESSOR not in self._language.traits
            and not self._closes_in_line(start, end)
        ):
            return indented_block_end(data, node.start_byte, with_closer=True)
        return end

    def _closes_in_line(self, start: int, end: int) -> bool:
        """Tell whether the last line of a range is indented like the first, as a closing line is."""
        first, last = line_start(self._data, start), line_start(self._data, end)
        if Trait.INDENTATION in self._language.traits:
            return False
        return indent_of(self._data, first) == indent_of(self._data, last) and first != last

    def _salvaged(self, error: Node) -> Iterator[Definition]:
        """Find definitions in code that the parser gave up on, where a keyword and a name still start one."""
        children = error.children
        for keyword, name in pairwise(children):
            kind = self._language.keywords.get(keyword.type)
            if kind and not keyword.is_named and name.is_named and (text := plain_name(name, self._data)):
                check_time()
                first_line = line_start(self._data, keyword.start_byte)
                start = first_line + indent_of(self._data, first_line)
                yield Definition(text, kind, start, indented_block_end(self._data, start, with_closer=True))


def _has_body(node: Node) -> bool:
    return node.type not in _NEED_A_BODY or node.child_by_field_name("body") is not None
