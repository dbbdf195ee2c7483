"""The node types of Python's grammar that the visitor treats alike, and two ways into a node."""

from tree_sitter import Node

CLAUSES = frozenset(
    {
        "block",
        "case_clause",
        "decorated_definition",
        "elif_clause",
        "else_clause",
        "except_clause",
        "expression_statement",
        "finally_clause",
        "if_statement",
        "match_statement",
        "try_statement",
        "while_statement",
        "with_clause",
        "with_item",
        "with_statement",
    }
)
"""These may hold a binding, so they are entered whether or not they hold a wanted word."""

SEQUENCES = frozenset(
    {
        "as_pattern_target",
        "expression_list",
        "list",
        "list_pattern",
        "list_splat",
        "list_splat_pattern",
        "parenthesized_expression",
        "pattern_list",
        "tuple",
        "tuple_pattern",
    }
)
"""As the target of an assignment, these bind each of their parts."""


def parts_of(node: Node) -> list[Node]:
    """List a node's named children, less its comments."""
    return [each for each in node.named_children if not each.is_extra]


def first_leaf(node: Node) -> Node:
    """Find the name in a parameter, whatever stands around it."""
    while node.named_child_count:
        node = node.named_children[0]
    return node
