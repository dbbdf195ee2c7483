"""Which commas, semicolons and parentheses a formatter may add or remove."""

from collections.abc import Sequence

from tree_sitter import Node

from betools.structure.layout.dialects import Dialect
from betools.structure.layout.precedence import mean_more_than_the_tree

_CLOSERS = {")", "]", "}", ">"}
_BEFORE_A_HOLE = {"(", "[", "{", "<", ","}
_MEMBER_LISTS = {"object_type", "interface_body"}
_JUMPS = {"return_expression", "break_expression", "continue_expression"}
_RUST_WORDS_BEFORE_A_VALUE = {b"in", b"else", b"move", b"ref", b"yield", b"box"}


def optional_marks(node: Node, parent: str, code: Sequence[Node], dialect: Dialect) -> list[Node]:
    """Find the optional separators among those children of a node that are not comments."""
    kind = node.type
    marks = []
    for index, child in enumerate(code):
        match child.type:
            case ",":
                is_optional = kind in _MEMBER_LISTS or _is_trailing(node, parent, code, index, dialect)
            case ";" if dialect.optional_semicolons:
                is_optional = kind not in dialect.strict_semicolons
            case ";":
                is_optional = code[0].type in _JUMPS
            case "empty_statement":
                is_optional = kind in ("program", "statement_block", "statement_list", "block", "chunk")
            case "|":
                is_optional = index == 0 and kind in ("union_type", "or_pattern")
            case _:
                is_optional = False
        if is_optional:
            marks.append(child)
    return marks


def _is_trailing(node: Node, parent: str, code: Sequence[Node], index: int, dialect: Dialect) -> bool:
    kind = node.type
    if index == len(code) - 1:
        is_last = kind in dialect.open_lists
    else:
        is_last = dialect.trailing_commas and index == len(code) - 2 and code[-1].type in _CLOSERS
    if not is_last or kind in dialect.strict_commas or code[index - 1].type in _BEFORE_A_HOLE:
        return False
    if kind == "token_tree":
        return _is_list_in_macro(node, parent, code)
    return kind not in dialect.tuples or any(child.type == "," for child in code[:index])


def _is_list_in_macro(node: Node, parent: str, code: Sequence[Node]) -> bool:
    """Tell a call from a tuple in a Rust macro.

    Its arguments are not parsed, so what precedes `(a,)` decides.
    """
    if parent != "token_tree" or code[0].type != "(":
        return True
    before = node.prev_sibling
    if before and before.type == "!":
        before = before.prev_sibling
    if before and before.type == "identifier" and before.text not in _RUST_WORDS_BEFORE_A_VALUE:
        return True
    types = [child.type for child in code[:-2]]
    # A comma of `Map<K, V>` or `|a, b|` separates no elements.
    return "," in types and "<" not in types and "|" not in types


def optional_parentheses(
    node: Node, parent: str, code: Sequence[Node], dialect: Dialect
) -> tuple[Node, Node] | None:
    if code[-1].type != ")":
        return None
    opener = next((child for child in code if child.type == "("), None)
    if opener is None:
        return None
    inside = [child for child in code[code.index(opener) + 1 : -1] if child.type != ","]
    if node.type not in dialect.parentheses:
        is_optional = _is_needless_list(node, parent, inside)
    elif dialect.parentheses_only_in:
        is_optional = parent in dialect.parentheses_only_in
    else:
        is_optional = bool(inside) and not mean_more_than_the_tree(node, inside[0], parent)
    return (opener, code[-1]) if is_optional else None


def _is_needless_list(node: Node, parent: str, inside: Sequence[Node]) -> bool:
    match parent, node.type, inside:
        case ("class_definition", "argument_list", []) | ("new_expression", "arguments", []):
            return True
        case "arrow_function", "formal_parameters", [only]:
            return [child.type for child in only.children] == ["identifier"]
        case _, "parameter_list", [only] if only.type == "parameter_declaration" and only.child_count == 1:
            return node.parent is not None and node.parent.child_by_field_name("result") == node
    return False
