"""Parentheses that matter, although the grammar gives the same tree without them.

The grammars rank some operators otherwise than their languages do. These were found by comparing
every pair of operators with the parsers of Python, TypeScript, Go and Rust.
"""

from tree_sitter import Node

from betools.structure.layout.dialects import node_types

_CHAINS = node_types("member_expression subscript_expression call_expression non_null_expression")
_MISRANKED = node_types(
    "as_expression satisfies_expression non_null_expression instantiation_expression type_assertion"
    " readonly_type range_expression await"
)
_MISRANKED_OPERANDS = _MISRANKED | node_types(
    "assignment_expression augmented_assignment_expression compound_assignment_expr yield_expression"
    " return_expression break_expression type_cast_expression constructor_type function_type slice_type"
    " channel_type map_type named_expression lambda arrow_function"
)
_OPERATORS = _MISRANKED | node_types(
    "binary_expression unary_expression update_expression await_expression new_expression union_type"
    " intersection_type conditional_type index_type_query type_cast_expression"
)
_PYTHON_OPERATORS = node_types(
    "boolean_operator comparison_operator binary_operator unary_operator not_operator conditional_expression"
)
_POSTFIXES = _CHAINS | node_types(
    "index_expression field_expression try_expression optional_type type_conversion_expression"
    " type_instantiation_expression type_assertion_expression"
)
_SPECIAL_PAIRS = {
    # `("use strict")` is no directive.
    ("expression_statement", "string"),
    # Rust's `(a.b)()` calls a field, and `a.b()` a method.
    ("call_expression", "field_expression"),
    ("await", "binary_operator"),
}


def mean_more_than_the_tree(group: Node, inner: Node, parent: str) -> bool:
    if (parent, inner.type) in _SPECIAL_PAIRS or (parent in _CHAINS and _is_optional_chain(inner)):
        return True
    if inner.type in _MISRANKED_OPERANDS:
        is_assigned_to = group.next_sibling is not None and group.next_sibling.type.endswith("=")
        return parent in _OPERATORS | _PYTHON_OPERATORS | _POSTFIXES or is_assigned_to
    if parent in _POSTFIXES and group.prev_sibling is None and inner.type != "new_expression":
        return inner.type in _OPERATORS
    if inner.type == parent == "binary_operator":
        return any(child.type in ("^", "&") for child in inner.children)
    if inner.type == parent == "binary_expression":
        before = group.prev_sibling
        return before is not None and before.type in ("<", ">", "<=", ">=", "in", "instanceof", "??")
    return parent in _MISRANKED and inner.type in _OPERATORS


def _is_optional_chain(node: Node) -> bool:
    """Tell whether a node is a `?.` chain. Parentheses end one: `(a?.b).c` fails where `a?.b.c` does not."""
    while node.type in _CHAINS:
        if any(child.type in ("optional_chain", "?.") for child in node.children):
            return True
        node = node.children[0]
    return False
